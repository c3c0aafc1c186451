//! The contestants, and the rows of the table.

use workloads::ecs::{ENTITIES, KINDS, Machine, PER_KIND, STATES};
use workloads::gameplay::{ACTORS, FRAMES};
use workloads::{Idiom, Job};

/// What part a library plays.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Ours,
    Peer,
    /// Code without a library, or our own on one thread.
    Baseline,
}

pub(crate) struct Library {
    pub(crate) name: &'static str,
    pub(crate) role: Role,
    pub(crate) idioms: fn(Job) -> Vec<Idiom>,
}

/// A library has a line for each crate that does jobs with it.
pub(crate) const LIBRARIES: &[Library] = &[
    Library { name: "abilitykit", role: Role::Ours, idioms: with_abilitykit_ecs::idioms },
    Library { name: "abilitykit", role: Role::Ours, idioms: with_abilitykit_gameplay::idioms },
    Library { name: "abilitykit", role: Role::Ours, idioms: memory_of_abilitykit::idioms },
    Library { name: "bevy_ecs", role: Role::Peer, idioms: with_bevy::idioms },
    Library { name: "bevy_ecs", role: Role::Peer, idioms: memory_of_peers::bevy::idioms },
    Library { name: "hecs", role: Role::Peer, idioms: with_hecs::idioms },
    Library { name: "hecs", role: Role::Peer, idioms: memory_of_peers::hecs::idioms },
    Library { name: "shipyard", role: Role::Peer, idioms: with_shipyard::idioms },
    Library { name: "shipyard", role: Role::Peer, idioms: memory_of_peers::shipyard::idioms },
    Library { name: "flecs", role: Role::Peer, idioms: with_flecs::idioms },
    Library { name: "flecs", role: Role::Peer, idioms: memory_of_peers::flecs::idioms },
    Library { name: "game_stat", role: Role::Peer, idioms: with_game_stat::idioms },
    #[cfg(feature = "gauge")]
    Library { name: "bevy_gauge", role: Role::Peer, idioms: with_gauge::idioms },
    Library { name: "Vec", role: Role::Baseline, idioms: with_plain::vectors },
    Library { name: "hand-written", role: Role::Baseline, idioms: with_plain::stats },
    Library { name: "serial", role: Role::Baseline, idioms: with_abilitykit_ecs::one_thread },
];

/// How a job is measured.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Meter {
    /// Steps are timed back to back.
    Time,
    /// Each step is timed by itself, after its untimed preparation.
    PreparedTime,
    /// The time until all threads are done.
    WallTime,
    /// The bytes left allocated by setting up and warming up.
    Memory,
}

/// One row of the table.
pub(crate) struct Workload {
    pub(crate) name: &'static str,
    pub(crate) job: Job,
    /// The ratio to stay under.
    pub(crate) target: Option<f64>,
    /// A step's figure is divided by this many of these.
    pub(crate) per: (usize, &'static str),
}

impl Workload {
    pub(crate) fn meter(&self) -> Meter {
        match self.job {
            Job::Changed { count: 1.., time_writes: false } | Job::ActorCreate => {
                Meter::PreparedTime
            }
            Job::Parallel => Meter::WallTime,
            Job::Memory { .. } | Job::StateMachine(Machine::Memory) | Job::ActorMemory => {
                Meter::Memory
            }
            _ => Meter::Time,
        }
    }

    /// Whose best figure ours is divided by.
    pub(crate) fn reference(&self) -> Role {
        use Job::*;
        match self.job {
            Parallel | Rollback | Calculate | CalculateBatch | StatRead | StatToggle { .. } => {
                Role::Baseline
            }
            ActorCreate | ActorMemory | Effects { .. } | ChurnWithEvents | RollbackLive { .. } => {
                Role::Baseline
            }
            _ => Role::Peer,
        }
    }

    /// The steps taken before any is timed: enough for churn to scatter what set-up left in order.
    pub(crate) fn warm_up(&self) -> u32 {
        match self.job {
            // No state lasts longer than 19 frames.
            Job::StateMachine(Machine::Memory) => 19 * STATES as u32,
            Job::SubsetChurn | Job::StateMachine(_) => 100,
            Job::Changed { count, .. } => (ENTITIES / count.max(100)).max(3) as u32,
            Job::Memory { .. } | Job::ActorMemory => 0,
            _ => 3,
        }
    }

    /// The untimed steps before each sample: enough to bring back into the cache what the other contestants pushed out.
    pub(crate) fn settle(&self) -> u32 {
        match self.job {
            Job::SubsetChurn => 30,
            Job::Changed { count: ..=1_000, .. } => 20,
            Job::Changed { .. } | Job::StateMachine(_) => 3,
            _ => 1,
        }
    }

