//! Stands between a format and a type that is being loaded, to remap every handle in it and to
//! bound its memory and depth, whatever the type.

use alloc::string::String;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::fmt;
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::LoadError;
use super::entity::HANDLE;
use crate::Entity;

/// How deep the values of a save may nest.
const MAX_DEPTH: u32 = 64;

/// What an element of no size is charged, so that a long list of them ends soon.
const EMPTY_ELEMENT: usize = 256;

/// The state that all guards of one load share.
#[derive(Debug)]
pub(in crate::snapshot) struct Watch {
    pub(super) limit: usize,
    spent: Cell<usize>,
    depth: Cell<u32>,
    /// In a merge, each saved entity with its new handle, in order.
    pub(super) handles: Option<Vec<(Entity, Entity)>>,
    /// The cause behind the error that the format is carrying.
    pub(super) failure: RefCell<Option<LoadError>>,
}

impl Watch {
    pub(super) fn new(limit: usize) -> Self {
        Self { limit, spent: 0.into(), depth: 0.into(), handles: None, failure: None.into() }
    }

    /// Counts memory against the limit.
    pub(super) fn charge(&self, bytes: usize) -> Result<(), LoadError> {
        self.spent.update(|spent| spent.saturating_add(bytes));
        if self.spent.get() > self.limit {
            return Err(LoadError::TooLarge { limit: self.limit });
        }
        Ok(())
    }

    /// Keeps the cause of a failure, which the format's own error may not be able to hold.
    pub(super) fn lift<T, E: Error>(&self, result: Result<T, LoadError>) -> Result<T, E> {
        result.map_err(|failure| E::custom(self.failure.borrow_mut().get_or_insert(failure)))
    }

    /// The handle that a saved one has after the load.
    pub(super) fn remap(&self, saved: Entity) -> Entity {
        let Some(handles) = &self.handles else { return saved };
        match handles.binary_search_by_key(&saved, |&(saved, _)| saved) {
            Ok(at) => handles[at].1,
            // No slot lies this high, and dead handles that differed still do.
            Err(_) => Entity::new(saved.slot() | 1 << 31, saved.counter()),
        }
    }

    /// A seed that reads a `T` under this watch.
    pub(super) fn seed<T>(&self) -> Guard<'_, PhantomData<T>> {
        self.guard(PhantomData)
    }

    fn guard<T>(&self, inner: T) -> Guard<'_, T> {
        Guard { watch: self, inner }
    }

    fn nested<T, E: Error>(&self, read: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        if self.depth.get() == MAX_DEPTH {
            let cause = alloc::format!("a value nests more than {MAX_DEPTH} deep");
            return self.lift(Err(LoadError::corrupt(cause)));
        }
        self.depth.update(|depth| depth + 1);
        let result = read();
        self.depth.update(|depth| depth - 1);
        result
    }
}

/// Any of serde's readers, passing on to the next under the same watch.
pub(super) struct Guard<'w, T> {
    watch: &'w Watch,
    inner: T,
}

/// A visitor or an access. Only those of lists and maps are `GROWING`: a struct's fields were
/// charged with the struct.
struct Parts<'w, T, const GROWING: bool>(Guard<'w, T>);

impl<T, const GROWING: bool> Parts<'_, T, GROWING> {
    /// Collections double as they grow.
    fn admit<V, E: Error>(&self) -> Result<(), E> {
        let bytes = if size_of::<V>() == 0 { EMPTY_ELEMENT } else { 2 * size_of::<V>() };
        self.0.watch.lift(self.0.watch.charge(if GROWING { bytes } else { 0 }))
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Guard<'_, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, inner: D) -> Result<S::Value, D::Error> {
        self.watch.nested(|| self.inner.deserialize(self.watch.guard(inner)))
    }
}

