//! Safe code cannot use the hidden modules to fetch from one world with another's component ids.

use ecs_core::World;
use ecs_query::__private::{Derived, Run};
use ecs_query::{Prepared, Query, StatelessParam, WorldQueries};

use crate::support::{Health, Mana, panic_of};

/// Replaces its world when its state is made if `EARLY`, and otherwise before each fetch.
struct Usurper<const EARLY: bool>;

impl<const EARLY: bool> StatelessParam for Usurper<EARLY> {}

impl<const EARLY: bool> Derived for Usurper<EARLY> {
    type Base = ();
    type State = ();
    type Item<'w> = ();

    fn init(world: &mut World, _: &str) {
        if EARLY {
            replace(world);
        }
    }

    fn prepare((): &mut (), world: &mut World) {
        replace(world);
    }

    fn derive((): &mut (), (): (), _: &Run) {}
}

/// Gives the first component id to another type.
fn replace(world: &mut World) {
    *world = World::new();
    world.spawn((Mana(1),));
}

#[test]
fn a_parameter_that_replaces_its_world_is_stopped_before_anything_is_fetched() {
    type Params<const EARLY: bool> = (Query<'static, &'static Health>, Usurper<EARLY>);
    let messages = [
        panic_of(|| World::new().params::<Params<true>>().is_ok()),
        panic_of(|| Prepared::<Params<true>>::new(&mut World::new()).is_ok()),
        panic_of(|| Prepared::<Params<false>>::new(&mut World::new()).is_ok()),
    ];
    for message in messages {
        assert!(
            message.contains("Usurper") && message.ends_with("replaced the world"),
            "{message}"
        );
    }
}
