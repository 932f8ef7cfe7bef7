//! Melee and netcode, as a headless game sees them through the prelude.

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

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use crate::support::*;

const ALL: SpatialFilter = SpatialFilter::layers(u32::MAX);

/// Of a weapon, which is told of targets.
const WEAPON: HitLayers = HitLayers::new(1, 2);
/// Of a target, which is told of nothing.
const TARGET: HitLayers = HitLayers::new(2, 0);

impl Game {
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
