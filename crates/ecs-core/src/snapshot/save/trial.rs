//! A trial load: reading a save back as it is written, to refuse one that would not load, or would
//! load as other values.
//!
//! No list of rules could tell that, since it depends on how a format and each type's `Serialize`
//! and `Deserialize` fit together. So the writer notes a [fingerprint] of every value, and the trial
//! runs the real reader, under the real limits, and compares. It keeps no value, and calls no
//! `saved_as` function.
//!
//! The formats are in the `abilitykit` crate, whose `encode` takes any `Serialize`. It gets hold of a
//! world's trial because that is what a [`WorldSave`](super::WorldSave) serializes as its first field.

use alloc::collections::VecDeque;
use alloc::rc::Rc;
use alloc::string::String;
use core::cell::RefCell;

use serde::{Deserializer, Serialize, Serializer};

use super::cast::as_trial;
use super::error::ensure;
use super::v1::VERSION;
use super::{LoadError, LoadMode, Loading, fingerprint};
use crate::{SnapshotRegistry, World};

/// The trial load of one save. It serializes as the save's version.
#[derive(Clone, Debug)]
pub struct TrialLoad(Rc<Shared>);

#[derive(Debug)]
struct Shared {
    registry: SnapshotRegistry,
    /// The fingerprints of the values that have been written and not yet read back. `None` unless
    /// the format has asked for a trial.
    written: RefCell<Option<VecDeque<u64>>>,
    /// The registered name of the type that was last written or read.
    current: RefCell<String>,
}

impl TrialLoad {
    /// Asks for a trial, if `field` is the first field of a world's save.
    #[inline]
    pub fn begin<T: ?Sized>(field: &T) -> Option<Self> {
        let trial = as_trial(field)?;
        trial.0.written.replace(Some(VecDeque::new()));
        Some(trial.clone())
    }

    /// Reads back what was written.
    ///
    /// # Errors
    /// If it would not load, or would load as other values.
    pub fn run<'de>(&self, save: impl Deserializer<'de>) -> Result<(), LoadError> {
        let (registry, mut world) = (&self.0.registry, World::new());
        let written = self.0.written.take().unwrap_or_default();
        let mut check = Check { written, current: String::new() };
        let mut loading = Loading::new(&mut world, LoadMode::Replace);
        loading.trial = Some(&mut check);
        // A low limit is for what this game will read from others, not for what it may write.
        let limit = registry.load_limit.max(SnapshotRegistry::DEFAULT_LOAD_LIMIT);
        let read = registry.read(loading, limit, save).map(drop);
        self.0.current.replace(check.current);
        read?;
        ensure(check.written.is_empty(), "a value is lost")
    }

    /// The registered name and the Rust type of what was last written or read. After an error, it
    /// is the cause, even if the format noticed only at what came next.
    pub fn suspect(&self) -> Option<(&str, &'static str)> {
        let (name, entry) = self.0.registry.entries.get_key_value(&*self.0.current.borrow())?;
        Some((name, entry.type_name))
    }

    pub(super) fn new(registry: &SnapshotRegistry) -> Self {
        let (written, current) = Default::default();
        Self(Rc::new(Shared { registry: registry.clone(), written, current }))
    }

    /// Notes that the values of the type `name` come next.
    pub(super) fn reach(&self, name: &str) {
        self.0.current.replace(name.into());
    }

    /// Notes a value that is about to be written, with the index of its entity if it has one.
    pub(super) fn note(&self, index: usize, value: &impl Serialize) {
        if let Some(written) = &mut *self.0.written.borrow_mut() {
            written.push_back(fingerprint(value).wrapping_add(index as u64));
        }
    }
}

/// A trial's side of a [`Loading`], which must stay `Send` and `Sync`.
pub(super) struct Check {
    written: VecDeque<u64>,
    pub(super) current: String,
}

impl Check {
    /// Checks a value that was read against the next that was written.
    pub(super) fn compare(
        &mut self,
        index: usize,
        value: &impl Serialize,
    ) -> Result<(), LoadError> {
        let read = fingerprint(value).wrapping_add(index as u64);
        ensure(self.written.pop_front() == Some(read), "it reads back as another value")
    }
}

impl Serialize for TrialLoad {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(VERSION)
    }
}
