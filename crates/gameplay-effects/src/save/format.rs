//! What a save holds, and what no game could have saved.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use gameplay_stats::SaveError;
use gameplay_stats::internals::ensure;

use super::SavedEvent;
use super::v1::{Captured, Departed, SavedActor, SavedEffect};
use super::v2::{Combat, MemberCombat, SavedPhase};
use crate::limits::MAX_INSTANCES;
use crate::rules::ArgKind;
use crate::time::Nanos;
use crate::{ActorId, Event};

/// An engine and all its actors as a plain value for serde: versioned, and keyed by names.
///
/// It holds stats, states, effects with their order, captures and timers, cooldowns, casts, the
/// streams of rolls, and the events that wait to be drained.
#[derive(Clone, Debug, PartialEq)]
pub struct EffectsSave<Id> {
    pub(super) now: u64,
    pub(super) next_order: u64,
    pub(super) ids: Vec<Id>,
    /// One for each id.
    pub(super) actors: Vec<SavedActor>,
    pub(super) departed: Vec<Departed<Id>>,
    /// These may be about actors that were already gone.
    pub(super) events: Vec<SavedEvent<Id>>,
    /// `None` in version 1.
    pub(super) combat: Option<Combat>,
}

/// All that a save holds under one id: an actor, or what a departed one left behind.
pub(super) struct Member<'a, Id> {
    pub(super) id: Id,
    pub(super) actor: Option<&'a SavedActor>,
    pub(super) effects: &'a [SavedEffect],
    pub(super) cooldowns: &'a [(String, u64)],
    pub(super) combat: &'a MemberCombat,
}

impl From<ArgKind> for Captured {
    fn from(kind: ArgKind) -> Self {
        match kind {
            ArgKind::Source => Self::Source,
            ArgKind::SourceForAmounts => Self::SourceForTags,
            ArgKind::SourceTag => Self::SourceTag,
            ArgKind::Caller | ArgKind::SpareCaller => Self::Caller,
        }
    }
}

impl<Id> EffectsSave<Id> {
    /// The newest version that this release reads and writes.
    ///
    /// A save starts with its version, as a `u32`. It is 1 for a game that has no seed, rolls, casts
    /// or charges in it. A newer one fails to deserialize with a message that says so.
    pub const VERSION: u32 = 2;
}

impl<Id: ActorId> EffectsSave<Id> {
    /// The ids of its actors.
    pub fn ids(&self) -> &[Id] {
        &self.ids
    }

    /// Gives its actors new ids, such as those of entities spawned for them. `map` is called once
    /// for each, in order.
    ///
    /// Effects, casts, rolls and events follow. An actor that was already gone has no new id, so
    /// events about it are dropped, and those that it caused lose their source.
    pub fn map_ids<New: ActorId>(self, map: impl FnMut(Id) -> New) -> EffectsSave<New> {
        let Self { now, next_order, ids: old, mut actors, departed, events, mut combat } = self;
        let gone = old.len()..old.len() + departed.len();
        let members = combat.iter_mut().flat_map(|combat| {
            combat.members.truncate(old.len());
            &mut combat.members
        });
        let targets = members.filter_map(|member| Some(&mut member.cast.as_mut()?.target));
        let sources = actors.iter_mut().flat_map(|own| &mut own.effects).map(|own| &mut own.source);
        for position in sources.chain(targets) {
            position.take_if(|position| gone.contains(&(*position as usize)));
        }
        let ids: Vec<_> = old.iter().copied().map(map).collect();
        let pairs: BTreeMap<_, _> = old.iter().zip(&ids).collect();
        let new = |id| pairs.get(&id).map(|&&new| new);
        let events = events.into_iter().filter_map(|SavedEvent(event)| {
            let Event { time, target, effect, source, kind } = event;
            Some(SavedEvent(Event {
                time,
                target: new(target)?,
                effect,
                source: source.and_then(new),
                kind,
            }))
        });
        let events = events.collect();
        EffectsSave { now, next_order, events, ids, actors, departed: Vec::new(), combat }
    }

    /// Checks all that depends on neither the rules nor the host.
    /// [`Effects::load`](crate::Effects::load) does so too; call this first to spawn nothing for a
    /// save that cannot load.
    ///
    /// # Errors
    /// If the save is corrupt.
    pub fn validate(&self) -> Result<(), SaveError> {
        let count = self.ids.len() + self.departed.len();
        ensure(Nanos(self.now) <= Nanos::MAX_CLOCK, "the clock is out of range")?;
        let is_whole = self.combat.as_ref().is_none_or(|combat| combat.members.len() == count);
        ensure(self.ids.len() == self.actors.len() && is_whole, "ids and actors differ in number")?;
        ensure(all_differ(self.ids.iter()), "two actors have one id")?;
        ensure(all_differ(self.departed.iter().map(|own| own.id)), "two actors have one id")?;
        let orders = || {
            self.members().flat_map(|member| {
                let cast = member.combat.cast.iter().map(|cast| cast.order);
                member.effects.iter().map(|effect| effect.order).chain(cast)
            })
        };
        let issued = self.next_order < 1 << 62 && orders().all(|order| order < self.next_order);
        ensure(issued && all_differ(orders()), "the order of application is broken")?;
        self.members().try_for_each(|member| member.validate(count))
    }

