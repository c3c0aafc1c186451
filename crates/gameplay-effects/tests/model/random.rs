//! Random rules and steps. Most numbers are small binary fractions, to hit ties and bounds.

use fastrand::Rng;

use crate::rules::*;

pub(crate) const ACTORS: usize = 3;
const STATS: usize = 6;
const EFFECTS: usize = 7;

#[derive(Clone, Debug)]
pub(crate) enum Step {
    Apply {
        effect: usize,
        source: usize,
        target: usize,
        level: f64,
    },
    Advance {
        millis: u64,
    },
    Remove {
        effect: usize,
        source: Option<usize>,
        target: usize,
    },
    SetBase {
        target: usize,
        stat: usize,
        value: f64,
    },
    Change {
        target: usize,
        stat: usize,
        by: f64,
    },
    Equip {
        target: usize,
        gear: Vec<Modifier>,
    },
    SetTag {
        target: usize,
        tag: &'static str,
        on: bool,
    },
    /// Despawns an actor, and gives its id to a new one.
    Replace {
        target: usize,
        forget_first: bool,
    },
}

/// What a formula may read.
#[derive(Clone, Copy)]
struct Scope<'a> {
    /// The stats of its own actor.
    own: &'a [Stat],
    /// How many of the source's stats, in an effect.
    source: Option<usize>,
}

