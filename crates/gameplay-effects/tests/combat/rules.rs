//! Random rules for combat, as values for the model and as text for the engine.

use std::fmt::{self, Display};

use fastrand::Rng;
use gameplay_effects::Who;

pub(crate) const EFFECTS: [&str; 6] = ["e0", "e1", "e2", "e3", "e4", "e5"];
/// Tags that actors get. An effect is suspended only by one before the one that it grants.
pub(crate) const STATES: [&str; 3] = ["s0", "s1", "s2"];
/// Tags that describe effects.
const KINDS: [&str; 2] = ["k0", "k1"];

/// A tag, or the name of an effect.
pub(crate) type Word = &'static str;

/// The sum of two names, as a formula has them.
pub(crate) type Amount = [String; 2];

/// Times count quarters of a second, so that they often tie.
#[derive(Default)]
pub(crate) struct Effect {
    pub(crate) tag: Option<Word>,
    pub(crate) inherits_tags: bool,
    pub(crate) duration: Option<u64>,
    /// A quarter longer on a target that has `s0`.
    pub(crate) period: Option<u64>,
    pub(crate) tick_on_apply: bool,
    pub(crate) live_period: bool,
    pub(crate) partial_tick: bool,
    /// The limit, `refresh` or else `Each`, and whether it is by source.
    pub(crate) stacking: Option<(u16, Option<Word>, bool)>,
    /// Whether each stack adds 1 to `power`.
    pub(crate) empowers: bool,
    pub(crate) grants: Option<Word>,
    pub(crate) suspended_by: Option<Word>,
    pub(crate) immune_to: Option<Word>,
    pub(crate) removes: Option<Word>,
    pub(crate) when: Option<Amount>,
    /// With its charges.
    pub(crate) cooldown: Option<(u64, usize)>,
    pub(crate) damage: Amount,
    /// Each as what it takes in, how much, and `mine`.
    pub(crate) dispel: Option<(Word, u16, bool)>,
    pub(crate) time_change: Option<(Word, i64, bool)>,
    pub(crate) cooldown_change: Option<(Word, i64)>,
    pub(crate) cast: Option<Cast>,
    pub(crate) triggers: Vec<Trigger>,
    /// Fields that the model does not know, as they are written.
    further: Vec<&'static str>,
}

pub(crate) struct Cast {
    pub(crate) windup: u64,
    pub(crate) channel: bool,
    pub(crate) recovery: u64,
    pub(crate) grants: Option<Word>,
    pub(crate) interrupted_by: Option<Word>,
}

pub(crate) struct Trigger {
    pub(crate) on: Word,
    pub(crate) hears: Option<Word>,
    /// `None` is `Heard` or `Removed`.
    pub(crate) apply: Option<usize>,
    pub(crate) to: Who,
    pub(crate) from: Who,
    /// The limit of an area around `to`, and whether it is random.
    pub(crate) area: Option<(usize, bool)>,
    pub(crate) not_tag: Option<Word>,
    pub(crate) when: Option<Amount>,
    pub(crate) chance: Option<f64>,
    pub(crate) given: Amount,
}

impl Effect {
    pub(crate) fn lasts(&self) -> bool {
        self.empowers || self.duration.is_some()
    }
}

pub(crate) struct Dice(pub(crate) Rng);

