//! All that serde shows of a value, as one number, to tell whether a save gives the value back.
//!
//! Unlike a state hash, it covers the names of variants and fields and the types of numbers, since
//! those are what a format can lose. And it ignores the order within lists and maps, which no format
//! changes, but which differs between two equal hash maps.

use core::fmt::Display;
use core::hash::{Hash, Hasher};

use serde::{Serialize, Serializer, ser};

use crate::StateHasher;
use crate::snapshot::fast_hash::mix;

/// A number that two values share if serde shows the same of them, and they are the same variant of
/// `T`, which serde does not show of an untagged enum.
pub fn fingerprint<T: Serialize>(value: &T) -> u64 {
    let mut variant = StateHasher::new();
    core::mem::discriminant(value).hash(&mut variant);
    // A value that refuses to be shown is the same only as another that does.
    variant.finish() ^ value.serialize(Printer).unwrap_or(0)
}

struct Printer;

#[derive(Debug, thiserror::Error)]
#[error("the value cannot be serialized")]
struct Refusal;

impl ser::Error for Refusal {
    fn custom<T: Display>(_: T) -> Self {
        Self
    }
}

type Print = Result<u64, Refusal>;
type Name = &'static str;

fn join(first: u64, second: u64) -> u64 {
    mix(mix(first) ^ second)
}

/// FNV-1a, which is quick for the short names that make up most of the input.
fn bytes(bytes: impl AsRef<[u8]>) -> u64 {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.as_ref().iter().fold(0xcbf2_9ce4_8422_2325, step)
}

macro_rules! leaves {
    ($($method:ident($($name:tt: $type:ty),*) $print:expr;)*) => {$(
        fn $method(self $(, $name: $type)*) -> Print {
            Ok($print)
        }
    )*};
}

macro_rules! integers {
    ($($method:ident($type:ty))*) => {$(
        fn $method(self, number: $type) -> Print {
            Ok(join(bytes(stringify!($type)), bytes(number.to_le_bytes())))
        }
    )*};
}

macro_rules! compounds {
    ($($Writer:ident $method:ident($($name:tt: $type:ty),*) $label:expr;)*) => {$(
        type $Writer = Parts;

        fn $method(self, $($name: $type),*) -> Result<Parts, Refusal> {
            Ok(Parts { sum: bytes($label), key: 0 })
        }
    )*};
}

impl Serializer for Printer {
    type Ok = u64;
    type Error = Refusal;

    integers! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
    }
    leaves! {
        serialize_bool(value: bool) join(bytes("bool"), value.into());
        serialize_char(value: char) join(bytes("char"), value.into());
        // Text keeps neither the sign nor the payload of a NaN.
        serialize_f32(value: f32) join(32, if value.is_nan() { 1 << 32 } else { value.to_bits().into() });
        serialize_f64(value: f64) join(64, if value.is_nan() { u64::MAX } else { value.to_bits() });
        serialize_str(value: &str) join(bytes("str"), bytes(value));
        serialize_bytes(value: &[u8]) join(bytes("bytes"), bytes(value));
        serialize_none() bytes("none");
        serialize_unit() bytes("unit");
        serialize_unit_struct(name: Name) bytes(name);
        serialize_unit_variant(name: Name, _: u32, variant: Name) join(bytes(name), bytes(variant));
    }
    compounds! {
        SerializeSeq serialize_seq(_: Option<usize>) "list";
        SerializeMap serialize_map(_: Option<usize>) "map";
        SerializeTuple serialize_tuple(_: usize) "tuple";
        SerializeTupleStruct serialize_tuple_struct(name: Name, _: usize) name;
        SerializeStruct serialize_struct(name: Name, _: usize) name;
        SerializeTupleVariant serialize_tuple_variant(_: Name, _: u32, variant: Name, _: usize) variant;
        SerializeStructVariant serialize_struct_variant(_: Name, _: u32, variant: Name, _: usize) variant;
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Print {
        self.serialize_newtype_struct("Some", value)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Name, value: &T) -> Print {
        Ok(join(bytes(name), value.serialize(self)?))
    }

    fn serialize_newtype_variant<T>(self, _: Name, _: u32, variant: Name, value: &T) -> Print
    where
        T: Serialize + ?Sized,
    {
        self.serialize_newtype_struct(variant, value)
    }

    /// A type's compact form is its exact one, where the two differ.
    fn is_human_readable(&self) -> bool {
        false
    }
}

/// The sum over a compound's parts, each joined to its key: a name, a position or a map's key.
struct Parts {
    sum: u64,
    key: u64,
}

impl Parts {
    fn add<T: Serialize + ?Sized>(&mut self, key: u64, value: &T) -> Result<(), Refusal> {
        self.sum = self.sum.wrapping_add(join(key, value.serialize(Printer)?));
        Ok(())
    }

    fn next_position(&mut self) -> u64 {
        self.key += 1;
        self.key
    }
}

macro_rules! writers {
    ($($Writer:ident $method:ident($this:ident $(, $name:ident)?) $key:expr;)*) => {$(
        impl ser::$Writer for Parts {
            type Ok = u64;
            type Error = Refusal;

            fn $method<T>(&mut $this, $($name: Name,)? value: &T) -> Result<(), Refusal>
            where
                T: Serialize + ?Sized,
            {
                let key = $key;
                $this.add(key, value)
            }

            fn end(self) -> Print {
                Ok(self.sum)
            }
        }
    )*};
}

writers! {
    SerializeSeq serialize_element(self) 0;
    SerializeTuple serialize_element(self) self.next_position();
    SerializeTupleStruct serialize_field(self) self.next_position();
    SerializeTupleVariant serialize_field(self) self.next_position();
    SerializeStruct serialize_field(self, name) bytes(name);
    SerializeStructVariant serialize_field(self, name) bytes(name);
}

impl ser::SerializeMap for Parts {
    type Ok = u64;
    type Error = Refusal;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Refusal> {
        self.key = key.serialize(Printer)?;
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Refusal> {
        self.add(self.key, value)
    }

    fn end(self) -> Print {
        Ok(self.sum)
    }
}
