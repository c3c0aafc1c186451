use ecs_core::World;
use ecs_query::{Changed, WorldQueries};

fn main() {
    World::new().query_filtered::<&u32, Changed<u32>>();
}
