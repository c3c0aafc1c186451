//! flecs, with cached queries and without the Rust binding's safety locks.
//!
//! Components that come and go are tried in tables and as `DontFragment` sparse sets. flecs detects changes per table,
//! so it cannot say which entities changed, and sits that job out.

mod get;
pub mod heap;

use flecs_ecs::core::flecs::DontFragment;
use flecs_ecs::prelude::*;
use seq_macro::seq;
use workloads::ecs::{
    BOOST, Churn, DT, ENTITIES, IDLE_SYSTEMS, KEEP_MARK, Machine, PER_KIND, Timer, a_tenth,
    despawn_order, in_a_tenth, random_order,
};
use workloads::{Idiom, Job, Trial, digest, each_transition, idiom, pick, total, trial};

use components::*;

mod components {
    use super::*;

    workloads::components!(pub(crate), Component);
    workloads::slice_loops!(pub(crate));

    // Generic components would be looked up in a hash map, so each state is a type of its own.
    pub(crate) struct Number<const N: usize>;

    pub(crate) trait HasState {
        type State: ComponentId<UnderlyingType = Self::State>
            + ComponentType<Struct>
            + DataComponent
            + Send
            + Sync;
        fn state(timer: Timer) -> Self::State;
        fn timer(state: &Self::State) -> Timer;
    }

    seq!(N in 0..16 {
        #[derive(Component, Clone, Copy)]
        pub(crate) struct State~N(pub(crate) Timer);

        impl HasState for Number<N> {
            type State = State~N;
            fn state(timer: Timer) -> State~N {
                State~N(timer)
            }
            fn timer(state: &State~N) -> Timer {
                state.0
            }
        }
    });
    seq!(N in 0..26 {
        #[derive(Component)]
        pub(crate) struct Kind~N(#[expect(dead_code, reason = "only stored")] pub(crate) f32);
    });
}

/// The ways in which flecs can do `job`.
pub fn idioms(job: Job) -> Vec<Idiom> {
    heap::install();
    let both_storages = |build: fn(bool) -> Box<dyn Trial>| {
        vec![idiom("table", move || build(false)), idiom("DontFragment", move || build(true))]
    };
    match job {
        Job::DenseSlices { entities } => {
            vec![idiom("run", move || {
                querying(movers(entities).0, |query| move_fields(query, advance_all), positions)
            })]
        }
        Job::DenseFlat => vec![idiom("run", || {
            querying(movers(ENTITIES).0, |query| move_fields(query, advance_flat), positions)
        })],
        Job::DenseAvx2 => vec![idiom("run", || {
            querying(movers(ENTITIES).0, |query| move_fields(query, advance_avx2), positions)
        })],
        Job::DenseEach { holes } => vec![idiom("each", move || dense_each(holes))],
        Job::ManyKinds => vec![idiom("run", many_kinds)],
        Job::SubsetStatic { bundled } => {
            vec![idiom("run", move || querying(subset(bundled), boost_fields, positions))]
        }
        Job::SubsetChurn => both_storages(subset_churn),
        Job::AddRemove => both_storages(add_remove),
        // With `DontFragment` it takes over ten times as long, which would leave few samples for anyone.
        Job::StateMachine(machine) => vec![idiom("table", move || state_machine(machine))],
        Job::SpawnDespawn { shuffled } => {
            vec![idiom("entity_bulk", move || spawn_despawn(shuffled))]
        }
        Job::RandomGet => vec![idiom("ecs_get_id", random_get)],
        Job::IdleSystems => vec![idiom("pipeline", idle_systems)],
        _ => Vec::new(),
    }
}

fn movers(count: usize) -> (World, Vec<Entity>) {
    let world = World::new();
    let (positions, velocities): (Vec<_>, Vec<_>) = (0..count).map(mover).unzip();
    let entities = world.entity_bulk(count as u32).set(&positions).set(&velocities).build();
    (world, entities)
}

fn store<T: ComponentId>(world: &World, sparse: bool) {
    if sparse {
        world.component::<T>().add_trait::<DontFragment>();
    }
}

fn cached<T: QueryTuple>(world: &World) -> Query<T> {
    world.query::<T>().set_cached().build()
}

/// A trial whose step is one cached query. The query comes first, since it must be dropped before its world.
fn querying<T: QueryTuple + 'static>(
    world: World,
    step: fn(&Query<T>),
    checksum: fn(&World) -> u64,
) -> Box<dyn Trial> {
    trial(
        (cached(&world), world),
        move |(query, _), _| step(query),
        move |(_, world)| checksum(world),
    )
}

