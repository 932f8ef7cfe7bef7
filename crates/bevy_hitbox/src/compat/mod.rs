//! The two versions of Bevy, and every reliance on Bevy's internals.

pub(crate) mod after_animations;
pub(crate) mod change_ticks;
pub(crate) mod message_memory;
pub(crate) mod point_list;
pub(crate) mod unfiltered;

#[cfg(feature = "bevy_0_19")]
use bevy::math::primitives;
#[cfg(not(feature = "bevy_0_19"))]
use bevy::shape as primitives;

pub(crate) use primitives::{
    Capsule2d, Circle, CircularSector, ConvexPolygon, Ellipse, Polygon, Polyline2d, Rectangle,
    RegularPolygon, Rhombus, Ring, Segment2d, Triangle2d,
};
