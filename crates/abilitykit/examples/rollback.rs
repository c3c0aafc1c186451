//! Two peers play a duel over a slow link. Each guesses the other's input, rolls back when the real
//! one arrives and differs, and both end on the hash of a game that had every input on time.
//!
//! What a player sees stays outside the simulation. A hit throws a spark as soon as it is predicted,
//! which is a local entity and goes out again if a rollback cancels the hit. A point is scored only
//! when the hit's frame is confirmed, so every peer scores each hit once.

use std::error::Error;
use std::time::Duration;

use abilitykit::ecs::{
    CheckpointRing, ConfirmedEvents, PredictedEvents, Prediction, SnapshotRegistry,
};
use abilitykit::prelude::*;

const RULES: &str = r#"(
    attributes: { "speed": (base: 4) },
    pools: { "health": (max: 500) },
    effects: {
        "venom": (
            duration: 1, period: 0.2, stacking: (limit: 3),
            modifiers: [(attribute: "speed", op: PercentAdd, value: -0.2)],
            changes: [(attribute: "health", by: -1.5)],
        ),
    },
)"#;

const FRAMES: usize = 600;
const STEP: Duration = Duration::from_millis(20);

/// The most frames by which an input is late.
const MAX_LAG: usize = 7;

#[derive(Clone, Copy, PartialEq)]
enum Input {
    Wait,
    Advance,
    Retreat,
    Shoot,
}

/// Both players' inputs for the present frame.
struct Inputs([Input; 2]);

#[derive(Clone, Hash)]
struct Player(usize);

/// Flies toward the other player.
#[derive(Clone, Hash)]
struct Dart {
    thrower: Entity,
}

/// How far something is from its own player's wall.
#[derive(Clone)]
struct Distance(f64);

const ARENA_WIDTH: f64 = 20.0;

fn act(
    mut players: Query<(Entity, &Player, &Actor, &mut Distance)>,
    inputs: Res<Inputs>,
    dt: Dt,
    mut commands: Commands,
) {
    players.for_each(|(thrower, player, actor, mut distance)| {
        let stride = actor["speed"] * dt.seconds_f64();
        match inputs.0[player.0] {
            Input::Wait => {}
            Input::Advance => distance.0 = (distance.0 + stride).min(ARENA_WIDTH / 2.0),
            Input::Retreat => distance.0 = (distance.0 - stride).max(0.0),
            Input::Shoot => drop(commands.spawn((Dart { thrower }, distance.clone()))),
        }
    });
}

fn fly(
    mut darts: Query<(Entity, &Dart, &mut Distance), Without<Player>>,
    players: Query<(Entity, &Distance), With<Player>>,
    mut gameplay: Gameplay,
    mut commands: Commands,
) -> SystemResult {
    for (entity, dart, mut flown) in darts.iter_mut() {
        flown.0 += 0.5;
        for (target, distance) in &players {
            if target != dart.thrower && flown.0 + distance.0 >= ARENA_WIDTH {
                gameplay.apply(Application::new("venom", target).source(dart.thrower))?;
                commands.despawn(entity);
            }
        }
    }
    Ok(())
}

/// Who struck, if the event is a hit.
fn striker(event: &GameplayEvent) -> Option<Entity> {
    let landed = matches!(event.kind, EventKind::Applied { .. } | EventKind::Stacked { .. });
    event.source.filter(|_| landed)
}

/// Shows a hit on `target` in `frame`. Only this peer has it, so it needs no registration.
struct Spark {
    frame: u64,
    target: Entity,
}

const SPARK_FRAMES: u64 = 12;

/// What one player sees. No rollback touches it.
struct Screen {
    predicted: PredictedEvents<GameplayEvent>,
    confirmed: ConfirmedEvents<GameplayEvent>,
    sparks: usize,
    cancelled: usize,
    score: [u32; 2],
}

