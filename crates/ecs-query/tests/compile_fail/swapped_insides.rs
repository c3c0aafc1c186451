use ecs_core::__private::{caches, split, storage};
use ecs_core::World;

fn main() {
    let (mut a, mut b) = (World::new(), World::new());
    std::mem::swap(caches(&mut a).0, caches(&mut b).0);
    std::mem::swap(split(&mut a).0.storage, split(&mut b).0.storage);
    let id = a.component_id::<u8>();
    storage(&a).column_mut(id);
}
