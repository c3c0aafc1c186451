//! Every field and step of a scenario file, with its meaning. See [`crate::load::format`].

use rules_syntax::internals::Shape::{Any, Boolean, Definition, List, Map, Name, Number};
use rules_syntax::internals::{Choice, Field, Record, Shape, Variant};

use crate::load::format::{EFFECT_NAME, POOL_NAME, RULES, STAT, TAG, TAGS, choice, record};

const ACTOR_NAME: Shape = Name(&["actor"]);

record! {
    /// The description of a scenario file.
    pub SCENARIO, "a scenario" {
        /// Any rules, written in place. Usually `(include: ["rules.ron"])`.
        rules: Shape::Record(&RULES),
        /// The actors, by name.
        actors: Map(&Definition("actor"), &Shape::Record(&ACTOR)),
        /// What happens and what is expected, in order.
        steps: List(&Shape::Choice(&STEP)),
        /// Where rolls come from when `Rolls` gives none: a whole number. Without it, such a roll
        /// fails the scenario.
        seed: Number,
        /// How often `abilitykit balance` plays it, and `abilitykit test` for `limits`. The default
        /// is 1000.
        runs: Number,
        /// Ranges that means over many runs must lie in.
        limits: List(&Shape::Record(&LIMIT)),
        /// The version of the format: 1, the default.
        version: Number,
    }
}

record!(pub(super) ACTOR, "an actor" {
    /// Its kind from the rules, whose bases its own replace.
    kind: Name(&["kind"]),
    /// Its own bases, by stat. Its pools start full under these.
    base: Map(&STAT, &Any),
    /// Tags that it has from the start.
    tags: TAGS,
    /// Its team. Actors of other teams are its `"enemies"`. Those without one are in one team.
    team: Definition("team"),
    /// Where it stands: `(x, y)`. The default is `(0, 0)`.
    at: Shape::Tuple(&[Number, Number]),
    /// Effects that it applies to itself at the start, after those of its kind.
    effects: List(&EFFECT_NAME),
    /// What it uses in a `Fight`: the first entry that would be accepted.
    priorities: List(&Shape::Record(&PRIORITY)),
});

record!(pub(super) PRIORITY, "a priority" {
    /// The effect to apply.
    use[!]: EFFECT_NAME,
    /// `"enemies"`, `"allies"` or `"all"`: it is used on the nearest for whom it would be accepted.
    /// The default is the actor itself.
    on: Name(&["set"]),
    /// A formula that must not be 0. Bare names read the actor, and `other.` names the target.
    when: Shape::Amount,
    /// What `level` reads. The default is 1.
    level: Number,
    /// The numbers that the effect's `caller.` names read.
    caller: Map(&Name(&["caller value"]), &Number),
});

record!(pub(super) LIMIT, "a limit" {
    /// `"wins"`, `"draws"`, `"seconds"`, `"survives"`, `"drained.POOL"`, `"restored.POOL"`, `"uses"`
    /// or `"uptime"`.
    measure[!]: Name(&["measure"]),
    /// For `"wins"`, the team.
    team: Name(&["team"]),
    /// The actor that is measured.
    actor: ACTOR_NAME,
    /// The effect that is measured. The default is the actor's total.
    effect: EFFECT_NAME,
    /// The least mean that passes. A share is from 0 to 1.
    min: Number,
    /// The greatest mean that passes.
    max: Number,
});

record!(FIGHT, "`Fight`" {
    /// The most time that it takes.
    seconds[!]: Number,
    /// An actor is out once this pool is empty, and the fight ends when one team is left.
    until_empty: POOL_NAME,
});

