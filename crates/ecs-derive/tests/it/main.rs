//! Tests of the derives, through the single crates.

#![forbid(unsafe_code)]

mod bundles;
mod params;
mod queries;

#[derive(Clone, Debug, PartialEq)]
struct Health(u32);

#[derive(Clone, Debug, PartialEq)]
struct Speed(u32);

#[derive(Clone, Debug, PartialEq)]
struct Stunned;

/// The output names nothing from the prelude, and finds the ECS under any name.
#[no_implicit_prelude]
mod bare {
    use ::ecs_core as renamed_core;
    use ::ecs_query as renamed_query;

    #[derive(::ecs_derive::Bundle)]
    #[ecs(crate = renamed_core)]
    struct Parts(u8);

    #[derive(::ecs_derive::QueryData)]
    #[ecs(crate = renamed_query)]
    struct Item<'a>(&'a mut u8);

    #[derive(::ecs_derive::Param)]
    #[ecs(crate = renamed_query)]
    struct Items<'w>(renamed_query::Query<'w, Item<'static>>);

    #[::core::prelude::v1::test]
    fn the_derives_work_with_no_prelude_and_renamed_crates() {
        let mut world = renamed_core::World::new();
        let entity = world.spawn(Parts(1));
        let mut items = renamed_query::WorldQueries::params::<Items>(&mut world).unwrap();
        items.0.for_each(|item| *item.0 += 1);
        ::core::assert_eq!(*items.0.get(entity).unwrap().0, 2);
    }
}
