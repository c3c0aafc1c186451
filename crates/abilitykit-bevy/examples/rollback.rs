//! A brawl with casts, rolls, spawns and despawns under a `ggrs` sync-test session, which rolls back
//! seven frames at every frame and compares checksums. The rules are `assets/brawl.rules.ron`.
//!
//! `Snapshot` does by hand what bevy_ggrs does for the types that a game registers with it.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use abilitykit_bevy::prelude::*;
use abilitykit_bevy::{nearest, remap_actors};
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_time::Time;
use ggrs::{GgrsRequest, SessionBuilder};

const FRAMES: u32 = 600;
const FRAME: Duration = Duration::from_millis(50);

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Simulate;

/// What names a fighter across rollbacks, as `RollbackId` does in bevy_ggrs.
#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Fighter(u32);

#[derive(Component, Clone, Copy, PartialEq)]
struct Team(usize);

#[derive(Component, Clone, Default)]
struct Casting;

/// What has happened so far.
#[derive(Resource, Clone, Debug, Default, Hash)]
struct Score {
    spawns: u32,
    deaths: u32,
    casts: u32,
    rolls: u32,
}

/// What each player has pressed: 0 summons a fighter, and anything else picks a target.
#[derive(Resource)]
struct Inputs(Vec<u8>);

fn play(
    inputs: Res<Inputs>,
    fighters: Query<(Entity, &Fighter, &Team, Has<Casting>)>,
    mut score: ResMut<Score>,
    mut commands: Commands,
) {
    // The order of a query changes with a rollback.
    let fighters: Vec<_> = fighters.iter().sort::<&Fighter>().collect();
    for (player, &input) in inputs.0.iter().enumerate() {
        let is_own = |&(_, _, team, _): &(Entity, &Fighter, &Team, bool)| team.0 == player;
        let (own, foes): (Vec<_>, Vec<_>) = fighters.iter().copied().partition(is_own);
        let ready = own.iter().find(|(.., is_casting)| !is_casting);
        if input == 0 && own.len() < 5 {
            score.spawns += 1;
            commands.spawn((Fighter(score.spawns), Team(player), NewActor::new().effect("thorns")));
        } else if let Some(&(caster, ..)) = ready.filter(|_| !foes.is_empty()) {
            let (target, ..) = foes[usize::from(input) % foes.len()];
            commands.entity(target).apply_effect_from("fireball", caster);
        }
    }
}

/// Reactions belong in observers. They run within the frame, and again when it is replayed.
fn react(event: On<GameplayEvent>, mut score: ResMut<Score>, mut commands: Commands) {
    match event.kind {
        EventKind::CastReleased => score.casts += 1,
        EventKind::Rolled { .. } => score.rolls += 1,
        EventKind::PoolEmptied(_) => {
            score.deaths += 1;
            commands.entity(event.target).try_despawn();
        }
        _ => {}
    }
}

#[derive(Clone)]
struct Snapshot {
    engine: Engine,
    score: Score,
    fighters: BTreeMap<Fighter, (Entity, Actor, Team, bool)>,
}

impl Snapshot {
    fn take(world: &mut World) -> Self {
        let mut fighters = world.query::<(&Fighter, Entity, &Actor, &Team, Has<Casting>)>();
        let fighters = fighters.iter(world).map(|(&id, entity, actor, &team, is_casting)| {
            (id, (entity, actor.clone(), team, is_casting))
        });
        let (engine, score) =
            (world.resource::<Engine>().clone(), world.resource::<Score>().clone());
        Self { engine, score, fighters: fighters.collect() }
    }

    fn checksum(&self) -> u64 {
        let hasher = &mut DefaultHasher::new();
        (&self.engine, &self.score).hash(hasher);
        for (id, (_, actor, _, is_casting)) in &self.fighters {
            (id, actor, is_casting).hash(hasher);
        }
        hasher.finish()
    }

    /// Restores entities, then data, then the ids in that data. Returns how many ids changed.
    fn restore(self, world: &mut World) -> Result<usize> {
        let mut present = world.query::<(&Fighter, Entity)>();
        let mut present: BTreeMap<_, _> = present.iter(world).map(|(&id, own)| (id, own)).collect();
        let find = |id| present.remove(id).unwrap_or_else(|| world.spawn(*id).id());
        let entities: Vec<_> = self.fighters.keys().map(find).collect();
        present.into_values().for_each(|too_new| _ = world.despawn(too_new));

        world.resource_mut::<Engine>().clone_from(&self.engine);
        world.insert_resource(self.score);
        let mut new_ids = 0;
        for ((old, actor, team, is_casting), new) in self.fighters.into_values().zip(entities) {
            new_ids += usize::from(old != new);
            let mut entity = world.entity_mut(new);
            entity.insert((actor, team)).remove::<Casting>();
            if is_casting {
                entity.insert(Casting);
            }
        }

        world.run_system_cached(remap_actors)?;
        Ok(new_ids)
    }
}

struct Config;

impl ggrs::Config for Config {
    type Input = u8;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Snapshot;
    type Address = ();
}

/// Plays the brawl, rolling back this many frames at each. Returns the last state, and how many
/// entities the rollbacks gave new ids.
fn brawl(distance: usize) -> Result<(Snapshot, usize)> {
    let rules = Rules::from_ron(include_str!("../assets/brawl.rules.ron"))?;
    let near = nearest::<Fighter, Team>(|fighter| [(fighter.0 % 3) as f32, 0.0, 0.0]);
    let mut app = App::new();
    app.add_plugins(
        GameplayPlugin::with_rules(rules).in_schedule(Simulate).seed(7).answer_near(near),
    )
    .mirror_tag::<Casting>("state.casting")
    .init_resource::<Score>()
    .init_resource::<Time>()
    .add_systems(Simulate, play.before(GameplaySystems::Advance))
    .add_observer(react);
    let world = app.world_mut();

    let session = SessionBuilder::<Config>::new().with_check_distance(distance);
    let (mut session, mut new_ids) = (session.start_synctest_session()?, 0);
    for frame in 0..FRAMES {
        session.add_local_input(0, (frame % 7) as u8)?;
        session.add_local_input(1, (frame * 3 % 11) as u8)?;
        // This fails if a replayed frame has another checksum than it had the first time.
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let snapshot = Snapshot::take(world);
                    let checksum = snapshot.checksum();
                    cell.save(frame, Some(snapshot), Some(checksum.into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    new_ids += cell.load().ok_or("the frame was never saved")?.restore(world)?;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    world.insert_resource(Inputs(inputs.iter().map(|input| input.0).collect()));
                    world.resource_mut::<Time>().advance_by(FRAME);
                    world.run_schedule(Simulate);
                }
            }
        }
    }
    Ok((Snapshot::take(world), new_ids))
}

fn main() -> Result {
    let ((rolled_back, new_ids), (straight, _)) = (brawl(7)?, brawl(0)?);
    assert_eq!(rolled_back.checksum(), straight.checksum(), "rollbacks changed the outcome");

    let Score { spawns, deaths, casts, rolls } = rolled_back.score;
    assert!(deaths > 0 && casts > 0 && rolls > 0 && new_ids > 0, "the brawl tested too little");
    println!("{FRAMES} frames: {spawns} spawns, {deaths} deaths, {casts} casts and {rolls} rolls");
    println!("no desync, though rollbacks gave {new_ids} entities new ids");
    Ok(())
}
