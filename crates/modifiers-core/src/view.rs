//! What the calculator reads of a modifier, however it is stored.

use core::borrow::Borrow;
use core::marker::PhantomData;
use core::ops::Deref;

use crate::{ConditionId, GroupId, MetadataId, Modifier, ModifierOp};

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

    /// Lets `Modifier` answer four questions with one comparison. No other crate can name the
    /// argument, so none can call or override this.
    #[doc(hidden)]
    #[inline]
    fn is_bare(&self, _: Sealed) -> bool {
        (self.stacks() == 1)
            & (self.channel() == 0)
            & self.group().is_none()
            & self.condition().is_none()
    }
}

/// Keeps a method of a public trait to this crate.
#[derive(Debug)]
pub struct Sealed;

/// Forwards each method to what `self` points at.
macro_rules! forward {
    () => {
        forward! {
            op -> ModifierOp, magnitude -> &Self::Magnitude, stacks -> u32, channel -> i32,
            priority -> i32, group -> Option<GroupId>, condition -> Option<ConditionId>,
            source -> u32, metadata -> Option<MetadataId>
        }

        #[inline]
        fn is_bare(&self, sealed: Sealed) -> bool {
            (**self).is_bare(sealed)
        }
    };
    ($($method:ident -> $type:ty),+) => {$(
        #[inline]
        fn $method(&self) -> $type {
            (**self).$method()
        }
    )+};
}

impl<V: ModifierView + ?Sized> ModifierView for &V {
    type Magnitude = V::Magnitude;

    forward!();
}

/// Views anything that borrows as a modifier.
pub(crate) struct Borrowed<B, M>(B, PhantomData<M>);

impl<B, M> Borrowed<B, M> {
    pub(crate) fn new(modifier: B) -> Self {
        Self(modifier, PhantomData)
    }
}

impl<B: Borrow<Modifier<M>>, M> Deref for Borrowed<B, M> {
    type Target = Modifier<M>;

    fn deref(&self) -> &Modifier<M> {
        self.0.borrow()
    }
}

impl<B: Borrow<Modifier<M>>, M> ModifierView for Borrowed<B, M> {
    type Magnitude = M;

    forward!();
}
