//! Random operations on a world and on a naive model of it, which must agree throughout.
//!
//! `ECS_SEEDS=100..200` runs other seeds than the usual few. A failure prints its seed and step.

mod model;
mod readers;
mod structure;
mod values;
mod writes;

use std::ops::Range;
use std::time::Duration;

use ecs_core::__private::skip_ticks;
use ecs_core::{Entity, EntityError, Name, World};
use ecs_query::WorldQueries;
use ecs_schedule::Scheduler;

use crate::support::in_pool;
use model::{Model, with_model};
use values::{Boxed, DEFINED, Marker, Pair, SETS, Small, Twin, Value, each_type};

#[test]
fn small_worlds_agree_with_the_model() {
    in_pool(3, || seeds(0..12).for_each(|seed| run(seed, 150, 400, false)));
}

#[test]
fn worlds_of_a_few_pages_agree_with_the_model() {
    in_pool(3, || seeds(0..4).for_each(|seed| run(seed, 2_500, 150, false)));
}

#[test]
fn worlds_of_a_few_regions_agree_with_the_model() {
    in_pool(3, || seeds(0..2).for_each(|seed| run(seed, 9_000, 80, false)));
}

#[test]
fn worlds_with_exclusive_sets_agree_with_the_model() {
    in_pool(3, || seeds(0..8).for_each(|seed| run(seed, 150, 400, true)));
    in_pool(3, || seeds(0..3).for_each(|seed| run(seed, 2_500, 150, true)));
}

fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("ECS_SEEDS") else { return usual };
    let parse = || text.split_once("..").and_then(|(a, b)| Some(a.parse().ok()?..b.parse().ok()?));
    parse().expect("ECS_SEEDS is a range, such as 0..100")
}

/// Takes `steps` steps in a world that stays around `size` entities.
fn run(seed: u64, size: usize, steps: usize, exclusive: bool) {
    let (mut world, mut scheduler) = (World::new(), Scheduler::new());
    let mut model = Model::new(&mut world, seed, size);
    if exclusive {
        world.exclusive::<(Small, Twin)>().unwrap();
        world.exclusive::<(Boxed, Pair, Marker, Name)>().unwrap();
        model.sets = &SETS;
    }
    let mut rng = fastrand::Rng::with_seed(!seed);
    world.insert_resource(model);
    let systems = readers::add_systems(&mut scheduler);
    scheduler.attach(&mut world);
    let mut loose = readers::loose(&mut world);
    let boxes = Boxed::live();

    for step in 0..steps {
        let _place = Place { seed, step };
        // Stamps keep parts of ticks in 32 bits. Even seeds stay below that, as most games do.
        if seed % 2 == 1 && rng.u8(..12) == 0 {
            let leaps = [1 << 31, u32::MAX - rng.u32(..20), !(world.tick().get() as u32)];
            skip_ticks(&mut world, leaps[rng.usize(..3)].saturating_sub(rng.u32(..4)));
        }
        if rng.u8(..25) == 0 {
            world.shrink_to_fit();
        }
        match rng.u8(..20) {
            0..6 => with_model(&mut world, structure::change),
            6..11 => with_model(&mut world, writes::write),
            11 => {
                with_model(&mut world, |world, model| {
                    structure::record(&mut world.commands(), model);
                });
                let skipped: Vec<_> = world.flush().collect();
                check_skipped(&mut world, &skipped);
            }
            12..15 => {
                for &system in &systems {
                    if rng.u8(..4) == 0 {
                        scheduler.set_enabled(system, rng.bool()).unwrap();
                    }
                }
                scheduler.update(&mut world, Duration::ZERO).unwrap();
                let skipped = scheduler.skipped_commands().iter().map(|it| it.cause().clone());
                check_skipped(&mut world, &skipped.collect::<Vec<_>>());
            }
            15..18 => loose.iter_mut().filter(|_| rng.bool()).for_each(|read| read(&mut world)),
            18 => with_model(&mut world, readers::check_past_ticks),
            _ => with_model(&mut world, check_values),
        }
    }
    let _place = Place { seed, step: steps };
    with_model(&mut world, check_values);
    loose.iter_mut().for_each(|read| read(&mut world));
    assert_eq!(Boxed::live() - boxes, world.iter::<&Boxed>().count() as isize);
    drop(world);
    assert_eq!(Boxed::live(), boxes, "every value is dropped exactly once");
}

fn check_skipped(world: &mut World, skipped: &[EntityError]) {
    let dead = skipped.iter().map(|error| match error {
        EntityError::Dead { entity, .. } => *entity,
        other => panic!("a command was skipped because {other}"),
    });
    let model = world.resource_mut::<Model>().unwrap();
    assert_eq!(dead.collect::<Vec<_>>(), std::mem::take(&mut model.skipped));
}

fn check_values(world: &mut World, model: &mut Model) {
    fn check<T: Value>(world: &mut World, model: &Model) {
        let expected = model.values(T::SLOT);
        let read = |(entity, value): (Entity, &T)| (entity, value.get());
        model::same(world.iter::<(Entity, &T)>().map(read), &expected);
        model::same(world.query::<(Entity, &T)>().iter().map(read), &expected);
        let mut sliced = Vec::new();
        world.query::<(Entity, &T)>().for_each_slice(|(entities, values)| {
            assert_eq!(entities.len(), values.len());
            sliced.extend(entities.zip(values).map(read));
        });
        model::same(sliced, &expected);
        for (&entity, row) in model.rows.iter().step_by(7) {
            assert_eq!(world.get::<T>(entity).ok().map(T::get), row[T::SLOT].map(|it| it.value));
        }
    }
    each_type!(check(world, model));

    assert_eq!(world.len(), model.rows.len());
    model::same(world.entities(), &model.matching(|_| true));
    assert!(model.dead.iter().all(|&entity| !world.contains(entity)));
    for (entity, value) in model.values(DEFINED) {
        let fields = model.fields.map(|field| world.field(entity, field).unwrap());
        assert_eq!(fields, [f64::from(value), -f64::from(value)]);
    }
    for (&entity, row) in model.rows.iter().step_by(5) {
        let ids = model.ids.iter().zip(row).filter_map(|(&id, held)| held.map(|_| id));
        assert_eq!(world.mask(entity).unwrap(), ids.collect());
    }
}

/// Says where a run failed.
struct Place {
    seed: u64,
    step: usize,
}

impl Drop for Place {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("failed at step {} of seed {}", self.step, self.seed);
        }
    }
}
