//! bevy_ecs, driven through the `World` and cached `QueryState`s, which costs less than systems and commands.
//!
//! Each job is tried with table and sparse-set storage where both make sense. Slices are also tried without change
//! detection, which abilitykit never turns off.

use bevy_ecs::component::{Mutable, StorageType};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use seq_macro::seq;
use workloads::ecs::{
    BOOST, Churn, DT, ENTITIES, IDLE_SYSTEMS, KEEP_MARK, Kind, Machine, PER_KIND, State, Timer,
    a_tenth, despawn_order, in_a_tenth, random_order, write_then_read,
};
use workloads::{Idiom, Job, Trial, digest, each_transition, idiom, pick, total, trial};

use components::*;

mod components {
    workloads::components!(pub(crate), bevy_ecs::component::Component);
    workloads::slice_loops!(pub(crate));
}

/// A `T` in either kind of storage.
struct Stored<T, const SPARSE: bool>(T);

impl<T: Send + Sync + 'static, const SPARSE: bool> Component for Stored<T, SPARSE> {
    const STORAGE_TYPE: StorageType =
        if SPARSE { StorageType::SparseSet } else { StorageType::Table };
    type Mutability = Mutable;
}

/// A health whose column remembers when any of it last changed.
#[derive(Component)]
#[component(summary_tick)]
struct Summarized(u32);

/// The ways in which bevy_ecs can do `job`.
pub fn idioms(job: Job) -> Vec<Idiom> {
    match job {
        Job::DenseSlices { entities } => vec![
            idiom("contiguous", move || dense_slices(entities, true, advance_all)),
            idiom("contiguous, untracked", move || dense_slices(entities, false, advance_all)),
        ],
        Job::DenseFlat => {
            vec![idiom("contiguous, untracked", || dense_slices(ENTITIES, false, advance_flat))]
        }
        Job::DenseAvx2 => {
            vec![idiom("contiguous, untracked", || dense_slices(ENTITIES, false, advance_avx2))]
        }
        Job::DenseEach { holes } => vec![
            idiom("for_each", move || dense_each::<true>(holes)),
            idiom("for_each, untracked", move || dense_each::<false>(holes)),
        ],
        Job::ManyKinds => vec![idiom("contiguous, untracked", many_kinds)],
        Job::SubsetStatic { bundled } => {
            vec![idiom("contiguous, untracked", move || subset_static(bundled))]
        }
        Job::SubsetChurn => {
            vec![idiom("table", subset_churn_table), idiom("sparse", subset_churn_sparse)]
        }
        Job::AddRemove => {
            vec![idiom("table", add_remove::<false>), idiom("sparse", add_remove::<true>)]
        }
        Job::StateMachine(machine) => {
            vec![
                idiom("table", move || state_machine::<false>(machine)),
                idiom("sparse", move || state_machine::<true>(machine)),
            ]
        }
        Job::Changed { count, time_writes } => vec![
            idiom("Changed", move || changed_filter(count, time_writes)),
            idiom("summary tick", move || changed_summary(count, time_writes)),
        ],
        Job::SpawnDespawn { shuffled } => {
            vec![idiom("spawn_batch", move || spawn_despawn(shuffled))]
        }
        Job::RandomGet => {
            vec![idiom("table", random_get::<false>), idiom("sparse", random_get::<true>)]
        }
        Job::IdleSystems => vec![idiom("one thread", idle_systems)],
        _ => Vec::new(),
    }
}

fn movers(count: usize) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let entities = world.spawn_batch((0..count).map(mover)).collect();
    (world, entities)
}

fn heavies() -> (World, Vec<Entity>) {
    let mut world = World::new();
    let entities = world.spawn_batch((0..ENTITIES).map(heavy)).collect();
    (world, entities)
}

fn positions(world: &mut World) -> u64 {
    digest(world.query::<&Position>().iter(world).map(Position::bits))
}

fn healths(world: &mut World) -> u64 {
    digest(world.query::<&Health>().iter(world).map(|health| health.0.into()))
}

fn slice_movement<F: Fn(&mut [Position], &[Velocity])>(
    world: &mut World,
    tracked: bool,
    advance: F,
) -> impl FnMut(&mut World) + use<F> {
    let mut query = world.query::<(&mut Position, &Velocity)>();
    move |world| {
        for (mut positions, velocities) in query.contiguous_iter_mut(world).unwrap() {
            advance(
                if tracked { &mut positions } else { positions.bypass_change_detection() },
                velocities,
            );
        }
    }
}

fn dense_slices(
    count: usize,
    tracked: bool,
    advance: impl Fn(&mut [Position], &[Velocity]) + 'static,
) -> Box<dyn Trial> {
    let (mut world, _) = movers(count);
    let mut movement = slice_movement(&mut world, tracked, advance);
    trial(world, move |world, _| movement(world), positions)
}

