//! Joined bundles, builders, prefabs and copies.

use std::sync::Arc;

use ecs_core::{Entity, EntityBuilder, EntityError, EntityTag, Join, Name, Parent, Prefab, World};

use crate::support::{Health, Mana, Stunned, panic_of};

/// The names in a subtree, as `a(b c)`.
fn outline(world: &World, root: Entity) -> String {
    let below: Vec<_> = world.hierarchy().children(root).map(|it| outline(world, it)).collect();
    let name = world.get::<Name>(root).unwrap();
    if below.is_empty() { name.to_string() } else { format!("{name}({})", below.join(" ")) }
}

fn named(name: &'static str) -> Prefab {
    Prefab::new().add(Name::new(name)).clone()
}

#[test]
fn joined_bundles_work_wherever_a_tuple_does() {
    let mut world = World::new();
    let bundle = |n| Join((Health(n),), Join((Mana(n + 1), Stunned), ()));
    let all: Vec<_> = world.spawn_batch((0..3000).map(bundle)).collect();
    for (n, &entity) in (0..).zip(&all) {
        assert_eq!(world.remove(entity), Ok(bundle(n)));
    }
    world.insert(all[0], Join((Health(1),), (Stunned,))).unwrap();
    assert!(world.remove::<Join<(Health,), (Mana,)>>(all[0]).is_err());
    assert!(world.has::<Health>(all[0]));

    let twice = panic_of(|| world.spawn(Join((Health(1),), Join((Stunned,), (Health(2),)))));
    assert!(twice.ends_with("Health` twice"), "{twice}");
    world.exclusive::<(u8, u16)>().unwrap();
    let rivals = world.insert(all[0], Join((1u8,), (1u16,)));
    assert!(matches!(rivals, Err(EntityError::Exclusive { .. })));
}

#[test]
fn a_builder_keeps_the_last_part_of_each_type() {
    let (mut world, mut builder, first) = (World::new(), EntityBuilder::new(), Arc::new(1));
    builder.add(first.clone()).add(Health(1)).add_bundle((Arc::new(2), Mana(5), [7u8; 1024]));
    builder.get_mut::<Health>().unwrap().0 = 9;
    assert_eq!((builder.get::<Mana>(), builder.get::<Stunned>()), (Some(&Mana(5)), None));
    assert_eq!(Arc::strong_count(&first), 1);

    let entity = world.spawn_from(builder).unwrap();
    let all = (Health(9), Mana(5), Arc::new(2), [7u8; 1024]);
    assert_eq!(world.remove(entity), Ok(all));
}

#[test]
fn built_entities_get_the_handles_that_tuples_would() {
    let (mut built, mut plain) = (World::new(), World::new());
    let mut prefab = Prefab::new();
    prefab.add(1u16).add(1u8);
    for n in 0..600 {
        assert_eq!(built.spawn((true,)), plain.spawn((true,)));
        let mut builder = EntityBuilder::new();
        builder.add(1u8).add(1u16);
        let entity = match n % 3 {
            0 => built.spawn_from(builder).unwrap(),
            1 => built.spawn_from(&prefab).unwrap(),
            _ => built.spawn((1u8, 1u16)),
        };
        assert_eq!(entity, plain.spawn((1u8, 1u16)));
    }
}

#[test]
fn a_refused_part_leaves_no_entity() {
    let mut world = World::new();
    let mut broken = named("leaf");
    broken.add(Parent::new(Entity::DANGLING));
    let mut tree = named("root");
    tree.add_child(&named("twig")).add_child(&broken);

    assert!(matches!(world.spawn_from(&tree), Err(EntityError::DeadParent { .. })));
    let deferred = world.commands().spawn_from(tree);
    assert_eq!(world.flush().len(), 1);
    assert!(world.is_empty());
    assert!(world.insert_from(deferred, EntityBuilder::new()).is_err());
}

#[test]
fn a_variant_of_a_prefab_overrides_it_and_leaves_it_alone() {
    let mut world = World::new();
    world.exclusive::<(u8, u16)>().unwrap();
    let mut orc = named("orc");
    orc.add(1u8).add_child(named("arm").add_child(named("axe").add_child(&named("gem"))));
    let mut chief = orc.clone();
    chief.add_bundle((Name::new("chief"), 2u16)).add_child(&named("crown"));

    let (orc, chief) = (world.spawn_from(&orc).unwrap(), world.commands().spawn_from(chief));
    assert_eq!(world.flush().len(), 0);
    assert_eq!(outline(&world, orc), "orc(arm(axe(gem)))");
    assert_eq!(outline(&world, chief), "chief(arm(axe(gem)) crown)");
    assert!(world.has::<u8>(orc) && world.has::<u16>(chief) && !world.has::<u8>(chief));

    world.insert_from(orc, named("guard").add_child(&named("helm"))).unwrap();
    assert_eq!(outline(&world, orc), "guard(arm(axe(gem)) helm)");
}

