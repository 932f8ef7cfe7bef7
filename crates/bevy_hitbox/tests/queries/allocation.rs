//! A warm query allocates nothing.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use core::cell::Cell;
use std::alloc::{GlobalAlloc, Layout, System};

use crate::{ALL, Level, Question, Rng};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the ones that `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `System` gave out this pointer, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn warm_queries_allocate_nothing() {
    let (rng, mut level) = (&mut Rng::with_seed(11), Level::new());
    level.scatter(rng, 1000, 40.0);
    let questions: Vec<_> = (0..50).map(|_| Question::random(rng, 40.0)).collect();
    let [cold, warm] = level.ask(|space| {
        [(); 2].map(|()| {
            let before = ALLOCATIONS.get();
            questions
                .iter()
                .for_each(|question| question.put(space, ALL, |_, _| {}));
            ALLOCATIONS.get() - before
        })
    });
    assert!(cold > 0);
    assert_eq!(warm, 0);
}
