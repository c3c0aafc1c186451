//! Hands out entity indices so that like entities are neighbours and holes refill.

use alloc::boxed::Box;
use alloc::vec::Vec;

use fixedbitset::FixedBitSet;

use super::{Kind, Slots};
use crate::Entity;
use crate::grid::{BLOCK, Bits, PAGE, PAGE_BLOCKS, REGION_BLOCKS, bit, lengthen};

/// How many entities of one kind may live in shared pages before the kind gets pages of its own.
const GUEST_LIMIT: usize = 64;

/// Entities in a region.
const REGION: usize = REGION_BLOCKS * BLOCK;

/// The least index at which local entities start, unless the game chooses another.
const LOCAL_START: usize = 1 << 20;

/// Which slots are taken, and which kind each page belongs to.
///
/// Its choices depend on that state alone, never on the path to it.
#[derive(Debug, Default)]
pub(crate) struct Allocator {
    /// Per block, the slots that are occupied, reserved by a command, or retired.
    taken: Vec<u64>,
    pages: Vec<Page>,
    /// Pages that have no entity and a slot that is not retired.
    unowned: FixedBitSet,
    tenants: Vec<Tenant>,
    local: Option<Box<Local>>,
}

/// The indices of local entities, which lie past all others and are handed out apart from them.
#[derive(Debug)]
struct Local {
    /// The start of a region.
    start: usize,
    /// Counts from `start`.
    allocator: Allocator,
}

#[derive(Debug)]
struct Page {
    /// Meaningless while the page is unowned.
    owner: Kind,
    /// The blocks that have a free slot.
    open: u16,
    /// Slots occupied or reserved.
    used: u16,
    /// Each slot's kind, in a page that is or has been shared.
    guests: Vec<Kind>,
}

impl Page {
    const FRESH: Self = Self { owner: Kind::SHARED, open: u16::MAX, used: 0, guests: Vec::new() };
}

/// What one kind holds.
#[derive(Debug, Default)]
struct Tenant {
    /// Its pages that have a free slot.
    open: FixedBitSet,
    /// Its entities in shared pages.
    guests: usize,
}

impl Allocator {
    /// Takes the lowest slot that is free for `kind`.
    pub(crate) fn take_one(&mut self, kind: Kind) -> usize {
        let (block, free) = self.find(kind, 1);
        let at = free.trailing_zeros() as usize;
        self.take(kind, block, bit(at));
        block * BLOCK + at
    }

    /// The lowest block with room for `kind`, and the slots that it may take there: at least one
    /// of them must then be [taken](Self::take). `expected` is how many entities are about to come.
    #[inline]
    pub(crate) fn find(&mut self, kind: Kind, expected: usize) -> (usize, u64) {
        if kind.index() >= self.tenants.len() {
            self.tenants.resize_with(kind.index() + 1, Tenant::default);
        }
        let tenant = &self.tenants[kind.index()];
        let page = match tenant.open.minimum() {
            Some(page) => page,
            None if tenant.guests.saturating_add(expected) > GUEST_LIMIT => self.assign(kind),
            None => {
                let shared = self.tenants[Kind::SHARED.index()].open.minimum();
                shared.unwrap_or_else(|| self.assign(Kind::SHARED))
            }
        };
        let block = page * PAGE_BLOCKS + self.pages[page].open.trailing_zeros() as usize;
        let free = !self.taken[block];
        // Guests come one at a time, so that each is counted against the limit.
        (block, if self.pages[page].owner == kind { free } else { free & free.wrapping_neg() })
    }

    /// Takes the slots `bits`, out of those that [`find`](Self::find) offered.
    #[inline(always)]
    pub(crate) fn take(&mut self, kind: Kind, block: usize, bits: u64) {
        let page = &mut self.pages[block / PAGE_BLOCKS];
        page.used += bits.count_ones() as u16;
        if page.owner == Kind::SHARED {
            for at in Bits(bits) {
                page.guests[block % PAGE_BLOCKS * BLOCK + at] = kind;
                self.tenants[kind.index()].guests += 1;
            }
        }
        self.taken[block] |= bits;
        if self.taken[block] == u64::MAX {
            page.open &= !(1 << (block % PAGE_BLOCKS));
            if page.open == 0 {
                self.tenants[page.owner.index()].open.remove(block / PAGE_BLOCKS);
            }
        }
    }

