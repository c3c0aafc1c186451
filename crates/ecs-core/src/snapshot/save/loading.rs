//! A load under way: a second world, whose entities already have their final handles.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt::{self, Display};

use super::error::ensure;
use super::guard::Watch;
use super::trial::Check;
use super::v1::{Defined, Entities, History, Slot};
use super::{LoadError, Loss};
use crate::entities::{Allocator, Kind, Kinds};
use crate::grid::{BLOCK, PAGE};
use crate::storage::values_for_a_page;
use crate::{Component, Entity, EntityError, SnapshotRegistry, StatePart, World};

/// What a page of slots is charged: its counters, twice, its guests, and its share of the tables.
const PAGE_COST: usize = 24 * PAGE;

/// What a merged entity is charged: its handles, and its share of a page that may be nearly empty.
const MERGED_COST: usize = 256;

/// What a block's changes are charged: a tick per entity and event.
const CHANGES_COST: usize = 16 * BLOCK;

/// What a load does with the world's present contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadMode {
    /// The world becomes the saved one, and goes on exactly as that would have. Handles are those
    /// of the save.
    Replace,
    /// The saved entities join those that are there. They get new handles, references to them are
    /// remapped, and references to anything else are dead for good. The world keeps its own events,
    /// and the resources that it has.
    Merge,
}

/// A load under way, as the function given to [`saved_as`](crate::Registration::saved_as) sees it.
///
/// Components are read first, then resources, then events. Nothing reaches the world until all of
/// the save has been read.
pub struct Loading<'w> {
    pub(super) world: &'w mut World,
    pub(super) mode: LoadMode,
    /// Holds what has been read. Its allocator is the one that the world will get.
    pub(super) staged: World,
    /// By saved index, the final handle of each saved entity. Rising.
    pub(super) entities: Vec<(Entity, Entity)>,
    pub(super) defined: Vec<Defined>,
    pub(super) history: History,
    /// The names of the types that have been read.
    pub(super) read: BTreeSet<String>,
    /// The one being read.
    pub(super) name: String,
    /// The saved handle of the entity whose component is being read.
    pub(super) owner: Option<Entity>,
    pub(super) losses: BTreeSet<Loss>,
    /// Set if this is only a trial.
    pub(super) trial: Option<&'w mut Check>,
}

impl<'w> Loading<'w> {
    /// The running world, as yet unchanged: the place to find rules, assets and settings.
    pub fn world(&self) -> &World {
        self.world
    }

    /// What the load will do with it.
    pub fn mode(&self) -> LoadMode {
        self.mode
    }

    /// Gives a loaded entity a component that is [saved with](crate::Registration::saved_with) this
    /// resource. In a merge, it can also be for an entity that the world has already.
    ///
    /// # Errors
    /// If the entity will not be alive after the load.
    pub fn insert<T: Component>(
        &mut self,
        entity: Entity,
        component: T,
    ) -> Result<(), EntityError> {
        if self.mode == LoadMode::Merge
            && self.world.contains(entity)
            && !self.staged.contains(entity)
        {
            self.staged.storage.slots.revive(entity);
        }
        self.staged.insert_one(entity, component)
    }

    /// Notes in the load's report something that the save had and the game will not. A loss
    /// that is noted many times is listed once.
    pub fn report(&mut self, what: impl Display) {
        self.losses.insert(Loss { name: self.name.clone(), what: what.to_string() });
    }

    pub(super) fn new(world: &'w mut World, mode: LoadMode) -> Self {
        Self {
            world,
            mode,
            staged: World::new(),
            entities: Vec::new(),
            defined: Vec::new(),
            history: History::default(),
            read: BTreeSet::new(),
            name: String::new(),
            owner: None,
            losses: BTreeSet::new(),
            trial: None,
        }
    }

    /// The saved and the final handle of the entity that was saved at `index`.
    pub(super) fn entity(&self, index: u32) -> Result<(Entity, Entity), LoadError> {
        let at = self.entities.binary_search_by_key(&index, |(saved, _)| saved.index());
        let missing = || alloc::format!("`{}` has a value for the empty slot {index}", self.name);
        Ok(self.entities[at.map_err(|_| LoadError::corrupt(missing()))?])
    }

