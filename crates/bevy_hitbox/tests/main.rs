//! The plugin, as a headless game sees it through the prelude.
//!
//! It is one binary, because each would compile and link its own copy of much of Bevy's generic code.

#[cfg(feature = "bevy_0_20")]
extern crate bevy_0_20 as bevy;

mod contact;
mod crowds;
mod levels;
mod melee;
mod pass;
mod queries;
mod swarms;

#[cfg(feature = "debug")]
#[path = "common/drawing.rs"]
mod drawing;
#[path = "../src/geometry/tests/oracle.rs"]
mod oracle;
#[path = "common/reflection.rs"]
mod reflection;
mod support;

// For the oracle.
use bevy_hitbox::{Collider, ColliderShape};
