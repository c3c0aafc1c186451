//! What a host stores for each actor.

use alloc::boxed::Box;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::Deref;

use gameplay_stats::Stats;
use gameplay_stats::internals::{Drive, clone_in_place};
use modifiers_strategy::{StrategyState, StrategyValue};

use crate::Rules;
use crate::hashing::Fast;
use crate::keys::{ActorKey, Stamp};

/// [`Stats`] that effects can act on: a field of a struct, or a component in any ECS.
///
/// It reads like `Stats`, but only the [engine](crate::Effects) can write to it, so no write can
/// slip past suspensions, live captures or events.
///
/// ```
/// # use gameplay_effects::*;
/// # use gameplay_stats::*;
/// # let rules = Rules::builder().attribute("strength", AttributeDef::new().base(10)).build()?;
/// let peasant = Actor::new(&rules);
/// let ogre = Actor::from(Stats::with_bases(rules.stats(), [("strength", 30)])?);
/// assert_eq!((peasant["strength"], ogre["strength"]), (10.0, 30.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// ```compile_fail,E0596
/// fn cheat(hero: &mut gameplay_effects::Actor) {
///     hero.set_base("strength", 99);
/// }
/// ```
///
/// Once the engine has met it, it belongs to that id. A clone is for a checkpoint, beside a clone
/// of the engine; to make another actor like it, use `Actor::from(Stats::clone(&actor))`. An old
/// clone that is put back alone keeps its own bases and pools, and is given the actor's present
/// effects when the engine next comes to it.
#[repr(C)]
pub struct Actor {
    /// The engine's record of it.
    pub(crate) key: ActorKey,
    /// When the engine last wrote to it.
    pub(crate) stamp: Stamp,
    pub(crate) states: Option<Box<States>>,
    pub(crate) stats: Stats,
}

/// What strategies act on.
#[derive(Default)]
pub(crate) struct States {
    /// As the game set them.
    pub(crate) base: StrategyState,
    /// With the strategies of the effects that are now on.
    pub(crate) current: StrategyState,
}

clone_in_place!(States { base, current });

const NO_STATES: &States = &States { base: StrategyState::new(), current: StrategyState::new() };

impl Actor {
    /// An actor with the rules' bases, full pools and no effects.
    #[inline]
    pub fn new(rules: &Rules) -> Self {
        Self::untouched(Stats::new(rules.stats()))
    }

    /// Sets the states, tags and lists that effects' strategies start from.
    #[must_use]
    pub fn with_states(mut self, states: StrategyState) -> Self {
        self.states = Some(Box::new(States { current: states.clone(), base: states }));
        self.stamp = Stamp::NONE;
        self
    }

    /// Its states, tags and lists, with the strategies of its effects applied.
    pub fn states(&self) -> &StrategyState {
        &self.all_states().current
    }

    /// A fast hash of its stats and states, for peers that run the same release and rules. It is the
    /// same on every platform. See [`Effects::digest`](crate::Effects::digest).
    pub fn digest(&self) -> u64 {
        let mut hasher = Fast::default();
        self.stats.digest(&mut hasher);
        let States { base, current } = self.all_states();
        if self.states.is_some() && contents(base).chain(contents(current)).next().is_some() {
            (looks(base), looks(current)).hash(&mut hasher);
        }
        hasher.finish()
    }

    #[inline]
    pub(crate) fn untouched(stats: Stats) -> Self {
        Self { key: ActorKey::NONE, stamp: Stamp::NONE, states: None, stats }
    }

    pub(crate) fn all_states(&self) -> &States {
        self.states.as_deref().unwrap_or(NO_STATES)
    }
}

/// Whatever effects had put on the stats is left behind.
impl From<Stats> for Actor {
    fn from(mut stats: Stats) -> Self {
        stats.detach_all();
        stats.settle(&mut ());
        Self::untouched(stats)
    }
}

impl Deref for Actor {
    type Target = Stats;

    #[inline]
    fn deref(&self) -> &Stats {
        &self.stats
    }
}

impl AsRef<Self> for Actor {
    #[inline]
    fn as_ref(&self) -> &Self {
        self
    }
}

impl AsMut<Self> for Actor {
    #[inline]
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

impl Clone for Actor {
    fn clone(&self) -> Self {
        Self { states: self.states.clone(), stats: self.stats.clone(), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if (self.stamp, self.key) == (source.stamp, source.key) && self.stamp != Stamp::NONE {
            return;
        }
        (self.key, self.stamp) = (source.key, source.stamp);
        self.stats.clone_from(&source.stats);
        if self.states.is_some() || source.states.is_some() {
            States::clone_from(self.states.get_or_insert_default(), source.all_states());
        }
    }
}

impl PartialEq for Actor {
    fn eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.all_states(), other.all_states());
        self.stats == other.stats
            && look_alike(&ours.base, &theirs.base)
            && look_alike(&ours.current, &theirs.current)
    }
}

impl Eq for Actor {}

impl Hash for Actor {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.stats.hash(state);
        let States { base, current } = self.all_states();
        for states in [base, current] {
            contents(states).for_each(|item| item.hash(state));
            state.write_u8(0);
        }
    }
}

impl fmt::Debug for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stats.fmt(f)
    }
}

/// Whether two hold the same, however they came by it.
pub(crate) fn look_alike(a: &StrategyState, b: &StrategyState) -> bool {
    contents(a).eq(contents(b))
}

/// A hash of what [`look_alike`] compares.
pub(crate) fn looks(states: &StrategyState) -> u64 {
    let mut hasher = Fast::default();
    contents(states).for_each(|item| item.hash(&mut hasher));
    hasher.finish()
}

/// Each state, tag and list item as its kind, its key, and its value as a kind, a number and a text.
fn contents(states: &StrategyState) -> impl Iterator<Item = (u8, &str, (u8, u64, &str))> {
    fn plain(value: &StrategyValue) -> (u8, u64, &str) {
        match value {
            StrategyValue::Bool(flag) => (1, u64::from(*flag), ""),
            StrategyValue::Int(whole) => (2, *whole as u64, ""),
            StrategyValue::Float(number) => (3, number.to_bits(), ""),
            other => (4, 0, other.as_str().unwrap_or("")),
        }
    }
    let values = states.states().map(|(key, value)| (1, key, plain(value)));
    let tags = states.tags().map(|tag| (2, tag, (0, 0, "")));
    let items = states.lists().flat_map(|(key, items)| items.map(move |v| (3, key, plain(v))));
    values.chain(tags).chain(items)
}
