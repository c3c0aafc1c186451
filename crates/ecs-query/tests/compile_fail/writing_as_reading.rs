use ecs_core::World;
use ecs_query::{Query, ReadOnlyData, WorldQueries};

struct Health(u32);

impl ReadOnlyData for &mut Health {}

fn through_a_shared_world(world: &World) {
    let _ = world.iter::<&mut u32>();
}

fn a_copy_of_a_writing_iterator(query: Query<&mut u32>) {
    let _ = Clone::clone(&query.into_iter());
}

fn main() {}
