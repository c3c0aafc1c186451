//! Three typical systems over components defined at run time, as a scripted game would have them.

use ecs_core::{ComponentId, Entity, FieldId, World};
use ecs_query::{Matcher, Matches};
use ecs_schedule::{Dt, Phase, Scheduler, System, SystemResult};

use crate::support::{NOBODY, frame, game, log};

#[derive(Clone, Copy)]
struct Schema {
    transform: ComponentId,
    velocity: ComponentId,
    sprite: ComponentId,
    x: FieldId,
    speed: FieldId,
}

/// Runs on every mover, with no change filter.
struct Movement(Schema);

impl System for Movement {
    fn matcher(&self, _: &mut World) -> Option<Matcher> {
        Some(Matcher::new().with([self.0.transform, self.0.velocity]))
    }

    fn update(&mut self, world: &mut World, dt: Dt, matches: Matches) -> SystemResult {
        let [mut xs, speeds] = world.fields_mut([self.0.x, self.0.speed])?;
        for &mover in matches.entities() {
            *xs.get_mut(mover)? += speeds.get(mover)? * dt.seconds_f64();
        }
        Ok(())
    }
}

#[derive(Debug, PartialEq)]
struct Matrix([[f64; 2]; 2]);

/// Recomputes the matrices of those that moved, and logs them.
struct WorldMatrix(Schema);

impl System for WorldMatrix {
    fn phase(&self) -> Phase {
        Phase::PreRender
    }

    fn matcher(&self, _: &mut World) -> Option<Matcher> {
        Some(Matcher::new().changed([self.0.transform]))
    }

    fn update(&mut self, world: &mut World, _: Dt, matches: Matches) -> SystemResult {
        for &moved in matches.entities() {
            world.insert_one(moved, Matrix([[1.0, world.field(moved, self.0.x)?], [0.0, 1.0]]))?;
            log(world).push(moved);
        }
        Ok(())
    }
}

/// Logs each new sprite, where a game would load its texture.
struct InitSprite(Schema);

impl System for InitSprite {
    fn phase(&self) -> Phase {
        Phase::PreRender
    }

    fn matcher(&self, _: &mut World) -> Option<Matcher> {
        Some(Matcher::new().added([self.0.sprite]))
    }

    fn update(&mut self, world: &mut World, _: Dt, matches: Matches) -> SystemResult {
        log::<Entity>(world).extend(matches.entities());
        Ok(())
    }
}

/// A hundred things that stand still, of which the one returned moves at 8 a second.
fn scene() -> (World, Scheduler, Schema, Entity) {
    let (mut world, mut scheduler) = game::<Entity>();
    let transform = world.define("transform", ["x"]).unwrap();
    let velocity = world.define("velocity", ["x"]).unwrap();
    let sprite = world.define("sprite", ["frame"]).unwrap();
    let [x, speed] = [transform, velocity].map(|id| world.field_id(id, "x").unwrap());
    let schema = Schema { transform, velocity, sprite, x, speed };

    let all: Vec<_> = world.spawn_batch([(); 100]).collect();
    all.iter().for_each(|&entity| world.insert_defined(entity, transform).unwrap());
    world.insert_defined(all[70], velocity).unwrap();
    *world.field_mut(all[70], speed).unwrap() = 8.0;
    scheduler.add_system(Movement(schema)).unwrap();
    (world, scheduler, schema, all[70])
}

#[test]
fn movement_moves_only_what_has_a_velocity() {
    let (mut world, mut scheduler, schema, mover) = scene();
    for _ in 0..3 {
        frame::<Entity>(&mut scheduler, &mut world);
    }
    for entity in world.entities() {
        assert_eq!(world.field(entity, schema.x), Ok(if entity == mover { 6.0 } else { 0.0 }));
    }
}

#[test]
fn world_matrices_are_recomputed_only_for_what_changed() {
    let (mut world, mut scheduler, schema, mover) = scene();
    scheduler.add_system(WorldMatrix(schema)).unwrap();
    let all = frame::<Entity>(&mut scheduler, &mut world);
    assert_eq!(all.len(), 100);
    assert_eq!(frame::<Entity>(&mut scheduler, &mut world), [mover]);
    assert_eq!(world.get(mover), Ok(&Matrix([[1.0, 4.0], [0.0, 1.0]])));

    world.remove_by_id(mover, schema.velocity).unwrap();
    world.mark_changed(all[3], schema.transform).unwrap();
    assert_eq!(frame::<Entity>(&mut scheduler, &mut world), [all[3]]);
}

#[test]
fn each_sprite_is_initialised_once_even_if_added_after_the_system_ran() {
    let (mut world, mut scheduler, schema, mover) = scene();
    scheduler.add_system(InitSprite(schema)).unwrap();
    // From the second frame on, this overwrites the sprite, which is a change and no addition.
    let dress = move |world: &mut World| world.insert_defined(mover, schema.sprite);
    scheduler.add(Phase::PostRender, dress).unwrap();
    assert_eq!(frame::<Entity>(&mut scheduler, &mut world), NOBODY);
    assert_eq!(frame::<Entity>(&mut scheduler, &mut world), [mover]);
    assert_eq!(frame::<Entity>(&mut scheduler, &mut world), NOBODY);
}
