//! A matcher's entities as a dense list, with notices of who came and went.

use alloc::vec::Vec;
use core::fmt;
use core::mem::{replace, swap};

use ecs_core::__private::{
    BLOCK, Bits, Event, Memory, Presence, REGION_BLOCKS, Remember, Since, Storage, Token, bit,
    identity, storage,
};
use ecs_core::{ComponentId, Entity, Readers, Tick, World};

use crate::Matcher;
use crate::matcher::Ids;

/// Keeps the entities that pass a [`Matcher`].
///
/// Adding and removing components costs it nothing. It catches up in [`update`](Self::update), which
/// looks only where the structure changed. On another world, it starts afresh.
///
/// ```
/// # use ecs_query::{MatchList, Matcher};
/// # let mut world = ecs_core::World::new();
/// struct Casting;
///
/// let mut casters = MatchList::new(Matcher::new().with([world.component_id::<Casting>()]));
/// let mage = world.spawn((Casting,));
/// assert_eq!(casters.update(&mut world).entered(), [mage]);
///
/// for &caster in casters.update(&mut world).entities() {
///     world.remove_one::<Casting>(caster)?;
/// }
/// assert_eq!(casters.update(&mut world).left(), [mage]);
/// # Ok::<(), ecs_core::EntityError>(())
/// ```
pub struct MatchList {
    matcher: Matcher,
    ids: Ids<Vec<ComponentId>>,
    /// The components whose coming and going matters.
    structure: Vec<ComponentId>,
    watches: bool,
    requires: bool,
    world: Option<Token>,
    since: Since,
    /// The tick up to which tags and names have been looked at.
    labels: Tick,
    /// The sum of the versions that the members depend on. `None` forces a full comparison.
    version: Option<u64>,
    /// The version of the world's live set, against which to find slots that were used again.
    alive_version: u64,
    regions: Vec<Region>,
    /// Per block, its members.
    words: Vec<u64>,
    /// In index order.
    members: Vec<Entity>,
    /// The next `members` while it is built, and then those that pass the change filters.
    scratch: Vec<Entity>,
    entered: Vec<Entity>,
    left: Vec<Entity>,
}

#[derive(Clone, Copy, Default)]
struct Region {
    version: u64,
    members: usize,
    occupied: u64,
}

/// The result of one [`MatchList::update`]. Every list is in index order.
///
/// It does not borrow the world, and stays as it is while the world changes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Matches<'a> {
    entities: &'a [Entity],
    entered: &'a [Entity],
    left: &'a [Entity],
}

impl<'a> Matches<'a> {
    /// The entities that pass the matcher, change filters included.
    pub fn entities(&self) -> &'a [Entity] {
        self.entities
    }

    /// Those that pass now and did not at the last update, leaving change filters aside.
    pub fn entered(&self) -> &'a [Entity] {
        self.entered
    }

    /// Those that passed at the last update and do not now, leaving change filters aside. They may
    /// be dead.
    pub fn left(&self) -> &'a [Entity] {
        self.left
    }
}

impl MatchList {
    /// An empty list. At its first update, every match has entered.
    pub fn new(matcher: Matcher) -> Self {
        let ids: Ids<Vec<_>> = matcher.ids(|mask| mask.iter().collect());
        Self {
            structure: ids.structure().collect(),
            watches: ids.watches(),
            requires: ids.requires(),
            matcher,
            ids,
            world: None,
            since: Since::default(),
            labels: Tick::ZERO,
            version: None,
            alive_version: 0,
            regions: Vec::new(),
            words: Vec::new(),
            members: Vec::new(),
            scratch: Vec::new(),
            entered: Vec::new(),
            left: Vec::new(),
        }
    }

    /// The test that it keeps the matches of.
    pub fn matcher(&self) -> &Matcher {
        &self.matcher
    }

