//! Kinds of actor: the bases, tags and effects that an actor starts with.

use alloc::string::String;
use alloc::vec::Vec;

use gameplay_stats::internals::{Compiler, Names, setters};
use gameplay_stats::{
    Amount, NameKind, NameOrId, RuleIssueKind, RuleLocation, StatError, StatKind, StatValue,
    StatsEdit, UnknownName,
};

use super::{Effect, EffectId, Rules};

/// What every actor of one kind starts with. [`Effects::init_actor`](crate::Effects::init_actor)
/// gives it to an actor.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KindDef {
    base: Vec<(String, Amount)>,
    tags: Vec<String>,
    pub(crate) effects: Vec<String>,
}

impl KindDef {
    /// A kind that is as the rules make any actor.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the base of a stat with a number, a `bool`, or the name of an enum's value.
    #[must_use]
    pub fn base(mut self, stat: impl Into<String>, value: impl Into<Amount>) -> Self {
        self.base.push((stat.into(), value.into()));
        self
    }

    setters! {
        /// Tags that it has until the game removes them.
        tags: list String,
        /// Effects that it applies to itself, in order.
        effects: list String,
    }

    /// Gives an actor the bases and the tags, and fills its pools under them.
    pub(crate) fn write(&self, edit: &mut StatsEdit<'_>) -> Result<(), StatError> {
        edit.fill_pools();
        self.base.iter().try_for_each(|(stat, value)| edit.set_base(stat, stat_value(value)))?;
        self.tags.iter().try_for_each(|tag| edit.add_tag(tag).map(drop))
    }
}

/// Gives an actor a kind's bases and tags, and returns the effects that it has yet to apply.
///
/// # Errors
/// If the rules have no such kind.
pub fn write_kind<'r>(
    rules: &'r Rules,
    kind: &str,
    edit: &mut StatsEdit<'_>,
) -> Result<&'r [String], StatError> {
    let kind = rules.0.kinds.find(kind)?;
    kind.write(edit).map(|()| &kind.effects[..])
}

fn stat_value(value: &Amount) -> StatValue<'_> {
    match value {
        Amount::Number(number) => StatValue::Number(*number),
        Amount::Formula(name) => StatValue::Variant(name),
        _ => StatValue::Number(f64::NAN),
    }
}

/// The kinds of a set of rules, checked.
pub(crate) struct Kinds {
    names: Names,
    defs: Vec<KindDef>,
}

impl Kinds {
    /// Checks all but the kinds' effects, and declares their tags.
    pub(super) fn declare(compiler: &mut Compiler, written: Vec<(String, KindDef)>) -> Self {
        let mut kinds = Self { names: Names::new(NameKind::Kind), defs: Vec::new() };
        for (name, def) in written {
            let at = RuleLocation::new(NameKind::Kind, &name);
            if compiler.has_room(kinds.names.count(), "kinds", &at).is_none() {
                break;
            } else if kinds.names.insert(&name).is_err() {
                compiler.error(&at, RuleIssueKind::Duplicate { name, first: NameKind::Kind });
                continue;
            }
            for (index, (stat, value)) in def.base.iter().enumerate() {
                check_base(compiler, stat, value, &at.item("base", index));
            }
            for (index, tag) in def.tags.iter().enumerate() {
                compiler.tag(tag, &at.item("tags", index));
            }
            kinds.defs.push(def);
        }
        kinds
    }

    /// Checks that each starting effect exists, and can be applied with nothing given.
    pub(super) fn check_effects(&self, compiler: &mut Compiler, names: &Names, effects: &[Effect]) {
        for (def, kind) in self.defs.iter().zip(0..) {
            let at = RuleLocation::new(NameKind::Kind, self.names.name(kind));
            for (index, name) in def.effects.iter().enumerate() {
                let at = at.item("effects", index);
                match names
                    .find(name)
                    .map(|found| effects[usize::from(found)].caller_values().next())
                {
                    None if compiler.is_full() => return,
                    None => compiler.error(&at, RuleIssueKind::Unknown(names.unknown(name))),
                    Some(Some(value)) => compiler.invalid(
                        &at,
                        format_args!("`{name}` reads `caller.{value}`, which a kind cannot give"),
                    ),
                    Some(None) => {}
                }
            }
        }
    }

    pub(crate) fn find(&self, name: &str) -> Result<&KindDef, UnknownName> {
        Ok(&self.defs[usize::from(self.names.resolve(NameOrId::<EffectId>::Name(name))?)])
    }
}

fn check_base(
    compiler: &mut Compiler,
    stat: &str,
    value: &Amount,
    at: &RuleLocation,
) -> Option<f64> {
    let kinds = [StatKind::Attribute, StatKind::Flag, StatKind::Enum];
    let needed = "a stat with a base; for a pool, set what its max reads";
    let index = compiler.stat_among(stat, &kinds, needed, at)?;
    let at = at.field("value");
    match (compiler.kind(index) == StatKind::Enum, stat_value(value)) {
        (true, StatValue::Variant(name)) => return compiler.variant(index, name, &at),
        (false, StatValue::Number(number)) => return compiler.finite(number, &at),
        (true, _) => compiler.invalid(&at, format_args!("expected a value of the enum `{stat}`")),
        (false, _) => {
            compiler.invalid(&at, format_args!("expected a number for `{stat}`, found text"));
        }
    }
    None
}

impl Rules {
    /// The names of the kinds of actor, in the order of definition.
    pub fn kinds(&self) -> impl ExactSizeIterator<Item = &str> {
        let names = &self.0.kinds.names;
        (0..names.count()).map(|index| names.name(index))
    }
}
