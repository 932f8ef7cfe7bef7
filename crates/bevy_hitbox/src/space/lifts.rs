//! The one-way surfaces that have just moved, and how.

use std::sync::Arc;

use bevy::ecs::entity::Entity;
use bevy::math::{DAffine2, DVec2};
use hitbox_broadphase::{BoxId, Buffer, Partition, SpaceId};

use crate::geometry::convex::unit;
use crate::history::one_way_poses::{PoseHistory, Poses};

/// One that has just moved.
pub(crate) struct Lift {
    space: SpaceId,
    id: BoxId,
    /// No point of it, or of a later one in its space, has come farther.
    max_travel: f64,
    /// Now, before this move, and before the last.
    poses: [DAffine2; 3],
}

impl Lift {
    pub fn up(&self) -> DVec2 {
        unit(self.poses[0].y_axis).unwrap_or(DVec2::Y)
    }

    /// How far its point that is now at `point` has come, and how far in the pass before.
    pub fn travel_at(&self, point: DVec2) -> [DVec2; 2] {
        let own = self.poses[0].matrix2.inverse() * (point - self.poses[0].translation);
        [0, 1].map(|passes_ago| {
            let (to, from) = (self.poses[passes_ago], self.poses[passes_ago + 1]);
            (to.translation - from.translation) + (to.matrix2 - from.matrix2) * own
        })
    }
}

#[derive(Default)]
pub(crate) struct Lifts {
    /// By space, and then by id.
    moved: Vec<Lift>,
}

impl Lifts {
    /// `find` gives the space and the proxy of an entity, and the corners of its box.
    pub fn rebuild(
        &mut self,
        now: &Poses,
        history: &PoseHistory,
        find: impl Fn(Entity) -> Option<(SpaceId, BoxId, [DVec2; 2])>,
    ) {
        self.moved.reuse();
        let has_changed = |&partition: &usize| {
            (history.0.iter()).any(|it| !Arc::ptr_eq(&it[partition], &now[partition]))
        };
        for partition in (0..Partition::ALL.len()).filter(has_changed) {
            for &(entity, pose) in now[partition].iter() {
                let last = history.find(0, entity).unwrap_or(pose);
                let before = history.find(1, entity).unwrap_or(last);
                // After a refresh that comes before the platforms move, the last move is the one to show.
                let last = if last == pose { before } else { last };
                if last != pose
                    && pose.matrix2.determinant() != 0.0
                    && let Some((space, id, [min, max])) = find(entity)
                {
                    let poses = [pose, last, before].map(|pose| pose.as_daffine2());
                    let mut lift = Lift {
                        space,
                        id,
                        max_travel: 0.0,
                        poses,
                    };
                    for corner in [min, max, min.with_x(max.x), max.with_x(min.x)] {
                        lift.max_travel = lift.max_travel.max(lift.travel_at(corner)[0].length());
                    }
                    self.moved.push(lift);
                }
            }
        }
        self.moved
            .sort_unstable_by_key(|lift| (lift.space, lift.id));
        for lifts in self.moved.chunk_by_mut(|a, b| a.space == b.space) {
            lifts.iter_mut().rev().fold(0.0, |most, lift| {
                lift.max_travel = lift.max_travel.max(most);
                lift.max_travel
            });
        }
    }

    /// How far any point of a lift in a `space` has come at most, if it has any.
    #[inline(always)]
    pub fn max_travel(&self, space: SpaceId) -> Option<f64> {
        let first = self
            .moved
            .get(self.moved.partition_point(|lift| lift.space < space))?;
        (first.space == space).then_some(first.max_travel)
    }

    pub fn get(&self, space: SpaceId, id: BoxId) -> Option<&Lift> {
        let found = (self.moved).binary_search_by_key(&(space, id), |lift| (lift.space, lift.id));
        Some(&self.moved[found.ok()?])
    }
}
