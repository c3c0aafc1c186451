//! Which types snapshots cover, under which names, and how each is copied, hashed and saved.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use core::any::{TypeId, type_name};
use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use super::fast_hash::DigestResource;
use super::hash::Hashing;
use super::{SnapshotError, StateHasher};
use crate::events::Events;
use crate::removals::Token;
use crate::storage::{CopyValues, Resources, Way};
use crate::type_map::TypeMap;
use crate::{Component, EntityTag, Name, Parent, World};

/// The types that checkpoints, state hashes and saves cover, under names that never change.
///
/// A world that holds any other type is refused, so nothing is left out by mistake. [`Name`],
/// [`EntityTag`], [`Parent`] and components [defined at run time](World::define) are always covered.
/// The order of registration never matters.
///
/// ```
/// # use ecs_core::{SnapshotRegistry, World};
/// #[derive(Clone, Hash)]
/// struct Health(u32);
/// struct Sprite;
///
/// let mut registry = SnapshotRegistry::new();
/// registry.component::<Health>("health")?.hashed();
/// registry.ignore_component::<Sprite>("sprite")?;
///
/// let (mut here, mut there) = (World::new(), World::new());
/// here.spawn((Health(30), Sprite));
/// there.spawn((Health(30),));
/// assert_eq!(registry.hash(&here)?, registry.hash(&there)?);
/// # Ok::<(), ecs_core::SnapshotError>(())
/// ```
#[derive(Clone)]
pub struct SnapshotRegistry {
    pub(super) entries: BTreeMap<String, Entry>,
    /// `None` for a type that is ignored.
    pub(super) components: TypeMap<Option<CopyValues>>,
    /// Events too, under the type of the resource that holds them.
    resources: TypeMap<()>,
    /// Replaced whenever a type is added.
    pub(super) identity: Token,
    #[cfg(feature = "serde")]
    pub(super) load_limit: usize,
}

/// A part of a world's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum StatePart {
    /// An entity's slot: whether it is occupied, and its generation.
    Entity,
    /// A component that is a Rust type.
    Component,
    /// A component defined at run time.
    Defined,
    /// A resource.
    Resource,
    /// The pending events of one type.
    Event,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) part: StatePart,
    /// The type of the column or the resource.
    pub(super) holder: TypeId,
    pub(super) type_name: &'static str,
    pub(super) ignored: bool,
    pub(super) copy_resource: Option<CopyResource>,
    pub(super) hash: Option<Hashing>,
    /// What the fast hash uses in place of `hash`.
    pub(super) fast_hash: Option<Hashing>,
    /// What the fast hash uses in place of both, for a resource that caches its own digests.
    pub(super) digest: Option<Arc<DigestResource>>,
    #[cfg(feature = "serde")]
    pub(super) codec: Option<Arc<dyn super::save::Codec>>,
}

/// Makes one resource of the second map equal to that of the first.
type CopyResource = fn(&Resources, &mut Resources, Way);

/// A type that has just been registered, and so is in checkpoints. Say here how it is hashed and
/// saved.
pub struct Registration<'r, T> {
    pub(super) entry: &'r mut Entry,
    values: PhantomData<fn(T) -> T>,
}

impl SnapshotRegistry {
    /// A registry of [`Name`], [`EntityTag`] and [`Parent`], as `ecs.name`, `ecs.tag` and `ecs.parent`.
    pub fn new() -> Self {
        let mut registry = Self {
            entries: BTreeMap::new(),
            components: TypeMap::default(),
            resources: TypeMap::default(),
            identity: Token::default(),
            #[cfg(feature = "serde")]
            load_limit: Self::DEFAULT_LOAD_LIMIT,
        };
        let added = registry.add_labels();
        debug_assert!(added.is_ok());
        registry
    }

