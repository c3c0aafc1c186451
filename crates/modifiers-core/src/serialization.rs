//! Deserialisation that checks what constructors check, and serialisation of only what would pass.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use core::any::Any;

use serde::de::value::UnitDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::ser::{self, SerializeStruct, SerializeStructVariant};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    ConditionId, DefinitionError, GroupId, GroupRule, MetadataId, Modifier, ModifierKey,
    ModifierOp, ModifierStack, StackKind, TagId, TagRegistry, TagSet,
};

/// Text leaves out the fields that have their default.
impl<M: Serialize + 'static, D: Serialize> Serialize for Modifier<M, D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(&number) = (&self.magnitude as &dyn Any).downcast_ref::<f64>() {
            check_loadable(number, "a magnitude")?;
        }
        macro_rules! fields {
            ($($field:ident if $needed:expr,)*) => {{
                let all = !serializer.is_human_readable();
                let count = 0 $(+ usize::from(all || $needed))*;
                let mut out = serializer.serialize_struct("Modifier", count)?;
                $(if all || $needed {
                    out.serialize_field(stringify!($field), &self.$field)?;
                })*
                out.end()
            }};
        }
        fields! {
            key if true,
            op if true,
            magnitude if true,
            stacks if self.stacks != 1,
            channel if self.channel != 0,
            priority if self.priority != 0,
            source if self.source != 0,
            group if self.group.is_some(),
            condition if self.condition.is_some(),
            metadata if self.metadata.is_some(),
            data if core::any::type_name::<D>() != core::any::type_name::<()>(),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename = "Modifier", deny_unknown_fields)]
#[serde(bound = "M: Deserialize<'de>, D: Deserialize<'de>")]
struct ModifierFields<M, D> {
    key: ModifierKey,
    op: ModifierOp,
    magnitude: M,
    #[serde(default = "one")]
    stacks: u16,
    #[serde(default)]
    channel: i16,
    #[serde(default)]
    priority: i32,
    #[serde(default)]
    source: u32,
    group: Option<GroupId>,
    condition: Option<ConditionId>,
    metadata: Option<MetadataId>,
    #[serde(default, deserialize_with = "present")]
    data: Option<D>,
}

impl<'de, M: Deserialize<'de> + 'static, D: Deserialize<'de>> Deserialize<'de> for Modifier<M, D> {
    fn deserialize<De: Deserializer<'de>>(deserializer: De) -> Result<Self, De::Error> {
        let fields = ModifierFields::<M, D>::deserialize(deserializer)?;
        // Richer magnitudes check their own numbers.
        if let Some(&number) = (&fields.magnitude as &dyn Any).downcast_ref::<f64>() {
            check_finite(number, "a magnitude")?;
        }
        let absent = || D::deserialize(UnitDeserializer::<De::Error>::new()).ok();
        let data = fields.data.or_else(absent).ok_or_else(|| Error::missing_field("data"))?;
        let ModifierFields {
            stacks, channel, priority, source, group, condition, metadata, ..
        } = fields;
        let plain = Modifier::new(fields.key, fields.op, fields.magnitude).with_data(data);
        Ok(Self { stacks, channel, priority, source, group, condition, metadata, ..plain })
    }
}

#[derive(Deserialize)]
#[serde(rename = "ModifierStack", deny_unknown_fields)]
#[serde(bound = "M: Deserialize<'de> + 'static, D: Deserialize<'de>")]
struct StackFields<M, D> {
    kind: StackKind,
    max: usize,
    #[serde(default)]
    layers: Vec<Modifier<M, D>>,
}

impl<'de, M: Deserialize<'de> + 'static, D: Deserialize<'de>> Deserialize<'de>
    for ModifierStack<M, D>
{
    fn deserialize<De: Deserializer<'de>>(deserializer: De) -> Result<Self, De::Error> {
        let StackFields { kind, max, layers } = StackFields::deserialize(deserializer)?;
        if layers.len() > max {
            return Err(Error::custom(DefinitionError::TooMany { what: "layers", limit: max }));
        }
        let mut sources = BTreeSet::new();
        if kind == StackKind::Exclusive
            && let Some(Modifier { source, .. }) =
                layers.iter().find(|layer| !sources.insert(layer.source))
        {
            return Err(Error::custom(format_args!(
                "an exclusive stack has source {source} twice"
            )));
        }
        Ok(Self { kind, max, layers })
    }
}

