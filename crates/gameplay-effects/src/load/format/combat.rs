//! The fields and variants of triggers, casts, and what an effect does to other effects.

use rules_syntax::internals::Shape::{Amount, Boolean, Definition, Map, Name};
use rules_syntax::internals::{Choice, Field, Record, Shape, Variant};

use super::{EFFECT_NAME, NEW_TAGS, TAGS, choice, record};

const EFFECTS: Shape = Name(&["effect", "tag"]);

record!(pub(crate) TRIGGER, "a trigger" {
    /// When it fires.
    on[!]: Shape::Choice(&OCCASION),
    /// The effect that it applies: a name in quotes, `Heard` or `Removed`.
    apply[!]: Shape::Either(&EFFECT_NAME, &PAYLOAD),
    /// Who gets that effect. The default is `Target`.
    to: Shape::Choice(&AIM),
    /// That effect's source. The default is `Source`.
    from: Shape::Choice(&WHO),
    /// It fires only if the application has all of these tags: the one that was heard, the remover,
    /// or else its own.
    tags: TAGS,
    /// It fires only if that application has none of these tags.
    not_tags: TAGS,
    /// It fires only if this formula is not 0.
    when: Amount,
    /// If `when` holds, one roll from 0 up to 1 is drawn, and must be below this.
    chance: Amount,
    /// The level of what it applies. The default is this effect's level.
    level: Amount,
    /// The `caller.` values of what it applies, worked out as written.
    caller: Map(&Definition("caller value"), &Amount),
});

choice!(pub(crate) OCCASION, "occasion" {
    /// An application of this effect is accepted, a further stack too.
    "Apply",
    /// It ticks.
    "Tick",
    /// It ends because its time ran out.
    "Expire",
    /// It ends or loses stacks by `removes`, `dispels` or the game. `Other` is the remover's source.
    "Remove",
    /// Its own `removes` or `dispels` ended or thinned an instance, whose source is `Other`.
    "Dispel",
    /// Its cast begins.
    "Begin",
    /// Its cast is interrupted.
    "Interrupt",
    /// The actor that it sits on applies an effect with this name or own tag to `Other`.
    r#"Sent("damage")"# => EFFECTS,
    /// The actor that it sits on gets an effect with this name or own tag from `Other`.
    r#"Received("damage")"# => EFFECTS,
});

choice!(pub(crate) PAYLOAD, "effect" {
    /// In a `Sent` or `Received` trigger, the effect that it heard, with its level and caller values.
    "Heard",
    /// In a `Dispel` trigger, the effect that was removed, with its level and caller values.
    "Removed",
});

choice!(pub(crate) WHO, "actor" {
    /// The actor that this effect sits on or is aimed at.
    "Target",
    /// The actor who applied this effect.
    "Source",
    /// The other party to what fired the trigger.
    "Other",
});

choice!(pub(crate) AIM, "target" {
    /// The actor that this effect sits on or is aimed at.
    "Target",
    /// The actor who applied this effect.
    "Source",
    /// The other party to what fired the trigger.
    "Other",
    /// Each actor of a set that the game lists around an actor.
    r#"Near(set: "enemies", range: 5)"# => Shape::Record(&NEAR),
});

record!(NEAR, "an area" {
    /// The set that the game is asked for, as `from` sees it. A scenario has `"enemies"`, `"allies"`
    /// and `"all"`.
    set[!]: Name(&["set"]),
    /// The centre, who is skipped. The default is `Target`.
    of: Shape::Choice(&WHO),
    /// How far it reaches. The default is no bound.
    range: Amount,
    /// It stops once this many applications were accepted. The default is no bound.
    limit: Amount,
    /// Whether each target is drawn with a roll, in place of the game's order.
    random: Boolean,
});

record!(pub(crate) CAST, "a cast" {
    /// The seconds from its beginning until the effect is applied. Bare names read the source.
    windup: Amount,
    /// Whether the cast goes on for as long as the effect lasts.
    channel: Boolean,
    /// The seconds for which the source stays in the cast afterwards.
    recovery: Amount,
    /// Tags that the source has until the cast is over.
    grants: NEW_TAGS,
    /// Tags of the source that interrupt the cast, or keep it from beginning.
    interrupted_by: TAGS,
});

record!(pub(crate) DISPEL, "a dispel" {
    /// The name or tag of the target's effects that lose stacks, latest application first.
    tag[!]: EFFECTS,
    /// How many stacks it takes in all. The default is every one.
    stacks: Amount,
    /// Whether it keeps to effects from this source.
    mine: Boolean,
});

record!(pub(crate) COOLDOWN_CHANGE, "a change of cooldowns" {
    /// An effect's own cooldown by its name or tag, or a shared one by its name.
    of[!]: Name(&["effect", "cooldown", "tag"]),
    /// The seconds to add to each queued recharge: negative to shorten it.
    by: Amount,
    /// Ends every queued recharge, in place of `by`.
    reset: Boolean,
});

record!(pub(crate) TIME_CHANGE, "a change of time" {
    /// The name or tag of the target's timed effects, and of the effect that it is winding up.
    of[!]: EFFECTS,
    /// The seconds to add to the time left: negative to shorten it.
    by[!]: Amount,
    /// Whether it keeps to effects from this source.
    mine: Boolean,
});
