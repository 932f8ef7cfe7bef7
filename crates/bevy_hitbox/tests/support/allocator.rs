//! Counts heap use by thread, so that tests which run side by side do not disturb each other.

#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub allocations: usize,
    pub live_bytes: isize,
    pub peak_bytes: isize,
}

thread_local! {
    static USAGE: Cell<Usage> = const {
        Cell::new(Usage { allocations: 0, live_bytes: 0, peak_bytes: 0 })
    };
}

/// What this thread has used so far.
pub fn usage() -> Usage {
    USAGE.get()
}

fn record(allocations: usize, bytes: isize) {
    let mut usage = USAGE.get();
    usage.allocations += allocations;
    usage.live_bytes += bytes;
    usage.peak_bytes = usage.peak_bytes.max(usage.live_bytes);
    USAGE.set(usage);
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: Every request goes to the system's allocator as it came, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(1, layout.size().cast_signed());
        // SAFETY: The caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        record(0, -layout.size().cast_signed());
        // SAFETY: The pointer came from `alloc`, and so from the system's allocator.
        unsafe { System.dealloc(pointer, layout) }
    }
}
