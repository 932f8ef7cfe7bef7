//! Finds the overlapping pairs among many 2D boxes, and answers spatial queries about them.
//!
//! This is the broad phase of `bevy_hitbox`. It knows boxes, layers and ids, and nothing of Bevy.
//! An [`Index`] holds the boxes, and is filled for each pass. A [`PairSearch`] streams its pairs,
//! found by a linear quadtree, a uniform grid or brute force. All three find the same pairs.
//!
//! Each box is in a [`Partition`], which says when it is filled, and in a [`Space`], which says
//! what it can meet. Boxes of different spaces never pair, and a query sees one space.
//!
//! ```
//! use core::ops::ControlFlow;
//! use hitbox_broadphase::*;
//!
//! let square = |x| Aabb { min: [x, 0.0], max: [x + 2.0, 2.0] };
//! let mut index = Index::default();
//! index.fill(Partition::Moving, |contents| {
//!     contents.boxes = vec![square(0.0), square(1.0), square(3.0), square(0.0)];
//!     contents.layers = vec![Layers::default(); 4];
//!     contents.spaces = [0, 0, 0, 7].map(SpaceId).to_vec();
//! });
//!
//! let mut found = Vec::new();
//! let sink = |_: Space, pairs: &[[BoxId; 2]]| {
//!     found.extend(pairs.iter().map(|[a, b]| (a.min(b).slot(), a.max(b).slot())));
//!     ControlFlow::Continue(())
//! };
//! let mut search = PairSearch::default();
//! search.prepare(&index, Method::Quadtree, &Serial);
//! search.run(&index, &Serial, [sink]);
//!
//! // The third square only touches the second, and the fourth is in another space.
//! assert_eq!(found, [(0, 1)]);
//!
//! let mut slots = Vec::new();
//! index.space(SpaceId(7)).touching(square(1.0), u32::MAX, |id| slots.push(id.slot()));
//! assert_eq!(slots, [3]);
//! ```
//!
//! To learn the method from the source, start with `src/quadtree/plain.rs`.

mod aabb;
mod brute_force;
mod buffer;
mod cast;
mod classes;
mod contents;
mod counting_sort;
mod executor;
mod grid;
mod group;
mod grouping;
mod id;
mod index;
mod instruction_set;
mod layers;
mod lazy;
mod nearest;
mod pairs;
mod prefetch;
mod probe;
mod quadtree;
mod sample;
mod scan;
mod simd;
mod slots;
mod space;
mod spine;
mod store;
mod stream;
mod team;
#[cfg(test)]
mod tests;
mod work;

pub use aabb::Aabb;
pub use buffer::Buffer;
pub use cast::Cast;
pub use contents::Contents;
pub use counting_sort::counting_sort;
pub use executor::{Executor, Serial, take_front};
pub use id::{BoxId, Partition, SpaceId};
pub use index::Index;
pub use instruction_set::InstructionSet;
pub use layers::Layers;
pub use lazy::Lazy;
pub use nearest::query::{Anchor, Measure, NearestQuery, Neighbor, Shapes};
pub use pairs::{plan::Method, search::PairSearch, sink::PairSink};
pub use prefetch::prefetch;
pub use quadtree::{Cell, Level};
pub use space::view::Space;
pub use spine::Spine;
