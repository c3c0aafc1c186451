//! One number for a world's state, and where two worlds differ.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::hash::Hasher;

use super::{SnapshotError, SnapshotRegistry, StateHasher, StatePart};
use crate::events::Events;
use crate::grid::BLOCK;
use crate::{Component, ComponentId, Entity, FieldId, World};

/// Something that is not the same in two worlds, from [`SnapshotRegistry::diff`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// What kind of thing it is.
    pub part: StatePart,
    /// Its registered or defined name. Empty for an entity.
    pub name: String,
    /// The entity, or the one that has the component.
    pub entity: Option<Entity>,
    /// Whether the first world has it, and whether the second does. For an entity that is alive in
    /// neither, `entity` is the handle that only one of them would give its slot next.
    pub present: [bool; 2],
}

/// How the values of one registered type are hashed.
#[derive(Clone)]
pub(super) enum Hashing {
    LeftOut,
    By(Arc<HashValue>),
}

/// The hash of the component at an entity index, or else of the resource or the pending events. It
/// is `None` if the world has no such thing, and an error if a value refuses to be serialized.
type HashValue = dyn Fn(&World, usize) -> Result<Option<u64>, String> + Send + Sync;

/// What a hash is of.
type Key<'a> = (StatePart, &'a str, Option<Entity>);

impl SnapshotRegistry {
    /// A hash of the entities, their generations, and the registered components, resources and
    /// pending events. It reads all of them, so to compare peers in every frame, use
    /// [`fast_hash`](Self::fast_hash).
    ///
    /// It is the same in every run, on every platform and in every release, whatever the history of
    /// the world, its ticks, its [local](World::spawn_local) entities and the order of registration.
    ///
    /// # Errors
    /// If the world holds a type that is not registered, or is registered without a hash.
    pub fn hash(&self, world: &World) -> Result<u64, SnapshotError> {
        // Groups are summed, since run-time components come in the order of their definition.
        let (mut sum, mut group) = (0u64, None);
        let mut hasher = StateHasher::new();
        self.walk(world, &mut |(part, name, entity), hash| {
            if group != Some((part, name)) {
                sum = sum.wrapping_add(core::mem::take(&mut hasher).finish());
                group = Some((part, name));
                hasher.write_u8(part as u8);
                hasher.write_counted(name.as_bytes());
            }
            let entity = entity.unwrap_or(Entity::DANGLING).to_bits();
            hasher.write_u128(u128::from(entity) << 64 | u128::from(hash));
        })?;
        Ok(sum.wrapping_add(hasher.finish()))
    }

    /// All that makes the [hashes](Self::hash) of two worlds differ: entities first, then by part,
    /// name and entity.
    ///
    /// ```
    /// # use ecs_core::{EntityTag, SnapshotRegistry, World};
    /// let (mut here, mut there) = (World::new(), World::new());
    /// here.spawn((EntityTag(1),));
    /// there.spawn((EntityTag(2),));
    ///
    /// let differences = SnapshotRegistry::new().diff(&here, &there)?;
    /// assert_eq!(differences[0].to_string(), "the component `ecs.tag` of entity 0v0 differs");
    /// # Ok::<(), ecs_core::SnapshotError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`hash`](Self::hash).
    pub fn diff(&self, first: &World, second: &World) -> Result<Vec<Difference>, SnapshotError> {
        let mut unequal = BTreeMap::<Key<'_>, [Option<u64>; 2]>::new();
        self.walk(first, &mut |key, hash| unequal.entry(key).or_default()[0] = Some(hash))?;
        self.walk(second, &mut |key, hash| unequal.entry(key).or_default()[1] = Some(hash))?;
        unequal.retain(|_, [first, second]| first != second);

        let differences = unequal.into_iter().map(|((part, name, entity), hashes)| {
            let present =
                hashes.map(|hash| hash.is_some_and(|hash| part != StatePart::Entity || hash == 1));
            Difference { part, name: name.into(), entity, present }
        });
        let mut differences: Vec<_> = differences.collect();
        // An empty slot is news only if no entity in it has been reported.
        let slot = |it: &Difference| it.entity.filter(|_| it.part == StatePart::Entity);
        let vacant = |it: &Difference| it.present == [false; 2];
        let occupied = differences.iter().filter(|it| !vacant(it)).filter_map(slot);
        let occupied: Vec<_> = occupied.map(Entity::index).collect();
        differences.retain(|it| {
            !vacant(it) || slot(it).is_none_or(|it| occupied.binary_search(&it.index()).is_err())
        });
        Ok(differences)
    }

