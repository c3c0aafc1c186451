//! Saves, loads and hot reloads.
//!
//! All three go through one saved form. The new game is built beside the running one, which is
//! touched only once nothing more can fail.

mod events;
mod format;
mod restore;
mod take;
mod v1;
mod v2;
#[cfg(feature = "serde")]
mod wire;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

pub use events::SavedEvent;
pub use format::EffectsSave;
use gameplay_stats::internals::Drive;
use gameplay_stats::{Dropped, SaveError, StatKind};
use restore::{Restore, Restored};
use take::present;
use v2::MemberCombat;

use crate::actor::look_alike;
use crate::time::Nanos;
use crate::{Actor, ActorId, CastEnd, Effects, EndReason, Event, EventKind, Host, Rules};

/// What changed rules had no place for, in a load or a reload. It prints as one line for each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadReport {
    /// What actors had and the rules no longer have, each once.
    pub dropped: Vec<Dropped>,
    /// Effects that now read a `caller.` value which their instances were never given, with the
    /// value's name. What reads it counts as nothing until the effect is applied again.
    pub unset: Vec<(String, String)>,
}

impl LoadReport {
    /// Whether everything found its place.
    pub fn is_empty(&self) -> bool {
        self.dropped.is_empty() && self.unset.is_empty()
    }
}

impl fmt::Display for LoadReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.dropped.iter().try_for_each(|dropped| writeln!(f, "{dropped}"))?;
        self.unset.iter().try_for_each(|(effect, name)| {
            writeln!(f, "the effect `{effect}` now reads `caller.{name}`, which was never set")
        })
    }
}

impl<Id: ActorId> Effects<Id> {
    /// Takes a save of the engine and all of the host's actors.
    pub fn save<H: Host<Id = Id> + ?Sized>(&self, host: &H) -> EffectsSave<Id> {
        let events = self.log.events.iter().copied().map(SavedEvent).collect();
        EffectsSave { events, ..self.save_some(host, host.ids(), &self.departed(host)) }
            .in_oldest_version()
    }

    /// Takes a save of only these actors, as when a player leaves with a party, for
    /// [`load_actors`](Self::load_actors).
    ///
    /// In it, the effects that others have put on them have lost their source, and casts at others
    /// are over. It has no events, and leaves out ids that the host has no actor for.
    pub fn save_actors<H: Host<Id = Id> + ?Sized>(
        &self,
        host: &H,
        ids: impl IntoIterator<Item = Id>,
    ) -> EffectsSave<Id> {
        self.save_some(host, ids, &[]).in_oldest_version()
    }

