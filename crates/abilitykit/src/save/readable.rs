//! Refuses to write a value that could not be read back: one that nests too deep or, in a format
//! with no field names, one that leaves a field out. It also notices a world's save, for which there
//! is a trial load to find the rest.

use alloc::string::ToString;
use core::cell::Cell;
use core::fmt::Display;

use ecs_core::__private::TrialLoad;
use serde::ser::{self, Error, Serialize, Serializer};

use super::Format;
use super::refusal::Cause;

/// No more than loading allows, which counts from further in.
pub(super) const MAX_DEPTH: u32 = 64;

/// Watches over one save. It keeps the cause of a refusal, which postcard's errors would lose.
pub(super) struct Watch {
    format: Format,
    depth: Cell<u32>,
    refusal: Cell<Option<Cause>>,
    /// Set if the value is a world's save.
    pub(super) trial: Cell<Option<TrialLoad>>,
}

impl Watch {
    pub(super) fn new(format: Format) -> Self {
        Self { format, depth: Cell::new(0), refusal: Cell::new(None), trial: Cell::new(None) }
    }

    /// Why writing stopped with `error`.
    pub(super) fn cause(&self, error: impl Display) -> Cause {
        self.refusal.take().unwrap_or_else(|| Cause::Unfit(error.to_string()))
    }

    #[cold]
    fn refuse<E: Error>(&self, cause: Cause) -> E {
        self.refusal.set(Some(cause));
        E::custom("the value is refused")
    }
}

/// A value, or any of serde's writers, under a watch.
pub(super) struct Readable<'a, T>(pub(super) T, pub(super) &'a Watch);

impl<T: Serialize + ?Sized> Serialize for Readable<'_, &T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let depth = self.1.depth.get();
        if depth == MAX_DEPTH {
            return Err(self.1.refuse(Cause::TooDeep));
        }
        if depth == 1
            && let Some(trial) = TrialLoad::begin(self.0)
        {
            self.1.trial.set(Some(trial));
        }
        self.1.depth.set(depth + 1);
        let result = self.0.serialize(Readable(serializer, self.1));
        self.1.depth.set(depth);
        result
    }
}

macro_rules! leaves {
    ($($method:ident($($name:ident: $type:ty),*))*) => {$(
        fn $method(self $(, $name: $type)*) -> Result<S::Ok, S::Error> {
            self.0.$method($($name),*)
        }
    )*};
}

macro_rules! wrappers {
    ($($method:ident($($name:ident: $type:ty),*))*) => {$(
        fn $method<T>(self, $($name: $type,)* value: &T) -> Result<S::Ok, S::Error>
        where
            T: Serialize + ?Sized,
        {
            self.0.$method($($name,)* &Readable(value, self.1))
        }
    )*};
}

macro_rules! compounds {
    ($($Writer:ident $method:ident($($name:ident: $type:ty),*))*) => {$(
        type $Writer = Readable<'a, S::$Writer>;

        fn $method(self, $($name: $type),*) -> Result<Self::$Writer, S::Error> {
            Ok(Readable(self.0.$method($($name),*)?, self.1))
        }
    )*};
}

type Name = &'static str;

impl<'a, S: Serializer> Serializer for Readable<'a, S> {
    type Ok = S::Ok;
    type Error = S::Error;

    leaves! {
        serialize_i8(v: i8) serialize_i16(v: i16) serialize_i32(v: i32) serialize_i64(v: i64)
        serialize_u8(v: u8) serialize_u16(v: u16) serialize_u32(v: u32) serialize_u64(v: u64)
        serialize_i128(v: i128) serialize_u128(v: u128) serialize_f32(v: f32) serialize_f64(v: f64)
        serialize_bool(v: bool) serialize_char(v: char) serialize_str(v: &str)
        serialize_bytes(v: &[u8]) serialize_none() serialize_unit() serialize_unit_struct(name: Name)
        serialize_unit_variant(name: Name, index: u32, variant: Name)
    }
    wrappers! {
        serialize_some() serialize_newtype_struct(name: Name)
        serialize_newtype_variant(name: Name, index: u32, variant: Name)
    }
    compounds! {
        SerializeSeq serialize_seq(len: Option<usize>)
        SerializeMap serialize_map(len: Option<usize>)
        SerializeTuple serialize_tuple(len: usize)
        SerializeTupleStruct serialize_tuple_struct(name: Name, len: usize)
        SerializeStruct serialize_struct(name: Name, len: usize)
        SerializeTupleVariant serialize_tuple_variant(name: Name, index: u32, variant: Name, len: usize)
        SerializeStructVariant serialize_struct_variant(name: Name, index: u32, variant: Name, len: usize)
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        self.0.collect_str(value)
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }
}

macro_rules! writers {
    ($($Writer:ident $($method:ident($($key:ident)?))* $(, $skip:ident)?;)*) => {$(
        impl<W: ser::$Writer> ser::$Writer for Readable<'_, W> {
            type Ok = W::Ok;
            type Error = W::Error;

            $(fn $method<T>(&mut self, $($key: Name,)? value: &T) -> Result<(), W::Error>
            where
                T: Serialize + ?Sized,
            {
                self.0.$method($($key,)? &Readable(value, self.1))
            })*

            $(fn $skip(&mut self, key: Name) -> Result<(), W::Error> {
                if self.1.format == Format::Ron {
                    return self.0.$skip(key);
                }
                Err(self.1.refuse(Cause::Skipped(key)))
            })?

            fn end(self) -> Result<W::Ok, W::Error> {
                self.0.end()
            }
        }
    )*};
}

writers! {
    SerializeSeq serialize_element();
    SerializeMap serialize_key() serialize_value();
    SerializeTuple serialize_element();
    SerializeTupleStruct serialize_field();
    SerializeTupleVariant serialize_field();
    SerializeStruct serialize_field(key), skip_field;
    SerializeStructVariant serialize_field(key), skip_field;
}