macro_rules! requests {
    ($growing:literal: $($method:ident($($name:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($name: $type,)* visitor: V) -> Result<V::Value, Self::Error> {
            self.inner.$method($($name,)* Parts::<_, $growing>(self.watch.guard(visitor)))
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Guard<'_, D> {
    type Error = D::Error;

    requests! { true: deserialize_any() deserialize_seq() deserialize_map() deserialize_ignored_any() }
    requests! { false:
        deserialize_bool() deserialize_char() deserialize_f32() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf()
        deserialize_option() deserialize_unit() deserialize_identifier()
        deserialize_unit_struct(name: &'static str)
        deserialize_tuple(len: usize)
        deserialize_tuple_struct(name: &'static str, len: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        if name == HANDLE {
            return visitor.visit_u64(self.watch.remap(Entity::deserialize(self.inner)?).to_bits());
        }
        self.inner.deserialize_newtype_struct(name, Parts::<_, false>(self.watch.guard(visitor)))
    }

    fn is_human_readable(&self) -> bool {
        self.inner.is_human_readable()
    }
}

macro_rules! visits {
    ($($method:ident($($value:ident: $type:ty $(, $len:ident)?)?))*) => {$(
        fn $method<E: Error>(self $(, $value: $type)?) -> Result<V::Value, E> {
            $($(self.0.watch.lift(self.0.watch.charge($value.$len()))?;)?)?
            self.0.inner.$method($($value)?)
        }
    )*};
}

impl<'de, V: Visitor<'de>, const GROWING: bool> Visitor<'de> for Parts<'_, V, GROWING> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.inner.expecting(f)
    }

    visits! {
        visit_none() visit_unit()
        visit_bool(v: bool) visit_char(v: char) visit_f32(v: f32) visit_f64(v: f64)
        visit_i8(v: i8) visit_i16(v: i16) visit_i32(v: i32) visit_i64(v: i64) visit_i128(v: i128)
        visit_u8(v: u8) visit_u16(v: u16) visit_u32(v: u32) visit_u64(v: u64) visit_u128(v: u128)
        visit_str(v: &str, len) visit_borrowed_str(v: &'de str, len) visit_string(v: String, len)
        visit_bytes(v: &[u8], len) visit_borrowed_bytes(v: &'de [u8], len)
        visit_byte_buf(v: Vec<u8>, len)
    }

    fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<V::Value, D::Error> {
        let Guard { watch, inner: visitor } = self.0;
        watch.nested(|| visitor.visit_some(watch.guard(inner)))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<V::Value, D::Error> {
        let Guard { watch, inner: visitor } = self.0;
        watch.nested(|| visitor.visit_newtype_struct(watch.guard(inner)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        self.0.inner.visit_seq(Parts::<_, GROWING>(self.0.watch.guard(access)))
    }

    fn visit_map<A: MapAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        self.0.inner.visit_map(Parts::<_, GROWING>(self.0.watch.guard(access)))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        self.0.inner.visit_enum(self.0.watch.guard(access))
    }
}

// Neither access gives a size hint, so no length in a file is believed before its elements are read.
impl<'de, A: SeqAccess<'de>, const GROWING: bool> SeqAccess<'de> for Parts<'_, A, GROWING> {
    type Error = A::Error;

    fn next_element_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error>
    where
        S: DeserializeSeed<'de>,
    {
        let element = self.0.inner.next_element_seed(self.0.watch.guard(seed))?;
        element.map(|element| self.admit::<S::Value, _>().map(|()| element)).transpose()
    }
}

impl<'de, A: MapAccess<'de>, const GROWING: bool> MapAccess<'de> for Parts<'_, A, GROWING> {
    type Error = A::Error;

    fn next_key_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error>
    where
        S: DeserializeSeed<'de>,
    {
        self.0
            .inner
            .next_key_seed(self.0.watch.guard(seed))?
            .map_or(Ok(None), |key| self.admit::<S::Value, _>().map(|()| Some(key)))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.admit::<S::Value, _>()?;
        self.0.inner.next_value_seed(self.0.watch.guard(seed))
    }
}

impl<'de, 'w, A: EnumAccess<'de>> EnumAccess<'de> for Guard<'w, A> {
    type Error = A::Error;
    type Variant = Guard<'w, A::Variant>;

    fn variant_seed<S>(self, seed: S) -> Result<(S::Value, Self::Variant), A::Error>
    where
        S: DeserializeSeed<'de>,
    {
        let (value, variant) = self.inner.variant_seed(seed)?;
        Ok((value, self.watch.guard(variant)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Guard<'_, A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.inner.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.newtype_variant_seed(self.watch.guard(seed))
    }

    requests! { false: tuple_variant(len: usize) struct_variant(fields: &'static [&'static str]) }
}
