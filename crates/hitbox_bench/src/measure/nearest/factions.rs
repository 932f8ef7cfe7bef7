//! The actors as points, in two lists.

use bevy::prelude::Vec2;
use hitbox_broadphase::Aabb;
use hitbox_scenes::Role;

pub fn center(aabb: &Aabb) -> Vec2 {
    Vec2::from(aabb.min).midpoint(Vec2::from(aabb.max))
}

/// The red and the blue actors, each with its center.
#[derive(Default)]
pub struct Factions(pub [Vec<(u32, [f32; 2])>; 2]);

impl Factions {
    pub fn refill(&mut self, boxes: &[Aabb], roles: &[Role]) {
        self.0.iter_mut().for_each(Vec::clear);
        for (actor, (aabb, &role)) in (0..).zip(boxes.iter().zip(roles)) {
            self.0[usize::from(role == Role::Blue)].push((actor, center(aabb).to_array()));
        }
    }
}
