//! Joint ownership of a change history or of page memory by the columns of an exclusive set.

#![allow(unsafe_code, reason = "the owners are sent between threads together")]

use alloc::rc::Rc;
use core::cell::UnsafeCell;

/// A value that several columns of one storage own together.
///
/// It is not `Sync`, and so neither is a column, nor any query or guard that can touch stamps: they
/// all stay on the thread that holds `&mut World`.
#[derive(Debug, Default)]
pub(super) struct Shared<T>(Rc<UnsafeCell<T>>);

// SAFETY: every handle to one value lies in the same storage, so they change threads together.
unsafe impl<T: Send> Send for Shared<T> {}

impl<T> Shared<T> {
    /// Another handle to the value.
    ///
    /// # Safety
    /// It stays in the storage that holds `self`.
    pub(super) unsafe fn share(&self) -> Self {
        Self(Rc::clone(&self.0))
    }

    #[inline]
    pub(super) fn as_ptr(&self) -> *mut T {
        self.0.get()
    }
}
