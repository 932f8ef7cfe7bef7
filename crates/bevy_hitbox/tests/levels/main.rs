//! Polygons, tile maps, compounds and the mover, through the prelude.

#[cfg(feature = "bevy_0_20")]
extern crate bevy_0_20 as bevy;

#[cfg(feature = "debug")]
#[path = "../common/gizmos.rs"]
mod drawing;
mod harness;
mod models;
#[path = "../../src/geometry/tests/oracle.rs"]
mod oracle;
#[path = "../common/reflection.rs"]
mod reflection;
#[path = "../pass/support/mod.rs"]
#[expect(
    dead_code,
    unused_imports,
    reason = "the tests of the pass use the rest"
)]
mod support;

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

use harness::*;
use models::maps::tiles;
use oracle::{between, direction, point_within};
use support::{Game, InsertIf, at};
