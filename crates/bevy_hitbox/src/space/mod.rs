//! The colliders of the last pass: their proxies, and the index of their boxes.

pub(crate) mod lifts;
mod linear_quadtree;
pub(crate) mod proxies;

pub use linear_quadtree::{LinearQuadtree, QuadtreeCell};
pub(crate) use linear_quadtree::{to_aabb, to_rect};
