//! Finds the overlapping pairs among many 2D boxes, and answers spatial queries about them.
//!
//! This is the broad phase of `bevy_hitbox`. It knows boxes, layers and ids, and nothing of Bevy.
//! An [`Index`] holds the boxes and is refilled for each pass. A [`PairSearch`] streams its pairs,
//! found by a linear quadtree, a uniform grid or brute force. All three find the same pairs.
//!
//! ```
//! use core::ops::ControlFlow;
//! use hitbox_broadphase::{Aabb, BoxId, Index, Layers, Method, PairSearch, Partition, Serial};
//!
//! let mut index = Index::default();
//! index.fill(Partition::Moving, |contents| {
//!     let square = |x| Aabb { min: [x, 0.0], max: [x + 2.0, 2.0] };
//!     contents.boxes = vec![square(0.0), square(1.0), square(3.0)];
//!     contents.layers = vec![Layers::default(); 3];
//! });
//!
//! let mut found = Vec::new();
//! let sink = |pairs: &[[BoxId; 2]]| {
//!     found.extend(pairs.iter().map(|[a, b]| (a.min(b).slot(), a.max(b).slot())));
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
mod counting_sort;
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
pub use buffer::Buffer;
pub use cast::Cast;
pub use counting_sort::counting_sort;
pub use executor::{Executor, Serial, take_front};
pub use id::{BoxId, Partition};
pub use index::Index;
pub use instruction_set::InstructionSet;
pub use layers::Layers;
pub use lazy::Lazy;
pub use nearest::query::{Anchor, Measure, NearestQuery, Neighbor, Shapes};
pub use pairs::{plan::Method, search::PairSearch};
pub use partition::Contents;
pub use prefetch::prefetch;
pub use quadtree::{Cell, Level};
pub use spine::Spine;
pub use stream::PairSink;
