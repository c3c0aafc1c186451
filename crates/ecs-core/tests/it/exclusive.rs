//! Exclusive sets. The scheduler's random tests cover queries on them, and the facade's their saves.

use std::sync::Arc;

use ecs_core::__private::Remember;
use ecs_core::{
    Checkpoint, Component, Entity, EntityError, ExclusiveError, Readers, SnapshotError,
    SnapshotRegistry, Tick, World,
};
use fastrand::Rng;

use crate::support::{Health, Mana, Stunned, panic_of};

#[derive(Clone, Debug, PartialEq)]
struct Idle;

#[derive(Clone, Debug, PartialEq)]
struct Windup(usize);

/// As large as `Windup`, so the two share their pages.
#[derive(Clone, Debug, PartialEq)]
struct Channel(Arc<usize>);

type States = (Idle, Windup, Channel);

fn world() -> World {
    let mut world = World::new();
    world.exclusive::<States>().unwrap();
    world
}

#[test]
fn inserting_a_state_drops_the_one_before_and_leaves_other_sets_alone() {
    let (mut world, spell) = (world(), Arc::new(1));
    world.exclusive::<(Mana, Stunned)>().unwrap();
    let mage = world.spawn((Health(9), Mana(4), Channel(Arc::clone(&spell))));
    world.insert_one(mage, Windup(2)).unwrap();
    assert_eq!(Arc::strong_count(&spell), 1);
    assert!(!world.has::<Channel>(mage) && world.has::<Mana>(mage));

    world.commands().insert(mage, (Idle, Stunned));
    assert_eq!(world.flush().count(), 0);
    assert_eq!(world.mask(mage).unwrap().iter().count(), 3);
    assert_eq!(world.remove(mage), Ok((Health(9), Idle, Stunned)));
}

#[test]
fn two_of_a_set_in_one_bundle_are_refused() {
    let mut world = world();
    let mage = world.spawn((Windup(1),));
    let error = world.insert(mage, (Health(1), Idle, Windup(2))).unwrap_err();
    assert_eq!(
        error.to_string(),
        "entity 0v0 cannot have both `it::exclusive::Idle` and `it::exclusive::Windup`, which are exclusive"
    );

    let mut commands = world.commands();
    commands.insert(mage, (Idle, Windup(3)));
    let twin = commands.spawn((Idle, Windup(4)));
    let skipped: Vec<_> = world.flush().collect();
    assert!(matches!(skipped[..], [EntityError::Exclusive { .. }, EntityError::Exclusive { .. }]));
    assert!(!world.contains(twin));

    let messages = [
        panic_of(|| world.spawn((Idle, Windup(5)))),
        panic_of(|| world.spawn_batch([(Idle, Windup(6))]).count()),
    ];
    assert!(messages.iter().all(|it| it.ends_with("Windup`, which are exclusive")), "{messages:?}");
    assert_eq!((world.len(), world.has::<Health>(mage)), (1, false));
    assert_eq!(world.get(mage), Ok(&Windup(1)));
}

#[test]
fn a_declaration_comes_before_any_use_and_overlaps_no_other() {
    let mut world = world();
    assert_eq!(world.exclusive::<(Channel, Idle, Windup)>(), Ok(()));
    let overlap = Err(ExclusiveError::Overlap { component: "it::exclusive::Idle" });
    assert_eq!(world.exclusive::<(Idle, Windup)>(), overlap);
    assert_eq!(world.exclusive::<(Stunned, Idle)>(), overlap);

    let orc = world.spawn((Health(1),));
    world.despawn(orc).unwrap();
    world.shrink_to_fit();
    let late = Err(ExclusiveError::TooLate { component: "it::support::Health" });
    assert_eq!(world.exclusive::<(Mana, Health)>(), late);

    // Neither a refusal nor an id counts as use.
    world.component_id::<Mana>();
    assert_eq!(world.exclusive::<(Mana, Stunned)>(), Ok(()));
}

