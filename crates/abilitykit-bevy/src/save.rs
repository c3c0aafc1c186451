//! Saves of the engine and its actors.

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use gameplay_effects::{self as effects, EffectsSave, LoadReport};
use gameplay_stats::SaveError;
use serde::{Deserialize, Serialize};

use crate::access::GameplayState;
use crate::engine::SpawnOrder;
use crate::events::deliver;
use crate::host::Arriving;
use crate::markers::Markers;
use crate::{Actor, Engine, actor};

/// The engine and every actor, as a value for any serde format.
///
/// Take one with [`GameplayReader::save`](crate::GameplayReader::save), and restore it with
/// [`load_gameplay`](crate::GameplayCommands::load_gameplay). In between, [`MapEntities`] gives its
/// actors their new entities. It is also a reflected resource, so a scene can carry it, and then
/// maps it with everything else.
///
/// ```
/// # use {abilitykit_bevy::{prelude::*, GameplaySave}, bevy_ecs::prelude::*};
/// use bevy_ecs::entity::{EntityHashMap, MapEntities};
///
/// fn restore(commands: &mut Commands, mut save: GameplaySave) {
///     let spawn = |&old| (old, commands.spawn_empty().id());
///     let mut map: EntityHashMap<Entity> = save.entities().iter().map(spawn).collect();
///     save.map_entities(&mut map);
///     commands.load_gameplay(save);
/// }
/// ```
#[derive(Resource, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(map_entities)]
#[reflect(opaque, Resource, Clone, Serialize, Deserialize)]
#[serde(transparent)]
#[type_path = "abilitykit_bevy"]
pub struct GameplaySave(Format);

/// A variant for each version. None ever changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
enum Format {
    V1 {
        effects: EffectsSave<Entity>,
        /// Each actor's place in the order of spawning.
        numbers: Vec<u64>,
        next_number: u64,
        /// Whether it holds some actors, and not a whole game.
        partial: bool,
    },
}

/// Why a save was not loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// There is no [`Engine`] yet.
    #[error("a save cannot be loaded before the rules")]
    NoRules,
    /// The save has an actor for this entity, which does not exist.
    #[error("the save's entity {0} does not exist; spawn one for each, and call `map_entities`")]
    NoEntity(Entity),
    /// The save is corrupt.
    #[error(transparent)]
    Save(#[from] SaveError),
}

impl GameplaySave {
    /// The entities of its actors.
    pub fn entities(&self) -> &[Entity] {
        let Format::V1 { effects, .. } = &self.0;
        effects.ids()
    }

    pub(crate) fn new(effects: EffectsSave<Entity>, order: &SpawnOrder, partial: bool) -> Self {
        let numbers = effects.ids().iter().map(|&id| order.of(id).min(order.next)).collect();
        Self(Format::V1 { effects, numbers, next_number: order.next, partial })
    }

    pub(crate) fn load_into(&self, world: &mut World) -> Result<LoadReport, LoadError> {
        let Format::V1 { effects: save, numbers, next_number, partial } = &self.0;
        let rules = world.get_resource::<Engine>().ok_or(LoadError::NoRules)?.rules().clone();
        save.validate()?;
        let issued = *next_number < 1 << 62 && numbers.iter().all(|number| number <= next_number);
        if !issued || numbers.len() != save.ids().len() {
            return Err(SaveError::Corrupt("the order of spawning is broken").into());
        }
        if let Some(&absent) = save.ids().iter().find(|&&id| world.get_entity(id).is_err()) {
            return Err(LoadError::NoEntity(absent));
        }

        let report = GameplayState::borrow(world, |gameplay| {
            let new = save.ids().iter().filter(|&&id| !gameplay.actors.0.contains(id));
            gameplay.arriving.0.extend(new.map(|&id| (id, effects::Actor::new(&rules))));
            let (effects, mut host) = gameplay.split();
            if *partial {
                effects.load_actors(&mut host, save)
            } else {
                effects.load(&mut host, save)
            }
        });
        let report = report.ok_or(LoadError::NoRules)??;

        let saved = save.ids().iter().copied().zip(numbers.iter().copied());
        let order = &mut world.resource_mut::<Engine>().into_inner().order;
        if *partial {
            order.add_all(saved);
        } else {
            order.restore(saved, *next_number);
        }
        while let Some((id, actor)) = world.resource_mut::<Arriving>().0.pop_first() {
            world.resource_mut::<Markers>().note(id);
            match world.get_entity_mut(id) {
                Ok(mut entity) => _ = entity.insert(Actor::new(actor, id)),
                // An observer of an earlier one has despawned it.
                Err(_) => actor::let_go(world, id),
            }
        }
        deliver(world);
        Ok(report)
    }
}

impl MapEntities for GameplaySave {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        let Format::V1 { effects, .. } = &mut self.0;
        *effects = effects.clone().map_ids(|old| mapper.get_mapped(old));
    }
}
