//! The rules of a game: its stats and its effects.

mod amounts;
mod arguments;
mod combat;
mod compiler;
mod definition;
mod effect;
mod kinds;
mod links;
mod names;
mod parts;
mod triggers;
mod warnings;

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

pub(crate) use arguments::rekey;
pub use combat::{
    Aim, CastDef, CooldownChangeDef, DispelDef, NearDef, Payload, TimeChangeDef, TriggerDef,
    TriggerOn, Who,
};
pub use definition::{Capture, EffectDef, Expiry, Overflow, Refresh, StackBy, StackingDef};
pub(crate) use effect::{
    Area, Arg, ArgKind, Cast, Change, Effect, EffectIndex, Expr, Local, Name, On, Question,
    Selector, SelectorIndex, Span, Sweep, Traits, Trigger, Written,
};
use gameplay_stats::internals::{Names, RawId, name_handle};
use gameplay_stats::{
    Amount, AttributeDef, EnumDef, GroupRule, NameOrId, PoolDef, RuleErrors, RuleIssue, StatRules,
    StatRulesBuilder, Tag, UnknownName,
};
use kinds::Kinds;
pub use kinds::{KindDef, write_kind};
use modifiers_strategy::{StrategyExecutor, StrategyRegistry};
pub use parts::{ChangeDef, CooldownDef, CostDef, DecayDef, ModifierDef, StageDef};

name_handle! {
    /// A fast handle to an effect, from [`Rules::effect`].
    EffectId
}

name_handle! {
    /// A fast handle to a cooldown, from [`Rules::cooldown`].
    CooldownId
}

name_handle! {
    /// A fast handle to the name of a `caller.` value, from [`Rules::caller_value`].
    CallerId
}

/// A game's stats and effects, checked and compiled. Cloning shares them.
#[derive(Clone)]
pub struct Rules(pub(crate) Arc<Tables>);

pub(crate) struct Tables {
    pub(crate) stats: StatRules,
    pub(crate) names: Names,
    pub(crate) effects: Vec<Effect>,
    pub(crate) cooldowns: Names,
    /// For each cooldown, the effect of its name.
    pub(crate) cooldown_effects: Vec<Option<EffectIndex>>,
    pub(crate) callers: Names,
    pub(crate) selectors: Vec<Selector>,
    pub(crate) kinds: Kinds,
    /// The `when` of each priority, if these are a scenario's rules.
    #[cfg(feature = "ron")]
    pub(crate) conditions: Vec<Expr>,
    pub(crate) executor: StrategyExecutor,
    /// How many actors a live value can pass through.
    pub(crate) live_depth: usize,
    /// Whether some effect has a trigger or a cast.
    pub(crate) has_combat: bool,
    /// Whether some effect can draw a roll.
    pub(crate) rolls: bool,
}

impl Rules {
    /// The most `source.` names, `caller.` names and source tags that an effect can read, together
    /// with the effects that it triggers.
    pub const MAX_CAPTURES: usize = 256;

    /// Starts an empty set of rules.
    pub fn builder() -> RulesBuilder {
        RulesBuilder::default()
    }

    /// The attributes, pools and tags.
    #[inline]
    pub fn stats(&self) -> &StatRules {
        &self.0.stats
    }

    /// The handle of an effect.
    ///
    /// # Errors
    /// If there is none of that name.
    pub fn effect(&self, name: &str) -> Result<EffectId, UnknownName> {
        Ok(self.0.resolve(NameOrId::Name(name))?.id)
    }

    /// The handle of a cooldown: a shared one, or an effect's own under the effect's name.
    ///
    /// # Errors
    /// If there is none of that name.
    pub fn cooldown(&self, name: &str) -> Result<CooldownId, UnknownName> {
        Ok(self.0.cooldown_id(self.0.cooldowns.resolve(NameOrId::<CooldownId>::Name(name))?))
    }

    /// Every effect with its name, in the order of definition.
    pub fn effects(&self) -> impl ExactSizeIterator<Item = (EffectId, &str)> {
        self.0.effects.iter().map(|effect| (effect.id, self.0.name(effect.index)))
    }

    /// The effects that have this tag, or one below it, among their `tags`, in the order of
    /// definition. With it, a game can find its items or abilities without naming each.
    ///
    /// # Errors
    /// If the rules neither declare nor mention the tag.
    pub fn effects_tagged<'a>(
        &self,
        tag: impl Into<NameOrId<'a, Tag>>,
    ) -> Result<impl Iterator<Item = EffectId>, UnknownName> {
        let tag = self.0.stats.tag_names().resolve(tag.into())?;
        Ok(self
            .0
            .effects
            .iter()
            .filter(move |effect| effect.has_any(&[tag]))
            .map(|effect| effect.id))
    }

    /// An effect's name, if these rules have it.
    pub fn effect_name(&self, effect: EffectId) -> Option<&str> {
        Some(self.0.names.name(self.0.names.find_id(effect.0)?))
    }

    /// A cooldown's name, if these rules have it.
    pub fn cooldown_name(&self, cooldown: CooldownId) -> Option<&str> {
        Some(self.0.cooldowns.name(self.0.cooldowns.find_id(cooldown.0)?))
    }

    /// The `caller.` values that an application of this effect must set, without the prefix.
    ///
    /// # Errors
    /// If there is no such effect.
    pub fn caller_values<'a>(
        &self,
        effect: impl Into<NameOrId<'a, EffectId>>,
    ) -> Result<impl Iterator<Item = &str>, UnknownName> {
        Ok(self.0.resolve(effect.into())?.caller_values())
    }

    /// The handle of a `caller.` value's name, without the prefix, as events give it.
    ///
    /// # Errors
    /// If the rules neither read nor give one of that name.
    pub fn caller_value(&self, name: &str) -> Result<CallerId, UnknownName> {
        let callers = &self.0.callers;
        Ok(CallerId(callers.id(callers.resolve(NameOrId::<CallerId>::Name(name))?)))
    }

    /// The name of a `caller.` value, if these rules have it.
    pub fn caller_name(&self, value: CallerId) -> Option<&str> {
        Some(self.0.callers.name(self.0.callers.find_id(value.0)?))
    }

    /// The sets that triggers ask [`Host::near`](crate::Host::near) for, sorted, each once.
    pub fn sets(&self) -> impl Iterator<Item = &str> {
        let triggers = self.0.effects.iter().flat_map(|effect| &effect.triggers);
        let sets = triggers.filter_map(|trigger| Some(&*trigger.area.as_ref()?.set));
        sets.collect::<BTreeSet<_>>().into_iter()
    }

    /// What is probably a mistake in these rules, but did not stop them from being built.
    pub fn warnings(&self) -> &[RuleIssue] {
        self.0.stats.warnings()
    }
}

