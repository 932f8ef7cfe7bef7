//! Swarms, as a headless game sees them through the prelude.

mod bad_values;
mod bullets;
#[cfg(feature = "debug")]
mod gizmos;
mod like_bullets;
mod like_entities;
mod members;
mod memory;
mod piles;
mod rules;
mod scenes;
mod spaces;
mod storing;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use crate::support::*;

/// Of bullets, which detect nothing.
const BULLET: HitLayers = HitLayers::new(2, 0);

/// A swarm, the index of a member, and the collider that it hits.
type Triple = (Entity, usize, Entity);

fn triple(hit: SwarmHit) -> Triple {
    (hit.swarm, hit.index, hit.other)
}

/// Upright circles of radius 1, at these places on the x axis.
fn dots(places: impl IntoIterator<Item = f32>) -> HitSwarm {
    let mut swarm = HitSwarm::new(Collider::circle(1.0));
    for x in places {
        swarm.push(vec2(x, 0.0), Rot2::IDENTITY);
    }
    swarm
}

impl Game {
    fn swarm(&mut self, entity: Entity) -> Mut<'_, HitSwarm> {
        self.get_mut(entity).unwrap()
    }

    fn swarm_hits(&self) -> &SwarmHits {
        self.resource()
    }

    /// Runs a pass, and lists what the members hit.
    fn swarm_pass(&mut self) -> Vec<Triple> {
        self.pass();
        self.swarm_hits().iter().map(triple).collect()
    }
}
