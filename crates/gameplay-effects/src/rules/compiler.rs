//! Checks each effect's definition and compiles it.

use alloc::string::String;
use alloc::vec::Vec;

use gameplay_stats::internals::{Bits, CellIndex, Compiler, Conditions, Template};
use gameplay_stats::{
    Amount, ModifierOp, NameKind, RuleErrors, RuleIssueKind, RuleLocation, StatKind,
};
use modifiers_strategy::{StrategyExecutor, StrategyRegistry};

use super::amounts::{Stages, literal_span};
use super::kinds::Kinds;
use super::names::{Mention, Purpose, Scope, Vocabulary};
use super::{
    ArgKind, Capture, Change, ChangeDef, Effect, EffectId, EffectIndex, Expiry, Expr, ModifierDef,
    Overflow, Refresh, RulesBuilder, Selector, StackingDef, Tables, Traits, arguments, links,
    warnings,
};
use crate::time::Round;

const DEFAULT_DECAY_STEP: f64 = 0.1;

pub(super) fn compile(rules: RulesBuilder) -> Result<Tables, RuleErrors> {
    let (mut compiler, mut words) = (Compiler::new(&rules.stats), Vocabulary::new());
    let kinds = Kinds::declare(&mut compiler, rules.kinds);
    let declared_tags = compiler.tags().count();
    let declared = rules.effects.iter();
    let declared =
        declared.filter_map(|(name, def)| Some((declare(&mut compiler, &mut words, name)?, def)));
    let (places, defs): (Vec<_>, Vec<_>) = declared.unzip();
    let compiled = defs.iter().zip(&places).zip(0..).map(|((def, at), index)| {
        let (compiler, words, (args, read, fades)) =
            (&mut compiler, &mut words, Default::default());
        let scope = Scope { compiler, words, def, args, read, fades };
        scope.compile(EffectIndex(index), &rules.strategies, at)
    });
    let mut effects: Vec<_> = compiled.collect();
    #[cfg(feature = "ron")]
    let conditions = rules.conditions.iter().map(|(at, when)| {
        let (compiler, words, (def, args, read, fades)) =
            (&mut compiler, &mut words, Default::default());
        Scope { compiler, words, def: &def, args, read, fades }.expr(when, Purpose::Priority, at)
    });
    #[cfg(feature = "ron")]
    let conditions = conditions.collect();

    let selector = |word| Selector {
        effect: words.effects.find(word).map(EffectIndex),
        tag: compiler.tags().find(word),
        cooldown: words.cooldowns.find(word),
    };
    let selectors = (0..words.selectors.count()).map(|index| words.selectors.name(index));
    let selectors: Vec<_> = selectors.map(selector).collect();
    let cooldowns = (0..words.cooldowns.count()).map(|index| words.cooldowns.name(index));
    let cooldown_effects =
        cooldowns.map(|name| words.effects.find(name).map(EffectIndex)).collect();
    arguments::link(&mut compiler, &words, &mut effects, &places);
    kinds.check_effects(&mut compiler, &words.effects, &effects);
    effects.iter_mut().for_each(links::localize);
    links::rank_suspensions(&mut compiler, &mut effects, &defs, &places);
    links::derive_traits(&compiler, &mut effects, &selectors);
    warnings::of_mentions(&mut compiler, &words, &effects, &selectors, declared_tags);
    warnings::of_loops(&mut compiler, &effects, &places);
    warnings::of_groups(&mut compiler, &words.used_groups);

    let stats = compiler.finish()?;
    links::mark_repeats(&stats, &mut effects);
    let Vocabulary { effects: names, cooldowns, callers, .. } = words;
    Ok(Tables {
        live_depth: links::live_depth(&effects),
        has_combat: effects.iter().any(|own| !own.triggers.is_empty() || own.cast.is_some()),
        rolls: effects.iter().any(links::rolls),
        executor: StrategyExecutor::new(rules.strategies),
        stats,
        names,
        effects,
        cooldowns,
        cooldown_effects,
        callers,
        selectors,
        #[cfg(feature = "ron")]
        conditions,
        kinds,
    })
}

