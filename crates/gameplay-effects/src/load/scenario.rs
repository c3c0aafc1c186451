//! Reads a syntax tree into a scenario's actors and steps.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::time::Duration;

use gameplay_stats::{NameKind, StatKind, Stats, UnknownName};
use hashbrown::HashMap;

use super::include::{Walk, field};
use super::limits;
use super::problem::{Problem, Quoted};
use super::reader::{Fields, Name, Reader};
use super::rules::{self, Definitions};
use super::source::Span;
use super::syntax::{Node, Value};
use super::words::Variant;
use crate::Rules;
use crate::scenario::script::{Action, Actor, Expectation, Literal, Script, Step};

const FIELDS: &[&str] = &["rules", "actors", "steps", "version"];
const STEPS: &[&str] =
    &["Apply", "Advance", "Expect", "ExpectStacks", "SetBase", "Remove", "Despawn", "SaveAndLoad"];

/// Whether `node` has a field that only a scenario has.
pub(super) fn is_scenario(node: &Node<'_>) -> bool {
    FIELDS.iter().any(|&name| name != "version" && field(node, name).is_some())
}

/// Whether `node` has a field that only rules have.
pub(super) fn has_rules(node: &Node<'_>) -> bool {
    rules::FIELDS.iter().any(|&name| name != "version" && field(node, name).is_some())
}

impl Walk<'_> {
    pub(super) fn scenario<'n>(&mut self, node: &'n Node<'n>) -> Option<(Rules, Script)> {
        if has_rules(node) && !is_scenario(node) {
            let start = node.span.first(&self.reader.sources);
            let help =
                "a scenario is `(rules: (include: [\"rules.ron\"]), actors: {...}, steps: [...])`";
            return self.gap(Problem::error(start, "expected a scenario, found rules").help(help));
        }
        let fields = self.reader.fields(node, "a scenario", FIELDS);
        if let Some(rules) = fields.get("rules")
            && self.version_is_known(rules)
        {
            if let Value::Text(path) = &rules.value {
                let help = format!("write `rules: (include: [{path:?}])`");
                self.reader.has_gaps = true;
                self.reader.mismatch::<()>(rules, "a set of rules", Some(help));
            } else {
                self.rules(rules);
            }
        }
        let rules = self.build();
        let mut cast = Cast {
            defined: &self.draft.defined,
            rules: rules.as_ref(),
            names: Vec::new(),
            actors: Vec::new(),
            numbers: HashMap::new(),
            despawned: HashMap::new(),
            elapsed: Duration::ZERO,
        };
        for (name, node) in self.reader.map(&fields, "actors") {
            if cast.names.len() == limits::ACTORS {
                let message = format!("a scenario has at most {} actors", limits::ACTORS);
                return self.gap(Problem::error(name.span, message));
            }
            cast.define(&mut self.reader, name, node);
        }
        let steps = self.reader.items(&fields, "steps", |reader, node| cast.step(reader, node));
        let script = Script { actors: cast.actors, steps };
        Some((rules?, script))
    }
}

/// What a step may name.
struct Cast<'a> {
    defined: &'a Definitions,
    rules: Option<&'a Rules>,
    names: Vec<String>,
    /// Complete only if there is no error.
    actors: Vec<Actor>,
    numbers: HashMap<String, usize>,
    /// The step that despawned each actor who is gone by now.
    despawned: HashMap<usize, Span>,
    elapsed: Duration,
}

