//! The sweeps that follow an entity's own origin, and not its shape's: those that turn, and those
//! that start from a given place. They need the entity's whole pose, which no proxy has.

use bevy::ecs::entity::Entity;
use bevy::math::{Affine2, Rect, Vec2};
use hitbox_broadphase::Buffer;

use super::sweeps::LastStarts;
use crate::components::Swept;
use crate::geometry::turning::{Motion, Turn};
use crate::geometry::world_shape::WorldShape;

/// What one thread finds of them in one partition.
#[derive(Default)]
pub(super) struct Pivots {
    /// With their slots.
    pub turns: Vec<(usize, Turn)>,
    pub poses: Vec<(Entity, Affine2)>,
}

/// Such a collider, as it is now.
pub(super) struct Pivoted<'a> {
    pub entity: Entity,
    pub slot: usize,
    pub swept: &'a Swept,
    pub pose: Affine2,
    pub shape: WorldShape<'a>,
    /// How far the shape's origin has come, if it sweeps on from the last pass.
    pub shape_travel: Option<Vec2>,
}

impl Pivots {
    pub fn clear(&mut self) {
        self.turns.reuse();
        self.poses.reuse();
    }

    /// How a collider has come, and the box of its turn if it has one.
    pub fn follow(&mut self, history: LastStarts, now: Pivoted) -> (Motion, Option<Rect>) {
        let (entity, place) = (now.entity, now.pose.translation);
        let straight = |travel: Vec2| (Motion { travel, turn: None }, None);
        if now.swept.is_turning() {
            self.poses.push((entity, now.pose));
        }
        if let Some(from) = now.swept.requested_start() {
            return straight(place - from);
        }
        let Some(shape_travel) = now.shape_travel else {
            return straight(Vec2::ZERO);
        };
        // One that has only just been told to turn has left no pose.
        let Some(before) = history.pose(entity).filter(|_| now.swept.is_turning()) else {
            return straight(shape_travel);
        };
        let (turn, bounds) =
            Turn::between([before.matrix2, now.pose.matrix2], place, &now.shape).unzip();
        self.turns.extend(turn.map(|turn| (now.slot, turn)));
        let travel = place - before.translation;
        (Motion { travel, turn }, bounds)
    }
}