fn declare(compiler: &mut Compiler, words: &mut Vocabulary, name: &str) -> Option<RuleLocation> {
    let at = RuleLocation::new(NameKind::Effect, name);
    compiler.has_room(words.effects.count(), "effects", &at)?;
    if name.is_empty() {
        compiler.invalid(&at, "a name cannot be empty");
    }
    if words.effects.insert(name).is_err() {
        let first = NameKind::Effect;
        compiler.error(&at, RuleIssueKind::Duplicate { name: name.into(), first });
        return None;
    }
    Some(at)
}

impl Scope<'_> {
    /// Arguments, tags and cooldowns are numbered as they are met, and the state hash takes them in
    /// that order. So the order of the steps here is kept for good, and a new field goes last.
    fn compile(
        mut self,
        index: EffectIndex,
        registry: &StrategyRegistry,
        at: &RuleLocation,
    ) -> Effect {
        let def = self.def;
        let duration =
            self.span(&def.duration, Round::Nearest, Purpose::Time, &at.field("duration"));
        let purpose = if def.live_period { Purpose::Other } else { Purpose::Time };
        let period = self.span(&def.period, Round::Down, purpose, &at.field("period"));
        let step = def.decay_step.unwrap_or(DEFAULT_DECAY_STEP);
        let decay_step = literal_span(self.compiler, step, Round::Down, &at.field("decay_step"));

        let first_template = self.compiler.template_count();
        for (index, modifier) in def.modifiers.iter().enumerate() {
            self.modifier(modifier, &at.item("modifiers", index));
        }
        let (changes, changed_stats) = self.changes(at);
        let costs = self.costs(at);
        let (cooldown, shared_cooldowns) = self.cooldowns(at);
        for (index, strategy) in def.strategies.iter().enumerate() {
            if let Err(error) = registry.validate(strategy) {
                self.compiler.invalid(&at.item("strategies", index), error);
            }
        }
        if let Some(stacking) = def.stacking {
            check_stacking(self.compiler, stacking, &at.field("stacking"));
        }
        if def.inherits_tags && def.lasts() {
            let message = "only an instant effect can inherit tags, and this one lasts";
            self.compiler.invalid(&at.field("inherits_tags"), message);
        }
        warnings::of_fields(self.compiler, def, self.fades, at);

        let (granted, describing) = (Mention::Granted, Mention::Describing);
        let charges =
            |amount| self.unsigned(amount, "charges", Purpose::Price, &at.field("charges"));
        let charges = def.charges.as_ref().map(charges);
        let effect = Effect {
            id: EffectId(self.words.effects.id(index.0)),
            index,
            duration,
            period,
            tick_on_apply: def.tick_on_apply && def.period.is_some(),
            live_period: def.live_period,
            partial_tick: def.partial_tick && def.period.is_some(),
            decay_step,
            stacking: def.stacking.filter(|_| def.lasts()),
            templates: first_template..self.compiler.template_count(),
            changes,
            changed_stats,
            strategies: def.strategies.clone(),
            tags: self.with_parents(&def.tags, "tags", at),
            inherits_tags: def.inherits_tags,
            grants: self.with_parents(&def.grants, "grants", at),
            requires: self.tested(&def.requires, granted, "requires", at),
            blocked_by: self.tested(&def.blocked_by, granted, "blocked_by", at),
            source_requires: self.tested(&def.source_requires, granted, "source_requires", at),
            source_blocked_by: self.tested(
                &def.source_blocked_by,
                granted,
                "source_blocked_by",
                at,
            ),
            immune_to: self.tested(&def.immune_to, describing, "immune_to", at),
            removes: self.tested(&def.removes, describing, "removes", at),
            suspended_by: self.tested(&def.suspended_by, granted, "suspended_by", at),
            costs,
            cooldown,
            charges,
            shared_cooldowns,
            on_overflow: self.effects(&def.on_overflow, "on_overflow", at),
            on_expiry: self.effects(&def.on_expiry, "on_expiry", at),
            when: self.optional(&def.when, Purpose::Other, at, "when"),
            cast: def.cast.as_ref().map(|cast| self.cast(cast, &at.field("cast"))),
            dispels: self.dispels(at),
            cooldown_changes: self.cooldown_changes(at),
            time_changes: self.time_changes(at),
            triggers: self.triggers(at),
            own_args: self.args.len(),
            args: self.args,
            callers: Vec::new(),
            suspension_rank: 0,
            traits: Traits {
                lasts: def.lasts(),
                live: def.capture == Capture::Live,
                fades: self.fades,
                reorders: !def.strategies.is_empty()
                    || def.modifiers.iter().any(|modifier| modifier.op == ModifierOp::Override),
                ..Traits::default()
            },
        };
        warnings::of_capture(self.compiler, &effect, at);
        effect
    }

    fn modifier(&mut self, def: &ModifierDef, at: &RuleLocation) {
        let compiler = &mut *self.compiler;
        let stat = compiler.stat(&def.attribute, &at.field("attribute")).filter(|&stat| {
            let culprit = if compiler.kind(stat) == StatKind::Pool { "attribute" } else { "op" };
            compiler.check_op(stat, def.op, &at.field(culprit)).is_some()
        });
        let (value, dynamic) = match stat.filter(|&stat| compiler.kind(stat) == StatKind::Enum) {
            Some(stat) => {
                let variant = variant(compiler, stat, def, at).unwrap_or(0.0);
                self.modifier_value(&variant.into(), &Stages::NONE, None, at)
            }
            None => {
                let neutral = if def.op == ModifierOp::Mul { 1.0 } else { 0.0 };
                let ModifierDef { curve, pipeline, decay, .. } = def;
                self.modifier_value(
                    &def.value,
                    &Stages { curve, pipeline, decay, neutral },
                    stat,
                    at,
                )
            }
        };
        let group = def.group.as_ref().and_then(|name| {
            let used = self.compiler.groups().find(name);
            used.into_iter().for_each(|group| self.words.used_groups.insert(group));
            self.compiler.group(name, def.op, &at.field("group"))
        });
        let conditions = Conditions {
            requires: self.tested(&def.requires, Mention::Granted, "requires", at),
            blocked_by: self.tested(&def.blocked_by, Mention::Granted, "blocked_by", at),
            for_tags: self.tested(&def.for_tags, Mention::ReadFor, "for_tags", at),
        };
        let mut source_tags = Vec::new();
        for (names, field, wanted) in [
            (&def.source_requires, "source_requires", true),
            (&def.source_blocked_by, "source_blocked_by", false),
        ] {
            for tag in self.tested(names, Mention::Granted, field, at) {
                let name = String::from(self.compiler.tags().name(tag));
                let arg = self.arg(ArgKind::SourceTag, tag, &name, at);
                source_tags.extend(arg.map(|arg| (arg, wanted)));
            }
        }
        let Some(stat) = stat else { return };
        let Conditions { requires, blocked_by, for_tags } = &conditions;
        let always = [requires, blocked_by, for_tags].iter().all(|tags| tags.is_empty());
        let is_fixed = always && source_tags.is_empty() && value.stages.is_empty();
        self.compiler.add_template(Template {
            fixed: value.formula.as_constant().filter(|_| is_fixed && !dynamic),
            source: at.name.as_str().into(),
            tagged: !self.def.tags.is_empty(),
            stat,
            op: def.op,
            channel: def.channel,
            priority: def.priority,
            group,
            value,
            dynamic,
            conditions,
            source_tags: source_tags.into(),
        });
    }

    /// The changes, and the stats that they move.
    fn changes(&mut self, at: &RuleLocation) -> (Vec<Change>, Vec<CellIndex>) {
        let mut stats = Vec::new();
        let changes = self.def.changes.iter().enumerate().filter_map(|(index, def)| {
            let at = at.item("changes", index);
            let stat = self.changed_stat(&def.attribute, &at.field("attribute"));
            let ChangeDef { by, curve, pipeline, decay, .. } = def;
            let stages = Stages { curve, pipeline, decay, neutral: 0.0 };
            let by = self.staged_expr(by, &at.field("by"), &stages, Purpose::Change, &at);
            let stat = stat?;
            let constant = by.program.formula.as_constant();
            let [min, max] = self.compiler.bounds(stat);
            let bound = match constant {
                _ if min && constant.is_none_or(|by| by < 0.0) => Some("min"),
                _ if max && constant.is_none_or(|by| by > 0.0) => Some("max"),
                _ => None,
            };
            self.words.mentions.extend(bound.map(|bound| (Mention::Bound(stat, bound), at)));
            let position = stats.iter().position(|&known| known == stat).unwrap_or_else(|| {
                stats.push(stat);
                stats.len() - 1
            });
            let max = self.compiler.max_of(stat);
            Some(Change { stat, position: position as u16, max, by })
        });
        (changes.collect(), stats)
    }

    fn changed_stat(&mut self, name: &str, at: &RuleLocation) -> Option<CellIndex> {
        if let Some((who @ ("source" | "other"), stat)) = name.split_once('.') {
            let to = if who == "source" { "Source" } else { "Other" };
            let message = format_args!(
                "a change always moves the target; to move `{stat}` on the {who}, put the change \
                 in a second effect, and apply that from `triggers` with `to: {to}`"
            );
            self.compiler.invalid(at, message);
            return None;
        }
        let kinds = [StatKind::Attribute, StatKind::Pool];
        self.compiler.stat_among(name, &kinds, "a pool or an attribute that is a number", at)
    }

    fn costs(&mut self, at: &RuleLocation) -> Vec<(CellIndex, Expr)> {
        let mut seen = Bits::default();
        let costs = self.def.costs.iter().enumerate().filter_map(|(index, cost)| {
            let at = at.item("costs", index);
            let amount = self.price(&cost.amount, &at.field("amount"));
            let at = at.field("pool");
            let pool = self.compiler.stat_among(&cost.pool, &[StatKind::Pool], "a pool", &at)?;
            if seen.contains(pool.0) {
                self.compiler
                    .invalid(&at, "the effect already has a cost on this pool; add them up");
            }
            seen.insert(pool.0);
            Some((pool, amount))
        });
        costs.collect()
    }

    /// Its own cooldown, and the shared ones.
    fn cooldowns(&mut self, at: &RuleLocation) -> (Option<Cooldown>, Vec<Cooldown>) {
        let (def, mut seen) = (self.def, Bits::default());
        let mut compile = |name: &str, name_at: RuleLocation, time, time_at: RuleLocation| {
            let time = self.price(time, &time_at);
            let cooldown = self.cooldown(name, &name_at)?;
            if seen.contains(cooldown) {
                self.compiler.invalid(&name_at, "the effect already has this cooldown");
            }
            seen.insert(cooldown);
            Some((cooldown, time))
        };
        let own = def.cooldown.as_ref();
        let own = own
            .and_then(|time| compile(&at.name, at.field("cooldown"), time, at.field("cooldown")));
        let shared = def.shared_cooldowns.iter().enumerate().filter_map(|(index, shared)| {
            let at = at.item("shared_cooldowns", index);
            compile(&shared.name, at.field("name"), &shared.duration, at.field("duration"))
        });
        (own, shared.collect())
    }

    fn price(&mut self, amount: &Amount, at: &RuleLocation) -> Expr {
        self.unsigned(amount, "a cost or cooldown", Purpose::Price, at)
    }
}

