//! Who did how well.

use abilitykit::prelude::*;
use serde::{Deserialize, Serialize};

use super::components::{Class, Fallen, Interrupted, Team};
use super::field::Frames;

/// The battle so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Scores {
    /// By [`Team`].
    pub(crate) losses: [u64; 2],
    /// In order of first appearance.
    pub(crate) classes: Vec<(Class, Score)>,
}

/// What the fighters of one class have done.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Score {
    pub(crate) fielded: u64,
    pub(crate) fallen: u64,
    /// Only those that the killer lived to see.
    pub(crate) kills: u64,
    pub(crate) casts: u64,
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

pub(super) fn count_interruptions(
    interrupted: Query<&Class, Added<Interrupted>>,
    mut scores: ResMut<Scores>,
) {
    interrupted.iter().for_each(|&class| scores.of(class).interrupted += 1);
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
