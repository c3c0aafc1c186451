//! What a plot draws: each stat's values, and when each effect is on.

use std::collections::HashMap;

use abilitykit::effects::{EffectId, Event, EventKind, Playback};
use abilitykit::stats::StatId;

#[derive(Debug, Default)]
pub(crate) struct Traces {
    /// The times and values of each actor's changes.
    pub(crate) changes: HashMap<(usize, StatId), Vec<(f64, f64)>>,
    /// In order of first use.
    pub(crate) lanes: Vec<Lane>,
    lane_numbers: HashMap<(usize, EffectId), usize>,
}

/// One effect on one actor.
#[derive(Debug)]
pub(crate) struct Lane {
    pub(crate) actor: usize,
    pub(crate) effect: String,
    pub(crate) bars: Vec<Bar>,
    pub(crate) marks: Vec<(f64, Mark)>,
}

/// A time in which an effect's state holds.
#[derive(Debug)]
pub(crate) struct Bar {
    pub(crate) start: f64,
    /// None if it outlasts the scenario.
    pub(crate) end: Option<f64>,
    /// Of all its instances together.
    pub(crate) stacks: u32,
    pub(crate) suspended: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mark {
    Applied,
    Tick,
    Refused,
}

impl Traces {
    /// Takes in the step that `playback` has just run.
    pub(crate) fn follow(&mut self, playback: &Playback<'_>) {
        for event in playback.events() {
            let time = event.time.as_secs_f64();
            let mark = match event.kind {
                EventKind::StatChanged { stat, to, .. } => {
                    self.changes.entry((event.target, stat)).or_default().push((time, to));
                    continue;
                }
                EventKind::Applied { .. } | EventKind::Stacked { .. } => Some(Mark::Applied),
                EventKind::Ticked { .. } => Some(Mark::Tick),
                EventKind::Refused(_) => Some(Mark::Refused),
                EventKind::Unstacked { .. }
                | EventKind::Suspended(_)
                | EventKind::Resumed(_)
                | EventKind::Ended { .. } => None,
                _ => continue,
            };
            let Some(lane) = self.lane(playback, event) else { continue };
            lane.marks.extend(mark.map(|mark| (time, mark)));
            if mark != Some(Mark::Tick) {
                let active = playback.effects().active(event.target);
                let own = active.filter(|active| Some(active.effect) == event.effect);
                let (stacks, suspended) = own.fold((0, false), |(stacks, _), active| {
                    (stacks + u32::from(active.stacks), active.suspended)
                });
                lane.set(time, stacks, suspended);
            }
        }
    }

    fn lane(&mut self, playback: &Playback<'_>, event: &Event<usize>) -> Option<&mut Lane> {
        let (actor, id) = (event.target, event.effect?);
        let number = *self.lane_numbers.entry((actor, id)).or_insert(self.lanes.len());
        if number == self.lanes.len() {
            let effect = playback.effects().rules().effect_name(id).unwrap_or_default().into();
            self.lanes.push(Lane { actor, effect, bars: Vec::new(), marks: Vec::new() });
        }
        Some(&mut self.lanes[number])
    }
}

impl Lane {
    fn set(&mut self, time: f64, stacks: u32, suspended: bool) {
        if let Some(open) = self.bars.last_mut().filter(|bar| bar.end.is_none()) {
            if (open.stacks, open.suspended) == (stacks, suspended) {
                return;
            }
            open.end = Some(time);
            self.bars.pop_if(|bar| bar.start == time);
        }
        if stacks > 0 {
            self.bars.push(Bar { start: time, end: None, stacks, suspended });
        }
    }
}
