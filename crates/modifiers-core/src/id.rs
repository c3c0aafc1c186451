//! Two-byte handles to what a calculator holds, which keep a modifier small.

use alloc::vec::Vec;
use core::num::NonZeroU16;

use crate::DefinitionError;

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $what:literal) => {
        $(#[$doc])*
        ///
        /// Handles count up in order of addition, so two calculators that were set up alike agree.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(transparent))]
        pub struct $name(NonZeroU16);

        impl $name {
            /// How many were added before this one.
            pub const fn index(self) -> usize {
                self.0.get() as usize - 1
            }

            pub(crate) fn push<T>(table: &mut Vec<T>, item: T) -> Result<Self, DefinitionError> {
                let number = u16::try_from(table.len() + 1).ok().and_then(NonZeroU16::new);
                let full = DefinitionError::TooMany { what: $what, limit: u16::MAX.into() };
                let id = Self(number.ok_or(full)?);
                table.push(item);
                Ok(id)
            }
        }
    };
}

handle! {
    /// A group, from [`Calculator::add_group`](crate::Calculator::add_group).
    GroupId, "groups"
}
handle! {
    /// A tag condition, from [`Calculator::add_condition`](crate::Calculator::add_condition).
    ConditionId, "conditions"
}
handle! {
    /// A name and its metadata, from [`Calculator::add_metadata`](crate::Calculator::add_metadata).
    MetadataId, "metadata entries"
}

impl GroupId {
    #[inline]
    pub(crate) fn number(self) -> u16 {
        self.0.get()
    }
}

impl ConditionId {
    #[inline]
    pub(crate) fn number(self) -> u16 {
        self.0.get()
    }
}
