//! Hashing a value through its `Serialize`, which covers floats and is the same on every platform.

use alloc::string::{String, ToString};
use core::fmt::Display;
use core::hash::Hasher;

use serde::{Serialize, Serializer, ser};

use crate::StateHasher;

pub(super) fn hash_serialized<T: Serialize>(
    value: &T,
    hasher: &mut StateHasher,
) -> Result<(), String> {
    value.serialize(Feed(hasher)).map_err(|Refusal(cause)| cause)
}

/// Feeds values, and no names. Whatever varies in length is delimited.
struct Feed<'a>(&'a mut StateHasher);

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Refusal(String);

impl ser::Error for Refusal {
    fn custom<T: Display>(cause: T) -> Self {
        Self(cause.to_string())
    }
}

type Fed = Result<(), Refusal>;

macro_rules! scalars {
    ($($method:ident($type:ty) $write:ident;)*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Fed {
            self.0.$write(value.into());
            Ok(())
        }
    )*};
}

impl Serializer for Feed<'_> {
    type Ok = ();
    type Error = Refusal;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    scalars! {
        serialize_bool(bool) write_u8;
        serialize_i8(i8) write_i8;
        serialize_i16(i16) write_i16;
        serialize_i32(i32) write_i32;
        serialize_i64(i64) write_i64;
        serialize_i128(i128) write_i128;
        serialize_u8(u8) write_u8;
        serialize_u16(u16) write_u16;
        serialize_u32(u32) write_u32;
        serialize_u64(u64) write_u64;
        serialize_u128(u128) write_u128;
        serialize_f32(f32) write_f32;
        serialize_f64(f64) write_f64;
        serialize_char(char) write_u32;
        serialize_bytes(&[u8]) write_counted;
    }

    fn serialize_str(self, value: &str) -> Fed {
        self.serialize_bytes(value.as_bytes())
    }

    fn serialize_none(self) -> Fed {
        self.serialize_u8(0)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Fed {
        self.0.write_u8(1);
        value.serialize(self)
    }

    fn serialize_unit(self) -> Fed {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> Fed {
        Ok(())
    }

    fn serialize_unit_variant(self, _: &str, index: u32, _: &str) -> Fed {
        self.serialize_u32(index)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Fed {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T>(self, _: &str, index: u32, _: &str, value: &T) -> Fed
    where
        T: Serialize + ?Sized,
    {
        self.0.write_u32(index);
        value.serialize(self)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Refusal> {
        Ok(self)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Refusal> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, Refusal> {
        Ok(self)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        index: u32,
        _: &str,
        _: usize,
    ) -> Result<Self, Refusal> {
        self.0.write_u32(index);
        Ok(self)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, Refusal> {
        Ok(self)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, Refusal> {
        Ok(self)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        index: u32,
        _: &str,
        _: usize,
    ) -> Result<Self, Refusal> {
        self.0.write_u32(index);
        Ok(self)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// With `delimited`, a 1 comes before each part and a 0 after the last.
macro_rules! compounds {
    ($($Trait:ident, delimited: $delimited:literal, $($method:ident($($key:ty)?)),*;)*) => {$(
        impl ser::$Trait for Feed<'_> {
            type Ok = ();
            type Error = Refusal;

            $(
                #[inline]
                fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Fed {
                    if $delimited {
                        self.0.write_u8(1);
                    }
                    value.serialize(Feed(self.0))
                }

                $(
                    fn skip_field(&mut self, name: $key) -> Fed {
                        Feed(self.0).serialize_str(name)
                    }
                )?
            )*

            #[inline]
            fn end(self) -> Fed {
                if $delimited { self.serialize_u8(0) } else { Ok(()) }
            }
        }
    )*};
}

compounds! {
    SerializeSeq, delimited: true, serialize_element();
    SerializeMap, delimited: true, serialize_key(), serialize_value();
    SerializeTuple, delimited: false, serialize_element();
    SerializeTupleStruct, delimited: false, serialize_field();
    SerializeTupleVariant, delimited: false, serialize_field();
    SerializeStruct, delimited: false, serialize_field(&'static str);
    SerializeStructVariant, delimited: false, serialize_field(&'static str);
}
