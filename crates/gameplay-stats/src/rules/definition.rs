//! Rules as they are written, before they are checked.

use alloc::string::String;
use alloc::vec::Vec;

use modifiers_core::{GroupRule, Rounding};

use super::{Compiler, RuleErrors, StatRules};
use crate::internals::setters;

/// A number, or a formula such as `"100 + 20 * strength"`. Pass either as it is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Amount {
    /// A literal, which must be finite. `true` and `false` convert to 1 and 0.
    Number(f64),
    /// A formula, or in a modifier on an enum, the name of one of its values.
    Formula(String),
}

macro_rules! amount_from {
    ($($type:ty => $variant:ident),+) => {$(
        impl From<$type> for Amount {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )+};
}

amount_from!(f64 => Number, f32 => Number, i32 => Number, u32 => Number, bool => Number);
amount_from!(&str => Formula, String => Formula, &String => Formula);

/// A number that modifiers act on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AttributeDef {
    pub(super) base: Option<Amount>,
    pub(super) min: Option<Amount>,
    pub(super) max: Option<Amount>,
    pub(super) round: Option<Rounding>,
}

impl AttributeDef {
    /// An attribute with a base of 0 and no bounds.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Its value before modifiers. A formula stays live.
        base: into Amount,
        /// The least final value. It wins where it crosses `max`.
        min: into Amount,
        /// The greatest final value.
        max: into Amount,
        /// Rounds the base and each channel's output, and moves the bounds inward.
        round: plain Rounding,
    }
}

/// A quantity that is spent and refilled, such as health. It starts full.
#[derive(Clone, Debug, PartialEq)]
pub struct PoolDef {
    pub(super) max: Amount,
    pub(super) on_max_change: MaxChange,
}

impl PoolDef {
    /// A pool that stays within 0 and `max`.
    pub fn new(max: impl Into<Amount>) -> Self {
        Self { max: max.into(), on_max_change: MaxChange::default() }
    }

    setters! {
        /// What happens to its value when its max moves.
        on_max_change: plain MaxChange,
    }
}

/// What happens to a pool's value when its max moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum MaxChange {
    /// The value stays, unless it is over the new max.
    #[default]
    KeepCurrent,
    /// It stays as full as it was. The ratio survives a max of 0.
    KeepRatio,
    /// It lacks as much as it did. An empty pool stays empty, and a falling max can empty one.
    KeepMissing,
}

/// An attribute that is one of several named values, such as a forced skill.
#[derive(Clone, Debug, PartialEq)]
pub struct EnumDef {
    pub(super) values: Vec<String>,
    pub(super) base: Option<String>,
}

impl EnumDef {
    /// An enum of these values. A formula reads it as its value's position, from 0.
    pub fn new(values: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { values: values.into_iter().map(Into::into).collect(), base: None }
    }

    setters! {
        /// Its value before modifiers. The default is the first.
        base: into String,
    }
}

#[derive(Clone, Debug)]
pub(super) enum StatDef {
    Attribute(AttributeDef),
    Pool(PoolDef),
    Flag(Amount),
    Enum(EnumDef),
}

/// Collects definitions, in any order, for [`StatRules`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct StatRulesBuilder {
    pub(super) stats: Vec<(String, StatDef)>,
    pub(super) groups: Vec<(String, GroupRule)>,
    pub(super) tags: Vec<String>,
}

impl StatRulesBuilder {
    /// Defines an attribute.
    pub fn attribute(self, name: impl Into<String>, attribute: AttributeDef) -> Self {
        self.stat(name.into(), StatDef::Attribute(attribute))
    }

    /// Defines a pool.
    pub fn pool(self, name: impl Into<String>, pool: PoolDef) -> Self {
        self.stat(name.into(), StatDef::Pool(pool))
    }

    /// Defines an attribute that is on or off. `base` is a `bool` or a formula such as
    /// `"health < 20"`. Formulas read a flag as 1 or 0.
    pub fn flag(self, name: impl Into<String>, base: impl Into<Amount>) -> Self {
        self.stat(name.into(), StatDef::Flag(base.into()))
    }

    /// Defines an enum.
    pub fn enumeration(self, name: impl Into<String>, values: EnumDef) -> Self {
        self.stat(name.into(), StatDef::Enum(values))
    }

    /// Defines a group, which reduces its members that share an attribute, channel and operator.
    pub fn group(mut self, name: impl Into<String>, rule: GroupRule) -> Self {
        self.groups.push((name.into(), rule));
        self
    }

    /// Declares a dotted tag that the game's code gives to actors or reads for.
    pub fn tag(mut self, name: impl Into<String>) -> Self {
        self.tags.push(name.into());
        self
    }

    /// Checks and compiles the rules, in time linear in their size.
    ///
    /// # Errors
    /// Every fault that can be found, up to [`RuleErrors::LIMIT`].
    pub fn build(self) -> Result<StatRules, RuleErrors> {
        Compiler::new(&self).finish()
    }

    fn stat(mut self, name: String, stat: StatDef) -> Self {
        self.stats.push((name, stat));
        self
    }
}
