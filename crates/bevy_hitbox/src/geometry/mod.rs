//! Pure functions on shapes in world space. There is no ECS in here.
//!
//! A [shape](world_shape) is one [convex] part, or a union of [parts]. Any question about two parts
//! is one about the origin and their Minkowski [difference], so one method serves all pairs of
//! shapes. Closed forms take over for the common pairs, and a vector [filter] goes before them all.
//!
//! Shapes are stored in `f32` and tested in `f64`, with no fused multiply-add and no trigonometry,
//! so every machine gives the same answer.

pub(crate) mod bounds;
pub(crate) mod cast;
mod colliders;
mod composite;
pub(crate) mod contact;
pub(crate) mod convex;
pub(crate) mod difference;
mod distance;
mod faces;
pub(crate) mod filter;
mod frame;
mod gjk;
mod grid_walk;
pub(crate) mod lanes;
pub(crate) mod meeting;
pub(crate) mod overlap;
pub(crate) mod packed;
pub(crate) mod parts;
pub(crate) mod placement;
mod poses;
pub(crate) mod ray;
pub(crate) mod sweep;
#[cfg(feature = "debug")]
mod tessellate;
#[cfg(test)]
mod tests;
pub(crate) mod tile_probe;
pub(crate) mod turn;
pub(crate) mod upright;
pub(crate) mod way_out;
pub(crate) mod window;
pub(crate) mod world_shape;