    /// Shows the hash of every piece of state, those of one name side by side.
    fn walk<'a>(
        &'a self,
        world: &'a World,
        visit: &mut dyn FnMut(Key<'a>, u64),
    ) -> Result<(), SnapshotError> {
        self.check(world)?;
        let (storage, slots) = (&world.storage, &world.storage.slots);
        for block in 0..slots.blocks().min(world.shared_end() / BLOCK) {
            for (at, &counter) in slots.counters(block).iter().enumerate() {
                if counter != 0 {
                    let entity = Entity::new(block * BLOCK + at, counter);
                    visit((StatePart::Entity, "", Some(entity)), (counter & 1).into());
                }
            }
        }
        for (name, entry) in self.entries.iter().filter(|(_, entry)| !entry.ignored) {
            let hashing = match &entry.hash {
                Some(Hashing::LeftOut) => continue,
                Some(hashing) => hashing,
                None if entry.is_in(world) => {
                    return Err(SnapshotError::NoHash { name: name.clone() });
                }
                None => continue,
            };
            let mut show = |entity: Option<Entity>| {
                let hash = hashing.of(name, world, entity.map_or(0, Entity::slot))?;
                hash.into_iter().for_each(|hash| visit((entry.part, name, entity), hash));
                Ok(())
            };
            match entry.part {
                StatePart::Component => {
                    world.shared(storage.column_of(entry.holder)).map(Some).try_for_each(show)?;
                }
                _ => show(None)?,
            }
        }
        for (id, column) in storage.columns().filter(|(_, column)| column.type_id.is_none()) {
            for entity in world.shared(column) {
                visit(
                    (StatePart::Defined, &column.name, Some(entity)),
                    hash_fields(world, id, entity),
                );
            }
        }
        Ok(())
    }
}

/// The hash of one value of a run-time component, whatever the order of its fields.
pub(super) fn hash_fields(world: &World, component: ComponentId, entity: Entity) -> u64 {
    (0..).zip(world.storage.column(component).field_names()).fold(0u64, |sum, (index, name)| {
        let mut hasher = StateHasher::new();
        hasher.write_counted(name.as_bytes());
        hasher.write_f64(world.field(entity, FieldId { component, index }).unwrap_or(0.0));
        sum.wrapping_add(hasher.finish())
    })
}

impl Hashing {
    /// Applies `hash` to the `T`s that a world holds as `part`.
    pub(super) fn new<T: Component>(
        part: StatePart,
        hash: impl Fn(&T, &mut StateHasher) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        Self::By(Arc::new(move |world, index| {
            let values = match part {
                StatePart::Resource => world.resource().map_or(&[][..], core::slice::from_ref),
                StatePart::Event => world.resource().map_or(&[][..], Events::<T>::pending),
                _ => world.storage.get(index).map_or(&[][..], core::slice::from_ref),
            };
            let mut hasher = StateHasher::new();
            values.iter().try_for_each(|value| hash(value, &mut hasher))?;
            // Events that hash to nothing are still counted.
            Ok((!values.is_empty()).then(|| hasher.finish().wrapping_add(values.len() as u64)))
        }))
    }

    /// As [`new`](Self::new), for a function that cannot fail.
    pub(super) fn infallible<T: Component>(
        part: StatePart,
        hash: impl Fn(&T, &mut StateHasher) + Send + Sync + 'static,
    ) -> Self {
        Self::new(part, move |value, hasher| {
            hash(value, hasher);
            Ok(())
        })
    }

    /// The hash of the value that is registered as `name`, at `index` if it is a component.
    pub(super) fn of(
        &self,
        name: &str,
        world: &World,
        index: usize,
    ) -> Result<Option<u64>, SnapshotError> {
        let Self::By(hash) = self else { return Ok(None) };
        hash(world, index)
            .map_err(|message| SnapshotError::Serialize { name: name.into(), message })
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.part, self.entity) {
            (StatePart::Entity, Some(entity)) => write!(f, "entity {entity}")?,
            (part, Some(entity)) => write!(f, "the {part} `{}` of entity {entity}", self.name)?,
            (part, None) => write!(f, "the {part} `{}`", self.name)?,
        }
        f.write_str(match self.present {
            [true, true] => " differs",
            [true, false] => " is only in the first world",
            [false, true] => " is only in the second world",
            [false, false] => " is next for its slot in only one world",
        })
    }
}
