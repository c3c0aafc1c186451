//! Random games, interrupted at random, against the same games played straight.
//!
//! The interrupted game also has local entities, and keeps the digests of its fast hash throughout.

use std::collections::BTreeMap;

use abilitykit::ecs::*;
use proptest::collection::vec;
use proptest::prelude::*;

use super::FORMATS;
use super::effects::battle;
use super::game::{Game, Health, Order, Position, Secret, Stunned};

const RING: usize = 6;

/// What happens before a frame. Each leaves the game where it was.
#[derive(Clone, Debug)]
enum Detour {
    None,
    /// Plays wrong inputs, goes back this many frames further, and replays them.
    Mispredict(Vec<u64>, usize),
    /// Jumps to a past frame, plays on from there, and jumps forward again.
    Sideways(Vec<u64>, usize),
    /// Saves, plays wrong inputs, and loads.
    Reload(Vec<u64>, usize),
    /// Saves, and loads into a new game.
    Restart(usize),
    /// Merges its own save in, and rolls that back.
    Merge(usize),
}

fn detour() -> impl Strategy<Value = Detour> {
    let wrong = || vec(any::<u64>(), 0..4);
    prop_oneof![
        6 => Just(Detour::None),
        4 => (wrong(), 0..RING).prop_map(|(wrong, back)| Detour::Mispredict(wrong, back)),
        2 => (wrong(), 0..RING).prop_map(|(wrong, back)| Detour::Sideways(wrong, back)),
        1 => (wrong(), 0..2usize).prop_map(|(wrong, format)| Detour::Reload(wrong, format)),
        1 => (0..2usize).prop_map(Detour::Restart),
        1 => (0..2usize).prop_map(Detour::Merge),
    ]
}

type Healths = Query<'static, (Entity, &'static Health), Changed<Health>>;

/// A reader that is never rolled back, and keeps a copy of the healths from its notices alone.
struct Spectator {
    notices: Prepared<(Healths, Removed<'static, Health>)>,
    healths: BTreeMap<Entity, Health>,
}

impl Spectator {
    fn new(world: &mut World) -> Self {
        Self { notices: Prepared::new(world).unwrap(), healths: BTreeMap::new() }
    }

    fn check(&mut self, world: &mut World) {
        let (changed, mut removed) = self.notices.params(world).unwrap();
        for entity in removed.read() {
            self.healths.remove(&entity);
        }
        self.healths.extend(changed.iter().map(|(entity, health)| (entity, *health)));
        let actual = world.query::<(Entity, &Health)>();
        assert!(actual.iter().eq(self.healths.iter().map(|(entity, health)| (*entity, health))));
    }
}

/// Is not registered.
struct Spark;

struct Run {
    game: Game,
    ring: CheckpointRing,
    aside: Checkpoint,
    spectator: Spectator,
    /// The local entities, oldest first, each with the number in its name.
    sparks: Vec<(Entity, u64)>,
}

impl Run {
    fn new(mut game: Game) -> Self {
        let (spectator, sparks) = (Spectator::new(&mut game.world), Vec::new());
        game.world.set_local_start(1 << 17);
        Self { game, ring: CheckpointRing::new(RING), aside: Checkpoint::new(), spectator, sparks }
    }

    fn capture(&mut self, frame: usize) {
        let Game { registry, world, scheduler, .. } = &mut self.game;
        self.ring.capture(frame as u64, registry, world, scheduler).unwrap();
    }

    /// Goes back as near to `wanted` as the ring allows, and returns the frame.
    fn restore(&mut self, wanted: usize) -> usize {
        let frame = (wanted..).find(|&frame| self.ring.contains(frame as u64)).unwrap();
        let Game { registry, world, scheduler, .. } = &mut self.game;
        self.ring.restore(frame as u64, registry, world, scheduler).unwrap();
        frame
    }

    fn play(&mut self, inputs: &[u64]) {
        for &input in inputs {
            self.game.play(input);
            if input % 3 == 0 {
                self.spectator.check(&mut self.game.world);
            }
            if input % 5 < 2 {
                self.game.fast_hash();
            }
            self.sparkle(input);
        }
    }

    /// Checks that nothing has touched the local entities, and then changes them.
    fn sparkle(&mut self, input: u64) {
        let world = &mut self.game.world;
        assert_eq!(world.query::<&Spark>().len(), self.sparks.len());
        for &(spark, number) in &self.sparks {
            assert_eq!(world.get::<Name>(spark).unwrap().as_str(), number.to_string());
        }
        let old = self.sparks.len().min(input as usize % 7);
        self.sparks.drain(..old).for_each(|(spark, _)| world.despawn(spark).unwrap());
        for _ in 0..input % 11 {
            let spark = world.spawn_local((Spark, Order::Wait, Name::new(input.to_string())));
            self.sparks.push((spark, input));
        }
    }

