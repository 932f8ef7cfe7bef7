//! Exact tests between shapes in world space. There is no ECS in here.
//!
//! A [`Figure`] is one convex part, or a chain of them. Each part is a polygonal core drawn with a
//! round or elliptic pen, a form that every affine transform preserves. Any question about two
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
mod figure;
#[cfg(feature = "debug")]
mod outline;
mod overlap;
mod simple;
mod sweep;
#[cfg(test)]
mod tests;

pub(crate) use cast::{SurfaceHit, cast_ray, cast_shape};
pub use contact::Contact;
pub(crate) use contact::contact;
pub(crate) use convex::unit;
pub(crate) use figure::{Figure, Flaw};
pub(crate) use overlap::{hits, overlaps};
pub(crate) use simple::Simple;
pub use sweep::Impact;
pub(crate) use sweep::sweep;

/// No part of a valid figure lies farther from the origin along x or y.
pub(crate) const MAX_MAGNITUDE: f32 = 1e12;
