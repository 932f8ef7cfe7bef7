//! The items whose path differs between the supported versions of Bevy.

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
