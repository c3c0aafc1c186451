//! How a value came about, as data and as text.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt;

use modifiers_core::{ModifierOp, ModifierOutcome, RecordedModifier, StepKind};

use crate::names::CellIndex;
use crate::rules::Role;
use crate::stats::evaluate::{Idle, limits};
use crate::stats::{Drive, Entry, Test};
use crate::{NameOrId, StatId, StatKind, Stats, Tag, UnknownName};

/// Each step from a stat's base to its final value. It prints as a tooltip:
///
/// ```text
/// move_speed = 231
///   base 300
///   +30 boots -> 330
///   -30% frost -> 231
///   -10% mud (not counted: outranked in group slow)
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The stat's name.
    pub stat: String,
    /// Its kind.
    pub kind: StatKind,
    /// Where it starts from: the base with its offset, or a pool's max.
    pub base: f64,
    /// The formula of that, unless it is a number or was replaced.
    pub formula: Option<String>,
    /// How much of the base comes from permanent changes.
    pub offset: f64,
    /// What happened to it, in order. Every modifier has a step, whether or not it counted.
    pub steps: Vec<ExplanationStep>,
    /// The final value.
    pub value: f64,
    variants: Vec<String>,
}

/// One step of an [`Explanation`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExplanationStep {
    /// What happened. For a modifier, this has its operator, size, stacks and outcome.
    pub kind: StepKind,
    /// How far it moved the value. An attribute's contributions add up to its value less its base.
    pub contribution: f64,
    /// The value after it.
    pub value: f64,
    /// The name of the effect or source that a modifier comes from.
    pub source: Option<String>,
    /// The name of the group that is involved.
    pub group: Option<String>,
    /// Why a modifier is switched off.
    pub idle: Option<IdleReason>,
}

/// Why a modifier is switched off.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IdleReason {
    /// Its effect is suspended.
    Suspended,
    /// The source's tags did not meet its condition when it was applied.
    SourceTags,
    /// The actor lacks this tag.
    Requires(String),
    /// The actor has this tag.
    BlockedBy(String),
    /// It counts only in reads for this tag.
    OnlyFor(String),
}

impl Stats {
    /// Shows how a stat came to have its value.
    ///
    /// # Errors
    /// If there is no such stat.
    pub fn explain<'a>(
        &self,
        stat: impl Into<NameOrId<'a, StatId>>,
    ) -> Result<Explanation, UnknownName> {
        self.explain_for(stat, [] as [Tag; 0])
    }

    /// Shows how [`get_for`](Self::get_for) comes to its value.
    ///
    /// # Errors
    /// If the stat or a tag is unknown.
    pub fn explain_for<'a>(
        &self,
        stat: impl Into<NameOrId<'a, StatId>>,
        tags: impl IntoIterator<Item: Into<NameOrId<'a, Tag>>>,
    ) -> Result<Explanation, UnknownName> {
        let (stat, purpose, tables) = (self.rules.index(stat)?, self.purpose(tags)?, self.tables());
        let (node, details) = (tables.node(stat), tables.details(stat));
        let overlay = self.overlay(stat, &purpose);
        let read = |cell| self.through(&overlay, cell);
        let (base, steps) = match node.role {
            Role::Pool { max, .. } => (self.value(max), vec![]),
            Role::Attribute => self.attribute_steps(stat, &purpose, &read),
            _ => self.choice_steps(stat, &purpose, &read),
        };
        let follows_rules = !self.replaced.contains(stat.0);
        let has_offset = follows_rules && node.role == Role::Attribute;
        let variants = details.variants.iter();
        Ok(Explanation {
            stat: tables.names.name(stat).into(),
            kind: tables.kind(stat),
            base,
            formula: details.text.as_deref().filter(|_| follows_rules).map(String::from),
            offset: if has_offset { self.cells[usize::from(stat)].own } else { 0.0 },
            steps,
            value: read(stat),
            variants: variants.flat_map(|v| (0..v.count()).map(|i| v.name(i).into())).collect(),
        })
    }

    fn attribute_steps(
        &self,
        stat: CellIndex,
        purpose: &[u16],
        read: &impl Fn(CellIndex) -> f64,
    ) -> (f64, Vec<ExplanationStep>) {
        let (calculator, node) = (&self.tables().calculator, self.tables().node(stat));
        let entries = self.entries_of(stat).iter().map(|entry| Entry {
            stacks: if self.idle(entry, purpose).is_some() { 0 } else { entry.stacks },
            ..self.resolved(entry, read)
        });
        let (base, mut steps) = (self.raw_base(stat, node, read), Vec::new());
        let result = calculator.explain(entries, base, &(), &limits(node, read).0, &mut steps);
        let named = steps.iter().map(|s| self.step(stat, purpose, s.kind, s.contribution, s.value));
        (result.map_or(0.0, |result| result.base), named.collect())
    }

    fn choice_steps(
        &self,
        stat: CellIndex,
        purpose: &[u16],
        read: &impl Fn(CellIndex) -> f64,
    ) -> (f64, Vec<ExplanationStep>) {
        let base = self.finished_base(stat, read);
        let (mut value, mut steps) = (base, Vec::new());
        self.choose(stat, purpose, read, |modifier| {
            let before = value;
            if let (ModifierOutcome::Counted, Some(size)) = (modifier.outcome, modifier.magnitude) {
                let is_flag = self.tables().kind(stat) == StatKind::Flag;
                value = if is_flag { (size != 0.0).into() } else { size };
            }
            steps.push(self.step(
                stat,
                purpose,
                StepKind::Modifier(modifier),
                value - before,
                value,
            ));
        });
        (base, steps)
    }

    fn step(
        &self,
        stat: CellIndex,
        purpose: &[u16],
        mut kind: StepKind,
        contribution: f64,
        value: f64,
    ) -> ExplanationStep {
        let (entry, group) = match &mut kind {
            StepKind::Modifier(modifier) => {
                let entry = &self.entries_of(stat)[modifier.index];
                modifier.stacks = entry.stacks.into();
                (Some(entry), entry.group)
            }
            StepKind::GroupCap(group) => (None, Some(*group)),
            _ => (None, None),
        };
        let source = entry.and_then(|entry| match self.template(entry) {
            Some(template) => Some(&*template.source),
            None => self.extras().source(entry.origin),
        });
        let name = |tag| self.tables().tags.name(tag).into();
        let idle = entry.and_then(|entry| self.idle(entry, purpose)).map(|idle| match idle {
            Idle::Suspended => IdleReason::Suspended,
            Idle::SourceUnmet => IdleReason::SourceTags,
            Idle::Failed(Test::Requires, tag) => IdleReason::Requires(name(tag)),
            Idle::Failed(Test::BlockedBy, tag) => IdleReason::BlockedBy(name(tag)),
            Idle::Failed(Test::For, tag) => IdleReason::OnlyFor(name(tag)),
        });
        let group = group.map(|group| self.tables().group_name(group).into());
        ExplanationStep { kind, contribution, value, source: source.map(String::from), group, idle }
    }
}

