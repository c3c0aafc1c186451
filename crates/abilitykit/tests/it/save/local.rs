//! Entities that only one peer has. `properties` has them in random games.

use abilitykit::ecs::*;
use abilitykit::prelude::*;
use abilitykit::save::{self, Format};

use super::game::{Health, registry};
use super::{FORMATS, replace, saved};

struct Spark;

#[test]
fn they_change_no_shared_handle_hash_or_save() {
    let registry = registry().unwrap();
    let [server, client] = [0, 3000].map(|sparks| {
        let mut world = World::new();
        type Notices = (Query<'static, (), Changed<Health>>, Removed<'static, Health>);
        let mut reader = Prepared::<Notices>::new(&mut world).unwrap();
        let body = world.define("body", ["mass"]).unwrap();
        world.spawn((Health(1),));
        for number in 0..sparks {
            let spark = world.spawn_local((Spark, Health(number)));
            world.insert_defined(spark, body).unwrap();
            if number % 3 == 0 {
                world.despawn(spark).unwrap();
            }
        }
        let recruits: Vec<_> = world.spawn_batch((0..2000).map(|_| (Health(2),))).collect();
        let bytes = save::encode(&registry.save(&mut world, &mut reader).unwrap(), Format::Binary);
        (
            recruits,
            registry.hash(&world).unwrap(),
            registry.fast_hash(&mut world).unwrap(),
            bytes.unwrap(),
        )
    });
    assert!(server == client);
}

#[test]
fn a_restore_neither_undoes_them_nor_brings_them_back() {
    let (registry, mut world, mut checkpoint) =
        (registry().unwrap(), World::new(), Checkpoint::new());
    let unit = world.spawn((Health(1),));
    let [stays, goes] = [2, 3].map(|health| world.spawn_local((Health(health),)));
    let mut list = MatchList::new(Matcher::new().with([world.component_id::<Health>()]));
    list.update(&mut world);
    checkpoint.capture(&registry, &mut world, &mut list).unwrap();

    world.query::<&mut Health>().for_each(|mut health| health.0 += 10);
    world.despawn(goes).unwrap();
    let comes = world.commands().spawn_local((Health(4), Spark));
    world.flush();
    list.update(&mut world);
    let never = world.commands().spawn_local((Spark,));
    checkpoint.restore(&registry, &mut world, &mut list).unwrap();

    let healths: Vec<_> =
        world.iter::<(Entity, &Health)>().map(|(entity, it)| (entity, it.0)).collect();
    assert_eq!(healths, [(unit, 1), (stays, 12), (comes, 4)]);
    assert_eq!(list.update(&mut world).entities(), [unit, stays, comes]);
    assert_eq!(
        [unit, stays, goes, Entity::DANGLING].map(|it| world.is_local(it)),
        [false, true, true, false]
    );
    // The dropped command's slot is free again.
    assert_eq!(world.spawn_local((Spark,)), never);
    world.clear();
    assert!(world.is_empty());
}

#[test]
fn a_checkpoint_takes_no_memory_for_the_indices_before_them() {
    let (registry, mut world) = (registry().unwrap(), World::new());
    world.spawn((Health(1),));
    world.spawn_local((Health(2),));
    let used = allocation_counter::measure(|| {
        Checkpoint::new().capture(&registry, &mut world, ()).unwrap();
        registry.fast_hash(&mut world).unwrap();
    });
    assert!(used.bytes_max < 64 << 10, "{}", used.bytes_max);
}

#[test]
fn a_save_leaves_out_a_local_actor() {
    let rules = Rules::from_ron(r#"(attributes: { "glow": (base: 3) })"#).unwrap();
    for format in FORMATS {
        let (mut registry, mut world) = (SnapshotRegistry::new(), World::new());
        Gameplay::register(&mut registry).unwrap();
        Gameplay::install(&mut world, &mut Scheduler::new(), &rules).unwrap();
        let wisp = world.spawn_local((Actor::new(&rules),));
        let bytes = saved(&registry, &mut world, format);
        Gameplay::of(&mut world).unwrap().set_base(wisp, "glow", 5).unwrap();
        assert_eq!(replace(&registry, &mut world, &bytes).unwrap().entities().len(), 0);
        assert_eq!(world.get::<Actor>(wisp).unwrap()["glow"], 5.0);
    }
}

#[test]
fn their_start_is_chosen_before_the_first_of_them() {
    let mut world = World::new();
    world.spawn_batch((0..5000).map(|_| ()));
    assert_eq!([10_000, 0].map(|index| world.set_local_start(index)), [12_288, 8192]);
    assert_eq!(world.spawn_local(()).index(), 8192);
    assert_eq!(world.set_local_start(1 << 20), 8192);

    let (registry, mut large) = (SnapshotRegistry::new(), World::new());
    large.spawn_batch((0..9000).map(|_| ()));
    let error = replace(&registry, &mut world, &saved(&registry, &mut large, Format::Binary));
    assert_eq!(error, Err(LoadError::PastLocalStart { needed: 9216, local_start: 8192 }));
}

#[test]
#[should_panic = "raise it with `World::set_local_start`"]
fn a_shared_entity_never_takes_their_indices() {
    let mut world = World::new();
    world.set_local_start(4096);
    world.spawn_batch((0..4097).map(|_| ()));
}

#[test]
fn a_local_child_comes_after_the_shared_ones_and_goes_with_its_parent() {
    let registry = registry().unwrap();
    let [(mut server, _), (mut client, mut checkpoint)] = [false, true].map(|has_sparks| {
        let (mut world, mut checkpoint) = (World::new(), Checkpoint::new());
        let knight = world.spawn(());
        let sparks = has_sparks.then(|| world.spawn_local((Spark, Parent::new(knight))));
        let gear = [(); 2].map(|()| world.spawn((Parent::new(knight),)));
        assert!(world.hierarchy().children(knight).eq(gear.into_iter().chain(sparks)));
        checkpoint.capture(&registry, &mut world, ()).unwrap();
        (world, checkpoint)
    });
    let arrow = client.spawn(());
    let trail = client.spawn_local((Spark, Parent::new(arrow)));
    client.spawn_local((Spark, Parent::new(trail)));
    assert_eq!(
        client.insert_one(arrow, Parent::new(trail)).unwrap_err().to_string(),
        format!("the shared entity {arrow} cannot be a child of the local entity {trail}")
    );

    checkpoint.restore(&registry, &mut client, ()).unwrap();
    assert_eq!(client.query::<&Spark>().len(), 1);
    assert_eq!(registry.hash(&client), registry.hash(&server));
    assert_eq!(registry.fast_hash(&mut client), registry.fast_hash(&mut server));
    assert!(
        saved(&registry, &mut client, Format::Ron) == saved(&registry, &mut server, Format::Ron)
    );

    // The first child becomes the last.
    let [knight, first, ..] = client.entities().collect::<Vec<_>>()[..] else { panic!() };
    client.insert_one(first, Parent::new(knight)).unwrap();
    assert_ne!(registry.fast_hash(&mut client), registry.fast_hash(&mut server));
}
