//! Checks each effect's definition and compiles it.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use gameplay_stats::internals::{Bits, Compiler, Conditions, Names, Program, Template};
use gameplay_stats::{
    Amount, ModifierOp, NameKind, RuleErrors, RuleIssueKind, RuleLocation, StatKind,
};
use modifiers_strategy::{StrategyExecutor, StrategyRegistry};

use super::amounts::{Amounts, Purpose, Stages, literal_span};
use super::links;
use super::warnings::{TagTest, Wanted};
use super::{
    ArgKind, Capture, ChangeDef, Effect, EffectDef, EffectId, ModifierDef, Refresh, RulesBuilder,
    Span, Tables, warnings,
};
use crate::time::{NEVER, Round};

const DEFAULT_DECAY_STEP: f64 = 0.1;

pub(super) fn compile(rules: RulesBuilder) -> Result<Tables, RuleErrors> {
    let mut build = Build {
        compiler: Compiler::new(&rules.stats),
        names: Names::new(NameKind::Effect),
        cooldowns: Names::new(NameKind::Cooldown),
        registry: &rules.strategies,
        tests: Vec::new(),
        used_groups: Bits::default(),
    };
    let declared_tags = build.compiler.tags().count();
    let declared = rules.effects.iter().filter_map(|(name, def)| Some((build.declare(name)?, def)));
    let (places, defs): (Vec<_>, Vec<_>) = declared.unzip();
    let compiled = defs.iter().zip(&places).zip(0..);
    let mut effects: Vec<_> = compiled.map(|((def, at), i)| build.effect(i, def, at)).collect();

    let Build { mut compiler, names, cooldowns, tests, used_groups, .. } = build;
    links::inherit_args(&mut compiler, &mut effects, &places);
    links::rank_suspensions(&mut compiler, &mut effects, &defs, &places);
    links::mark_resistible(&mut effects);
    effects.iter_mut().for_each(|effect| effect.foregone = foregone(effect));
    warnings::of_tags(&mut compiler, &effects, &tests, declared_tags);
    warnings::of_groups(&mut compiler, &used_groups);

    let (mut followed, mut live_changes, mut live_depth) = (Bits::default(), false, 1);
    for (effect, _) in effects.iter_mut().zip(defs).filter(|(_, def)| def.capture == Capture::Live)
    {
        for arg in effect.args.iter().filter(|_| effect.lasts) {
            match arg.kind {
                ArgKind::Source(cell) => {
                    live_depth += usize::from(!followed.contains(cell));
                    followed.insert(cell);
                }
                ArgKind::SourceForTags(_) => live_changes = true,
                ArgKind::SourceTag(_) | ArgKind::Caller => continue,
            }
            effect.follows = true;
        }
    }
    let (stats, executor) = (compiler.finish()?, StrategyExecutor::new(rules.strategies));
    Ok(Tables { stats, names, effects, cooldowns, executor, followed, live_depth, live_changes })
}

struct Build<'a> {
    compiler: Compiler,
    names: Names,
    cooldowns: Names,
    registry: &'a StrategyRegistry,
    tests: Vec<TagTest>,
    used_groups: Bits,
}

