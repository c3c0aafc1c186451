//! Rolling back a world whose actors have effects.

use std::time::Duration;

use abilitykit::ecs::{CheckpointRing, SnapshotRegistry};
use abilitykit::prelude::*;
use workloads::gameplay::{EFFECTS, FRAME_MS, PRIMARY};
use workloads::rollback::{RING, Session};

use crate::effects::rules;

pub(crate) struct Game {
    world: World,
    scheduler: Scheduler,
    registry: SnapshotRegistry,
    ring: CheckpointRing,
    actors: Vec<Entity>,
    effects: [EffectId; EFFECTS],
}

impl Session for Game {
    fn new(actors: usize, duration_ms: u32) -> Self {
        let (rules, mut world, mut scheduler) =
            (rules(duration_ms), World::new(), Scheduler::new());
        Gameplay::install(&mut world, &mut scheduler, &rules).unwrap();
        world.resource_mut::<Effects<Entity>>().unwrap().set_event_limit(0);
        let mut registry = SnapshotRegistry::new();
        Gameplay::register(&mut registry).unwrap();
        let actors = world.spawn_batch((0..actors).map(|_| (Actor::new(&rules),))).collect();
        let effects = std::array::from_fn(|n| rules.effect(PRIMARY[n].0).unwrap());
        Self { world, scheduler, registry, ring: CheckpointRing::new(RING), actors, effects }
    }

    fn simulate(&mut self, effect: usize, actors: &[usize]) {
        self.scheduler.update(&mut self.world, Duration::from_millis(FRAME_MS.into())).unwrap();
        let mut gameplay = Gameplay::of(&mut self.world).unwrap();
        for &actor in actors {
            gameplay.apply(Application::new(self.effects[effect], self.actors[actor])).unwrap();
        }
    }

    fn checkpoint(&mut self, frame: u64) {
        self.ring.capture(frame, &self.registry, &mut self.world, &mut self.scheduler).unwrap();
    }

    fn restore(&mut self, frame: u64) {
        self.ring.restore(frame, &self.registry, &mut self.world, &mut self.scheduler).unwrap();
    }

    fn hash(&mut self) -> u64 {
        self.registry.fast_hash(&mut self.world).unwrap()
    }

    fn read(&mut self, actor: usize, attribute: usize) -> f64 {
        self.world.get::<Actor>(self.actors[actor]).unwrap()[PRIMARY[attribute].0]
    }
}
