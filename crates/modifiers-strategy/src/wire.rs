//! The saved forms.
//!
//! Text formats get bare values and leave out what is empty. Binary formats get every field and a
//! tag on every value, since they cannot describe themselves.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::ser::{self, SerializeStruct};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    StrategyData, StrategyRegistry, StrategyRepository, StrategyState, StrategyTarget,
    StrategyValue,
};

const NOT_FINITE: &str = "a strategy's value must be a finite number";

#[derive(Serialize, Deserialize)]
#[serde(remote = "StrategyValue")]
enum Tagged {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Arc<str>),
}

impl Serialize for StrategyValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            _ if !self.is_finite() => Err(ser::Error::custom(NOT_FINITE)),
            _ if !serializer.is_human_readable() => Tagged::serialize(self, serializer),
            Self::Bool(flag) => flag.serialize(serializer),
            Self::Int(whole) => whole.serialize(serializer),
            Self::Float(number) => number.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for StrategyValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = if deserializer.is_human_readable() {
            deserializer.deserialize_any(BareValue)?
        } else {
            Tagged::deserialize(deserializer)?
        };
        if value.is_finite() { Ok(value) } else { Err(de::Error::custom(NOT_FINITE)) }
    }
}

struct BareValue;

impl Visitor<'_> for BareValue {
    type Value = StrategyValue;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("true, false, a number, or a text in quotes")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<StrategyValue, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, whole: i64) -> Result<StrategyValue, E> {
        Ok(whole.into())
    }

    fn visit_u64<E: de::Error>(self, whole: u64) -> Result<StrategyValue, E> {
        let too_large = |_| E::custom(format!("{whole} is above the limit of {}", i64::MAX));
        i64::try_from(whole).map(StrategyValue::Int).map_err(too_large)
    }

    fn visit_f64<E>(self, number: f64) -> Result<StrategyValue, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<StrategyValue, E> {
        Ok(text.into())
    }
}

/// Reads an optional field that text formats write without `Some`.
pub(crate) fn bare<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<StrategyValue>, D::Error> {
    if deserializer.is_human_readable() {
        StrategyValue::deserialize(deserializer).map(Some)
    } else {
        Option::deserialize(deserializer)
    }
}

impl Serialize for StrategyData {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = serializer.is_human_readable();
        let optional = [("value", self.value()), ("replacement", self.replacement())];
        let parameters = !text || !self.parameters().is_empty();
        let values = optional.iter().filter(|(_, value)| !text || value.is_some()).count();
        let len = 2 + values + usize::from(parameters);
        let mut fields = serializer.serialize_struct("StrategyData", len)?;
        fields.serialize_field("strategy", self.strategy())?;
        fields.serialize_field("key", self.key())?;
        for (name, value) in optional {
            match value {
                _ if !text => fields.serialize_field(name, &value)?,
                Some(value) => fields.serialize_field(name, value)?,
                None => {}
            }
        }
        if parameters {
            fields.serialize_field("parameters", self.parameters())?;
        }
        fields.end()
    }
}

/// Cannot know which strategies a game registers: see [`StrategyRegistry`] for that check.
impl<'de> Deserialize<'de> for StrategyData {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Arc::deserialize(deserializer).map(Self)
    }
}

impl<'de, T: ?Sized> DeserializeSeed<'de> for &StrategyRegistry<T> {
    type Value = StrategyData;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<StrategyData, D::Error> {
        let data = StrategyData::deserialize(deserializer)?;
        self.validate(&data).map_err(de::Error::custom)?;
        Ok(data)
    }
}

impl Serialize for StrategyState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let lists = self.lists().map(|(key, items)| (key, items.collect::<Vec<_>>()));
        let mut fields = serializer.serialize_struct("StrategyState", 4)?;
        fields.serialize_field("states", &self.states().collect::<BTreeMap<_, _>>())?;
        fields.serialize_field("tags", &self.tags().collect::<Vec<_>>())?;
        fields.serialize_field("lists", &lists.collect::<BTreeMap<_, _>>())?;
        fields.serialize_field("applied", self.repository())?;
        fields.end()
    }
}

#[derive(Default, Deserialize)]
#[serde(rename = "StrategyState", default, deny_unknown_fields)]
struct SavedState {
    #[serde(deserialize_with = "unique_keys")]
    states: BTreeMap<String, StrategyValue>,
    tags: Vec<String>,
    #[serde(deserialize_with = "unique_keys")]
    lists: BTreeMap<String, Vec<StrategyValue>>,
    applied: StrategyRepository,
}

impl<'de> Deserialize<'de> for StrategyState {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedState { states, mut tags, lists, applied } =
            Deserialize::deserialize(deserializer)?;
        // In sorted order every insertion is at the end.
        tags.sort_unstable();
        let state = states.into_iter().fold(Self::new(), |s, (key, v)| s.with_state(&key, v));
        let state = tags.iter().fold(state, |s, tag| s.with_tag(tag));
        let mut state = lists.into_iter().fold(state, |s, (key, items)| s.with_list(&key, items));
        *state.repository_mut() = applied;
        Ok(state)
    }
}

/// A plain map would keep the last of two equal keys in silence.
fn unique_keys<'de, D: Deserializer<'de>, V: Deserialize<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, V>, D::Error> {
    struct Unique<V>(PhantomData<V>);

    impl<'de, V: Deserialize<'de>> Visitor<'de> for Unique<V> {
        type Value = BTreeMap<String, V>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map by name")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Self::Value, A::Error> {
            let mut map = BTreeMap::new();
            while let Some(key) = access.next_key::<String>()? {
                if map.contains_key(&key) {
                    return Err(de::Error::custom(format!("`{key}` is defined twice")));
                }
                map.insert(key, access.next_value()?);
            }
            Ok(map)
        }
    }

    deserializer.deserialize_map(Unique(PhantomData))
}
