//! Hands out entity indices so that like entities are neighbours and holes refill.

use alloc::vec::Vec;

use fixedbitset::FixedBitSet;

use super::Kind;
use crate::Entity;
use crate::grid::{BLOCK, Bits, PAGE, PAGE_BLOCKS, bit};

/// How many entities of one kind may live in shared pages before the kind gets pages of its own.
const GUEST_LIMIT: usize = 64;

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
    #[inline]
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
    #[inline]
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
        let page = &mut self.pages[at];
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
        self.pages.push(Page { owner: Kind::SHARED, open: u16::MAX, used: 0, guests: Vec::new() });
        self.taken.resize((at + 1) * PAGE_BLOCKS, 0);
        self.unowned.grow(at + 1);
        at
    }
}
