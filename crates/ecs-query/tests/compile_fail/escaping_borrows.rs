use ecs_core::{Entity, World};
use ecs_query::{Prepared, Query, WorldQueries};

fn a_guard_leaves_its_closure(world: &mut World) {
    let mut kept = Vec::new();
    world.query::<&mut u32>().for_each(|guard| kept.push(guard));
}

fn a_slice_leaves_its_closure(world: &mut World) {
    let mut kept = Vec::new();
    world.query::<&mut u32>().for_each_slice(|slice| kept.push(slice));
}

fn a_reference_outlives_a_despawn(world: &mut World, entity: Entity) -> u32 {
    let value = world.get::<u32>(entity).unwrap();
    world.despawn(entity).unwrap();
    *value
}

fn an_item_outlives_a_spawn(world: &mut World) -> u32 {
    let value = world.query::<&u32>().into_single().unwrap();
    world.spawn((1u32,));
    *value
}

fn an_item_outlives_its_run(reader: &mut Prepared<Query<&u32>>, world: &mut World) -> u32 {
    let value = reader.params(world).unwrap().into_single().unwrap();
    world.clear();
    *value
}

fn a_shared_loop_despawns(world: &mut World) {
    for entity in world.iter::<Entity>() {
        world.despawn(entity).unwrap();
    }
}

fn a_loop_over_handles_despawns(world: &mut World) {
    for entity in world.query::<&u32>().entities() {
        world.despawn(entity).unwrap();
    }
}

fn main() {}
