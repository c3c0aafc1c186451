use std::time::Duration;

use ecs_core::{Commands, Entity, EntityTag, Name, World};
use ecs_query::{Added, Changed, Matcher, Query, Removed, ResMut, With, Without, WorldQueries};
use ecs_schedule::{EventReader, EventWriter, Phase, Scheduler};

use crate::support::{Health, IDLE, Script, Stunned};

struct Died;

/// Rare and large, so that it stays packed.
struct Aura(#[expect(dead_code, reason = "only its size matters")] [u8; 600]);

struct Spark;

/// How much of each kind of work was done.
#[derive(Debug, Default)]
struct Work {
    deaths: usize,
    births: usize,
    recoveries: usize,
    notices: usize,
}

const LIFE: u32 = 20;

fn age(
    mut healths: Query<&mut Health, Without<Stunned>>,
    stunned: Query<Entity, With<Stunned>>,
    mut commands: Commands,
) {
    healths.for_each(|mut health| health.0 -= 1);
    stunned.iter().for_each(|entity| commands.remove::<(Stunned, Aura)>(entity));
}

fn suffer(
    hurt: Query<(Entity, &Health), Changed<Health>>,
    mut deaths: EventWriter<Died>,
    mut commands: Commands,
) {
    for (entity, health) in &hurt {
        match health.0 {
            0 => {
                deaths.send(Died);
                commands.despawn(entity);
                // Skipped, and reported.
                commands.insert_one(entity, Stunned);
            }
            7 => commands.insert(entity, (Stunned, Aura([0; 600]))),
            _ => {}
        }
    }
}

fn respawn(mut deaths: EventReader<Died>, mut commands: Commands, mut work: ResMut<Work>) {
    for _ in deaths.read() {
        commands.spawn((Health(LIFE), EntityTag(1), Name::new("heir")));
        work.deaths += 1;
    }
}

fn count(new: Query<(), Added<Health>>, mut recovered: Removed<Stunned>, mut work: ResMut<Work>) {
    work.births += new.len();
    work.recoveries += recovered.read().len();
}

/// Takes whole pages, and gives them back.
fn sparkle(world: &mut World) {
    world.spawn_batch((0..1500).map(|_| (Spark, 1.0f32)));
    world.query::<&mut f32>().for_each_slice(|heats| heats.fill(0.0));
    let (sparks, mut commands) = world.params::<(Query<Entity, With<Spark>>, Commands)>().unwrap();
    sparks.iter().for_each(|spark| commands.despawn(spark));
}

#[test]
fn a_warmed_up_frame_with_churn_allocates_nothing() {
    let (mut world, mut scheduler) = (World::new(), Scheduler::new());
    world.insert_resource(Work::default());
    world.spawn_batch(
        (0..3000).map(|n| (Health(n % LIFE + 1), EntityTag(n % 2), Name::new("first"))),
    );
    scheduler.add(Phase::Update, age).unwrap();
    scheduler.add(Phase::Update, suffer).unwrap();
    scheduler.add(Phase::PostUpdate, respawn).unwrap();
    scheduler.add(Phase::PostUpdate, count).unwrap();
    scheduler.add(Phase::Render, sparkle).unwrap();
    let script = Script {
        matcher: |world| {
            Some(Matcher::new().without([world.component_id::<Stunned>()]).tag(EntityTag(1)))
        },
        late_update: |world, matches| {
            world.resource_mut::<Work>().unwrap().notices += matches.left().len();
            matches
                .entered()
                .iter()
                .for_each(|&at| world.get_mut::<Name>(at).unwrap().mark_changed());
        },
        ..IDLE
    };
    scheduler.add_system(script).unwrap();
    let mut run = |world: &mut World, frames| {
        allocation_counter::measure(|| {
            (0..frames).for_each(|_| scheduler.update(world, Duration::ZERO).unwrap());
        })
    };

    assert_ne!(run(&mut world, 3 * LIFE).count_total, 0);
    world.insert_resource(Work::default());
    assert_eq!(run(&mut world, 3 * LIFE).count_total, 0);
    let work = world.resource::<Work>().unwrap();
    let least = [work.deaths, work.births, work.recoveries, work.notices].into_iter().min();
    assert!(least > Some(6000), "{work:?}");
}