    /// Catches up with `world`. Change filters and notices cover the time since the last update.
    pub fn update(&mut self, world: &mut World) -> Matches<'_> {
        self.attach(world);
        let now = world.advance_tick();
        let labels = replace(&mut self.labels, now);
        let since = replace(&mut self.since, now.into());
        self.sync(storage(world), labels.into());
        self.filtered(storage(world), since)
    }

    /// Makes the change filters of the next update count from `tick`, which may be any. Pass
    /// [`World::advance_tick`] after acting on the matches, to leave those writes out.
    pub fn set_last_run(&mut self, tick: Tick) {
        self.since = tick.into();
    }

    #[inline]
    fn attach(&mut self, world: &World) {
        if self.world.as_ref() != Some(identity(world)) {
            if self.world.replace(identity(world).clone()).is_some() {
                self.members.clear();
                self.since = Since::default();
            }
            self.version = None;
        }
    }

    #[inline]
    fn filtered(&mut self, storage: &Storage, since: Since) -> Matches<'_> {
        if self.watches {
            self.scratch.clear();
            for (at, region) in self.regions.iter().enumerate() {
                for block in Bits(region.occupied & self.ids.changed_blocks(storage, at, since)) {
                    let block = at * REGION_BLOCKS + block;
                    let mask = self.words[block] & self.ids.changes(storage, block, since);
                    let handles = storage.slots().block(block);
                    self.scratch.extend(Bits(mask).map(|at| handles.get(at)));
                }
            }
        }
        let entities = if self.watches { &self.scratch } else { &self.members };
        Matches { entities, entered: &self.entered, left: &self.left }
    }

    /// Brings `members` up to date. Tags and names written after `labels` are looked at again.
    #[inline]
    fn sync(&mut self, storage: &Storage, labels: Since) {
        self.entered.clear();
        self.left.clear();
        let version = self.version_of(storage, Presence::version);
        let relabelled = self.matcher.labels(storage).next().is_some()
            && (0..self.regions.len()).any(|region| self.relabelled(storage, region, labels) != 0);
        if self.version != Some(version) || relabelled {
            self.compare(storage, labels);
            self.version = Some(version);
        }
    }

    #[inline]
    fn version_of(&self, storage: &Storage, of: impl Fn(&Presence) -> u64) -> u64 {
        let columns =
            self.structure.iter().map(|&id| storage.column(id)).chain(self.matcher.labels(storage));
        let alive = if self.requires { 0 } else { of(storage.slots().alive()) };
        columns.fold(alive, |sum, column| sum + of(column.presence()))
    }

    fn relabelled(&self, storage: &Storage, region: usize, since: Since) -> u64 {
        let columns = self.matcher.labels(storage);
        columns
            .fold(0, |blocks, column| blocks | column.blocks_since(Event::Changed, region, since))
    }

    #[inline(never)]
    fn compare(&mut self, storage: &Storage, labels: Since) {
        let (slots, forced) = (storage.slots(), self.version.is_none());
        if forced {
            self.index_members();
        }
        let regions = slots.alive().regions().max(self.regions.len());
        self.regions.resize(regions, Region::default());
        self.words.resize(regions * REGION_BLOCKS, 0);
        self.scratch.clear();
        // `members[..copied]` is dealt with. What follows is copied only once something after it differs.
        let (mut copied, mut start) = (0, 0);
        for at in 0..regions {
            let old = self.regions[at];
            let version = self.version_of(storage, |presence| presence.region_version(at));
            if forced || version != old.version || self.relabelled(storage, at, labels) != 0 {
                self.compare_region(storage, at, start, &mut copied);
                self.regions[at].version = version;
            }
            start += old.members;
        }
        if !self.entered.is_empty() || !self.left.is_empty() {
            self.scratch.extend_from_slice(&self.members[copied..]);
            swap(&mut self.members, &mut self.scratch);
        }
        self.alive_version = slots.alive().version();
    }

    /// Notes who has entered and left `region`, whose old members begin at `members[start]`, and
    /// builds `scratch` up to the last of those.
    fn compare_region(
        &mut self,
        storage: &Storage,
        region: usize,
        mut start: usize,
        copied: &mut usize,
    ) {
        let (slots, first) = (storage.slots(), region * REGION_BLOCKS);
        let candidates = slots.alive().occupied(region) & self.ids.member_blocks(storage, region);
        let blocks = candidates | self.regions[region].occupied;
        let mut after = slots.alive().words_from::<REGION_BLOCKS>(first);
        self.matcher.keep_members(storage, &self.ids, first, &mut after);

        // First find the blocks to look into, without a branch: which they are is unpredictable.
        let (mut starts, mut suspects, mut occupied) = ([0; REGION_BLOCKS], 0, 0);
        let words = &mut self.words[first..first + REGION_BLOCKS];
        let respawned = |within| {
            self.version.is_none() | (slots.block_version(first + within) > self.alive_version)
        };
        for within in Bits(blocks) {
            starts[within] = start;
            start += words[within].count_ones() as usize;
            suspects |= u64::from((words[within] != after[within]) | respawned(within)) << within;
            occupied |= u64::from(after[within] != 0) << within;
        }

        let notices = (self.entered.len(), self.left.len());
        for within in Bits(suspects) {
            let (before, after) = (replace(&mut words[within], after[within]), after[within]);
            let mut stayed = before & after;
            if respawned(within) {
                for (at, &member) in Bits(before).zip(&self.members[starts[within]..]) {
                    stayed &= !(u64::from(!slots.contains(member)) << at);
                }
            }
            for at in Bits((before | after) & !stayed) {
                let position = starts[within] + (before & (bit(at) - 1)).count_ones() as usize;
                self.scratch.extend_from_slice(&self.members[*copied..position]);
                *copied = position;
                if before & bit(at) != 0 {
                    self.left.push(self.members[position]);
                    *copied += 1;
                }
                if after & bit(at) != 0 {
                    let entity = slots.entity((first + within) * BLOCK + at);
                    self.entered.push(entity);
                    self.scratch.push(entity);
                }
            }
        }
        let region = &mut self.regions[region];
        region.members += self.entered.len() - notices.0;
        region.members -= self.left.len() - notices.1;
        region.occupied = occupied;
    }

    /// Derives the words and regions from `members`.
    #[cold]
    fn index_members(&mut self) {
        self.members.sort_unstable();
        self.members.dedup_by_key(|member| member.index());
        let last = self.members.last().map_or(0, |member| member.index() as usize);
        self.regions.clear();
        self.regions.resize(last / BLOCK / REGION_BLOCKS + 1, Region::default());
        self.words.clear();
        self.words.resize(self.regions.len() * REGION_BLOCKS, 0);
        for member in &self.members {
            let (index, block) = (member.index() as usize, member.index() as usize / BLOCK);
            self.words[block] |= 1 << (index % BLOCK);
            self.regions[block / REGION_BLOCKS].members += 1;
            self.regions[block / REGION_BLOCKS].occupied |= 1 << (block % REGION_BLOCKS);
        }
    }
}

impl Readers for MatchList {
    fn visit(&mut self, world: &mut World, visit: &mut dyn FnMut(&str, &mut dyn Remember)) {
        self.attach(world);
        visit("MatchList", self);
    }
}

#[doc(hidden)]
impl Remember for MatchList {
    fn remember(&mut self, memory: &mut Memory) {
        memory.clear(self.since);
        memory.push(&self.members);
    }

    fn recall(&mut self, memory: &Memory) {
        self.members.clear();
        self.members.extend(memory.lists().flatten());
        (self.since, self.version) = (memory.since, None);
    }
}

impl fmt::Debug for MatchList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MatchList")
            .field("matcher", &self.matcher)
            .field("members", &self.members.len())
            .finish_non_exhaustive()
    }
}
