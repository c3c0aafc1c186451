//! What happens in a scenario, as rows of events and values.

use std::collections::HashSet;
use std::time::Duration;
use std::{fmt, mem};

use abilitykit::effects::{
    CastEnd, Diagnostics, EndReason, Event, EventKind, Playback, Rules, Scenario,
};
use abilitykit::stats::{StatId, StatKind};

use crate::plot::Traces;
use crate::text::{count, number, seconds};

/// The part of a scenario that a [`Timeline`] shows. The default is all of it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Positions among the scenario's actors. If empty, all.
    pub actors: Vec<usize>,
    /// If empty, all that change.
    pub stats: Vec<StatId>,
}

/// All that happens in a scenario: a combat log, and a picture.
///
/// ```
/// # use abilitykit::effects::RonFile;
/// # use abilitykit_lab::{Selection, Timeline};
/// let text = r#"(
///     rules: (
///         pools: { "health": (max: 100) },
///         effects: { "cut": (changes: [(attribute: "health", by: -30)]) },
///     ),
///     actors: { "hero": () },
///     steps: [Apply(effect: "cut", target: "hero")],
/// )"#;
/// let scenario = RonFile::new("cut.ron", text).scenario()?;
/// let timeline = Timeline::record(&scenario, &Selection::default())?;
/// assert_eq!(timeline.rows()[2].details(), "100 -> 70, due to cut");
/// # Ok::<(), abilitykit::effects::Diagnostics>(())
/// ```
#[derive(Debug)]
pub struct Timeline<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) actors: Vec<usize>,
    pub(crate) traces: Traces,
    rows: Vec<Row<'a>>,
    stats: Vec<StatId>,
    end: Duration,
}

/// One line of a [`Timeline`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Row<'a> {
    /// The time since the scenario's start.
    pub time: Duration,
    /// To whom it happened.
    pub actor: &'a str,
    /// What happened, in one word, such as `applied` or `changed`. The manual lists them.
    pub event: &'static str,
    /// The effect that it is about, or that caused it.
    pub effect: Option<&'a str>,
    /// The stat that it is about.
    pub attribute: Option<&'a str>,
    /// The value before.
    pub previous: Option<Value<'a>>,
    /// The value now.
    pub value: Option<Value<'a>>,
    /// Who applied the effect.
    pub source: Option<&'a str>,
    /// How many stacks there are now.
    pub stacks: Option<u16>,
    /// Why, in words for people.
    pub reason: Option<String>,
}

impl Row<'_> {
    /// Its values, source, stacks and reason, in words for a log.
    pub fn details(&self) -> String {
        let show = |value: Value<'_>| value.to_string();
        let values: Vec<_> = [self.previous, self.value].into_iter().flatten().map(show).collect();
        let is_news = !matches!(
            self.event,
            "ticked" | "ended" | "unstacked" | "suspended" | "resumed" | "changed"
        );
        let parts = [
            Some(values.join(" -> ")).filter(|values| !values.is_empty()),
            self.attribute.and(self.effect).map(|effect| format!("due to {effect}")),
            self.source
                .filter(|&source| is_news && source != self.actor)
                .map(|source| format!("by {source}")),
            self.stacks
                .filter(|&stacks| stacks != 1 || self.event != "ticked")
                .map(|stacks| count(stacks.into(), "stack")),
            self.reason.clone(),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

/// A stat's value. It displays to twelve significant digits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// That of an attribute or a pool.
    Number(f64),
    /// That of a flag.
    Flag(bool),
    /// That of an enum.
    Variant(&'a str),
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Number(value) => number(value).fmt(f),
            Self::Flag(flag) => flag.fmt(f),
            Self::Variant(name) => name.fmt(f),
        }
    }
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
    /// Plays `scenario`, and checks none of its expectations.
    ///
    /// # Errors
    /// If a step runs into a limit.
    pub fn record(scenario: &'a Scenario, choice: &Selection) -> Result<Self, Diagnostics> {
        let names = Names { rules: scenario.rules(), actors: scenario.actors().collect() };
        let mut playback = scenario.play(None);
        // They repeat what the other events say.
        playback.set_event_details(false);
        let mut actors = choice.actors.clone();
        actors.retain(|&actor| actor < names.actors.len());
        if choice.actors.is_empty() {
            actors.extend(0..names.actors.len());
        }
        let mut traces = Traces::default();
        let mut present: HashSet<_> = actors.iter().copied().collect();
        let (mut later, mut changed) = (Vec::new(), HashSet::new());
        let mut before = Duration::ZERO;
        while playback.step()? {
            traces.follow(&playback);
            for event in playback.events().iter().filter(|event| present.contains(&event.target)) {
                let stat = stat_of(event.kind);
                if stat.is_none_or(|stat| choice.stats.is_empty() || choice.stats.contains(&stat)) {
                    changed.extend(stat);
                    later.push(names.row(event));
                }
            }
            for &actor in playback
                .fight()
                .iter()
                .flat_map(|fight| fight.newly_out())
                .filter(|&actor| present.contains(actor))
            {
                later.push(Row {
                    time: playback.effects().now(),
                    actor: names.actors[actor],
                    event: "out",
                    ..Row::default()
                });
            }
            // A step that moves the clock despawns nobody, and a step despawns at most one.
            let time = playback.effects().now();
            if mem::replace(&mut before, time) == time
                && let Some(&gone) = present.iter().find(|&&actor| playback.stats(actor).is_none())
            {
                present.remove(&gone);
                later.push(Row {
                    time,
                    actor: names.actors[gone],
                    event: "despawned",
                    ..Row::default()
                });
            }
        }
        let all = names.rules.stats().iter().map(|(stat, ..)| stat);
        let stats: Vec<_> = match choice.stats.is_empty() {
            true => all.filter(|stat| changed.contains(stat)).collect(),
            false => choice
                .stats
                .iter()
                .copied()
                .filter(|&stat| names.rules.stats().kind(stat).is_ok())
                .collect(),
        };
        let mut rows = names.first_rows(&scenario.play(None), &actors, &stats);
        rows.append(&mut later);
        Ok(Self { scenario, actors, traces, rows, stats, end: playback.effects().now() })
    }

    /// The values at the start, and then each event in order.
    pub fn rows(&self) -> &[Row<'a>] {
        &self.rows
    }

    /// The stats that it shows.
    pub fn stats(&self) -> &[StatId] {
        &self.stats
    }

    /// When the scenario ends.
    pub fn end(&self) -> Duration {
        self.end
    }
}