/// A checksum of what a query matches.
pub fn digest_of<T: QueryTuple>(world: &World, bits: impl Fn(T::TupleType<'_>) -> u64) -> u64 {
    let mut values = Vec::new();
    world.new_query::<T>().each(|row| values.push(bits(row)));
    digest(values)
}

fn heavies() -> (World, Vec<Entity>) {
    let world = World::new();
    let spawn = |(a, b, c, d, e, f)| world.entity().set(a).set(b).set(c).set(d).set(e).set(f).id();
    let entities = (0..ENTITIES).map(heavy).map(spawn).collect();
    (world, entities)
}

fn positions(world: &World) -> u64 {
    digest_of::<&Position>(world, |position| position.bits())
}

fn healths(world: &World) -> u64 {
    digest_of::<&Health>(world, |health| health.0.into())
}

fn move_fields(
    query: &Query<(&mut Position, &Velocity)>,
    advance: impl Fn(&mut [Position], &[Velocity]),
) {
    query.run(|mut table| {
        while table.next() {
            advance(
                table.field_mut::<Position>(0).as_mut_slice(),
                table.field::<Velocity>(1).as_slice(),
            );
        }
    });
}

fn boost_fields(query: &Query<(&mut Position, &Velocity, &Boost)>) {
    query.run(|mut table| {
        while table.next() {
            let (velocities, boosts) = (table.field::<Velocity>(1), table.field::<Boost>(2));
            boost_all(
                table.field_mut::<Position>(0).as_mut_slice(),
                velocities.as_slice(),
                boosts.as_slice(),
            );
        }
    });
}

fn dense_each(holes: bool) -> Box<dyn Trial> {
    let (world, entities) = movers(ENTITIES);
    if holes {
        a_tenth().into_iter().for_each(|index| world.entity_from_id(entities[index]).destruct());
    }
    let step = |query: &Query<(&mut Position, &Velocity)>| {
        query.each(|(position, velocity)| position.advance(velocity, DT));
    };
    querying(world, step, positions)
}

fn many_kinds() -> Box<dyn Trial> {
    let world = World::new();
    seq!(N in 0..26 {
        for index in 0..PER_KIND {
            world.entity().set(Kind~N(0.0)).set(Health(index as u32));
        }
    });
    let step = |query: &Query<&mut Health>| {
        query.run(|mut table| {
            while table.next() {
                heal_all(table.field_mut::<Health>(0).as_mut_slice());
            }
        });
    };
    querying(world, step, healths)
}

fn subset(bundled: bool) -> World {
    let (world, entities) = movers(ENTITIES);
    let in_order = || {
        in_a_tenth().into_iter().enumerate().filter_map(|(index, boosted)| boosted.then_some(index))
    };
    // There are no bundles: an entity is always built up one component at a time.
    for index in if bundled { in_order().collect() } else { a_tenth() } {
        world.entity_from_id(entities[index]).set(Boost(BOOST));
    }
    world
}

fn subset_churn(sparse: bool) -> Box<dyn Trial> {
    let (world, entities) = movers(ENTITIES);
    store::<Boost>(&world, sparse);
    for index in a_tenth() {
        world.entity_from_id(entities[index]).set(Boost(BOOST));
    }
    let churn = Churn::new(&entities);
    trial(
        (cached(&world), world),
        move |(query, world), frame| {
            for &entity in churn.losers(frame) {
                world.entity_from_id(entity).remove(Boost::id());
            }
            for &entity in churn.gainers(frame) {
                world.entity_from_id(entity).set(Boost(BOOST));
            }
            if sparse {
                boost_each(query);
            } else {
                boost_fields(query);
            }
        },
        |(_, world)| positions(world),
    )
}

fn boost_each(query: &Query<(&mut Position, &Velocity, &Boost)>) {
    query.each(|(position, velocity, boost)| position.advance(velocity, boost.0 * DT));
}

fn add_remove(sparse: bool) -> Box<dyn Trial> {
    let (world, entities) = heavies();
    store::<Mark>(&world, sparse);
    let entities = pick(&entities, &random_order());
    let step = move |world: &mut World, frame| {
        for &entity in &entities {
            world.entity_from_id(entity).set(Mark(frame));
        }
        for &entity in &entities[KEEP_MARK..] {
            world.entity_from_id(entity).remove(Mark::id());
        }
    };
    trial(world, step, |world| {
        digest_of::<(&Position, &Mark)>(world, |(position, mark)| {
            position.bits() ^ u64::from(mark.0)
        })
    })
}

type Transition = Box<dyn FnMut(&World, u32)>;

fn transition<From: HasState + 'static, To: HasState>(world: &World) -> Transition {
    let query = cached::<&From::State>(world);
    let (from, mut due) = (world.component_id::<From::State>(), Vec::new());
    Box::new(move |world, frame| {
        query.each_entity(|entity, state| {
            if From::timer(state).is_due(frame) {
                due.push((entity.id(), From::timer(state).next()));
            }
        });
        for (entity, timer) in due.drain(..) {
            world.entity_from_id(entity).remove(from).set(To::state(timer));
        }
    })
}

