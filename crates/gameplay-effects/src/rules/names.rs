//! Finds what the names in one effect stand for.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use gameplay_stats::internals::{Bits, CellIndex, Compiler, Names, normalized};
use gameplay_stats::{NameKind, RuleIssueKind, RuleLocation};
use modifiers_magnitude::FormulaName;

use super::{
    Arg, ArgKind, Capture, EffectDef, EffectIndex, Name, On, Question, Rules, SelectorIndex, Who,
};

/// What an amount is for, which decides what its names read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// The value of a modifier on this stat, if the stat is known.
    Modifier(Option<CellIndex>),
    Change,
    /// A time that is worked out once, from the source as it is captured.
    Time,
    /// A cost, a cooldown or a number of charges, which sit on the source.
    Price,
    Trigger(On),
    /// The `when` of a priority in a fight. Bare names read the user, and `other.` its target.
    Priority,
    /// Any other amount of an application.
    Other,
}

/// The names that all effects share, and where each is mentioned.
pub(super) struct Vocabulary {
    pub(super) effects: Names,
    pub(super) cooldowns: Names,
    pub(super) callers: Names,
    /// Words that are an effect's name or a tag. What each is can be told only at the end.
    pub(super) selectors: Names,
    pub(super) mentions: Vec<(Mention, RuleLocation)>,
    pub(super) used_groups: Bits,
}

/// A place that looks for something, and deserves a warning if there is none.
#[derive(Clone, Copy)]
pub(super) enum Mention {
    /// A tag on an actor.
    Granted(u16),
    /// A tag on an effect.
    Describing(u16),
    /// A tag that a value is read for.
    ReadFor(u16),
    Effects(SelectorIndex),
    Cooldowns(SelectorIndex),
    /// A caller value that a listener reads.
    Event(u16),
    /// A change that can take an attribute past its `min` or its `max`.
    Bound(CellIndex, &'static str),
}

impl Vocabulary {
    pub(super) fn new() -> Self {
        Self {
            effects: Names::new(NameKind::Effect),
            cooldowns: Names::new(NameKind::Cooldown),
            callers: Names::new(NameKind::CallerValue),
            selectors: Names::new(NameKind::Tag),
            mentions: Vec::new(),
            used_groups: Bits::default(),
        }
    }
}

/// One effect being compiled.
pub(super) struct Scope<'a> {
    pub(super) compiler: &'a mut Compiler,
    pub(super) words: &'a mut Vocabulary,
    pub(super) def: &'a EffectDef,
    pub(super) args: Vec<Arg>,
    /// The names of the amount being compiled.
    pub(super) read: Vec<(Name, Box<str>)>,
    /// Whether a modifier decays.
    pub(super) fades: bool,
}

