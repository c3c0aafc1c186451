//! hecs. It tracks no changes unless asked to, and has no scheduler.

use hecs::{ChangeTracker, ColumnBatchType, Entity, PreparedQuery, World};
use seq_macro::seq;
use workloads::ecs::*;
use workloads::{Idiom, Job, Trial, digest, each_transition, idiom, pick, total, trial};

/// The ways in which hecs can do `job`.
pub fn idioms(job: Job) -> Vec<Idiom> {
    match job {
        Job::DenseSlices { entities } => {
            vec![idiom("columns", move || {
                trial(movers(entities).0, |world, _| move_columns(world, advance_all), positions)
            })]
        }
        Job::DenseFlat => vec![idiom("columns", || {
            trial(movers(ENTITIES).0, |world, _| move_columns(world, advance_flat), positions)
        })],
        Job::DenseAvx2 => vec![idiom("columns", || {
            trial(movers(ENTITIES).0, |world, _| move_columns(world, advance_avx2), positions)
        })],
        Job::DenseEach { holes } => vec![idiom("for_each", move || dense_each(holes))],
        Job::ManyKinds => vec![
            idiom("columns", || many_kinds(heal_columns)),
            idiom("for_each", || many_kinds(heal_each)),
        ],
        Job::SubsetStatic { bundled } => vec![
            idiom("columns", move || {
                trial(subset(bundled).0, |world, _| boost_columns(world), positions)
            }),
            idiom("for_each", move || {
                trial(subset(bundled).0, |world, _| boost_each(world), positions)
            }),
        ],
        Job::SubsetChurn => vec![idiom("columns", subset_churn)],
        Job::AddRemove => vec![idiom("insert_one", add_remove)],
        Job::StateMachine(machine) => vec![idiom("exchange_one", move || state_machine(machine))],
        Job::Changed { count, time_writes } => {
            vec![idiom("ChangeTracker", move || changed(count, time_writes))]
        }
        Job::SpawnDespawn { shuffled } => vec![
            idiom("spawn_batch", move || spawn_despawn(shuffled, spawn_rows)),
            idiom("spawn_column_batch", move || spawn_despawn(shuffled, spawn_columns)),
        ],
        Job::RandomGet => vec![idiom("view", random_get)],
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
    digest(world.query_mut::<&Position>().into_iter().map(Position::bits))
}

fn healths(world: &mut World) -> u64 {
    digest(world.query_mut::<&Health>().into_iter().map(|health| health.0.into()))
}

fn move_columns(world: &World, advance: impl Fn(&mut [Position], &[Velocity])) {
    for archetype in world.archetypes() {
        if let (Some(mut positions), Some(velocities)) =
            (archetype.get::<&mut Position>(), archetype.get::<&Velocity>())
        {
            advance(&mut positions, &velocities);
        }
    }
}

fn dense_each(holes: bool) -> Box<dyn Trial> {
    let (mut world, entities) = movers(ENTITIES);
    if holes {
        a_tenth().into_iter().for_each(|index| world.despawn(entities[index]).unwrap());
    }
    let mut query = PreparedQuery::<(&mut Position, &Velocity)>::new();
    let step = move |world: &mut World, _| {
        query.query_mut(world).for_each(|(position, velocity)| position.advance(velocity, DT));
    };
    trial(world, step, positions)
}

fn many_kinds(heal: fn(&mut World)) -> Box<dyn Trial> {
    let mut world = World::new();
    seq!(N in 0..26 {
        world.spawn_batch((0..PER_KIND).map(|index| (Health(index as u32), Kind::<N>(0.0))));
    });
    trial(world, move |world, _| heal(world), healths)
}

fn heal_columns(world: &mut World) {
    world
        .archetypes()
        .filter_map(|archetype| archetype.get::<&mut Health>())
        .for_each(|mut run| heal_all(&mut run));
}

fn heal_each(world: &mut World) {
    world.query_mut::<&mut Health>().into_iter().for_each(|health| health.0 += 1);
}

fn subset(bundled: bool) -> (World, Vec<Entity>) {
    if bundled {
        let mut world = World::new();
        let spawn = |(index, boosted)| match (mover(index), boosted) {
            ((position, velocity), true) => world.spawn((position, velocity, Boost(BOOST))),
            (plain, false) => world.spawn(plain),
        };
        let entities = in_a_tenth().into_iter().enumerate().map(spawn).collect();
        return (world, entities);
    }
    let (mut world, entities) = movers(ENTITIES);
    a_tenth()
        .into_iter()
        .for_each(|index| world.insert_one(entities[index], Boost(BOOST)).unwrap());
    (world, entities)
}

fn boost_columns(world: &World) {
    for archetype in world.archetypes() {
        if let Some(boosts) = archetype.get::<&Boost>() {
            let mut positions = archetype.get::<&mut Position>().unwrap();
            boost_all(&mut positions, &archetype.get::<&Velocity>().unwrap(), &boosts);
        }
    }
}

fn boost_each(world: &mut World) {
    let query = world.query_mut::<(&mut Position, &Velocity, &Boost)>();
    query
        .into_iter()
        .for_each(|(position, velocity, boost)| position.advance(velocity, boost.0 * DT));
}

fn subset_churn() -> Box<dyn Trial> {
    let (world, entities) = subset(false);
    let churn = Churn::new(&entities);
    let step = move |world: &mut World, frame| {
        for &entity in churn.losers(frame) {
            world.remove_one::<Boost>(entity).unwrap();
        }
        for &entity in churn.gainers(frame) {
            world.insert_one(entity, Boost(BOOST)).unwrap();
        }
        boost_columns(world);
    };
    trial(world, step, positions)
}

fn add_remove() -> Box<dyn Trial> {
    let (world, entities) = heavies();
    let entities = pick(&entities, &random_order());
    let step = move |world: &mut World, frame| {
        for &entity in &entities {
            world.insert_one(entity, Mark(frame)).unwrap();
        }
        for &entity in &entities[KEEP_MARK..] {
            world.remove_one::<Mark>(entity).unwrap();
        }
    };
    trial(world, step, |world| {
        let marked = world.query_mut::<(&Position, &Mark)>();
        digest(marked.into_iter().map(|(position, mark)| position.bits() ^ u64::from(mark.0)))
    })
}

fn state_machine(machine: Machine) -> Box<dyn Trial> {
    fn transition<const FROM: usize, const TO: usize>(
        world: &mut World,
        due: &mut Vec<(Entity, Timer)>,
        frame: u32,
    ) {
        world.query_mut::<(Entity, &State<FROM>)>().into_iter().for_each(|(entity, state)| {
            if state.0.is_due(frame) {
                due.push((entity, state.0.next()));
            }
        });
        for (entity, timer) in due.drain(..) {
            world.exchange_one::<State<FROM>, _>(entity, State::<TO>(timer)).unwrap();
        }
    }

    let (mut world, entities) =
        if machine == Machine::Large { heavies() } else { movers(ENTITIES) };
    for (index, entity) in entities.into_iter().enumerate() {
        let (state, timer) = Timer::first(index);
        seq!(N in 0..16 {
            if state == N {
                world.insert_one(entity, State::<N>(timer)).unwrap();
            }
        });
    }
    let mut due = Vec::new();
    let step = move |world: &mut World, frame| {
        macro_rules! run {
            ($from:tt, $to:tt) => {
                transition::<$from, $to>(world, &mut due, frame)
            };
        }
        each_transition!(run);
        move_columns(world, advance_all);
    };
    trial(world, step, |world| {
        let mut sum = positions(world);
        seq!(N in 0..16 {
            sum ^= digest(world.query_mut::<&State<N>>().into_iter().map(|state| state.0.bits(N)));
        });
        sum
    })
}

fn changed(count: usize, time_writes: bool) -> Box<dyn Trial> {
    let mut world = World::new();
    let churn = Churn::new(
        &world.spawn_batch((0..ENTITIES).map(|index| (Tracked(index as u32),))).collect::<Vec<_>>(),
    );
    let mut tracker = ChangeTracker::<Tracked>::new();
    drop(tracker.track(&mut world));
    let write = move |world: &mut World, frame| {
        let mut view = world.view_mut::<&mut Tracked>();
        churn.turn(frame, count).iter().for_each(|&entity| view.get_mut(entity).unwrap().0 += 1);
    };
    let read = move |world: &mut World| {
        total(tracker.track(world).changed().map(|(_, _, health)| health.0.into()))
    };
    write_then_read(world, time_writes, write, read)
}

/// A health that the tracker can compare with its copy.
#[derive(Clone, PartialEq)]
struct Tracked(u32);

fn spawn_despawn(shuffled: bool, spawn: fn(&mut World, u32, &mut Vec<Entity>)) -> Box<dyn Trial> {
    let (mut world, mut entities, order) = (World::new(), Vec::new(), despawn_order(shuffled));
    spawn(&mut world, 0, &mut entities);
    let step = move |world: &mut World, wave| {
        order.iter().for_each(|&index| world.despawn(entities[index]).unwrap());
        entities.clear();
        spawn(world, wave, &mut entities);
    };
    trial(world, step, |world| positions(world) ^ healths(world))
}

fn spawn_rows(world: &mut World, wave: u32, entities: &mut Vec<Entity>) {
    entities.extend(world.spawn_batch((0..ENTITIES).map(|index| unit(index, wave))));
}

fn spawn_columns(world: &mut World, wave: u32, entities: &mut Vec<Entity>) {
    let mut types = ColumnBatchType::new();
    types.add_bundle::<(Position, Velocity, Rotation, Health)>();
    let batch = types.into_batch(ENTITIES as u32);
    seq!(N in 0..4 {{
        let mut writer = batch.writer().unwrap();
        (0..ENTITIES).for_each(|index| assert!(writer.push(unit(index, wave).N).is_ok()));
    }});
    entities.extend(world.spawn_column_batch(batch.build().unwrap()));
}

fn random_get() -> Box<dyn Trial> {
    let (world, entities) = movers(ENTITIES);
    let entities = pick(&entities, &random_order());
    let step = move |world: &mut World, _| {
        let view = world.view_mut::<&Position>();
        total(entities.iter().map(|&entity| view.get(entity).unwrap().bits()))
    };
    trial(world, step, positions)
}
