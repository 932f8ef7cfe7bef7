//! Polygons, tile maps, compounds and the mover, through the prelude.

pub mod harness;
pub mod models;

mod against_oracle;
mod along_walls;
mod bad_input;
mod casts;
#[cfg(feature = "debug")]
mod gizmos;
mod masks;
mod memory;
mod one_way;
mod platforms;
mod refresh;
mod roaming;
mod same_bits;
mod seams;
mod storing;
mod walking;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use crate::oracle::{between, direction, point_within};
use crate::support::{Game, InsertIf, at};
use harness::*;
use models::maps::tiles;
