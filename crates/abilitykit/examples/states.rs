//! A garrison whose guards each pass through 16 states. Every state is a component, and the set is
//! declared exclusive, so a system enters the next state with one `insert_one` and visits only the
//! guards that are in its own.

use std::error::Error;
use std::time::Duration;

use abilitykit::ecs::*;

const GUARDS: usize = 2_000;
const FRAMES: usize = 600;

/// A state that lasts for some frames.
trait State: Component {
    const NAME: &str;

    fn enter() -> Self;

    fn frames_left(&mut self) -> &mut u32;
}

/// Defines each state with its length in frames, and `States` as the tuple of them all.
macro_rules! states {
    ($($State:ident $frames:literal),*) => {
        type States = ($($State,)*);

        /// How many guards are in each state.
        fn census(world: &mut World) -> Vec<(&'static str, usize)> {
            vec![$(($State::NAME, world.query::<&$State>().len())),*]
        }

        $(
            struct $State(u32);

            impl State for $State {
                const NAME: &str = stringify!($State);

                fn enter() -> Self {
                    Self($frames)
                }

                fn frames_left(&mut self) -> &mut u32 {
                    &mut self.0
                }
            }
        )*
    };
}

states!(
    Idle 20, Patrol 40, Listen 8, Search 25, Chase 15, Circle 10, Windup 6, Strike 2,
    Recover 8, Block 5, Stagger 9, Flee 18, Hide 30, Bandage 22, Return 16, Sleep 50
);

struct Dice(fastrand::Rng);

/// How many blows a guard has struck.
struct Blows(u32);

/// Counts down the state `S`. At its end, a guard goes on to `A` or to `B`.
fn advance<S: State, A: State, B: State>(
    mut guards: Query<(Entity, &mut S)>,
    mut dice: ResMut<Dice>,
    mut commands: Commands,
) {
    guards.for_each(|(guard, mut state)| {
        *state.frames_left() -= 1;
        match *state.frames_left() {
            // Nothing has to remove `S`.
            0 if dice.0.bool() => commands.insert_one(guard, A::enter()),
            0 => commands.insert_one(guard, B::enter()),
            _ => {}
        }
    });
}

/// `Added` tells who has entered a state, and `Removed` would tell who has left one.
fn strike(mut strikers: Query<&mut Blows, Added<Strike>>) {
    strikers.for_each(|mut blows| blows.0 += 1);
}

fn play() -> Result<World, Box<dyn Error>> {
    let mut scheduler = Scheduler::new();
    scheduler.add(Phase::Update, advance::<Idle, Patrol, Sleep>)?;
    scheduler.add(Phase::Update, advance::<Patrol, Listen, Idle>)?;
    scheduler.add(Phase::Update, advance::<Listen, Search, Chase>)?;
    scheduler.add(Phase::Update, advance::<Search, Chase, Return>)?;
    scheduler.add(Phase::Update, advance::<Chase, Circle, Windup>)?;
    scheduler.add(Phase::Update, advance::<Circle, Windup, Block>)?;
    scheduler.add(Phase::Update, advance::<Windup, Strike, Stagger>)?;
    scheduler.add(Phase::Update, advance::<Strike, Recover, Windup>)?;
    scheduler.add(Phase::Update, advance::<Recover, Circle, Return>)?;
    scheduler.add(Phase::Update, advance::<Block, Strike, Stagger>)?;
    scheduler.add(Phase::Update, advance::<Stagger, Recover, Flee>)?;
    scheduler.add(Phase::Update, advance::<Flee, Hide, Bandage>)?;
    scheduler.add(Phase::Update, advance::<Hide, Bandage, Listen>)?;
    scheduler.add(Phase::Update, advance::<Bandage, Search, Return>)?;
    scheduler.add(Phase::Update, advance::<Return, Patrol, Idle>)?;
    scheduler.add(Phase::Update, advance::<Sleep, Idle, Listen>)?;
    scheduler.add(Phase::PostUpdate, strike)?;

    let mut world = World::new();
    world.exclusive::<States>()?;
    world.insert_resource(Dice(fastrand::Rng::with_seed(1)));
    world.spawn_batch((0..GUARDS).map(|_| (Blows(0), Idle::enter())));
    for _ in 0..FRAMES {
        scheduler.update(&mut world, Duration::from_millis(20))?;
    }
    Ok(world)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = play()?;
    for (state, guards) in census(&mut world) {
        println!("{state:<8} {guards:>5} {}", "#".repeat(guards / 10));
    }
    let blows: u32 = world.iter::<&Blows>().map(|blows| blows.0).sum();
    println!("{GUARDS} guards struck {blows} blows in {FRAMES} frames");
    Ok(())
}

#[test]
fn every_state_is_reached_and_each_guard_is_in_one() {
    let census = census(&mut play().unwrap());
    assert!(census.iter().all(|&(_, guards)| guards > 0), "{census:?}");
    assert_eq!(census.iter().map(|&(_, guards)| guards).sum::<usize>(), GUARDS);
}
