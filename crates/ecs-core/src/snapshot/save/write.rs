//! From a world to a save.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::ser::{SerializeMap, SerializeStruct};
use serde::{Serialize, Serializer};

use super::TrialLoad;
use super::v1::{self, Changes, Defined, Entities, FIELDS, History, Page, SAVE, Slot};
use crate::entities::Kind;
use crate::grid::{BLOCK, PAGE, lengthen};
use crate::snapshot::readers::Memories;
use crate::stamps::Event;
use crate::storage::{Column, ResourceTicks, Since};
use crate::{Entity, FieldId, Readers, SnapshotError, SnapshotRegistry, StatePart, World};

/// A world ready for any serde format, from [`SnapshotRegistry::save`].
pub struct WorldSave<'w> {
    registry: &'w SnapshotRegistry,
    world: &'w World,
    entities: Entities,
    history: History,
}

impl SnapshotRegistry {
    /// Prepares to save all that a [`Checkpoint`](crate::Checkpoint) would hold, keyed by names.
    /// [`stage`](Self::stage) reads it back.
    ///
    /// # Errors
    /// If the world has commands that have not applied, or holds a type that is not registered to
    /// be saved, or has an entity that was spawned with a type that is not registered at all.
    pub fn save<'w>(
        &'w self,
        world: &'w mut World,
        readers: impl Readers,
    ) -> Result<WorldSave<'w>, SnapshotError> {
        if !world.queue.is_empty() {
            return Err(SnapshotError::PendingCommands);
        }
        let mut memories = Memories::default();
        memories.remember(world, readers);
        self.check(world)?;
        let mut unsaved = self.entries.iter().filter(|(_, entry)| {
            !entry.ignored && entry.codec.as_ref().is_none_or(|codec| !codec.can_save(world))
        });
        if let Some((name, _)) = unsaved.find(|(_, entry)| entry.is_in(world)) {
            return Err(SnapshotError::NoSave { name: name.clone() });
        }
        let (mut entities, history) = (self.entities(world)?, self.history(world, memories));
        // A reader may hold an entity whose page a restore or a load has made unused again, and a
        // load accepts no entity beyond the pages.
        let held = history.readers.iter().flat_map(|reader| reader.lists.iter().flatten());
        let pages = held.map(|entity| entity.slot() / PAGE + 1).max().unwrap_or(0);
        lengthen(&mut entities.pages, pages, || Page { shared: false, slots: Vec::new() });
        Ok(WorldSave { registry: self, world, entities, history })
    }

    fn entities(&self, world: &World) -> Result<Entities, SnapshotError> {
        let (slots, allocator) = (&world.storage.slots, &world.allocator);
        let (mut kinds, mut pages) = (Vec::<Kind>::new(), Vec::new());
        let unused = Slot::Free { generation: 0 };
        for page in 0..allocator.pages() {
            let mut runs = Vec::<(u16, Slot)>::new();
            for index in page * PAGE..(page + 1) * PAGE {
                let counter = slots.counters(index / BLOCK)[index % BLOCK];
                let slot = if counter % 2 == 1 {
                    let kind = allocator.kind(index);
                    let kind =
                        kinds.iter().rposition(|&known| known == kind).unwrap_or_else(|| {
                            kinds.push(kind);
                            kinds.len() - 1
                        });
                    Slot::Alive { generation: counter / 2, kind: kind as u32 }
                } else if allocator.is_taken(index) {
                    Slot::Retired
                } else {
                    Slot::Free { generation: counter / 2 }
                };
                match runs.last_mut() {
                    Some((len, last)) if *last == slot => *len += 1,
                    _ => runs.push((1, slot)),
                }
            }
            runs.pop_if(|(_, slot)| *slot == unused);
            pages.push(Page { shared: allocator.is_shared(page), slots: runs });
        }
        while pages.pop_if(|page| page.slots.is_empty()).is_some() {}
        let kinds = kinds.into_iter().map(|kind| self.names_of(world, kind));
        Ok(Entities { kinds: kinds.collect::<Result<_, _>>()?, pages })
    }

    fn names_of(&self, world: &World, kind: Kind) -> Result<Vec<String>, SnapshotError> {
        let part = StatePart::Component;
        let names = world.kinds.types(kind).iter().map(|&(id, type_name)| {
            let entry = self.entries.iter().find(|(_, it)| (it.part, it.holder) == (part, id));
            let unregistered = || SnapshotError::Unregistered { part, type_name: type_name.into() };
            entry.map(|(name, _)| name.clone()).ok_or_else(unregistered)
        });
        let mut names: Vec<_> = names.collect::<Result<_, _>>()?;
        names.sort_unstable();
        Ok(names)
    }

    fn history(&self, world: &World, mut memories: Memories) -> History {
        let order = |since: &Since| (since.writes, since.restores);
        let mut runs: Vec<_> = memories.iter_mut().map(|(_, memory)| memory.since).collect();
        runs.sort_unstable_by_key(order);
        runs.dedup();
        let shared =
            |list: &[Entity]| list.iter().copied().filter(|&it| !world.is_local(it)).collect();
        let readers = memories.iter_mut().map(|(name, memory)| v1::Reader {
            name: name.into(),
            age: runs.partition_point(|run| order(run) <= order(&memory.since)) as u32,
            lists: memory.lists().map(shared).collect(),
        });

        let typed =
            self.entries.iter().filter(|(_, it)| it.part == StatePart::Component && !it.ignored);
        let typed = typed.map(|(name, entry)| (&**name, world.storage.column_of(entry.holder)));
        let columns = typed.chain(defined(world).into_iter().map(|(_, it)| (&*it.name, it)));
        let changes = columns.map(|(name, column)| Changes {
            component: name.into(),
            defined: column.type_id.is_none(),
            blocks: unseen(column, &runs, world.shared_end()),
        });
        let resources =
            self.entries.iter().filter(|(_, it)| it.part == StatePart::Resource && !it.ignored);
        let changes = changes.chain(resources.filter_map(|(name, entry)| {
            let blocks = unseen_resource(world.resources.ticks(entry.holder)?, &runs);
            Some(Changes { component: name.clone(), defined: false, blocks })
        }));
        let changes = changes.filter(|changes| !changes.blocks.is_empty()).collect();
        History { readers: readers.collect(), changes }
    }
}

