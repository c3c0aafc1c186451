//! Every field and step of a scenario file, with its meaning. See [`crate::load::format`].

use rules_syntax::Shape::{Any, Boolean, Definition, List, Map, Name, Number};
use rules_syntax::{Choice, Field, Record, Shape, Variant};

use crate::load::format::{EFFECT_NAME, RULES, STAT, TAGS, choice, record};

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
        /// The version of the format: 1, the default.
        version: Number,
    }
}

record!(pub(super) ACTOR, "an actor" {
    /// Its own bases, by stat. Its pools start full under these.
    base: Map(&STAT, &Any),
    /// Tags that it has from the start.
    tags: TAGS,
});

choice!(pub(super) STEP, "step" {
    /// Applies an effect. A refusal is an ordinary outcome.
    r#"Apply(effect: "poison", target: "hero")"# => Shape::Record(&APPLY),
    /// Moves the clock by this many seconds.
    "Advance(1.5)" => Number,
    /// Compares a stat with a value.
    r#"Expect(target: "hero", attribute: "health", value: 90)"# => Shape::Record(&EXPECT),
    /// Compares the stacks of an effect, which are 0 if there is none.
    r#"ExpectStacks(effect: "poison", target: "hero", value: 2)"# => Shape::Record(&EXPECT_STACKS),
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