#[test]
fn spawning_from_a_prefab_allocates_nothing_once_warm() {
    let (mut world, mut arrow) = (World::new(), named("arrow"));
    arrow.add(3.5f32).add_child(&named("trail"));
    let mut shoot = || {
        let shots = [world.spawn_from(&arrow).unwrap(), world.commands().spawn_from(arrow.clone())];
        assert_eq!((world.flush().count(), world.len()), (0, 4));
        shots.into_iter().for_each(|shot| world.despawn(shot).unwrap());
    };
    (0..100).for_each(|_| shoot());
    assert_eq!(allocation_counter::measure(|| (0..100).for_each(|_| shoot())).count_total, 0);
}

#[test]
fn a_copy_has_the_subtree_and_follows_the_original() {
    let mut world = World::new();
    let mut camp = named("camp");
    camp.add_child(
        named("orc").add_child(named("arm").add_child(&named("axe"))).add_child(&named("leg")),
    );
    let camp = world.spawn_from(&camp).unwrap();
    let [orc, axe] = ["orc", "axe"].map(|name| world.named(name).next().unwrap());
    world.insert(axe, (Health(3), Stunned, EntityTag(4))).unwrap();

    let refused = world.clone_entity(orc).unwrap_err().to_string();
    assert!(refused.starts_with(&format!("entity {axe}")) && refused.ends_with("Health`"));
    assert_eq!(world.len(), 5);

    world.register_clone_with(|health: &Health| Some(Health(health.0)));
    world.register_clone_with::<Stunned>(|_| None);
    world.clone_entity(orc).unwrap();
    assert_eq!(outline(&world, camp), "camp(orc(arm(axe) leg) orc(arm(axe) leg))");
    let copy = world.tagged(EntityTag(4)).find(|&it| it != axe).unwrap();
    assert!(world.get(copy) == Ok(&Health(3)) && !world.has::<Stunned>(copy));
    assert!(world.clone_entity(Entity::DANGLING).is_err());
}

#[test]
fn a_prefab_carries_an_entity_to_another_world() {
    let (mut here, mut there) = (World::new(), World::new());
    here.register_clone::<String>();
    let (body, ball) =
        (here.define("body", ["x", "y"]).unwrap(), here.spawn((String::from("ball"),)));
    here.insert_defined(ball, body).unwrap();
    *here.field_mut(ball, here.field_id(body, "y").unwrap()).unwrap() = 2.5;
    let prefab = here.prefab(ball).unwrap();
    here.despawn(ball).unwrap();

    let ball = there.spawn_from(&prefab).unwrap();
    let y = there.field_id(there.defined("body").unwrap(), "y").unwrap();
    assert_eq!((there.field(ball, y), there.get(ball)), (Ok(2.5), Ok(&String::from("ball"))));
}

#[test]
fn copies_do_not_turn_local_entities_into_shared_ones() {
    let mut world = World::new();
    world.set_local_start(4096);
    let orc = world.spawn_from(named("orc").add_child(&named("axe"))).unwrap();
    let glow = world.spawn_local((Parent::new(orc),));
    world.insert_from(glow, named("glow").add_child(&named("spark"))).unwrap();

    world.clone_entity(glow).unwrap();
    let twin = world.clone_entity(orc).unwrap();
    assert_eq!(outline(&world, orc), "orc(axe glow(spark) glow(spark))");
    assert_eq!(outline(&world, twin), "orc(axe)");
    assert_eq!(world.entities().filter(|&entity| !world.is_local(entity)).count(), 4);
}

#[test]
fn what_was_inserted_since_a_spawn_does_not_change_the_handles_of_copies() {
    // Only the client has sprites, as with any component that snapshots ignore.
    #[derive(Clone)]
    struct Sprite;

    let [server, client] = [false, true].map(|is_client| {
        let mut world = World::new();
        world.register_clone::<Sprite>();
        let slime = world.spawn_batch([(EntityTag(1),); 100]).next().unwrap();
        if is_client {
            world.insert_one(slime, Sprite).unwrap();
        }
        let prefab = world.prefab(slime).unwrap();
        [world.clone_entity(slime), world.spawn_from(prefab)].map(|copy| copy.unwrap().index())
    });
    assert_eq!([server, client], [[100, 101]; 2]);
}
