//! The two versions of Bevy, and every reliance on Bevy's internals.

pub(crate) mod change_ticks;
pub(crate) mod message_memory;
pub(crate) mod unfiltered;

#[cfg(feature = "bevy_0_19")]
use bevy::math::primitives;
#[cfg(not(feature = "bevy_0_19"))]
use bevy::shape as primitives;

pub(crate) use primitives::{
    Capsule2d, Circle, ConvexPolygon, Ellipse, Polyline2d, Rectangle, RegularPolygon, Rhombus,
    Segment2d, Triangle2d,
};
