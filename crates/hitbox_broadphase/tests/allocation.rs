//! A steady scene allocates nothing.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    ops::ControlFlow,
};

use hitbox_broadphase::*;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[expect(
    unsafe_code,
    reason = "an allocator is the only way to count allocations"
)]
// SAFETY: It passes each call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: The caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: The caller's contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_steady_fill_and_search_allocate_nothing() {
    for (spaces, method) in [1, 9, 200].into_iter().flat_map(|spaces| {
        [Method::Quadtree, Method::Grid { cell_size: None }].map(|method| (spaces, method))
    }) {
        let (mut index, mut search) = (Index::default(), PairSearch::default());
        let mut rng = fastrand::Rng::with_seed(1);
        index.fill(Partition::Moving, |contents| {
            for slot in 0..9000 {
                let min = [0; 2].map(|_| rng.f32() * 900.0);
                contents.boxes.push(Aabb {
                    min,
                    max: min.map(|x| x + 9.0),
                });
                contents.layers.push(Layers::default());
                contents.spaces.push(SpaceId(slot % spaces * 5));
            }
            // An empty slot, in a space that has no other.
            (contents.layers[7], contents.spaces[7]) = (Layers::NONE, SpaceId(3));
        });
        let mut found = 0;
        let allocations = [0; 5].map(|_| {
            let before = ALLOCATIONS.get();
            index.fill(Partition::Moving, |_| {});
            search.prepare(&index, method, &Serial);
            let sink = |_: Space, pairs: &[[BoxId; 2]]| {
                found += pairs.len();
                ControlFlow::Continue(())
            };
            search.run(&index, &Serial, [sink]);
            ALLOCATIONS.get() - before
        });
        assert!(found > 0 && allocations[0] > 0);
        assert_eq!(allocations[2..], [0; 3], "{spaces} spaces, {method:?}");
    }
}
