//! Copying, comparing, hashing and printing.

use core::fmt;
use core::hash::{Hash, Hasher};

use super::{Entry, Extras, Stats};

impl Stats {
    /// The logical state, as words that do not depend on the platform or on memory's history.
    fn words(&self) -> impl Iterator<Item = u64> {
        let (tables, extras) = (self.tables(), self.extras());
        let cells = (0..tables.nodes.len() as u16).flat_map(|index| {
            let cell = &self.cells[usize::from(index)];
            [cell.value.to_bits(), cell.own.to_bits(), self.replaced.contains(index).into()]
        });
        let entries = self.entries.iter().flat_map(move |entry| {
            let source = entry.source().and_then(|source| extras.source(source));
            let head =
                entry.words().into_iter().chain([source.map_or(0, |name| name.len() as u64 + 1)]);
            head.chain(source.unwrap_or("").bytes().map(u64::from))
        });
        let tag = |tag: u16| u64::from(tables.tags.id(tag));
        let tests =
            extras.tests.iter().flat_map(move |&(owner, test, t)| [owner, test as u64, tag(t)]);
        let lengths =
            [tables.nodes.len(), self.entries.len(), extras.tests.len(), extras.tags.len()];
        let tags = extras.tags.iter().copied().map(tag);
        let names = tables.names.indices().map(|stat| u64::from(tables.names.id(stat)));
        let head = lengths.map(|len| len as u64).into_iter().chain([self.next_owner]);
        head.chain(names).chain(cells).chain(entries).chain(tests).chain(tags)
    }

    /// The state that [`words`](Self::words) gives, less what all actors under one set of rules share.
    #[inline]
    pub(super) fn write_digest(&self, hasher: &mut impl Hasher) {
        hasher.write_u64(self.next_owner);
        for index in 0..self.tables().nodes.len() {
            let cell = &self.cells[index];
            hasher.write_u64(cell.value.to_bits());
            hasher.write_u64(cell.own.to_bits());
        }
        self.replaced.iter().for_each(|stat| hasher.write_u16(stat));
        hasher.write_usize(self.entries.len());
        for entry in &self.entries {
            entry.words().into_iter().for_each(|word| hasher.write_u64(word));
            if let Some(name) = entry.source().and_then(|source| self.extras().source(source)) {
                name.hash(hasher);
            }
        }
        if let Some(extras) = &self.extras {
            extras
                .tests
                .iter()
                .for_each(|&(owner, test, tag)| (owner, test as u8, tag).hash(hasher));
            extras.tags.iter().for_each(|&tag| hasher.write_u16(tag));
        }
    }
}

impl Entry {
    #[inline]
    fn words(&self) -> [u64; 4] {
        [
            self.key,
            // The sign and payload of a NaN differ between processors.
            if self.value.is_nan() { u64::MAX } else { self.value.to_bits() },
            u64::from(self.priority as u32) << 32
                | u64::from(self.stacks) << 16
                | u64::from(self.channel as u16),
            self.group.map_or(0, |group| group.index() as u64 + 1) << 16
                | (self.op as u64) << 8
                | u64::from(self.flags),
        ]
    }
}

impl Hash for Stats {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.words().for_each(|word| state.write_u64(word));
    }
}

impl PartialEq for Stats {
    fn eq(&self, other: &Self) -> bool {
        self.words().eq(other.words())
    }
}

impl Eq for Stats {}

impl Clone for Stats {
    #[inline]
    fn clone(&self) -> Self {
        Self {
            rules: self.rules.clone(),
            entries: self.entries.clone(),
            next_owner: self.next_owner,
            dirty: self.dirty.clone(),
            replaced: self.replaced.clone(),
            tags: self.tags.clone(),
            extras: self.extras.clone(),
            modified: self.modified,
            cells: self.cells.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        if !self.rules.is(&source.rules) {
            self.rules = source.rules.clone();
        }
        self.cells.clone_from(&source.cells);
        self.entries.clone_from(&source.entries);
        self.next_owner = source.next_owner;
        self.modified = source.modified;
        self.dirty.clone_from(&source.dirty);
        self.replaced.clone_from(&source.replaced);
        self.tags.clone_from(&source.tags);
        if self.extras.is_some() || source.extras.is_some() {
            Extras::clone_from(self.extras_mut(), source.extras());
        }
    }
}

impl fmt::Debug for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
