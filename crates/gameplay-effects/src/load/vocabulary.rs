//! The words and prefixes that formulas have in a rules file, with their meanings.

use super::format::STAT_KINDS;

/// A function, an operator or a fixed name in formulas.
#[derive(Debug)]
#[non_exhaustive]
pub struct Word {
    /// The word.
    pub name: &'static str,
    /// One way to write it. A function's has parentheses.
    pub example: &'static str,
    /// What it gives, in Markdown.
    pub doc: &'static str,
}

/// What can stand before a dot in a formula's name.
#[derive(Debug)]
#[non_exhaustive]
pub struct Prefix {
    /// The prefix, without its dot.
    pub name: &'static str,
    /// The kinds of name that can follow it.
    pub kinds: &'static [&'static str],
    /// The prefixes that can follow it.
    pub then: &'static [&'static str],
    /// What the whole name reads, in Markdown.
    pub doc: &'static str,
}

const fn word(name: &'static str, example: &'static str, doc: &'static str) -> Word {
    Word { name, example, doc }
}

/// Every function, operator word and fixed name.
#[rustfmt::skip]
pub static WORDS: &[Word] = &[
    word("level", "level", "The application's level, 1 unless given."),
    word("min", "min(a, b)", "The least of two or more values."),
    word("max", "max(a, b)", "The greatest of two or more values."),
    word("clamp", "clamp(x, low, high)", "`x`, kept from `low` to `high`."),
    word("abs", "abs(x)", "`x` without its sign."),
    word("floor", "floor(x)", "`x` rounded down."),
    word("ceil", "ceil(x)", "`x` rounded up."),
    word("round", "round(x)", "`x` rounded to the nearest whole number, and halves away from zero."),
    word("sqrt", "sqrt(x)", "The square root of `x`."),
    word("pow", "pow(x, y)", "`x` to the power of `y`."),
    word("exp", "exp(x)", "e to the power of `x`."),
    word("ln", "ln(x)", "The natural logarithm of `x`."),
    word("if", "if(condition, yes, no)", "`yes` unless `condition` is 0. Only one of the two is worked out."),
    word("not", "not(a)", "1 if `a` is 0, and otherwise 0."),
    word("and", "and", "1 if neither side is 0. The right side is worked out only if needed."),
    word("or", "or", "1 unless both sides are 0. The right side is worked out only if needed."),
    word("pick", "pick(n, first, second)", "The `n`th value from 1, with `n` rounded down and kept within the list."),
    word("curve", "curve(1, 10, 5, 30, x)", "The line through pairs of an input and an output, read at `x`. It is flat beyond both ends."),
    word("random", "random()", "A roll from 0 up to 1. Only in triggers and `changes`."),
    word("this.stacks", "this.stacks", "In a trigger, this instance's stacks."),
    word("this.share", "this.share", "In a trigger, the share of a period that a partial tick covers, and otherwise 1."),
];

const OF_ACTOR: &[&str] =
    &["base", "max", "has", "stacks", "left", "level", "mine", "cooldown", "recharges"];
const EFFECTS: &[&str] = &["effect", "tag"];
const COOLDOWNS: &[&str] = &["effect", "cooldown", "tag"];

const fn prefix(name: &'static str, kinds: &'static [&'static str], doc: &'static str) -> Prefix {
    Prefix { name, kinds, then: &[], doc }
}

/// Every prefix.
#[rustfmt::skip]
pub static PREFIXES: &[Prefix] = &[
    Prefix { then: OF_ACTOR, ..prefix("source", STAT_KINDS, "Reads the actor who applied the effect.") },
    Prefix { then: OF_ACTOR, ..prefix("other", STAT_KINDS, "In a trigger that has an `Other`, reads that actor.") },
    Prefix { then: &["stacks", "left", "level"], ..prefix("mine", &[], "Counts only the effects that this effect's source applied.") },
    prefix("base", &["attribute", "flag", "enum"], "An attribute before its modifiers."),
    prefix("max", &["pool"], "A pool's max."),
    prefix("caller", &["caller value"], "A number that is given with the application."),
    prefix("event", &["caller value"], "In a listener, a `caller` value of the application that it heard; 0 if that has none."),
    prefix("moved", &["pool", "attribute"], "How far the `changes` of an application or tick really moved a stat: negative for damage."),
    prefix("has", &["tag"], "1 if the actor has the tag."),
    prefix("stacks", EFFECTS, "The sum of the stacks of the actor's effects with this name or tag."),
    prefix("left", EFFECTS, "The most seconds left among the actor's effects with this name or tag."),
    prefix("level", EFFECTS, "The highest level among the actor's effects with this name or tag."),
    prefix("cooldown", COOLDOWNS, "The seconds until the next recharge of this cooldown ends."),
    prefix("recharges", COOLDOWNS, "How many recharges of this cooldown are queued."),
    prefix("this", &[], "In a trigger, this instance: `this.stacks` or `this.share`."),
];

/// The length of the prefixes at the start of `name`, and the kinds of name that can follow them.
pub(crate) fn split_name(name: &str) -> (usize, &'static [&'static str]) {
    let (mut length, mut last) = (0, None::<&Prefix>);
    while let Some((first, _)) = name[length..].split_once('.')
        && last.is_none_or(|last| last.then.contains(&first))
        && let Some(prefix) = PREFIXES.iter().find(|prefix| prefix.name == first)
    {
        (length, last) = (length + first.len() + 1, Some(prefix));
    }
    let bare = &["attribute", "pool", "flag", "enum", "formula", "enum value"];
    (length, last.map_or(bare, |last| last.kinds))
}
