//! Melee and netcode, as a headless game sees them through the prelude.

#[cfg(feature = "bevy_0_20")]
extern crate bevy_0_20 as bevy;

#[cfg(feature = "debug")]
#[path = "../common/gizmos.rs"]
mod drawing;
#[allow(dead_code, reason = "other tests use the rest")]
#[path = "../../src/geometry/tests/oracle.rs"]
mod oracle;
#[path = "../common/reflection.rs"]
mod reflection;
#[allow(dead_code, unused_imports, reason = "other tests use the rest")]
#[path = "../pass/support/mod.rs"]
mod support;

mod arcs;
mod authoring;
mod events;
#[cfg(feature = "debug")]
mod gizmos;
mod once;
mod once_options;
mod order;
mod peers;
mod sectors;
mod starting_from;
mod storing;
mod swings;

use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use support::*;

const ALL: SpatialFilter = SpatialFilter::layers(u32::MAX);

/// Of a weapon, which is told of targets.
const WEAPON: HitLayers = HitLayers::new(1, 2);
/// Of a target, which is told of nothing.
const TARGET: HitLayers = HitLayers::new(2, 0);

impl Game {
    fn ask<T>(&mut self, question: impl FnOnce(&SpatialQuery) -> T) -> T {
        let mut state = SystemState::<SpatialQuery>::new(self);
        question(&state.get(self).unwrap())
    }

    /// The last pass's events, as `Hits` has them.
    fn events_in_hits(&self) -> Events {
        Events {
            ended: self.hits().ended().collect(),
            started: self.hits().started().collect(),
        }
    }

    /// Spawns a circle of radius 4 that detects nothing.
    fn target(&mut self, x: f32, y: f32) -> Entity {
        self.add((Collider::circle(4.0), TARGET, at(x, y)))
    }
}

impl Events {
    /// Whom the starts are on.
    fn struck(&self) -> Vec<Entity> {
        self.started.iter().map(|hit| hit.other).collect()
    }
}