fn state_machine(machine: Machine) -> Box<dyn Trial> {
    let (world, entities) = if machine == Machine::Large { heavies() } else { movers(ENTITIES) };
    for (index, entity) in entities.into_iter().enumerate() {
        let (state, timer) = Timer::first(index);
        seq!(N in 0..16 {
            if state == N {
                world.entity_from_id(entity).set(State~N(timer));
            }
        });
    }
    macro_rules! make {
        ($from:tt, $to:tt) => {
            transition::<Number<$from>, Number<$to>>(&world)
        };
    }
    trial(
        (each_transition!(make), cached(&world), world),
        |(transitions, movement, world), frame| {
            transitions.iter_mut().for_each(|transition| transition(world, frame));
            move_fields(movement, advance_all);
        },
        |(_, _, world)| {
            let mut sum = positions(world);
            seq!(N in 0..16 { sum ^= digest_of::<&State~N>(world, |state| state.0.bits(N)); });
            sum
        },
    )
}

/// Spawns waves from ready columns, of which only the healths differ from wave to wave.
fn spawner() -> impl FnMut(&World, u32) -> Vec<Entity> {
    let (positions, velocities, rotations, mut healths): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
        (0..ENTITIES).map(|index| unit(index, 0)).collect();
    move |world, wave| {
        healths.iter_mut().enumerate().for_each(|(index, health)| *health = unit(index, wave).3);
        world
            .entity_bulk(ENTITIES as u32)
            .set(&positions)
            .set(&velocities)
            .set(&rotations)
            .set(&healths)
            .build()
    }
}

fn units() -> (World, Vec<Entity>) {
    let world = World::new();
    let entities = spawner()(&world, 0);
    (world, entities)
}

fn spawn_despawn(shuffled: bool) -> Box<dyn Trial> {
    let ((world, mut entities), order, mut spawn) = (units(), despawn_order(shuffled), spawner());
    let step = move |world: &mut World, wave| {
        order.iter().for_each(|&index| world.entity_from_id(entities[index]).destruct());
        entities = spawn(world, wave);
    };
    trial(world, step, |world| positions(world) ^ healths(world))
}

fn random_get() -> Box<dyn Trial> {
    let (world, entities) = movers(ENTITIES);
    let entities = pick(&entities, &random_order());
    let step = move |world: &mut World, _| {
        total(entities.iter().map(|&entity| get::position(world, entity).bits()))
    };
    trial(world, step, |world| positions(world))
}

fn idle_systems() -> Box<dyn Trial> {
    let world = World::new();
    for (position, velocity) in (0..ENTITIES / 2).map(mover) {
        world.entity().set(position);
        world.entity().set(velocity);
    }
    for _ in 0..IDLE_SYSTEMS {
        world
            .system::<(&mut Position, &Velocity)>()
            .each(|(position, velocity)| position.advance(velocity, DT));
    }
    trial(world, |world, _| assert!(world.progress_time(DT)), |world| positions(world))
}
