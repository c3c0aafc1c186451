//! A spider bites once a second, and its venom stacks.

use abilitykit::prelude::*;

const RULES: &str = r#"(
    attributes: { "strength": (base: 10), "speed": (base: 300) },
    pools: { "health": (max: "20 * strength") },
    effects: {
        "venom": (
            duration: 3, period: 1, stacking: (limit: 5),
            modifiers: [(attribute: "speed", op: PercentAdd, value: -0.1)],
            changes: [(attribute: "health", by: "-0.5 * source.strength")],
        ),
    },
)"#;

struct Prey(Entity);

fn bite(spiders: Query<(Entity, &Prey)>, mut gameplay: Gameplay) -> SystemResult {
    for (spider, prey) in &spiders {
        gameplay.apply(Application::new("venom", prey.0).source(spider))?;
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules = Rules::from_ron(RULES)?;
    let (mut world, mut scheduler) = (World::new(), Scheduler::new());
    Gameplay::install(&mut world, &mut scheduler, &rules)?;
    scheduler.add(Phase::Update, bite)?;

    let hero = world.spawn((Actor::new(&rules),));
    world.spawn((Actor::new(&rules), Prey(hero)));
    for _ in 0..3 {
        scheduler.update(&mut world, std::time::Duration::from_secs(1))?;
    }

    let hero = world.get::<Actor>(hero)?;
    assert_eq!((hero["health"], hero["speed"]), (185.0, 210.0));
    println!("{}", hero.explain("speed")?);
    Ok(())
}
