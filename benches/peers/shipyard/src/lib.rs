//! shipyard, without its thread pool. It tracks changes only in the job that reads them.

use seq_macro::seq;
use shipyard::{
    AddComponent, Component, Delete, EntityId, Get, IntoIter, View, ViewMut, Workload, World, track,
};
use workloads::ecs::{
    BOOST, Churn, DT, ENTITIES, IDLE_SYSTEMS, KEEP_MARK, Machine, PER_KIND, Timer, a_tenth,
    despawn_order, in_a_tenth, random_order, write_then_read,
};
use workloads::{Idiom, Job, Trial, digest, each_transition, idiom, pick, total, trial, with_avx2};

use components::*;

mod components {
    use super::*;

    workloads::components!(pub(crate), Component);

    /// Component type `N` of a family that holds a `T`.
    pub(crate) struct Numbered<T, const N: usize>(pub(crate) T);

    impl<T: Send + Sync + 'static, const N: usize> Component for Numbered<T, N> {
        type Tracking = track::Untracked;
    }

    #[derive(Component)]
    #[track(Modification)]
    pub(crate) struct Tracked(pub(crate) u32);
}

type State<const N: usize> = Numbered<Timer, N>;

/// The ways in which shipyard can do `job`.
pub fn idioms(job: Job) -> Vec<Idiom> {
    let views = match job {
        // There are no mutable slices.
        Job::DenseSlices { entities } => idiom("views", move || dense(entities, false)),
        Job::DenseAvx2 => idiom("views", || {
            trial(movers(ENTITIES).0, |world, _| world.run(movement_avx2), positions)
        }),
        Job::DenseEach { holes } => idiom("views", move || dense(ENTITIES, holes)),
        Job::ManyKinds => idiom("views", many_kinds),
        Job::SubsetStatic { bundled } => {
            idiom("views", move || trial(subset(bundled).0, |world, _| world.run(boost), positions))
        }
        Job::SubsetChurn => idiom("views", subset_churn),
        Job::AddRemove => idiom("views", add_remove),
        Job::StateMachine(machine) => idiom("retain", move || state_machine(machine)),
        Job::Changed { count, time_writes } => {
            idiom("modified", move || changed(count, time_writes))
        }
        Job::SpawnDespawn { shuffled } => idiom("bulk_add_entity", move || spawn_despawn(shuffled)),
        Job::RandomGet => idiom("views", random_get),
        Job::IdleSystems => idiom("workload", idle_systems),
        _ => return Vec::new(),
    };
    vec![views]
}

fn movers(count: usize) -> (World, Vec<EntityId>) {
    let mut world = World::new();
    let entities = world.bulk_add_entity((0..count).map(mover)).collect();
    (world, entities)
}

fn heavies() -> (World, Vec<EntityId>) {
    let mut world = World::new();
    let entities = world.bulk_add_entity((0..ENTITIES).map(heavy)).collect();
    (world, entities)
}

fn positions(world: &mut World) -> u64 {
    world.run(|positions: View<Position>| digest(positions.iter().map(Position::bits)))
}

fn healths(world: &mut World) -> u64 {
    world.run(|healths: View<Health>| digest(healths.iter().map(|health| health.0.into())))
}

fn movement(mut positions: ViewMut<Position>, velocities: View<Velocity>) {
    (&mut positions, &velocities)
        .iter()
        .for_each(|(position, velocity)| position.advance(velocity, DT));
}

fn movement_avx2(mut positions: ViewMut<Position>, velocities: View<Velocity>) {
    with_avx2(&mut positions, &velocities, |positions, velocities| {
        (positions, velocities)
            .iter()
            .for_each(|(position, velocity)| position.advance(velocity, DT));
    });
}

fn boost(mut positions: ViewMut<Position>, velocities: View<Velocity>, boosts: View<Boost>) {
    let boosted = (&mut positions, &velocities, &boosts).iter();
    boosted.for_each(|(position, velocity, boost)| position.advance(velocity, boost.0 * DT));
}

fn dense(count: usize, holes: bool) -> Box<dyn Trial> {
    let (mut world, entities) = movers(count);
    if holes {
        a_tenth().into_iter().for_each(|index| assert!(world.delete_entity(entities[index])));
    }
    trial(world, |world, _| world.run(movement), positions)
}

fn many_kinds() -> Box<dyn Trial> {
    let mut world = World::new();
    seq!(N in 0..26 {
        world.bulk_add_entity((0..PER_KIND).map(|index| (Health(index as u32), Numbered::<f32, N>(0.0))));
    });
    let heal =
        |mut healths: ViewMut<Health>| (&mut healths).iter().for_each(|health| health.0 += 1);
    trial(world, move |world, _| world.run(heal), healths)
}

fn subset(bundled: bool) -> (World, Vec<EntityId>) {
    if bundled {
        let mut world = World::new();
        let spawn = |(index, boosted)| match (mover(index), boosted) {
            ((position, velocity), true) => world.add_entity((position, velocity, Boost(BOOST))),
            (plain, false) => world.add_entity(plain),
        };
        let entities = in_a_tenth().into_iter().enumerate().map(spawn).collect();
        return (world, entities);
    }
    let (mut world, entities) = movers(ENTITIES);
    a_tenth().into_iter().for_each(|index| world.add_component(entities[index], Boost(BOOST)));
    (world, entities)
}

