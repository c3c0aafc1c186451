//! The jobs that add and remove components and entities.

use ecs_core::World;
use ecs_query::WorldQueries;
use workloads::ecs::*;
use workloads::{Trial, digest, pick};

use crate::iteration::{boost_each, subset};
use crate::{frames, healths, heavies, positions, units};

pub(crate) fn subset_churn() -> Box<dyn Trial> {
    let (world, entities) = subset(false);
    let churn = Churn::new(&entities);
    let step = move |world: &mut World, frame| {
        for &entity in churn.losers(frame) {
            world.remove_one::<Boost>(entity).unwrap();
        }
        for &entity in churn.gainers(frame) {
            world.insert_one(entity, Boost(BOOST)).unwrap();
        }
        boost_each(world);
    };
    frames(world, step, positions)
}

pub(crate) fn add_remove() -> Box<dyn Trial> {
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
    frames(world, step, |world| {
        let marked = world.query::<(&Position, &Mark)>();
        digest(marked.iter().map(|(position, mark)| position.bits() ^ u64::from(mark.0)))
    })
}

pub(crate) fn spawn_despawn(shuffled: bool) -> Box<dyn Trial> {
    let ((world, mut entities), order) = (units(), despawn_order(shuffled));
    let step = move |world: &mut World, wave| {
        order.iter().for_each(|&index| world.despawn(entities[index]).unwrap());
        entities.clear();
        entities.extend(world.spawn_batch((0..ENTITIES).map(|index| unit(index, wave))));
    };
    frames(world, step, |world| positions(world) ^ healths(world))
}
