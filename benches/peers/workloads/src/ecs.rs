//! The components, sizes and random choices of the ECS jobs.

use std::ops::Range;

use crate::{mix, pick, shuffled};

/// How many entities a job has.
pub const ENTITIES: usize = 100_000;
/// The length of a frame, in seconds.
pub const DT: f32 = 1.0 / 60.0;
/// How many kinds of entity `ManyKinds` has.
pub const KINDS: usize = 26;
/// How many entities there are of each kind.
pub const PER_KIND: usize = 4_000;
/// How many entities keep their mark, so that the checksum sees both the adding and the removing.
pub const KEEP_MARK: usize = 100;
/// How many state components there are.
pub const STATES: usize = 16;
/// How many systems match nothing.
pub const IDLE_SYSTEMS: usize = 100;
/// How many rare component types there are.
pub const RARE_TYPES: usize = 200;

/// The variants of the state machine. Only `Large` makes a difference to a peer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Machine {
    /// abilitykit declares the states exclusive, and uses function systems.
    Exclusive,
    /// The same through the `System` trait and its match list.
    MatchList,
    /// Function systems, with no declaration.
    Plain,
    /// As `Exclusive`, with [`heavy`] entities.
    Large,
    /// As `Exclusive`, but what counts is the memory held once every entity has been in every state.
    Memory,
}

