//! Rules as plain data, and their spelling in RON.

use std::fmt::{self, Display};

/// Stats are `s0`, `s1` and so on, and each reads only those before it. Effects are `e0`, `e1`...
#[derive(Clone)]
pub(crate) struct RuleSet {
    pub(crate) stats: Vec<Stat>,
    pub(crate) effects: Vec<Effect>,
}

/// The tags that actors have, by layer. An effect is suspended only by layers below its grants.
pub(crate) const STATES: [[&str; 3]; 3] =
    [["a", "a.x", "a.x.y"], ["ab", "ab.x", "ab.y"], ["c", "c.x", "c.y"]];
/// The tags that describe effects.
pub(crate) const KINDS: [&str; 5] = ["buff", "buff.big", "bane", "bane.cold", "bane.fire"];
/// Groups are `g0`, `g1` and so on.
pub(crate) const GROUPS: [Group; 5] = [
    Group::Highest,
    Group::Lowest,
    Group::Capped { min: -0.5, max: 1.75 },
    Group::Capped { min: 0.75, max: 6.0 },
    Group::Ranked([1.0, 0.5]),
];

#[derive(Clone)]
pub(crate) enum Stat {
    Attribute { base: Formula, min: Option<Formula>, max: Option<Formula>, round: Option<Round> },
    Pool { max: Formula, on_max_change: OnMaxChange },
}

