//! Recognises a type among the generic arguments that serde passes around.
//!
//! Those need not be `'static`, so `Any` cannot do it. `typeid` compares types apart from their
//! lifetimes, and each cast here says why the lifetimes are right.

#![allow(unsafe_code, reason = "it casts references whose types it has compared")]

use core::any::TypeId;
use core::ptr;

use super::TrialLoad;

#[inline]
pub(super) fn as_trial<T: ?Sized>(value: &T) -> Option<&TrialLoad> {
    // SAFETY: `TrialLoad` has no lifetime, so `T` is that very type.
    (typeid::of::<T>() == TypeId::of::<TrialLoad>())
        .then(|| unsafe { &*ptr::from_ref(value).cast() })
}

#[cfg(feature = "ron")]
pub(super) fn as_ron<'a, 'de, D: serde::Deserializer<'de>>(
    data: &'a mut D,
) -> Option<&'a mut ron::Deserializer<'de>> {
    if typeid::of::<D>() != TypeId::of::<&mut ron::Deserializer<'_>>() {
        return None;
    }
    // SAFETY: `D` is `&'x mut ron::Deserializer<'y>`. That is a `Deserializer<'de>` only where `'y` is
    // `'de`, and `'x` outlives `'a` because `D` does.
    Some(unsafe { &mut **ptr::from_mut(data).cast::<&'a mut ron::Deserializer<'de>>() })
}
