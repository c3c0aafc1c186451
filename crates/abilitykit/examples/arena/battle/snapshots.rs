//! The state hash, saving and loading, which all work from one list of types.

use std::path::Path;

use abilitykit::ecs::{LoadMode, SnapshotRegistry};
use abilitykit::prelude::*;
use abilitykit::save::{self, Format};
use serde::{Deserialize, Serialize};

use super::components::*;
use super::field::{Dice, Field, Frames};
use super::playbook::Playbook;
use super::{Applications, Battle, Result, Scores};

/// A component that only the saves of version 0.1 have, whose casts were timed in Rust.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
struct Retired<const N: u8, T>(T);

/// A type that is missing here is an error that names it, so nothing is left out by mistake.
pub(super) fn registry() -> Result<SnapshotRegistry> {
    let mut registry = SnapshotRegistry::new();
    // The default is too low for a million fighters.
    registry.set_load_limit(usize::try_from(16_u64 << 30).unwrap_or(usize::MAX));
    Gameplay::register(&mut registry)?;

    registry.component::<Team>("team")?.saved();
    registry.component::<Class>("class")?.saved();
    registry.component::<Position>("position")?.saved();
    registry.component::<Velocity>("velocity")?.saved();
    registry.component::<Body>("body")?.saved();
    registry.component::<Target>("target")?.saved();
    registry.component::<Casting>("cast")?.saved();
    registry.component::<Stunned>("stunned")?.saved();
    registry.component::<Fallen>("fallen")?.saved();
    registry.component::<Retired<0, ()>>("ready")?.saved();
    registry.component::<Retired<1, ()>>("release")?.saved();
    registry.component::<Retired<2, ()>>("interrupted")?.saved();
    registry.component::<Retired<3, (f32,)>>("wind_up")?.saved();
    registry.component::<Retired<4, (f32,)>>("recovery")?.saved();

    registry.resource::<Frames>("frames")?.saved();
    registry.resource::<Dice>("dice")?.saved();
    registry.resource::<Scores>("scores")?.saved();
    registry.ignore_resource::<Playbook>("playbook")?;
    registry.ignore_resource::<Field>("field")?;
    registry.ignore_resource::<Applications>("applications")?;
    Ok(registry)
}

impl Battle {
    /// The same on every platform, with any number of threads, and across a save and load.
    /// After the first, it costs what has changed.
    pub(crate) fn hash(&mut self) -> Result<u64> {
        Ok(self.registry.fast_hash(&mut self.world)?)
    }

    /// Writes text if `path` ends in `.ron`, and otherwise the compact binary format.
    pub(crate) fn save(&mut self, path: &Path) -> Result {
        let is_text = path.extension().is_some_and(|extension| extension == "ron");
        let format = if is_text { Format::Ron } else { Format::Binary };
        let state = self.registry.save(&mut self.world, &mut self.scheduler)?;
        Ok(save::write_file(path, &save::encode(&state, format)?)?)
    }

    /// Goes on from a save, under this battle's rules. Returns what those no longer have.
    pub(crate) fn load(&mut self, path: &Path) -> Result<Vec<String>> {
        let (world, scheduler) = (&mut self.world, &mut self.scheduler);
        let bytes = save::read_file(path)?;
        let report = save::load(&self.registry, world, scheduler, LoadMode::Replace, &bytes)?;
        world.insert_resource(Field::for_fighters(world.len()));
        // These rules may lack a cast that was under way.
        let (casters, effects, mut commands) =
            world.params::<(Query<Entity, With<Casting>>, Res<Effects<Entity>>, Commands)>()?;
        for caster in casters.iter().filter(|&caster| effects.cast(caster).is_none()) {
            commands.remove_one::<Casting>(caster);
        }
        world.flush();
        Ok(report.losses().iter().map(ToString::to_string).collect())
    }
}
