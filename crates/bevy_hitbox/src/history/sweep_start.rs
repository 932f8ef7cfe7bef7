//! Where the next pass's sweeps start.

use std::sync::Arc;

use bevy::ecs::entity::Entity;
use bevy::math::Vec2;

use crate::components::Swept;
use crate::shape::collider::Collider;
use crate::stamp::Stamp;

/// Those of one pass, in no order.
pub(crate) type SweepStarts = Arc<Vec<SweepStart>>;

/// Where a swept collider was at a pass, and which requests that pass had seen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SweepStart {
    pub entity: Entity,
    position: Vec2,
    restart: Stamp,
    teleport: Stamp,
}

impl SweepStart {
    #[inline(always)]
    pub fn new(entity: Entity, position: Vec2, collider: &Collider, swept: &Swept) -> Self {
        Self {
            entity,
            position,
            restart: collider.restart_stamp(),
            teleport: swept.teleport_stamp(),
        }
    }

    /// How far the collider sweeps to the next pass's start.
    #[inline(always)]
    pub fn motion_to(&self, next: &Self) -> Vec2 {
        let motion = next.position - self.position;
        let is_broken =
            next.restart.supersedes(self.restart) | next.teleport.supersedes(self.teleport);
        if is_broken || !motion.is_finite() {
            Vec2::ZERO
        } else {
            motion
        }
    }
}

impl Default for SweepStart {
    /// That of no entity, which stands in for a collider that is skipped.
    fn default() -> Self {
        Self::new(
            Entity::PLACEHOLDER,
            Vec2::ZERO,
            &Collider::point(),
            &Swept::default(),
        )
    }
}