    /// Restores a save under the engine's rules, which may have changed since it was taken, as in
    /// a [`reload`](Self::reload).
    ///
    /// The host needs an actor for each of the save's [`ids`](EffectsSave::ids), and the saved one
    /// replaces it. Its other actors keep their waiting events, and their effects with the time
    /// that those have left. The clock becomes the save's, and so does the seed if it has one.
    ///
    /// # Errors
    /// If the save is corrupt, or the host lacks an actor. Nothing is changed then.
    pub fn load<H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        save: &EffectsSave<Id>,
    ) -> Result<LoadReport, SaveError> {
        let mut kept = self.save_others(host, save)?;
        // The effects that stay come after the saved ones, in the order that they had.
        kept.renumber(save.next_order);
        let seed = save.combat.as_ref().map_or(self.state.seed, |combat| combat.seed as u64);
        let (now, next_order) = (Nanos(save.now), kept.next_order);
        let members = save.members().chain(kept.members()).collect();
        let game = Restore { rules: &self.rules, now, next_order, seed, members }.run();
        self.log.events.retain(|event| kept.ids.binary_search(&event.target).is_ok());
        save.events.iter().for_each(|&SavedEvent(event)| self.log.push(event.kind, |_| event));
        self.log.last_application = save.combat.as_ref().map_or(0, |own| own.last_application);
        Ok(self.commit(host, game))
    }

    /// Brings the actors of a save into the running game, as when a player rejoins.
    ///
    /// It is like [`load`](Self::load), but the game keeps its clock, its seed and its events. The
    /// actors' effects and cooldowns go on with the time that they had left.
    ///
    /// # Errors
    /// As for `load`.
    pub fn load_actors<H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        save: &EffectsSave<Id>,
    ) -> Result<LoadReport, SaveError> {
        let (kept, mut save) = (self.save_others(host, save)?, save.clone());
        save.renumber(kept.next_order);
        let (now, next_order, seed) = (self.state.now, save.next_order, self.state.seed);
        let members = save.members().chain(kept.members()).collect();
        let game = Restore { rules: &self.rules, now, next_order, seed, members }.run();
        Ok(self.commit(host, game))
    }

    /// Swaps the rules under the host's actors.
    ///
    /// Live effects take their new numbers, and keep their stacks, captures and time left. New
    /// stats get their defaults, handles stay good, and what moves or ends makes events.
    #[must_use = "the report says what was lost"]
    pub fn reload<H: Host<Id = Id> + ?Sized>(&mut self, host: &mut H, rules: &Rules) -> LoadReport {
        let (save, state) = (self.save_some(host, host.ids(), &[]), &self.state);
        let (now, next_order, seed) = (state.now, state.next_order, state.seed);
        let game =
            Restore { rules, now, next_order, seed, members: save.members().collect() }.run();
        for (&id, new) in &game.actors {
            if let Some(old) = host.actor(id) {
                self.report_reload(id, &old, new, &game.effects);
            }
        }
        self.commit(host, game)
    }

    /// Checks that a save can be loaded, and saves the host's other actors as members after its own.
    fn save_others<H: Host<Id = Id> + ?Sized>(
        &self,
        host: &H,
        save: &EffectsSave<Id>,
    ) -> Result<EffectsSave<Id>, SaveError> {
        save.validate()?;
        if let Some(missing) = save.ids.iter().position(|&id| host.actor(id).is_none()) {
            return Err(SaveError::MissingActor(missing));
        }
        let mut positions: BTreeMap<_, _> = save.ids.iter().copied().zip(0..).collect();
        let others = present(host, host.ids().into_iter().filter(|id| !positions.contains_key(id)));
        positions.extend(others.iter().copied().zip(save.ids.len() + save.departed.len()..));
        Ok(self.take(host, [&others, &[]], |id, hosted| {
            positions.get(&id).copied().filter(|_| hosted)
        }))
    }

    fn save_some<H: Host<Id = Id> + ?Sized>(
        &self,
        host: &H,
        ids: impl IntoIterator<Item = Id>,
        departed: &[Id],
    ) -> EffectsSave<Id> {
        let ids = present(host, ids);
        let position = |id, hosted| match hosted {
            true => ids.binary_search(&id).ok(),
            false => Some(ids.len() + departed.binary_search(&id).ok()?),
        };
        self.take(host, [&ids, departed], position)
    }

    fn commit<H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        game: Restored<Id>,
    ) -> LoadReport {
        (self.rules, self.state) = (game.effects.rules, game.effects.state);
        self.scratch.interrupted = game.effects.scratch.interrupted;
        for (id, new) in game.actors {
            let changed = host.with_actor_mut(id, |actor| {
                let changed = !reads_alike(actor, &new);
                *actor = new;
                changed
            });
            if changed == Some(true) {
                host.changed(id);
            }
        }
        // Changed rules can forbid a cast. If its triggers run into a limit, they stop there.
        self.run(host).finish().ok();
        game.report
    }

    fn report_reload(&mut self, target: Id, old: &Actor, new: &Actor, reloaded: &Self) {
        let mut events = Vec::new();
        let mut staying = reloaded.active(target).map(|active| active.instance).peekable();
        for active in self.active(target) {
            if staying.next_if_eq(&active.instance).is_none() {
                let kind =
                    EventKind::Ended { instance: active.instance, reason: EndReason::Dropped };
                events.push((Some(active.effect), active.source, kind));
            }
        }
        if let (Some(cast), None) = (self.cast(target), reloaded.cast(target)) {
            events.push((Some(cast.effect), Some(target), EventKind::CastEnded(CastEnd::Dropped)));
        }
        for (stat, name, kind) in new.rules().iter() {
            let Some(from) = old.rules().stat_names().find(name) else { continue };
            let (from, to) = (old.value(from), new[stat]);
            if from != to {
                events.push((None, None, EventKind::StatChanged { stat, from, to }));
                if to == 0.0 && kind == StatKind::Pool {
                    events.push((None, None, EventKind::PoolEmptied(stat)));
                }
            }
        }
        let time = self.now();
        for (effect, source, kind) in events {
            self.log.push(kind, |kind| Event { time, target, effect, source, kind });
        }
    }
}

impl<Id> EffectsSave<Id> {
    /// Leaves out the part of version 2 if that says nothing.
    fn in_oldest_version(mut self) -> Self {
        let has_old_events = self.events.iter().all(SavedEvent::fits_version_1);
        self.combat.take_if(|combat| {
            let is_empty = combat.members.iter().all(|member| member == MemberCombat::NONE);
            has_old_events && is_empty && combat.seed == 0 && combat.last_application == 0
        });
        self
    }
}

/// Whether two actors show the same values, tags and states, perhaps under different rules.
fn reads_alike(a: &Actor, b: &Actor) -> bool {
    fn maxes(actor: &Actor) -> impl Iterator<Item = Option<f64>> {
        let pools = actor.rules().iter().filter(|stat| stat.2 == StatKind::Pool);
        pools.map(|(pool, ..)| actor.max(pool).ok())
    }
    fn tags(actor: &Actor) -> impl Iterator<Item = &str> {
        let names = actor.rules().tag_names();
        (0..names.count()).filter(|&tag| actor.tags().contains(tag)).map(|tag| names.name(tag))
    }
    a.iter().eq(b.iter())
        && maxes(a).eq(maxes(b))
        && tags(a).eq(tags(b))
        && look_alike(a.states(), b.states())
}
