//! Reads a syntax tree into a scenario's actors and steps.

mod fight;

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::mem;
use core::time::Duration;

use gameplay_stats::{NameKind, StatKind, Stats, UnknownName};
use hashbrown::HashMap;
use rules_syntax::internals::{Chosen, Fields, Name, Node, Problem, Quoted, Span, Value};

use super::script::{Action, Actor, Expectation, Literal, Script, Step};
use super::{format as described, limits};
use crate::load::{
    Definitions, Load, Reader, choose, has_rules, is_scenario, number, unknown, whole,
};
use crate::{CastPhase, KindDef, Rules};

pub(super) fn scenario<'n>(load: &mut Load<'n>, node: &'n Node<'n>) -> Option<(Rules, Script)> {
    if has_rules(node) && !is_scenario(node) {
        let start = node.span.first(&load.reader.sources);
        let help =
            "a scenario is `(rules: (include: [\"rules.ron\"]), actors: {...}, steps: [...])`";
        return load
            .reader
            .gap(Problem::error(start, "expected a scenario, found rules").help(help));
    }
    let fields = load.reader.fields(node, &described::SCENARIO);
    if let Some(rules) = fields.get("rules")
        && load.version_is_known(rules)
    {
        if let Value::Text(path) = &rules.value {
            let help = format!("write `rules: (include: [{path:?}])`");
            load.reader.has_gaps = true;
            load.reader.mismatch::<()>(rules, "a set of rules", Some(help));
        } else {
            load.gather(rules);
        }
    }
    let actors = load.reader.map(&fields, "actors");
    if let Some((name, _)) = actors.get(limits::ACTORS) {
        let message = format!("a scenario has at most {} actors", limits::ACTORS);
        return load.reader.gap(Problem::error(name.span, message));
    }
    let actors = actors.into_iter().map(|(name, node)| {
        let fields = load.reader.fields(node, &described::ACTOR);
        (name, fight::entries(load, &fields), fields)
    });
    let actors: Vec<_> = actors.collect();
    let rules = load.build();
    let reader = &mut load.reader;
    let mut scope = Scope {
        defined: &load.defined,
        rules: rules.as_ref(),
        names: Vec::new(),
        teams: Vec::new(),
        starts: Vec::new(),
        actors: Vec::new(),
        numbers: HashMap::new(),
        despawned: HashMap::new(),
        elapsed: Duration::ZERO,
        has_fight: false,
    };
    for (name, entries, fields) in actors {
        scope.define(reader, name, fields, &entries);
    }
    let steps = reader.items(&fields, "steps", |reader, node| scope.step(reader, node));
    let seed = reader.field(&fields, "seed", |reader, node| whole(reader, node, 0..=u64::MAX));
    let runs = reader.field(&fields, "runs", |reader, node| whole(reader, node, 1..=limits::RUNS));
    let limits = reader.items(&fields, "limits", |reader, node| scope.limit(reader, node));
    scope.warn_of_idle_priorities(reader);
    let Scope { mut actors, teams, starts, .. } = scope;
    for index in 0..actors.len() {
        let actor = &actors[index];
        let mut nearest: Vec<_> =
            (0..actors.len()).filter(|_| !actor.priorities.is_empty()).collect();
        nearest.sort_by(|&a, &b| actor.distance(&actors[a]).total_cmp(&actor.distance(&actors[b])));
        actors[index].nearest = nearest;
    }
    let script = Script { actors, steps: [starts, steps].concat(), teams, seed, runs, limits };
    Some((rules?, script))
}

/// What a step may name.
struct Scope<'a, 'n> {
    defined: &'a Definitions<'n>,
    rules: Option<&'a Rules>,
    names: Vec<String>,
    teams: Vec<String>,
    /// The steps that apply actors' starting effects.
    starts: Vec<Step>,
    /// Complete only if there is no error.
    actors: Vec<Actor>,
    numbers: HashMap<String, usize>,
    /// The step that despawned each actor who is gone by now.
    despawned: HashMap<usize, Span>,
    /// The most time that the steps so far can take.
    elapsed: Duration,
    has_fight: bool,
}