#[test]
fn a_state_whose_drop_panics_leaves_its_entity_in_none() {
    struct Fragile(#[expect(dead_code, reason = "only its size matters")] usize);
    impl Drop for Fragile {
        fn drop(&mut self) {
            panic!("it broke");
        }
    }
    let (mut world, spell) = (World::new(), Arc::new(1));
    world.exclusive::<(Fragile, Channel)>().unwrap();
    let mage = world.spawn((Fragile(0),));
    assert_eq!(panic_of(|| world.insert_one(mage, Channel(Arc::clone(&spell)))), "it broke");
    assert!(world.mask(mage).unwrap().is_empty());
    assert_eq!(Arc::strong_count(&spell), 1);
}

#[test]
fn snapshots_take_a_set_whole_or_not_at_all() {
    let mut registry = SnapshotRegistry::new();
    registry.component::<Windup>("windup").unwrap();
    registry.ignore_component::<Idle>("idle").unwrap();
    let error = Checkpoint::new().capture(&registry, &mut world(), ()).unwrap_err();
    assert!(matches!(error, SnapshotError::PartlyIgnored { .. }), "{error}");
}

#[test]
fn a_checkpoint_may_be_older_than_a_declaration() {
    let (registry, mut world, mut empty) = (registry(), World::new(), Checkpoint::new());
    world.component_id::<Windup>();
    let mage = world.spawn(());
    empty.capture(&registry, &mut world, ()).unwrap();
    world.exclusive::<States>().unwrap();
    world.insert_one(mage, Windup(1)).unwrap();
    empty.restore(&registry, &mut world, ()).unwrap();
    assert!(world.mask(mage).unwrap().is_empty());
}

#[test]
fn states_of_one_size_take_the_room_of_one() {
    struct State<const N: usize>(#[expect(dead_code, reason = "only its size matters")] [u8; 64]);
    let mut world = World::new();
    world.exclusive::<(State<0>, State<1>, State<2>)>().unwrap();
    let all: Vec<_> = world.spawn_batch((0..4096).map(|_| (State::<0>([0; 64]),))).collect();
    let held = allocation_counter::measure(|| {
        for &entity in &all {
            world.insert_one(entity, State::<1>([1; 64])).unwrap();
            world.insert_one(entity, State::<2>([2; 64])).unwrap();
        }
    });
    assert!(held.bytes_current < 2 * 4096, "{} bytes", held.bytes_current);
}

fn registry() -> SnapshotRegistry {
    let mut registry = SnapshotRegistry::new();
    registry.component::<Idle>("idle").unwrap();
    registry.component::<Windup>("windup").unwrap();
    registry.component::<Channel>("channel").unwrap();
    registry
}

/// Plays a random game with checkpoints, and returns what could be seen after each step. Without the
/// declaration, the game takes each old state away by hand.
fn play(seed: u64, declared: bool, spell: &Arc<usize>) -> Vec<Vec<Sighting>> {
    fn enter<T: Component>(world: &mut World, entity: Entity, state: T, declared: bool) {
        let new = world.component_id::<T>();
        for old in world.mask(entity).unwrap().iter().filter(|&id| !declared && id != new) {
            world.remove_by_id(entity, old).unwrap();
        }
        world.insert_one(entity, state).unwrap();
    }

    let mut world = if declared { world() } else { World::new() };
    let (registry, mut rng) = (registry(), Rng::with_seed(seed));
    let mut checkpoints = [(); 3].map(|()| Checkpoint::new());
    checkpoints.iter_mut().for_each(|it| it.capture(&registry, &mut world, ()).unwrap());
    let mut ticks = vec![world.advance_tick()];
    let step = |_| {
        let some = world.entities().skip(rng.usize(..=world.len())).step_by(rng.usize(1..40));
        let some: Vec<_> = some.collect();
        let (choice, n) = (rng.u8(..16), rng.usize(..1200));
        match choice {
            0 | 1 => drop(world.spawn_batch((0..n).map(|n| (Windup(n),)))),
            2 | 3 => checkpoints[n % 3].capture(&registry, &mut world, ()).unwrap(),
            4 | 5 => {
                checkpoints[n % 3].restore(&registry, &mut world, ()).unwrap();
                ticks = vec![world.advance_tick()];
            }
            6 => world.shrink_to_fit(),
            7 | 8 => ticks.push(world.advance_tick()),
            _ => {}
        }
        for entity in some {
            match choice {
                9 => world.despawn(entity).unwrap(),
                10 => enter(&mut world, entity, Idle, declared),
                11 => enter(&mut world, entity, Windup(n), declared),
                12 | 13 => enter(&mut world, entity, Channel(Arc::clone(spell)), declared),
                14 => drop(world.get_mut::<Windup>(entity).map(|mut it| it.0 += 1)),
                15 => drop(world.get_mut::<Windup>(entity).map(|mut it| it.unmarked().0 += 1)),
                _ => {}
            }
        }
        look(&world, ticks[n % ticks.len()])
    };
    (0..80).map(step).collect()
}

/// An entity, its states, and whether its state was added and changed.
type Sighting = (Entity, bool, Option<usize>, Option<usize>, bool, bool);

fn look(world: &World, since: Tick) -> Vec<Sighting> {
    let sighting = |entity| {
        let state = world.mask(entity).unwrap().iter().next().unwrap();
        (
            entity,
            world.has::<Idle>(entity),
            world.get::<Windup>(entity).ok().map(|it| it.0),
            world.get::<Channel>(entity).ok().map(|it| *it.0),
            world.added_since(entity, state, since),
            world.changed_since(entity, state, since),
        )
    };
    world.entities().map(sighting).collect()
}

#[test]
fn through_checkpoints_a_set_behaves_as_separate_components_would() {
    let spell = Arc::new(77);
    for seed in 0..12 {
        let [plain, declared] = [false, true].map(|declared| play(seed, declared, &spell));
        let parting = plain.iter().zip(&declared).position(|(a, b)| a != b);
        assert_eq!(parting, None, "the step at which the games of seed {seed} differ");
        assert_eq!(Arc::strong_count(&spell), 1);
    }
}

#[test]
fn a_batch_is_never_written_over_the_states_that_a_failed_restore_left() {
    #[derive(Clone)]
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("boom");
        }
    }
    let (mut world, mut registry, mut checkpoint) =
        (world(), SnapshotRegistry::new(), Checkpoint::new());
    registry.component::<Windup>("windup").unwrap();
    registry.component::<Channel>("channel").unwrap();
    registry.ignore_component::<Bomb>("bomb").unwrap();
    let mages: Vec<_> = world.spawn_batch((0..100).map(|n| (Windup(n),))).collect();
    checkpoint.capture(&registry, &mut world, ()).unwrap();
    let bomb = world.spawn((Windup(0),));
    world.insert_one(bomb, Bomb).unwrap();
    world.despawn(mages[0]).unwrap();

    // The first mage is alive again, in a slot that still counts as free.
    assert_eq!(panic_of(|| checkpoint.restore(&registry, &mut world, ())), "boom");
    world.insert_one(mages[0], Channel(Arc::new(5))).unwrap();
    let refusal = panic_of(|| world.spawn_batch([(Windup(1),)]).len());
    assert!(refusal.contains("restore it again"), "{refusal}");
    assert_eq!(world.get(mages[0]), Ok(&Channel(Arc::new(5))));

    checkpoint.restore(&registry, &mut world, ()).unwrap();
    assert_eq!((world.len(), world.get(mages[0])), (100, Ok(&Windup(0))));
}

