//! From a save to a staged load, field by field.

use alloc::format;
use alloc::string::String;
use core::fmt;

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::error::ensure;
use super::guard::Watch;
use super::v1::{FIELDS, SAVE, VERSION};
use super::{Codec, LoadError, LoadMode, Loading, StagedLoad};
use crate::{SnapshotRegistry, StatePart, World};

impl SnapshotRegistry {
    /// The [load limit](Self::set_load_limit) of a new registry: 1 GiB, enough for a million
    /// entities with a few components each.
    pub const DEFAULT_LOAD_LIMIT: usize = 1 << 30;

    /// Sets how many bytes a load may allocate for entities, columns, strings and collections. A
    /// save that asks for more is refused as soon as it does. The count errs on the high side.
    pub fn set_load_limit(&mut self, bytes: usize) {
        self.load_limit = bytes;
    }

    /// Reads and checks a [save](Self::save), for [`commit`](StagedLoad::commit) to put in `world`.
    /// Until then the world is as it was.
    ///
    /// # Errors
    /// If the save is corrupt, newer or too large, or holds a type that is not registered to be
    /// saved, or if the world has commands that have not applied.
    pub fn stage<'w, 'de>(
        &'w self,
        world: &'w mut World,
        mode: LoadMode,
        save: impl Deserializer<'de>,
    ) -> Result<StagedLoad<'w>, LoadError> {
        if !world.queue.is_empty() {
            return Err(LoadError::PendingCommands);
        }
        let loading = self.read(Loading::new(world, mode), self.load_limit, save)?;
        if let Some(components) = loading.world.storage.rivals_in(&loading.staged.storage) {
            return Err(LoadError::Exclusive { components });
        }
        Ok(StagedLoad { registry: self, loading })
    }

    /// Reads all of a save into `loading`, in at most `limit` bytes.
    pub(super) fn read<'w, 'de>(
        &'w self,
        loading: Loading<'w>,
        limit: usize,
        save: impl Deserializer<'de>,
    ) -> Result<Loading<'w>, LoadError> {
        let mut reader = Reader { registry: self, loading, watch: Watch::new(limit) };
        let outcome = save.deserialize_struct(SAVE, &FIELDS, &mut reader);
        let Reader { loading, watch, .. } = reader;
        let Err(error) = outcome else { return Ok(loading) };
        let failure = watch.failure.into_inner().unwrap_or_else(|| match &*loading.name {
            "" => LoadError::corrupt(format!("{error}")),
            name => LoadError::corrupt(format!("in `{name}`: {error}")),
        });
        Err(failure.of(loading.owner))
    }
}

struct Reader<'w> {
    registry: &'w SnapshotRegistry,
    loading: Loading<'w>,
    watch: Watch,
}

/// The fields of a save, in the order of [`FIELDS`].
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Field {
    Version,
    Entities,
    Defined,
    Components,
    Resources,
    Events,
    History,
}

impl Field {
    const ALL: [Self; FIELDS.len()] = [
        Self::Version,
        Self::Entities,
        Self::Defined,
        Self::Components,
        Self::Resources,
        Self::Events,
        Self::History,
    ];

    fn missing<E: Error>(self) -> E {
        E::custom(format_args!("the field `{}` must come next", FIELDS[self as usize]))
    }
}

impl<'de> Visitor<'de> for &mut Reader<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved world")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        for field in Field::ALL {
            fields.next_element_seed(Next(self, field))?.ok_or_else(|| field.missing())?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        for field in Field::ALL {
            if fields.next_key()? != Some(field) {
                return Err(field.missing());
            }
            fields.next_value_seed(Next(self, field))?;
        }
        match fields.next_key::<IgnoredAny>()? {
            Some(_) => Err(Error::custom("no field may follow `history`")),
            None => Ok(()),
        }
    }
}

/// Reads one field of the save.
struct Next<'a, 'w>(&'a mut Reader<'w>, Field);

impl<'de> DeserializeSeed<'de> for Next<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, data: D) -> Result<(), D::Error> {
        let Self(reader, field) = self;
        let Reader { registry, loading, watch } = reader;
        loading.name.clear();
        let checked = match field {
            Field::Version => match u32::deserialize(data)? {
                0 => Err(LoadError::corrupt("no save has version 0")),
                VERSION => Ok(()),
                version => Err(LoadError::Newer { version }),
            },
            Field::Entities => loading.spawn(&watch.seed().deserialize(data)?, registry, watch),
            Field::Defined => loading.define(watch.seed().deserialize(data)?, watch),
            Field::Components => {
                return data.deserialize_map(Section(reader, StatePart::Component));
            }
            Field::Resources => return data.deserialize_map(Section(reader, StatePart::Resource)),
            Field::Events => return data.deserialize_map(Section(reader, StatePart::Event)),
            Field::History => loading.remember(watch.seed().deserialize(data)?, watch),
        };
        watch.lift(checked)
    }
}

/// Reads the registered types of one part.
struct Section<'a, 'w>(&'a mut Reader<'w>, StatePart);

impl<'de> Visitor<'de> for Section<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a map from each {}'s name", self.1)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut types: A) -> Result<(), A::Error> {
        let Self(Reader { registry, loading, watch }, part) = self;
        while let Some(name) = types.next_key::<String>()? {
            let entry = registry.entries.get(&name).filter(|entry| entry.part == part);
            let Some(codec) = entry.and_then(|entry| entry.codec.as_deref()) else {
                return watch.lift(Err(LoadError::Unregistered { part, name }));
            };
            watch.lift(ensure(loading.read.insert(name.clone()), "a type is listed twice"))?;
            loading.trial.iter_mut().for_each(|trial| trial.current.clone_from(&name));
            loading.name = name;
            types.next_value_seed(Values { codec, loading, watch })?;
            loading.name.clear();
        }
        Ok(())
    }
}

/// Reads the values of one type.
struct Values<'a, 'w> {
    codec: &'a dyn Codec,
    loading: &'a mut Loading<'w>,
    watch: &'a Watch,
}

impl<'de> DeserializeSeed<'de> for Values<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, data: D) -> Result<(), D::Error> {
        #[cfg(feature = "ron")]
        let mut data = data;
        #[cfg(feature = "ron")]
        if let Some(ron) = super::cast::as_ron(&mut data)
            && let Some(outcome) = self.codec.read_ron(ron, self.loading, self.watch)
        {
            return outcome.map_err(|error| self.failure(error));
        }
        let mut data = <dyn erased_serde::Deserializer<'_>>::erase(data);
        self.codec.read(&mut data, self.loading, self.watch).map_err(|error| self.failure(error))
    }
}

impl Values<'_, '_> {
    /// Keeps the message of `error` aside, since some formats' errors hold none.
    fn failure<E: Error>(&self, error: impl fmt::Display) -> E {
        let failure = LoadError::corrupt(format!("in `{}`: {error}", self.loading.name));
        E::custom(self.watch.failure.borrow_mut().get_or_insert(failure))
    }
}
