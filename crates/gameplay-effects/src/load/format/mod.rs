//! Every field and variant of a rules file, with its meaning.
//!
//! The loader checks files against this description, and editors complete and explain from it. A
//! test writes each field and variant, and fails unless the loader reads it and the manual has it.

pub(crate) mod combat;

use rules_syntax::internals::Shape::{
    Amount, Any, Boolean, Definition, List, Map, Name, Number, Path, Text,
};
use rules_syntax::internals::{Choice, Field, Record, Shape, Variant};

/// The kinds of name that are stats. They share one set of names.
pub(crate) const STAT_KINDS: &[&str] = &["attribute", "pool", "flag", "enum"];

pub(crate) const STAT: Shape = Name(STAT_KINDS);
pub(crate) const POOL_NAME: Shape = Name(&["pool"]);
pub(crate) const EFFECT_NAME: Shape = Name(&["effect"]);
pub(crate) const TAG: Shape = Name(&["tag"]);
pub(crate) const TAGS: Shape = List(&TAG);
const NEW_TAGS: Shape = List(&Definition("tag"));
const POINTS: Shape = List(&Shape::Tuple(&[Number, Number]));

/// Describes a record. Each line is a field: its doc, its name, `[!]` if it is required, its shape.
macro_rules! record {
    ($(#[$meta:meta])* $visibility:vis $name:ident, $what:literal {
        $(#[doc = $doc:literal] $(#[doc = $more:literal])* $field:ident $([$required:tt])?: $holds:expr,)+
    }) => {
        $(#[$meta])*
        $visibility static $name: Record = Record::new($what, &[$(Field::new(
            stringify!($field),
            $holds,
            !stringify!($($required)?).is_empty(),
            concat!($doc $(, $more)*).trim_ascii(),
        )),+]);
    };
}
pub(crate) use record;

/// Describes a choice. Each line is a variant: its doc and its word, or else an example and what its
/// parentheses hold.
macro_rules! choice {
    ($visibility:vis $name:ident, $what:literal {
        $(#[doc = $doc:literal] $(#[doc = $more:literal])* $example:literal $(=> $holds:expr)?,)+
    }) => {
        $visibility static $name: Choice = Choice::new($what, &[$(Variant::new(
            $example,
            [$($holds)?].first().copied(),
            concat!($doc $(, $more)*).trim_ascii(),
        )),+]);
    };
}
pub(crate) use choice;

record! {
    /// The description of a rules file.
    pub RULES, "a set of rules" {
        /// Numbers that modifiers act on, by name.
        attributes: Map(&Definition("attribute"), &Shape::Record(&ATTRIBUTE)),
        /// Values that are spent and refilled between 0 and a max, such as health, by name.
        pools: Map(&Definition("pool"), &Shape::Record(&POOL)),
        /// Stats that are on or off, by name.
        flags: Map(&Definition("flag"), &Shape::Record(&FLAG)),
        /// Stats that hold one of a list of values, by name.
        enums: Map(&Definition("enum"), &Shape::Record(&ENUM)),
        /// Ways to reduce the modifiers that share an attribute, channel and operator, by name.
        groups: Map(&Definition("group"), &Shape::Choice(&GROUP)),
        /// Tags that the game's code gives to actors or reads for.
        tags: NEW_TAGS,
        /// Buffs, hits, items and abilities, by name.
        effects: Map(&Definition("effect"), &Shape::Record(&EFFECT)),
        /// Kinds of actor that a game or a scenario makes by name.
        kinds: Map(&Definition("kind"), &Shape::Record(&KIND)),
        /// Constants and formulas that any amount can use by name.
        formulas: Map(&Definition("formula"), &Amount),
        /// Effects with blanks to fill in, by name.
        templates: Map(&Definition("template"), &Shape::Record(&TEMPLATE)),
        /// CSV files of curves or of definitions, by name.
        tables: Map(&Definition("table"), &Shape::Record(&TABLE)),
        /// Other rules files, relative to this one. Each is loaded once.
        include: List(&Path),
        /// The version of the format: 1, the default.
        version: Number,
    }
}

record!(pub(super) ATTRIBUTE, "an attribute" {
    /// Its value before modifiers. A formula stays live. The default is 0.
    base: Amount,
    /// The least final value. It wins where it crosses `max`.
    min: Amount,
    /// The greatest final value.
    max: Amount,
    /// Rounds the base and each channel's output, and moves the bounds inward.
    round: Shape::Choice(&ROUNDING),
});

choice!(pub(super) ROUNDING, "rounding" {
    /// Down.
    "Floor",
    /// Up.
    "Ceil",
    /// To the nearest whole number, and halves away from zero.
    "Nearest",
    /// Toward zero.
    "Truncate",
});

record!(pub(super) POOL, "a pool" {
    /// The most that it holds. It starts full.
    max[!]: Amount,
    /// What happens to its value when the max changes. The default is `KeepCurrent`.
    on_max_change: Shape::Choice(&MAX_CHANGE),
});

choice!(pub(super) MAX_CHANGE, "policy" {
    /// The value stays, within the new max.
    "KeepCurrent",
    /// The pool stays as full as it was, as a share.
    "KeepRatio",
    /// The amount that is missing stays. An empty pool stays empty.
    "KeepMissing",
});

record!(pub(super) FLAG, "a flag" {
    /// `true`, `false` or a formula. The default is `false`.
    base: Amount,
});

record!(pub(super) ENUM, "an enum" {
    /// The names of its values.
    values[!]: List(&Definition("enum value")),
    /// Its value before modifiers. The default is the first.
    base: Name(&["enum value"]),
});

choice!(pub(super) GROUP, "group rule" {
    /// Only the highest member counts.
    "Highest",
    /// Only the lowest member counts.
    "Lowest",
    /// The members' sum, or for `Mul` their product, is clamped.
    "Capped(min: -0.5, max: 0.5)" => Shape::Record(&CAPPED),
    /// Bonuses and penalties are each sorted by size, and weighted by rank.
    "Ranked([1.0, 0.5])" => List(&Number),
});

record!(CAPPED, "a capped group" {
    /// The least that the members come to.
    min: Number,
    /// The most that the members come to.
    max: Number,
});

record!(pub(crate) EFFECT, "an effect" {
    /// How many seconds it lasts. Without it, an effect lasts until it is removed, or is instant if
    /// nothing in it lasts.
    duration: Amount,
    /// The seconds between its ticks. Each tick makes its `changes`.
    period: Amount,
    /// Whether it also ticks when first applied.
    tick_on_apply: Boolean,
    /// Whether `period` is worked out again at each tick, for the wait until the next.
    live_period: Boolean,
    /// Whether time that runs out between two ticks makes a last one, for its share of the period.
    partial_tick: Boolean,
    /// The seconds between the steps in which its modifiers decay. The default is 0.1.
    decay_step: Number,
    /// When it reads its `source.` names. The default is `Snapshot`.
    capture: Shape::Choice(&CAPTURE),
    /// Makes further applications join one instance. Without it, each is its own.
    stacking: Shape::Record(&STACKING),
    /// What it does to attributes while it lasts.
    modifiers: List(&Shape::Record(&MODIFIER)),
    /// What it does for good, in order: on each tick, or without a period on each application.
    changes: List(&Shape::Record(&CHANGE)),
    /// What it does to the target's states, tags and lists while it lasts.
    strategies: List(&Shape::Record(&STRATEGY)),
    /// Tags that describe it, which `immune_to`, `removes` and `for_tags` look for.
    tags: NEW_TAGS,
    /// For an instant effect, whether it also has the tags of the effect that triggered it.
    inherits_tags: Boolean,
    /// Tags that the target has while it lasts.
    grants: NEW_TAGS,
    /// It is refused unless the target has all of these tags.
    requires: TAGS,
    /// It is refused if the target has any of these tags.
    blocked_by: TAGS,
    /// It is refused unless the source has all of these tags.
    source_requires: TAGS,
    /// It is refused if the source has any of these tags.
    source_blocked_by: TAGS,
    /// It is refused if this formula is 0.
    when: Amount,
    /// While it lasts, effects that any of these tags describe are refused.
    immune_to: TAGS,
    /// On success, it first ends the target's effects that any of these tags describe.
    removes: TAGS,
    /// Stacks that it takes off the target's effects, after its `changes`.
    dispels: List(&Shape::Record(&combat::DISPEL)),
    /// Moves or ends the target's running cooldowns, after its `dispels`.
    cooldown_changes: List(&Shape::Record(&combat::COOLDOWN_CHANGE)),
    /// Moves the ends of the target's timed effects and of its windup, after `cooldown_changes`.
    time_changes: List(&Shape::Record(&combat::TIME_CHANGE)),
    /// While the target has any of these tags it does nothing, and its clocks run on.
    suspended_by: TAGS,
    /// What the source pays for it: all of them, or it is refused.
    costs: List(&Shape::Record(&COST)),
    /// The seconds until the same source can apply it again.
    cooldown: Amount,
    /// How many uses the source can have recharging at once, each for `cooldown` in turn. The
    /// default is 1.
    charges: Amount,
    /// Cooldowns that it waits for and starts along with other effects.
    shared_cooldowns: List(&Shape::Record(&SHARED_COOLDOWN)),
    /// Makes it an ability that takes time to use, and can be interrupted.
    cast: Shape::Record(&combat::CAST),
    /// Effects that it applies when something happens to it or to its target.
    triggers: List(&Shape::Record(&combat::TRIGGER)),
    /// Effects to apply when it is applied at its stack limit.
    on_overflow: List(&EFFECT_NAME),
    /// Effects to apply when its time runs out, but not when it is removed.
    on_expiry: List(&EFFECT_NAME),
    /// The template that it is made from. Its own lists add to the template's, and its other fields
    /// replace the template's.
    template: Name(&["template"]),
    /// The template's arguments, by name.
    with: Map(&Name(&["argument"]), &Any),
});

choice!(pub(super) CAPTURE, "capture" {
    /// `source.` names keep the value that they had at application.
    "Snapshot",
    /// `source.` names follow the source until it is gone.
    "Live",
});

record!(pub(super) STACKING, "a way of stacking" {
    /// The most stacks, up to 65,535. The default is 1.
    limit: Number,
    /// Which applications share an instance. The default is `Target`.
    by: Shape::Choice(&STACK_BY),
    /// What a further application does to the time left. The default is `Reset`.
    refresh: Shape::Choice(&REFRESH),
    /// Whether a further application starts the wait for the next tick again.
    reset_period: Boolean,
    /// What happens when the time runs out. The default is `All`.
    expiry: Shape::Choice(&EXPIRY),
    /// What an application at the limit does. The default is `Refresh`.
    overflow: Shape::Choice(&OVERFLOW),
});

choice!(pub(super) STACK_BY, "policy" {
    /// All on one target.
    "Target",
    /// All on one target from one source.
    "Source",
});

choice!(pub(super) REFRESH, "policy" {
    /// The time left becomes the new duration.
    "Reset",
    /// The time left stays.
    "Keep",
    /// The new duration is added.
    "Extend",
    /// The longer of the time left and the new duration.
    "Longest",
    /// The new duration plus what was left, up to this share of the new duration.
    "Carry(0.3)" => Number,
});

choice!(pub(super) EXPIRY, "policy" {
    /// The instance ends.
    "All",
    /// It loses one stack and starts its duration again.
    "OneStack",
    /// Each application is an instance with its own timers. At the limit, the one with the least
    /// time left ends.
    "Each",
});

choice!(pub(super) OVERFLOW, "policy" {
    /// All that any further application does, but add a stack.
    "Refresh",
    /// Nothing: it is refused.
    "Refuse",
    /// It ends the instance.
    "Consume",
});

record!(pub(super) MODIFIER, "a modifier" {
    /// The attribute, flag or enum that it acts on.
    attribute[!]: Name(&["attribute", "flag", "enum"]),
    /// How it acts. A flag or an enum takes only `Override`.
    op[!]: Shape::Choice(&OPERATOR),
    /// An amount, `true` or `false`, or an enum's value in quotes.
    value[!]: Amount,
    /// Channels run in rising order, each on the output of the one before. The default is 0.
    channel: Number,
    /// Among overrides the highest wins, then the one applied last. The default is 0.
    priority: Number,
    /// The group that it is a member of.
    group: Name(&["group"]),
    /// It counts only while the target has all of these tags.
    requires: TAGS,
    /// It counts only while the target has none of these tags.
    blocked_by: TAGS,
    /// It counts only if the source had all of these tags at application.
    source_requires: TAGS,
    /// It counts only if the source had none of these tags at application.
    source_blocked_by: TAGS,
    /// It counts only in reads for all of these tags, such as by an effect that has them.
    for_tags: TAGS,
    /// Multiplies the value by a factor read off `(level, factor)` points, or off a table's column.
    curve: POINTS,
    /// Stages that the value goes through, in order.
    pipeline: List(&Shape::Choice(&STAGE)),
    /// Fades the value over the effect's duration.
    decay: Shape::Record(&DECAY),
});

choice!(pub(super) OPERATOR, "operator" {
    /// Adds to the channel's input.
    "Add",
    /// Adds a share, summed with the others first: 0.2 is 20% more.
    "PercentAdd",
    /// Multiplies.
    "Mul",
    /// Replaces the channel's output.
    "Override",
});

record!(pub(super) CHANGE, "a change" {
    /// The target's pool, or the attribute whose base it moves.
    attribute[!]: Name(&["pool", "attribute"]),
    /// How far it moves it: negative for damage.
    by[!]: Amount,
    /// Multiplies the amount by a factor read off `(level, factor)` points, or off a table's column.
    curve: POINTS,
    /// Stages that the amount goes through, in order.
    pipeline: List(&Shape::Choice(&STAGE)),
    /// Fades the ticks over the effect's duration.
    decay: Shape::Record(&DECAY),
});

choice!(pub(super) STAGE, "stage" {
    /// Multiplies the running value.
    "Scale(1.5)" => Amount,
    /// Adds to the running value.
    "Add(10)" => Amount,
    /// Multiplies it by a factor that is linear between points, and flat beyond both ends.
    r#"Curve(of: "level", points: [(1, 1), (10, 2)])"# => Shape::Record(&CURVE),
    /// Fades it over the effect's duration.
    "Decay(shape: Linear)" => Shape::Record(&DECAY),
});

record!(CURVE, "a curve" {
    /// Where the curve is read, such as `"level"` or `"source.strength"`.
    of[!]: Amount,
    /// `(input, factor)` points by rising input, or a table's column.
    points[!]: POINTS,
});

record!(pub(super) DECAY, "a decay" {
    /// The way from the full value to the end value. The default is `Linear`.
    shape: Shape::Choice(&DECAY_SHAPE),
    /// What it fades to. The default is 0, but 1 as the `decay` of a `Mul`.
    end: Number,
});

choice!(pub(super) DECAY_SHAPE, "shape" {
    /// At a steady rate.
    "Linear",
    /// By the same share in each moment.
    "Exponential",
    /// Along a logarithm.
    "Logarithmic",
    /// Slowly at first.
    "EaseIn",
    /// Slowly at the end.
    "EaseOut",
    /// Slowly at both ends.
    "EaseInOut",
    /// Through these evenly spaced shares of the full value.
    "Samples([1, 0.8, 0])" => List(&Number),
});

record!(pub(super) STRATEGY, "a strategy" {
    /// The strategy's id, such as `"state.set"`.
    strategy[!]: Text,
    /// The state, tag or list that it acts on.
    key[!]: Text,
    /// A number, `true`, `false` or text. Here `3` is a whole number and `3.0` is not.
    value: Any,
    /// What takes the place of `value`, for a strategy that replaces.
    replacement: Any,
    /// Further values, for a strategy of the game's own.
    parameters: List(&Any),
});

record!(pub(super) COST, "a cost" {
    /// The source's pool that pays.
    pool[!]: POOL_NAME,
    /// How much. Bare names read the source, and a result under 0 costs nothing.
    amount[!]: Amount,
});

record!(pub(super) SHARED_COOLDOWN, "a shared cooldown" {
    /// Effects that give the same name share the cooldown, on each source.
    name[!]: Definition("cooldown"),
    /// The seconds for which this effect starts it. Bare names read the source.
    duration[!]: Amount,
});

record!(pub(super) KIND, "a kind of actor" {
    /// Its own bases, by stat: numbers, `true`, `false` or an enum's value in quotes.
    base: Map(&STAT, &Amount),
    /// Tags that it has from the start.
    tags: NEW_TAGS,
    /// Effects that it applies to itself at the start, in order.
    effects: List(&EFFECT_NAME),
});

record!(pub(super) TEMPLATE, "a template" {
    /// The arguments that each use must give.
    takes: List(&Definition("argument")),
    /// The arguments that a use may leave out, with their values.
    defaults: Map(&Definition("argument"), &Any),
    /// The effect. In any text, `$name` or `${name}` stands for an argument.
    effect[!]: Shape::Record(&EFFECT),
});

record!(pub(super) TABLE, "a table" {
    /// The CSV file, relative to this one.
    file[!]: Path,
    /// What its rows are. The default is `Points`.
    rows: Shape::Choice(&ROWS),
    /// The heading of the column of names, or of inputs. The default is `name`, or else the first.
    key: Text,
    /// The headings of columns that are only for people, such as notes.
    skip: List(&Text),
});

choice!(pub(super) ROWS, "kind of row" {
    /// Points of curves. The key column is the input, and each other is a curve: `table.column`.
    "Points",
    /// Effects made from this template. The key column is the name, and the others are arguments.
    r#"Effects("item")"# => Name(&["template"]),
    /// Kinds of actor. The key column is the name, and the others are `tags`, `effects` and bases.
    "Kinds",
});
