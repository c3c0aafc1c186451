//! A reader's place in a world's history, so that it can be rolled back with the world.

use alloc::string::String;
use alloc::vec::Vec;

use crate::storage::Since;
use crate::{Entity, World};

/// Those whose place in a world's history is captured, restored, saved and loaded with it.
///
/// It is a `Scheduler`, a `Prepared` or a `MatchList`; a tuple of `&mut` references to several; or
/// `()` for none. A reader that is passed sees afterwards exactly what it had yet to see then. One
/// that is left out, such as a renderer, sees a restore or a load as changes and removals.
///
/// Only this library can implement it: its one method is no part of the public API.
pub trait Readers {
    /// Lets each reader catch up with `world`, and shows it with its name.
    #[doc(hidden)]
    fn visit(&mut self, world: &mut World, visit: &mut dyn FnMut(&str, &mut dyn Remember));
}

impl<R: Readers + ?Sized> Readers for &mut R {
    fn visit(&mut self, world: &mut World, visit: &mut dyn FnMut(&str, &mut dyn Remember)) {
        R::visit(self, world, visit);
    }
}

macro_rules! tuple {
    ($($T:ident $i:tt)*) => {
        #[allow(unused, reason = "the empty tuple uses nothing")]
        impl<$($T: Readers),*> Readers for ($($T,)*) {
            fn visit(&mut self, world: &mut World, visit: &mut dyn FnMut(&str, &mut dyn Remember)) {
                $(self.$i.visit(world, visit);)*
            }
        }
    };
}

tuple!();
crate::__all_tuples!(tuple);

/// The memories of some readers, under their names.
#[derive(Debug, Default)]
pub(super) struct Memories {
    /// Those from `len` on are only kept for their room.
    kept: Vec<Kept>,
    len: usize,
}

#[derive(Debug, Default)]
struct Kept {
    name: String,
    memory: Memory,
    recalled: bool,
}

impl Memories {
    /// Overwrites these with those of `readers`.
    pub(super) fn remember(&mut self, world: &mut World, mut readers: impl Readers) {
        self.len = 0;
        readers.visit(world, &mut |name, reader| reader.remember(self.push(name)));
    }

    /// Hands each reader the memory under its name. Readers of one name take turns.
    pub(super) fn recall(&mut self, world: &mut World, mut readers: impl Readers) {
        let kept = &mut self.kept[..self.len];
        kept.iter_mut().for_each(|kept| kept.recalled = false);
        let mut first = 0;
        readers.visit(world, &mut |name, reader| {
            first += kept[first..].iter().take_while(|kept| kept.recalled).count();
            if let Some(own) = kept[first..].iter_mut().find(|it| !it.recalled && it.name == name) {
                own.recalled = true;
                reader.recall(&own.memory);
            }
        });
    }

    /// Appends a memory, which the caller must overwrite.
    pub(super) fn push(&mut self, name: &str) -> &mut Memory {
        if self.len == self.kept.len() {
            self.kept.push(Kept::default());
        }
        let kept = &mut self.kept[self.len];
        self.len += 1;
        kept.name.replace_range(.., name);
        &mut kept.memory
    }

    /// The names of those that no reader recalled.
    #[cfg(feature = "serde")]
    pub(super) fn unclaimed(&self) -> impl Iterator<Item = &str> {
        self.kept[..self.len].iter().filter(|kept| !kept.recalled).map(|kept| &*kept.name)
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Memory)> {
        self.kept[..self.len].iter_mut().map(|kept| (&*kept.name, &mut kept.memory))
    }
}

/// How far a reader has read, and the lists of entities that it holds.
#[derive(Debug, Default)]
pub struct Memory {
    /// How far it has read.
    pub since: Since,
    entities: Vec<Entity>,
    /// Where each list ends in `entities`.
    ends: Vec<usize>,
}

impl Memory {
    /// Drops the lists, keeping their room.
    pub fn clear(&mut self, since: Since) {
        self.since = since;
        self.entities.clear();
        self.ends.clear();
    }

    /// Appends a list.
    pub fn push(&mut self, list: &[Entity]) {
        self.entities.extend_from_slice(list);
        self.ends.push(self.entities.len());
    }

    /// The lists, in order.
    pub fn lists(&self) -> impl Iterator<Item = &[Entity]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.entities[start..end])
    }
}

/// A reader that has a [`Memory`]. It must have caught up with its world before either call.
pub trait Remember {
    /// Overwrites `memory` with its own.
    fn remember(&mut self, memory: &mut Memory);

    /// Overwrites its own with `memory`.
    fn recall(&mut self, memory: &Memory);
}