    /// Charges the tables of this many columns, which are as long as their highest entity.
    pub(super) fn charge_columns(&self, watch: &Watch, columns: usize) -> Result<(), LoadError> {
        watch
            .charge((3 * BLOCK * self.staged.storage.slots.blocks() + PAGE).saturating_mul(columns))
    }

    /// Brings the saved entities to life in the staged world.
    pub(super) fn spawn(
        &mut self,
        saved: &Entities,
        registry: &SnapshotRegistry,
        watch: &mut Watch,
    ) -> Result<(), LoadError> {
        watch.charge(saved.pages.len().saturating_mul(PAGE_COST))?;
        let mut pages = saved.pages.len();
        if self.mode == LoadMode::Merge {
            // At worst each kind starts a page, and so do the small ones together.
            pages += self.world.allocator.pages() + saved.kinds.len() + 1;
        }
        if pages > Entity::LIMIT / PAGE {
            return Err(LoadError::TooLarge { limit: watch.limit });
        }
        let local_start = self.world.allocator.local_start();
        if pages > local_start / PAGE {
            return Err(LoadError::PastLocalStart { needed: pages * PAGE, local_start });
        }
        let kinds = saved.kinds.iter().map(|names| kind(names, registry, &mut self.world.kinds));
        let kinds: Vec<Kind> = kinds.collect();

        let (mut allocator, mut alive) = (Allocator::default(), Vec::new());
        for (at, page) in saved.pages.iter().enumerate() {
            let (counters, taken) = expand(&page.slots, &kinds)?;
            let mut owners = taken.iter().filter_map(|&(_, kind)| kind);
            let first = owners.next();
            ensure(page.shared || owners.all(|it| Some(it) == first), "a page mixes kinds")?;
            let cost = if self.mode == LoadMode::Merge { MERGED_COST } else { 64 };
            watch.charge(taken.len() * cost)?;
            alive.extend(taken.iter().filter_map(|&(within, kind)| {
                Some((Entity::new(at * PAGE + within, counters[within]), kind?))
            }));
            if self.mode == LoadMode::Replace {
                allocator.push_saved(first.filter(|_| !page.shared), &taken);
                for (block, counters) in counters.as_chunks().0.iter().enumerate() {
                    self.staged.storage.slots.set_counters(at * PAGE / BLOCK + block, counters);
                }
            }
        }
        if self.mode == LoadMode::Replace {
            self.entities = alive.into_iter().map(|(entity, _)| (entity, entity)).collect();
        } else {
            allocator.copy_from(&self.world.allocator);
            for (saved, kind) in alive {
                let entity = self.world.storage.slots.entity(allocator.take_one(kind));
                self.staged.storage.slots.revive(entity);
                self.entities.push((saved, entity));
            }
            watch.handles = Some(self.entities.clone());
        }
        self.staged.allocator = allocator;
        Ok(())
    }

    /// Checks the run-time components, and turns their saved indices into final ones.
    pub(super) fn define(&mut self, mut all: Vec<Defined>, watch: &Watch) -> Result<(), LoadError> {
        ensure(distinct(all.iter().map(|it| &it.name)), "a run-time component is listed twice")?;
        for Defined { name, fields, values } in &mut all {
            self.name.clone_from(name);
            ensure(distinct(fields.iter()), "a field is listed twice")?;
            ensure(distinct(values.iter().map(|it| it.0)), "an entity has a component twice")?;
            if let Some(id) = self.world.defined(name) {
                let gone = fields.iter().filter(|field| self.world.field_id(id, field).is_err());
                for field in gone.collect::<Vec<_>>() {
                    self.report(format_args!("the field `{field}` is no longer defined"));
                }
            }
            if values.is_empty() {
                watch.charge((fields.len() + 1).saturating_mul(PAGE))?;
            } else {
                self.charge_columns(watch, fields.len() + 1)?;
            }
            let mut counts = PageCounts::default();
            for (index, numbers) in values {
                ensure(numbers.len() == fields.len(), "a run-time component lacks a field")?;
                let (_, entity) = self.entity(*index)?;
                watch.charge(counts.add(entity, size_of::<f64>()).saturating_mul(numbers.len()))?;
                *index = entity.index();
            }
        }
        self.defined = all;
        Ok(())
    }

