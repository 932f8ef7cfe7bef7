#![doc = include_str!("../docs/tutorial.md")]
#![forbid(unsafe_code)]
#![allow(dead_code, unused_imports)]

#[cfg(feature = "bevy_0_20")]
extern crate bevy_0_20 as bevy;

mod approx_length;
mod bodies;
mod collider;
mod compat;
mod components;
mod diagnostics;
mod events;
mod geometry;
mod hits;
mod layers;
mod linear_quadtree;
pub mod manual;
mod pass;
mod plugin;
mod pose;
mod settings;
mod shape;
mod stamp;
mod stats;

pub use approx_length::approx_length;
pub use collider::Collider;
pub use components::{HitOwner, StaticCollider, Swept};
pub use diagnostics::CollisionDiagnosticsPlugin;
pub use events::{EndReason, Hit, HitEnded, HitStarted};
pub use geometry::{Contact, Impact};
pub use hits::Hits;
pub use layers::HitLayers;
pub use linear_quadtree::{LinearQuadtree, QuadtreeCell};
pub use plugin::{CollisionPlugin, CollisionSystems};
pub use pose::Pose;
pub use settings::{BroadPhase, CollisionSettings, InstructionSet, QuadtreeLevel};
pub use shape::{ColliderShape, ShapeError};
pub use stats::CollisionStats;

/// Everything that a game needs.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        BroadPhase, Collider, ColliderShape, CollisionDiagnosticsPlugin, CollisionPlugin,
        CollisionSettings, CollisionStats, CollisionSystems, Contact, EndReason, Hit, HitEnded,
        HitLayers, HitOwner, HitStarted, Hits, Impact, InstructionSet, LinearQuadtree, Pose,
        QuadtreeCell, QuadtreeLevel, ShapeError, StaticCollider, Swept, approx_length,
    };
}