    pub(crate) fn unit(&self) -> String {
        format!("{}/{}", if self.meter() == Meter::Memory { "B" } else { "ns" }, self.per.1)
    }
}

#[rustfmt::skip]
pub(crate) fn workloads() -> Vec<Workload> {
    let (entity, actor, frame) = ((ENTITIES, "entity"), (ACTORS, "actor"), (1, "frame"));
    let read = |count| Job::Changed { count, time_writes: false };
    let write_and_read = |count| Job::Changed { count, time_writes: true };
    let live = |actors, percent| Job::RollbackLive { actors, percent };
    [
        ("dense_slices",             Job::DenseSlices { entities: ENTITIES },  Some(0.65), entity),
        ("dense_slices/10k",         Job::DenseSlices { entities: 10_000 },    Some(1.10), (10_000, "entity")),
        ("dense_slices/1m",          Job::DenseSlices { entities: 1_000_000 }, Some(1.10), (1_000_000, "entity")),
        ("dense_slices/flat",        Job::DenseFlat,                           None,       entity),
        ("dense_slices/avx2",        Job::DenseAvx2,                           Some(1.05), entity),
        ("dense_each",               Job::DenseEach { holes: false },          Some(0.65), entity),
        ("dense_holes",              Job::DenseEach { holes: true },           Some(1.15), (ENTITIES / 10 * 9, "entity")),
        ("many_kinds",               Job::ManyKinds,                           Some(0.90), (KINDS * PER_KIND, "entity")),
        ("subset_static",            Job::SubsetStatic { bundled: false },     Some(4.00), (ENTITIES / 10, "match")),
        ("subset_static/bundled",    Job::SubsetStatic { bundled: true },      None,       (ENTITIES / 10, "match")),
        ("subset_churn",             Job::SubsetChurn,                         Some(0.90), frame),
        ("add_remove",               Job::AddRemove,                           Some(0.65), entity),
        ("state_machine",            Job::StateMachine(Machine::Exclusive),    Some(0.80), frame),
        ("state_machine/match_list", Job::StateMachine(Machine::MatchList),    Some(1.25), frame),
        ("state_machine/plain",      Job::StateMachine(Machine::Plain),        Some(1.20), frame),
        ("state_machine/large",      Job::StateMachine(Machine::Large),        Some(0.85), frame),
        ("changed_read",             read(ENTITIES / 100),                     Some(0.25), frame),
        ("changed_read/0%",          read(0),                                  None,       frame),
        ("changed_read/0.1%",        read(ENTITIES / 1_000),                   None,       frame),
        ("changed_read/10%",         read(ENTITIES / 10),                      None,       frame),
        ("changed_read/100%",        read(ENTITIES),                           None,       frame),
        ("changed_total",            write_and_read(ENTITIES / 100),           Some(0.60), frame),
        ("changed_total/0.1%",       write_and_read(ENTITIES / 1_000),         None,       frame),
        ("changed_total/10%",        write_and_read(ENTITIES / 10),            None,       frame),
        ("changed_total/100%",       write_and_read(ENTITIES),                 None,       frame),
        ("spawn_despawn",            Job::SpawnDespawn { shuffled: false },    Some(0.85), entity),
        ("spawn_despawn/shuffled",   Job::SpawnDespawn { shuffled: true },     None,       entity),
        ("random_get",               Job::RandomGet,                           Some(0.85), entity),
        ("idle_systems",             Job::IdleSystems,                         Some(1.00), frame),
        ("memory_base",              Job::Memory { rare: false },              Some(0.90), entity),
        ("memory_rare",              Job::Memory { rare: true },               Some(0.36), entity),
        ("memory_states",            Job::StateMachine(Machine::Memory),       Some(1.00), entity),
        ("parallel",                 Job::Parallel,                            Some(0.60), entity),
        ("calculate",                Job::Calculate,                           Some(1.30), (ACTORS, "value")),
        ("calculate_batch",          Job::CalculateBatch,                      Some(1.00), (ACTORS, "value")),
        ("stat_read",                Job::StatRead,                            Some(1.50), actor),
        ("stat_toggle",              Job::StatToggle { geared: true },         Some(2.50), actor),
        ("stat_toggle/bare",         Job::StatToggle { geared: false },        None,       actor),
        ("actor_create",             Job::ActorCreate,                         Some(1.40), actor),
        ("effects_idle",             Job::Effects { churn: false },            Some(0.01), (FRAMES, "frame")),
        ("effects_churn",            Job::Effects { churn: true },             Some(3.50), (FRAMES, "frame")),
        ("effects_churn/events",     Job::ChurnWithEvents,                     Some(4.70), (FRAMES, "frame")),
        ("actor_memory",             Job::ActorMemory,                         Some(1.35), actor),
        ("rollback",                 Job::Rollback,                            Some(0.05), frame),
        ("rollback_live",            live(1_000, 1),                           Some(2.50), frame),
        ("rollback_live/20%",        live(1_000, 20),                          Some(7.00), frame),
        ("rollback_live/100",        live(100, 1),                             None,       frame),
        ("rollback_live/100k",       live(100_000, 1),                         None,       frame),
    ]
    .into_iter()
    .filter(|(_, job, ..)| !matches!(job, Job::DenseAvx2) || workloads::has_avx2())
    .map(|(name, job, target, per)| Workload { name, job, target, per })
    .collect()
}
