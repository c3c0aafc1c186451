//! The fight with bevy_ecs: a query is the host, and marks only the actors whose values moved.

use std::{ops::Deref, time::Duration};

use bevy_ecs::{prelude::*, system::SystemParam, system::SystemState};
use gameplay_effects::{Actor, Application, Effects, Host, Rules};
use gameplay_stats::StatModifier;

#[derive(Component)]
struct Stats(Actor);

#[derive(SystemParam)]
struct Actors<'w, 's>(Query<'w, 's, (Entity, &'static mut Stats)>);

impl Host for Actors<'_, '_> {
    type Id = Entity;

    fn actor(&self, id: Entity) -> Option<impl Deref<Target = Actor>> {
        Some(&self.0.get(id).ok()?.1.0)
    }
    fn with_actor_mut<R>(&mut self, id: Entity, f: impl FnOnce(&mut Actor) -> R) -> Option<R> {
        Some(f(&mut self.0.get_mut(id).ok()?.1.bypass_change_detection().0))
    }
    fn ids(&self) -> impl IntoIterator<Item = Entity> {
        self.0.iter().map(|(id, _)| id)
    }
    fn changed(&mut self, id: Entity) {
        self.0.get_mut(id).into_iter().for_each(|(_, mut stats)| stats.set_changed());
    }
}

fn main() -> Result {
    let (rules, mut world) = (Rules::from_ron(include_str!("../../../fight.ron"))?, World::new());
    let [hero, orc] = [(); 2].map(|()| world.spawn(Stats(Actor::new(&rules))).id());
    let (mut effects, mut state) = (Effects::new(&rules), SystemState::<Actors>::new(&mut world));
    let actors = &mut state.get_mut(&mut world)?;

    let sword = [StatModifier::add("rank", 2.0), StatModifier::add("attack", 4.0)];
    effects.edit(actors, hero, |edit| edit.replace_source("sword", sword))?;
    for (effect, target) in [("haste", hero), ("fortify", orc), ("poison", orc), ("poison", orc)] {
        effects.apply(actors, Application::new(effect, target).source(hero))?;
    }
    effects.advance(actors, Duration::from_secs(2))?;
    let save = ron::to_string(&effects.save(actors))?;

    let mut effects = Effects::new(&rules);
    effects.load(actors, &ron::from_str(&save)?)?;
    println!("{}", actors.0.get(hero)?.1.0.explain("attack_speed")?);
    for _ in 0..3 {
        effects.advance(actors, Duration::from_secs(1))?;
        let [hero, orc] = actors.0.get_many([hero, orc])?.map(|(_, stats)| &stats.0);
        println!("hero: {} dps, orc: {} of {}", hero["dps"], orc["health"], orc["max_health"]);
    }
    Ok(())
}

#[cfg(test)]
mod tests;
