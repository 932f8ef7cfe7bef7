//! Pure functions on shapes in world space. There is no ECS in here.
//!
//! | module | answers |
//! | --- | --- |
//! | [`convex`] | questions about two convex shapes, as ones about their Minkowski difference |
//! | [`composite`] | the same for shapes of many parts: overlap, contact and distance |
//! | [`cast`] | what a shape meets on a straight path: rays, casts and sweeps |
//! | [`turning`] | the same for a shape that turns on its way |
//! | [`simd`] | the easy cases of posing and testing, eight at a time |
//!
//! Shapes are stored in `f32` and tested in `f64`, with no fused multiply-add and no trigonometry,
//! so every machine gives the same answer.

pub(crate) mod bounds;
pub(crate) mod cast;
pub(crate) mod composite;
pub(crate) mod convex;
pub(crate) mod frame;
mod hull;
pub(crate) mod narrow_phase;
pub(crate) mod simd;
#[cfg(feature = "debug")]
mod tessellate;
#[cfg(test)]
mod tests;
pub(crate) mod turning;
pub(crate) mod world_shape;
