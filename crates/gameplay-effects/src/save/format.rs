//! What a save holds, and what no game could have saved.
//!
//! Times are nanoseconds from the moment of the save, so effects can move between clocks.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use gameplay_stats::SaveError;
use gameplay_stats::internals::{SavedStats, Version, ensure};
use modifiers_strategy::StrategyState;

use crate::rules::ArgKind;
use crate::time::{MAX_CLOCK, MAX_SPAN};
use crate::{ActorId, Effects, Event};

/// An engine and all its actors as a plain value for serde: versioned, and keyed by names.
///
/// It holds stats, states, effects with their order, captures and timers, cooldowns, and the
/// events that wait to be drained.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct EffectsSave<Id> {
    pub(super) version: Version,
    pub(super) now: u64,
    pub(super) next_order: u64,
    pub(super) ids: Vec<Id>,
    /// One for each id.
    pub(super) actors: Vec<SavedActor>,
    pub(super) departed: Vec<Departed<Id>>,
    /// These may be about actors that were already gone.
    pub(super) events: Vec<Event<Id>>,
}

/// What the engine still holds for an actor that the host has dropped or replaced.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(super) struct Departed<Id> {
    pub(super) id: Id,
    pub(super) effects: Vec<SavedEffect>,
    pub(super) cooldowns: Vec<(String, u64)>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(super) struct SavedActor {
    pub(super) stats: SavedStats,
    /// What lies beneath the strategies, which are run again on loading.
    pub(super) states: Option<StrategyState>,
    pub(super) effects: Vec<SavedEffect>,
    /// Each with the time that it has left.
    pub(super) cooldowns: Vec<(String, u64)>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(super) struct SavedEffect {
    pub(super) effect: String,
    pub(super) instance: u64,
    /// Its place in the game's order of first application.
    pub(super) order: u64,
    /// The place of its modifiers among the actor's.
    pub(super) place: u64,
    /// A position in `ids` followed by `departed`, unless the source is gone.
    pub(super) source: Option<u32>,
    pub(super) level: f64,
    pub(super) stacks: u16,
    pub(super) age: u64,
    pub(super) duration: Option<SavedTimer>,
    pub(super) period: Option<SavedTimer>,
    pub(super) captures: Vec<(Captured, String, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(super) struct SavedTimer {
    pub(super) length: u64,
    pub(super) left: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Captured {
    Source,
    SourceForTags,
    SourceTag,
    Caller,
}

impl From<ArgKind> for Captured {
    fn from(kind: ArgKind) -> Self {
        match kind {
            ArgKind::Source(_) => Self::Source,
            ArgKind::SourceForTags(_) => Self::SourceForTags,
            ArgKind::SourceTag(_) => Self::SourceTag,
            ArgKind::Caller => Self::Caller,
        }
    }
}

impl<Id: ActorId> EffectsSave<Id> {
    /// The ids of its actors.
    pub fn ids(&self) -> &[Id] {
        &self.ids
    }

    /// Gives its actors new ids, such as those of entities spawned for them. `map` is called once
    /// for each, in order.
    ///
    /// Effects and events follow. An actor that was already gone has no new id, so events about it
    /// are dropped, and those that it caused lose their source.
    pub fn map_ids<New: ActorId>(self, map: impl FnMut(Id) -> New) -> EffectsSave<New> {
        let Self { version, now, next_order, ids: old, mut actors, departed, events } = self;
        let gone = old.len()..old.len() + departed.len();
        for effect in actors.iter_mut().flat_map(|actor| &mut actor.effects) {
            effect.source.take_if(|source| gone.contains(&(*source as usize)));
        }
        let ids: Vec<_> = old.iter().copied().map(map).collect();
        let pairs: BTreeMap<_, _> = old.iter().zip(&ids).collect();
        let new = |id| pairs.get(&id).map(|&&new| new);
        let events =
            events.into_iter().filter_map(|Event { time, target, effect, source, kind }| {
                Some(Event {
                    time,
                    target: new(target)?,
                    effect,
                    source: source.and_then(new),
                    kind,
                })
            });
        EffectsSave {
            version,
            now,
            next_order,
            events: events.collect(),
            ids,
            actors,
            departed: Vec::new(),
        }
    }

    /// Checks all that depends on neither the rules nor the host. [`Effects::load`] does so too;
    /// call this first to spawn nothing for a save that cannot load.
    ///
    /// # Errors
    /// If the save is corrupt.
    pub fn validate(&self) -> Result<(), SaveError> {
        ensure(self.now <= MAX_CLOCK, "the clock is out of range")?;
        ensure(self.ids.len() == self.actors.len(), "ids and actors differ in number")?;
        ensure(all_differ(self.ids.iter()), "two actors have one id")?;
        ensure(all_differ(self.departed.iter().map(|own| own.id)), "two actors have one id")?;
        let held = || {
            let departed = self.departed.iter().map(|own| (&own.effects, &own.cooldowns));
            self.actors.iter().map(|own| (&own.effects, &own.cooldowns)).chain(departed)
        };
        let orders = || held().flat_map(|(effects, _)| effects).map(|own| own.order);
        let issued = self.next_order < 1 << 62 && orders().all(|order| order < self.next_order);
        ensure(issued && all_differ(orders()), "the order of application is broken")?;
        let sources = self.ids.len() + self.departed.len();
        held().try_for_each(|(effects, cooldowns)| validate_held(effects, cooldowns, sources))?;
        self.actors.iter().try_for_each(SavedActor::validate)
    }
}

impl SavedActor {
    fn validate(&self) -> Result<(), SaveError> {
        let effects = || self.effects.iter();
        let earlier_ids = effects().filter(|own| own.instance != own.place).map(|own| own.instance);
        self.stats.validate(effects().map(|own| own.place).chain(earlier_ids))
    }
}

/// Checks the effects and cooldowns of one actor.
fn validate_held(
    effects: &[SavedEffect],
    cooldowns: &[(String, u64)],
    sources: usize,
) -> Result<(), SaveError> {
    let is_span = |time| (1..=MAX_SPAN).contains(&time);
    let effects = || effects.iter();
    ensure(effects().len() <= Effects::<()>::MAX_INSTANCES, "an actor has too many effects")?;
    ensure(effects().is_sorted_by_key(|own| own.order), "effects are out of order")?;
    for effect in effects() {
        let source = effect.source.is_none_or(|source| (source as usize) < sources);
        ensure(source, "an effect's source is not in the save")?;
        ensure(effect.stacks > 0, "an effect has no stacks")?;
        let mut numbers = effect.captures.iter().map(|capture| capture.2).chain([effect.level]);
        ensure(numbers.all(f64::is_finite), "a level or capture is not finite")?;
        let mut timers = effect.duration.iter().chain(&effect.period);
        ensure(timers.all(|t| is_span(t.length) && is_span(t.left)), "a timer is out of range")?;
    }
    ensure(cooldowns.iter().all(|own| is_span(own.1)), "a cooldown is out of range")?;
    ensure(all_differ(cooldowns.iter().map(|own| &own.0)), "a cooldown is listed twice")
}

fn all_differ<T: Ord>(items: impl Iterator<Item = T>) -> bool {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items.windows(2).all(|pair| pair[0] != pair[1])
}