/// The run-time components, by name.
fn defined(world: &World) -> Vec<(crate::ComponentId, &Column)> {
    let mut columns: Vec<_> =
        world.storage.columns().filter(|(_, it)| it.type_id.is_none()).collect();
    columns.sort_unstable_by_key(|&(_, column)| &column.name);
    columns
}

/// The changes to `column`, before the index `end`, that any of the rising `runs` has not seen.
fn unseen(column: &Column, runs: &[Since], end: usize) -> Vec<(u32, u32, u64, u64)> {
    let mut blocks = Vec::new();
    for block in column.presence().blocks().take_while(|block| block * BLOCK < end) {
        let mut later = [0; 2];
        for (at, &since) in runs.iter().enumerate().rev() {
            let added = column.mask_since(Event::Added, block, since) & !later[0];
            let changed = column.mask_since(Event::Changed, block, since) & !later[1];
            later = [later[0] | added, later[1] | changed];
            if added | changed != 0 {
                blocks.push((at as u32 + 1, block as u32, added, changed));
            }
        }
    }
    blocks.sort_unstable();
    blocks
}

/// The same for a resource, which is written as a column that has the one entity 0.
fn unseen_resource(ticks: ResourceTicks, runs: &[Since]) -> Vec<(u32, u32, u64, u64)> {
    let added = runs.iter().rposition(|&since| ticks.added_since(since));
    let changed = runs.iter().rposition(|&since| ticks.changed_since(since));
    let blocks =
        [added.map(|at| (at as u32 + 1, 0, 1, 0)), changed.map(|at| (at as u32 + 1, 0, 0, 1))];
    let mut blocks: Vec<_> = blocks.into_iter().flatten().collect();
    blocks.sort_unstable();
    blocks
}

impl WorldSave<'_> {
    fn defined(&self) -> Vec<Defined> {
        let components = defined(self.world).into_iter().map(|(component, column)| {
            let fields: Vec<String> = column.field_names().map(Into::into).collect();
            let values = self.world.shared(column).map(|entity| {
                let ids = (0..fields.len() as u32).map(|index| FieldId { component, index });
                (entity.index(), ids.flat_map(|id| self.world.field(entity, id)).collect())
            });
            Defined { name: column.name.clone().into_owned(), values: values.collect(), fields }
        });
        components.collect()
    }
}

impl Serialize for WorldSave<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [version, entities, defined, components, resources, events, history] = FIELDS;
        let mut save = serializer.serialize_struct(SAVE, FIELDS.len())?;
        let trial = TrialLoad::new(self.registry);
        save.serialize_field(version, &trial)?;
        save.serialize_field(entities, &self.entities)?;
        save.serialize_field(defined, &self.defined())?;
        save.serialize_field(components, &Section(self, StatePart::Component, &trial))?;
        save.serialize_field(resources, &Section(self, StatePart::Resource, &trial))?;
        save.serialize_field(events, &Section(self, StatePart::Event, &trial))?;
        save.serialize_field(history, &self.history)?;
        save.end()
    }
}

/// The registered types of one part, as a map from their names.
struct Section<'a>(&'a WorldSave<'a>, StatePart, &'a TrialLoad);

impl Serialize for Section<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(WorldSave { registry, world, .. }, part, trial) = *self;
        let entries = registry.entries.iter().filter(|(_, entry)| entry.part == part);
        let written =
            entries.filter_map(|(name, it)| Some((name, it.codec.as_ref()?.write(world, trial)?)));
        let written: Vec<_> = written.collect();
        let mut map = serializer.serialize_map(Some(written.len()))?;
        for (name, values) in &written {
            trial.reach(name);
            map.serialize_entry(name, values)?;
        }
        map.end()
    }
}

impl fmt::Debug for WorldSave<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WorldSave").field(self.world).finish()
    }
}
