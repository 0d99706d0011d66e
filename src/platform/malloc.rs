//! The C libraries take their memory from Rust's allocator, since a browser has no C runtime and two allocators would
//! each claim the one heap. Every block begins with its own size.

use std::alloc::{self, Layout};

const HEADER: usize = 16;

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.checked_add(HEADER)?, HEADER).ok()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn malloc(size: usize) -> *mut u8 {
    // SAFETY: a null block stands for a new one.
    unsafe { realloc(std::ptr::null_mut(), size) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(block: *mut u8, size: usize) -> *mut u8 {
    let Some(wanted) = layout(size) else { return std::ptr::null_mut() };
    // SAFETY: C passes null, or a block from here, whose header holds the size that it was made with.
    unsafe {
        let start = match block.is_null() {
            true => alloc::alloc(wanted),
            false => alloc::realloc(block.sub(HEADER), layout_of(block), wanted.size()),
        };
        if start.is_null() {
            return start;
        }
        start.cast::<usize>().write(wanted.size());
        start.add(HEADER)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn free(block: *mut u8) {
    if !block.is_null() {
        // SAFETY: as in `realloc`.
        unsafe { alloc::dealloc(block.sub(HEADER), layout_of(block)) }
    }
}

/// # Safety
/// `block` must have come from [`realloc`].
unsafe fn layout_of(block: *mut u8) -> Layout {
    // SAFETY: the caller's promise.
    unsafe { Layout::from_size_align_unchecked(block.sub(HEADER).cast::<usize>().read(), HEADER) }
}
