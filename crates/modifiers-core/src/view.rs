//! What the calculator reads of a modifier, however it is stored.

use crate::{ConditionId, GroupId, MetadataId, ModifierOp};

/// What the calculator reads of a modifier.
///
/// [`Modifier`](crate::Modifier) implements it. Implement it for your own type to calculate
/// straight from your own storage; the methods that you leave alone cost nothing.
pub trait ModifierView {
    /// Its size: `f64`, or any other [`Magnitude`](crate::Magnitude).
    type Magnitude: ?Sized;

    /// How it changes the value.
    fn op(&self) -> ModifierOp;

    /// The size of one stack.
    fn magnitude(&self) -> &Self::Magnitude;

    /// How many copies it stands for. With 0 it is switched off.
    fn stacks(&self) -> u32 {
        1
    }

    /// Its channel. Channels run in rising order.
    fn channel(&self) -> i32 {
        0
    }

    /// Among overrides the highest priority wins, then the latest in the list.
    fn priority(&self) -> i32 {
        0
    }

    /// The group that reduces it with its like.
    fn group(&self) -> Option<GroupId> {
        None
    }

    /// The tags that it needs in order to count.
    fn condition(&self) -> Option<ConditionId> {
        None
    }

    /// Who or what it came from, for a recorder.
    fn source(&self) -> u32 {
        0
    }

    /// Its name and metadata, for a recorder.
    fn metadata(&self) -> Option<MetadataId> {
        None
    }
}

/// Forwards each method, so that a list of references reads like a list of values.
macro_rules! forward {
    ($($method:ident -> $type:ty),*) => {$(
        #[inline]
        fn $method(&self) -> $type {
            V::$method(self)
        }
    )*};
}

impl<V: ModifierView + ?Sized> ModifierView for &V {
    type Magnitude = V::Magnitude;

    forward! {
        op -> ModifierOp, magnitude -> &V::Magnitude, stacks -> u32, channel -> i32,
        priority -> i32, group -> Option<GroupId>, condition -> Option<ConditionId>,
        source -> u32, metadata -> Option<MetadataId>
    }
}
