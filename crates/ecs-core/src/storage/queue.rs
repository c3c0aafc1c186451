//! A queue of closures of any size in one reused buffer.

#![allow(unsafe_code, reason = "it stores closures as bytes")]

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use super::finish;
use crate::{CommandBuffer, World};

/// Moves a closure out of the buffer, and runs it on the world or else drops it.
type Consume = unsafe fn(*const MaybeUninit<u8>, Option<&mut World>);

#[derive(Clone, Copy)]
struct Header {
    consume: Consume,
    size: usize,
}

/// From `next` on, `bytes` holds unaligned pairs of a header and the closure that it was made for.
/// The closures are `Send`, and none is reachable through `&self`.
#[derive(Debug, Default)]
pub(crate) struct Queue {
    bytes: Vec<MaybeUninit<u8>>,
    next: usize,
    /// The empty buffers that parallel loops borrow.
    pub(crate) forks: Vec<CommandBuffer>,
}

impl Queue {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.next == self.bytes.len()
    }

    #[inline]
    pub(crate) fn push<F: FnOnce(&mut World) + Send + 'static>(&mut self, command: F) {
        /// # Safety
        /// `from` holds an `F` that nothing else will read.
        unsafe fn consume<F: FnOnce(&mut World)>(
            from: *const MaybeUninit<u8>,
            world: Option<&mut World>,
        ) {
            // SAFETY: the caller's promise. It is read before the world, and so the buffer, changes.
            let command = unsafe { from.cast::<F>().read_unaligned() };
            if let Some(world) = world {
                command(world);
            }
        }
        let header = Header { consume: consume::<F>, size: size_of::<F>() };
        let len = size_of::<Header>() + size_of::<F>();
        self.bytes.reserve(len);
        // SAFETY: `len` bytes are reserved, and any bytes are valid `MaybeUninit`s.
        unsafe {
            let end = self.bytes.as_mut_ptr().add(self.bytes.len());
            end.cast::<Header>().write_unaligned(header);
            end.add(size_of::<Header>()).cast::<F>().write_unaligned(command);
            self.bytes.set_len(self.bytes.len() + len);
        }
    }

    /// Runs the world's commands in order, with those that they queue. If one panics, the rest stay.
    pub(crate) fn run(world: &mut World) {
        while let Some((consume, from)) = world.queue.pop() {
            // SAFETY: `pop` yields each closure once, with its own `consume`.
            unsafe { consume(from, Some(world)) };
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.bytes.shrink_to_fit();
        self.forks = Vec::new();
    }

    pub(crate) fn capacity(&self) -> usize {
        self.bytes.capacity()
    }

    pub(crate) fn reserve_exact(&mut self, bytes: usize) {
        self.bytes.reserve_exact(bytes);
    }

    /// Moves the closures of `other` to the end. They are unaligned, so a copy of the bytes does it.
    pub(crate) fn append(&mut self, other: &mut Self) {
        self.bytes.extend_from_slice(&other.bytes[other.next..]);
        other.bytes.clear();
        other.next = 0;
    }

    /// Drops the commands without running them.
    pub(crate) fn clear(&mut self) {
        while let Some((consume, from)) = self.pop() {
            // SAFETY: as in `run`.
            unsafe { consume(from, None) };
        }
    }

    #[inline]
    fn pop(&mut self) -> Option<(Consume, *const MaybeUninit<u8>)> {
        if self.is_empty() {
            self.bytes.clear();
            self.next = 0;
            return None;
        }
        // SAFETY: a header and its closure start at `next`.
        unsafe {
            let start = self.bytes.as_ptr().add(self.next);
            let header = start.cast::<Header>().read_unaligned();
            self.next += size_of::<Header>() + header.size;
            Some((header.consume, start.add(size_of::<Header>())))
        }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        finish(self, Self::clear);
    }
}
