//! Exclusive sets: components of which an entity has at most one, such as the states of a machine.
//!
//! Each member keeps its own column and presence bitset, so queries see an ordinary component. But
//! the members share one change history, and those of one size share their direct pages, where an
//! entity's slot holds whichever of them it has. Sixteen states then fill the cache as one would.
//!
//! Memory safety rests on the rule itself: no entity is ever in two members' columns.

#![allow(unsafe_code, reason = "it makes columns share their memory")]

use alloc::vec::Vec;
use core::any::TypeId;

use super::{Column, Storage};
use crate::bundle::Named;
use crate::type_map::TypeMap;
use crate::{ComponentId, Entity, EntityError, ExclusiveError};

/// The exclusive sets of a storage.
#[derive(Debug, Default)]
pub(super) struct Sets {
    pub(super) all: Vec<Set>,
    by_type: TypeMap<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Set {
    types: Vec<Named>,
    /// Those of the types that have a column so far.
    pub(super) members: Vec<ComponentId>,
    /// The member that an entity left last. A system moves many entities out of one state, so this
    /// is where to look first.
    last_left: usize,
}

impl Storage {
    /// Makes `types`, which are distinct, an exclusive set.
    pub(crate) fn declare_exclusive(&mut self, types: &[Named]) -> Result<(), ExclusiveError> {
        let set_of = |(id, _): &Named| self.sets.by_type.get(id).copied();
        if let Some((set, component)) = types.iter().find_map(|it| Some((set_of(it)?, it.1))) {
            let same = self.sets.all[set].types.len() == types.len()
                && types.iter().all(|it| set_of(it) == Some(set));
            return if same { Ok(()) } else { Err(ExclusiveError::Overlap { component }) };
        }
        // A column that is empty now may still have values in a checkpoint.
        if let Some(&(_, component)) = types.iter().find(|it| self.column_of(it.0).was_used()) {
            return Err(ExclusiveError::TooLate { component });
        }
        let set = self.sets.all.len();
        self.sets.all.push(Set { types: types.to_vec(), ..Set::default() });
        for &(type_id, _) in types {
            self.sets.by_type.insert(type_id, set);
            if let Some(at) = self.columns.iter().position(|it| it.type_id == Some(type_id)) {
                self.join(set, ComponentId(at as u32));
            }
        }
        Ok(())
    }

    /// The types of each exclusive set.
    pub(crate) fn exclusive_sets(&self) -> impl Iterator<Item = &[Named]> {
        self.sets.all.iter().map(|set| &*set.types)
    }

    /// The names of two of `types` that exclude each other, if there are any.
    #[inline]
    pub(crate) fn rivals(
        &self,
        types: impl Iterator<Item = Named> + Clone,
    ) -> Option<[&'static str; 2]> {
        let alone = types.size_hint().1.is_some_and(|len| len < 2);
        if alone || self.sets.all.is_empty() { None } else { self.sets.rivals(types) }
    }

    /// Refuses to give `entity` all of `types` if two of them exclude each other.
    #[inline]
    pub(crate) fn check_rivals(
        &self,
        entity: Entity,
        types: impl Iterator<Item = Named> + Clone,
    ) -> Result<(), EntityError> {
        let error = |names: [_; 2]| EntityError::Exclusive { entity, components: names.into() };
        self.rivals(types).map(error).map_or(Ok(()), Err)
    }

    /// The names of two components that exclude each other here, and that an entity of `other` has.
    #[cfg(feature = "serde")]
    pub(crate) fn rivals_in(&self, other: &Self) -> Option<[&'static str; 2]> {
        let holders = |(id, _): &Named| other.column_of(*id).presence();
        self.exclusive_sets().find_map(|set| {
            set.iter().enumerate().find_map(|(at, first)| {
                let second = set[at + 1..].iter().find(|second| {
                    let (a, b) = (holders(first), holders(second));
                    a.blocks().any(|block| a.word(block) & b.word(block) != 0)
                })?;
                Some([first.1, second.1])
            })
        })
    }

    /// Adds the new column `id` to the set that was declared for its type, if any.
    pub(super) fn join_declared(&mut self, id: ComponentId, type_id: TypeId) {
        if let Some(&set) = self.sets.by_type.get(&type_id) {
            self.join(set, id);
        }
    }

    /// Groups the columns as their twins in `live` are grouped.
    pub(super) fn copy_sets(&mut self, live: &Self) {
        self.sets.all.resize_with(live.sets.all.len(), Set::default);
        for (at, set) in live.sets.all.iter().enumerate() {
            for &id in &set.members[self.sets.all[at].members.len()..] {
                self.join(at, id);
            }
        }
    }

    /// Drops whichever member of `set` the live entity at `index` has, unless that is `kept`.
    #[inline]
    pub(super) fn make_way(&mut self, set: usize, kept: ComponentId, index: usize) {
        let Set { members, last_left, .. } = &mut self.sets.all[set];
        let has = |id: &ComponentId| self.columns[id.index()].presence.contains(index);
        if !has(&members[*last_left]) {
            let Some(at) = members.iter().position(has) else { return };
            *last_left = at;
        }
        if members[*last_left] != kept {
            self.columns[members[*last_left].index()].discard(self.slots.entity(index));
        }
    }

    /// Moves the values of each column into memory that just fits them, and frees the rest.
    pub(crate) fn shrink_to_fit(&mut self) {
        for column in self.columns.iter_mut().filter(|column| column.set.is_none()) {
            // SAFETY: it is to share with no other column.
            unsafe { column.relocate(None) };
        }
        for set in 0..self.sets.all.len() {
            (0..self.sets.all[set].members.len()).for_each(|member| self.share_pages(set, member));
        }
        let alive = self.slots.alive();
        for column in &mut self.columns {
            column.history_mut().shrink(|block| alive.word(block) != 0);
        }
    }

    fn join(&mut self, set: usize, id: ComponentId) {
        assert!(!self.column(id).was_used());
        let members = &mut self.sets.all[set].members;
        members.push(id);
        // SAFETY: the handle goes to another column of this storage.
        let history = unsafe { self.columns[members[0].index()].history.share() };
        self.columns[id.index()].join(set, history);
        self.share_pages(set, self.sets.all[set].members.len() - 1);
    }

    /// Moves the values of a member to the pages of the first member of its size, or to new ones if
    /// it is that first.
    fn share_pages(&mut self, set: usize, member: usize) {
        let members = &self.sets.all[set].members;
        let at = members[member].index();
        let fits =
            |other: &Column| other.values.page_layout() == self.columns[at].values.page_layout();
        let host = members[..member].iter().map(|id| self.column(*id)).find(|other| fits(other));
        // SAFETY: the host is of this storage and this set, and its pages have the same layout.
        unsafe {
            let arena = host.map(|host| host.values.arena.share());
            self.columns[at].relocate(arena);
        }
    }
}

impl Sets {
    fn rivals(&self, types: impl Iterator<Item = Named> + Clone) -> Option<[&'static str; 2]> {
        types.clone().enumerate().find_map(|(at, (id, name))| {
            let set = self.by_type.get(&id)?;
            let rival =
                types.clone().skip(at + 1).find(|it| self.by_type.get(&it.0) == Some(set))?;
            Some([name, rival.1])
        })
    }
}