    /// Gives a slot back, for good if it is not `reusable`. Returns whether its page is now empty.
    #[inline]
    pub(crate) fn free(&mut self, index: usize, reusable: bool) -> bool {
        let at = index / PAGE;
        let Some(page) = self.pages.get_mut(at) else { return self.free_local(index, reusable) };
        page.used -= 1;
        if page.owner == Kind::SHARED {
            self.tenants[page.guests[index % PAGE].index()].guests -= 1;
        }
        if reusable {
            if page.open == 0 {
                self.tenants[page.owner.index()].open.insert(at);
            }
            self.taken[index / BLOCK] &= !bit(index);
            page.open |= 1 << (index / BLOCK % PAGE_BLOCKS);
        }
        if page.used == 0 {
            self.tenants[page.owner.index()].open.remove(at);
            self.unowned.set(at, page.open != 0);
        }
        page.used == 0
    }

    /// The kind of the entity at `index`.
    pub(crate) fn kind(&self, index: usize) -> Kind {
        if let Some(local) = self.local.as_ref().filter(|local| index >= local.start) {
            return local.allocator.kind(index - local.start);
        }
        let page = &self.pages[index / PAGE];
        if page.owner == Kind::SHARED { page.guests[index % PAGE] } else { page.owner }
    }

    /// Makes the same choices as `source` from here on, local entities aside, and keeps its room.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        fn copy(to: &mut FixedBitSet, from: &FixedBitSet) {
            to.clear();
            to.union_with(from);
        }
        while self.pages.len() < source.pages.len() {
            self.push_page();
        }
        let (known, fresh) = self.taken.split_at_mut(source.taken.len());
        known.copy_from_slice(&source.taken);
        fresh.fill(0);
        copy(&mut self.unowned, &source.unowned);
        self.unowned.insert_range(source.pages.len()..self.pages.len());
        let unused = Page::FRESH;
        for (at, page) in self.pages.iter_mut().enumerate() {
            let from = source.pages.get(at).unwrap_or(&unused);
            (page.owner, page.open, page.used) = (from.owner, from.open, from.used);
            if from.owner == Kind::SHARED && from.used > 0 {
                page.guests.clone_from(&from.guests);
            }
        }
        lengthen(&mut self.tenants, source.tenants.len(), Tenant::default);
        for (at, tenant) in self.tenants.iter_mut().enumerate() {
            let from = source.tenants.get(at);
            copy(&mut tenant.open, from.map_or(&FixedBitSet::new(), |from| &from.open));
            tenant.guests = from.map_or(0, |from| from.guests);
        }
    }

    /// Gives `owner` the lowest unowned page, or a new one.
    #[cold]
    fn assign(&mut self, owner: Kind) -> usize {
        let at = self.unowned.minimum().unwrap_or_else(|| self.push_page());
        self.unowned.remove(at);
        self.tenants[owner.index()].open.grow_and_insert(at);
        let page = &mut self.pages[at];
        page.owner = owner;
        if owner == Kind::SHARED {
            page.guests.resize(PAGE, Kind::SHARED);
        }
        at
    }

    fn push_page(&mut self) -> usize {
        let at = self.pages.len();
        assert!(at < Entity::LIMIT / PAGE, "a world holds at most {} entities", Entity::LIMIT);
        assert!(
            at < self.local_start() / PAGE,
            "the shared entities have reached index {}, where the local ones start; \
             raise it with `World::set_local_start`",
            self.local_start()
        );
        self.pages.push(Page::FRESH);
        self.taken.resize((at + 1) * PAGE_BLOCKS, 0);
        self.unowned.grow(at + 1);
        at
    }
}

/// Local entities.
impl Allocator {
    /// The end of the last region that has had a shared entity. No local one lies before it.
    #[inline]
    pub(crate) fn shared_end(&self) -> usize {
        (self.pages.len() * PAGE).next_multiple_of(REGION)
    }

