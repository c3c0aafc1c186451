//! How each registered type gets into a save and out again.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::sync::{Arc, Weak};
use alloc::vec::Vec;
use core::fmt::{self, Display};
use core::marker::PhantomData;

use erased_serde::{Deserializer as AnyDeserializer, Error as AnyError, Serialize as AnySerialize};
use serde::de::{DeserializeOwned, DeserializeSeed, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserializer, Serialize, Serializer};

use super::error::ensure;
use super::guard::Watch;
use super::hash::hash_serialized;
use super::layout::EventQueue;
use super::{LoadError, LoadMode, Loading};
use crate::events::{Events, Place};
use crate::grid::PAGE;
use crate::snapshot::hash::hash_values;
use crate::{Component, Registration, StatePart, World};

/// # Saving
impl<T: Component> Registration<'_, T> {
    /// Saves values through serde. Unless another way is given, they are hashed through serde too,
    /// which suits any type that does not serialize in a hash map's order.
    ///
    /// A [merge](LoadMode::Merge) remaps each [`Entity`](crate::Entity) inside them, except below
    /// `#[serde(flatten)]`, `untagged` and `tag`, which hide it from every format.
    pub fn saved(self) -> Self
    where
        T: Serialize + DeserializeOwned,
    {
        let part = self.entry.part;
        self.entry.hash.get_or_insert_with(|| hash_values(part, hash_serialized::<T>));
        self.coded(Itself)
    }

    /// Saves each value as another type, for one that needs more than serde gives it.
    ///
    /// `save` gets the world that is being saved. `load` can find what it needs in the running
    /// world, report what it had to leave out, or refuse the whole save. In a merge, the resource
    /// that it returns takes the place of the world's, so it can combine the two.
    pub fn saved_as<S: Serialize + DeserializeOwned + 'static, E: Display>(
        self,
        save: impl Fn(&T, &World) -> S + Send + Sync + 'static,
        load: impl Fn(S, &mut Loading<'_>) -> Result<T, E> + Send + Sync + 'static,
    ) -> Self {
        let load = move |saved, loading: &mut Loading<'_>| {
            load(saved, loading).map_err(|cause| cause.to_string())
        };
        self.coded(Converted(save, load, PhantomData))
    }

    /// Writes nothing for this component, because the [`saved_as`](Self::saved_as) of the resource
    /// `R` holds its values and [inserts](Loading::insert) them. A world that has the component but
    /// no `R` cannot be saved.
    pub fn saved_with<R: Component>(self) -> Self {
        self.entry.codec = Some(Arc::new(Elsewhere::<T, R>(PhantomData)));
        self
    }

    fn coded(self, form: impl Form<T>) -> Self {
        let coded = Coded { form, part: self.entry.part, values: PhantomData };
        self.entry.codec = Some(Arc::new(coded));
        self
    }
}

/// One registered type, with the type erased.
pub(in crate::snapshot) trait Codec: Send + Sync {
    fn can_save(&self, _: &World) -> bool {
        true
    }

    /// Its values in `world`, unless there is nothing to write.
    fn write<'w>(&'w self, world: &'w World) -> Option<Box<dyn AnySerialize + 'w>>;

    /// Reads what `write` wrote into the staged world.
    fn read(
        &self,
        data: &mut dyn AnyDeserializer<'_>,
        loading: &mut Loading<'_>,
        watch: &Watch,
    ) -> Result<(), AnyError>;

    /// Moves its values from the staged world to the real one, whose entities are in place.
    /// `listed` tells whether the save had its name.
    fn commit(&self, loading: &mut Loading<'_>, listed: bool);
}

/// The form that values of `T` take in a save.
trait Form<T>: Send + Sync + 'static {
    type Saved: DeserializeOwned;

    /// Whether loading takes account of the world's own resource.
    const MERGES: bool;

    fn save<'a>(&'a self, value: &'a T, world: &'a World) -> impl Serialize + 'a;

    fn load(&self, saved: Self::Saved, loading: &mut Loading<'_>) -> Result<T, String>;
}

struct Itself;

impl<T: Serialize + DeserializeOwned> Form<T> for Itself {
    type Saved = T;

    const MERGES: bool = false;

