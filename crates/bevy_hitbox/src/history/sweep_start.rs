//! Where the next pass's sweeps start.

use std::sync::Arc;

use bevy::ecs::entity::{Entity, EntityMapper};
use bevy::math::{Affine2, Vec2};

use crate::components::HitSpace;

pub(crate) type SweepStarts = Arc<SweepHistory>;

/// What one pass leaves for the sweeps of the next.
#[derive(Clone, Default)]
pub(crate) struct SweepHistory {
    /// One for each swept collider, in no order.
    pub starts: Vec<SweepStart>,
    /// The world poses of those that turn, by entity.
    pub poses: Vec<(Entity, Affine2)>,
}

impl SweepHistory {
    pub fn mapped(&self, mapper: &mut impl EntityMapper) -> Self {
        let mut mapped = self.clone();
        (mapped.starts).retain(|start| start.entity != Entity::PLACEHOLDER);
        let entities = (mapped.starts.iter_mut().map(|start| &mut start.entity))
            .chain(mapped.poses.iter_mut().map(|(entity, _)| entity));
        entities.for_each(|entity| *entity = mapper.get_mapped(*entity));
        mapped.poses.sort_by_key(|&(entity, _)| entity);
        mapped
    }
}

/// Where a swept collider was at a pass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SweepStart {
    pub entity: Entity,
    /// The origin of its shape.
    pub origin: Vec2,
    /// That of its entity.
    pub pivot: Vec2,
    pub space: HitSpace,
    /// By its own transform.
    pub is_mirrored: bool,
    pub is_parent_mirrored: bool,
}

const _: () = assert!(size_of::<SweepStart>() == 32);

impl SweepStart {
    /// How far the collider sweeps to the `next` pass's start, if it sweeps. A mirror makes a shape
    /// jump to the other side of its pivot, and a child to the other side of its parent.
    #[inline(always)]
    pub fn travel_to(&self, next: &Self) -> Option<Vec2> {
        let travel = if self.is_mirrored == next.is_mirrored {
            next.origin - self.origin
        } else {
            next.pivot - self.pivot
        };
        let is_unbroken =
            (self.space == next.space) & (self.is_parent_mirrored == next.is_parent_mirrored);
        (is_unbroken & travel.is_finite()).then_some(travel)
    }
}

impl Default for SweepStart {
    /// That of no entity, which stands in for a collider that is skipped.
    fn default() -> Self {
        Self {
            entity: Entity::PLACEHOLDER,
            origin: Vec2::ZERO,
            pivot: Vec2::ZERO,
            space: HitSpace::default(),
            is_mirrored: false,
            is_parent_mirrored: false,
        }
    }
}
