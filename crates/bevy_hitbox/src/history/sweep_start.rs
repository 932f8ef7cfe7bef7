//! Where the next pass's sweeps start.

use std::sync::Arc;

use bevy::ecs::entity::{Entity, EntityMapper};
use bevy::math::{Affine2, Vec2};

use crate::components::Swept;
use crate::shape::collider::Collider;
use crate::stamp::Stamp;

pub(crate) type SweepStarts = Arc<SweepHistory>;

/// What one pass leaves for the sweeps of the next.
#[derive(Clone, Default)]
pub(crate) struct SweepHistory {
    /// One for each swept collider, in no order.
    pub starts: Vec<SweepStart>,
    /// The world poses of those that turn, by entity.
    pub poses: Vec<(Entity, Affine2)>,
    /// The requests to [start from](Swept::starting_from) a place that have been followed, by entity.
    /// They stay until that is despawned, or a shot that is back from a pool would follow its own again.
    pub requests: Vec<(Entity, Stamp)>,
}

impl SweepHistory {
    pub fn mapped(&self, mapper: &mut impl EntityMapper) -> Self {
        let mut mapped = self.clone();
        (mapped.starts).retain(|start| start.entity != Entity::PLACEHOLDER);
        let entities = (mapped.starts.iter_mut().map(|start| &mut start.entity))
            .chain(mapped.poses.iter_mut().map(|(entity, _)| entity))
            .chain(mapped.requests.iter_mut().map(|(entity, _)| entity));
        entities.for_each(|entity| *entity = mapper.get_mapped(*entity));
        mapped.poses.sort_by_key(|&(entity, _)| entity);
        mapped.requests.sort_by_key(|&(entity, _)| entity);
        mapped
    }
}

/// Where a swept collider was at a pass, and which requests that pass had seen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SweepStart {
    pub entity: Entity,
    position: Vec2,
    restart: Stamp,
    request: Stamp,
}

const _: () = assert!(size_of::<SweepStart>() == 24);

impl SweepStart {
    #[inline(always)]
    pub fn new(entity: Entity, position: Vec2, collider: &Collider, swept: &Swept) -> Self {
        Self {
            entity,
            position,
            restart: collider.restart_stamp(),
            request: swept.request_stamp(),
        }
    }

    /// Whether it has seen the same request as `other`.
    #[inline(always)]
    pub fn has_request_of(&self, other: &Self) -> bool {
        self.request == other.request
    }

    /// Whether the collider sweeps from here to the next pass's start.
    #[inline(always)]
    pub fn leads_to(&self, next: &Self) -> bool {
        !(next.restart.supersedes(self.restart) | next.request.supersedes(self.request))
    }

    /// How far the collider sweeps to the next pass's start.
    #[inline(always)]
    pub fn motion_to(&self, next: &Self) -> Vec2 {
        let motion = next.position - self.position;
        if !self.leads_to(next) || !motion.is_finite() {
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
