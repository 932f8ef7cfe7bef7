//! The one-way surfaces that have just moved, and how.

use std::sync::Arc;

use bevy::ecs::entity::Entity;
use bevy::math::{DAffine2, DVec2};
use hitbox_broadphase::{BoxId, Buffer, Partition};

use crate::geometry::convex::unit;
use crate::history::one_way_poses::{PoseHistory, Poses};

/// One that has just moved.
pub(crate) struct Lift {
    id: BoxId,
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
    /// By id.
    moved: Vec<Lift>,
    max_travel: f64,
}

impl Lifts {
    /// `find` gives the proxy of an entity, and the corners of its box.
    pub fn rebuild(
        &mut self,
        now: &Poses,
        history: &PoseHistory,
        find: impl Fn(Entity) -> Option<(BoxId, [DVec2; 2])>,
    ) {
        self.moved.reuse();
        self.max_travel = 0.0;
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
                    && let Some((id, [min, max])) = find(entity)
                {
                    let poses = [pose, last, before].map(|pose| pose.as_daffine2());
                    let lift = Lift { id, poses };
                    for corner in [min, max, min.with_x(max.x), max.with_x(min.x)] {
                        self.max_travel = self.max_travel.max(lift.travel_at(corner)[0].length());
                    }
                    self.moved.push(lift);
                }
            }
        }
        self.moved.sort_unstable_by_key(|lift| lift.id);
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.moved.is_empty()
    }

    /// No point of any has come farther.
    pub fn max_travel(&self) -> f64 {
        self.max_travel
    }

    pub fn get(&self, id: BoxId) -> Option<&Lift> {
        Some(&self.moved[self.moved.binary_search_by_key(&id, |lift| lift.id).ok()?])
    }
}
