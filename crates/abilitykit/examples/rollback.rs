//! Two peers play a duel over a slow link. Each guesses the other's input, rolls back when the real
//! one arrives and differs, and both end on the hash of a game that had every input on time.

use std::error::Error;
use std::time::Duration;

use abilitykit::ecs::{CheckpointRing, SnapshotRegistry};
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

struct Peer {
    world: World,
    scheduler: Scheduler,
    registry: SnapshotRegistry,
    ring: CheckpointRing,
    /// Each player's inputs, as far as they have arrived.
    known: [Vec<Input>; 2],
    /// The inputs, real or guessed, with which each frame was played.
    played: Vec<[Input; 2]>,
    rollbacks: usize,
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

        let (ring, (known, played)) = (CheckpointRing::new(MAX_LAG + 1), Default::default());
        Ok(Self { world, scheduler, registry, ring, known, played, rollbacks: 0 })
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
        }
        Ok(())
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
        let (hash, rollbacks) = (peer.registry.hash(&peer.world)?, peer.rollbacks);
        println!("{name:<8} {rollbacks:>3} rollbacks, health {healths:?}, hash {hash:016x}");
        if let Some(difference) = peer.registry.diff(&referee.world, &peer.world)?.first() {
            return Err(format!("the {name} peer is out of step: {difference}").into());
        }
    }
    Ok(())
}

#[test]
fn both_peers_roll_back_and_end_on_one_hash() {
    assert!(play([0, 3]).unwrap().rollbacks > 50);
    main().unwrap();
}