fn dense_each<const TRACKED: bool>(holes: bool) -> Box<dyn Trial> {
    let (mut world, entities) = movers(ENTITIES);
    if holes {
        a_tenth().into_iter().for_each(|index| assert!(world.despawn(entities[index])));
    }
    let mut query = world.query::<(&mut Position, &Velocity)>();
    let step = move |world: &mut World, _| {
        query.iter_mut(world).for_each(|(mut position, velocity)| {
            if TRACKED { &mut position } else { position.bypass_change_detection() }
                .advance(velocity, DT);
        });
    };
    trial(world, step, positions)
}

fn many_kinds() -> Box<dyn Trial> {
    let mut world = World::new();
    seq!(N in 0..26 {
        world.spawn_batch((0..PER_KIND).map(|index| (Health(index as u32), Stored::<_, false>(Kind::<N>(0.0)))));
    });
    let mut query = world.query::<&mut Health>();
    let step = move |world: &mut World, _| {
        query
            .contiguous_iter_mut(world)
            .unwrap()
            .for_each(|mut run| heal_all(run.bypass_change_detection()));
    };
    trial(world, step, healths)
}

fn subset<B: Component>(boost: fn() -> B) -> (World, Vec<Entity>) {
    let (mut world, entities) = movers(ENTITIES);
    world.insert_batch(a_tenth().into_iter().map(|index| (entities[index], boost())));
    (world, entities)
}

fn slice_boost(world: &mut World) -> impl FnMut(&mut World) + use<> {
    let mut query = world.query::<(&mut Position, &Velocity, &Boost)>();
    move |world| {
        for (mut positions, velocities, boosts) in query.contiguous_iter_mut(world).unwrap() {
            boost_all(positions.bypass_change_detection(), velocities, boosts);
        }
    }
}

fn subset_static(bundled: bool) -> Box<dyn Trial> {
    let mut world = World::new();
    if bundled {
        for (index, boosted) in in_a_tenth().into_iter().enumerate() {
            if boosted {
                world.spawn((mover(index), Boost(BOOST)))
            } else {
                world.spawn(mover(index))
            };
        }
    } else {
        world = subset(|| Boost(BOOST)).0;
    }
    let mut boost = slice_boost(&mut world);
    trial(world, move |world, _| boost(world), positions)
}

fn subset_churn<B: Component, F: FnMut(&mut World) + 'static>(
    boost: fn() -> B,
    movement: impl FnOnce(&mut World) -> F,
) -> Box<dyn Trial> {
    let (mut world, entities) = subset(boost);
    let (churn, mut movement) = (Churn::new(&entities), movement(&mut world));
    let step = move |world: &mut World, frame| {
        for &entity in churn.losers(frame) {
            world.entity_mut(entity).remove::<B>();
        }
        world.insert_batch(churn.gainers(frame).iter().map(|&entity| (entity, boost())));
        movement(world);
        // Or the log of removals would grow for ever.
        world.clear_trackers();
    };
    trial(world, step, positions)
}

fn subset_churn_table() -> Box<dyn Trial> {
    subset_churn(|| Boost(BOOST), slice_boost)
}

fn subset_churn_sparse() -> Box<dyn Trial> {
    let movement = |world: &mut World| {
        let mut query = world.query::<(&mut Position, &Velocity, &Stored<f32, true>)>();
        move |world: &mut World| {
            query.iter_mut(world).for_each(|(mut position, velocity, boost)| {
                position.bypass_change_detection().advance(velocity, boost.0 * DT);
            });
        }
    };
    subset_churn(|| Stored::<_, true>(BOOST), movement)
}

fn add_remove<const SPARSE: bool>() -> Box<dyn Trial> {
    let (world, entities) = heavies();
    let entities = pick(&entities, &random_order());
    let step = move |world: &mut World, frame| {
        world.insert_batch(
            entities.iter().map(|&entity| (entity, Stored::<_, SPARSE>(Mark(frame)))),
        );
        for &entity in &entities[KEEP_MARK..] {
            world.entity_mut(entity).remove::<Stored<Mark, SPARSE>>();
        }
        world.clear_trackers();
    };
    trial(world, step, |world| {
        let mut marked = world.query::<(&Position, &Stored<Mark, SPARSE>)>();
        digest(marked.iter(world).map(|(position, mark)| position.bits() ^ u64::from(mark.0.0)))
    })
}

type Transition = Box<dyn FnMut(&mut World, u32)>;

fn transition<const FROM: usize, const TO: usize, const SPARSE: bool>(
    world: &mut World,
) -> Transition {
    let mut query = world.query::<(Entity, &Stored<State<FROM>, SPARSE>)>();
    let mut due = Vec::new();
    Box::new(move |world, frame| {
        query.iter(world).for_each(|(entity, Stored(State(timer)))| {
            if timer.is_due(frame) {
                due.push((entity, Stored::<_, SPARSE>(State::<TO>(timer.next()))));
            }
        });
        for (entity, _) in &due {
            world.entity_mut(*entity).remove::<Stored<State<FROM>, SPARSE>>();
        }
        world.insert_batch(due.drain(..));
    })
}