impl Scope<'_> {
    pub(super) fn bind(
        &mut self,
        name: &FormulaName,
        purpose: Purpose,
        at: &RuleLocation,
    ) -> Option<Name> {
        if let Purpose::Modifier(_) = purpose {
            self.compiler.refuse_momentary(name, "a modifier", at)?;
        }
        let on = if let Purpose::Trigger(on) = purpose { Some(on) } else { None };
        let mut only = |allowed: bool, place: &str| {
            if !allowed {
                self.compiler.invalid(at, format_args!("`{name}` has a meaning only in {place}"));
            }
            allowed.then_some(())
        };
        let bound = match (name.prefix(), name.name()) {
            _ if name.is_call() => {
                let place = "triggers and `changes`, so that asking about an effect draws no roll";
                only(on.is_some() || purpose == Purpose::Change, place)?;
                Name::Random
            }
            (None, "level") => Name::Level,
            (None | Some("base" | "max"), _) => Name::Cell(self.compiler.cell(name.as_str(), at)?),
            (Some("caller"), name) => {
                only(purpose != Purpose::Priority, "an effect")?;
                let number = self.caller(name, at)?;
                Name::Arg(self.arg(ArgKind::Caller, number, name, at)?)
            }
            (Some("this"), word @ ("stacks" | "share")) => {
                only(on.is_some(), "a trigger")?;
                if word == "stacks" { Name::Stacks } else { Name::Share }
            }
            (Some("this"), _) => {
                self.compiler.invalid(at, "there are only `this.stacks` and `this.share`");
                return None;
            }
            (Some("event"), name) => {
                let place = "a `Sent`, `Received` or `Dispel` trigger";
                only(on.is_some_and(|on| on.listens() || on == On::Dispel), place)?;
                let number = self.caller(name, at)?;
                self.words.mentions.push((Mention::Event(number), at.clone()));
                Name::Event(number)
            }
            (Some("moved"), name) => {
                let place = "an `Apply`, `Tick`, `Sent` or `Received` trigger";
                only(
                    on.is_some_and(|on| on.listens() || matches!(on, On::Apply | On::Tick)),
                    place,
                )?;
                self.moved(name, on.is_some_and(On::listens), at)?
            }
            (Some("other"), name) => {
                only(
                    on.is_some_and(has_other) || purpose == Purpose::Priority,
                    "a `Sent`, `Received`, `Remove` or `Dispel` trigger",
                )?;
                self.question(Who::Other, name, at)
                    .unwrap_or_else(|| self.compiler.cell(name, at).map(Name::Other))?
            }
            (Some("source"), name) => self
                .question(Who::Source, name, at)
                .unwrap_or_else(|| self.source_cell(name, purpose, at))?,
            (Some("target"), name) if purpose == Purpose::Priority => {
                self.compiler
                    .invalid(at, format_args!("a priority reads its target as `other.{name}`"));
                return None;
            }
            _ => self.question(Who::Target, name.as_str(), at).unwrap_or_else(|| {
                let known = match purpose {
                    Purpose::Modifier(_) => &PREFIXES[..4],
                    Purpose::Trigger(_) => &PREFIXES[..],
                    Purpose::Priority => &PREFIXES[..12],
                    _ => &PREFIXES[..11],
                };
                self.compiler.unknown_prefix(name, known, at);
                None
            })?,
        };
        if let (Name::Cell(cell) | Name::Live { cell, .. }, Purpose::Modifier(Some(stat))) =
            (bound, purpose)
        {
            self.compiler.depend(stat, cell, Some(at));
        }
        Some(bound)
    }

    /// `None` if `text` is not of the form `has.TAG`, `mine.left.TAG` and so on.
    fn question(&mut self, who: Who, text: &str, at: &RuleLocation) -> Option<Option<Name>> {
        let (mine, text) = text.strip_prefix("mine.").map_or((false, text), |rest| (true, rest));
        let (question, word) = match text.split_once('.') {
            Some(("stacks", word)) => (Question::Stacks, word),
            Some(("left", word)) => (Question::Left, word),
            Some(("level", word)) => (Question::Level, word),
            _ if mine => {
                self.compiler.invalid(at, "`mine.` goes before `stacks.`, `left.` or `level.`");
                return Some(None);
            }
            Some(("cooldown", word)) => (Question::Cooldown, word),
            Some(("recharges", word)) => (Question::Recharges, word),
            Some(("has", tag)) => {
                return Some(self.tag(tag, Mention::Granted, at).map(|tag| Name::Has(who, tag)));
            }
            _ => return None,
        };
        let mention = match question {
            Question::Cooldown | Question::Recharges => Mention::Cooldowns,
            _ => Mention::Effects,
        };
        Some(self.selector(word, mention, at).map(|of| Name::Ask { who, question, mine, of }))
    }

    fn source_cell(&mut self, name: &str, purpose: Purpose, at: &RuleLocation) -> Option<Name> {
        let cell = self.compiler.cell(name, at)?;
        let kind = match purpose {
            Purpose::Price | Purpose::Priority => return Some(Name::Cell(cell)),
            Purpose::Modifier(_) | Purpose::Time => ArgKind::Source,
            _ => ArgKind::SourceForAmounts,
        };
        let arg = self.arg(kind, cell.0, name, at)?;
        let is_live = self.def.capture == Capture::Live && purpose != Purpose::Time;
        Some(if is_live { Name::Live { arg, cell } } else { Name::Arg(arg) })
    }

    fn moved(&mut self, name: &str, listens: bool, at: &RuleLocation) -> Option<Name> {
        let stat = self.compiler.stat(name, at)?;
        let stats = self.compiler.stats();
        if !listens && self.def.changes.iter().all(|own| stats.find(&own.attribute) != Some(stat)) {
            let message = format_args!(
                "this is always 0, because the effect's own `changes` do not move `{name}`"
            );
            self.compiler.doubt(at, message);
        }
        Some(Name::Moved(stat))
    }

    /// Numbers an argument.
    pub(super) fn arg(
        &mut self,
        kind: ArgKind,
        number: u16,
        name: &str,
        at: &RuleLocation,
    ) -> Option<u16> {
        let (name, tags) = (normalized(name).into(), [].into());
        let arg = Arg { kind, number, name, tags, inherits: false, key: 0 };
        let index = self.args.iter().position(|own| own.is_twin(&arg)).unwrap_or(self.args.len());
        if index == Rules::MAX_CAPTURES {
            too_many_args(self.compiler, at);
            return None;
        } else if index == self.args.len() {
            self.args.push(arg);
        }
        Some(index as u16)
    }

    pub(super) fn caller(&mut self, name: &str, at: &RuleLocation) -> Option<u16> {
        number(self.compiler, &mut self.words.callers, name, "caller values", at)
    }

    pub(super) fn cooldown(&mut self, name: &str, at: &RuleLocation) -> Option<u16> {
        number(self.compiler, &mut self.words.cooldowns, name, "cooldowns", at)
    }

    pub(super) fn selector(
        &mut self,
        word: &str,
        mention: fn(SelectorIndex) -> Mention,
        at: &RuleLocation,
    ) -> Option<SelectorIndex> {
        let what = "names and tags that are looked for";
        let index =
            SelectorIndex(number(self.compiler, &mut self.words.selectors, word, what, at)?);
        self.words.mentions.push((mention(index), at.clone()));
        Some(index)
    }

    pub(super) fn effect(&mut self, name: &str, at: &RuleLocation) -> Option<EffectIndex> {
        let effect = self.words.effects.find(name);
        if effect.is_none() && !self.compiler.is_full() {
            self.compiler.error(at, RuleIssueKind::Unknown(self.words.effects.unknown(name)));
        }
        effect.map(EffectIndex)
    }

    pub(super) fn effects(
        &mut self,
        names: &[String],
        field: &'static str,
        at: &RuleLocation,
    ) -> Box<[EffectIndex]> {
        let names = names.iter().enumerate();
        names.filter_map(|(index, name)| self.effect(name, &at.item(field, index))).collect()
    }

    /// Numbers tags that are looked for.
    pub(super) fn tested(
        &mut self,
        names: &[String],
        mention: fn(u16) -> Mention,
        field: &'static str,
        at: &RuleLocation,
    ) -> Box<[u16]> {
        let names = names.iter().enumerate();
        names.filter_map(|(index, name)| self.tag(name, mention, &at.item(field, index))).collect()
    }

    /// Numbers tags that something has, and adds their parents.
    pub(super) fn with_parents(
        &mut self,
        names: &[String],
        field: &'static str,
        at: &RuleLocation,
    ) -> Box<[u16]> {
        let mut tags = Vec::new();
        for (index, name) in names.iter().enumerate() {
            if let Some(tag) = self.compiler.tag(name, &at.item(field, index)) {
                tags.extend_from_slice(self.compiler.lineage(tag));
            }
        }
        tags.sort_unstable();
        tags.dedup();
        tags.into()
    }

    fn tag(&mut self, name: &str, mention: fn(u16) -> Mention, at: &RuleLocation) -> Option<u16> {
        let tag = self.compiler.tag(name, at)?;
        self.words.mentions.push((mention(tag), at.clone()));
        Some(tag)
    }
}

/// Those of modifiers come first, and those of triggers last.
const PREFIXES: [&str; 15] = [
    "source",
    "base",
    "max",
    "caller",
    "has",
    "stacks",
    "left",
    "level",
    "mine",
    "cooldown",
    "recharges",
    "other",
    "this",
    "event",
    "moved",
];

pub(super) fn has_other(on: On) -> bool {
    matches!(on, On::Sent | On::Received | On::Remove | On::Dispel)
}

pub(super) fn too_many_args(compiler: &mut Compiler, at: &RuleLocation) {
    let limit = Rules::MAX_CAPTURES;
    let what = "values of the source and the caller";
    compiler
        .invalid(at, format_args!("an effect and its triggers can read at most {limit} {what}"));
}

fn number(
    compiler: &mut Compiler,
    names: &mut Names,
    name: &str,
    what: &str,
    at: &RuleLocation,
) -> Option<u16> {
    names.find(name).or_else(|| {
        compiler.has_room(names.count(), what, at)?;
        Some(names.insert(name).unwrap_or_else(|known| known))
    })
}
