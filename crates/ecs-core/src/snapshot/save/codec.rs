//! How each registered type gets into a save and out again.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt::{self, Display};
use core::marker::PhantomData;

use erased_serde::{Deserializer as AnyDeserializer, Error as AnyError, Serialize as AnySerialize};
use serde::de::{DeserializeOwned, DeserializeSeed, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserializer, Serialize, Serializer};

use super::error::ensure;
use super::guard::Watch;
use super::hash::hash_serialized;
use super::loading::PageCounts;
use super::v1::EventQueue;
use super::{LoadError, LoadMode, Loading, TrialLoad};
use crate::events::{Events, Place};
use crate::snapshot::hash::Hashing;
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
        self.entry.hash.get_or_insert_with(|| Hashing::new(part, hash_serialized::<T>));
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
    fn write<'w>(
        &'w self,
        world: &'w World,
        trial: &'w TrialLoad,
    ) -> Option<Box<dyn AnySerialize + 'w>>;

    /// Reads what `write` wrote into the staged world.
    fn read(
        &self,
        data: &mut dyn AnyDeserializer<'_>,
        loading: &mut Loading<'_>,
        watch: &Watch,
    ) -> Result<(), AnyError>;

    /// As [`read`](Self::read), unless this type goes through that alone. `ron` keeps the names of
    /// variants below serde's `tag`, `untagged` and `flatten` only if it sees the visitor's real type.
    #[cfg(feature = "ron")]
    fn read_ron(
        &self,
        _: &mut ron::Deserializer<'_>,
        _: &mut Loading<'_>,
        _: &Watch,
    ) -> Option<ron::Result<()>> {
        None
    }

    /// Moves its values from the staged world to the real one, whose entities are in place.
    /// `listed` tells whether the save had its name.
    fn commit(&self, loading: &mut Loading<'_>, listed: bool);
}

/// The form that values of `T` take in a save.
trait Form<T>: Send + Sync + 'static {
    type Saved: Serialize + DeserializeOwned;

    /// Whether it is another type, whose loading takes account of the world's own resource.
    const CONVERTS: bool;

    fn save<'a>(
        &'a self,
        value: &'a T,
        world: &'a World,
    ) -> impl Serialize + Borrow<Self::Saved> + 'a;

    fn load(&self, saved: Self::Saved, loading: &mut Loading<'_>) -> Result<T, String>;
}

struct Itself;

impl<T: Serialize + DeserializeOwned> Form<T> for Itself {
    type Saved = T;

    const CONVERTS: bool = false;

