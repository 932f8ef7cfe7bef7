#![doc = include_str!("../docs/tutorial.md")]
#![forbid(unsafe_code)]

#[cfg(feature = "bevy_0_20")]
extern crate bevy_0_20 as bevy;

mod approx_length;
mod bits;
mod compat;
mod components;
mod crowd;
#[cfg(feature = "debug")]
mod debug;
mod diagnostics;
mod events;
mod geometry;
mod hierarchy;
mod history;
pub mod manual;
mod member_id;
mod mover;
mod pass;
#[cfg(feature = "picking")]
mod picking;
mod plugin;
mod pose;
mod query;
mod request;
mod scratch;
mod settings;
mod shape;
mod space;
mod stats;
mod stream;
mod swarm;
mod work;

pub use approx_length::approx_length;
pub use components::{
    CrowdAgent, HitLayers, HitOnce, HitOrder, HitOwner, HitSpace, OneWayCollider, StaticCollider,
    Swept,
};
pub use crowd::move_crowds;
#[cfg(feature = "debug")]
pub use debug::{CollisionDebug, CollisionDebugPlugin};
pub use diagnostics::CollisionDiagnosticsPlugin;
pub use events::{EndReason, Hit, HitEnded, HitStarted};
pub use geometry::{cast::ray::RayHit, cast::sweep::Impact, composite::contact::Contact};
pub use history::Hits;
pub use member_id::MemberId;
pub use mover::{result::SlideResult, settings::SlideSettings};
pub use pass::refresh::refresh_spatial_query;
#[cfg(feature = "picking")]
pub use picking::{CollisionPickingCamera, CollisionPickingPlugin, CollisionPickingSettings};
pub use plugin::{CollisionPlugin, CollisionSystems};
pub use pose::Pose;
pub use query::{CastHit, DistanceTo, Neighbor, SpatialFilter, SpatialQuery, SpatialResults};
pub use settings::{BroadPhase, CollisionSettings, InstructionSet, QuadtreeLevel};
pub use shape::collider::Collider;
pub use shape::definition::{ColliderShape, HitCompound, HitTileMap};
pub use shape::{error::ShapeError, polygon::HitPolygon, tiles::HitTile};
pub use space::{LinearQuadtree, QuadtreeCell};
pub use stats::CollisionStats;
pub use swarm::HitSwarm;
pub use swarm::hits::{SwarmHit, SwarmHits};

/// Everything that a game needs.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        BroadPhase, CastHit, Collider, ColliderShape, CollisionDiagnosticsPlugin, CollisionPlugin,
        CollisionSettings, CollisionStats, CollisionSystems, Contact, CrowdAgent, DistanceTo,
        EndReason, Hit, HitCompound, HitEnded, HitLayers, HitOnce, HitOrder, HitOwner, HitPolygon,
        HitSpace, HitStarted, HitSwarm, HitTile, HitTileMap, Hits, Impact, InstructionSet,
        LinearQuadtree, MemberId, Neighbor, OneWayCollider, Pose, QuadtreeCell, QuadtreeLevel,
        RayHit, ShapeError, SlideResult, SlideSettings, SpatialFilter, SpatialQuery,
        SpatialResults, StaticCollider, SwarmHit, SwarmHits, Swept, approx_length, move_crowds,
        refresh_spatial_query,
    };
    #[cfg(feature = "debug")]
    #[doc(no_inline)]
    pub use crate::{CollisionDebug, CollisionDebugPlugin};
    #[cfg(feature = "picking")]
    #[doc(no_inline)]
    pub use crate::{CollisionPickingCamera, CollisionPickingPlugin, CollisionPickingSettings};
}
