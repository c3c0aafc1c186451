use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use abilitykit::ecs::*;

use super::game::{Health, Position, Stunned, registry};

#[test]
fn a_warm_ring_allocates_nothing() {
    #[derive(Clone)]
    struct Spawn(Entity);
    struct Everyone;

    impl System for Everyone {
        fn matcher(&self, _: &mut World) -> Option<Matcher> {
            Some(Matcher::new())
        }

        fn update(&mut self, _: &mut World, _: Dt, _: Matches<'_>) -> SystemResult {
            Ok(())
        }
    }

    fn expire(mut spawns: EventReader<Spawn>, mut gone: Removed<Stunned>, mut commands: Commands) {
        spawns.read().for_each(|spawn| commands.despawn(spawn.0));
        gone.read().for_each(drop);
    }

    fn act(
        mut movers: Query<&mut Position>,
        mut spawns: EventWriter<Spawn>,
        mut commands: Commands,
    ) {
        movers.for_each(|mut position| position.0 += 1.0);
        spawns.extend((0..100).map(|_| Spawn(commands.spawn((Health(1), Stunned)))));
    }

    let (mut registry, mut world, mut scheduler) =
        (registry().unwrap(), World::new(), Scheduler::new());
    registry.event::<Spawn>("spawn").unwrap().unhashed();
    scheduler.add(Phase::PreUpdate, expire).unwrap();
    scheduler.add(Phase::Update, act).unwrap();
    scheduler.add_system(Everyone).unwrap();
    let units: Vec<_> =
        world.spawn_batch((0..5000).map(|at| (Position(0.0), Health(at)))).collect();

    let mut ring = CheckpointRing::new(8);
    let mut play = |frames: std::ops::Range<u64>| {
        for now in frames {
            let from = if ring.contains(now.wrapping_sub(3)) { now - 3 } else { now };
            if from < now {
                ring.restore(from, &registry, &mut world, &mut scheduler).unwrap();
            }
            for frame in from..=now {
                ring.capture(frame, &registry, &mut world, &mut scheduler).unwrap();
                world.get_mut::<Health>(units[frame as usize % 5 * 999]).unwrap().0 += 1;
                scheduler.update(&mut world, Duration::ZERO).unwrap();
                registry.fast_hash(&mut world).unwrap();
            }
        }
    };
    play(0..60);
    assert_eq!(allocation_counter::measure(|| play(60..120)).count_total, 0);
}

#[test]
fn only_what_changed_is_cloned() {
    static CLONES: AtomicUsize = AtomicUsize::new(0);
    struct Counted(u32);

    impl Clone for Counted {
        fn clone(&self) -> Self {
            CLONES.fetch_add(1, Relaxed);
            Self(self.0)
        }
    }

    let (mut registry, mut world) = (SnapshotRegistry::new(), World::new());
    registry.component::<Counted>("counted").unwrap();
    let all: Vec<_> = world.spawn_batch((0..10_000).map(|_| (Counted(0),))).collect();
    let mut checkpoint = Checkpoint::new();
    checkpoint.capture(&registry, &mut world, ()).unwrap();
    assert_eq!(CLONES.swap(0, Relaxed), 10_000);

    world.get_mut::<Counted>(all[5]).unwrap().0 = 1;
    world.get_mut::<Counted>(all[9000]).unwrap().unmarked().0 = 1;
    checkpoint.capture(&registry, &mut world, ()).unwrap();
    assert_eq!(CLONES.swap(0, Relaxed), 2);

    world.despawn(all[70]).unwrap();
    checkpoint.restore(&registry, &mut world, ()).unwrap();
    checkpoint.restore(&registry, &mut world, ()).unwrap();
    checkpoint.capture(&registry, &mut world, ()).unwrap();
    assert_eq!(CLONES.swap(0, Relaxed), 1);
}
