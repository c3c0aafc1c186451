//! Saves, loads and hot reloads.
//!
//! All three go through one saved form. The new game is built beside the running one, which is
//! touched only once nothing more can fail.

mod format;
mod restore;
mod take;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

pub use format::EffectsSave;
use gameplay_stats::internals::Version;
use gameplay_stats::{Dropped, SaveError, StatKind};
use restore::{Member, Restore, Restored};
use take::present;

use crate::actor::look_alike;
use crate::{Actor, ActorId, Effects, EndReason, Event, EventKind, Host, Rules};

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
        let events = self.log.events.iter().copied().collect();
        EffectsSave { events, ..self.save_some(host, host.ids(), &self.departed(host)) }
    }

    /// Restores a save under the engine's rules, which may have changed since it was taken, as in
    /// a [`reload`](Self::reload).
    ///
    /// The host needs an actor for each of the save's [`ids`](EffectsSave::ids), and the saved one
    /// replaces it. Its other actors keep their waiting events, and their effects with the time
    /// that those have left. The clock becomes the save's.
    ///
    /// # Errors
    /// If the save is corrupt, or the host lacks an actor. Nothing is changed then.
    pub fn load<H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        save: &EffectsSave<Id>,
    ) -> Result<LoadReport, SaveError> {
        save.validate()?;
        if let Some(missing) = save.ids.iter().position(|&id| host.actor(id).is_none()) {
            return Err(SaveError::MissingActor(missing));
        }
        let mut positions: BTreeMap<_, _> = save.ids.iter().copied().zip(0..).collect();
        let others = present(host, host.ids().into_iter().filter(|id| !positions.contains_key(id)));
        positions.extend(others.iter().copied().zip(save.ids.len() + save.departed.len()..));
        let position = |id, hosted: bool| positions.get(&id).copied().filter(|_| hosted);
        let mut kept = self.take(host, &others, position);

        // The effects that stay come after the saved ones, in the order that they had.
        let mut later: Vec<_> = kept.iter_mut().flat_map(|actor| &mut actor.effects).collect();
        later.sort_unstable_by_key(|effect| effect.order);
        let next_order = save.next_order + later.len() as u64;
        later.into_iter().zip(save.next_order..).for_each(|(effect, order)| effect.order = order);

        let mut members = save.members();
        members.extend(others.iter().copied().zip(kept.iter().map(Member::Actor)));
        let game = Restore { rules: &self.rules, now: save.now, next_order, members }.run();
        self.log.events.retain(|event| others.binary_search(&event.target).is_ok());
        save.events.iter().for_each(|&event| self.log.push(event.kind, |_| event));
        Ok(self.commit(host, game))
    }

    /// Swaps the rules under the host's actors.
    ///
    /// Live effects take their new numbers, and keep their stacks, captures and time left. New
    /// stats get their defaults, handles stay good, and what moves or ends makes events.
    #[must_use = "the report says what was lost"]
    pub fn reload<H: Host<Id = Id> + ?Sized>(&mut self, host: &mut H, rules: &Rules) -> LoadReport {
        let game = self.save_some(host, host.ids(), &[]).restore(rules);
        for (&id, new) in &game.actors {
            if let Some(old) = host.actor(id) {
                self.report_reload(id, &old, new, &game.effects);
            }
        }
        self.commit(host, game)
    }

    /// A game of only these actors.
    pub(crate) fn excerpt<H: Host<Id = Id> + ?Sized>(
        &self,
        host: &H,
        ids: impl IntoIterator<Item = Id>,
    ) -> (Self, BTreeMap<Id, Actor>) {
        let mut game = self.save_some(host, ids, &[]).restore(&self.rules);
        game.effects.set_event_limit(usize::MAX);
        (game.effects, game.actors)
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
        let actors = self.take(host, &ids, position);
        let departed = self.take_departed(host, departed, position);
        let (now, next_order) = (self.state.now, self.state.next_order);
        EffectsSave { version: Version, now, next_order, ids, actors, departed, events: Vec::new() }
    }

    fn commit<H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        game: Restored<Id>,
    ) -> LoadReport {
        (self.rules, self.state) = (game.effects.rules, game.effects.state);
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

impl<Id: ActorId> EffectsSave<Id> {
    /// It must be valid.
    fn restore(&self, rules: &Rules) -> Restored<Id> {
        let Self { now, next_order, .. } = *self;
        Restore { rules, now, next_order, members: self.members() }.run()
    }

    fn members(&self) -> Vec<(Id, Member<'_, Id>)> {
        let actors = self.ids.iter().copied().zip(self.actors.iter().map(Member::Actor));
        actors.chain(self.departed.iter().map(|own| (own.id, Member::Departed(own)))).collect()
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
