use abilitykit::ecs::{Changed, MatchList, Matcher, Prepared, Query, WorldQueries};
use benches::world::{Burning, Health, Position, Velocity, burn, fighters, movement};

use crate::{ENTITIES, Group};

pub(crate) fn run(group: &mut Group) {
    let (mut world, entities) = fighters(ENTITIES);
    let a_few = &entities[..ENTITIES / 100];
    group.bench_function("for_each", |bencher| bencher.iter(|| movement(&mut world)));
    group.bench_function("for_each_slice", |bencher| {
        bencher.iter(|| {
            world.query::<(&mut Position, &Velocity)>().for_each_slice(
                |(positions, velocities)| {
                    positions
                        .iter_mut()
                        .zip(velocities)
                        .for_each(|(position, velocity)| position.advance(velocity));
                },
            );
        });
    });
    group.bench_function("for loop", |bencher| {
        bencher.iter(|| {
            for (mut position, velocity) in world.query::<(&mut Position, &Velocity)>() {
                position.advance(velocity);
            }
        });
    });

    let mut changed = Prepared::<Query<&Health, Changed<Health>>>::new(&mut world).unwrap();
    group.bench_function("change 1% and read them", |bencher| {
        bencher.iter(|| {
            a_few.iter().for_each(|&entity| world.get_mut::<Health>(entity).unwrap().0 ^= 1);
            changed.params(&mut world).unwrap().iter().map(|health| health.0).sum::<u32>()
        });
    });

    let mut list = MatchList::new(Matcher::new().with([world.component_id::<Burning>()]));
    group.bench_function("1% enter and leave a match list", |bencher| {
        bencher.iter(|| {
            a_few.iter().for_each(|&entity| world.insert_one(entity, Burning(1)).unwrap());
            assert_eq!(list.update(&mut world).entered().len(), a_few.len());
            a_few.iter().for_each(|&entity| assert!(world.remove_one::<Burning>(entity).is_ok()));
            assert_eq!(list.update(&mut world).left().len(), a_few.len());
        });
    });

    entities[..ENTITIES / 10]
        .iter()
        .for_each(|&entity| world.insert_one(entity, Burning(1)).unwrap());
    group.bench_function("for_each over a random 10%", |bencher| bencher.iter(|| burn(&mut world)));
}