fn subset_churn() -> Box<dyn Trial> {
    let (world, entities) = subset(false);
    let churn = Churn::new(&entities);
    let step = move |world: &mut World, frame| {
        world.run(|mut boosts: ViewMut<Boost>| {
            churn.losers(frame).iter().for_each(|&entity| assert!(boosts.delete(entity)));
            churn
                .gainers(frame)
                .iter()
                .for_each(|&entity| boosts.add_component_unchecked(entity, Boost(BOOST)));
        });
        world.run(boost);
    };
    trial(world, step, positions)
}

fn add_remove() -> Box<dyn Trial> {
    let (world, entities) = heavies();
    let entities = pick(&entities, &random_order());
    let step = move |world: &mut World, frame| {
        let mut marks = world.borrow::<ViewMut<Mark>>().unwrap();
        entities.iter().for_each(|&entity| marks.add_component_unchecked(entity, Mark(frame)));
        entities[KEEP_MARK..].iter().for_each(|&entity| assert!(marks.delete(entity)));
    };
    trial(world, step, |world| {
        world.run(|positions: View<Position>, marks: View<Mark>| {
            digest(
                (&positions, &marks)
                    .iter()
                    .map(|(position, mark)| position.bits() ^ u64::from(mark.0)),
            )
        })
    })
}

fn state_machine(machine: Machine) -> Box<dyn Trial> {
    fn transition<const FROM: usize, const TO: usize>(world: &World, frame: u32) {
        let (mut from, mut to) =
            world.borrow::<(ViewMut<State<FROM>>, ViewMut<State<TO>>)>().unwrap();
        from.retain(|entity, state| {
            if state.0.is_due(frame) {
                to.add_component_unchecked(entity, Numbered(state.0.next()));
            }
            !state.0.is_due(frame)
        });
    }

    let (mut world, entities) =
        if machine == Machine::Large { heavies() } else { movers(ENTITIES) };
    for (index, entity) in entities.into_iter().enumerate() {
        let (state, timer) = Timer::first(index);
        seq!(N in 0..16 {
            if state == N {
                world.add_component(entity, Numbered::<_, N>(timer));
            }
        });
    }
    let step = |world: &mut World, frame| {
        macro_rules! run {
            ($from:tt, $to:tt) => {
                transition::<$from, $to>(world, frame)
            };
        }
        each_transition!(run);
        world.run(movement);
    };
    trial(world, step, |world| {
        let mut sum = positions(world);
        seq!(N in 0..16 {
            sum ^= world.run(|states: View<State<N>>| digest(states.iter().map(|state| state.0.bits(N))));
        });
        sum
    })
}

fn changed(count: usize, time_writes: bool) -> Box<dyn Trial> {
    let mut world = World::new();
    let churn = Churn::new(
        &(0..ENTITIES).map(|index| world.add_entity(Tracked(index as u32))).collect::<Vec<_>>(),
    );
    let write = move |world: &mut World, frame| {
        let mut healths = world.borrow::<ViewMut<Tracked>>().unwrap();
        churn
            .turn(frame, count)
            .iter()
            .for_each(|&entity| (&mut healths).get(entity).unwrap().0 += 1);
    };
    let read = |world: &mut World| {
        let healths = world.borrow::<ViewMut<Tracked>>().unwrap();
        let sum = total(healths.modified().iter().map(|health| health.0.into()));
        healths.clear_all_modified();
        sum
    };
    write_then_read(world, time_writes, write, read)
}

fn spawn_despawn(shuffled: bool) -> Box<dyn Trial> {
    let (mut world, order) = (World::new(), despawn_order(shuffled));
    let mut entities: Vec<_> =
        world.bulk_add_entity((0..ENTITIES).map(|index| unit(index, 0))).collect();
    let step = move |world: &mut World, wave| {
        order.iter().for_each(|&index| assert!(world.delete_entity(entities[index])));
        entities.clear();
        entities.extend(world.bulk_add_entity((0..ENTITIES).map(|index| unit(index, wave))));
    };
    trial(world, step, |world| positions(world) ^ healths(world))
}

fn random_get() -> Box<dyn Trial> {
    let (world, entities) = movers(ENTITIES);
    let entities = pick(&entities, &random_order());
    let step = move |world: &mut World, _| {
        let positions = world.borrow::<View<Position>>().unwrap();
        total(entities.iter().map(|&entity| positions.get(entity).unwrap().bits()))
    };
    trial(world, step, positions)
}

fn idle_systems() -> Box<dyn Trial> {
    let mut world = World::new();
    world.bulk_add_entity((0..ENTITIES / 2).map(|index| mover(index).0));
    world.bulk_add_entity((0..ENTITIES / 2).map(|index| mover(index).1));
    let workload =
        (0..IDLE_SYSTEMS).fold(Workload::new("idle"), |workload, _| workload.with_system(movement));
    workload.add_to_world(&world).unwrap();
    trial(world, |world, _| world.run_default_workload().unwrap(), positions)
}