impl Scope<'_, '_> {
    fn define(
        &mut self,
        reader: &mut Reader<'_>,
        name: Name,
        fields: Fields<'_>,
        entries: &[fight::Entry<'_>],
    ) {
        let priorities = entries.iter().filter_map(|entry| self.priority(reader, entry)).collect();
        let effects =
            reader.items(&fields, "effects", |reader, node| self.starting_effect(reader, node));
        let bases = reader.map(&fields, "base").into_iter();
        let bases: Vec<_> =
            bases.filter_map(|(stat, node)| self.base(reader, Some(stat), Some(node))).collect();
        let tags = reader.items(&fields, "tags", |reader, node| self.tag(reader, node));
        let kind = reader.field(&fields, "kind", Reader::name);
        let kind = kind.and_then(|name| self.known(reader, NameKind::Kind, name));
        let at = reader.field(&fields, "at", |reader, node| {
            let [x, y] = reader.tuple(node, "(3, 4)")?.map(|node| number(reader, node));
            x.zip(y)
        });
        let team = reader.field(&fields, "team", Reader::text).unwrap_or_default();
        if !self.teams.contains(&team) {
            self.teams.push(team.clone());
        }
        let team = self.teams.iter().take_while(|&known| *known != team).count();
        self.numbers.insert(name.text.clone(), self.names.len());
        self.names.push(name.text.clone());
        let Some(rules) = self.rules else { return };
        let kind = kind.and_then(|kind| rules.0.kinds.find(&kind).ok());
        let own = (!effects.is_empty()).then(|| KindDef::new().effects(effects));
        for kind in kind.cloned().into_iter().chain(own) {
            let action = Action::Start { actor: self.actors.len(), kind };
            self.starts.push(Step { span: name.span, action });
        }
        let mut stats = Stats::new(rules.stats());
        let made = stats.edit(|edit| {
            edit.fill_pools();
            kind.iter().try_for_each(|kind| kind.write(edit))?;
            bases.iter().try_for_each(|(stat, value)| edit.set_base(stat, value))?;
            tags.iter().try_for_each(|tag| edit.add_tag(tag).map(drop))
        });
        match made {
            Ok(()) => self.actors.push(Actor {
                name: name.text,
                stats,
                team,
                at: at.unwrap_or_default(),
                priorities,
                nearest: Vec::new(),
            }),
            Err(error) => reader.report(Problem::error(name.span, error.to_string())),
        }
    }

    fn step<'n>(&mut self, reader: &mut Reader<'_>, node: &'n Node<'n>) -> Option<Step> {
        let action = choose!(reader, node, described::STEP, Action { SaveAndLoad },
            Chosen::Fields("Apply", fields) => self.apply(reader, &fields, node.span),
            Chosen::Value("Advance", seconds) => self.time(reader, seconds).map(Action::Advance),
            Chosen::Fields("Fight", fields) => self.fight(reader, &fields),
            Chosen::Fields("Expect", fields) => self.expect(reader, &fields),
            Chosen::Fields("ExpectStacks", fields) => self.expect_stacks(reader, &fields),
            Chosen::Fields("ExpectTag", fields) => self.expect_tag(reader, &fields),
            Chosen::Fields("ExpectCooldown", fields) => self.expect_cooldown(reader, &fields, node.span),
            Chosen::Fields("ExpectCast", fields) => self.expect_cast(reader, &fields),
            Chosen::Value("Rolls", rolls) => reader.complete_list(rolls, roll).map(Action::Rolls),
            Chosen::Fields("SetPool", fields) => self.set_pool(reader, &fields),
            Chosen::Value("Interrupt", actor) => self.actor(reader, actor).map(Action::Interrupt),
            Chosen::Fields("SetBase", fields) => self.set_base(reader, &fields),
            Chosen::Fields("Remove", fields) => self.remove(reader, &fields),
            Chosen::Value("Despawn", actor) => self.despawn(reader, actor, node.span),
        );
        Some(Step { span: node.span, action: action? })
    }

    fn apply(&self, reader: &mut Reader<'_>, fields: &Fields<'_>, step: Span) -> Option<Action> {
        let refused = reader.field(fields, "refused", Reader::boolean);
        let (effect, target, source) = self.parties(reader, fields);
        let level = reader.field(fields, "level", number).unwrap_or(1.0);
        let caller = self.caller(reader, fields, effect.as_deref(), step, "step")?;
        Some(Action::Apply { effect: effect?, target: target?, source, level, caller, refused })
    }

    /// The `caller` values that the step or entry at `step` gives to an effect.
    fn caller(
        &self,
        reader: &mut Reader<'_>,
        fields: &Fields<'_>,
        effect: Option<&str>,
        step: Span,
        what: &str,
    ) -> Option<Vec<(String, f64)>> {
        let (given, effect) = (reader.map(fields, "caller"), effect?);
        let read: Vec<_> = self.rules?.caller_values(effect).ok()?.collect();
        let mut unset = read.clone();
        let mut caller = Vec::new();
        for (name, node) in given {
            if !read.contains(&name.text.as_str()) {
                let missing =
                    UnknownName::new(NameKind::CallerValue, &name.text, read.iter().copied());
                unset.retain(|&wanted| Some(wanted) != missing.nearest());
                reader.report(unknown(name.span, &missing).label("the effect does not read it"));
            }
            unset.retain(|&wanted| wanted != name.text);
            caller.extend(number(reader, node).map(|value| (name.text, value)));
        }
        if let Some(name) = unset.first() {
            let message =
                format!("{} reads `caller.{name}`, which this {what} does not set", Quoted(effect));
            reader.report(
                Problem::error(step, message).help(format!("add `caller: {{\"{name}\": 1}}`")),
            );
        }
        Some(caller)
    }

