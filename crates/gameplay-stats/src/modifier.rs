//! The modifiers that a game adds by hand.

use alloc::string::String;

use modifiers_core::ModifierOp;

use crate::internals::setters;
use crate::{NameOrId, StatId};

/// A modifier to [add](crate::Stats::add) to one actor.
///
/// ```
/// # use gameplay_stats::StatModifier;
/// let chill = StatModifier::percent_add("move_speed", -0.3).group("slow").source("frost trap");
/// let ruby = StatModifier::mul("damage", 1.2).for_tags(&["spell.fire"]);
/// let cheat = StatModifier::override_with("invincible", true).priority(10);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StatModifier<'a> {
    pub(crate) stat: NameOrId<'a, StatId>,
    pub(crate) op: ModifierOp,
    pub(crate) value: StatValue<'a>,
    pub(crate) channel: i16,
    pub(crate) priority: i32,
    pub(crate) group: Option<&'a str>,
    pub(crate) source: Option<&'a str>,
    pub(crate) requires: &'a [&'a str],
    pub(crate) blocked_by: &'a [&'a str],
    pub(crate) for_tags: &'a [&'a str],
}

impl<'a> StatModifier<'a> {
    /// A modifier with any built-in operator.
    #[inline]
    pub fn new(
        stat: impl Into<NameOrId<'a, StatId>>,
        op: ModifierOp,
        value: impl Into<StatValue<'a>>,
    ) -> Self {
        Self {
            stat: stat.into(),
            op,
            value: value.into(),
            channel: 0,
            priority: 0,
            group: None,
            source: None,
            requires: &[],
            blocked_by: &[],
            for_tags: &[],
        }
    }

    /// Adds `amount`.
    #[inline]
    pub fn add(stat: impl Into<NameOrId<'a, StatId>>, amount: f64) -> Self {
        Self::new(stat, ModifierOp::Add, amount)
    }

    /// Adds `share` to the summed percentages: 0.2 is +20%.
    #[inline]
    pub fn percent_add(stat: impl Into<NameOrId<'a, StatId>>, share: f64) -> Self {
        Self::new(stat, ModifierOp::PercentAdd, share)
    }

    /// Multiplies by `factor`.
    #[inline]
    pub fn mul(stat: impl Into<NameOrId<'a, StatId>>, factor: f64) -> Self {
        Self::new(stat, ModifierOp::Mul, factor)
    }

    /// Replaces its channel's output. This is the one way to modify a flag or an enum.
    #[inline]
    pub fn override_with(
        stat: impl Into<NameOrId<'a, StatId>>,
        value: impl Into<StatValue<'a>>,
    ) -> Self {
        Self::new(stat, ModifierOp::Override, value)
    }

    setters! {
        /// Channels run in rising order, each on the output of the one before. The default is 0.
        channel: plain i16,
        /// Among overrides the highest wins, then the latest. The default is 0.
        priority: plain i32,
        /// Puts it in a group of the rules.
        group: plain &'a str,
        /// Names where it comes from, for explanations and for removal by source.
        source: plain &'a str,
        /// It counts only while the actor has all of these tags.
        requires: plain &'a [&'a str],
        /// It counts only while the actor has none of these tags.
        blocked_by: plain &'a [&'a str],
        /// It counts only in [reads for](crate::Stats::get_for) all of these tags.
        for_tags: plain &'a [&'a str],
    }
}

/// A value for a stat of any kind. Pass a number, a `bool` or a `&str` as it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum StatValue<'a> {
    /// For an attribute, or for a flag, which anything but 0 sets.
    Number(f64),
    /// The name of one of an enum's values.
    Variant(&'a str),
}

macro_rules! number_from {
    ($($type:ty),+) => {$(
        impl From<$type> for StatValue<'_> {
            #[inline]
            fn from(number: $type) -> Self {
                Self::Number(number.into())
            }
        }

        impl From<&$type> for StatValue<'_> {
            #[inline]
            fn from(number: &$type) -> Self {
                (*number).into()
            }
        }
    )+};
}

number_from!(f64, f32, i32, u32, bool);

impl<'a> From<&'a str> for StatValue<'a> {
    fn from(variant: &'a str) -> Self {
        Self::Variant(variant)
    }
}

impl<'a> From<&'a String> for StatValue<'a> {
    fn from(variant: &'a String) -> Self {
        Self::Variant(variant)
    }
}

/// The handle of a modifier on the actor that it was added to.
///
/// That actor never uses it again, and it stays good across saves and hot reloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct ModifierId(pub(crate) u64);
