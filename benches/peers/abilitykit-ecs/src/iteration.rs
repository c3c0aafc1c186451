//! The jobs that read and write components.

use ecs_core::{Entity, Mut, World};
use ecs_query::{Changed, Prepared, Query, WorldQueries};
use seq_macro::seq;
use workloads::ecs::*;
use workloads::{Trial, pick, total};

use crate::{frames, healths, movers, positions};

pub(crate) fn move_slices(world: &mut World, advance: impl Fn(&mut [Position], &[Velocity])) {
    world
        .query::<(&mut Position, &Velocity)>()
        .for_each_slice(|(positions, velocities)| advance(positions, velocities));
}

pub(crate) fn dense_each(holes: bool) -> Box<dyn Trial> {
    let (mut world, entities) = movers(ENTITIES);
    if holes {
        a_tenth().into_iter().for_each(|index| world.despawn(entities[index]).unwrap());
    }
    let step = |world: &mut World, _| {
        world
            .query::<(&mut Position, &Velocity)>()
            .for_each(|(mut position, velocity)| position.advance(velocity, DT));
    };
    frames(world, step, positions)
}

pub(crate) fn many_kinds(heal: fn(&mut World)) -> Box<dyn Trial> {
    let mut world = World::new();
    seq!(N in 0..26 {
        world.spawn_batch((0..PER_KIND).map(|index| (Health(index as u32), Kind::<N>(0.0))));
    });
    frames(world, move |world, _| heal(world), healths)
}

pub(crate) fn heal_slices(world: &mut World) {
    world.query::<&mut Health>().for_each_slice(heal_all);
}

pub(crate) fn heal_each(world: &mut World) {
    world.query::<&mut Health>().for_each(|mut health| health.0 += 1);
}

pub(crate) fn subset(bundled: bool) -> (World, Vec<Entity>) {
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

pub(crate) fn boost_slices(world: &mut World) {
    let mut boosted = world.query::<(&mut Position, &Velocity, &Boost)>();
    boosted
        .for_each_slice(|(positions, velocities, boosts)| boost_all(positions, velocities, boosts));
}

pub(crate) fn boost_each(world: &mut World) {
    let mut boosted = world.query::<(&mut Position, &Velocity, &Boost)>();
    boosted.for_each(|(mut position, velocity, boost)| position.advance(velocity, boost.0 * DT));
}

pub(crate) fn changed(count: usize, time_writes: bool) -> Box<dyn Trial> {
    let mut world = World::new();
    let churn = Churn::new(
        &world.spawn_batch((0..ENTITIES).map(|index| (Health(index as u32),))).collect::<Vec<_>>(),
    );
    let mut reader = Prepared::<Query<&Health, Changed<Health>>>::new(&mut world).unwrap();
    let write = move |world: &mut World, frame| {
        let mut healths = world.query::<&mut Health>();
        churn.turn(frame, count).iter().for_each(|&entity| healths.get_mut(entity).unwrap().0 += 1);
    };
    let mut read = move |world: &mut World| {
        let mut sum = 0;
        reader.params(world).unwrap().for_each(|health| sum += u64::from(health.0));
        sum
    };
    // At first everything is new.
    read(&mut world);
    write_then_read(world, time_writes, write, read)
}

pub(crate) fn random_get() -> Box<dyn Trial> {
    let (world, entities) = movers(ENTITIES);
    let entities = pick(&entities, &random_order());
    let step = move |world: &mut World, _| {
        let positions = world.query::<&Position>();
        total(entities.iter().map(|&entity| positions.get(entity).unwrap().bits()))
    };
    frames(world, step, positions)
}

fn orbit((mut position, velocity): (Mut<'_, Position>, &Velocity)) {
    position.orbit(velocity);
}

pub(crate) fn serial() -> Box<dyn Trial> {
    frames(
        movers(ENTITIES).0,
        |world, _| world.query::<(&mut Position, &Velocity)>().for_each(orbit),
        positions,
    )
}

pub(crate) fn parallel() -> Box<dyn Trial> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let step = move |world: &mut World, _| {
        pool.install(|| world.query::<(&mut Position, &Velocity)>().par_for_each(orbit))
    };
    frames(movers(ENTITIES).0, step, positions)
}