impl Dice {
    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.u32(..choices.len() as u32) as usize]
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.0.u32(..odds) == 0
    }

    fn maybe<T>(&mut self, odds: u32, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.one_in(odds).then(|| make(self))
    }

    fn word(&mut self) -> Word {
        if self.one_in(3) { self.pick(&EFFECTS) } else { self.pick(&KINDS) }
    }

    /// With `further`, they have fields that the model does not know.
    pub(crate) fn rules(&mut self, further: bool) -> Vec<Effect> {
        (0..EFFECTS.len()).map(|index| self.effect(index, further)).collect()
    }

    fn effect(&mut self, index: usize, further: bool) -> Effect {
        let mut own = Effect {
            tag: (!self.one_in(5)).then(|| self.pick(&KINDS)),
            removes: self.maybe(8, |dice| dice.pick(&KINDS)),
            when: self.maybe(6, |dice| dice.amount("when")),
            cooldown: self.maybe(3, |dice| (dice.0.u64(1..12), dice.pick(&[1, 2, 3]))),
            damage: self.amount("changes"),
            dispel: self.maybe(4, |dice| (dice.word(), dice.0.u16(1..4), dice.one_in(3))),
            time_change: self.maybe(5, |dice| (dice.word(), dice.0.i64(-4..4), dice.one_in(3))),
            cooldown_change: self.maybe(4, |dice| (dice.word(), dice.0.i64(-6..3))),
            ..Effect::default()
        };
        let mut occasions = vec!["Apply"];
        if self.one_in(3) {
            own.inherits_tags = self.0.bool();
        } else {
            self.make_lasting(&mut own);
            occasions.extend(["Sent", "Received", "Remove"]);
        }
        own.cast = self.maybe(3, |dice| Cast {
            windup: dice.0.u64(..4),
            channel: own.lasts() && own.stacking.is_none(),
            recovery: dice.0.u64(..3),
            grants: dice.maybe(2, |dice| dice.pick(&STATES)),
            interrupted_by: Some(dice.pick(&STATES)),
        });
        occasions.extend(own.duration.map(|_| "Expire"));
        occasions.extend(own.period.map(|_| "Tick"));
        occasions.extend(own.dispel.map(|_| "Dispel").or(own.removes.map(|_| "Dispel")));
        occasions.extend(own.cast.iter().flat_map(|_| ["Begin", "Interrupt"]));
        for _ in (0..self.0.u32(..4)).filter(|_| index + 1 < EFFECTS.len()) {
            let on = self.pick(&occasions);
            own.triggers.push(self.trigger(index, on));
        }
        let fields = [
            "capture: Live",
            r#"costs: [(pool: "life", amount: "level")]"#,
            r#"shared_cooldowns: [(name: "global", duration: 0.3)]"#,
            r#"on_expiry: ["e5"]"#,
        ];
        own.further.extend(fields.into_iter().filter(|_| further && self.one_in(4)));
        own
    }

    fn make_lasting(&mut self, own: &mut Effect) {
        own.duration = (!self.one_in(5)).then(|| self.0.u64(1..14));
        own.empowers = own.duration.is_none() || self.0.bool();
        own.period = self.maybe(3, |dice| dice.0.u64(1..5));
        if own.period.is_some() {
            [own.tick_on_apply, own.live_period, own.partial_tick] =
                [(); 3].map(|()| self.0.bool());
        }
        let refreshes = [None, None, Some("Reset"), Some("Longest"), Some("Extend")];
        own.stacking =
            self.maybe(2, |dice| (dice.0.u16(1..4), dice.pick(&refreshes), dice.0.bool()));
        own.grants = self.maybe(2, |dice| dice.pick(&STATES));
        let suspender = self.maybe(3, |dice| dice.pick(&STATES));
        own.suspended_by = suspender.filter(|&by| own.grants.is_none_or(|granted| by < granted));
        own.immune_to = self.maybe(10, |dice| dice.pick(&KINDS));
    }

    /// It names only a later effect, which keeps most chains short.
    fn trigger(&mut self, index: usize, on: Word) -> Trigger {
        let listens = matches!(on, "Sent" | "Received");
        let parties = &[Who::Target, Who::Source, Who::Other][..2 + usize::from(has_other(on))];
        let repeats = (listens || on == "Dispel") && self.one_in(4);
        Trigger {
            on,
            hears: listens.then(|| self.word()),
            apply: (!repeats).then(|| self.pick(&[0, 1, 2, 3, 4, 5][index + 1..])),
            to: self.pick(parties),
            from: if self.0.bool() { Who::Source } else { self.pick(parties) },
            area: self.maybe(5, |dice| (dice.pick(&[1, 2]), dice.0.bool())),
            not_tag: self.maybe(5, |dice| dice.pick(&KINDS)),
            when: self.maybe(5, |dice| dice.amount(on)),
            chance: if repeats { Some(0.3) } else { self.maybe(4, |_| 0.7) },
            given: self.amount(on),
        }
    }

    /// `place` is a field, or a trigger's `on`.
    fn amount(&mut self, place: Word) -> Amount {
        let mut names = vec!["level", "caller.x", "caller.x", "source.power"];
        let mut whose = vec!["", "source."];
        let listens = matches!(place, "Sent" | "Received");
        names.extend((place != "when").then_some("random()"));
        if place.starts_with(char::is_uppercase) {
            names.extend(["this.stacks", "this.share"]);
        }
        names.extend((listens || place == "Dispel").then_some("event.x"));
        names.extend((listens || matches!(place, "Apply" | "Tick")).then_some("moved.life"));
        whose.extend(has_other(place).then_some("other."));
        let questions = ["stacks", "mine.stacks", "level", "left", "cooldown", "recharges"];
        [(); 2].map(|()| match self.0.u32(..8) {
            0 => format!("{}has.{}", self.pick(&whose), self.pick(&STATES)),
            1 => format!("{}power", self.pick(&whose)),
            2 | 3 => format!("{}{}.{}", self.pick(&whose), self.pick(&questions), self.word()),
            _ => self.pick(&names).into(),
        })
    }
}

fn has_other(on: Word) -> bool {
    matches!(on, "Sent" | "Received" | "Remove" | "Dispel")
}