impl Explanation {
    /// A value of this stat, in words where it has them.
    fn show(&self, value: f64) -> String {
        match self.kind {
            StatKind::Flag => (value != 0.0).to_string(),
            _ => self.variants.get(value as usize).cloned().unwrap_or_else(|| number(value)),
        }
    }

    fn modifier_line(&self, step: &ExplanationStep, modifier: &RecordedModifier) -> String {
        let size = modifier.magnitude.unwrap_or(f64::NAN);
        let sign = if size < 0.0 { "" } else { "+" };
        let mut line = match modifier.op {
            ModifierOp::Add => format!("{sign}{}", number(size)),
            ModifierOp::PercentAdd => format!("{sign}{}%", number(size * 100.0)),
            ModifierOp::Mul => format!("x{}", number(size)),
            _ => format!("set to {}", self.show(size)),
        };
        let group = step.group.as_deref().unwrap_or("");
        let mut notes = Vec::new();
        notes.extend((modifier.stacks > 1).then(|| format!("{} stacks", modifier.stacks)));
        notes.extend((modifier.channel != 0).then(|| format!("channel {}", modifier.channel)));
        let left_out = match (&step.idle, modifier.outcome) {
            (Some(idle), _) => Some(idle.to_string()),
            (_, ModifierOutcome::Counted) => None,
            (_, ModifierOutcome::Weighted { weight, .. }) => {
                notes.push(format!("weight {} in group {group}", number(weight)));
                None
            }
            (_, ModifierOutcome::Outranked) => Some(format!("outranked in group {group}")),
            (_, ModifierOutcome::Overridden) => Some("overridden".into()),
            (_, ModifierOutcome::NotFinite) => Some("not finite".into()),
            _ => Some("switched off".into()),
        };
        notes.extend(left_out.iter().map(|why| format!("not counted: {why}")));
        line.extend(step.source.iter().map(|source| format!(" {source}")));
        line.extend((!notes.is_empty()).then(|| format!(" ({})", notes.join(", "))));
        line.extend(left_out.is_none().then(|| format!(" -> {}", self.show(step.value))));
        line
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = if self.kind == StatKind::Pool { "max" } else { "base" };
        write!(f, "{} = {}\n  {start} {}", self.stat, self.show(self.value), self.show(self.base))?;
        if let Some(formula) = &self.formula {
            write!(f, " = {formula}")?;
        } else if self.offset != 0.0 {
            write!(f, " = {}", number(self.base - self.offset))?;
        }
        if self.offset != 0.0 {
            write!(f, ", changed by {}", number(self.offset))?;
        }
        self.steps.iter().try_for_each(|step| {
            let what = match &step.kind {
                StepKind::Modifier(modifier) => {
                    return write!(f, "\n  {}", self.modifier_line(step, modifier));
                }
                StepKind::BaseNotFinite => "the base is not finite",
                StepKind::GroupCap(_) => "capped by group ",
                StepKind::PercentFloor => "percentages stop at -100%",
                StepKind::Overflow => "undone, since the result is not finite",
                StepKind::Rounding => "rounded",
                StepKind::Min => "raised to the min",
                StepKind::Max => "lowered to the max",
                _ => "adjusted",
            };
            write!(f, "\n  {what}{} -> {}", step.group.as_deref().unwrap_or(""), number(step.value))
        })
    }
}

impl fmt::Display for IdleReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Suspended => f.write_str("suspended"),
            Self::SourceTags => f.write_str("the source's tags do not fit"),
            Self::Requires(tag) => write!(f, "requires {tag}"),
            Self::BlockedBy(tag) => write!(f, "blocked by {tag}"),
            Self::OnlyFor(tag) => write!(f, "only for {tag}"),
        }
    }
}

/// Twelve significant digits, which hides the noise of binary fractions.
fn number(value: f64) -> String {
    format!("{value:.11e}").parse().unwrap_or(value).to_string()
}
