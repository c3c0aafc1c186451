//! A [`StatsSave`] through serde: a version, and then the stats in that version's shape.

use core::fmt;

use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{StatsSave, v1};

const NAME: &str = "StatsSave";
const FIELDS: [&str; 2] = ["version", "stats"];

// Both signatures are spelled as a derive spells them, which `public-api.txt` keeps for good.
impl Serialize for StatsSave {
    fn serialize<__S>(&self, serializer: __S) -> Result<__S::Ok, __S::Error>
    where
        __S: Serializer,
    {
        let mut save = serializer.serialize_struct(NAME, FIELDS.len())?;
        save.serialize_field(FIELDS[0], &Self::VERSION)?;
        save.serialize_field(FIELDS[1], &self.stats)?;
        save.end()
    }
}

impl<'de> Deserialize<'de> for StatsSave {
    fn deserialize<__D>(deserializer: __D) -> Result<Self, __D::Error>
    where
        __D: Deserializer<'de>,
    {
        deserializer.deserialize_struct(NAME, &FIELDS, Fields)
    }
}

/// A version that this release reads. As a seed, it reads stats in that version's shape, and
/// migrates them to the newest.
#[derive(Clone, Copy)]
enum Shape {
    V1,
}

impl Shape {
    fn of<E: Error>(version: u32) -> Result<Self, E> {
        match version {
            0 => Err(E::custom("no save has version 0")),
            1 => Ok(Self::V1),
            newer => Err(E::custom(format_args!(
                "the save has version {newer}, which is newer than the {} that this release reads",
                StatsSave::VERSION
            ))),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Shape {
    type Value = StatsSave;

    fn deserialize<D: Deserializer<'de>>(self, data: D) -> Result<StatsSave, D::Error> {
        match self {
            Self::V1 => v1::SavedStats::deserialize(data).map(|stats| StatsSave { stats }),
        }
    }
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Field {
    Version,
    Stats,
}

struct Fields;

impl<'de> Visitor<'de> for Fields {
    type Value = StatsSave;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a save of stats")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<StatsSave, A::Error> {
        let version = fields.next_element()?.ok_or_else(|| Error::missing_field(FIELDS[0]))?;
        fields
            .next_element_seed(Shape::of(version)?)?
            .ok_or_else(|| Error::missing_field(FIELDS[1]))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<StatsSave, A::Error> {
        let (mut shape, mut save) = (None, None);
        while let Some(field) = fields.next_key()? {
            match field {
                Field::Version if shape.is_none() => shape = Some(Shape::of(fields.next_value()?)?),
                // Version 1 may come with its fields in any order, as from a map with sorted keys.
                Field::Stats if save.is_none() => {
                    save = Some(fields.next_value_seed(shape.unwrap_or(Shape::V1))?);
                }
                again => return Err(Error::duplicate_field(FIELDS[again as usize])),
            }
        }
        shape.ok_or_else(|| Error::missing_field(FIELDS[0]))?;
        save.ok_or_else(|| Error::missing_field(FIELDS[1]))
    }
}