impl Tables {
    #[inline]
    pub(crate) fn effect(&self, index: EffectIndex) -> &Effect {
        &self.effects[usize::from(index.0)]
    }

    #[inline]
    pub(crate) fn resolve(&self, effect: NameOrId<'_, EffectId>) -> Result<&Effect, UnknownName> {
        Ok(self.effect(EffectIndex(self.names.resolve(effect)?)))
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Effect> {
        Some(self.effect(EffectIndex(self.names.find(name)?)))
    }

    pub(crate) fn name(&self, index: EffectIndex) -> &str {
        self.names.name(index.0)
    }

    #[inline]
    pub(crate) fn selector(&self, index: SelectorIndex) -> &Selector {
        &self.selectors[usize::from(index.0)]
    }

    /// Whether a cooldown has the selector's name, or is the own one of an effect with its tag.
    pub(crate) fn is_cooldown(&self, cooldown: u16, selector: &Selector) -> bool {
        let effect = self.cooldown_effects[usize::from(cooldown)];
        selector.cooldown == Some(cooldown)
            || effect.is_some_and(|own| self.effect(own).is(selector))
    }

    pub(crate) fn cooldown_id(&self, index: u16) -> CooldownId {
        CooldownId(self.cooldowns.id(index))
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let effects: Vec<_> = self.effects().map(|(_, name)| name).collect();
        f.debug_struct("Rules").field("stats", self.stats()).field("effects", &effects).finish()
    }
}

/// Collects definitions, in any order, for [`Rules`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RulesBuilder {
    stats: StatRulesBuilder,
    effects: Vec<(String, EffectDef)>,
    kinds: Vec<(String, KindDef)>,
    strategies: StrategyRegistry,
    #[cfg(feature = "ron")]
    pub(crate) conditions: Vec<(gameplay_stats::RuleLocation, Amount)>,
}

impl RulesBuilder {
    /// Defines an attribute.
    pub fn attribute(self, name: impl Into<String>, attribute: AttributeDef) -> Self {
        Self { stats: self.stats.attribute(name, attribute), ..self }
    }

    /// Defines a pool.
    pub fn pool(self, name: impl Into<String>, pool: PoolDef) -> Self {
        Self { stats: self.stats.pool(name, pool), ..self }
    }

    /// Defines an attribute that is on or off. `base` is a `bool` or a formula.
    pub fn flag(self, name: impl Into<String>, base: impl Into<Amount>) -> Self {
        Self { stats: self.stats.flag(name, base), ..self }
    }

    /// Defines an enum.
    pub fn enumeration(self, name: impl Into<String>, values: EnumDef) -> Self {
        Self { stats: self.stats.enumeration(name, values), ..self }
    }

    /// Defines a group, which reduces its members that share an attribute, channel and operator.
    pub fn group(self, name: impl Into<String>, rule: GroupRule) -> Self {
        Self { stats: self.stats.group(name, rule), ..self }
    }

    /// Declares a dotted tag that the game's code gives to actors or reads for.
    pub fn tag(self, name: impl Into<String>) -> Self {
        Self { stats: self.stats.tag(name), ..self }
    }

    /// Defines an effect.
    pub fn effect(mut self, name: impl Into<String>, effect: EffectDef) -> Self {
        self.effects.push((name.into(), effect));
        self
    }

    /// Defines a kind of actor.
    pub fn kind(mut self, name: impl Into<String>, kind: KindDef) -> Self {
        self.kinds.push((name.into(), kind));
        self
    }

    /// Sets the strategies that effects can name. The default is the built-in ones.
    pub fn strategies(self, strategies: StrategyRegistry) -> Self {
        Self { strategies, ..self }
    }

    /// Checks and compiles the rules.
    ///
    /// # Errors
    /// Every fault that can be found, up to [`RuleErrors::LIMIT`].
    pub fn build(self) -> Result<Rules, RuleErrors> {
        compiler::compile(self).map(|tables| Rules(Arc::new(tables)))
    }
}

impl From<StatRulesBuilder> for RulesBuilder {
    fn from(stats: StatRulesBuilder) -> Self {
        Self { stats, ..Self::default() }
    }
}
