//! A game whose whole state is one flat `Vec`: a checkpoint is a copy, and the hash is XXH64 over its bytes.

use workloads::bytemuck::{self, Pod, Zeroable};
use workloads::gameplay::*;
use workloads::rollback::{RING, Session};

#[derive(Clone, Copy, Pod, Zeroable)]
#[bytemuck(crate = "workloads::bytemuck")]
#[repr(C)]
struct Actor {
    values: [f64; 12],
    bases: [f64; 8],
    /// Effect number `n` has place `n` in each of these. Its deadline is 0 while it is not on the actor.
    bonuses: [f64; EFFECTS],
    deadlines: [u32; EFFECTS],
    starts: [u32; EFFECTS],
    sources: [u32; EFFECTS],
    next_deadline: u32,
}

const _: () = assert!(size_of::<Actor>() == 264);

impl Actor {
    fn refresh(&mut self) {
        for (stat, base) in self.bases.into_iter().enumerate() {
            self.values[stat] = base + self.bonuses.get(stat).unwrap_or(&0.0);
        }
        let [strength, agility, intellect, _, _, luck, ..] = self.values;
        let derived = [
            100.0 + 20.0 * strength,
            2.0 * strength + agility,
            50.0 + 10.0 * intellect,
            0.25 * agility + luck,
        ];
        self.values[PRIMARY.len()..].copy_from_slice(&derived);
        self.next_deadline =
            self.deadlines.into_iter().filter(|&deadline| deadline != 0).min().unwrap_or(u32::MAX);
    }
}

pub(crate) struct Game {
    actors: Vec<Actor>,
    now_ms: u32,
    duration_ms: u32,
    ring: [(Vec<Actor>, u32); RING],
}

impl Session for Game {
    fn new(actors: usize, duration_ms: u32) -> Self {
        let mut actor = Actor { bases: PRIMARY.map(|(_, base)| base), ..Actor::zeroed() };
        actor.refresh();
        Self { actors: vec![actor; actors], now_ms: 0, duration_ms, ring: Default::default() }
    }

    fn simulate(&mut self, effect: usize, actors: &[usize]) {
        self.now_ms += FRAME_MS;
        for actor in self.actors.iter_mut().filter(|actor| actor.next_deadline <= self.now_ms) {
            for effect in 0..EFFECTS {
                if actor.deadlines[effect] <= self.now_ms {
                    (actor.bonuses[effect], actor.deadlines[effect]) = (0.0, 0);
                }
            }
            actor.refresh();
        }
        for &index in actors {
            let actor = &mut self.actors[index];
            (actor.bonuses[effect], actor.sources[effect]) = (BONUS, index as u32);
            (actor.starts[effect], actor.deadlines[effect]) =
                (self.now_ms, self.now_ms + self.duration_ms);
            actor.refresh();
        }
    }

    fn checkpoint(&mut self, frame: u64) {
        let (actors, now_ms) = &mut self.ring[frame as usize % RING];
        actors.clone_from(&self.actors);
        *now_ms = self.now_ms;
    }

    fn restore(&mut self, frame: u64) {
        let (actors, now_ms) = &self.ring[frame as usize % RING];
        self.actors.clone_from(actors);
        self.now_ms = *now_ms;
    }

    fn hash(&mut self) -> u64 {
        twox_hash::XxHash64::oneshot(self.now_ms.into(), bytemuck::cast_slice(&self.actors))
    }

    fn read(&mut self, actor: usize, attribute: usize) -> f64 {
        self.actors[actor].values[attribute]
    }
}
