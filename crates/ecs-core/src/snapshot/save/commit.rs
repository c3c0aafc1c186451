//! From a staged load to the world. Nothing here can fail.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::mem::take;

use super::v1::{Defined, History};
use super::{LoadMode, Loading};
use crate::grid::BLOCK;
use crate::snapshot::readers::Memories;
use crate::stamps::Event;
use crate::{Entity, Readers, SnapshotRegistry, StatePart, Tick};

/// A save that has been read and checked, from [`SnapshotRegistry::stage`]. Dropping it leaves the
/// world as it was.
#[derive(Debug)]
#[must_use = "nothing is loaded until `commit`"]
pub struct StagedLoad<'w> {
    pub(super) registry: &'w SnapshotRegistry,
    pub(super) loading: Loading<'w>,
}

/// What a load did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "it lists what could not be loaded"]
pub struct LoadReport {
    entities: Vec<(Entity, Entity)>,
    losses: Vec<Loss>,
}

/// Something that a save had, and that the loaded game does not.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Loss {
    /// The name of the registered type, run-time component or reader that it belongs to.
    pub name: String,
    /// What was lost, and why.
    pub what: String,
}

impl LoadReport {
    /// The handle that an entity of the save has now.
    pub fn entity(&self, saved: Entity) -> Option<Entity> {
        let at = self.entities.binary_search_by_key(&saved, |&(saved, _)| saved).ok()?;
        Some(self.entities[at].1)
    }

    /// The entities that were loaded, in their saved order.
    pub fn entities(&self) -> impl ExactSizeIterator<Item = Entity> + '_ {
        self.entities.iter().map(|&(_, loaded)| loaded)
    }

    /// What could not be loaded, by name.
    pub fn losses(&self) -> &[Loss] {
        &self.losses
    }
}

impl StagedLoad<'_> {
    /// What will not be loaded, as far as is known before the readers are.
    pub fn losses(&self) -> impl ExactSizeIterator<Item = &Loss> {
        self.loading.losses.iter()
    }

    /// Puts the save in the world.
    ///
    /// When it replaces the world, each of `readers` takes up where the saved reader of its name
    /// left off. Any other reader, and every reader in a merge, sees the loaded components as added.
    pub fn commit(self, readers: impl Readers) -> LoadReport {
        let Self { registry, mut loading } = self;
        let Loading { world, staged, entities, mode, .. } = &mut loading;
        if *mode == LoadMode::Replace {
            let end = world.shared_end();
            world.clear_before(end);
            world.skipped.clear();
            let saved = &staged.storage.slots;
            for block in 0..world.storage.slots.blocks().min(end / BLOCK).max(saved.blocks()) {
                world.storage.set_counters(block, saved.counters(block));
            }
        } else {
            entities.iter().for_each(|&(_, entity)| world.storage.slots.revive(entity));
        }
        world.allocator.replace_shared(take(&mut staged.allocator));
        for (name, entry) in &registry.entries {
            let listed = loading.read.contains(name);
            entry.codec.iter().for_each(|codec| codec.commit(&mut loading, listed));
        }
        loading.name = "ecs.parent".into();
        for error in loading.world.adopt_loaded() {
            loading.report(error);
        }
        for defined in take(&mut loading.defined) {
            loading.commit_defined(defined);
        }
        if loading.mode == LoadMode::Replace {
            loading.commit_history(registry, readers);
        }
        LoadReport { entities: loading.entities, losses: loading.losses.into_iter().collect() }
    }
}

impl Loading<'_> {
    /// Fields are matched by name with any definition that the world has.
    fn commit_defined(&mut self, Defined { name, fields, values }: Defined) {
        let world = &mut *self.world;
        let id = world.defined(&name);
        let id = id.unwrap_or_else(|| world.storage.define(name, fields.clone()));
        let fields: Vec<_> = fields.iter().map(|field| world.field_id(id, field).ok()).collect();
        for (index, numbers) in values {
            world.storage.put_zeros(index as usize, id);
            let entity = world.storage.slots.entity(index as usize);
            for (field, number) in fields.iter().zip(numbers) {
                if let Some(Ok([mut field])) = field.map(|field| world.fields_mut([field]))
                    && let Ok(mut place) = field.get_mut(entity)
                {
                    *place = number;
                }
            }
        }
    }

    /// Dates the loaded values and the readers anew, in the order that they had.
    fn commit_history(&mut self, registry: &SnapshotRegistry, readers: impl Readers) {
        let History { readers: saved, changes } = take(&mut self.history);
        let world = &mut *self.world;
        let start = world.tick();
        let tick = |age: u32| Tick::new(start.get() + u64::from(age));
        let mut dates = Vec::new();
        for changes in changes {
            let entry = registry.entries.get(&changes.component);
            let resource = entry.filter(|it| it.part == StatePart::Resource && !changes.defined);
            if let Some(ticks) = resource.and_then(|it| world.resources.ticks_mut(it.holder)) {
                for &(age, _, added, _) in &changes.blocks {
                    let since = if added == 0 { &mut ticks.changed } else { &mut ticks.added };
                    since.writes = tick(age);
                }
            }
            let holder = entry.filter(|it| it.part == StatePart::Component).map(|it| it.holder);
            let id = match holder {
                _ if changes.defined => world.defined(&changes.component),
                Some(_) => world.storage.columns().find(|it| it.1.type_id == holder).map(|it| it.0),
                None => None,
            };
            let Some(id) = id else { continue };
            dates.extend(changes.blocks.into_iter().map(|block| (block, id)));
        }
        // Oldest first across all columns, since those of an exclusive set share their stamps.
        dates.sort_unstable();
        for ((age, block, added, changed), id) in dates {
            let column = world.storage.column_mut(id);
            column.redate(Event::Added, block as usize, added, tick(age));
            column.redate(Event::Changed, block as usize, changed, tick(age));
        }
        world.storage.tick = tick(saved.len() as u32 + 1);
        world.restores = start;

        let mut memories = Memories::default();
        for reader in &saved {
            let memory = memories.push(&reader.name);
            memory.clear(tick(reader.age - 1).into());
            reader.lists.iter().for_each(|list| memory.push(list));
        }
        memories.recall(world, readers);
        for name in memories.unclaimed() {
            self.name = name.into();
            self.report("no reader has this name, so what it had yet to see is dropped");
        }
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`: {}", self.name, self.what)
    }
}