pub(crate) struct Dice(Rng);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    pub(crate) fn below(&mut self, count: usize) -> usize {
        self.0.u32(..count as u32) as usize
    }

    pub(crate) fn rules(&mut self) -> RuleSet {
        let mut stats = Vec::new();
        while stats.len() < STATS {
            stats.push(self.stat(&stats));
        }
        let effects = (0..EFFECTS).map(|index| self.effect(&stats, index)).collect();
        RuleSet { stats, effects }
    }

    /// Rules with decay, conditions, costs and cooldowns too, which the model does not know.
    pub(crate) fn rich_rules(&mut self) -> RuleSet {
        let mut rules = self.rules();
        let pool = rules.stats.iter().position(|stat| matches!(stat, Stat::Pool { .. }));
        for effect in &mut rules.effects {
            effect.extras = match (self.below(12), pool) {
                (0 | 1, Some(pool)) => format!("costs: [(pool: \"s{pool}\", amount: 1.5)], "),
                (2, _) => "cooldown: 0.75, ".into(),
                (3, _) => "shared_cooldowns: [(name: \"global\", duration: 0.5)], ".into(),
                _ => String::new(),
            };
            for modifier in &mut effect.modifiers {
                let tests = ["requires", "blocked_by", "source_requires", "source_blocked_by"];
                modifier.extras = match self.below(10) {
                    0 if effect.duration.is_some() => "decay: (end: 1), ".into(),
                    1 | 2 => format!("{}: [{:?}], ", self.pick(tests), self.state(0..3)),
                    3 | 4 => format!("for_tags: [{:?}], ", self.pick(KINDS)),
                    _ => String::new(),
                };
            }
        }
        rules
    }

    /// The same rules after a designer has changed some bases and modifiers.
    pub(crate) fn retune(&mut self, rules: &RuleSet) -> RuleSet {
        let mut new = rules.clone();
        for (index, stat) in new.stats.iter_mut().enumerate() {
            let (Stat::Attribute { base: formula, .. } | Stat::Pool { max: formula, .. }) = stat;
            if self.chance(40) {
                *formula = self.term(Scope { own: &rules.stats[..index], source: None }, 1);
            }
        }
        for modifier in new.effects.iter_mut().flat_map(|effect| &mut effect.modifiers) {
            if let Formula::Number(number) = &mut modifier.value {
                *number *= self.pick([1.0, 0.5]);
            }
        }
        new
    }

    pub(crate) fn step(&mut self, rules: &RuleSet) -> Step {
        // Lopsided, so that applications often meet an instance.
        let effect = self.below(EFFECTS).min(self.below(EFFECTS + 3));
        let [source, target] = [(); 2].map(|()| self.below(ACTORS).min(self.below(ACTORS)));
        let stats = &rules.stats;
        match self.below(32) {
            0..18 => Step::Apply { effect, source, target, level: self.pick([1.0, 1.0, 2.0, 3.0]) },
            18..25 => {
                Step::Advance { millis: self.pick([0, 100, 250, 250, 500, 1000, 1000, 3000]) }
            }
            25 => Step::Remove { effect, source: self.maybe(50, |_| source), target },
            26 => Step::SetBase { target, stat: self.attribute(stats), value: self.number() },
            27 => Step::Change { target, stat: self.below(STATS), by: -self.number() },
            28 => Step::Equip { target, gear: self.some(2, |dice| dice.modifier(stats, None)) },
            29 | 30 => Step::SetTag { target, tag: self.state(0..3), on: self.chance(50) },
            _ => Step::Replace { target, forget_first: self.chance(50) },
        }
    }

    fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    fn pick<T: Copy, const N: usize>(&mut self, items: [T; N]) -> T {
        items[self.below(N)]
    }

    fn maybe<T>(&mut self, percent: usize, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.chance(percent).then(|| make(self))
    }

    fn some<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(most + 1)).map(|_| make(self)).collect()
    }

    /// No name, one or two.
    fn names<T: PartialEq>(&mut self, percent: usize, make: impl Fn(&mut Self) -> T) -> Vec<T> {
        let mut names = Vec::from_iter(self.maybe(percent, &make));
        names.extend(self.maybe(percent / 3, &make));
        names.dedup();
        names
    }

    fn state(&mut self, layers: std::ops::Range<usize>) -> &'static str {
        let layer = layers.start + self.below(layers.len());
        self.pick(STATES[layer])
    }

    fn number(&mut self) -> f64 {
        self.pick([-6.0, -1.5, 0.0, 0.5, 1.0, 2.0, 2.5, 4.0, 7.0, 12.0, 30.0])
    }

    fn attribute(&mut self, stats: &[Stat]) -> usize {
        loop {
            let stat = self.below(stats.len());
            if matches!(stats[stat], Stat::Attribute { .. }) {
                return stat;
            }
        }
    }

    fn term(&mut self, scope: Scope<'_>, depth: usize) -> Formula {
        if depth > 0 && self.chance(60) {
            let mut terms = |n| (0..n).map(|_| self.term(scope, depth - 1)).collect::<Vec<_>>();
            let [a, b, c] = terms(3).try_into().unwrap();
            return match self.below(10) {
                0..5 => infix(a, self.pick(["+", "+", "-"]), b),
                5 | 6 => infix(Formula::Number(self.pick([0.5, -0.25, 2.0])), "*", a),
                7 => Formula::Call(self.pick(["min", "max"]), vec![a, b]),
                8 => Formula::Call("abs", vec![a]),
                // No sum of these numbers lands within a rounding error of the threshold.
                _ => Formula::Call("if", vec![infix(a, "<", Formula::Number(3.0137)), b, c]),
            };
        }
        match (self.below(10), scope.source) {
            (0..3, Some(count @ 1..)) => Formula::Source(self.below(count)),
            (3, Some(_)) => Formula::Level,
            (0..7, _) if !scope.own.is_empty() => Formula::Own(self.below(scope.own.len())),
            (7, _) if !scope.own.is_empty() => Formula::Base(self.attribute(scope.own)),
            _ => Formula::Number(self.number()),
        }
    }

    /// Now and then it is not finite.
    fn formula(&mut self, scope: Scope<'_>) -> Formula {
        let term = self.term(scope, 2);
        if !self.chance(6) || matches!(term, Formula::Number(_)) {
            return term;
        }
        let small = infix(self.term(scope, 0), "<", Formula::Number(3.0137));
        infix(term, "/", small)
    }

    fn stat(&mut self, before: &[Stat]) -> Stat {
        let scope = Scope { own: before, source: None };
        let raised = |dice: &mut Self| infix(dice.term(scope, 1), "+", Formula::Number(12.0));
        if !before.is_empty() && self.chance(35) {
            use OnMaxChange::*;
            let max = if self.chance(70) { raised(self) } else { self.formula(scope) };
            return Stat::Pool {
                max,
                on_max_change: self.pick([KeepCurrent, KeepRatio, KeepMissing]),
            };
        }
        let rounds = [Round::Floor, Round::Ceil, Round::Nearest, Round::Truncate];
        Stat::Attribute {
            base: self.formula(scope),
            min: self.maybe(20, |dice| dice.term(scope, 1)),
            max: self.maybe(25, raised),
            round: self.maybe(35, |dice| dice.pick(rounds)),
        }
    }

    /// `live` is `None` for gear, whose values are numbers.
    fn modifier(&mut self, stats: &[Stat], live: Option<bool>) -> Modifier {
        let stat = self.attribute(stats);
        let op = self.pick([Op::Add, Op::Add, Op::PercentAdd, Op::Mul, Op::Override]);
        let source = Some(if live == Some(true) { stat } else { STATS });
        let scope = Scope { own: &stats[..stat], source };
        let value = match (op, live.is_some() && self.chance(50)) {
            (Op::Add | Op::Override, true) => self.formula(scope),
            (Op::Add | Op::Override, false) => Formula::Number(self.number()),
            (_, true) => clamp(infix(self.term(scope, 0), "/", Formula::Number(8.0)), -1.0, 1.5),
            (Op::Mul, false) => Formula::Number(self.pick([0.0, 0.5, 0.75, 1.15, 1.5, 2.0])),
            (_, false) => Formula::Number(self.pick([-0.75, -0.25, 0.1, 0.25, 0.5])),
        };
        let groups = if op == Op::Override { 2 } else { GROUPS.len() };
        let group = self.maybe(40, |dice| dice.below(groups));
        let (channel, priority) = (self.pick([0, 0, 0, 0, 1, -1]), self.pick([0, 0, 0, 1]));
        Modifier { stat, op, value, channel, priority, group, extras: String::new() }
    }

    /// A formula's time may be 0, which refuses the application.
    fn time<const N: usize>(&mut self, scope: Scope<'_>, usual: [f64; N]) -> Formula {
        if self.chance(80) {
            return Formula::Number(self.pick(usual));
        }
        let read = infix(Formula::Level, "+", self.term(scope, 0));
        let whole = Formula::Call("floor", vec![infix(read, "+", Formula::Number(0.0137))]);
        infix(clamp(whole, 0.0, 6.0), "/", Formula::Number(2.0))
    }

    fn effect(&mut self, stats: &[Stat], index: usize) -> Effect {
        let (scope, live) = (Scope { own: stats, source: Some(STATS) }, self.chance(40));
        let (lasting, layer) = (usize::from(self.chance(88)), self.below(3));
        let duration = self.maybe(80 * lasting, |dice| dice.time(scope, [0.5, 1.0, 2.0, 3.0, 5.0]));
        let period = self.maybe(40 * lasting, |dice| dice.time(scope, [1.0 / 3.0, 0.5, 1.0]));
        let kind = |dice: &mut Self| dice.pick(KINDS);
        let mut effect = Effect {
            tick_on_apply: period.is_some() && self.chance(35),
            duration,
            period,
            live,
            stacking: None,
            modifiers: self.some(3 * lasting, |dice| dice.modifier(stats, Some(live))),
            changes: self.some(2, |dice| dice.change(scope)),
            tags: self.names(70, kind),
            grants: self.names(40 * lasting, |dice| dice.state(layer..3)),
            requires: self.names(8, |dice| dice.state(0..3)),
            blocked_by: self.names(12, |dice| dice.state(0..3)),
            immune_to: self.names(12 * lasting, kind),
            removes: self.names(15, kind),
            suspended_by: Vec::new(),
            on_overflow: Vec::new(),
            on_expiry: Vec::new(),
            extras: String::new(),
        };
        if effect.lasts() {
            effect.stacking = self.maybe(65, |dice| dice.stacking(&effect));
            effect.suspended_by = self.names(60 * layer.min(1), |dice| dice.state(0..layer));
        }
        // Only later effects are triggered, so that every chain ends.
        let later = |dice: &mut Self| index + 1 + dice.below(EFFECTS - index - 1);
        let often = if index + 1 < EFFECTS { 35 } else { 0 };
        if effect.stacking.is_some_and(|stacking| stacking.overflow != Overflow::Refuse) {
            effect.on_overflow = self.names(often, later);
        }
        if effect.duration.is_some() {
            effect.on_expiry = self.names(often, later);
        }
        effect
    }

    /// Bounded, since a stat that feeds on itself would soon be all rounding error.
    fn change(&mut self, scope: Scope<'_>) -> (usize, Formula) {
        let by = match self.below(10) {
            0 => infix(Formula::Level, "/", infix(Formula::Level, "-", Formula::Number(2.0))),
            1..5 => Formula::Number(-self.number()),
            _ => clamp(infix(Formula::Number(-0.25), "*", self.term(scope, 1)), -8.0, 8.0),
        };
        (self.below(STATS), by)
    }

    fn stacking(&mut self, effect: &Effect) -> Stacking {
        use Refresh::*;
        let (timed, overflows) = (effect.duration.is_some(), [Overflow::Refuse, Overflow::Consume]);
        Stacking {
            by_source: self.chance(35),
            limit: self.pick([1, 2, 2, 3, 5]),
            refresh: if timed { self.pick([Reset, Keep, Extend, Carry(0.3)]) } else { Reset },
            reset_period: effect.period.is_some() && self.chance(40),
            one_stack: timed && self.chance(40),
            overflow: self.maybe(35, |dice| dice.pick(overflows)).unwrap_or(Overflow::Refresh),
        }
    }
}

fn infix(left: Formula, op: &'static str, right: Formula) -> Formula {
    Formula::Infix(left.into(), op, right.into())
}

fn clamp(value: Formula, min: f64, max: f64) -> Formula {
    Formula::Call("clamp", vec![value, Formula::Number(min), Formula::Number(max)])
}
