//! Who did how well.

use abilitykit::effects::CastEnd;
use abilitykit::prelude::*;
use serde::{Deserialize, Serialize};

use super::components::{Class, Fallen, Team};
use super::field::Frames;

/// The battle so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Scores {
    /// By [`Team`].
    pub(crate) losses: [u64; 2],
    /// In order of first appearance.
    pub(crate) classes: Vec<(Class, Score)>,
}

/// Every accepted application of an effect in this run, each stage of a hit too.
#[derive(Default)]
pub(super) struct Applications(pub(super) u64);

/// What the fighters of one class have done.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Score {
    pub(crate) fielded: u64,
    pub(crate) fallen: u64,
    /// Only those that the killer lived to see.
    pub(crate) kills: u64,
    pub(crate) casts: u64,
    /// By a stun, or because the target fell.
    pub(crate) interrupted: u64,
}

impl Scores {
    pub(super) fn of(&mut self, class: Class) -> &mut Score {
        let index = self.classes.iter().position(|(known, _)| *known == class);
        let index = index.unwrap_or_else(|| {
            self.classes.push((class, Score::default()));
            self.classes.len() - 1
        });
        &mut self.classes[index].1
    }
}

pub(super) fn count_recruits(recruits: Query<&Class, Added<Class>>, mut scores: ResMut<Scores>) {
    recruits.iter().for_each(|&class| scores.of(class).fielded += 1);
}

pub(super) fn count_casts(
    mut events: EventReader<GameplayEvent>,
    classes: Query<&Class>,
    mut scores: ResMut<Scores>,
    mut applications: ResMut<Applications>,
) {
    for event in events.read() {
        if matches!(event.kind, EventKind::Applied { .. } | EventKind::Stacked { .. }) {
            applications.0 += 1;
        } else if let Ok(&class) = classes.get(event.target) {
            let score = scores.of(class);
            score.casts += u64::from(event.kind == EventKind::CastReleased);
            score.interrupted +=
                u64::from(event.kind == EventKind::CastEnded(CastEnd::Interrupted));
        }
    }
}

pub(super) fn count_deaths(
    fallen: Query<(&Team, &Class, &Fallen), Added<Fallen>>,
    classes: Query<&Class>,
    mut scores: ResMut<Scores>,
) {
    for (&team, &class, fallen) in &fallen {
        scores.losses[team as usize] += 1;
        scores.of(class).fallen += 1;
        if let Some(&class) = fallen.killer.and_then(|killer| classes.get(killer).ok()) {
            scores.of(class).kills += 1;
        }
    }
}

pub(super) fn count_frames(mut frames: ResMut<Frames>) {
    frames.0 += 1;
}