/// Turns ids into names.
struct Names<'a> {
    rules: &'a Rules,
    actors: Vec<&'a str>,
}

impl<'a> Names<'a> {
    fn first_rows(&self, start: &Playback<'_>, actors: &[usize], stats: &[StatId]) -> Vec<Row<'a>> {
        let pairs = actors.iter().flat_map(|&actor| stats.iter().map(move |&stat| (actor, stat)));
        let row = |(actor, stat): (usize, StatId)| Row {
            actor: self.actors[actor],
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
            actor: self.actors[event.target],
            event: name,
            effect: event.effect.and_then(|effect| self.rules.effect_name(effect)),
            attribute: stat_of(event.kind).and_then(|stat| self.rules.stats().stat_name(stat)),
            source: event.source.map(|source| self.actors[source]),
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
            EventKind::CastBegan { windup } => {
                because("began", format!("windup {} s", seconds(windup)))
            }
            EventKind::CastReleased => row("released"),
            EventKind::CastEnded(CastEnd::Interrupted) => row("interrupted"),
            EventKind::CastEnded(CastEnd::Finished) => row("finished"),
            EventKind::CastEnded(_) => because("finished", "it could not be released".into()),
            EventKind::ChargeUsed { left, .. } => because("charge", format!("{left} left")),
            EventKind::CooldownMoved { cooldown, left } => {
                let name = self.rules.cooldown_name(cooldown).unwrap_or_default();
                because("retimed", format!("the cooldown `{name}` has {} s left", seconds(left)))
            }
            EventKind::TimeMoved { instance, left } => {
                let what = if instance.is_some() { "an effect" } else { "the windup" };
                because("retimed", format!("{what} has {} s left", seconds(left)))
            }
            EventKind::Dispelled { effect, stacks, .. } => {
                let name = self.rules.effect_name(effect).unwrap_or_default();
                because("dispelled", format!("`{name}` loses {}", count(stacks.into(), "stack")))
            }
            EventKind::Rolled { roll, chance } => {
                let reason = chance.map(|chance| {
                    format!("{}under {}", if roll < chance { "" } else { "not " }, number(chance))
                });
                Row { value: Some(Value::Number(roll)), reason, ..row("rolled") }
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
            EndReason::Dispelled(by) => {
                format!("dispelled by `{}`", self.rules.effect_name(by).unwrap_or_default())
            }
            EndReason::Displaced => "displaced by a further application".into(),
            EndReason::Interrupted => "interrupted".into(),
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
