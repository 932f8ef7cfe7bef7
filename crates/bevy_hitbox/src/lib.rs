//! Fast 2D hit detection for Bevy.

#![allow(dead_code, unused_imports)]

#[cfg(all(feature = "bevy_0_20", not(feature = "bevy_0_19")))]
extern crate bevy_0_20 as bevy;

mod approx_length;
mod collider;
mod compat;
mod geometry;
mod pose;
mod shape;
mod stamp;

pub use approx_length::approx_length;
pub use collider::Collider;
pub use geometry::{Contact, Impact};
pub use pose::Pose;
pub use shape::{ColliderShape, ShapeError};

/// Everything that a game needs.
pub mod prelude {
    pub use crate::{Collider, ColliderShape, Contact, Impact, Pose, ShapeError, approx_length};
}
