//! The effects engine and its actors in saves.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::ToString;
use core::error::Error;
use core::ops::Deref;

use ecs_core::{Entity, LoadMode, Loading, World};
use ecs_query::WorldQueries;
use gameplay_effects::{Actor, Effects, EffectsSave, Host};
use gameplay_stats::{StatRules, Stats, StatsSave};

type Engine = Effects<Entity>;

const NO_ENGINE: &str = "the world has no rules to load it under; call `Gameplay::install` first";

pub(super) fn save_engine(engine: &Engine, world: &World) -> EffectsSave<Entity> {
    engine.save(&ReadOnly(world))
}

pub(super) fn load_engine(
    mut save: EffectsSave<Entity>,
    loading: &mut Loading<'_>,
) -> Result<Engine, Box<dyn Error>> {
    let (world, merging) = (loading.world(), loading.mode() == LoadMode::Merge);
    let running = world.resource::<Engine>().map_err(|_| NO_ENGINE)?;
    if merging {
        // This leaves out what concerns anything but the save's own actors.
        save = save.map_ids(|id| id);
    }
    let (mut engine, mut actors) = (running.clone(), BTreeMap::new());
    let mut load = |save: &EffectsSave<Entity>| {
        actors.extend(save.ids().iter().map(|&id| (id, Actor::new(running.rules()))));
        engine.load(&mut actors, save)
    };
    let report = load(&save).map_err(|error| match save.culprit() {
        Some((actor, Some(stat))) => format!("{error}: `{stat}`, in entity {actor}"),
        Some((actor, None)) => format!("{error}, in entity {actor}"),
        None => error.to_string(),
    })?;
    if merging {
        // The game that is loaded last keeps its clock and its events.
        let _same_rules = load(&save_engine(running, world))?;
    }
    report.to_string().lines().for_each(|loss| loading.report(loss));
    actors.into_iter().try_for_each(|(entity, actor)| loading.insert(entity, actor))?;
    Ok(engine)
}

pub(super) fn load_stats(
    save: StatsSave,
    loading: &mut Loading<'_>,
) -> Result<Stats, Box<dyn Error>> {
    let of_engine = loading.world().resource::<Engine>().map(|engine| engine.rules().stats());
    let rules = loading.world().resource::<StatRules>().or(of_engine).map_err(|_| NO_ENGINE)?;
    let (stats, dropped) = Stats::load(rules, &save).map_err(|error| match save.culprit() {
        Some(stat) => format!("{error}: `{stat}`"),
        None => error.to_string(),
    })?;
    dropped.into_iter().for_each(|loss| loading.report(loss));
    Ok(stats)
}

/// A world's shared actors, for a save, which writes to none.
struct ReadOnly<'w>(&'w World);

impl Host for ReadOnly<'_> {
    type Id = Entity;

    fn actor(&self, id: Entity) -> Option<impl Deref<Target = Actor>> {
        self.0.get::<Actor>(id).ok().filter(|_| !self.0.is_local(id))
    }

    fn with_actor_mut<R>(&mut self, _: Entity, _: impl FnOnce(&mut Actor) -> R) -> Option<R> {
        None
    }

    fn ids(&self) -> impl IntoIterator<Item = Entity> {
        self.0
            .iter::<(Entity, &Actor)>()
            .map(|(entity, _)| entity)
            .filter(|&it| !self.0.is_local(it))
    }
}
