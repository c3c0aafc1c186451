//! The effects engine and its actors in checkpoints, hashes and saves.

use core::hash::Hasher;

use ecs_core::__private::digest_resource;
use ecs_core::{Entity, SnapshotError, SnapshotRegistry};
#[cfg(feature = "serde")]
use gameplay_effects::internals::SavedEvent;
use gameplay_effects::{Actor, Effects};
use gameplay_stats::Stats;

#[cfg(feature = "serde")]
use super::saving::{load_engine, load_stats, save_engine};
use super::{Gameplay, GameplayEvent};
use crate::near::Answerer;

impl Gameplay<'_> {
    /// Registers all that it keeps in a world, so that a checkpoint, a hash or a save takes the
    /// engine and its actors together.
    ///
    /// | Name | Type |
    /// |---|---|
    /// | `gameplay.effects` | the resource `Effects<Entity>` |
    /// | `gameplay.actor` | the component [`Actor`] |
    /// | `gameplay.event` | the event [`GameplayEvent`] |
    /// | `gameplay.stats` | the component [`Stats`], for entities that effects do not reach |
    /// | `gameplay.near` | the [answer to `Near`](Self::answer_near), which is ignored |
    ///
    /// The events are not hashed, so peers agree however far their screens and sounds have read.
    ///
    /// A checkpoint holds the rules, so a restore undoes a later [`reload`](Self::reload). A save
    /// holds none. It loads under those of the world's own engine, whose limits and event filter
    /// stay too, and the report lists what those rules have no place for. `Stats` load under the
    /// world's [`StatRules`](crate::stats::StatRules) resource if it has one.
    ///
    /// # Errors
    /// If one of these names or types is registered already.
    pub fn register(registry: &mut SnapshotRegistry) -> Result<(), SnapshotError> {
        let mut engine = registry.resource::<Effects<Entity>>("gameplay.effects")?.hashed();
        digest_resource(&mut engine, Effects::digest);
        #[cfg(feature = "serde")]
        engine.saved_as(save_engine, load_engine);
        let actors = registry.component::<Actor>("gameplay.actor")?.hashed();
        let _actors = actors.fast_hashed_by(|actor, hasher| hasher.write_u64(actor.digest()));
        #[cfg(feature = "serde")]
        _actors.saved_with::<Effects<Entity>>();
        let _events = registry.event::<GameplayEvent>("gameplay.event")?.unhashed();
        #[cfg(feature = "serde")]
        _events.saved_as(|&event, _| SavedEvent(event), |saved, _| Ok::<_, &str>(saved.0));
        let _stats = registry.component::<Stats>("gameplay.stats")?.hashed();
        #[cfg(feature = "serde")]
        _stats.saved_as(|stats, _| stats.save(), load_stats);
        registry.ignore_resource::<Answerer>("gameplay.near")
    }
}