pub(crate) fn text(effects: &[Effect]) -> String {
    let effects = effects.iter().zip(EFFECTS).map(|(own, name)| format!("{name:?}: ({own}),\n"));
    let stats = r#"attributes: { "power": (base: 1) }, pools: { "life": (max: 4000) }"#;
    format!("({stats}, tags: {STATES:?}, effects: {{\n{}}})", String::from_iter(effects))
}

fn formula([a, b]: &Amount) -> String {
    format!("clamp({a} + {b}, -8, 8)")
}

fn seconds(quarters: impl Display) -> String {
    format!("\"{quarters} / 4\"")
}

/// Writes a field if there is a value for it.
macro_rules! field {
    ($f:ident, $name:pat = $value:expr, $($text:tt)*) => {
        if let Some($name) = &$value {
            write!($f, $($text)*)?;
            $f.write_str(", ")?;
        }
    };
}

impl Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { inherits_tags, tick_on_apply, live_period, partial_tick, .. } = self;
        write!(f, "inherits_tags: {inherits_tags}, tick_on_apply: {tick_on_apply}, ")?;
        write!(f, "live_period: {live_period}, partial_tick: {partial_tick}, ")?;
        for (name, tag) in [
            ("tags", self.tag),
            ("grants", self.grants),
            ("suspended_by", self.suspended_by),
            ("immune_to", self.immune_to),
            ("removes", self.removes),
        ] {
            field!(f, tag = tag, "{name}: [{tag:?}]");
        }
        field!(f, time = self.duration, "duration: {}", seconds(time));
        field!(f, time = self.period, "period: {}", seconds(format!("({time} + has.s0)")));
        if let Some((limit, refresh, by_source)) = self.stacking {
            let by = if by_source { "Source" } else { "Target" };
            let kind = refresh.map_or("expiry: Each".into(), |own| format!("refresh: {own}"));
            write!(f, "stacking: (limit: {limit}, by: {by}, {kind}), ")?;
        }
        // Under further fields, what a source gives depends on tags.
        let only = if self.further.is_empty() { "" } else { r#"for_tags: ["k0"]"# };
        let modifier = self.empowers.then_some(r#"attribute: "power", op: Add, value: 1"#);
        field!(f, modifier = modifier, "modifiers: [({modifier}, {only})]");
        field!(f, when = self.when, r#"when: "{} > 1""#, formula(when));
        field!(f, (time, most) = self.cooldown, "cooldown: {}, charges: {most}", seconds(time));
        field!(
            f,
            (of, n, mine) = self.dispel,
            "dispels: [(tag: {of:?}, stacks: {n}, mine: {mine})]"
        );
        if let Some((of, by, mine)) = self.time_change {
            write!(f, "time_changes: [(of: {of:?}, by: {}, mine: {mine})], ", seconds(by))?;
        }
        if let Some((of, by)) = self.cooldown_change {
            write!(f, "cooldown_changes: [(of: {of:?}, by: {})], ", seconds(by))?;
        }
        field!(f, cast = self.cast, "cast: ({cast})");
        self.further.iter().try_for_each(|field| write!(f, "{field}, "))?;
        // Every effect reads `caller.x`, so that every application gives it.
        let damage = formula(&self.damage);
        write!(f, r#"changes: [(attribute: "life", by: "0 * caller.x - {damage}")], triggers: ["#)?;
        self.triggers.iter().try_for_each(|trigger| write!(f, "\n    ({trigger}),"))?;
        f.write_str("]")
    }
}

impl Display for Cast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        field!(f, tag = self.grants, "grants: [{tag:?}]");
        field!(f, tag = self.interrupted_by, "interrupted_by: [{tag:?}]");
        let (windup, recovery) = (seconds(self.windup), seconds(self.recovery));
        write!(f, "windup: {windup}, recovery: {recovery}, channel: {}", self.channel)
    }
}

impl Display for Trigger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { on, to, from, .. } = self;
        let heard = self.hears.map_or(String::new(), |word| format!("({word:?})"));
        let repeat = if self.hears.is_some() { "Heard" } else { "Removed" };
        let apply = self.apply.map_or(repeat.into(), |own| format!("{:?}", EFFECTS[own]));
        let to = self.area.map_or(format!("{to:?}"), |(limit, random)| {
            format!(r#"Near(set: "all", of: {to:?}, limit: {limit}, random: {random})"#)
        });
        write!(f, "on: {on}{heard}, apply: {apply}, to: {to}, from: {from:?}, ")?;
        field!(f, tag = self.not_tag, "not_tags: [{tag:?}]");
        field!(f, when = self.when, r#"when: "{} > 1""#, formula(when));
        field!(f, chance = self.chance, "chance: {chance}");
        write!(f, r#"caller: {{ "x": "{}" }}"#, formula(&self.given))
    }
}
