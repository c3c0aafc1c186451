//! The module's three exports. They pass bytes through one buffer, so no pointer comes back in.
//!
//! The page calls [`reserve`], writes a request there, calls [`call`], and reads the answer from
//! [`buffer`].

#![allow(unsafe_code, reason = "a module exports its functions by name")]

use std::cell::RefCell;

use crate::Session;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static SESSION: RefCell<Session> = RefCell::default();
}

/// Makes the buffer `length` bytes long.
// SAFETY: nothing else in the module has this name.
#[unsafe(export_name = "playground_reserve")]
extern "C" fn reserve(length: usize) {
    BUFFER.set(vec![0; length]);
}

/// The buffer's address, until the next [`reserve`] or [`call`].
// SAFETY: nothing else in the module has this name.
#[unsafe(export_name = "playground_buffer")]
extern "C" fn buffer() -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| buffer.as_mut_ptr())
}

/// Replaces the request in the buffer by its answer, and returns the answer's length.
// SAFETY: nothing else in the module has this name.
#[unsafe(export_name = "playground_call")]
extern "C" fn call() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = SESSION.with_borrow_mut(|session| session.reply(buffer)).to_string().into_bytes();
        buffer.len()
    })
}
