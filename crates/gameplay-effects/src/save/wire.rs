//! Writes a save in the oldest version that can hold it, and reads every version.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::v1::{Departed, SavedActor};
use super::v2::Combat;
use super::{EffectsSave, SavedEvent};
use crate::version;

const FIELDS: &[&str] =
    &["version", "now", "next_order", "ids", "actors", "departed", "events", "combat"];

// Both signatures are spelled as a derive spells them, which `public-api.txt` keeps for good.
impl<Id> Serialize for EffectsSave<Id>
where
    Id: Serialize,
{
    fn serialize<__S>(&self, serializer: __S) -> Result<__S::Ok, __S::Error>
    where
        __S: Serializer,
    {
        let Self { now, next_order, ids, actors, departed, events, combat } = self;
        let (version, count) = if combat.is_some() { (2_u32, 8) } else { (1, 7) };
        let mut fields = serializer.serialize_struct("EffectsSave", count)?;
        fields.serialize_field("version", &version)?;
        fields.serialize_field("now", now)?;
        fields.serialize_field("next_order", next_order)?;
        fields.serialize_field("ids", ids)?;
        fields.serialize_field("actors", actors)?;
        fields.serialize_field("departed", departed)?;
        fields.serialize_field("events", events)?;
        combat.iter().try_for_each(|combat| fields.serialize_field("combat", combat))?;
        fields.end()
    }
}

impl<'de, Id> Deserialize<'de> for EffectsSave<Id>
where
    Id: Deserialize<'de>,
{
    fn deserialize<__D>(deserializer: __D) -> Result<Self, __D::Error>
    where
        __D: Deserializer<'de>,
    {
        deserializer.deserialize_struct("EffectsSave", FIELDS, AnyVersion(PhantomData))
    }
}

struct AnyVersion<Id>(PhantomData<Id>);

/// A version that this release reads. A newer one fails before the fields after it can confuse.
struct Known(u32);

impl<'de> Deserialize<'de> for Known {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        version::check(u32::deserialize(deserializer)?, EffectsSave::<()>::VERSION).map(Self)
    }
}

/// A save in a format that names its fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Named<Id> {
    version: Known,
    now: u64,
    next_order: u64,
    ids: Vec<Id>,
    actors: Vec<SavedActor>,
    departed: Vec<Departed<Id>>,
    events: Vec<SavedEvent<Id>>,
    #[serde(default, deserialize_with = "present")]
    combat: Option<Combat>,
}

fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Combat>, D::Error> {
    Combat::deserialize(deserializer).map(Some)
}

impl<'de, Id: Deserialize<'de>> Visitor<'de> for AnyVersion<Id> {
    type Value = EffectsSave<Id>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("struct EffectsSave")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        let Named { version, now, next_order, ids, actors, departed, events, combat } =
            Named::deserialize(MapAccessDeserializer::new(map))?;
        match (version.0, &combat) {
            (1, Some(_)) => Err(Error::unknown_field("combat", &FIELDS[..7])),
            (2, None) => Err(Error::missing_field("combat")),
            _ => Ok(EffectsSave { now, next_order, ids, actors, departed, events, combat }),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(
            fields: &mut A,
        ) -> Result<T, A::Error> {
            fields.next_element()?.ok_or_else(|| Error::custom("the save ends too early"))
        }
        let (Known(version), fields) = (next(&mut fields)?, &mut fields);
        Ok(EffectsSave {
            now: next(fields)?,
            next_order: next(fields)?,
            ids: next(fields)?,
            actors: next(fields)?,
            departed: next(fields)?,
            events: next(fields)?,
            combat: (version >= 2).then(|| next(fields)).transpose()?,
        })
    }
}
