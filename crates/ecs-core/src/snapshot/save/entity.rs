//! Handles through serde.

use core::fmt;

use serde::de::{Error, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Entity;

/// The name of the newtype by which a load knows a handle inside any other value.
pub(super) const HANDLE: &str = "EcsEntity";

/// A newtype around text such as `7v0` or, in a binary format, around the index and the generation.
impl Serialize for Entity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_newtype_struct(HANDLE, &format_args!("{self}"))
        } else {
            serializer.serialize_newtype_struct(HANDLE, &(self.index(), self.generation()))
        }
    }
}

impl<'de> Deserialize<'de> for Entity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(HANDLE, Handle)
    }
}

struct Handle;

impl Handle {
    fn of<E: Error>(self, index: u32, generation: u32) -> Result<Entity, E> {
        self.visit_u64(u64::from(generation) << 32 | u64::from(index))
    }
}

impl<'de> Visitor<'de> for Handle {
    type Value = Entity;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an entity, such as 7v0")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Entity, D::Error> {
        if inner.is_human_readable() {
            return inner.deserialize_str(self);
        }
        let (index, generation) = Deserialize::deserialize(inner)?;
        self.of(index, generation)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Entity, E> {
        match text.split_once('v').map(|(index, generation)| (index.parse(), generation.parse())) {
            Some((Ok(index), Ok(generation))) => self.of(index, generation),
            _ => Err(E::invalid_value(Unexpected::Str(text), &self)),
        }
    }

    /// This is also how a load hands over a handle that it has remapped.
    fn visit_u64<E: Error>(self, bits: u64) -> Result<Entity, E> {
        Entity::from_bits(bits).ok_or_else(|| E::invalid_value(Unexpected::Unsigned(bits), &self))
    }
}
