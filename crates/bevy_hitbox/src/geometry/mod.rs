//! Exact tests between shapes in world space. There is no ECS in here.
//!
//! A [`WorldShape`] is one convex part, or a chain of them. Each part is a polygonal core drawn with a
//! round or elliptic margin, a form that every affine transform preserves. Any question about two
//! parts is one about the origin and their Minkowski difference, so one method serves all pairs
//! of shapes. Closed forms take over for the common pairs.
//!
//! Figures are stored in `f32` and tested in `f64`, with no fused multiply-add and no
//! trigonometry, so every machine gives the same answer.

mod cast;
mod contact;
mod convex;
mod cover;
mod difference;
mod overlap;
mod sweep;
#[cfg(feature = "debug")]
mod tessellate;
#[cfg(test)]
mod tests;
mod upright;
mod world_shape;

pub(crate) use cast::{SurfaceHit, cast_ray, cast_shape};
pub use contact::Contact;
pub(crate) use contact::contact;
pub(crate) use convex::unit;
pub(crate) use overlap::{hits, overlaps};
pub use sweep::Impact;
pub(crate) use sweep::sweep;
pub(crate) use upright::Upright;
pub(crate) use world_shape::{Flaw, WorldShape};

/// No part of a valid figure lies farther from the origin along x or y.
pub(crate) const MAX_MAGNITUDE: f32 = 1e12;