fn state_machine<const SPARSE: bool>(machine: Machine) -> Box<dyn Trial> {
    let (mut world, entities) =
        if machine == Machine::Large { heavies() } else { movers(ENTITIES) };
    for (index, entity) in entities.into_iter().enumerate() {
        let (state, timer) = Timer::first(index);
        seq!(N in 0..16 {
            if state == N {
                world.entity_mut(entity).insert(Stored::<_, SPARSE>(State::<N>(timer)));
            }
        });
    }
    macro_rules! make {
        ($from:tt, $to:tt) => {
            transition::<$from, $to, SPARSE>(&mut world)
        };
    }
    let mut transitions = each_transition!(make);
    let mut movement = slice_movement(&mut world, false, advance_all);
    let step = move |world: &mut World, frame| {
        transitions.iter_mut().for_each(|transition| transition(world, frame));
        movement(world);
        world.clear_trackers();
    };
    trial(world, step, |world| {
        let mut sum = positions(world);
        seq!(N in 0..16 {
            sum ^= digest(world.query::<&Stored<State<N>, SPARSE>>().iter(world).map(|state| state.0.0.bits(N)));
        });
        sum
    })
}

/// A world of `C`s that count as unchanged, and the writes of a frame.
fn changing<C: Component<Mutability = Mutable>>(
    count: usize,
    new: fn(u32) -> C,
    heal: impl Fn(&mut C) + 'static,
) -> (World, impl FnMut(&mut World, u32) + 'static) {
    let mut world = World::new();
    let churn = Churn::new(&world.spawn_batch((0..ENTITIES as u32).map(new)).collect::<Vec<_>>());
    world.clear_trackers();
    let mut writer = world.query::<&mut C>();
    let write = move |world: &mut World, frame| {
        let mut query = writer.query_mut(world);
        churn
            .turn(frame, count)
            .iter()
            .for_each(|&entity| heal(&mut query.get_mut(entity).unwrap()));
    };
    (world, write)
}

fn changed_filter(count: usize, time_writes: bool) -> Box<dyn Trial> {
    let (mut world, write) = changing(count, Health, |health| health.0 += 1);
    let mut reader = world.query_filtered::<&Health, Changed<Health>>();
    write_then_read(world, time_writes, write, move |world| {
        let sum = total(reader.iter(world).map(|health| health.0.into()));
        world.clear_trackers();
        sum
    })
}

fn changed_summary(count: usize, time_writes: bool) -> Box<dyn Trial> {
    let (mut world, write) = changing(count, Summarized, |health| health.0 += 1);
    let mut reader = world.query::<Ref<Summarized>>();
    write_then_read(world, time_writes, write, move |world| {
        let mut sum = 0;
        for table in reader.contiguous_iter(world).unwrap() {
            let (healths, ticks) = ContiguousRef::split(table);
            if ticks.summary_tick_is_changed() == Some(true) {
                // Without a branch, so that it is vectorised.
                let rows = healths.iter().zip(ticks.is_changed_iter());
                sum +=
                    total(rows.map(|(health, changed)| u64::from(health.0 * u32::from(changed))));
            }
        }
        world.clear_trackers();
        sum
    })
}

fn spawn_despawn(shuffled: bool) -> Box<dyn Trial> {
    let (mut world, order) = (World::new(), despawn_order(shuffled));
    let mut entities: Vec<_> =
        world.spawn_batch((0..ENTITIES).map(|index| unit(index, 0))).collect();
    let step = move |world: &mut World, wave| {
        order.iter().for_each(|&index| assert!(world.despawn(entities[index])));
        entities.clear();
        entities.extend(world.spawn_batch((0..ENTITIES).map(|index| unit(index, wave))));
        world.clear_trackers();
    };
    trial(world, step, |world| positions(world) ^ healths(world))
}

fn random_get<const SPARSE: bool>() -> Box<dyn Trial> {
    let mut world = World::new();
    let movers = (0..ENTITIES)
        .map(mover)
        .map(|(position, velocity)| (Stored::<_, SPARSE>(position), velocity));
    let entities = pick(&world.spawn_batch(movers).collect::<Vec<_>>(), &random_order());
    let mut state = world.query::<&Stored<Position, SPARSE>>();
    let step = move |world: &mut World, _| {
        let query = state.query(world);
        total(entities.iter().map(|&entity| query.get(entity).unwrap().0.bits()))
    };
    trial(world, step, |world| {
        digest(
            world
                .query::<&Stored<Position, SPARSE>>()
                .iter(world)
                .map(|position| position.0.bits()),
        )
    })
}

fn idle_systems() -> Box<dyn Trial> {
    fn movement(mut query: Query<(&mut Position, &Velocity)>) {
        query.iter_mut().for_each(|(mut position, velocity)| position.advance(velocity, DT));
    }

    let mut world = World::new();
    world.spawn_batch((0..ENTITIES / 2).map(|index| mover(index).0));
    world.spawn_batch((0..ENTITIES / 2).map(|index| mover(index).1));
    let mut schedule = Schedule::default();
    schedule.set_executor(SingleThreadedExecutor::new());
    for _ in 0..IDLE_SYSTEMS {
        schedule.add_systems(movement);
    }
    trial(world, move |world, _| schedule.run(world), positions)
}
