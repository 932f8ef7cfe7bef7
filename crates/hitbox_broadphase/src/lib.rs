//! Finds the overlapping pairs among many 2D boxes, and answers spatial queries about them.
//!
//! This is the broad phase of `bevy_hitbox`. It knows boxes, layers and ids, and nothing of Bevy.
//! An [`Index`] holds the boxes and is refilled for each pass. A [`PairSearch`] streams its pairs,
//! found by a linear quadtree, a uniform grid or brute force. All three find the same pairs.
//!
//! ```
//! use core::ops::ControlFlow;
//! use hitbox_broadphase::{Aabb, BoxId, Index, Layers, Method, PairSearch, Serial, Set};
//!
//! let mut index = Index::default();
//! index.refill(Set::Moving, |boxes, layers| {
//!     let square = |x| Aabb { min: [x, 0.0], max: [x + 2.0, 2.0] };
//!     *boxes = vec![square(0.0), square(1.0), square(3.0)];
//!     *layers = vec![Layers::default(); 3];
//! });
//!
//! let mut found = Vec::new();
//! let sink = |pairs: &[[BoxId; 2]]| {
//!     found.extend(pairs.iter().map(|[a, b]| (a.min(b).position(), a.max(b).position())));
//!     ControlFlow::Continue(())
//! };
//! let mut search = PairSearch::default();
//! search.prepare(&index, Method::Quadtree, &Serial);
//! search.run(&index, &Serial, [sink]);
//!
//! // The third square only touches the second.
//! assert_eq!(found, [(0, 1)]);
//! ```
//!
//! To learn the method from the source, start with `src/quadtree/plain.rs`.

mod aabb;
mod brute_force;
mod buffer;
mod cast;
mod classes;
mod executor;
mod grid;
mod group;
mod id;
mod index;
mod instruction_set;
mod layers;
mod lazy;
mod nearest;
mod pairs;
mod partition;
mod prefetch;
mod probe;
mod quadtree;
mod sample;
mod scan;
mod simd;
mod slots;
mod spine;
mod stream;
#[cfg(test)]
mod tests;
mod work;

pub use aabb::Aabb;
pub use cast::Cast;
pub use executor::{Executor, Serial};
pub use id::{BoxId, Set};
pub use index::Index;
pub use instruction_set::InstructionSet;
pub use layers::Layers;
pub use nearest::query::{Anchor, Measure, NearestQuery, Neighbor, Shapes};
pub use pairs::{plan::Method, search::PairSearch};
pub use quadtree::{Cell, Level};
pub use stream::PairSink;

// Shared with `bevy_hitbox`, and no part of this crate's interface.
#[doc(hidden)]
pub use {
    buffer::Buffer, executor::take_front, id::Partition, lazy::Lazy, partition::Contents,
    prefetch::prefetch, spine::Spine,
};