#[derive(Clone)]
pub(crate) struct Effect {
    pub(crate) duration: Option<Formula>,
    pub(crate) period: Option<Formula>,
    pub(crate) tick_on_apply: bool,
    pub(crate) live: bool,
    pub(crate) stacking: Option<Stacking>,
    pub(crate) modifiers: Vec<Modifier>,
    pub(crate) changes: Vec<(usize, Formula)>,
    pub(crate) tags: Vec<&'static str>,
    pub(crate) grants: Vec<&'static str>,
    pub(crate) requires: Vec<&'static str>,
    pub(crate) blocked_by: Vec<&'static str>,
    pub(crate) immune_to: Vec<&'static str>,
    pub(crate) removes: Vec<&'static str>,
    pub(crate) suspended_by: Vec<&'static str>,
    pub(crate) on_overflow: Vec<usize>,
    pub(crate) on_expiry: Vec<usize>,
    /// Fields that the model does not know, as RON.
    pub(crate) extras: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Modifier {
    pub(crate) stat: usize,
    pub(crate) op: Op,
    pub(crate) value: Formula,
    pub(crate) channel: i16,
    pub(crate) priority: i32,
    pub(crate) group: Option<usize>,
    /// Fields that the model does not know, as RON.
    pub(crate) extras: String,
}

#[derive(Clone, Copy)]
pub(crate) struct Stacking {
    pub(crate) by_source: bool,
    pub(crate) limit: u16,
    pub(crate) refresh: Refresh,
    pub(crate) reset_period: bool,
    pub(crate) one_stack: bool,
    pub(crate) overflow: Overflow,
}

#[derive(Clone, Debug)]
pub(crate) enum Formula {
    Number(f64),
    Level,
    Own(usize),
    Base(usize),
    Source(usize),
    Infix(Box<Self>, &'static str, Box<Self>),
    Call(&'static str, Vec<Self>),
}

// These print with `Debug` as they are spelt in a file.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Op {
    Add,
    PercentAdd,
    Mul,
    Override,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Group {
    Highest,
    Lowest,
    Capped { min: f64, max: f64 },
    Ranked([f64; 2]),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Round {
    Floor,
    Ceil,
    Nearest,
    Truncate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::enum_variant_names, reason = "they are the file format's names")]
pub(crate) enum OnMaxChange {
    KeepCurrent,
    KeepRatio,
    KeepMissing,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Refresh {
    Reset,
    Keep,
    Extend,
    Carry(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Overflow {
    Refresh,
    Refuse,
    Consume,
}

impl Effect {
    pub(crate) fn lasts(&self) -> bool {
        let holds = self.modifiers.len() + self.grants.len() + self.immune_to.len() > 0;
        holds || self.duration.is_some() || self.period.is_some()
    }
}

fn list(items: impl IntoIterator<Item: Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn field(name: &str, formula: &Option<Formula>) -> String {
    formula.as_ref().map_or(String::new(), |formula| format!("{name}: {}, ", amount(formula)))
}

fn amount(formula: &Formula) -> String {
    match formula {
        Formula::Number(number) => number.to_string(),
        _ => format!("\"{formula}\""),
    }
}

impl Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Level => write!(f, "level"),
            Self::Own(stat) => write!(f, "s{stat}"),
            Self::Base(stat) => write!(f, "base.s{stat}"),
            Self::Source(stat) => write!(f, "source.s{stat}"),
            Self::Infix(left, op, right) => write!(f, "({left} {op} {right})"),
            Self::Call(name, arguments) => write!(f, "{name}({})", list(arguments)),
        }
    }
}

impl Display for RuleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Backwards, so that the order of definition is no order of evaluation.
        let (mut attributes, mut pools) = (String::new(), String::new());
        for (index, stat) in self.stats.iter().enumerate().rev() {
            match stat {
                Stat::Attribute { base, min, max, round } => {
                    let (base, min, max) = (amount(base), field("min", min), field("max", max));
                    let round = round.map_or(String::new(), |round| format!("round: {round:?}"));
                    attributes += &format!("  \"s{index}\": (base: {base}, {min}{max}{round}),\n");
                }
                Stat::Pool { max, on_max_change: policy } => {
                    let max = amount(max);
                    pools += &format!("  \"s{index}\": (max: {max}, on_max_change: {policy:?}),\n");
                }
            }
        }
        let groups = GROUPS.iter().enumerate().map(|(index, group)| {
            format!("\"g{index}\": {group:?}").replace(" { ", "(").replace(" }", ")")
        });
        let tags = [STATES.as_flattened(), &KINDS].concat();
        writeln!(f, "(attributes: {{\n{attributes}}}, pools: {{\n{pools}}},")?;
        writeln!(f, "groups: {{{}}},\ntags: {tags:?},\neffects: {{", list(groups))?;
        for (index, effect) in self.effects.iter().enumerate() {
            writeln!(f, "  \"e{index}\": ({effect}),")?;
        }
        writeln!(f, "}})")
    }
}

impl Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", field("duration", &self.duration), field("period", &self.period))?;
        f.write_str(&self.extras)?;
        if self.tick_on_apply {
            write!(f, "tick_on_apply: true, ")?;
        }
        if self.live {
            write!(f, "capture: Live, ")?;
        }
        if let Some(stacking) = self.stacking {
            let Stacking { limit, refresh, reset_period, overflow, .. } = stacking;
            let by = if stacking.by_source { "Source" } else { "Target" };
            let expiry = if stacking.one_stack { "OneStack" } else { "All" };
            write!(f, "stacking: (by: {by}, limit: {limit}, refresh: {refresh:?}, ")?;
            write!(f, "reset_period: {reset_period}, expiry: {expiry}, overflow: {overflow:?}), ")?;
        }
        let change = |(stat, by): &(_, _)| format!("(attribute: \"s{stat}\", by: {})", amount(by));
        let tags = |tags: &[&str]| list(tags.iter().map(|tag| format!("{tag:?}")));
        let effects = |effects: &[usize]| list(effects.iter().map(|index| format!("\"e{index}\"")));
        let lists = [
            ("modifiers", list(&self.modifiers)),
            ("changes", list(self.changes.iter().map(change))),
            ("tags", tags(&self.tags)),
            ("grants", tags(&self.grants)),
            ("requires", tags(&self.requires)),
            ("blocked_by", tags(&self.blocked_by)),
            ("immune_to", tags(&self.immune_to)),
            ("removes", tags(&self.removes)),
            ("suspended_by", tags(&self.suspended_by)),
            ("on_overflow", effects(&self.on_overflow)),
            ("on_expiry", effects(&self.on_expiry)),
        ];
        let mut filled = lists.iter().filter(|(_, items)| !items.is_empty());
        filled.try_for_each(|(name, items)| write!(f, "{name}: [{items}], "))
    }
}

impl Display for Modifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { stat, op, value, channel, priority, group, extras } = self;
        let group = group.map_or(String::new(), |group| format!(", group: \"g{group}\""));
        write!(f, "(attribute: \"s{stat}\", op: {op:?}, value: {}, ", amount(value))?;
        write!(f, "{extras}channel: {channel}, priority: {priority}{group})")
    }
}