    /// The actor that keeps this from loading, if the fault lies with one, and the name of its stat
    /// if it lies with one of those.
    pub fn culprit(&self) -> Option<(Id, Option<&str>)> {
        let (fault, count) = (Err(self.validate().err()?), self.ids.len() + self.departed.len());
        let member = self.members().find(|member| member.validate(count) == fault)?;
        Some((member.id, member.actor.and_then(|actor| actor.stats.culprit())))
    }

    /// In the order by which effects name their sources.
    pub(super) fn members(&self) -> impl Iterator<Item = Member<'_, Id>> {
        let actors = self.ids.iter().zip(&self.actors);
        let actors = actors.map(|(&id, own)| (id, Some(own), &own.effects, &own.cooldowns));
        let departed = self.departed.iter().map(|own| (own.id, None, &own.effects, &own.cooldowns));
        let combat = self.combat.iter().flat_map(|combat| &combat.members);
        let members =
            actors.chain(departed).zip(combat.chain(core::iter::repeat(MemberCombat::NONE)));
        members.map(|((id, actor, effects, cooldowns), combat)| Member {
            id,
            actor,
            effects,
            cooldowns,
            combat,
        })
    }

    /// Moves its effects and casts to the places from `first` on, in the order that they have.
    pub(super) fn renumber(&mut self, first: u64) {
        let departed = self.departed.iter_mut().map(|own| &mut own.effects);
        let effects = self.actors.iter_mut().map(|own| &mut own.effects).chain(departed).flatten();
        let members = self.combat.iter_mut().flat_map(|combat| &mut combat.members);
        let casts = members.filter_map(|member| Some(&mut member.cast.as_mut()?.order));
        let mut orders: Vec<_> = effects.map(|effect| &mut effect.order).chain(casts).collect();
        orders.sort_unstable();
        self.next_order = first + orders.len() as u64;
        orders.into_iter().zip(first..).for_each(|(order, new)| *order = new);
    }
}

impl<Id> Member<'_, Id> {
    /// `count` is that of all members.
    fn validate(&self, count: usize) -> Result<(), SaveError> {
        let is_span = |time| (1..=Nanos::MAX_SPAN.0).contains(&time);
        let is_member = |position: Option<u32>| position.is_none_or(|own| (own as usize) < count);
        let (effects, cooldowns) = (|| self.effects.iter(), || self.cooldowns.iter());
        ensure(effects().len() <= MAX_INSTANCES, "an actor has too many effects")?;
        ensure(effects().is_sorted_by_key(|own| own.order), "effects are out of order")?;
        for effect in effects() {
            ensure(is_member(effect.source), "an effect's source is not in the save")?;
            ensure(effect.stacks > 0, "an effect has no stacks")?;
            let mut numbers = effect.captures.iter().map(|capture| capture.2).chain([effect.level]);
            ensure(numbers.all(f64::is_finite), "a level or capture is not finite")?;
            let mut timers = effect.duration.iter().chain(&effect.period);
            ensure(
                timers.all(|t| is_span(t.length) && is_span(t.left)),
                "a timer is out of range",
            )?;
        }
        let MemberCombat { recharges, cast, captures, stream: _ } = self.combat;
        ensure(
            cooldowns().chain(recharges).all(|own| is_span(own.1)),
            "a cooldown is out of range",
        )?;
        ensure(all_differ(cooldowns().map(|own| &own.0)), "a cooldown is listed twice")?;
        ensure(captures.iter().all(|own| own.2.is_finite()), "a level or capture is not finite")?;
        if let Some(cast) = cast {
            ensure(is_member(cast.target), "a cast's target is not in the save")?;
            let mut numbers = cast.values.iter().map(|value| value.1).chain([cast.level]);
            ensure(numbers.all(f64::is_finite), "a level or capture is not finite")?;
            let is_timed = match cast.phase {
                SavedPhase::Windup { left } | SavedPhase::Recovery { left } => is_span(left),
                SavedPhase::Channel { .. } => true,
            };
            ensure(is_timed && Nanos(cast.recovery) <= Nanos::MAX_SPAN, "a timer is out of range")?;
        }
        let earlier_ids = effects().filter(|own| own.instance != own.place).map(|own| own.instance);
        let owners = effects().map(|own| own.place).chain(earlier_ids);
        self.actor.map_or(Ok(()), |actor| actor.stats.validate(owners))
    }
}

fn all_differ<T: Ord>(items: impl Iterator<Item = T>) -> bool {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items.windows(2).all(|pair| pair[0] != pair[1])
}
