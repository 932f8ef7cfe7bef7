//! Where the colliders with one-way surfaces were in the last two passes.

use std::sync::Arc;

use bevy::ecs::entity::{Entity, EntityMapper};
use bevy::math::Affine2;

/// The poses of one partition's colliders that may be one-way, by entity. It is shared for as long as
/// none of them moves, so scenery costs a pass nothing.
pub(crate) type PoseList = Arc<Vec<(Entity, Affine2)>>;

/// By [`Partition`](hitbox_broadphase::Partition).
pub(crate) type Poses = [PoseList; 3];

/// Those of the last pass, and of the one before.
#[derive(Clone, Default)]
pub(crate) struct PoseHistory(pub [Poses; 2]);

impl PoseHistory {
    pub fn push(&mut self, poses: Poses) {
        self.0[1] = core::mem::replace(&mut self.0[0], poses);
    }

    pub fn map_entities(&mut self, mapper: &mut impl EntityMapper) {
        for list in self.0.as_flattened_mut().iter_mut().map(Arc::make_mut) {
            list.iter_mut()
                .for_each(|(entity, _)| *entity = mapper.get_mapped(*entity));
            list.sort_by_key(|&(entity, _)| entity);
        }
    }

    pub fn find(&self, passes_ago: usize, entity: Entity) -> Option<Affine2> {
        self.0[passes_ago].iter().find_map(|list| {
            let found = list.binary_search_by_key(&entity, |&(entity, _)| entity);
            Some(list[found.ok()?].1)
        })
    }
}