    /// Registers a component.
    ///
    /// # Errors
    /// If the name, or the type as a component, is registered already.
    pub fn component<T: Component + Clone>(
        &mut self,
        name: &str,
    ) -> Result<Registration<'_, T>, SnapshotError> {
        self.add::<T, T>(name, StatePart::Component)?;
        self.components.insert(TypeId::of::<T>(), Some(CopyValues::of::<T>()));
        Ok(self.cover(name, None))
    }

    /// Registers a resource.
    ///
    /// # Errors
    /// If the name, or the type as a resource, is registered already.
    pub fn resource<T: Component + Clone>(
        &mut self,
        name: &str,
    ) -> Result<Registration<'_, T>, SnapshotError> {
        self.add::<T, T>(name, StatePart::Resource)?;
        Ok(self.cover(name, Some(copy_resource::<T>)))
    }

    /// Registers a type of event: those that are pending, and how far each reader has come.
    ///
    /// # Errors
    /// If the name, or the type as an event, is registered already.
    pub fn event<T: Component + Clone>(
        &mut self,
        name: &str,
    ) -> Result<Registration<'_, T>, SnapshotError> {
        self.add::<T, Events<T>>(name, StatePart::Event)?;
        Ok(self.cover(name, Some(copy_events::<T>)))
    }

    /// Leaves a component out of every snapshot. A restore leaves it with the entities that stay,
    /// and an entity that comes back lacks it.
    ///
    /// It needs a name because a save says with which types each entity was spawned.
    ///
    /// # Errors
    /// If the name, or the type as a component, is registered already.
    pub fn ignore_component<T: Component>(&mut self, name: &str) -> Result<(), SnapshotError> {
        self.add::<T, T>(name, StatePart::Component)
    }

    /// Leaves a resource out of every snapshot. Restores and loads do not touch it.
    ///
    /// # Errors
    /// If the name, or the type as a resource, is registered already.
    pub fn ignore_resource<T: Component>(&mut self, name: &str) -> Result<(), SnapshotError> {
        self.add::<T, T>(name, StatePart::Resource)
    }

    /// Leaves a type of event out of every snapshot. Restores and loads do not touch it.
    ///
    /// # Errors
    /// If the name, or the type as an event, is registered already.
    pub fn ignore_event<T: Component>(&mut self, name: &str) -> Result<(), SnapshotError> {
        self.add::<T, Events<T>>(name, StatePart::Event)
    }

    /// Refuses a world that holds a type that is not registered.
    pub(super) fn check(&self, world: &World) -> Result<(), SnapshotError> {
        for (_, column) in world.storage.columns() {
            let known = column.type_id.is_none_or(|id| self.components.contains_key(&id));
            if !known && world.shared(column).next().is_some() {
                let type_name = column.name.clone().into_owned();
                return Err(SnapshotError::Unregistered { part: StatePart::Component, type_name });
            }
        }
        for set in world.storage.exclusive_sets() {
            let find = |copied| {
                set.iter()
                    .find(|(id, _)| self.components.get(id).map(Option::is_some) == Some(copied))
            };
            if let (Some(&(_, kept)), Some(&(_, ignored))) = (find(true), find(false)) {
                return Err(SnapshotError::PartlyIgnored { kept, ignored });
            }
        }
        let unknown = world.resources.types().filter(|(id, _)| !self.resources.contains_key(id));
        let Some(name) = unknown.map(|(_, name)| name).min() else { return Ok(()) };
        let events = type_name::<Events<()>>().trim_end_matches("()>");
        let (part, name) = match name.strip_prefix(events).and_then(|name| name.strip_suffix('>')) {
            Some(event) => (StatePart::Event, event),
            None => (StatePart::Resource, name),
        };
        Err(SnapshotError::Unregistered { part, type_name: name.into() })
    }

    /// Adds `T`, which a world holds as an `H`, as ignored.
    fn add<T, H: 'static>(&mut self, name: &str, part: StatePart) -> Result<(), SnapshotError> {
        let holder = TypeId::of::<H>();
        let clashes = |(taken, entry): &(&String, &Entry)| {
            *taken == name || (entry.part, entry.holder) == (part, holder)
        };
        if let Some((name, entry)) = self.entries.iter().find(clashes) {
            return Err(SnapshotError::Duplicate {
                name: name.clone(),
                type_name: entry.type_name,
            });
        }
        if part == StatePart::Component {
            self.components.insert(holder, None);
        } else {
            self.resources.insert(holder, ());
        }
        let entry = Entry {
            part,
            holder,
            type_name: type_name::<T>(),
            ignored: true,
            copy_resource: None,
            hash: None,
            fast_hash: None,
            digest: None,
            #[cfg(feature = "serde")]
            codec: None,
        };
        self.entries.insert(name.into(), entry);
        self.identity = Token::default();
        Ok(())
    }

    fn cover<T>(&mut self, name: &str, copy_resource: Option<CopyResource>) -> Registration<'_, T> {
        let entry = self.entries.get_mut(name).expect("it has just been added");
        (entry.ignored, entry.copy_resource) = (false, copy_resource);
        Registration { entry, values: PhantomData }
    }

    /// A save holds them as strings, numbers and handles, whatever becomes of the types.
    fn add_labels(&mut self) -> Result<(), SnapshotError> {
        let name = self.component::<Name>("ecs.name")?;
        #[cfg(feature = "serde")]
        let name = name.saved_as(
            |name, _| String::from(name.as_str()),
            |text, _| Ok::<_, String>(Name::new(text)),
        );
        name.hashed_by(|name, hasher| hasher.write(name.as_str().as_bytes()));
        let tag = self.component::<EntityTag>("ecs.tag")?;
        #[cfg(feature = "serde")]
        let tag = tag.saved_as(|tag, _| tag.0, |number, _| Ok::<_, String>(EntityTag(number)));
        tag.hashed_by(|tag, hasher| hasher.write_u32(tag.0));
        let parent = self.component::<Parent>("ecs.parent")?;
        #[cfg(feature = "serde")]
        let parent = parent.saved_as(
            |&Parent { entity, order }, _| (entity, order),
            |(entity, order), _| Ok::<_, String>(Parent { entity, order }),
        );
        parent.entry.hash = Some(Hashing::By(Arc::new(|world, index| {
            Ok(Some(world.hierarchy().hash_place(world.storage.slots.entity(index))))
        })));
        // A child's place changes when its siblings do, so the hierarchy keeps its own digest.
        parent.entry.fast_hash = Some(Hashing::LeftOut);
        Ok(())
    }
}