fn check_stacking(compiler: &mut Compiler, stacking: StackingDef, at: &RuleLocation) {
    if stacking.limit == 0 {
        compiler.invalid(&at.field("limit"), "a stack limit must be at least 1");
    }
    if let Refresh::Carry(share) = stacking.refresh
        && !(share.is_finite() && share >= 0.0)
    {
        let message = format_args!("a share must be finite and at least 0, but this is {share}");
        compiler.invalid(&at.field("refresh"), message);
    }
    for (written, field, what) in [
        (stacking.refresh != Refresh::Reset, "refresh", "`refresh`"),
        (stacking.reset_period, "reset_period", "`reset_period`"),
        (stacking.overflow == Overflow::Consume, "overflow", "`Consume`"),
    ] {
        if written && stacking.expiry == Expiry::Each {
            let why = "each application is an instance with its own timers";
            compiler.invalid(&at.field(field), format_args!("{what} cannot go with `Each`: {why}"));
        }
    }
}

/// The number of a cooldown, and its time.
type Cooldown = (u16, Expr);

/// The number of the enum value that a modifier names.
fn variant(
    compiler: &mut Compiler,
    stat: CellIndex,
    def: &ModifierDef,
    at: &RuleLocation,
) -> Option<f64> {
    if def.curve.is_some() || def.decay.is_some() || !def.pipeline.is_empty() {
        compiler.invalid(at, "a modifier on an enum takes no curve, pipeline or decay");
    }
    let Amount::Formula(name) = &def.value else {
        compiler.invalid(&at.field("value"), "a modifier on an enum names one of its values");
        return None;
    };
    compiler.variant(stat, name, &at.field("value"))
}