#[test]
fn a_checkpoint_of_a_set_is_never_filled_from_a_world_that_lacks_it() {
    /// After this many visits, replaces its world by one where the states do not exclude each other.
    struct Usurper(u8);
    impl Readers for Usurper {
        fn visit(&mut self, world: &mut World, _: &mut dyn FnMut(&str, &mut dyn Remember)) {
            if self.0 == 0 {
                *world = World::new();
                world.spawn((Windup(1), Channel(Arc::new(2))));
            }
            self.0 = self.0.wrapping_sub(1);
        }
    }
    let mut registry = SnapshotRegistry::new();
    registry.component::<Windup>("windup").unwrap();
    registry.component::<Channel>("channel").unwrap();
    for visits in 0..2 {
        let (mut world, mut checkpoint) = (world(), Checkpoint::new());
        world.spawn_batch((0..100).map(|n| (Windup(n),)));
        world.spawn((Channel(Arc::new(0)),));
        checkpoint.capture(&registry, &mut world, ()).unwrap();
        checkpoint.capture(&registry, &mut world, Usurper(visits)).unwrap();

        let mage = world.entities().next().unwrap();
        world.clear();
        checkpoint.restore(&registry, &mut world, ()).unwrap();
        assert_eq!(world.remove(mage), Ok((Windup(1), Channel(Arc::new(2)))));
    }
}
