//! What every contestant has to do, and the data and arithmetic that they all share.
//!
//! A contestant is a crate with one function, `idioms`, that lists its ways of doing a [`Job`]. If you know a
//! faster way for a library, add it there: the fastest one counts.

// Lets `components!` name this crate the same way here as elsewhere.
extern crate self as workloads;

mod avx2;
pub mod ecs;
pub mod gameplay;
pub mod rollback;
mod trial;

pub use avx2::{has_avx2, with_avx2};
#[doc(hidden)]
pub use bytemuck;
pub use trial::{Idiom, Reading, Trial, built, idiom, prepared_trial, trial};

/// A piece of work. Unless it says otherwise, there are [`ecs::ENTITIES`] entities or [`gameplay::ACTORS`] actors.
#[derive(Clone, Copy, Debug)]
pub enum Job {
    /// `position += velocity * dt`, over slices where the library has them.
    DenseSlices {
        /// How many entities.
        entities: usize,
    },
    /// The same, with the slices cast to plain `f32`s, which the compiler vectorises far better.
    DenseFlat,
    /// The same as `DenseSlices`, with every contestant's loop compiled for AVX2.
    DenseAvx2,
    /// The same, with a closure called for each entity.
    DenseEach {
        /// Whether [`ecs::a_tenth`] of the entities are despawned first.
        holes: bool,
    },
    /// Raise the `Health` of [`ecs::KINDS`] kinds of entity, each with a component of its own.
    ManyKinds,
    /// Move only [`ecs::a_tenth`] of the entities, which have a `Boost`.
    SubsetStatic {
        /// Whether they are spawned with it, rather than given it later.
        bundled: bool,
    },
    /// Take the `Boost` from some and give it to others, as [`ecs::Churn`] says, then move those who have it.
    SubsetChurn,
    /// In random order, add a `Mark` to every entity, then remove it from all but the first [`ecs::KEEP_MARK`].
    AddRemove,
    /// For each of 16 state components, swap it for the next where its [`ecs::Timer`] is due. Then move everything.
    StateMachine(ecs::Machine),
    /// Raise the `Health` of random entities through their handles, then sum exactly the changed ones.
    Changed {
        /// How many entities change each frame.
        count: usize,
        /// Whether the writes are timed too.
        time_writes: bool,
    },
    /// Despawn the last wave of entities by their handles, and spawn the next in one batch.
    SpawnDespawn {
        /// Whether they are despawned in random order, rather than as they were spawned.
        shuffled: bool,
    },
    /// Read every `Position` by handle, in random order.
    RandomGet,
    /// Schedule [`ecs::IDLE_SYSTEMS`] movement systems, while each entity has a `Position` or a `Velocity`, never both.
    IdleSystems,
    /// Hold entities of four components.
    Memory {
        /// Whether to add [`ecs::RARE_TYPES`] more component types, each on its [`ecs::rare_holders`].
        rare: bool,
    },
    /// Call `Position::orbit` on every entity.
    Parallel,
    /// Heal an [`ecs::region`], take a checkpoint, heal the next region, and go back to the checkpoint.
    Rollback,
    /// Work out a value from each of [`gameplay::bases`] and one of [`gameplay::LISTS`] lists of modifiers, in turn.
    Calculate,
    /// Apply one list of modifiers to all of [`gameplay::bases`].
    CalculateBatch,
    /// Read each actor's strength, which has its [`gameplay::gear`].
    StatRead,
    /// Add [`gameplay::TOGGLE`] to each actor's strength and take it off, reading both dependants each time.
    StatToggle {
        /// Whether the strength also has its [`gameplay::gear`].
        geared: bool,
    },
    /// Create the actors.
    ActorCreate,
    /// Hold the actors with their [`gameplay::gear`].
    ActorMemory,
    /// Run the frames of a [`gameplay::Campaign`].
    Effects {
        /// Whether effects expire and are applied again, rather than wait.
        churn: bool,
    },
    /// The same with churn, where abilitykit also reports each event. The reference has none.
    ChurnWithEvents,
    /// Roll back and play again, as a [`rollback::Session`] does.
    RollbackLive {
        /// How many actors there are.
        actors: usize,
        /// The share of them that each frame touches.
        percent: usize,
    },
}

/// The numbers below `count` in a random order that depends only on `seed`.
pub fn shuffled(count: usize, seed: u64) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut order);
    order
}

/// The items at these indices.
pub fn pick<T: Copy>(items: &[T], indices: &[usize]) -> Vec<T> {
    indices.iter().map(|&index| items[index]).collect()
}

/// Scrambles a number, so that errors in a sum of them do not cancel out.
#[inline]
pub fn mix(value: u64) -> u64 {
    let value = (value ^ (value >> 32) ^ 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    value ^ (value >> 29)
}

/// A checksum that does not depend on the order of the values.
pub fn digest(values: impl IntoIterator<Item = u64>) -> u64 {
    total(values.into_iter().map(mix))
}

/// The wrapping sum: the cheapest way to use every value read in a timed loop.
#[inline]
pub fn total(values: impl IntoIterator<Item = u64>) -> u64 {
    values.into_iter().fold(0, u64::wrapping_add)
}