    fn save<'a>(&'a self, value: &'a T, _: &'a World) -> impl Serialize + 'a {
        value
    }

    fn load(&self, saved: T, _: &mut Loading<'_>) -> Result<T, String> {
        Ok(saved)
    }
}

struct Converted<Save, Load, S>(Save, Load, PhantomData<fn() -> S>);

impl<T, Save, Load, S: Serialize + DeserializeOwned + 'static> Form<T> for Converted<Save, Load, S>
where
    Save: Fn(&T, &World) -> S + Send + Sync + 'static,
    Load: Fn(S, &mut Loading<'_>) -> Result<T, String> + Send + Sync + 'static,
{
    type Saved = S;

    const MERGES: bool = true;

    fn save<'a>(&'a self, value: &'a T, world: &'a World) -> impl Serialize + 'a {
        (self.0)(value, world)
    }

    fn load(&self, saved: S, loading: &mut Loading<'_>) -> Result<T, String> {
        (self.1)(saved, loading)
    }
}

struct Coded<T, F> {
    form: F,
    part: StatePart,
    values: PhantomData<fn() -> T>,
}

impl<T: Component, F: Form<T>> Codec for Coded<T, F> {
    fn write<'w>(&'w self, world: &'w World) -> Option<Box<dyn AnySerialize + 'w>> {
        let save = |value| self.form.save(value, world);
        Some(match self.part {
            // An absent resource is written too, to tell it from one that the save never knew.
            StatePart::Resource => Box::new(world.resource().ok().map(save)),
            StatePart::Event => {
                let Events { queue, places } = world.resource::<Events<T>>().ok()?;
                let readers = places.iter().map(|it| (it.name.clone(), it.next)).collect();
                Box::new(EventQueue { queue: queue.iter().map(save).collect::<Vec<_>>(), readers })
            }
            _ => {
                let _ = world.storage.values::<T>().next()?;
                Box::new(WriteColumn(self, world))
            }
        })
    }

    fn read(
        &self,
        data: &mut dyn AnyDeserializer<'_>,
        loading: &mut Loading<'_>,
        watch: &Watch,
    ) -> Result<(), AnyError> {
        match self.part {
            StatePart::Resource => {
                let saved: Option<F::Saved> = watch.seed().deserialize(data)?;
                saved.map_or(Ok(()), |saved| watch.lift(self.stage_resource(saved, loading)))
            }
            StatePart::Event => {
                watch.lift(self.stage_events(watch.seed().deserialize(data)?, loading))
            }
            _ => data.deserialize_map(ReadColumn(self, loading, watch)),
        }
    }

    fn commit(&self, loading: &mut Loading<'_>, listed: bool) {
        let replacing = loading.mode == LoadMode::Replace;
        match self.part {
            StatePart::Resource => move_resource::<T>(loading, replacing && listed),
            StatePart::Event if replacing => {
                let Loading { world, staged, .. } = loading;
                let readers = Events::<T>::unseat(&mut world.resources, &staged.resources);
                move_resource::<Events<T>>(loading, true);
                Events::<T>::seat(&mut loading.world.resources, readers);
                Events::<T>::watch(loading.world);
            }
            StatePart::Event => {}
            _ => move_column::<T>(loading),
        }
    }
}

impl<T: Component, F: Form<T>> Coded<T, F> {
    fn load(&self, saved: F::Saved, loading: &mut Loading<'_>) -> Result<T, LoadError> {
        let loaded = self.form.load(saved, loading);
        loaded.map_err(|cause| LoadError::Refused { name: loading.name.clone(), cause })
    }

    fn stage_resource(&self, saved: F::Saved, loading: &mut Loading<'_>) -> Result<(), LoadError> {
        if !F::MERGES && loading.mode == LoadMode::Merge && loading.world.resource::<T>().is_ok() {
            loading.report("the world keeps its own resource");
        } else {
            let resource = self.load(saved, loading)?;
            loading.staged.insert_resource(resource);
        }
        Ok(())
    }