    /// The index of the first local entity, or [`Entity::LIMIT`] while none has been chosen.
    #[inline]
    pub(crate) fn local_start(&self) -> usize {
        self.local.as_ref().map_or(Entity::LIMIT, |local| local.start)
    }

    /// Has local entities start at `wanted`, or as soon after it as they can, unless one has been
    /// spawned. Returns where they start.
    pub(crate) fn set_local_start(&mut self, wanted: usize, slots: &Slots) -> usize {
        if self.local.as_ref().is_none_or(|local| local.allocator.pages.is_empty()) {
            // A checkpoint from before a load may bring back more pages than there are now.
            let used = self.shared_end().max(slots.blocks() * BLOCK);
            let start = wanted.min(Entity::LIMIT).max(used).next_multiple_of(REGION);
            self.local = Some(Box::new(Local { start, allocator: Self::default() }));
        }
        self.local_start()
    }

    /// Takes the lowest local slot that is free for `kind`.
    pub(crate) fn take_local(&mut self, kind: Kind, slots: &Slots) -> usize {
        if self.local.is_none() {
            let roomy = (2 * self.shared_end()).clamp(LOCAL_START, Entity::LIMIT - LOCAL_START);
            self.set_local_start(roomy, slots);
        }
        let local = self.local.as_mut().expect("the start has been set");
        let index = local.start + local.allocator.take_one(kind);
        assert!(index < Entity::LIMIT, "a world holds at most {} entities", Entity::LIMIT);
        index
    }

    /// Gives back the local slots that were reserved by commands which will never apply.
    pub(crate) fn free_reserved_locals(&mut self, slots: &Slots) {
        let Some(Local { start, allocator }) = self.local.as_deref_mut() else { return };
        for block in 0..allocator.taken.len() {
            for at in Bits(allocator.taken[block] & !slots.alive().word(*start / BLOCK + block)) {
                allocator.free(block * BLOCK + at, true);
            }
        }
    }

    #[inline(never)]
    fn free_local(&mut self, index: usize, reusable: bool) -> bool {
        let local = self.local.as_mut().expect("only local entities lie past the pages");
        local.allocator.free(index - local.start, reusable)
    }
}

/// What saves need.
#[cfg(feature = "serde")]
impl Allocator {
    pub(crate) fn pages(&self) -> usize {
        self.pages.len()
    }

    /// Becomes `loaded`, and keeps its local entities.
    pub(crate) fn replace_shared(&mut self, loaded: Self) {
        *self = Self { local: self.local.take(), ..loaded };
    }

    pub(crate) fn is_shared(&self, page: usize) -> bool {
        self.pages[page].owner == Kind::SHARED && self.pages[page].used > 0
    }

    pub(crate) fn is_taken(&self, index: usize) -> bool {
        self.taken[index / BLOCK] & bit(index) != 0
    }

    /// Appends a page, which is shared if it has no `owner`. `taken` has each of its positions that
    /// is not free, with the kind of the entity there unless it is retired.
    pub(crate) fn push_saved(&mut self, owner: Option<Kind>, taken: &[(usize, Option<Kind>)]) {
        let (at, owner) = (self.push_page(), owner.unwrap_or(Kind::SHARED));
        let page = &mut self.pages[at];
        let words = &mut self.taken[at * PAGE_BLOCKS..];
        for &(within, kind) in taken {
            words[within / BLOCK] |= bit(within);
            let Some(kind) = kind else { continue };
            page.used += 1;
            lengthen(&mut self.tenants, kind.index() + 1, Tenant::default);
            if owner == Kind::SHARED {
                page.guests.resize(PAGE, Kind::SHARED);
                page.guests[within] = kind;
                self.tenants[kind.index()].guests += 1;
            }
        }
        page.owner = owner;
        page.open =
            words.iter().rev().fold(0, |open, &word| open << 1 | u16::from(word != u64::MAX));
        if page.used == 0 {
            self.unowned.set(at, page.open != 0);
        } else {
            let open = &mut self.tenants[owner.index()].open;
            open.grow(at + 1);
            open.set(at, page.open != 0);
        }
    }
}