#[derive(Deserialize)]
#[serde(rename = "GroupRule", deny_unknown_fields)]
enum GroupFields {
    Highest,
    Lowest,
    Capped {
        #[serde(default = "negative_infinity")]
        min: f64,
        #[serde(default = "infinity")]
        max: f64,
    },
    Ranked(Vec<f64>),
}

/// Text leaves out the open end of a cap, since JSON has no infinity.
impl Serialize for GroupRule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const NAME: &str = "GroupRule";
        self.validate().map_err(ser::Error::custom)?;
        match self {
            Self::Highest => serializer.serialize_unit_variant(NAME, 0, "Highest"),
            Self::Lowest => serializer.serialize_unit_variant(NAME, 1, "Lowest"),
            Self::Capped { min, max } => {
                let all = !serializer.is_human_readable();
                let ends = [("min", min), ("max", max)].into_iter();
                let mut ends = ends.filter(|(_, end)| all || end.is_finite());
                let count = ends.clone().count();
                let mut out = serializer.serialize_struct_variant(NAME, 2, "Capped", count)?;
                ends.try_for_each(|(name, end)| out.serialize_field(name, end))?;
                out.end()
            }
            Self::Ranked(weights) => {
                serializer.serialize_newtype_variant(NAME, 3, "Ranked", weights)
            }
        }
    }
}

impl<'de> Deserialize<'de> for GroupRule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rule = match GroupFields::deserialize(deserializer)? {
            GroupFields::Highest => Self::Highest,
            GroupFields::Lowest => Self::Lowest,
            GroupFields::Capped { min, max } => Self::Capped { min, max },
            GroupFields::Ranked(weights) => Self::Ranked(weights),
        };
        rule.validate().map_err(Error::custom)?;
        Ok(rule)
    }
}

/// A registry is its names, in order of id.
impl Serialize for TagRegistry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.names())
    }
}

impl<'de> Deserialize<'de> for TagRegistry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut registry = Self::new();
        for (index, name) in Vec::<String>::deserialize(deserializer)?.iter().enumerate() {
            if usize::from(registry.register(name).map_err(Error::custom)?.0) != index {
                return Err(Error::custom(format_args!(
                    "the tag {name:?} must be listed once, after its parent"
                )));
            }
        }
        Ok(registry)
    }
}

impl Serialize for TagSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Binary formats need the length first.
        self.iter().collect::<Vec<_>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for TagSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::<TagId>::deserialize(deserializer)?.into_iter().collect())
    }
}

/// A level or a time.
pub(crate) mod finite {
    use super::*;

    const WHAT: &str = "a level or time";

    pub(crate) fn serialize<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
        check_loadable(*number, WHAT)?.serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
        check_finite(f64::deserialize(deserializer)?, WHAT)
    }
}

/// A bound that is not finite is no bound, and is written as none.
pub(crate) mod bound {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(
        bound: &Option<f64>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        bound.filter(|bound| bound.is_finite()).serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<f64>, D::Error> {
        Option::deserialize(deserializer)?.map(|bound| check_finite(bound, "a bound")).transpose()
    }
}

/// A context's attribute values.
pub(crate) mod attributes {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(
        values: &BTreeMap<ModifierKey, f64>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        values.values().try_for_each(|&value| check_loadable(value, "an attribute").map(drop))?;
        values.serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<BTreeMap<ModifierKey, f64>, D::Error> {
        struct Attributes;

        impl<'de> Visitor<'de> for Attributes {
            type Value = BTreeMap<ModifierKey, f64>;

            fn expecting(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str("a map from keys to numbers")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut values = BTreeMap::new();
                while let Some((key, value)) = map.next_entry()? {
                    if values.insert(key, check_finite(value, "an attribute")?).is_some() {
                        return Err(Error::custom(format_args!(
                            "the attribute {key} is given twice"
                        )));
                    }
                }
                Ok(values)
            }
        }

        deserializer.deserialize_map(Attributes)
    }
}

/// Refuses to write what could not be read back.
fn check_loadable<E: ser::Error>(number: f64, what: &'static str) -> Result<f64, E> {
    if number.is_finite() { Ok(number) } else { Err(E::custom(DefinitionError::NotFinite(what))) }
}

fn check_finite<E: Error>(number: f64, what: &'static str) -> Result<f64, E> {
    if number.is_finite() { Ok(number) } else { Err(E::custom(DefinitionError::NotFinite(what))) }
}

fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

fn one() -> u16 {
    1
}

fn infinity() -> f64 {
    f64::INFINITY
}

fn negative_infinity() -> f64 {
    f64::NEG_INFINITY
}