impl Screen {
    fn new(world: &mut World) -> Self {
        let (predicted, confirmed) = (PredictedEvents::new(world), ConfirmedEvents::new(world));
        Self { predicted, confirmed, sparks: 0, cancelled: 0, score: [0; 2] }
    }

    /// Throws a spark for each new hit, and puts out those that are old or were cancelled.
    fn show(&mut self, world: &mut World, now: u64) -> Result<(), Box<dyn Error>> {
        for prediction in self.predicted.read() {
            match prediction {
                Prediction::Sent(frame, event) if striker(&event).is_some() => {
                    world.spawn_local((Spark { frame, target: event.target },));
                    self.sparks += 1;
                }
                Prediction::Cancelled(frame, event) if striker(&event).is_some() => {
                    put_out(world, |spark| (spark.frame, spark.target) == (frame, event.target))?;
                    self.cancelled += 1;
                }
                _ => {}
            }
        }
        put_out(world, |spark| spark.frame + SPARK_FRAMES < now)
    }

    /// Scores the hits up to `frame`, which has been played with both real inputs.
    fn confirm(&mut self, world: &World, frame: u64) -> Result<(), Box<dyn Error>> {
        self.predicted.confirm(frame);
        for striker in self.confirmed.confirm(frame).filter_map(|(_, event)| striker(&event)) {
            self.score[world.get::<Player>(striker)?.0] += 1;
        }
        Ok(())
    }
}

fn put_out(world: &mut World, is_over: impl Fn(&Spark) -> bool) -> Result<(), Box<dyn Error>> {
    let sparks = world.iter::<(Entity, &Spark)>().filter(|(_, spark)| is_over(spark));
    let sparks: Vec<_> = sparks.map(|(entity, _)| entity).collect();
    Ok(sparks.into_iter().try_for_each(|spark| world.despawn(spark))?)
}

struct Peer {
    world: World,
    scheduler: Scheduler,
    registry: SnapshotRegistry,
    ring: CheckpointRing,
    /// Each player's inputs, as far as they have arrived.
    known: [Vec<Input>; 2],
    /// The inputs, real or guessed, with which each frame was played.
    played: Vec<[Input; 2]>,
    /// The state hash after each of those frames, which real peers would send each other.
    hashes: Vec<u64>,
    rollbacks: usize,
    screen: Screen,
}

impl Peer {
    fn new() -> Result<Self, Box<dyn Error>> {
        let rules = Rules::from_ron(RULES)?;
        let (mut world, mut scheduler) = (World::new(), Scheduler::new());
        Gameplay::install(&mut world, &mut scheduler, &rules)?;
        scheduler.add(Phase::Update, act)?;
        scheduler.add(Phase::Update, fly)?;
        world.spawn_batch([0, 1].map(|side| (Player(side), Actor::new(&rules), Distance(0.0))));

        let mut registry = SnapshotRegistry::new();
        Gameplay::register(&mut registry)?;
        registry.component::<Player>("player")?.hashed();
        registry.component::<Dart>("dart")?.hashed();
        registry.component::<Distance>("distance")?.hashed_by(|it, hasher| hasher.write_f64(it.0));
        registry.ignore_resource::<Inputs>("inputs")?;

        let (ring, screen) = (CheckpointRing::new(MAX_LAG + 1), Screen::new(&mut world));
        let (known, played, hashes) = Default::default();
        Ok(Self { world, scheduler, registry, ring, known, played, hashes, rollbacks: 0, screen })
    }

    /// The inputs of `frame`. A player whose input is late is guessed to repeat the last one.
    fn inputs(&self, frame: usize) -> [Input; 2] {
        self.known
            .each_ref()
            .map(|known| *known.get(frame).or(known.last()).unwrap_or(&Input::Wait))
    }

