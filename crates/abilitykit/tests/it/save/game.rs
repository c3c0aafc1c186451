//! A game that uses every kind of state, and folds all that its systems see into its own state.
//!
//! The version 1 fixtures are saves of it, so its types and names cannot change.

use std::hash::Hasher;
use std::time::Duration;

use abilitykit::ecs::*;
use abilitykit::effects::Effects;
use abilitykit::save::{self, Format};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Position(pub(super) f32);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Health(pub(super) u32);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Stunned;

/// Only ever written unmarked.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Secret(pub(super) u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Order {
    Wait,
    Follow(Entity),
    Patrol { posts: Vec<Option<Entity>> },
}

#[derive(Clone, Serialize, Deserialize)]
struct Hit(Entity, u32);

/// A resource that comes and goes.
#[derive(Clone, Serialize, Deserialize)]
struct Leader(Entity);

/// All that the systems have seen, in order. It is also the game's randomness.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Trace(u64);

impl Trace {
    pub(super) fn see(&mut self, word: u64) {
        let mut hasher = StateHasher::new();
        hasher.write_u64(self.0);
        hasher.write_u64(word);
        self.0 = hasher.finish();
    }

    pub(super) fn see_all(&mut self, entities: impl IntoIterator<Item = Entity>) {
        entities.into_iter().for_each(|entity| self.see(entity.to_bits()));
        self.see(0);
    }

    pub(super) fn below(&mut self, bound: usize) -> usize {
        self.see(1);
        (self.0 % bound as u64) as usize
    }
}

pub(super) fn registry() -> Result<SnapshotRegistry, SnapshotError> {
    let mut registry = SnapshotRegistry::new();
    registry.component::<Position>("position")?.saved();
    registry.component::<Health>("health")?.saved();
    registry.component::<Stunned>("stunned")?.saved();
    registry.component::<Secret>("secret")?.saved();
    registry.component::<Order>("order")?.saved();
    registry.resource::<Trace>("trace")?.saved();
    registry.resource::<Leader>("leader")?.saved();
    registry.event::<Hit>("hit")?.saved();
    Ok(registry)
}

pub(super) struct Game {
    pub(super) registry: SnapshotRegistry,
    pub(super) world: World,
    pub(super) scheduler: Scheduler,
    /// The most entities that are spawned or despawned at once.
    crowd: usize,
    /// Makes further changes between frames.
    pub(super) more: fn(&mut World, &mut Trace),
}

impl Game {
    pub(super) fn new(crowd: usize) -> Self {
        let mut world = World::new();
        world.insert_resource(Trace(0));
        world.define("body", ["mass", "drag"]).unwrap();
        let mut scheduler = scheduler().unwrap();
        scheduler.attach(&mut world);
        Self { registry: registry().unwrap(), world, scheduler, crowd, more: |_, _| {} }
    }

    /// Plays a frame, and makes changes on both sides of it.
    pub(super) fn play(&mut self, input: u64) {
        let mut dice = Trace(input);
        self.world.resource_mut::<Trace>().unwrap().see(input);
        self.meddle(&mut dice);
        self.scheduler.update(&mut self.world, Duration::from_millis(20)).unwrap();
        self.meddle(&mut dice);
    }

    /// Whether it has the resources that its systems cannot do without.
    pub(super) fn is_playable(&self) -> bool {
        self.world.resource::<Trace>().is_ok() && self.world.resource::<Effects<Entity>>().is_ok()
    }

    pub(super) fn hash(&self) -> u64 {
        self.registry.hash(&self.world).unwrap()
    }

    pub(super) fn fast_hash(&mut self) -> u64 {
        self.registry.fast_hash(&mut self.world).unwrap()
    }

    /// The fast hash with no cached digest, which a registry that the world has not met gives.
    pub(super) fn fresh_hash(&mut self) -> u64 {
        let mut registry = self.registry.clone();
        registry.ignore_resource::<()>("nothing").unwrap();
        registry.fast_hash(&mut self.world).unwrap()
    }

    pub(super) fn save(&mut self, format: Format) -> Vec<u8> {
        let save = self.registry.save(&mut self.world, &mut self.scheduler).unwrap();
        save::encode(&save, format).unwrap()
    }

    pub(super) fn load(&mut self, mode: LoadMode, bytes: &[u8]) -> Result<LoadReport, LoadError> {
        save::load(&self.registry, &mut self.world, &mut self.scheduler, mode, bytes)
    }

    fn meddle(&mut self, dice: &mut Trace) {
        for _ in 0..dice.below(6) {
            let all: Vec<_> =
                self.world.entities().filter(|&it| !self.world.is_local(it)).collect();
            let start = dice.below(all.len() + 1);
            let count = dice.below(self.crowd) >> dice.below(3).pow(3);
            let some: Vec<_> =
                all[start..].iter().copied().step_by(dice.below(3) + 1).take(count + 1).collect();
            change(&mut self.world, dice.below(18), dice.below(1000) as u32, count, &some);
        }
        (self.more)(&mut self.world, dice);
    }
}