/// Declares the components with a library's own derive, so that every library holds the same bytes and runs the same
/// arithmetic. Libraries that need no derive use the ones in this module.
#[macro_export]
macro_rules! components {
    ($visibility:vis $(, $derive:path)?) => {
        $crate::components!(@each $visibility, [$($derive)?],
            /// Where an entity is.
            Position([f32; 3])
            /// How fast it moves.
            Velocity([f32; 3])
            /// Which way it faces.
            Rotation([f32; 4])
            /// A number to change and to sum.
            Health(u32)
            /// A factor on its speed.
            Boost(f32)
            /// The small component that comes and goes.
            Mark(u32)
            /// Bulk that only has to be stored.
            Transform([f32; 16])
            /// More bulk.
            Inventory([u16; 21])
        );

        impl Position {
            /// The work of most jobs.
            #[inline]
            $visibility fn advance(&mut self, velocity: &Velocity, dt: f32) {
                self.0[0] += velocity.0[0] * dt;
                self.0[1] += velocity.0[1] * dt;
                self.0[2] += velocity.0[2] * dt;
            }

            /// Stands for this position in a checksum.
            #[inline]
            $visibility fn bits(&self) -> u64 {
                let [x, y, z] = self.0.map(|axis| u64::from(axis.to_bits()));
                x ^ (y << 16) ^ (z << 32)
            }
        }

        /// Entity number `index` of the jobs about movement.
        #[inline]
        $visibility fn mover(index: usize) -> (Position, Velocity) {
            let (x, y) = ((index & 1023) as f32, (index as u32 >> 10) as f32);
            (Position([x, y, 0.0]), Velocity([1.0 + y, 2.0 + x, 3.0]))
        }

        /// An entity of four components, 44 bytes in all.
        #[inline]
        $visibility fn unit(index: usize, wave: u32) -> (Position, Velocity, Rotation, Health) {
            let (position, velocity) = mover(index);
            (position, velocity, Rotation([0.0, 0.0, 0.0, 1.0]), Health(index as u32 + wave))
        }

        /// An entity of six components, 150 bytes in all.
        $visibility fn heavy(index: usize) -> (Position, Velocity, Rotation, Health, Transform, Inventory) {
            let (position, velocity, rotation, health) = unit(index, 0);
            (position, velocity, rotation, health, Transform([1.0; 16]), Inventory([1; 21]))
        }
    };
    (@each $visibility:vis, $derive:tt, $($(#[$doc:meta])* $name:ident($field:ty))*) => {
        $($crate::components!(@one $visibility, $derive, $(#[$doc])* $name($field));)*
    };
    (@one $visibility:vis, [$($derive:path)?], $(#[$doc:meta])* $name:ident($field:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, $crate::bytemuck::Pod, $crate::bytemuck::Zeroable, $($derive)?)]
        #[bytemuck(crate = "workloads::bytemuck")]
        #[repr(transparent)]
        $visibility struct $name($visibility $field);
    };
}

/// Declares the loops over slices, for the components in scope. As functions, they tell the compiler that their
/// slices do not overlap.
#[macro_export]
macro_rules! slice_loops {
    ($visibility:vis) => {
        /// Moves a run of entities.
        #[inline]
        $visibility fn advance_all(positions: &mut [Position], velocities: &[Velocity]) {
            for (position, velocity) in positions.iter_mut().zip(velocities) {
                position.advance(velocity, $crate::ecs::DT);
            }
        }

        /// Moves a run of entities with AVX2.
        #[inline]
        $visibility fn advance_avx2(positions: &mut [Position], velocities: &[Velocity]) {
            $crate::with_avx2(positions, velocities, advance_all);
        }

        /// Moves a run of entities as one long row of numbers.
        #[inline]
        $visibility fn advance_flat(positions: &mut [Position], velocities: &[Velocity]) {
            let positions: &mut [f32] = $crate::bytemuck::cast_slice_mut(positions);
            let velocities: &[f32] = $crate::bytemuck::cast_slice(velocities);
            for (position, velocity) in positions.iter_mut().zip(velocities) {
                *position += velocity * $crate::ecs::DT;
            }
        }

        /// Moves a run of boosted entities.
        #[inline]
        $visibility fn boost_all(positions: &mut [Position], velocities: &[Velocity], boosts: &[Boost]) {
            for ((position, velocity), boost) in positions.iter_mut().zip(velocities).zip(boosts) {
                position.advance(velocity, boost.0 * $crate::ecs::DT);
            }
        }

        /// Raises the health of a run of entities.
        #[inline]
        $visibility fn heal_all(healths: &mut [Health]) {
            for health in healths {
                health.0 += 1;
            }
        }
    };
}

components!(pub);
slice_loops!(pub);

impl Position {
    /// Some hundreds of cycles of arithmetic.
    #[inline]
    pub fn orbit(&mut self, velocity: &Velocity) {
        for _ in 0..8 {
            let [x, y, z] = self.0;
            self.advance(velocity, DT / (1.0 + x * x + y * y + z * z).sqrt());
        }
    }
}

/// The value of every `Boost`.
pub const BOOST: f32 = 1.5;

/// The component that sets kind `N` apart.
#[derive(Clone, Copy)]
pub struct Kind<const N: usize>(pub f32);

/// The component of an entity in state `N`.
#[derive(Clone, Copy)]
pub struct State<const N: usize>(pub Timer);

/// Rare component type `N`.
#[derive(Clone, Copy)]
pub struct Rare<const N: usize>(pub [u32; 4]);

/// When an entity leaves its state: after 1 to 19 frames, so that a tenth of them do each frame.
#[derive(Clone, Copy)]
pub struct Timer {
    due: u32,
    seed: u32,
}

impl Timer {
    /// The state that entity number `index` starts in, and its timer.
    pub fn first(index: usize) -> (usize, Self) {
        let random = mix(mix(index as u64));
        (random as usize % STATES, Self { due: 0, seed: (random >> 32) as u32 }.next())
    }

    /// Whether the entity moves on in this frame.
    #[inline]
    pub fn is_due(self, frame: u32) -> bool {
        self.due == frame
    }

    /// The timer of the next state.
    #[inline]
    pub fn next(self) -> Self {
        let seed = self.seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        Self { due: self.due + 1 + (((seed >> 16) * 19) >> 16), seed }
    }

    /// Stands for this timer, in this state, in a checksum.
    pub fn bits(self, state: usize) -> u64 {
        mix(u64::from(self.due) << 32 | u64::from(self.seed)) ^ state as u64
    }
}

/// Expands to `$apply!(state, next)` for each state.
#[macro_export]
macro_rules! each_transition {
    ($apply:ident) => {
        $crate::each_transition!($apply: 0 1, 1 2, 2 3, 3 4, 4 5, 5 6, 6 7, 7 8, 8 9, 9 10, 10 11, 11 12, 12 13, 13 14, 14 15, 15 0)
    };
    ($apply:ident: $($state:tt $next:tt),*) => {
        [$($apply!($state, $next)),*]
    };
}

/// The numbers of all entities, in the random order that the jobs share.
pub fn random_order() -> Vec<usize> {
    shuffled(ENTITIES, 1)
}

/// The numbers of a random tenth of the entities, in random order.
pub fn a_tenth() -> Vec<usize> {
    random_order()[..ENTITIES / 10].to_vec()
}

/// For each entity, whether it is in [`a_tenth`].
pub fn in_a_tenth() -> Vec<bool> {
    let mut chosen = vec![false; ENTITIES];
    a_tenth().into_iter().for_each(|index| chosen[index] = true);
    chosen
}

/// The order in which a wave is despawned.
pub fn despawn_order(shuffled: bool) -> Vec<usize> {
    if shuffled { random_order() } else { (0..ENTITIES).collect() }
}

/// The numbers of the random 1% of entities that have a rare type.
pub fn rare_holders(rare_type: usize) -> Vec<usize> {
    shuffled(ENTITIES, 1_000 + rare_type as u64)[..ENTITIES / 100].to_vec()
}

/// The numbers of the 1% of entities, side by side, that change in a step.
pub fn region(step: u32) -> Range<usize> {
    let start = step as usize * 37 % 100 * (ENTITIES / 100);
    start..start + ENTITIES / 100
}

/// A library's handles in [`random_order`], dealt out a few each frame.
pub struct Churn<H>(Vec<H>);

impl<H: Copy> Churn<H> {
    /// Takes the handles in the order in which they were spawned.
    pub fn new(handles: &[H]) -> Self {
        Self(pick(handles, &random_order()))
    }

    /// The `count` entities whose turn it is. `count` divides [`ENTITIES`].
    #[inline]
    pub fn turn(&self, frame: u32, count: usize) -> &[H] {
        &self.0[frame as usize * count % ENTITIES..][..count]
    }

    /// The tenth of the holders of a `Boost`, at first [`a_tenth`], who lose it.
    #[inline]
    pub fn losers(&self, frame: u32) -> &[H] {
        self.turn(frame, ENTITIES / 100)
    }

    /// As many others, who gain it.
    #[inline]
    pub fn gainers(&self, frame: u32) -> &[H] {
        self.turn(frame + 10, ENTITIES / 100)
    }
}

/// A trial of `Job::Changed`, in which `write` is timed or not.
pub fn write_then_read<S: 'static>(
    state: S,
    time_writes: bool,
    mut write: impl FnMut(&mut S, u32) + 'static,
    mut read: impl FnMut(&mut S) -> u64 + 'static,
) -> Box<dyn crate::Trial> {
    // What was read shows every write, so the state adds nothing to the checksum.
    if time_writes {
        let step = move |state: &mut S, frame| {
            write(state, frame);
            read(state)
        };
        crate::trial(state, step, |_| 0)
    } else {
        crate::prepared_trial(state, write, move |state, _| read(state), |_| 0)
    }
}