    fn save<'a>(&'a self, value: &'a T, _: &'a World) -> impl Serialize + Borrow<T> + 'a {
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

    const CONVERTS: bool = true;

    fn save<'a>(&'a self, value: &'a T, world: &'a World) -> impl Serialize + Borrow<S> + 'a {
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
    fn write<'w>(
        &'w self,
        world: &'w World,
        trial: &'w TrialLoad,
    ) -> Option<Box<dyn AnySerialize + 'w>> {
        let save = |value| self.save(0, value, world, trial);
        Some(match self.part {
            // An absent resource is written too, to tell it from one that the save never knew.
            StatePart::Resource => Box::new(world.resource().ok().map(save)),
            StatePart::Event => {
                let Events { queue, places, .. } = world.resource::<Events<T>>().ok()?;
                let readers = places.iter().map(|it| (it.name.clone(), it.next)).collect();
                Box::new(EventQueue { queue: queue.iter().map(save).collect::<Vec<_>>(), readers })
            }
            _ => {
                world.shared(world.storage.column(world.storage.id::<T>())).next()?;
                Box::new(WriteColumn(self, world, trial))
            }
        })
    }

    fn read(
        &self,
        data: &mut dyn AnyDeserializer<'_>,
        loading: &mut Loading<'_>,
        watch: &Watch,
    ) -> Result<(), AnyError> {
        self.read_from(data, loading, watch)
    }

    #[cfg(feature = "ron")]
    fn read_ron(
        &self,
        data: &mut ron::Deserializer<'_>,
        loading: &mut Loading<'_>,
        watch: &Watch,
    ) -> Option<ron::Result<()>> {
        // A type that is made for saves can be plain, and need not be compiled twice.
        if F::CONVERTS { None } else { Some(self.read_from(data, loading, watch)) }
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
    fn read_from<'de, D: Deserializer<'de>>(
        &self,
        data: D,
        loading: &mut Loading<'_>,
        watch: &Watch,
    ) -> Result<(), D::Error> {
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

    /// The saved form of `value`, which is that of the entity at `index` if it is a component.
    fn save<'w>(
        &'w self,
        index: usize,
        value: &'w T,
        world: &'w World,
        trial: &TrialLoad,
    ) -> impl Serialize + 'w {
        let saved = self.form.save(value, world);
        trial.note(index, Borrow::<F::Saved>::borrow(&saved));
        saved
    }

    /// The inverse of [`save`](Self::save). A trial load only compares, and gives nothing.
    fn load(
        &self,
        index: usize,
        saved: F::Saved,
        loading: &mut Loading<'_>,
    ) -> Result<Option<T>, LoadError> {
        if let Some(trial) = &mut loading.trial {
            return trial.compare(index, &saved).map(|()| None);
        }
        let loaded = self.form.load(saved, loading).map(Some);
        loaded.map_err(|cause| LoadError::Refused { name: loading.name.clone(), cause })
    }

    fn stage_resource(&self, saved: F::Saved, loading: &mut Loading<'_>) -> Result<(), LoadError> {
        if !F::CONVERTS && loading.mode == LoadMode::Merge && loading.world.resource::<T>().is_ok()
        {
            loading.report("the world keeps its own resource");
        } else if let Some(resource) = self.load(0, saved, loading)? {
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
        let queue = queue.into_iter().filter_map(|saved| self.load(0, saved, loading).transpose());
        let queue = queue.collect::<Result<_, _>>()?;
        let places = readers.into_iter().map(|(name, next)| Place::new(name, next));
        loading.staged.insert_resource(Events::<T>::new(queue, places.collect()));
        Ok(())
    }
}

/// A component, as a map from entity indices.
struct WriteColumn<'w, T, F>(&'w Coded<T, F>, &'w World, &'w TrialLoad);

impl<T: Component, F: Form<T>> Serialize for WriteColumn<'_, T, F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(coded, world, trial) = *self;
        let len = world.shared(world.storage.column(world.storage.id::<T>())).count();
        let mut map = serializer.serialize_map(Some(len))?;
        for (entity, value) in world.storage.values().take(len) {
            map.serialize_entry(&entity.index(), &coded.save(entity.slot(), value, world, trial))?;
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
        let mut counts = PageCounts::default();
        while let Some(index) = values.next_key()? {
            let (saved_as, entity) = watch.lift(loading.entity(index))?;
            loading.owner = Some(saved_as);
            let saved = values.next_value_seed(watch.seed())?;
            watch.lift(watch.charge(counts.add(entity, size_of::<T>())))?;
            if let Some(value) = watch.lift(coded.load(entity.slot(), saved, loading))? {
                let is_new = loading.staged.storage.put(entity.slot(), value).is_none();
                watch.lift(ensure(is_new, "an entity has a component twice"))?;
            }
            loading.owner = None;
        }
        Ok(())
    }
}

struct Elsewhere<T, R>(PhantomData<fn() -> (T, R)>);

impl<T: Component, R: Component> Codec for Elsewhere<T, R> {
    fn can_save(&self, world: &World) -> bool {
        world.resource::<R>().is_ok()
    }

    fn write<'w>(&'w self, _: &'w World, _: &TrialLoad) -> Option<Box<dyn AnySerialize + 'w>> {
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