choice!(pub(super) STEP, "step" {
    /// Applies an effect. A refusal is an ordinary outcome.
    r#"Apply(effect: "poison", target: "hero")"# => Shape::Record(&APPLY),
    /// Moves the clock by this many seconds.
    "Advance(1.5)" => Number,
    /// Lets the actors use their `priorities` until one team is left, or the time is up.
    r#"Fight(seconds: 60, until_empty: "health")"# => Shape::Record(&FIGHT),
    /// Compares a stat with a value.
    r#"Expect(target: "hero", attribute: "health", value: 90)"# => Shape::Record(&EXPECT),
    /// Compares the stacks of an effect, which are 0 if there is none.
    r#"ExpectStacks(effect: "poison", target: "hero", value: 2)"# => Shape::Record(&EXPECT_STACKS),
    /// Checks whether an actor has a tag.
    r#"ExpectTag(target: "hero", tag: "state.stun", value: true)"# => Shape::Record(&EXPECT_TAG),
    /// Checks the time until an effect's next charge is back, and the charges that are ready.
    r#"ExpectCooldown(effect: "fireball", source: "hero", left: 3)"# => Shape::Record(&EXPECT_COOLDOWN),
    /// Checks the phase of an actor's cast.
    r#"ExpectCast(source: "hero", phase: Windup)"# => Shape::Record(&EXPECT_CAST),
    /// The next rolls, whoever draws them. One that is left at the next `Rolls` or at the end fails
    /// the scenario.
    "Rolls([0.1, 0.9])" => List(&Number),
    /// Sets a pool, within 0 and its max.
    r#"SetPool(target: "hero", pool: "health", value: 50)"# => Shape::Record(&SET_POOL),
    /// Interrupts an actor's cast, if it is in one.
    r#"Interrupt("hero")"# => ACTOR_NAME,
    /// Replaces the base of an attribute, flag or enum.
    r#"SetBase(target: "hero", attribute: "strength", value: 12)"# => Shape::Record(&SET_BASE),
    /// Ends the instances of an effect.
    r#"Remove(effect: "poison", target: "hero")"# => Shape::Record(&REMOVE),
    /// Takes an actor away.
    r#"Despawn("orc")"# => ACTOR_NAME,
    /// Goes on from a save that is written as text and read back.
    "SaveAndLoad",
});

record!(APPLY, "`Apply`" {
    /// The effect to apply.
    effect[!]: EFFECT_NAME,
    /// Who gets it.
    target[!]: ACTOR_NAME,
    /// Who applies it. The default is the target.
    source: ACTOR_NAME,
    /// What `level` reads. The default is 1.
    level: Number,
    /// The numbers that its `caller.` names read.
    caller: Map(&Name(&["caller value"]), &Number),
    /// Expects it to be refused, or with `false`, accepted.
    refused: Boolean,
});

record!(EXPECT, "`Expect`" {
    /// Whose stat it is.
    target[!]: ACTOR_NAME,
    /// The attribute, pool, flag or enum.
    attribute[!]: STAT,
    /// A number, `true`, `false` or an enum's value in quotes.
    value[!]: Any,
    /// How far off a number may be. The default is 0.0001 of it, and at least 0.0001.
    within: Number,
    /// Reads the stat as an effect with these tags would.
    for_tags: TAGS,
});

record!(EXPECT_STACKS, "`ExpectStacks`" {
    /// The effect whose instances count.
    effect[!]: EFFECT_NAME,
    /// Who has them.
    target[!]: ACTOR_NAME,
    /// Counts only those from this source.
    source: ACTOR_NAME,
    /// The sum of their stacks.
    value[!]: Number,
});

record!(EXPECT_TAG, "`ExpectTag`" {
    /// Whose tag it is.
    target[!]: ACTOR_NAME,
    /// The tag. One below it counts too.
    tag[!]: TAG,
    /// Whether the actor has it.
    value[!]: Boolean,
});

record!(EXPECT_COOLDOWN, "`ExpectCooldown`" {
    /// The effect whose own cooldown it is.
    effect[!]: EFFECT_NAME,
    /// Who uses the effect.
    source[!]: ACTOR_NAME,
    /// The seconds until its next charge is back; 0 if none is queued.
    left: Number,
    /// The charges that are ready.
    charges: Number,
});

record!(EXPECT_CAST, "`ExpectCast`" {
    /// The caster.
    source[!]: ACTOR_NAME,
    /// The phase of its cast.
    phase[!]: Shape::Choice(&PHASE),
});

choice!(pub(super) PHASE, "phase" {
    /// It is in no cast.
    "Idle",
    /// The cast has begun, and its effect is not applied yet.
    "Windup",
    /// The cast goes on while its effect lasts.
    "Channel",
    /// The effect is done, and the caster is still busy.
    "Recovery",
});

record!(SET_POOL, "`SetPool`" {
    /// Whose pool it is.
    target[!]: ACTOR_NAME,
    /// The pool.
    pool[!]: POOL_NAME,
    /// Its new value.
    value[!]: Number,
});

record!(SET_BASE, "`SetBase`" {
    /// Whose base it is.
    target[!]: ACTOR_NAME,
    /// The attribute, flag or enum.
    attribute[!]: Name(&["attribute", "flag", "enum"]),
    /// A number, `true`, `false` or an enum's value in quotes.
    value[!]: Any,
});

record!(REMOVE, "`Remove`" {
    /// The effect whose instances end.
    effect[!]: EFFECT_NAME,
    /// Who has them.
    target[!]: ACTOR_NAME,
    /// Ends only those from this source.
    source: ACTOR_NAME,
});