impl Build<'_> {
    fn declare(&mut self, name: &str) -> Option<RuleLocation> {
        let at = RuleLocation::new(NameKind::Effect, name);
        self.compiler.has_room(self.names.count(), "effects", &at)?;
        if name.is_empty() {
            self.compiler.invalid(&at, "a name cannot be empty");
        }
        if self.names.insert(name).is_err() {
            let first = NameKind::Effect;
            self.compiler.error(&at, RuleIssueKind::Duplicate { name: name.into(), first });
            return None;
        }
        Some(at)
    }

    fn effect(&mut self, index: u16, def: &EffectDef, at: &RuleLocation) -> Effect {
        let mut amounts = Amounts::new(def);
        let mut span = |amount: &Option<Amount>, round, field| {
            Some(amounts.span(&mut self.compiler, amount.as_ref()?, round, &at.field(field)))
        };
        let duration = span(&def.duration, Round::Nearest, "duration");
        let period = span(&def.period, Round::Down, "period");
        let step = def.decay_step.unwrap_or(DEFAULT_DECAY_STEP);
        let decay_step =
            literal_span(&mut self.compiler, step, Round::Down, &at.field("decay_step"));

        let first_template = self.compiler.template_count();
        for (index, modifier) in def.modifiers.iter().enumerate() {
            self.modifier(&mut amounts, modifier, &at.item("modifiers", index));
        }
        let changes = self.changes(&mut amounts, def, at);
        let costs = self.costs(&mut amounts, def, at);
        let cooldowns = self.cooldowns(&mut amounts, def, at);
        for (index, strategy) in def.strategies.iter().enumerate() {
            if let Err(error) = self.registry.validate(strategy) {
                self.compiler.invalid(&at.item("strategies", index), error);
            }
        }
        self.check_stacking(def, at);
        warnings::of_fields(&mut self.compiler, def, amounts.fades, at);

        Effect {
            id: EffectId(self.names.id(index)),
            lasts: def.lasts(),
            duration,
            period,
            tick_on_apply: def.tick_on_apply,
            decay_step,
            fades: amounts.fades,
            follows: false,
            live_changes: def.capture == Capture::Live
                && amounts.args.iter().any(|arg| matches!(arg.kind, ArgKind::SourceForTags(_))),
            overrides: !def.strategies.is_empty()
                || def.modifiers.iter().any(|modifier| modifier.op == ModifierOp::Override),
            retags: !(def.grants.is_empty() && def.suspended_by.is_empty()),
            demands: !(costs.is_empty()
                && cooldowns.is_empty()
                && def.source_requires.is_empty()
                && def.source_blocked_by.is_empty()),
            stacking: def.stacking.filter(|_| def.lasts()),
            templates: first_template..self.compiler.template_count(),
            changes,
            strategies: def.strategies.clone(),
            args: amounts.args,
            tags: self.with_parents(&def.tags, "tags", at),
            grants: self.with_parents(&def.grants, "grants", at),
            requires: self.tested(&def.requires, Wanted::Granted, "requires", at),
            blocked_by: self.tested(&def.blocked_by, Wanted::Granted, "blocked_by", at),
            source_requires: self.tested(
                &def.source_requires,
                Wanted::Granted,
                "source_requires",
                at,
            ),
            source_blocked_by: self.tested(
                &def.source_blocked_by,
                Wanted::Granted,
                "source_blocked_by",
                at,
            ),
            immune_to: self.tested(&def.immune_to, Wanted::Describing, "immune_to", at),
            removes: self.tested(&def.removes, Wanted::Describing, "removes", at),
            suspended_by: self.tested(&def.suspended_by, Wanted::Granted, "suspended_by", at),
            suspension_rank: 0,
            resistible: false,
            foregone: None,
            costs,
            cooldowns,
            on_overflow: self.triggers(&def.on_overflow, "on_overflow", at),
            on_expiry: self.triggers(&def.on_expiry, "on_expiry", at),
        }
    }

    fn modifier(&mut self, amounts: &mut Amounts<'_>, def: &ModifierDef, at: &RuleLocation) {
        let compiler = &mut self.compiler;
        let stat = compiler.stat(&def.attribute, &at.field("attribute")).filter(|&stat| {
            let culprit = if compiler.kind(stat) == StatKind::Pool { "attribute" } else { "op" };
            compiler.check_op(stat, def.op, &at.field(culprit)).is_some()
        });
        let value = match stat.filter(|&stat| compiler.kind(stat) == StatKind::Enum) {
            Some(stat) => {
                let variant = variant(compiler, stat, def, at).unwrap_or(0.0);
                amounts.plain(compiler, &variant.into(), Purpose::Modifier(None), at)
            }
            None => {
                let purpose = Purpose::Modifier(stat);
                let program = amounts.plain(compiler, &def.value, purpose, &at.field("value"));
                let neutral = if def.op == ModifierOp::Mul { 1.0 } else { 0.0 };
                let ModifierDef { curve, pipeline, decay, .. } = def;
                let stages = Stages { curve, pipeline, decay, neutral };
                amounts.staged(compiler, program, &stages, purpose, at)
            }
        };
        let group = def.group.as_ref().and_then(|name| {
            compiler.groups().find(name).into_iter().for_each(|g| self.used_groups.insert(g));
            compiler.group(name, def.op, &at.field("group"))
        });
        let conditions = Conditions {
            requires: self.tested(&def.requires, Wanted::Granted, "requires", at),
            blocked_by: self.tested(&def.blocked_by, Wanted::Granted, "blocked_by", at),
            for_tags: self.tested(&def.for_tags, Wanted::ReadFor, "for_tags", at),
        };
        let mut source_tags = Vec::new();
        for (names, field, wanted) in [
            (&def.source_requires, "source_requires", true),
            (&def.source_blocked_by, "source_blocked_by", false),
        ] {
            for tag in self.tested(names, Wanted::Granted, field, at) {
                let name = String::from(self.compiler.tags().name(tag));
                let arg = amounts.arg(&mut self.compiler, ArgKind::SourceTag(tag), &name, at);
                source_tags.extend(arg.map(|arg| (arg, wanted)));
            }
        }
        let Some(stat) = stat else { return };
        let Conditions { requires, blocked_by, for_tags } = &conditions;
        let always = [requires, blocked_by, for_tags].iter().all(|tags| tags.is_empty());
        let is_fixed = always && source_tags.is_empty() && value.stages.is_empty();
        self.compiler.add_template(Template {
            fixed: value.formula.as_constant().filter(|_| is_fixed && !amounts.dynamic),
            source: at.name.as_str().into(),
            stat,
            op: def.op,
            channel: def.channel,
            priority: def.priority,
            group,
            value,
            dynamic: amounts.dynamic,
            conditions,
            source_tags: source_tags.into(),
        });
    }

    fn changes(
        &mut self,
        amounts: &mut Amounts<'_>,
        def: &EffectDef,
        at: &RuleLocation,
    ) -> Vec<(u16, Program)> {
        let compiler = &mut self.compiler;
        let changes = def.changes.iter().enumerate().filter_map(|(index, def)| {
            let (at, kinds) = (at.item("changes", index), [StatKind::Attribute, StatKind::Pool]);
            let needed = "a pool or an attribute that is a number";
            let stat = compiler.stat_among(&def.attribute, &kinds, needed, &at.field("attribute"));
            let by = amounts.plain(compiler, &def.by, Purpose::Change, &at.field("by"));
            let ChangeDef { curve, pipeline, decay, .. } = def;
            let stages = Stages { curve, pipeline, decay, neutral: 0.0 };
            stat.zip(Some(amounts.staged(compiler, by, &stages, Purpose::Change, &at)))
        });
        changes.collect()
    }

    fn costs(
        &mut self,
        amounts: &mut Amounts<'_>,
        def: &EffectDef,
        at: &RuleLocation,
    ) -> Vec<(u16, Program)> {
        let (compiler, mut seen) = (&mut self.compiler, Bits::default());
        let costs = def.costs.iter().enumerate().filter_map(|(index, cost)| {
            let at = at.item("costs", index);
            let amount = price(compiler, amounts, &cost.amount, &at.field("amount"));
            let at = at.field("pool");
            let pool = compiler.stat_among(&cost.pool, &[StatKind::Pool], "a pool", &at)?;
            if seen.contains(pool) {
                compiler.invalid(&at, "the effect already has a cost on this pool; add them up");
            }
            seen.insert(pool);
            Some((pool, amount))
        });
        costs.collect()
    }

    fn cooldowns(
        &mut self,
        amounts: &mut Amounts<'_>,
        def: &EffectDef,
        at: &RuleLocation,
    ) -> Vec<(u16, Program)> {
        let own = def.cooldown.iter();
        let own = own.map(|time| (&at.name, at.field("cooldown"), time, at.field("cooldown")));
        let shared = def.shared_cooldowns.iter().enumerate().map(|(index, shared)| {
            let at = at.item("shared_cooldowns", index);
            (&shared.name, at.field("name"), &shared.duration, at.field("duration"))
        });
        let mut seen = Bits::default();
        let cooldowns = own.chain(shared).filter_map(|(name, name_at, time, time_at)| {
            let time = price(&mut self.compiler, amounts, time, &time_at);
            self.compiler.has_room(self.cooldowns.count(), "cooldowns", &name_at)?;
            let cooldown = self.cooldowns.insert(name).unwrap_or_else(|known| known);
            if seen.contains(cooldown) {
                self.compiler.invalid(&name_at, "the effect already has this cooldown");
            }
            seen.insert(cooldown);
            Some((cooldown, time))
        });
        cooldowns.collect()
    }

    fn check_stacking(&mut self, def: &EffectDef, at: &RuleLocation) {
        let Some(stacking) = def.stacking else { return };
        let at = at.field("stacking");
        if stacking.limit == 0 {
            self.compiler.invalid(&at.field("limit"), "a stack limit must be at least 1");
        }
        if let Refresh::Carry(share) = stacking.refresh
            && !(share.is_finite() && share >= 0.0)
        {
            let message =
                format_args!("a share must be finite and at least 0, but this is {share}");
            self.compiler.invalid(&at.field("refresh"), message);
        }
    }

    fn triggers(&mut self, names: &[String], field: &'static str, at: &RuleLocation) -> Box<[u16]> {
        let effects = names.iter().enumerate().filter_map(|(index, name)| {
            let effect = self.names.find(name);
            if effect.is_none() && !self.compiler.is_full() {
                let unknown = RuleIssueKind::Unknown(self.names.unknown(name));
                self.compiler.error(&at.item(field, index), unknown);
            }
            effect
        });
        effects.collect()
    }

    fn with_parents(
        &mut self,
        names: &[String],
        field: &'static str,
        at: &RuleLocation,
    ) -> Box<[u16]> {
        let mut tags = Vec::new();
        for (index, name) in names.iter().enumerate() {
            if let Some(tag) = self.compiler.tag(name, &at.item(field, index)) {
                tags.extend_from_slice(self.compiler.lineage(tag));
            }
        }
        tags.sort_unstable();
        tags.dedup();
        tags.into()
    }

    /// Numbers tags that are looked for, and notes them for the warnings.
    fn tested(
        &mut self,
        names: &[String],
        wanted: Wanted,
        field: &'static str,
        at: &RuleLocation,
    ) -> Box<[u16]> {
        let tags = names.iter().enumerate().filter_map(|(index, name)| {
            let at = at.item(field, index);
            let tag = self.compiler.tag(name, &at)?;
            self.tests.push(TagTest { tag, wanted, at });
            Some(tag)
        });
        tags.collect()
    }
}

fn foregone(effect: &Effect) -> Option<(u64, u64)> {
    let fixed = |span: &Option<Span>| match span {
        None => Some(NEVER),
        Some(Span::Fixed(span)) => Some(*span),
        Some(Span::Formula(..)) => None,
    };
    let asks = effect.demands || effect.resistible || effect.stacking.is_some();
    let reads =
        !(effect.requires.is_empty() && effect.blocked_by.is_empty() && effect.args.is_empty());
    fixed(&effect.duration).zip(fixed(&effect.period)).filter(|_| !asks && !reads)
}

/// The number of the enum value that a modifier names.
fn variant(
    compiler: &mut Compiler,
    stat: u16,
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

fn price(
    compiler: &mut Compiler,
    amounts: &mut Amounts<'_>,
    amount: &Amount,
    at: &RuleLocation,
) -> Program {
    if let Amount::Number(number @ f64::MIN..0.0) = amount {
        compiler.invalid(at, format_args!("a cost or cooldown cannot be under 0, but is {number}"));
    }
    amounts.plain(compiler, amount, Purpose::Price, at)
}
