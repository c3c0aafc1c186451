//! A world after ten minutes of spawning, despawning and status churn, against a fresh one with the same entities.

use abilitykit::ecs::{Entity, World};
use benches::compare::{Heap, heap, print_row, retained, start_table, times};
use benches::world::{Burning, Health, Velocity, burn, fighter, movement};
use fastrand::Rng;

#[global_allocator]
static HEAP: Heap = heap();

const FRAMES_A_MINUTE: usize = 60 * 60;
const POPULATION: usize = 100_000;
/// How many entities are despawned each frame, which gives them about 17 seconds to live.
const DEATHS: usize = 100;
/// How many have their status rolled again each frame.
const ROLLS: usize = 500;

fn main() {
    if !start_table("aging", ["Fresh", "Aged"]) {
        return;
    }
    let (aged, aged_bytes) = retained(&HEAP, || age(10));
    let (fresh, fresh_bytes) = retained(&HEAP, || rebuild(&aged));
    let mut worlds = [fresh, aged];
    compare(&mut worlds, [fresh_bytes, aged_bytes]);

    // Whether what aging costs goes on growing.
    start_table("aging", ["10 minutes", "30 minutes"]);
    let ([_, aged], (older, older_bytes)) = (worlds, retained(&HEAP, || age(30)));
    compare(&mut [aged, older], [aged_bytes, older_bytes]);
}

fn compare(worlds: &mut [World; 2], bytes: [f64; 2]) {
    assert!(worlds.iter().all(|world| world.len() == POPULATION));
    print_row("Move two thirds of the entities (ns)", times(worlds, movement));
    print_row("Hurt the tenth that have a status (ns)", times(worlds, burn));
    print_row("Memory (B)", bytes);
}

#[derive(Clone, Copy)]
enum Kind {
    Fighter,
    Arrow,
    Wall,
}

fn spawn(world: &mut World, kind: Kind) -> Entity {
    let (position, velocity, health) = fighter();
    match kind {
        Kind::Fighter => world.spawn((position, velocity, health)),
        Kind::Arrow => world.spawn((position, velocity)),
        Kind::Wall => world.spawn((position, health)),
    }
}

fn age(minutes: usize) -> World {
    let (mut world, mut live, mut random) = (World::new(), Vec::new(), Rng::with_seed(1));
    for frame in 0..=minutes * FRAMES_A_MINUTE {
        for _ in 0..DEATHS.min(live.len()) {
            world.despawn(live.swap_remove(random.usize(..live.len()))).unwrap();
        }
        // Every two minutes, the population swells by a fifth and falls back.
        let phase = frame % 7_200;
        while live.len() < POPULATION + phase.min(7_200 - phase) * POPULATION / 5 / 3_600 {
            live.push(spawn(
                &mut world,
                [Kind::Fighter, Kind::Arrow, Kind::Wall][random.usize(..3)],
            ));
        }
        for _ in 0..ROLLS {
            let entity = live[random.usize(..live.len())];
            if random.u8(..8) == 0 {
                world.insert_one(entity, Burning(1)).unwrap();
            } else if world.has::<Burning>(entity) {
                world.remove_one::<Burning>(entity).unwrap();
            }
        }
        // The systems run too, since what they write and cache ages with the world.
        if frame % 60 == 0 {
            movement(&mut world);
            burn(&mut world);
        }
        world.advance_tick();
    }
    world
}

fn rebuild(aged: &World) -> World {
    let mut fresh = World::new();
    for old in aged.entities() {
        let kind = match (aged.has::<Velocity>(old), aged.has::<Health>(old)) {
            (true, true) => Kind::Fighter,
            (true, false) => Kind::Arrow,
            (false, _) => Kind::Wall,
        };
        let new = spawn(&mut fresh, kind);
        if let Ok(&burning) = aged.get::<Burning>(old) {
            fresh.insert_one(new, burning).unwrap();
        }
    }
    movement(&mut fresh);
    burn(&mut fresh);
    fresh
}
