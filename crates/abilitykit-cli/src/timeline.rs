//! What happens in a scenario, as rows of events and values.

use std::collections::HashSet;
use std::mem;
use std::time::Duration;

use abilitykit::effects::{Diagnostics, EndReason, Event, EventKind, Playback, Rules, Scenario};
use abilitykit::stats::{StatId, StatKind};

/// The actors and stats that the user asked for.
pub(crate) struct Choice {
    pub(crate) actors: Vec<usize>,
    /// If empty, all that change.
    pub(crate) stats: Vec<StatId>,
}

pub(crate) struct Timeline<'a> {
    pub(crate) rows: Vec<Row<'a>>,
    /// The stats that it shows.
    pub(crate) stats: Vec<StatId>,
    pub(crate) end: Duration,
}

#[derive(Default)]
pub(crate) struct Row<'a> {
    pub(crate) time: Duration,
    pub(crate) actor: &'a str,
    pub(crate) event: &'static str,
    pub(crate) effect: Option<&'a str>,
    pub(crate) attribute: Option<&'a str>,
    pub(crate) previous: Option<Value<'a>>,
    pub(crate) value: Option<Value<'a>>,
    pub(crate) source: Option<&'a str>,
    pub(crate) stacks: Option<u16>,
    pub(crate) reason: Option<String>,
}

#[derive(Clone, Copy)]
pub(crate) enum Value<'a> {
    Number(f64),
    Flag(bool),
    Variant(&'a str),
}

impl<'a> Value<'a> {
    pub(crate) fn of(rules: &'a Rules, stat: StatId, value: f64) -> Self {
        if rules.stats().kind(stat) == Ok(StatKind::Flag) {
            return Self::Flag(value != 0.0);
        }
        let variant = rules.stats().variants(stat).ok().and_then(|mut all| all.nth(value as usize));
        variant.map_or(Self::Number(value), Self::Variant)
    }
}

impl<'a> Timeline<'a> {
    /// Plays `scenario`, and shows `watch` each of its steps.
    pub(crate) fn record(
        scenario: &'a Scenario,
        choice: &Choice,
        mut watch: impl FnMut(&Playback<'_>),
    ) -> Result<Self, Diagnostics> {
        let cast = Cast { rules: scenario.rules(), names: scenario.actors().collect() };
        let mut playback = scenario.play(None);
        let mut present: HashSet<_> = choice.actors.iter().copied().collect();
        let (mut later, mut changed) = (Vec::new(), HashSet::new());
        let mut before = Duration::ZERO;
        while playback.step()? {
            watch(&playback);
            for event in playback.events().iter().filter(|event| present.contains(&event.target)) {
                let stat = stat_of(event.kind);
                if stat.is_none_or(|stat| choice.stats.is_empty() || choice.stats.contains(&stat)) {
                    changed.extend(stat);
                    later.push(cast.row(event));
                }
            }
            // A step that moves the clock despawns nobody, and a step despawns at most one.
            let time = playback.effects().now();
            if mem::replace(&mut before, time) == time
                && let Some(&gone) = present.iter().find(|&&actor| playback.stats(actor).is_none())
            {
                present.remove(&gone);
                later.push(Row {
                    time,
                    actor: cast.names[gone],
                    event: "despawned",
                    ..Row::default()
                });
            }
        }
        let all = cast.rules.stats().iter().map(|(stat, ..)| stat);
        let stats = match choice.stats.is_empty() {
            true => all.filter(|stat| changed.contains(stat)).collect(),
            false => choice.stats.clone(),
        };
        let mut rows = cast.first_rows(&scenario.play(None), &choice.actors, &stats);
        rows.append(&mut later);
        Ok(Self { rows, stats, end: playback.effects().now() })
    }
}

/// Turns ids into names.
struct Cast<'a> {
    rules: &'a Rules,
    names: Vec<&'a str>,
}

impl<'a> Cast<'a> {
    fn first_rows(&self, start: &Playback<'_>, actors: &[usize], stats: &[StatId]) -> Vec<Row<'a>> {
        let pairs = actors.iter().flat_map(|&actor| stats.iter().map(move |&stat| (actor, stat)));
        let row = |(actor, stat): (usize, StatId)| Row {
            actor: self.names[actor],
            event: "start",
            attribute: self.rules.stats().stat_name(stat),
            value: start.stats(actor).map(|stats| Value::of(self.rules, stat, stats[stat])),
            ..Row::default()
        };
        pairs.map(row).collect()
    }

    fn row(&self, event: &Event<usize>) -> Row<'a> {
        let row = |name| Row {
            time: event.time,
            actor: self.names[event.target],
            event: name,
            effect: event.effect.and_then(|effect| self.rules.effect_name(effect)),
            attribute: stat_of(event.kind).and_then(|stat| self.rules.stats().stat_name(stat)),
            source: event.source.map(|source| self.names[source]),
            ..Row::default()
        };
        let because = |name, reason: String| Row { reason: Some(reason), ..row(name) };
        match event.kind {
            EventKind::Applied { .. } => row("applied"),
            EventKind::Refused(why) => because("refused", why.describe(self.rules).to_string()),
            EventKind::Stacked { stacks, .. } => Row { stacks: Some(stacks), ..row("stacked") },
            EventKind::Unstacked { stacks, .. } => Row { stacks: Some(stacks), ..row("unstacked") },
            EventKind::Ticked { stacks, .. } => Row { stacks: Some(stacks), ..row("ticked") },
            EventKind::Suspended(_) => row("suspended"),
            EventKind::Resumed(_) => row("resumed"),
            EventKind::Ended { reason, .. } => because("ended", self.ending(reason)),
            EventKind::StatChanged { stat, from, to } => {
                let [previous, value] = [from, to].map(|n| Some(Value::of(self.rules, stat, n)));
                Row { previous, value, ..row("changed") }
            }
            EventKind::PoolEmptied(_) => row("emptied"),
            EventKind::NotFinite(_) => because("ignored", "a result is not finite".into()),
            EventKind::StrategiesRefused(_) => {
                because("ignored", "its strategies do not fit".into())
            }
            other => because("other", format!("{other:?}")),
        }
    }

    fn ending(&self, reason: EndReason) -> String {
        match reason {
            EndReason::Expired => "expired".into(),
            EndReason::Cleansed(by) => {
                format!("cleansed by `{}`", self.rules.effect_name(by).unwrap_or_default())
            }
            EndReason::Consumed => "consumed".into(),
            EndReason::TargetGone => "the target is gone".into(),
            _ => "removed".into(),
        }
    }
}

fn stat_of(event: EventKind) -> Option<StatId> {
    match event {
        EventKind::StatChanged { stat, .. }
        | EventKind::PoolEmptied(stat)
        | EventKind::NotFinite(stat) => Some(stat),
        _ => None,
    }
}
