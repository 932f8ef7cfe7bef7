//! The poses of the colliders that may be one-way, in a list that the history can share.

use std::sync::Arc;

use bevy::ecs::entity::Entity;
use bevy::math::Affine2;
use hitbox_broadphase::Buffer;

use crate::history::one_way_poses::PoseList;

/// One partition's list, with memory for the next ones.
#[derive(Default)]
pub(crate) struct PoseColumn {
    pub list: PoseList,
    /// The history holds the last two.
    spares: [PoseList; 3],
}

impl PoseColumn {
    pub fn refill(&mut self, poses: impl Iterator<Item = (Entity, Affine2)>) {
        let free = self
            .spares
            .iter_mut()
            .position(|it| Arc::get_mut(it).is_some());
        if free.is_none() {
            self.spares[0] = PoseList::default();
        }
        let spare = &mut self.spares[free.unwrap_or(0)];
        let next = Arc::make_mut(spare);
        next.reuse();
        next.extend(poses);
        next.sort_unstable_by_key(|&(entity, _)| entity);
        if *next != *self.list {
            core::mem::swap(spare, &mut self.list);
        }
    }

    pub fn remove(&mut self, entity: Entity) {
        if let Ok(position) = self
            .list
            .binary_search_by_key(&entity, |&(entity, _)| entity)
        {
            Arc::make_mut(&mut self.list).remove(position);
        }
    }
}
