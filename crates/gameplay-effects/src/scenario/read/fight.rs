//! Reads what fights add to a scenario: priorities, the step `Fight`, and limits.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use gameplay_stats::internals::nearest;
use gameplay_stats::{NameKind, StatKind, UnknownName};
use rules_syntax::internals::{Fields, Name, Node, Problem, Quoted, Span};

use super::Scope;
use crate::Fight;
use crate::load::{Load, Reader, number, unknown};
use crate::scenario::balance::{Limit, measures};
use crate::scenario::format as described;
use crate::scenario::script::{Action, Priority, Set};

/// A priority whose names are not yet checked.
pub(super) struct Entry<'n> {
    span: Span,
    fields: Fields<'n>,
    when: Option<usize>,
}

/// Reads an actor's priorities before the rules are built, since each `when` is compiled with them.
pub(super) fn entries<'n>(load: &mut Load<'n>, actor: &Fields<'n>) -> Vec<Entry<'n>> {
    let read =
        |reader: &mut Reader<'n>, node| Some((node, reader.fields(node, &described::PRIORITY)));
    let entries = load.reader.items(actor, "priorities", read).into_iter();
    let entry = |(node, fields): (&Node<'_>, Fields<'n>)| Entry {
        span: node.span,
        when: fields.get("when").map(|when| load.condition(when)),
        fields,
    };
    entries.map(entry).collect()
}

impl Scope<'_, '_> {
    pub(super) fn priority(&self, reader: &mut Reader<'_>, entry: &Entry<'_>) -> Option<Priority> {
        let Entry { span, ref fields, when } = *entry;
        let name = reader.field(fields, "use", Reader::name);
        let name = name.and_then(|name| self.known(reader, NameKind::Effect, name));
        let on = reader.field(fields, "on", |reader, node| {
            let name = reader.name(node)?;
            Set::named(&name.text).or_else(|| {
                let problem = Problem::error(name.span, format!("unknown set {}", Quoted(&name.text)));
                let help = "a scenario has the sets \"enemies\", \"allies\" and \"all\"; leave `on` out for the actor itself";
                reader.refuse(problem.help(help).suggest(nearest(&name.text, Set::NAMES)))
            })
        });
        let level = reader.field(fields, "level", number).unwrap_or(1.0);
        let caller = self.caller(reader, fields, name.as_deref(), span, "entry")?;
        let (rules, name) = (&self.rules?.0, name?);
        let effect = rules.find(&name)?;
        if when.is_none() && !effect.traits.needs_admission {
            let problem = Problem::error(
                span,
                format!("nothing keeps {} from being used without end", Quoted(&name)),
            );
            reader.report(problem.help(Fight::BRAKES).into_warning());
        }
        let conditions =
            effect.conditions().map(|own| own.0).chain(when.map(|when| &rules.conditions[when]));
        let reads_clock = { conditions }.any(|amount| amount.reads_clock());
        Some(Priority { span, effect: effect.index, on, when, level, caller, reads_clock })
    }

    /// Warns of priorities that nobody will ever use, once all actors and steps are read.
    pub(super) fn warn_of_idle_priorities(&self, reader: &mut Reader<'_>) {
        let mut entries = self.actors.iter().flat_map(|actor| &actor.priorities);
        let (idle, message, help) = if self.has_fight {
            (
                entries.find(|entry| entry.on == Some(Set::Enemies) && self.teams.len() == 1),
                "nobody has an enemy, since all actors are in one team",
                "give the actors a `team` each, such as \"blue\" and \"red\"",
            )
        } else {
            (
                entries.next(),
                "priorities are used only in a fight, and there is none",
                "add the step `Fight(seconds: 60)`",
            )
        };
        if let Some(entry) = idle {
            reader.report(Problem::error(entry.span, message).help(help).into_warning());
        }
    }

    /// One of an actor's `effects`.
    pub(super) fn starting_effect(
        &self,
        reader: &mut Reader<'_>,
        node: &Node<'_>,
    ) -> Option<String> {
        let name = reader.name(node)?;
        let effect = self.known(reader, NameKind::Effect, name)?;
        let Some(value) = self.rules?.caller_values(&effect).ok()?.next() else {
            return Some(effect);
        };
        let message =
            format!("{} reads `caller.{value}`, which `effects` cannot give", Quoted(&effect));
        reader.refuse(Problem::error(node.span, message).help("use an `Apply` step"))
    }