impl Cast<'_> {
    fn define<'n>(&mut self, reader: &mut Reader, name: Name, node: &'n Node<'n>) {
        let fields = reader.fields(node, "an actor", &["base", "tags"]);
        let bases = reader.map(&fields, "base").into_iter();
        let bases: Vec<_> =
            bases.filter_map(|(stat, node)| self.base(reader, stat, node)).collect();
        let tags = reader.items(&fields, "tags", |reader, node| self.tag(reader, node));
        self.numbers.insert(name.text.clone(), self.names.len());
        self.names.push(name.text.clone());
        let Some(rules) = self.rules else { return };
        let mut stats = Stats::new(rules.stats());
        let made = stats.edit(|edit| {
            edit.fill_pools();
            bases.iter().try_for_each(|(stat, value)| edit.set_base(stat, value))?;
            tags.iter().try_for_each(|tag| edit.add_tag(tag).map(drop))
        });
        match made {
            Ok(()) => self.actors.push(Actor { name: name.text, stats }),
            Err(error) => reader.report(Problem::error(name.span, error.to_string())),
        }
    }

    fn step<'n>(&mut self, reader: &mut Reader, node: &'n Node<'n>) -> Option<Step> {
        let step = reader.variant(node, "step", STEPS)?;
        let action = match step.name {
            "Apply" => self.apply(reader, &step),
            "Advance" => self.advance(reader, &step),
            "Expect" => self.expect(reader, &step),
            "ExpectStacks" => self.expect_stacks(reader, &step),
            "SetBase" => self.set_base(reader, &step),
            "Remove" => self.remove(reader, &step),
            "Despawn" => self.despawn(reader, &step),
            _ => reader.bare(&step, Action::SaveAndLoad),
        };
        Some(Step { span: node.span, action: action? })
    }

    fn apply(&self, reader: &mut Reader, step: &Variant<'_>) -> Option<Action> {
        let node = reader.arguments(step, r#"Apply(effect: "poison", target: "hero")"#)?;
        let known = &["effect", "target", "source", "level", "caller", "refused"];
        let fields = reader.fields(node, "`Apply`", known);
        let refused = reader.optional(&fields, "refused", Reader::boolean);
        let (effect, target, source) = self.parties(reader, &fields);
        let level = reader.optional(&fields, "level", Reader::number).unwrap_or(1.0);
        let (effect, given) = (effect?, reader.map(&fields, "caller"));
        let read: Vec<_> = self.rules?.caller_values(&effect).ok()?.collect();
        let mut unset = read.clone();
        let mut caller = Vec::new();
        for (name, node) in given {
            if !read.contains(&name.text.as_str()) {
                let unknown =
                    UnknownName::new(NameKind::CallerValue, &name.text, read.iter().copied());
                unset.retain(|&wanted| Some(wanted) != unknown.nearest());
                reader.report(
                    Problem::unknown(name.span, &unknown).label("the effect does not read it"),
                );
            }
            unset.retain(|&wanted| wanted != name.text);
            caller.extend(reader.number(node).map(|value| (name.text, value)));
        }
        if let Some(name) = unset.first() {
            let message =
                format!("{} reads `caller.{name}`, which this step does not set", Quoted(&effect));
            reader.report(
                Problem::error(step.span, message).help(format!("add `caller: {{\"{name}\": 1}}`")),
            );
        }
        Some(Action::Apply { effect, target: target?, source, level, caller, refused })
    }

    fn remove(&self, reader: &mut Reader, step: &Variant<'_>) -> Option<Action> {
        let node = reader.arguments(step, r#"Remove(effect: "poison", target: "hero")"#)?;
        let fields = reader.fields(node, "`Remove`", &["effect", "target", "source"]);
        let (effect, target, source) = self.parties(reader, &fields);
        Some(Action::Remove { effect: effect?, target: target?, source })
    }

    fn expect_stacks(&self, reader: &mut Reader, step: &Variant<'_>) -> Option<Action> {
        let example = r#"ExpectStacks(effect: "poison", target: "hero", value: 2)"#;
        let node = reader.arguments(step, example)?;
        let fields =
            reader.fields(node, "`ExpectStacks`", &["effect", "target", "source", "value"]);
        let (effect, target, source) = self.parties(reader, &fields);
        let value =
            reader.required(&fields, "value", |reader, node| reader.whole(node, 0..=u32::MAX));
        Some(Action::ExpectStacks { effect: effect?, target: target?, source, value: value? })
    }

    /// The effect, target and source of a step.
    fn parties(
        &self,
        reader: &mut Reader,
        fields: &Fields<'_>,
    ) -> (Option<String>, Option<usize>, Option<usize>) {
        let effect = reader.required(fields, "effect", Reader::name);
        (
            effect.and_then(|name| self.known(reader, NameKind::Effect, name)),
            reader.required(fields, "target", |reader, node| self.actor(reader, node)),
            reader.optional(fields, "source", |reader, node| self.actor(reader, node)),
        )
    }

    fn advance(&mut self, reader: &mut Reader, step: &Variant<'_>) -> Option<Action> {
        let node = reader.argument(step, "Advance(1.5)")?;
        let seconds = reader.number(node)?;
        let end =
            Duration::try_from_secs_f64(seconds).ok().and_then(|by| by.checked_add(self.elapsed));
        if let Some(end) = end.filter(|&end| end <= limits::SCENARIO_TIME) {
            self.elapsed = end;
            return Some(Action::AdvanceTo(end));
        }
        let message = if seconds < 0.0 {
            "time cannot run backwards".into()
        } else {
            format!("a scenario lasts at most {} seconds", limits::SCENARIO_TIME.as_secs())
        };
        reader.report(Problem::error(node.span, message));
        None
    }

    fn expect(&self, reader: &mut Reader, step: &Variant<'_>) -> Option<Action> {
        let node =
            reader.arguments(step, r#"Expect(target: "hero", attribute: "health", value: 90)"#)?;
        let fields = reader.fields(
            node,
            "`Expect`",
            &["target", "attribute", "value", "within", "for_tags"],
        );
        let target = reader.required(&fields, "target", |reader, node| self.actor(reader, node));
        let stat = reader.required(&fields, "attribute", Reader::name);
        let stat = stat.and_then(|name| self.known(reader, NameKind::Stat, name));
        let value = reader.required(&fields, "value", |reader, node| {
            let value = reader.literal(node)?;
            self.suits(reader, stat.as_deref()?, &value, node.span).map(|()| value)
        });
        let within = reader.optional(&fields, "within", |reader, node| {
            let within = reader.number(node)?;
            if within < 0.0 {
                reader.report(Problem::error(node.span, "a tolerance cannot be negative"));
            }
            Some(within)
        });
        let for_tags = reader.items(&fields, "for_tags", |reader, node| self.tag(reader, node));
        Some(Action::Expect(Expectation {
            target: target?,
            stat: stat?,
            value: value?,
            within,
            for_tags,
        }))
    }

    fn set_base(&self, reader: &mut Reader, step: &Variant<'_>) -> Option<Action> {
        let node = reader
            .arguments(step, r#"SetBase(target: "hero", attribute: "strength", value: 12)"#)?;
        let fields = reader.fields(node, "`SetBase`", &["target", "attribute", "value"]);
        let target = reader.required(&fields, "target", |reader, node| self.actor(reader, node));
        let stat = reader.required(&fields, "attribute", Reader::name);
        let value = reader.required(&fields, "value", |_, node| Some(node));
        let (stat, value) = self.base(reader, stat?, value?)?;
        Some(Action::SetBase { target: target?, stat, value })
    }

    fn despawn(&mut self, reader: &mut Reader, step: &Variant<'_>) -> Option<Action> {
        let node = reader.argument(step, r#"Despawn("orc")"#)?;
        let actor = self.actor(reader, node)?;
        self.despawned.insert(actor, step.span);
        Some(Action::Despawn(actor))
    }

    fn base(&self, reader: &mut Reader, stat: Name, node: &Node<'_>) -> Option<(String, Literal)> {
        let span = stat.span;
        let (stat, value) = (self.known(reader, NameKind::Stat, stat), reader.literal(node));
        let (stat, value) = (stat?, value?);
        if self.rules?.stats().kind(&stat) == Ok(StatKind::Pool) {
            let problem =
                Problem::error(span, format!("{} is a pool, and has no base", Quoted(&stat)));
            reader
                .report(problem.help("set what its max reads, or apply an effect that changes it"));
            return None;
        }
        self.suits(reader, &stat, &value, node.span).map(|()| (stat, value))
    }

    /// Checks that `stat` can have `value`.
    fn suits(&self, reader: &mut Reader, stat: &str, value: &Literal, span: Span) -> Option<()> {
        let rules = self.rules?.stats();
        let problem = match (rules.kind(stat).ok()?, value) {
            (StatKind::Enum, Literal::Variant(name)) => {
                if rules.variants(stat).ok()?.any(|known| known == name) {
                    return Some(());
                }
                Problem::unknown(
                    span,
                    &UnknownName::new(NameKind::Variant, name, rules.variants(stat).ok()?),
                )
            }
            (StatKind::Attribute | StatKind::Pool, Literal::Flag(_)) => Problem::error(
                span,
                format!("expected a number, since {} is not a flag", Quoted(stat)),
            ),
            (StatKind::Enum, _) => Problem::error(
                span,
                format!("expected a value of the enum {}, in quotes", Quoted(stat)),
            ),
            (_, Literal::Variant(_)) => {
                Problem::error(span, "expected a number, found text in quotes")
                    .help("a formula is not allowed here; write a number without quotes")
            }
            _ => return Some(()),
        };
        reader.report(problem);
        None
    }

    fn known(&self, reader: &mut Reader, kind: NameKind, name: Name) -> Option<String> {
        if reader.has_gaps || reader.problems.is_full() {
            return None;
        }
        let found = self.defined.require(kind, &name.text);
        found.map_err(|unknown| reader.report(Problem::unknown(name.span, &unknown))).ok()?;
        Some(name.text)
    }

    fn tag(&self, reader: &mut Reader, node: &Node<'_>) -> Option<String> {
        let name = reader.name(node)?;
        let found = self.rules?.stats().tag(&name.text);
        found.map_err(|unknown| reader.report(Problem::unknown(name.span, &unknown))).ok()?;
        Some(name.text)
    }

    fn actor(&self, reader: &mut Reader, node: &Node<'_>) -> Option<usize> {
        let name = reader.name(node)?;
        let Some(&actor) = self.numbers.get(&name.text) else {
            let unknown = UnknownName::new(
                NameKind::Actor,
                &name.text,
                self.names.iter().map(String::as_str),
            );
            let problem =
                Problem::unknown(name.span, &unknown).help("list it in the scenario's `actors`");
            reader.report(problem.suggest(unknown.nearest()));
            return None;
        };
        let Some(&step) = self.despawned.get(&actor) else { return Some(actor) };
        let message = format!("{} is gone by this step", Quoted(&name.text));
        reader.report(Problem::error(node.span, message).related(step, "despawned here"));
        None
    }
}

impl Reader {
    fn literal(&mut self, node: &Node<'_>) -> Option<Literal> {
        match &node.value {
            Value::Word(word @ ("true" | "false")) => Some(Literal::Flag(*word == "true")),
            Value::Text(text) => Some(Literal::Variant(text.to_string())),
            _ => self.number(node).map(Literal::Number),
        }
    }
}
