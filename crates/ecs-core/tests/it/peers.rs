//! Two peers stay in step, whatever only one of them does: local entities, ignored components,
//! mispredicted frames and shrinking, on top of states, hierarchy, copies and merges.

use ecs_core::{Checkpoint, Entity, EntityTag, Parent, Prefab, SnapshotRegistry, World};
use fastrand::Rng;

/// The two states, which share their pages.
type Windup = u64;
type Channel = Box<u8>;

#[derive(Clone)]
struct Sprite;

fn registry() -> SnapshotRegistry {
    let mut registry = SnapshotRegistry::new();
    let _windup = registry.component::<Windup>("windup").unwrap().hashed();
    #[cfg(feature = "serde")]
    _windup.saved();
    let _channel = registry.component::<Channel>("channel").unwrap().hashed();
    #[cfg(feature = "serde")]
    _channel.saved();
    registry.ignore_component::<Sprite>("sprite").unwrap();
    registry
}

fn world() -> World {
    let mut world = World::new();
    world.set_local_start(1 << 14);
    world.exclusive::<(Windup, Channel)>().unwrap();
    world.register_clone::<Windup>();
    world.register_clone::<Channel>();
    world.register_clone::<Sprite>();
    world
}

fn pick(world: &World, rng: &mut Rng, local: bool) -> Entity {
    let alike: Vec<_> = world.entities().filter(|&it| world.is_local(it) == local).collect();
    let at = rng.usize(..1000);
    alike.get(at % alike.len().max(1)).copied().unwrap_or(Entity::DANGLING)
}

/// A few changes to the shared entities, or to the local ones. Many are refused.
fn change(world: &mut World, seed: u64, local: bool) {
    let mut rng = Rng::with_seed(seed);
    for _ in 0..8 {
        let (a, n) = (pick(world, &mut rng, local), rng.u8(..));
        let b = pick(world, &mut rng, local && n % 2 == 0);
        match rng.u8(..10) {
            0 | 1 if local => _ = world.spawn_local((Windup::from(n), Parent::new(b))),
            0 => _ = world.spawn_batch((0..n % 70).map(|n| (Windup::from(n),))),
            1 => _ = world.commands().spawn((Channel::new(n), Parent::new(b))),
            2 => _ = world.despawn(a),
            3 => _ = world.insert_one(a, Channel::new(n)),
            4 => _ = world.insert(a, (Windup::from(n), Parent::new(b))),
            5 => _ = world.remove_one::<Parent>(a),
            6 => _ = world.clone_entity(a),
            7 => _ = world.insert_from(a, Prefab::new().add_child(Prefab::new().add(EntityTag(1)))),
            8 => _ = world.get_mut::<Windup>(a).map(|mut it| *it.unmarked() += 1),
            _ => _ = world.get_mut::<Channel>(a).map(|mut it| **it = n),
        }
    }
    world.flush();
}

#[cfg(feature = "serde")]
fn load(registry: &SnapshotRegistry, world: &mut World, mode: ecs_core::LoadMode, text: &str) {
    let mut text = serde_json::Deserializer::from_str(text);
    assert_eq!(registry.stage(world, mode, &mut text).unwrap().commit(()).losses(), []);
}

#[test]
fn what_only_one_peer_does_changes_nothing_shared() {
    let registry = registry();
    for seed in 0..4 {
        let (mut server, mut client) = (world(), world());
        let (mut rng, mut ring) = (Rng::with_seed(seed), [Checkpoint::new(), Checkpoint::new()]);
        for frame in 0..40 {
            let checkpoint = &mut ring[frame % 2];
            checkpoint.capture(&registry, &mut client, ()).unwrap();
            for _ in 0..rng.u8(..3) {
                change(&mut client, rng.u64(..), false);
                change(&mut client, rng.u64(..), true);
                match rng.u8(..6) {
                    0 => client.shrink_to_fit(),
                    1 | 2 => _ = registry.fast_hash(&mut client).unwrap(),
                    _ => {}
                }
                checkpoint.restore(&registry, &mut client, ()).unwrap();
            }
            for entity in client.entities().step_by(3).collect::<Vec<_>>() {
                client.insert_one(entity, Sprite).unwrap();
            }

            let input = rng.u64(..);
            change(&mut server, input, false);
            change(&mut client, input, false);
            #[cfg(feature = "serde")]
            if frame % 16 == 5 {
                let text = serde_json::to_string(&registry.save(&mut server, ()).unwrap()).unwrap();
                load(&registry, &mut client, ecs_core::LoadMode::Replace, &text);
                load(&registry, &mut client, ecs_core::LoadMode::Merge, &text);
                load(&registry, &mut server, ecs_core::LoadMode::Merge, &text);
            }

            let place = format!("in frame {frame} of seed {seed}");
            assert_eq!(registry.diff(&server, &client).unwrap(), [], "{place}");
            assert_eq!(registry.fast_hash(&mut server), registry.fast_hash(&mut client), "{place}");
            for entity in client.entities() {
                let parent = client.get::<Parent>(entity).ok().map(|parent| parent.get());
                assert_eq!(client.hierarchy().parent(entity), parent, "{place}");
                assert!(parent.is_none_or(|parent| client.contains(parent)), "{place}");
            }
        }
    }
}
