//! Rolls: seeded chance that is the same on every platform and in every release.
//!
//! Each actor has a stream. Its roll number n is SplitMix64 of the seed, the stream's name and n,
//! so there is no generator to keep but a count, and no actor's rolls shift another's.

use alloc::collections::VecDeque;

use gameplay_stats::internals::clone_in_place;

use super::Effects;
use super::chain::Frame;
use super::record::Stream;
use super::run::{Cause, Run};
use crate::hashing::{GOLDEN, mix};
use crate::{ActorId, EffectError, EventKind, Host, TraceKind};

/// What can stand in for the streams.
#[derive(Default)]
pub(crate) struct Dice {
    forced: VecDeque<f64>,
    /// Every roll of a preview.
    pub(super) always: Option<f64>,
    /// How many rolls came from the streams.
    pub(crate) from_streams: u64,
}

clone_in_place!(Dice { forced, always, from_streams });

impl Dice {
    pub(super) fn draw(&mut self, seed: u64, stream: &mut Stream) -> f64 {
        self.always.or_else(|| self.forced.pop_front()).unwrap_or_else(|| {
            let start = mix(seed ^ mix(stream.name));
            let word = mix(start.wrapping_add(stream.drawn.wrapping_mul(GOLDEN)));
            stream.drawn = stream.drawn.wrapping_add(1);
            self.from_streams += 1;
            (word >> 11) as f64 / (1_u64 << 53) as f64
        })
    }
}

impl<Id: ActorId> Effects<Id> {
    /// The seed that all rolls follow from. It is 0 until it is set.
    pub fn seed(&self) -> u64 {
        self.state.seed
    }

    /// Sets the seed, which is in checkpoints, hashes and saves.
    ///
    /// A roll follows from the seed, the actor whose stream it comes from, and how many rolls that
    /// actor has drawn. The same three give the same roll on every platform and in every release.
    pub fn set_seed(&mut self, seed: u64) {
        self.state.seed = seed;
    }

    /// Starts an actor's stream of rolls afresh, under a number of the game's own.
    ///
    /// Without this, a stream follows from the actor's id. Call it at spawn if ids differ between
    /// peers, or if they are used again and each new actor is to have new luck.
    ///
    /// # Errors
    /// If the actor is unknown.
    pub fn seed_actor<H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        actor: Id,
        number: u64,
    ) -> Result<(), EffectError> {
        let mut run = self.run(host);
        let record = run.track(actor)?.slot;
        run.state.records[record].extras_mut().stream = Some(Stream { name: number, drawn: 0 });
        run.finish()
    }

    /// Makes these the next rolls, whoever draws them, as for a test or a tutorial.
    ///
    /// They replace any that are left, and leave the streams alone. They are in checkpoints, but
    /// not in hashes or saves.
    pub fn force_rolls(&mut self, rolls: impl IntoIterator<Item = f64>) {
        self.dice.forced.clear();
        self.dice.forced.extend(rolls);
    }

    /// How many of the [forced](Self::force_rolls) rolls have yet to be drawn.
    pub fn forced_rolls_left(&self) -> usize {
        self.dice.forced.len()
    }
}

impl<H: Host + ?Sized> Run<'_, H> {
    /// Draws a roll from the stream of a frame's target.
    pub(super) fn roll(&mut self, frame: &Frame, chance: Option<f64>) -> f64 {
        let Some(record) = self.state.live(frame.target) else { return 0.0 };
        let mut stream = record.stream();
        let roll = self.dice.draw(self.state.seed, &mut stream);
        self.tracer.note(|| TraceKind::Roll { roll, chance });
        self.rolled(frame, stream, &[roll], chance);
        roll
    }

    /// Stores the stream that these rolls were drawn from, and reports them.
    #[inline(never)]
    pub(super) fn rolled(
        &mut self,
        frame: &Frame,
        stream: Stream,
        rolls: &[f64],
        chance: Option<f64>,
    ) {
        self.state.records[frame.target.slot].extras_mut().stream = Some(stream);
        let cause = Cause::new(self.rules.effect(frame.effect), frame.source);
        for &roll in rolls {
            self.emit(frame.target.slot, cause, EventKind::Rolled { roll, chance });
        }
    }
}