    /// Plays until `frames` are done, starting over from the first that was guessed wrong.
    fn catch_up(&mut self, frames: usize) -> Result<(), Box<dyn Error>> {
        let mut recent = self.played.len().saturating_sub(MAX_LAG + 1)..self.played.len();
        if let Some(wrong) = recent.find(|&frame| self.played[frame] != self.inputs(frame)) {
            self.ring.restore(
                wrong as u64,
                &self.registry,
                &mut self.world,
                &mut self.scheduler,
            )?;
            self.played.truncate(wrong);
            self.hashes.truncate(wrong);
            self.rollbacks += 1;
        }
        for frame in self.played.len()..frames {
            self.ring.capture(
                frame as u64,
                &self.registry,
                &mut self.world,
                &mut self.scheduler,
            )?;
            self.played.push(self.inputs(frame));
            self.world.insert_resource(Inputs(self.played[frame]));
            self.scheduler.update(&mut self.world, STEP)?;
            self.screen.predicted.record(frame as u64, &mut self.world);
            self.screen.confirmed.record(frame as u64, &mut self.world);
            self.hashes.push(self.registry.fast_hash(&mut self.world)?);
        }
        self.screen.show(&mut self.world, frames as u64)?;
        match self.known[0].len().min(self.known[1].len()).checked_sub(1) {
            Some(last) => self.screen.confirm(&self.world, last as u64),
            None => Ok(()),
        }
    }
}

/// What a player does in each frame.
fn script(player: usize) -> Vec<Input> {
    let input = |frame: usize| match (frame / (11 + 6 * player) % 4, frame % (19 + 9 * player)) {
        (_, 0) => Input::Shoot,
        (0 | 1, _) => Input::Advance,
        (2, _) => Input::Retreat,
        _ => Input::Wait,
    };
    (0..FRAMES).map(input).collect()
}

/// Plays the duel as a peer that gets each player's inputs this many frames late.
fn play(lags: [usize; 2]) -> Result<Peer, Box<dyn Error>> {
    let (mut peer, scripts) = (Peer::new()?, [0, 1].map(script));
    for now in 0..FRAMES + MAX_LAG {
        for ((known, script), lag) in peer.known.iter_mut().zip(&scripts).zip(lags) {
            known.extend(now.checked_sub(lag).and_then(|sent| script.get(sent)));
        }
        peer.catch_up(FRAMES.min(now + 1))?;
    }
    Ok(peer)
}

fn main() -> Result<(), Box<dyn Error>> {
    let referee = play([0, 0])?;
    for (name, peer) in
        [("on time", &referee), ("left", &play([0, 3])?), ("right", &play([MAX_LAG, 0])?)]
    {
        let healths: Vec<_> = peer.world.iter::<&Actor>().map(|actor| actor["health"]).collect();
        let (hash, rollbacks) = (peer.hashes[FRAMES - 1], peer.rollbacks);
        let Screen { sparks, cancelled, score, .. } = peer.screen;
        println!("{name:<8} {rollbacks:>3} rollbacks, health {healths:?}, hash {hash:016x}");
        println!("{:<8} {sparks:>3} sparks, {cancelled} of them cancelled, score {score:?}", "");
        if let Some(frame) = (0..FRAMES).find(|&at| peer.hashes[at] != referee.hashes[at]) {
            let differences = peer.registry.diff(&referee.world, &peer.world)?;
            return Err(format!("{name} is out of step from frame {frame}: {differences:?}").into());
        }
    }
    Ok(())
}

#[test]
fn both_peers_roll_back_and_end_on_one_hash() {
    assert!(play([0, 3]).unwrap().rollbacks > 50);
    main().unwrap();
}

#[test]
fn a_late_peer_scores_each_hit_once_and_cancels_the_sparks_that_it_guessed_wrong() {
    let [on_time, late] = [[0, 0], [MAX_LAG, 0]].map(|lags| play(lags).unwrap().screen);
    assert!(on_time.cancelled == 0 && late.cancelled > 0);
    assert_eq!(late.sparks - late.cancelled, on_time.sparks);
    assert_eq!((late.score, late.score.iter().sum()), (on_time.score, on_time.sparks as u32));
}