    fn stage_events(
        &self,
        EventQueue { queue, readers }: EventQueue<Vec<F::Saved>>,
        loading: &mut Loading<'_>,
    ) -> Result<(), LoadError> {
        ensure(readers.iter().all(|it| it.1 <= queue.len()), "a reader is past the last event")?;
        if loading.mode == LoadMode::Merge {
            let pending = queue.len() - readers.iter().map(|it| it.1).min().unwrap_or(0);
            if pending > 0 {
                loading.report(format_args!("pending events are not merged; there were {pending}"));
            }
            return Ok(());
        }
        let queue = queue.into_iter().map(|saved| self.load(saved, loading));
        let queue = queue.collect::<Result<_, _>>()?;
        let places =
            readers.into_iter().map(|(name, next)| Place { name, reader: Weak::new(), next });
        loading.staged.insert_resource(Events::<T> { queue, places: places.collect() });
        Ok(())
    }

    fn stage_component(
        &self,
        slot: usize,
        saved: F::Saved,
        loading: &mut Loading<'_>,
        watch: &Watch,
    ) -> Result<(), LoadError> {
        let value = self.load(saved, loading)?;
        let storage = &mut loading.staged.storage;
        let id = storage.register::<T>();
        let was_direct = storage.column(id).values().is_direct(slot / PAGE);
        ensure(storage.put(slot, value).is_none(), "an entity has a component twice")?;
        // Room is taken here and again in the real world, and packed room doubles.
        let places = match (was_direct, storage.column(id).values().is_direct(slot / PAGE)) {
            (true, _) => 0,
            (false, true) => 2 * PAGE,
            (false, false) => 8,
        };
        watch.charge(size_of::<T>().saturating_mul(places))
    }
}

/// A component, as a map from entity indices.
struct WriteColumn<'w, T, F>(&'w Coded<T, F>, &'w World);

impl<T: Component, F: Form<T>> Serialize for WriteColumn<'_, T, F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(coded, world) = *self;
        let len = world.storage.column(world.storage.id::<T>()).presence().count();
        let mut map = serializer.serialize_map(Some(len))?;
        for (entity, value) in world.storage.values() {
            map.serialize_entry(&entity.index(), &coded.form.save(value, world))?;
        }
        map.end()
    }
}

struct ReadColumn<'a, 'w, T, F>(&'a Coded<T, F>, &'a mut Loading<'w>, &'a Watch);

impl<'de, T: Component, F: Form<T>> Visitor<'de> for ReadColumn<'_, '_, T, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from entity indices")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut values: A) -> Result<(), A::Error> {
        let Self(coded, loading, watch) = self;
        watch.lift(loading.charge_columns(watch, 1))?;
        while let Some(index) = values.next_key()? {
            let slot = watch.lift(loading.entity(index))?.slot();
            let saved = values.next_value_seed(watch.seed())?;
            watch.lift(coded.stage_component(slot, saved, loading, watch))?;
        }
        Ok(())
    }
}

struct Elsewhere<T, R>(PhantomData<fn() -> (T, R)>);

impl<T: Component, R: Component> Codec for Elsewhere<T, R> {
    fn can_save(&self, world: &World) -> bool {
        world.resource::<R>().is_ok()
    }

    fn write<'w>(&'w self, _: &'w World) -> Option<Box<dyn AnySerialize + 'w>> {
        None
    }

    fn read(
        &self,
        _: &mut dyn AnyDeserializer<'_>,
        _: &mut Loading<'_>,
        _: &Watch,
    ) -> Result<(), AnyError> {
        Err(serde::de::Error::custom(
            "the type is saved with a resource, and has no values of its own",
        ))
    }

    fn commit(&self, loading: &mut Loading<'_>, _: bool) {
        move_column::<T>(loading);
    }
}

fn move_column<T: Component>(Loading { world, staged, .. }: &mut Loading<'_>) {
    let entities: Vec<_> = staged.storage.values::<T>().map(|(entity, _)| entity).collect();
    for entity in entities {
        if let Some(value) = staged.storage.take::<T>(entity) {
            world.storage.put(entity.slot(), value);
        }
    }
}

/// With `exact`, the world loses its `T` if none was staged.
fn move_resource<T: Component>(Loading { world, staged, .. }: &mut Loading<'_>, exact: bool) {
    match staged.resources.remove::<T>() {
        Some(resource) => drop(world.insert_resource(resource)),
        None if exact => drop(world.resources.remove::<T>()),
        None => {}
    }
}