    fn remove(&self, reader: &mut Reader<'_>, fields: &Fields<'_>) -> Option<Action> {
        let (effect, target, source) = self.parties(reader, fields);
        Some(Action::Remove { effect: effect?, target: target?, source })
    }

    fn expect_stacks(&self, reader: &mut Reader<'_>, fields: &Fields<'_>) -> Option<Action> {
        let (effect, target, source) = self.parties(reader, fields);
        let value = reader.field(fields, "value", |reader, node| whole(reader, node, 0..=u32::MAX));
        Some(Action::ExpectStacks { effect: effect?, target: target?, source, value: value? })
    }

    fn effect(&self, reader: &mut Reader<'_>, fields: &Fields<'_>) -> Option<String> {
        let name = reader.field(fields, "effect", Reader::name)?;
        self.known(reader, NameKind::Effect, name)
    }

    /// The effect, target and source of a step.
    fn parties(
        &self,
        reader: &mut Reader<'_>,
        fields: &Fields<'_>,
    ) -> (Option<String>, Option<usize>, Option<usize>) {
        (
            self.effect(reader, fields),
            reader.field(fields, "target", |reader, node| self.actor(reader, node)),
            reader.field(fields, "source", |reader, node| self.actor(reader, node)),
        )
    }

    fn time(&mut self, reader: &mut Reader<'_>, node: &Node<'_>) -> Option<Duration> {
        let seconds = number(reader, node)?;
        let end =
            Duration::try_from_secs_f64(seconds).ok().and_then(|by| by.checked_add(self.elapsed));
        if let Some(end) = end.filter(|&end| end <= limits::SCENARIO_TIME) {
            return Some(end - mem::replace(&mut self.elapsed, end));
        }
        let message = if seconds < 0.0 {
            "time cannot run backwards".into()
        } else {
            format!("a scenario lasts at most {} seconds", limits::SCENARIO_TIME.as_secs())
        };
        reader.report(Problem::error(node.span, message));
        None
    }

    fn expect(&self, reader: &mut Reader<'_>, fields: &Fields<'_>) -> Option<Action> {
        let target = reader.field(fields, "target", |reader, node| self.actor(reader, node));
        let stat = reader.field(fields, "attribute", Reader::name);
        let stat = stat.and_then(|name| self.known(reader, NameKind::Stat, name));
        let value = reader.field(fields, "value", |reader, node| {
            let value = literal(reader, node)?;
            self.suits(reader, stat.as_deref()?, &value, node.span).map(|()| value)
        });
        let within = reader.field(fields, "within", |reader, node| {
            let within = number(reader, node)?;
            if within < 0.0 {
                reader.report(Problem::error(node.span, "a tolerance cannot be negative"));
            }
            Some(within)
        });
        let for_tags = reader.items(fields, "for_tags", |reader, node| self.tag(reader, node));
        Some(Action::Expect(Expectation {
            target: target?,
            stat: stat?,
            value: value?,
            within,
            for_tags,
        }))
    }

    fn expect_tag(&self, reader: &mut Reader<'_>, fields: &Fields<'_>) -> Option<Action> {
        let target = reader.field(fields, "target", |reader, node| self.actor(reader, node));
        let value = reader.field(fields, "value", Reader::boolean);
        let tag = reader.field(fields, "tag", |reader, node| {
            if value != Some(false) {
                return self.tag(reader, node);
            }
            // As in a formula, a tag that the rules never mention is one that nobody has.
            let name = reader.name(node)?;
            if let Err(missing) = self.rules?.stats().tag(&name.text) {
                let problem = unknown(name.span, &missing).note("so this check cannot fail");
                reader.report(problem.into_warning());
            }
            Some(name.text)
        });
        Some(Action::ExpectTag { target: target?, tag: tag?, value: value? })
    }

    fn expect_cooldown(
        &self,
        reader: &mut Reader<'_>,
        fields: &Fields<'_>,
        step: Span,
    ) -> Option<Action> {
        let effect = self.effect(reader, fields);
        let source = reader.field(fields, "source", |reader, node| self.actor(reader, node));
        let left = reader.field(fields, "left", number);
        let charges =
            reader.field(fields, "charges", |reader, node| whole(reader, node, 0..=u32::MAX));
        if fields.get("left").or(fields.get("charges")).is_none() {
            let message = "`ExpectCooldown` checks nothing without `left` or `charges`";
            reader.report(Problem::error(step, message).into_warning());
        }
        Some(Action::ExpectCooldown { effect: effect?, source: source?, left, charges })
    }

