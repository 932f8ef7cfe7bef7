//! The shapes that a collider can have, their validation and their preparation.

mod boundary;
pub(crate) mod bvh;
pub(crate) mod collider;
pub(crate) mod composite;
mod compound;
mod convex_hull;
mod convexity;
pub(crate) mod definition;
pub(crate) mod error;
pub(crate) mod limits;
mod mask;
pub(crate) mod outline;
mod piece;
pub(crate) mod polygon;
mod primitives;
pub(crate) mod sector;
pub(crate) mod tiles;

pub(crate) use definition::{ColliderShape, HitTileMap, Piece};