fn change(world: &mut World, choice: usize, number: u32, count: usize, some: &[Entity]) {
    let body = world.defined("body").unwrap();
    let field = world.field_id(body, ["mass", "drag"][number as usize % 2]).unwrap();
    let other = some.last().copied().unwrap_or(Entity::DANGLING);
    match choice {
        0 => drop(world.spawn_batch((0..count).map(|at| (Position(at as f32), Health(number))))),
        1 => drop(world.spawn_batch((0..count).map(|_| (Health(number), Secret(0))))),
        2 => {
            world.spawn((Order::Follow(other), Name::new(format!("scout \"{number}\" 偵察"))));
        }
        3 => world.send_event(Hit(other, number)),
        4 if number.is_multiple_of(2) => drop(world.insert_resource(Leader(other))),
        4 => drop(world.remove_resource::<Leader>()),
        5 => world
            .query::<&mut Position>()
            .for_each_slice(|all| all.iter_mut().for_each(|it| it.0 *= 0.7)),
        _ => {}
    }
    for &entity in some {
        let _missing = match choice {
            6 | 7 => world.despawn(entity),
            8 => world.insert_one(entity, Stunned),
            9 => world.remove_one::<Stunned>(entity).map(drop),
            10 => world.insert_one(entity, Health(number)),
            11 => world.remove_one::<Health>(entity).map(drop),
            12 => world.get_mut::<Health>(entity).map(|mut health| health.0 ^= number),
            13 => world.get_mut::<Secret>(entity).map(|mut secret| secret.unmarked().0 ^= number),
            14 => world.insert_one(entity, EntityTag(number % 2)),
            15 => world.insert_one(entity, Order::Patrol { posts: vec![Some(other), None] }),
            16 if number.is_multiple_of(3) => world.remove_by_id(entity, body),
            16 => world.insert_defined(entity, body),
            17 => world.fields_mut([field]).unwrap()[0].get_mut(entity).map(|mut it| *it += 0.1),
            _ => Ok(()),
        };
    }
}

fn scheduler() -> Result<Scheduler, ScheduleError> {
    let mut scheduler = Scheduler::new();
    for (name, phase, one_in) in
        [("early", Phase::PreUpdate, 1), ("slow", Phase::Update, 5), ("late", Phase::PostUpdate, 2)]
    {
        let id = scheduler.add_named(phase, name, watch)?;
        scheduler.run_if(id, move |world| world.resource::<Trace>().unwrap().0 % one_in == 0)?;
    }
    scheduler.add_named(Phase::Update, "fight", fight)?;
    scheduler.add_named(Phase::Update, "whisper", whisper)?;
    scheduler.add_system(Roll("reds", |world| {
        Matcher::new().tag(EntityTag(1)).without([world.component_id::<Stunned>()])
    }))?;
    scheduler.add_system(Roll("bodies", |world| Matcher::new().changed(world.defined("body"))))?;
    Ok(scheduler)
}

fn watch(
    hurt: Query<Entity, Changed<Health>>,
    moved: Query<Entity, Changed<Position>>,
    healthy: Query<Entity, Added<Health>>,
    stunned: Query<Entity, Added<Stunned>>,
    secrets: Query<Entity, Changed<Secret>>,
    (mut dead, mut woken): (Removed<Health>, Removed<Stunned>),
    (mut hits, mut trace): (EventReader<Hit>, ResMut<Trace>),
) {
    trace.see_all(hurt.iter());
    trace.see_all(moved.iter());
    trace.see_all(healthy.iter());
    trace.see_all(stunned.iter());
    trace.see_all(secrets.iter());
    trace.see_all(dead.read());
    trace.see_all(woken.read().take(50));
    trace.see_all(hits.read().map(|hit| hit.0));
}

fn fight(
    mut fighters: Query<(Entity, &mut Health), Changed<Health>>,
    mut trace: ResMut<Trace>,
    mut hits: EventWriter<Hit>,
    mut commands: Commands,
) {
    fighters.for_each(|(entity, mut health)| match trace.below(16) {
        0 => commands.despawn(entity),
        1 => trace.see(commands.spawn((Stunned, Order::Wait)).to_bits()),
        2 => hits.send(Hit(entity, health.0)),
        3..8 => health.0 /= 2,
        _ => {}
    });
}

fn whisper(mut secrets: Query<(Entity, &mut Secret)>, mut trace: ResMut<Trace>) {
    let chosen = trace.below(400) as u32;
    secrets.for_each(|(entity, mut secret)| {
        if entity.index() % 200 == chosen {
            secret.unmarked().0 += 1;
        }
    });
}

/// Notes who a matcher gives it, early and late.
struct Roll(&'static str, fn(&mut World) -> Matcher);

impl System for Roll {
    fn name(&self) -> &str {
        self.0
    }

    fn matcher(&self, world: &mut World) -> Option<Matcher> {
        Some(self.1(world))
    }

    fn update(&mut self, world: &mut World, _: Dt, matches: Matches<'_>) -> SystemResult {
        for list in [matches.entities(), matches.entered(), matches.left()] {
            world.resource_mut::<Trace>()?.see_all(list.iter().copied());
        }
        Ok(())
    }

    fn late_update(&mut self, world: &mut World, dt: Dt, matches: Matches<'_>) -> SystemResult {
        self.update(world, dt, matches)
    }
}