impl<T: Component> Registration<'_, T> {
    /// Hashes values through [`Hash`].
    ///
    /// The standard library hashes a slice of integers as raw memory, so a slice of `usize` differs
    /// between 32-bit and 64-bit platforms.
    pub fn hashed(self) -> Self
    where
        T: Hash,
    {
        self.hashed_by(T::hash)
    }

    /// Hashes values with a function, as those with floats need.
    pub fn hashed_by(self, hash: impl Fn(&T, &mut StateHasher) + Send + Sync + 'static) -> Self {
        self.entry.hash = Some(Hashing::infallible(self.entry.part, hash));
        self
    }

    /// Gives [`fast_hash`](SnapshotRegistry::fast_hash) a function of its own, for a type that has a
    /// quicker way than the one that stored hashes were made with.
    pub fn fast_hashed_by(
        self,
        hash: impl Fn(&T, &mut StateHasher) + Send + Sync + 'static,
    ) -> Self {
        self.entry.fast_hash = Some(Hashing::infallible(self.entry.part, hash));
        self
    }

    /// Leaves the type out of state hashes and diffs, for what may differ between peers.
    pub fn unhashed(self) -> Self {
        (self.entry.hash, self.entry.fast_hash) = (Some(Hashing::LeftOut), None);
        self
    }
}

impl Entry {
    /// Whether `world` holds any of this type, other than on local entities.
    pub(super) fn is_in(&self, world: &World) -> bool {
        match self.part {
            StatePart::Component => {
                world.shared(world.storage.column_of(self.holder)).next().is_some()
            }
            _ => world.resources.types().any(|(id, _)| id == self.holder),
        }
    }
}

fn copy_resource<T: Component + Clone>(from: &Resources, to: &mut Resources, _: Way) {
    match (from.get::<T>(), to.get_mut::<T>()) {
        (Ok(value), Ok(place)) => place.clone_from(value),
        (Ok(value), Err(_)) => drop(to.insert(value.clone())),
        (Err(_), _) => drop(to.remove::<T>()),
    }
}

fn copy_events<T: Component + Clone>(from: &Resources, to: &mut Resources, way: Way) {
    let readers = Events::<T>::unseat(to, from);
    match (way, from.get::<Events<T>>(), to.get_mut::<Events<T>>()) {
        (Way::Restore, Ok(captured), Ok(live)) => live.rewind(captured),
        _ => copy_resource::<Events<T>>(from, to, way),
    }
    Events::<T>::seat(to, readers);
}

impl Default for SnapshotRegistry {
    fn default() -> Self {
        Self::new()
    }
}

/// Lists each name with its type.
impl fmt::Debug for SnapshotRegistry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.entries.iter().map(|(name, entry)| (name, entry.type_name));
        f.debug_map().entries(entries).finish()
    }
}

impl<T> fmt::Debug for Registration<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Registration<{}>", self.entry.type_name)
    }
}

impl fmt::Display for StatePart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Entity => "entity",
            Self::Component => "component",
            Self::Defined => "run-time component",
            Self::Resource => "resource",
            Self::Event => "event",
        })
    }
}
