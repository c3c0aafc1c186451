//! Version 1 of a world's save. These shapes are the file format, so none of them may ever change.
//!
//! Around them, a save holds the registered values: a component as a map from entity indices, a
//! resource as an `Option`, and events as an [`EventQueue`]. A handle is what `entity.rs` writes.
//!
//! A version 2 is a module beside this one, with the types that differ and a `From` for each of their
//! forerunners here. The version is the first field of a save, so `read.rs` knows which shape to read
//! each later field in, and converts it. `write.rs` writes only the newest.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::Entity;

pub(super) const VERSION: u32 = 1;

/// The name of a save's struct.
pub(super) const SAVE: &str = "World";

/// Its fields, in the order in which they must come.
pub(super) const FIELDS: [&str; 7] =
    ["version", "entities", "defined", "components", "resources", "events", "history"];

/// Every slot, and all that decides where the next entities go.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entities {
    /// The sets of components with which entities were spawned.
    pub(super) kinds: Vec<Vec<String>>,
    pub(super) pages: Vec<Page>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Page {
    /// Whether it is for small kinds, rather than for the one kind of all its entities.
    pub(super) shared: bool,
    /// Runs of equal slots, each with its length. The slots after them have never been used.
    pub(super) slots: Vec<(u16, Slot)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Slot {
    /// Empty, with the generation of its next entity.
    Free { generation: u32 },
    /// `kind` is a position in [`Entities::kinds`].
    Alive { generation: u32, kind: u32 },
    /// Its generations have run out.
    Retired,
}

/// A component defined at run time.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Defined {
    pub(super) name: String,
    pub(super) fields: Vec<String>,
    /// By entity index, a number per field.
    pub(super) values: Vec<(u32, Vec<f64>)>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EventQueue<Q> {
    pub(super) queue: Q,
    /// Each reader's name, and how many of the events it has read.
    pub(super) readers: Vec<(String, usize)>,
}

/// What each reader has yet to see.
///
/// Ticks are not saved, only their order: the readers' last runs are numbered from 1, and a change
/// has the number of the last of them that came before it. So a reader has yet to see the changes
/// whose `age` is at least its own.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct History {
    pub(super) readers: Vec<Reader>,
    pub(super) changes: Vec<Changes>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Reader {
    pub(super) name: String,
    pub(super) age: u32,
    /// A match list's members, or the unread removals of each `Removed`.
    pub(super) lists: Vec<Vec<Entity>>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Changes {
    pub(super) component: String,
    /// Whether it was defined at run time.
    pub(super) defined: bool,
    /// An age, a block of 64 entities, and masks of those added and changed at that age. Rising.
    pub(super) blocks: Vec<(u32, u32, u64, u64)>,
}