    fn expect_cast(&self, reader: &mut Reader<'_>, fields: &Fields<'_>) -> Option<Action> {
        let source = reader.field(fields, "source", |reader, node| self.actor(reader, node));
        let phase = choose!(reader, fields.get("phase")?, described::PHASE, Option {},
            Chosen::Bare("Idle") => Some(None),
            Chosen::Bare("Windup") => Some(Some(CastPhase::Windup)),
            Chosen::Bare("Channel") => Some(Some(CastPhase::Channel)),
            Chosen::Bare("Recovery") => Some(Some(CastPhase::Recovery)),
        );
        Some(Action::ExpectCast { source: source?, phase: phase? })
    }

    fn set_pool(&self, reader: &mut Reader<'_>, fields: &Fields<'_>) -> Option<Action> {
        let target = reader.field(fields, "target", |reader, node| self.actor(reader, node));
        let value = reader.field(fields, "value", number);
        let name = reader.field(fields, "pool", Reader::name)?;
        let (span, pool) = (name.span, self.known(reader, NameKind::Stat, name)?);
        if self.rules?.stats().kind(&pool) != Ok(StatKind::Pool) {
            let problem = Problem::error(span, format!("{} is not a pool", Quoted(&pool)));
            return reader.refuse(problem.help("use `SetBase`"));
        }
        Some(Action::SetPool { target: target?, pool, value: value? })
    }

    fn set_base(&self, reader: &mut Reader<'_>, fields: &Fields<'_>) -> Option<Action> {
        let target = reader.field(fields, "target", |reader, node| self.actor(reader, node));
        let stat = reader.field(fields, "attribute", Reader::name);
        let (stat, value) = self.base(reader, stat, fields.get("value"))?;
        Some(Action::SetBase { target: target?, stat, value })
    }

    fn despawn(&mut self, reader: &mut Reader<'_>, node: &Node<'_>, step: Span) -> Option<Action> {
        let actor = self.actor(reader, node)?;
        self.despawned.insert(actor, step);
        Some(Action::Despawn(actor))
    }

    fn base(
        &self,
        reader: &mut Reader<'_>,
        stat: Option<Name>,
        node: Option<&Node<'_>>,
    ) -> Option<(String, Literal)> {
        let value = node.and_then(|node| literal(reader, node));
        let span = stat.as_ref()?.span;
        let (stat, value, node) = (self.known(reader, NameKind::Stat, stat?)?, value?, node?);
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
    fn suits(
        &self,
        reader: &mut Reader<'_>,
        stat: &str,
        value: &Literal,
        span: Span,
    ) -> Option<()> {
        let rules = self.rules?.stats();
        let problem = match (rules.kind(stat).ok()?, value) {
            (StatKind::Enum, Literal::Variant(name)) => {
                if rules.variants(stat).ok()?.any(|known| known == name) {
                    return Some(());
                }
                unknown(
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

    fn known(&self, reader: &mut Reader<'_>, kind: NameKind, name: Name) -> Option<String> {
        if reader.has_gaps || reader.problems.is_full() {
            return None;
        }
        let found = self.defined.require(kind, &name.text);
        found.map_err(|missing| reader.report(unknown(name.span, &missing))).ok()?;
        Some(name.text)
    }

    fn tag(&self, reader: &mut Reader<'_>, node: &Node<'_>) -> Option<String> {
        let name = reader.name(node)?;
        let found = self.rules?.stats().tag(&name.text);
        found.map_err(|missing| reader.report(unknown(name.span, &missing))).ok()?;
        Some(name.text)
    }

    fn actor(&self, reader: &mut Reader<'_>, node: &Node<'_>) -> Option<usize> {
        let name = reader.name(node)?;
        let Some(&actor) = self.numbers.get(&name.text) else {
            let missing = UnknownName::new(
                NameKind::Actor,
                &name.text,
                self.names.iter().map(String::as_str),
            );
            let problem = unknown(name.span, &missing).help("list it in the scenario's `actors`");
            reader.report(problem.suggest(missing.nearest()));
            return None;
        };
        let Some(&step) = self.despawned.get(&actor) else { return Some(actor) };
        let message = format!("{} is gone by this step", Quoted(&name.text));
        reader.report(Problem::error(node.span, message).related(step, "despawned here"));
        None
    }
}

fn roll(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<f64> {
    Some(number(reader, node)?)
        .filter(|roll| (0.0..1.0).contains(roll))
        .or_else(|| reader.refuse(Problem::error(node.span, "a roll is at least 0, and under 1")))
}

fn literal(reader: &mut Reader<'_>, node: &Node<'_>) -> Option<Literal> {
    match &node.value {
        Value::Word(word @ ("true" | "false")) => Some(Literal::Flag(*word == "true")),
        Value::Text(text) => Some(Literal::Variant(text.to_string())),
        _ => reader.number(node).map(Literal::Number),
    }
}
