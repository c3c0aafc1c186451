//! Gives flecs's C code Rust's allocator, so that the runner sees its memory as it sees everyone's.

#![allow(unsafe_code, reason = "flecs takes its allocator as C functions")]

use std::alloc::{self, Layout};
use std::ffi::c_void;
use std::sync::Once;

/// The bytes before each block, which hold its size. Also the alignment that `malloc` promises.
const HEADER: usize = 16;

/// Must be called before the first world is made.
pub fn install() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        flecs_ecs::core::ecs_os_api::add_init_hook(Box::new(|api| {
            api.malloc_ = Some(malloc);
            api.calloc_ = Some(calloc);
            api.realloc_ = Some(realloc);
            api.free_ = Some(free);
        }));
    });
}

fn layout(size: i32) -> Layout {
    Layout::from_size_align(HEADER + usize::try_from(size).unwrap(), HEADER).unwrap()
}

/// Turns a new allocation into a block for flecs.
///
/// # Safety
/// `start` is null, or was just allocated with `layout(size)`.
unsafe fn label(start: *mut u8, size: i32) -> *mut c_void {
    if start.is_null() {
        alloc::handle_alloc_error(layout(size));
    }
    // SAFETY: the allocation is aligned to `HEADER`, and at least that long.
    unsafe {
        start.cast::<i32>().write(size);
        start.add(HEADER).cast()
    }
}

/// The allocation that a block lies in.
///
/// # Safety
/// `block` came from [`label`], and was not freed.
unsafe fn allocation(block: *mut c_void) -> (*mut u8, Layout) {
    // SAFETY: `label` wrote the size `HEADER` bytes before the block.
    unsafe {
        let start = block.cast::<u8>().sub(HEADER);
        (start, layout(start.cast::<i32>().read()))
    }
}

extern "C-unwind" fn malloc(size: i32) -> *mut c_void {
    // SAFETY: the layout is never empty, and is the one that `label` expects.
    unsafe { label(alloc::alloc(layout(size)), size) }
}

extern "C-unwind" fn calloc(size: i32) -> *mut c_void {
    // SAFETY: as in `malloc`.
    unsafe { label(alloc::alloc_zeroed(layout(size)), size) }
}

unsafe extern "C-unwind" fn realloc(block: *mut c_void, size: i32) -> *mut c_void {
    if block.is_null() {
        return malloc(size);
    }
    // SAFETY: flecs passes only live blocks from these functions, and the alignment stays the same.
    unsafe {
        let (start, old) = allocation(block);
        label(alloc::realloc(start, old, layout(size).size()), size)
    }
}

unsafe extern "C-unwind" fn free(block: *mut c_void) {
    if !block.is_null() {
        // SAFETY: flecs passes only live blocks from these functions.
        unsafe {
            let (start, layout) = allocation(block);
            alloc::dealloc(start, layout);
        }
    }
}