    /// Checks what the readers have yet to see, which a merge has no use for.
    pub(super) fn remember(&mut self, history: History, watch: &Watch) -> Result<(), LoadError> {
        if self.mode == LoadMode::Merge {
            return Ok(());
        }
        let ages = 1..=history.readers.len() as u32;
        let slots = self.staged.storage.slots.blocks() * BLOCK;
        for reader in &history.readers {
            ensure(ages.contains(&reader.age), "a reader's age is out of range")?;
            let mut entities = reader.lists.iter().flatten();
            ensure(
                entities.all(|it| it.slot() < slots),
                "a reader lists an entity that never was",
            )?;
        }
        let names = history.changes.iter().map(|it| (it.defined, &it.component));
        ensure(distinct(names), "a component's changes are listed twice")?;
        for blocks in history.changes.iter().map(|changes| &changes.blocks) {
            ensure(blocks.is_sorted_by_key(|it| it.0), "changes are out of order")?;
            ensure(blocks.iter().all(|it| ages.contains(&it.0)), "a change's age is out of range")?;
            watch.charge(blocks.len().saturating_mul(CHANGES_COST))?;
        }
        self.history = history;
        Ok(())
    }
}

/// How many values one column has in each page, which is what its memory depends on.
#[derive(Default)]
pub(super) struct PageCounts(BTreeMap<usize, usize>);

impl PageCounts {
    /// Counts a value of `size` bytes, and returns what it is charged. Room is taken in the staged
    /// world and again in the real one, and packed room doubles.
    pub(super) fn add(&mut self, entity: Entity, size: usize) -> usize {
        let count = self.0.entry(entity.slot() / PAGE).or_default();
        *count += 1;
        size.saturating_mul(match (*count).cmp(&values_for_a_page(size)) {
            Ordering::Less => 8,
            Ordering::Equal => 2 * PAGE,
            Ordering::Greater => 0,
        })
    }
}

/// The kind of these components. One that the game no longer has makes no difference to it.
fn kind(names: &[String], registry: &SnapshotRegistry, kinds: &mut Kinds) -> Kind {
    let entries = names.iter().filter_map(|name| registry.entries.get(name));
    let components = entries.filter(|entry| entry.part == StatePart::Component);
    kinds.of_types(components.map(|entry| (entry.holder, entry.type_name)).collect())
}

/// A page's positions that are not free, each with its entity's kind unless it is retired.
type Taken = Vec<(usize, Option<Kind>)>;

/// The counters of a page, and what is taken in it.
fn expand(runs: &[(u16, Slot)], kinds: &[Kind]) -> Result<([u32; PAGE], Taken), LoadError> {
    let (mut counters, mut taken, mut start) = ([0; PAGE], Vec::new(), 0);
    for &(len, slot) in runs {
        let run = start..start + usize::from(len);
        ensure(run.end <= PAGE, "a page has too many slots")?;
        let (generation, occupied) = match slot {
            Slot::Free { generation } => (generation, 0),
            Slot::Retired => {
                taken.extend(run.clone().map(|at| (at, None)));
                (0, 0)
            }
            Slot::Alive { generation, kind } => {
                let kind = kinds.get(kind as usize).copied();
                ensure(kind.is_some(), "an entity's kind is out of range")?;
                taken.extend(run.clone().map(|at| (at, kind)));
                (generation, 1)
            }
        };
        ensure(generation < 1 << 31, "a generation is out of range")?;
        start = run.end;
        counters[run].fill(generation * 2 + occupied);
    }
    Ok((counters, taken))
}

fn distinct<T: Ord>(mut items: impl Iterator<Item = T>) -> bool {
    let mut seen = BTreeSet::new();
    items.all(|item| seen.insert(item))
}

impl fmt::Debug for Loading<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loading").field("mode", &self.mode).finish_non_exhaustive()
    }
}
