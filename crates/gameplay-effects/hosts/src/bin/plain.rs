//! The fight with no ECS: an array of actors is a host already.

use std::{error::Error, time::Duration};

use gameplay_effects::{Actor, Application, Effects, Rules};
use gameplay_stats::StatModifier;

fn main() -> Result<(), Box<dyn Error>> {
    let rules = Rules::from_ron(include_str!("../../fight.ron"))?;
    let mut effects = Effects::new(&rules);
    let actors = &mut [Actor::new(&rules), Actor::new(&rules)];
    let (hero, orc) = (0, 1);

    let sword = [StatModifier::add("rank", 2.0), StatModifier::add("attack", 4.0)];
    effects.edit(actors, hero, |edit| edit.replace_source("sword", sword))?;
    for (effect, target) in [("haste", hero), ("fortify", orc), ("poison", orc), ("poison", orc)] {
        effects.apply(actors, Application::new(effect, target).source(hero))?;
    }
    effects.advance(actors, Duration::from_secs(2))?;
    let save = ron::to_string(&effects.save(actors))?;

    let mut effects = Effects::new(&rules);
    effects.load(actors, &ron::from_str(&save)?)?;
    println!("{}", actors[hero].explain("attack_speed")?);
    for _ in 0..3 {
        effects.advance(actors, Duration::from_secs(1))?;
        let (hero, orc) = (&actors[hero], &actors[orc]);
        println!("hero: {} dps, orc: {} of {}", hero["dps"], orc["health"], orc["max_health"]);
    }
    Ok(())
}
