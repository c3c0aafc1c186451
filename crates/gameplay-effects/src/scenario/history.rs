//! Remembers what moved each pool, for an `Expect` that fails.

use alloc::collections::VecDeque;
use alloc::format;
use alloc::string::String;
use core::fmt::Write;

use gameplay_stats::{StatId, StatKind};
use hashbrown::HashMap;
use rules_syntax::internals::Quoted;

use super::Playback;
use super::script::Literal;
use crate::{EffectId, Event, EventKind};

/// How many moves of one pool are kept.
const KEPT: usize = 10;

/// By actor and pool.
#[derive(Default)]
pub(super) struct History(HashMap<(usize, StatId), Moves>);

#[derive(Default)]
struct Moves {
    count: usize,
    /// Each with the effect that began its chain, where that is known.
    latest: VecDeque<(Event<usize>, Option<EffectId>)>,
}

impl History {
    /// Takes in the step that has just run.
    pub(super) fn follow(&mut self, playback: &Playback<'_>) {
        let stats = playback.effects().rules().stats();
        for &event in playback.events() {
            match event.kind {
                EventKind::StatChanged { stat, .. } if stats.kind(stat) == Ok(StatKind::Pool) => {
                    let moves = self.0.entry((event.target, stat)).or_default();
                    moves.count += 1;
                    moves.latest.drain(..moves.latest.len().saturating_sub(KEPT - 1));
                    moves.latest.push_back((event, None));
                }
                EventKind::Moved { stat, origin, .. } => {
                    let last =
                        self.0.get_mut(&(event.target, stat)).and_then(|own| own.latest.back_mut());
                    last.into_iter().for_each(|last| last.1 = Some(origin));
                }
                _ => {}
            }
        }
    }

    /// The latest moves of a pool, one to a line, if it has moved.
    pub(super) fn describe(
        &self,
        playback: &Playback<'_>,
        actor: usize,
        stat: &str,
    ) -> Option<String> {
        let rules = playback.effects().rules();
        let moves = self.0.get(&(actor, rules.stats().stat(stat).ok()?))?;
        let mut text = match moves.count {
            ..=KEPT => "what moved it:".into(),
            count => format!("the last {KEPT} of its {count} moves:"),
        };
        let name = |effect| Quoted(rules.effect_name(effect).unwrap_or_default());
        let rounded = |value: f64| Literal::Number(format!("{value:.9e}").parse().unwrap_or(value));
        for (event, origin) in &moves.latest {
            let EventKind::StatChanged { from, to, .. } = event.kind else { continue };
            let (time, sign) = (event.time.as_secs_f64(), if to > from { "+" } else { "" });
            write!(text, "\n  at {time} s: {sign}{} -> {}", rounded(to - from), rounded(to))
                .ok()?;
            match event.effect {
                Some(effect) => write!(text, " by {}", name(effect)).ok()?,
                None => text += " by a step",
            }
            if let Some(origin) = origin.filter(|&origin| Some(origin) != event.effect) {
                write!(text, " of {}", name(origin)).ok()?;
            }
            if let Some(source) = event.source.filter(|&source| source != actor) {
                write!(text, " from {}", Quoted(playback.name(source))).ok()?;
            }
        }
        Some(text)
    }
}
