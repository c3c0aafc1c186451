//! Ten times the entities, actors or effects should take about ten times the time and memory, and removing one should
//! cost the same among many as among few.

use std::hint::black_box;
use std::time::Duration;

use abilitykit::stats::Stats;
use benches::compare::{Heap, heap, print_row, retained, start_table, times};
use benches::effects::Battle;
use benches::growth::{Crowd, JOBS};
use benches::stats::{chain, hero};
use benches::world::{Burning, fighter, fighters, movement};

#[global_allocator]
static HEAP: Heap = heap();

/// How many times one thing is removed and put back in a sample.
const REPEATS: usize = 100;

fn main() {
    if start_table("scaling", ["Few", "Many"]) {
        entities();
        stats();
        effects();
        growth();
    }
}

fn entities() {
    let mut sizes = [10_000, 100_000];
    print_row(
        "Memory of 10,000 and 100,000 entities (B)",
        sizes.map(|size| retained(&HEAP, || fighters(size).0).1),
    );
    print_row("Spawn them (ns)", times(&mut sizes, |size| drop(black_box(fighters(*size)))));

    let mut worlds = sizes.map(fighters);
    print_row("Move them (ns)", times(&mut worlds, |(world, _)| movement(world)));
    let add_and_remove = times(&mut worlds, |(world, entities)| {
        entities.iter().for_each(|&entity| world.insert_one(entity, Burning(1)).unwrap());
        entities.iter().for_each(|&entity| assert!(world.remove_one::<Burning>(entity).is_ok()));
    });
    print_row("Add and remove a component on each (ns)", add_and_remove);

    let replace = times(&mut [100, 100_000].map(fighters), |(world, entities)| {
        for entity in &mut entities[..REPEATS] {
            world.despawn(*entity).unwrap();
            *entity = world.spawn(fighter());
        }
    });
    print_row(
        "Replace one entity among 100 and 100,000 (ns)",
        replace.map(|time| time / REPEATS as f64),
    );
}

fn stats() {
    let (hero, mut sizes) = (hero(), [1_000, 10_000]);
    let memory = sizes.map(|size| retained(&HEAP, || vec![hero.clone(); size]).1);
    print_row("Memory of 1,000 and 10,000 actors (B)", memory);
    let build = times(&mut sizes, |size| drop(black_box(chain(*size))));
    print_row("Build a chain of 1,000 and 10,000 attributes (ns)", build);
    let mut actors = sizes.map(|size| Stats::new(&chain(size)));
    let change = times(&mut actors, |actor| assert!(actor.change("a0", 1.0).is_ok()));
    print_row("Change the first of them (ns)", change);
}

fn effects() {
    let sizes = [1_000, 10_000];
    let memory = sizes.map(|size| retained(&HEAP, || Battle::new(size)).1);
    print_row("Memory of 3,000 and 30,000 effects (B)", memory);
    let mut battles = sizes.map(Battle::new);
    let tick = times(&mut battles, |battle| battle.advance(Duration::from_secs(1)));
    print_row("Tick a third of them (ns)", tick);
    let wait = times(&mut battles, |battle| {
        (0..REPEATS).for_each(|_| battle.advance(Duration::from_micros(1)));
    });
    print_row("Advance with none due (ns)", wait.map(|time| time / REPEATS as f64));
    let save = times(&mut battles, |battle| drop(black_box(battle.effects.save(&battle.actors))));
    print_row("Save them (ns)", save);

    let replace = times(&mut [100, 100_000].map(Battle::new), |battle| {
        (0..REPEATS).for_each(|actor| battle.replace(actor));
    });
    print_row(
        "Replace one actor among 100 and 100,000 (ns)",
        replace.map(|time| time / REPEATS as f64),
    );
}

/// Each row is the time of one step, which should not depend on the size.
fn growth() {
    for (name, sizes @ [few, many], prepare, job) in JOBS {
        let mut crowds = sizes.map(Crowd::new);
        crowds.iter_mut().for_each(prepare);
        let steps = crowds.each_mut().map(job);
        let times = times(&mut crowds, |crowd| _ = job(crowd));
        let name = format!("{name}: {few} and {many} (ns a step)");
        print_row(&name, [0, 1].map(|size| times[size] / steps[size] as f64));
    }
}