    pub(super) fn fight(&mut self, reader: &mut Reader<'_>, fields: &Fields<'_>) -> Option<Action> {
        self.has_fight = true;
        let time = reader.field(fields, "seconds", |reader, node| self.time(reader, node));
        let pool = reader.field(fields, "until_empty", |reader, node| {
            let name = reader.name(node)?;
            let (pool, stats) = (self.known(reader, NameKind::Stat, name)?, self.rules?.stats());
            if stats.kind(&pool) != Ok(StatKind::Pool) {
                return reader
                    .refuse(Problem::error(node.span, format!("{} is not a pool", Quoted(&pool))));
            }
            stats.stat(&pool).ok()
        });
        Some(Action::Fight { time: time?, pool })
    }

    pub(super) fn limit<'n>(&self, reader: &mut Reader<'_>, node: &'n Node<'n>) -> Option<Limit> {
        let (span, fields) = (node.span, reader.fields(node, &described::LIMIT));
        let [min, max] = ["min", "max"].map(|field| reader.field(&fields, field, number));
        let [team, actor, effect, measure] = ["team", "actor", "effect", "measure"]
            .map(|field| reader.field(&fields, field, Reader::name));
        let measure = self.measure(reader, measure?)?;
        // The fields that the measure needs, and one more that it may have.
        let (needed, optional): (&[_], _) = match &*measure {
            "wins" => (&["team"], ""),
            "draws" | "seconds" => (&[], ""),
            "survives" => (&["actor"], ""),
            "uptime" => (&["actor", "effect"], ""),
            _ => (&["actor"], "effect"),
        };
        let what = format!("a limit on {}", Quoted(&measure));
        let misfit = ["team", "actor", "effect"].into_iter().find(|&field| {
            field != optional && needed.contains(&field) != fields.get(field).is_some()
        });
        let is_of_fight = matches!(&*measure, "wins" | "draws" | "survives");
        let (min, max) = (min.unwrap_or(f64::NEG_INFINITY), max.unwrap_or(f64::INFINITY));
        let fault = match misfit {
            Some(field) if needed.contains(&field) => {
                Some(format!("{what} needs the field `{field}`"))
            }
            Some(field) => Some(format!("{what} has no `{field}`")),
            None if fields.get("min").or(fields.get("max")).is_none() => {
                Some("a limit needs `min`, `max` or both".into())
            }
            None if min > max => Some(format!("`min` is {min}, which is above `max`")),
            None if is_of_fight && !self.has_fight => Some(format!("{what} needs a `Fight` step")),
            None if (is_of_fight || measure == "uptime")
                && [min, max].iter().any(|end| end.is_finite() && *end > 1.0) =>
            {
                Some(format!("{} is a share from 0 to 1; write 45% as 0.45", Quoted(&measure)))
            }
            None => None,
        };
        if let Some(fault) = fault {
            return reader.refuse(Problem::error(span, fault));
        }
        let actor = match (team, actor) {
            (Some(team), _) if !self.teams.contains(&team.text) => {
                let problem = Problem::error(
                    team.span,
                    format!("no actor is in the team {}", Quoted(&team.text)),
                );
                return reader.refuse(
                    problem.suggest(nearest(&team.text, self.teams.iter().map(String::as_str))),
                );
            }
            (_, Some(actor)) if !self.numbers.contains_key(&actor.text) => {
                let missing = UnknownName::new(
                    NameKind::Actor,
                    &actor.text,
                    self.names.iter().map(String::as_str),
                );
                return reader.refuse(unknown(actor.span, &missing));
            }
            (team, actor) => team.or(actor).map(|name| name.text).unwrap_or_default(),
        };
        let effect = effect
            .map_or(Some(String::new()), |name| self.known(reader, NameKind::Effect, name))?;
        Some(Limit { actor, measure, effect, min, max, span })
    }

    fn measure(&self, reader: &mut Reader<'_>, name: Name) -> Option<String> {
        let all = measures(self.rules?);
        if all.contains(&name.text) {
            return Some(name.text);
        }
        let problem = Problem::error(name.span, format!("unknown measure {}", Quoted(&name.text)));
        let problem = problem.note("there are `wins`, `draws`, `seconds`, `survives`, `drained.POOL`, `restored.POOL`, `uses` and `uptime`");
        reader.refuse(problem.suggest(nearest(&name.text, all.iter().map(String::as_str))))
    }
}
