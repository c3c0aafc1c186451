//! The job that rolls a game back with effects live.

use std::hint::black_box;

use crate::gameplay::{EFFECTS, FRAME_MS};
use crate::{Trial, digest, shuffled, trial};

/// How many frames a rollback plays again.
pub const DEPTH: u64 = 8;
/// How many checkpoints are kept.
pub const RING: usize = DEPTH as usize + 1;

/// A library's side of the job. Actors, effects and attributes are those of a
/// [`Campaign`](crate::gameplay::Campaign).
pub trait Session: Sized + 'static {
    /// This many actors, and effects that last this many milliseconds.
    fn new(actors: usize, duration_ms: u32) -> Self;
    /// Lets [`FRAME_MS`] pass, ends the effects whose time is up, and starts `effect` on `actors`.
    fn simulate(&mut self, effect: usize, actors: &[usize]);
    /// Keeps the whole state as that after `frame`, in place of the oldest of [`RING`].
    fn checkpoint(&mut self, frame: u64);
    /// Goes back to the state after `frame`.
    fn restore(&mut self, frame: u64);
    /// A hash of the whole state.
    fn hash(&mut self) -> u64;
    /// The value of one of an actor's [`PRIMARY`](crate::gameplay::PRIMARY) attributes.
    fn read(&mut self, actor: usize, attribute: usize) -> f64;

    /// In each frame, one effect expires and is applied again on a random `percent` of the actors. A step is the
    /// worst frame of a rollback game: a restore, and then [`DEPTH`] times a frame, a checkpoint and a hash.
    fn trial(actors: usize, percent: usize) -> Box<dyn Trial> {
        let orders = (0..EFFECTS).map(|effect| (effect, shuffled(actors, effect as u64)));
        let plan = orders.flat_map(|(effect, order)| {
            order
                .chunks(actors * percent / 100)
                .map(|due| (effect, due.to_vec()))
                .collect::<Vec<_>>()
        });
        let plan: Vec<(usize, Vec<usize>)> = plan.collect();

        let mut session = Self::new(actors, plan.len() as u32 * FRAME_MS);
        plan.iter().for_each(|(effect, due)| session.simulate(*effect, due));
        session.checkpoint(0);
        let step = move |session: &mut Self, step: u32| {
            let from = u64::from(step);
            session.restore(from);
            for frame in from..from + DEPTH {
                let (effect, due) = &plan[frame as usize % plan.len()];
                session.simulate(*effect, due);
                session.checkpoint(frame + 1);
                // Each library has a hash of its own, so these stay out of the checksum.
                black_box(session.hash());
            }
        };
        let checksum = move |session: &mut Self| {
            digest((0..actors * EFFECTS).map(|n| session.read(n / EFFECTS, n % EFFECTS).to_bits()))
        };
        trial(session, step, checksum)
    }
}
