//! A global allocator that counts only while a [`Meter`] asks it to.
//!
//! Timed runs are never metered. They pay one load of a flag that nobody writes, so a peer that
//! allocates on many threads does not fight over the counters.

#![expect(
    unsafe_code,
    reason = "a global allocator cannot be written without it"
)]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize, Ordering::Relaxed},
};

static COUNTING: AtomicBool = AtomicBool::new(false);
static HELD: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);
static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

/// The heap use of all threads during the calls of [`Meter::watch`].
///
/// The counters are global, so only one meter can watch at a time.
#[derive(Default)]
pub struct Meter {
    /// Bytes allocated less bytes freed.
    pub held: isize,
    /// The highest that `held` has been.
    pub peak: isize,
    /// How often a block was allocated or resized.
    pub allocations: usize,
}

impl Meter {
    pub fn watch<T>(&mut self, work: impl FnOnce() -> T) -> T {
        HELD.store(self.held, Relaxed);
        PEAK.store(self.peak, Relaxed);
        ALLOCATIONS.store(self.allocations, Relaxed);
        COUNTING.store(true, Relaxed);
        let output = work();
        COUNTING.store(false, Relaxed);
        self.held = HELD.load(Relaxed);
        self.peak = PEAK.load(Relaxed);
        self.allocations = ALLOCATIONS.load(Relaxed);
        output
    }
}

#[inline]
fn count(old_size: usize, new_size: usize) {
    if COUNTING.load(Relaxed) {
        let growth = new_size as isize - old_size as isize;
        PEAK.fetch_max(HELD.fetch_add(growth, Relaxed) + growth, Relaxed);
        ALLOCATIONS.fetch_add(usize::from(new_size > 0), Relaxed);
    }
}

struct CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

// SAFETY: every call goes to `System` unchanged, and `count` neither allocates nor unwinds.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        // SAFETY: the caller keeps the contract of `alloc`.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        // SAFETY: the caller keeps the contract of `alloc_zeroed`.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count(layout.size(), new_size);
        // SAFETY: `block` came from `System`, and the caller keeps the contract of `realloc`.
        unsafe { System.realloc(block, layout, new_size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        // SAFETY: `block` came from `System`, and the caller keeps the contract of `dealloc`.
        unsafe { System.dealloc(block, layout) }
    }
}
