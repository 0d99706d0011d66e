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
    unsafe { resize(std::ptr::null_mut(), size) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(block: *mut u8, size: usize) -> *mut u8 {
    // SAFETY: C's own promise.
    unsafe { resize(block, size) }
}

/// It has a name of its own because LLVM turns a `realloc` of null into `malloc`, which would then call itself.
///
/// # Safety
/// `block` must be null, or have come from here.
unsafe fn resize(block: *mut u8, size: usize) -> *mut u8 {
    let Some(wanted) = layout(size) else { return std::ptr::null_mut() };
    // SAFETY: the header of a block from here holds the size that it was made with.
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
        // SAFETY: as in `resize`.
        unsafe { alloc::dealloc(block.sub(HEADER), layout_of(block)) }
    }
}

/// C++'s `operator new`, which has no way to say that it failed.
#[unsafe(export_name = "_Znwm")]
extern "C" fn operator_new(size: usize) -> *mut u8 {
    // SAFETY: any size may be asked for.
    let block = unsafe { resize(std::ptr::null_mut(), size) };
    assert!(!block.is_null(), "the page is out of memory");
    block
}

#[unsafe(export_name = "_ZdlPv")]
unsafe extern "C" fn operator_delete(block: *mut u8) {
    // SAFETY: as in `resize`.
    unsafe { free(block) }
}

/// # Safety
/// `block` must have come from [`resize`].
unsafe fn layout_of(block: *mut u8) -> Layout {
    // SAFETY: the caller's promise.
    unsafe { Layout::from_size_align_unchecked(block.sub(HEADER).cast::<usize>().read(), HEADER) }
}
