//! Generates rules and steps.
//!
//! A modifier on attribute `n` reads only lower ones, and an effect is suspended only by tags below
//! the one that it grants, so all rules build.

use std::time::Duration;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::game::*;

pub(super) const ACTORS: [u32; 3] = [HERO, ANN, BOB];
pub(super) const EFFECTS: [&str; 5] = ["e0", "e1", "e2", "e3", "e4"];

#[derive(Clone, Debug)]
pub(super) struct Script {
    pub(super) effects: Vec<Effect>,
    pub(super) steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub(super) struct Effect {
    pub(super) modifiers: Vec<Modifier>,
    pub(super) grants: Option<usize>,
    pub(super) suspended_by: Option<usize>,
    live: bool,
    /// Further fields, as they are written.
    rest: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Modifier {
    pub(super) attribute: usize,
    pub(super) op: &'static str,
    pub(super) size: f64,
    /// Whether a hundredth of the attribute below is added, and whether that is the source's.
    pub(super) reads: Option<bool>,
    decays: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Step {
    Apply { effect: usize, source: u32, target: u32, level: u8 },
    Advance(u64),
    Remove(u32, usize),
    SetBase(u32, f64),
    Tag(u32, usize, bool),
    Respawn(u32),
}

/// Without `history`, every value follows from what the engine shows of the present.
pub(super) fn script(history: bool) -> impl Strategy<Value = Script> {
    let effects: Vec<_> = (0..EFFECTS.len()).map(|index| effect(index, history)).collect();
    (effects, vec(step(history), 1..60)).prop_map(|(effects, steps)| Script { effects, steps })
}

fn effect(index: usize, history: bool) -> impl Strategy<Value = Effect> {
    let maybe = |choices: &[&str]| {
        option::of(select(choices.iter().map(|&c| c.to_owned()).collect::<Vec<_>>()))
    };
    let stacking = (
        select(&["Target", "Source"][..]),
        1..4,
        select(&["Reset", "Keep", "Extend", "Carry(0.3)"][..]),
        any::<bool>(),
        select(&["All", "OneStack"][..]),
        select(&["Refresh", "Refuse", "Consume"][..]),
    );
    let stacking = option::of(stacking.prop_map(|(by, limit, refresh, reset, expiry, overflow)| {
        format!(
            "stacking: (by: {by}, limit: {limit}, refresh: {refresh}, reset_period: {reset}, expiry: {expiry}, overflow: {overflow})"
        )
    }));
    let overflow = format!(r#"on_overflow: ["e{}"]"#, index + 1);
    let rest = vec![
        maybe(&["period: 0.25", "period: 0.5, tick_on_apply: true", r#"period: "level / 3""#])
            .boxed(),
        maybe(&[
            r#"changes: [(attribute: "life", by: "-0.3 * source.a1")]"#,
            r#"changes: [(attribute: "life", by: "0.1 * a2"), (attribute: "mana", by: 0.7)]"#,
        ])
        .boxed(),
        stacking.boxed(),
        maybe(&[r#"tags: ["k.a"]"#, r#"tags: ["k.b"]"#]).boxed(),
        maybe(&[r#"removes: ["k.a"]"#, r#"immune_to: ["k.b"]"#, r#"blocked_by: ["t0"]"#]).boxed(),
        maybe(&["cooldown: 0.6", r#"costs: [(pool: "mana", amount: "level")]"#]).boxed(),
        maybe(&[r#"on_expiry: ["e0"]"#, r#"on_expiry: ["e3"]"#]).boxed(),
        maybe(&[if index + 1 < EFFECTS.len() { &overflow } else { "on_overflow: []" }]).boxed(),
        maybe(&[&format!(r#"strategies: [(strategy: "state.set", key: "mode", value: {index})]"#)])
            .boxed(),
    ];
    let duration = option::weighted(0.8, select(&["1", "1.5", r#""level * 0.7""#][..]));
    let modifier = (
        0..4_usize,
        select(&["Add", "PercentAdd", "Mul", "Override"][..]),
        1..20,
        any::<(Option<bool>, bool)>(),
    );
    let tags = (option::of(0..3_usize), option::of(0..3_usize));
    (duration, vec(modifier, 0..3), tags, any::<bool>(), rest).prop_map(
        move |(duration, modifiers, (grants, suspended_by), live, rest)| {
            let modifier =
                |(attribute, op, size, (reads, decays)): (_, _, i32, (Option<_>, bool))| Modifier {
                    attribute,
                    op: if op == "Override" && !history { "Add" } else { op },
                    size: f64::from(size) / 10.0,
                    reads: reads.filter(|_| attribute > 0),
                    decays: decays && history && duration.is_some(),
                };
            Effect {
                modifiers: modifiers.into_iter().map(modifier).collect(),
                grants,
                suspended_by: suspended_by.filter(|&by| grants.is_none_or(|own| by < own)),
                live: live || !history,
                rest: rest
                    .into_iter()
                    .flatten()
                    .chain(duration.map(|d| format!("duration: {d}")))
                    .collect(),
            }
        },
    )
}

fn step(history: bool) -> impl Strategy<Value = Step> {
    let (actor, effect) = (0..3_u32, 0..EFFECTS.len());
    prop_oneof![
        12 => (effect.clone(), actor.clone(), actor.clone(), 1..4_u8)
            .prop_map(|(effect, source, target, level)| Step::Apply { effect, source, target, level }),
        4 => (0..8_u64).prop_map(|quarters| Step::Advance(quarters * 250_000_000)),
        2 => (0..2_000_000_000_u64).prop_map(Step::Advance),
        1 => (actor.clone(), effect).prop_map(|(actor, effect)| Step::Remove(actor, effect)),
        2 => (actor.clone(), 0.0..30.0).prop_map(|(actor, base)| Step::SetBase(actor, base)),
        2 => (actor.clone(), 0..3_usize, any::<bool>())
            .prop_map(move |(actor, tag, on)| Step::Tag(actor, tag, on && history)),
        1 => actor.prop_map(move |actor| if history { Step::Respawn(actor) } else { Step::Advance(1) }),
    ]
}

impl Script {
    pub(super) fn start(&self) -> Game {
        let effects = self
            .effects
            .iter()
            .zip(EFFECTS)
            .map(|(e, name)| format!(r#""{name}": ({})"#, e.text()));
        let text = format!(
            r#"(
                attributes: {{ "a3": (base: "a1 + a2"), "a0": (base: 10), "a1": (base: "2 * a0"), "a2": (base: "a0 + 1") }},
                pools: {{ "life": (max: "a3", on_max_change: KeepRatio), "mana": (max: "a1") }},
                tags: ["t0", "t1", "t2"],
                effects: {{ {} }},
            )"#,
            effects.collect::<Vec<_>>().join(",\n")
        );
        Game::under(&Rules::from_ron(&text).unwrap_or_else(|errors| panic!("{errors}")))
    }
}

impl Effect {
    fn text(&self) -> String {
        let modifiers =
            self.modifiers.iter().map(|&Modifier { attribute, op, size, reads, decays }| {
                let whose = |source| if source { "source." } else { "" };
                let read = reads
                    .map_or(String::new(), |s| format!(" + {}a{} / 100", whose(s), attribute - 1));
                let decay = if decays { ", decay: (shape: Exponential, end: 1)" } else { "" };
                format!(
                    r#"(attribute: "a{attribute}", op: {op}, value: "{size} * level{read}"{decay})"#
                )
            });
        let mut fields = self.rest.clone();
        fields.push(format!("modifiers: [{}]", modifiers.collect::<Vec<_>>().join(", ")));
        fields.extend(self.grants.map(|tag| format!(r#"grants: ["t{tag}.deep"]"#)));
        fields.extend(self.suspended_by.map(|tag| format!(r#"suspended_by: ["t{tag}"]"#)));
        fields.extend(self.live.then(|| "capture: Live".into()));
        fields.join(", ")
    }
}

impl Step {
    pub(super) fn application(&self) -> Option<Application<'static, u32>> {
        let Self::Apply { effect, source, target, level } = *self else { return None };
        Some(Application::new(EFFECTS[effect], target).source(source).level(level))
    }

    pub(super) fn play(&self, game: &mut Game) {
        let Game { effects, actors } = game;
        match *self {
            Self::Apply { .. } => _ = effects.apply(actors, self.application().unwrap()).unwrap(),
            Self::Advance(time) => effects.advance(actors, Duration::from_nanos(time)).unwrap(),
            Self::Remove(actor, effect) => {
                effects.remove(actors, actor, EFFECTS[effect]).unwrap();
            }
            Self::SetBase(actor, base) => game.set_base(actor, "a0", base),
            Self::Tag(actor, tag, on) => {
                let tag = format!("t{tag}");
                effects
                    .edit(actors, actor, |e| if on { e.add_tag(&tag) } else { e.remove_tag(&tag) })
                    .unwrap();
            }
            Self::Respawn(actor) => {
                game.despawn(actor);
                game.spawn(actor);
            }
        }
    }
}
