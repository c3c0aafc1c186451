//! The fight with hecs: `Actor` is a component, and the world is the host.

use std::{error::Error, ops::Deref, time::Duration};

use gameplay_effects::{Actor, Application, Effects, Host, Rules};
use gameplay_stats::StatModifier;
use hecs::{Entity, World};

struct Actors<'w>(&'w mut World);

impl Host for Actors<'_> {
    type Id = Entity;

    fn actor(&self, id: Entity) -> Option<impl Deref<Target = Actor>> {
        self.0.get::<&Actor>(id).ok()
    }
    fn with_actor_mut<R>(&mut self, id: Entity, f: impl FnOnce(&mut Actor) -> R) -> Option<R> {
        self.0.query_one_mut::<&mut Actor>(id).ok().map(f)
    }
    fn ids(&self) -> impl IntoIterator<Item = Entity> {
        self.0.query::<Entity>().with::<&Actor>().iter().collect::<Vec<_>>()
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let rules = Rules::from_ron(include_str!("../../fight.ron"))?;
    let (mut world, mut effects) = (World::new(), Effects::new(&rules));
    let [hero, orc] = [(); 2].map(|()| world.spawn((Actor::new(&rules),)));
    let actors = &mut Actors(&mut world);

    let sword = [StatModifier::add("rank", 2.0), StatModifier::add("attack", 4.0)];
    effects.edit(actors, hero, |edit| edit.replace_source("sword", sword))?;
    for (effect, target) in [("haste", hero), ("fortify", orc), ("poison", orc), ("poison", orc)] {
        effects.apply(actors, Application::new(effect, target).source(hero))?;
    }
    effects.advance(actors, Duration::from_secs(2))?;
    let save = ron::to_string(&effects.save(actors))?;

    let mut effects = Effects::new(&rules);
    effects.load(actors, &ron::from_str(&save)?)?;
    println!("{}", world.get::<&Actor>(hero)?.explain("attack_speed")?);
    for _ in 0..3 {
        effects.advance(&mut Actors(&mut world), Duration::from_secs(1))?;
        let (hero, orc) = (world.get::<&Actor>(hero)?, world.get::<&Actor>(orc)?);
        println!("hero: {} dps, orc: {} of {}", hero["dps"], orc["health"], orc["max_health"]);
    }
    Ok(())
}
