//! A game of scenery, and bodies that walk in it. The tests in `tests/contact` use this too.

use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::{Game, at};

pub const ALL: SpatialFilter = SpatialFilter::layers(u32::MAX);
pub const FAR: f32 = f32::INFINITY;

impl Game {
    /// A game of this scenery, after its first pass.
    pub fn of(scenery: impl IntoIterator<Item = (Collider, Transform)>) -> Self {
        let mut game = Self::new().on_this_thread();
        for piece in scenery {
            game.spawn((piece, StaticCollider));
        }
        game.pass();
        assert_eq!(game.stats().skipped, 0);
        game
    }

    pub fn ask<T>(&mut self, question: impl FnOnce(&SpatialQuery) -> T) -> T {
        let mut state = SystemState::<SpatialQuery>::new(self);
        question(&state.get(self).unwrap())
    }

    pub fn refresh(&mut self) {
        self.run_system_cached(refresh_spatial_query).unwrap();
    }
}

/// A body that a game moves with `move_and_slide`.
#[derive(Clone, Debug)]
pub struct Walker {
    pub shape: Collider,
    pub position: Vec2,
    pub settings: SlideSettings,
}

impl Walker {
    pub fn top_down(shape: &Collider, position: Vec2) -> Self {
        Self {
            shape: shape.clone(),
            position,
            settings: SlideSettings::top_down(),
        }
    }

    pub fn platformer(shape: &Collider, position: Vec2) -> Self {
        Self {
            settings: SlideSettings::platformer(),
            ..Self::top_down(shape, position)
        }
    }

    pub fn step(&mut self, space: &SpatialQuery, motion: Vec2) -> SlideResult {
        let result = space.move_and_slide(&self.shape, self.position, motion, &self.settings, ALL);
        self.position += result.motion;
        result
    }

    pub fn is_clear(&self, space: &SpatialQuery) -> bool {
        space.overlapping(&self.shape, self.position, ALL).len() == 0
    }
}

/// A box, a circle and a capsule, each 12 wide, and how far each reaches below its center.
pub fn heroes() -> [(Collider, f32); 3] {
    [
        (Collider::rectangle(12.0, 22.0), 11.0),
        (Collider::circle(6.0), 6.0),
        (Collider::capsule(6.0, 10.0), 11.0),
    ]
}

pub fn polygon(points: &[(f32, f32)]) -> Collider {
    Collider::polygon(points.iter().copied().map(Vec2::from)).unwrap()
}

pub fn turned(position: Vec2, angle: f32) -> Transform {
    at(position.x, position.y).with_rotation(Quat::from_rotation_z(angle))
}

#[track_caller]
pub fn assert_near(found: Vec2, expected: Vec2, within: f32) {
    let is_near = found.abs_diff_eq(expected, within);
    assert!(is_near, "{found} is not within {within} of {expected}");
}
