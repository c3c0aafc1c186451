//! The number that a stored value starts with.

/// Stands for version `N`, and is read back from no other number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Version<const N: u32>;

/// Refuses a version that is not among those from 1 to `newest`.
#[cfg(feature = "serde")]
pub(crate) fn check<E: serde::de::Error>(version: u32, newest: u32) -> Result<u32, E> {
    match version {
        0 => Err(E::custom("no save has version 0")),
        _ if version <= newest => Ok(version),
        _ => Err(E::custom(format_args!(
            "the save has version {version}, which is newer than the {newest} that this release reads"
        ))),
    }
}

#[cfg(feature = "serde")]
impl<const N: u32> serde::Serialize for Version<N> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(N)
    }
}

#[cfg(feature = "serde")]
impl<'de, const N: u32> serde::Deserialize<'de> for Version<N> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        check(u32::deserialize(deserializer)?, N).map(|_| Self)
    }
}
