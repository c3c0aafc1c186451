//! The actors, modifiers and effects of the gameplay jobs.
//!
//! Every number is a small multiple of a power of two, and no stat has two percentages. So libraries that use `f32`,
//! or that compound percentages, reach the very same results.

use crate::{Trial, shuffled, trial};

/// How many actors a job has.
pub const ACTORS: usize = 10_000;
/// How many different lists of modifiers there are.
pub const LISTS: usize = 16;
/// The flat bonus that is added and removed.
pub const TOGGLE: f64 = 7.0;

/// An actor's first eight attributes, with their bases.
pub const PRIMARY: [(&str, f64); 8] = [
    ("strength", 10.0),
    ("agility", 12.0),
    ("intellect", 8.0),
    ("armor", 5.0),
    ("speed", 300.0),
    ("luck", 1.0),
    ("spirit", 9.0),
    ("range", 2.0),
];

/// The other four, with the formulas of their bases.
pub const DERIVED: [(&str, &str); 4] = [
    ("max_health", "100 + 20 * strength"),
    ("attack", "2 * strength + agility"),
    ("max_mana", "50 + 10 * intellect"),
    ("critical", "0.25 * agility + luck"),
];

/// How a modifier acts: `(base + ΣAdd) × (1 + ΣPercent) × ΠMul`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    /// A flat bonus.
    Add,
    /// A share, where 0.25 is 25%.
    Percent,
    /// A factor.
    Mul,
}

/// The eight modifiers of actor or list number `index`, in an order that differs from list to list.
pub fn gear(index: usize) -> [(Op, f64); 8] {
    let list = index % LISTS;
    let flat = |bonus: usize| (Op::Add, (bonus + list) as f64);
    let all = [
        flat(1),
        flat(2),
        flat(3),
        flat(5),
        flat(8),
        (Op::Percent, 0.25),
        (Op::Mul, 1.5),
        (Op::Mul, 0.5),
    ];
    let order = shuffled(all.len(), list as u64);
    std::array::from_fn(|slot| all[order[slot]])
}

/// The base values of the jobs about calculation.
pub fn bases() -> Vec<f64> {
    (0..ACTORS).map(|index| (index % 1_000) as f64).collect()
}

/// The length of a frame, in milliseconds.
pub const FRAME_MS: u32 = 16;
/// The frames in one step: an effect's whole life, so that work which a library does only now and then is counted.
pub const FRAMES: usize = 100;
/// How many effects an actor has. Effect number `n` adds [`BONUS`] to attribute number `n`.
pub const EFFECTS: usize = 5;
/// What an effect adds.
pub const BONUS: f64 = 4.0;

/// A duration in milliseconds that no job reaches the end of.
pub const DAYS: u32 = 1_000_000_000;

/// Each actor with each effect, in the order in which they are applied over [`FRAMES`] frames.
pub fn plan(actors: usize) -> Vec<(u32, u32)> {
    let pair = |n| ((n / EFFECTS) as u32, (n % EFFECTS) as u32);
    shuffled(actors * EFFECTS, 2).into_iter().map(pair).collect()
}

/// A library's side of the jobs about timed effects. Actors and effects go by their numbers.
pub trait Campaign: Sized + 'static {
    /// [`ACTORS`] actors, and effects that last this many milliseconds.
    fn new(duration_ms: u32) -> Self;
    /// Starts an effect.
    fn apply(&mut self, actor: usize, effect: usize);
    /// Lets [`FRAME_MS`] pass, and ends the effects whose time is up.
    fn frame(&mut self);
    /// The value of one of an actor's [`PRIMARY`] attributes.
    fn read(&mut self, actor: usize, attribute: usize) -> f64;

    /// Starts 50,000 effects, 500 a frame. With `churn`, as many then expire each frame; the attribute that each one
    /// raised is read, and the effect is applied again.
    fn trial(churn: bool) -> Box<dyn Trial> {
        let plan = plan(ACTORS);
        let frames = move |campaign: &mut Self, apply: bool| {
            let mut read = 0_u64;
            for due in plan.chunks(plan.len() / FRAMES) {
                campaign.frame();
                for &(actor, effect) in if apply { due } else { &[] } {
                    read =
                        read.wrapping_add(campaign.read(actor as usize, effect as usize).to_bits());
                    campaign.apply(actor as usize, effect as usize);
                }
            }
            read
        };
        let mut campaign = Self::new(if churn { FRAMES as u32 * FRAME_MS } else { DAYS });
        frames(&mut campaign, true);
        let checksum = |campaign: &mut Self| {
            crate::digest(
                (0..ACTORS * EFFECTS).map(|n| campaign.read(n / EFFECTS, n % EFFECTS).to_bits()),
            )
        };
        trial(campaign, move |campaign, _| frames(campaign, churn), checksum)
    }
}
