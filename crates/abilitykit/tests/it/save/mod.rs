//! Checkpoints, hashes and saves.

mod allocation;
mod checkpoints;
mod damage;
mod edits;
mod effects;
mod events;
mod exclusive;
mod fidelity;
mod files;
mod game;
mod hashes;
mod loading;
mod local;
mod properties;
mod readers;
mod release;

use abilitykit::ecs::{LoadError, LoadMode, LoadReport, SnapshotRegistry, World};
use abilitykit::save::{self, Format};

const FORMATS: [Format; 2] = [Format::Ron, Format::Binary];

/// A save of a world that has no readers.
fn saved(registry: &SnapshotRegistry, world: &mut World, format: Format) -> Vec<u8> {
    save::encode(&registry.save(world, ()).unwrap(), format).unwrap()
}

fn replace(
    registry: &SnapshotRegistry,
    world: &mut World,
    bytes: &[u8],
) -> Result<LoadReport, LoadError> {
    save::load(registry, world, (), LoadMode::Replace, bytes)
}