    /// `inputs` are those played so far, and `hashes` the states before each and after the last.
    fn take(&mut self, detour: &Detour, new: fn() -> Game, inputs: &[u64], hashes: &[u64]) {
        let now = inputs.len();
        match detour {
            Detour::None => {}
            Detour::Mispredict(wrong, back) => {
                self.play(wrong);
                for frame in self.restore(now.saturating_sub(*back))..now {
                    assert_eq!(self.game.hash(), hashes[frame], "replaying frame {frame}");
                    self.play(&inputs[frame..=frame]);
                    self.capture(frame + 1);
                }
            }
            Detour::Sideways(wrong, back) => {
                let Game { registry, world, scheduler, .. } = &mut self.game;
                self.aside.capture(registry, world, scheduler).unwrap();
                self.restore(now.saturating_sub(*back));
                self.play(wrong);
                let Game { registry, world, scheduler, .. } = &mut self.game;
                self.aside.restore(registry, world, scheduler).unwrap();
            }
            Detour::Reload(wrong, format) => {
                let bytes = self.game.save(FORMATS[*format]);
                self.play(wrong);
                assert_eq!(self.game.load(LoadMode::Replace, &bytes).unwrap().losses(), []);
            }
            Detour::Restart(format) => {
                let bytes = self.game.save(FORMATS[*format]);
                *self = Self::new(new());
                assert_eq!(self.game.load(LoadMode::Replace, &bytes).unwrap().losses(), []);
            }
            Detour::Merge(format) => {
                let bytes = self.game.save(FORMATS[*format]);
                let before = self.game.world.len() - self.sparks.len();
                let merged = self.game.load(LoadMode::Merge, &bytes).unwrap().entities().len();
                assert_eq!(
                    (merged, self.game.world.len() - self.sparks.len()),
                    (before, 2 * before)
                );
                self.play(&[3]);
                self.restore(now);
            }
        }
    }
}

fn check(new: fn() -> Game, frames: Vec<(u64, Detour)>) {
    let inputs: Vec<_> = frames.iter().map(|(input, _)| *input).collect();
    let (mut straight, mut run) = (new(), Run::new(new()));
    let mut hashes = vec![straight.hash()];
    for (frame, (input, detour)) in frames.iter().enumerate() {
        run.capture(frame);
        run.take(detour, new, &inputs[..frame], &hashes);
        assert_eq!(run.game.hash(), hashes[frame], "after the detour of frame {frame}");
        if input % 4 != 0 {
            assert_eq!(run.game.fast_hash(), straight.fresh_hash(), "in frame {frame}");
        }
        straight.play(*input);
        run.play(&[*input]);
        hashes.push(straight.hash());
    }
    assert_eq!(straight.registry.diff(&straight.world, &run.game.world).unwrap(), []);
    assert_eq!(run.game.fast_hash(), straight.fresh_hash());
    run.spectator.check(&mut run.game.world);
}

/// A game in which three of the components exclude each other, and two of those share their pages.
fn with_states(crowd: usize) -> Game {
    let mut game = Game::new(crowd);
    game.world.exclusive::<(Position, Secret, Stunned)>().unwrap();
    game.more = |world, dice| {
        let shared = world.entities().filter(|&it| !world.is_local(it));
        for entity in shared.step_by(dice.below(9) + 1).collect::<Vec<_>>() {
            match dice.below(5) {
                0 => world.insert_one(entity, Position(1.5)).unwrap(),
                1 => world.insert_one(entity, Secret(7)).unwrap(),
                _ => {}
            }
        }
    };
    game
}

/// The game, in which entities also change their parents.
fn with_families() -> Game {
    let mut game = Game::new(20);
    game.more = |world, dice| {
        let all: Vec<_> = world.entities().filter(|&it| !world.is_local(it)).collect();
        for _ in 0..all.len().min(5) {
            let (child, parent) = (all[dice.below(all.len())], all[dice.below(all.len()) / 4]);
            let _cycle = world.insert_one(child, Parent::new(parent));
        }
    };
    game
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    #[test]
    fn detours_change_nothing_with_exclusive_states(frames in vec((any::<u64>(), detour()), 1..30)) {
        check(|| with_states(200), frames);
    }
}

proptest! {
    #[test]
    fn detours_change_nothing_in_a_hierarchy(frames in vec((any::<u64>(), detour()), 1..30)) {
        check(with_families, frames);
    }

    #[test]
    fn detours_change_nothing_in_a_small_game(frames in vec((any::<u64>(), detour()), 1..40)) {
        check(|| Game::new(40), frames);
    }

    #[test]
    fn detours_change_nothing_with_effects_live(frames in vec((any::<u64>(), detour()), 1..40)) {
        check(|| battle(3), frames);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, max_shrink_iters: 100, ..Default::default() })]

    #[test]
    fn detours_change_nothing_in_a_game_of_many_pages(frames in vec((any::<u64>(), detour()), 20)) {
        check(|| Game::new(4000), frames);
    }
}
