use std::hint::black_box;
use std::time::Duration;

use abilitykit::ecs::{EventReader, EventWriter, Phase, Query, Scheduler};
use benches::world::{Burning, Health, fighters};

use crate::{ENTITIES, Group};

struct Hit(u32);

fn burn(mut burning: Query<(&mut Health, &Burning)>) {
    burning.for_each(|(mut health, burning)| health.0 -= burning.0);
}

fn strike(mut hits: EventWriter<Hit>) {
    (0..1_000).for_each(|damage| hits.send(Hit(damage)));
}

fn tally(mut hits: EventReader<Hit>) {
    black_box(hits.read().map(|hit| hit.0).sum::<u32>());
}

pub(crate) fn run(group: &mut Group) {
    let mut idle = Scheduler::new();
    for system in 0..100 {
        idle.add_named(Phase::Update, &format!("burn {system}"), burn).unwrap();
    }
    let mut events = Scheduler::new();
    events.add(Phase::Update, strike).unwrap();
    events.add(Phase::PostUpdate, tally).unwrap();

    for (name, mut scheduler) in
        [("100 idle systems", idle), ("send and read 1,000 events", events)]
    {
        let (mut world, _) = fighters(ENTITIES);
        group.bench_function(name, |bencher| {
            bencher.iter(|| scheduler.update(&mut world, Duration::ZERO).unwrap());
        });
    }
}
