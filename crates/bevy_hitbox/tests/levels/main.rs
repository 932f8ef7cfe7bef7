//! Polygons, tile maps, compounds and the mover, through the prelude.

#[cfg(feature = "bevy_0_20")]
extern crate bevy_0_20 as bevy;

#[cfg(feature = "debug")]
#[path = "../common/gizmos.rs"]
mod drawing;
mod models;
#[path = "../../src/geometry/tests/oracle.rs"]
mod oracle;
#[path = "../common/reflection.rs"]
mod reflection;
#[path = "../pass/support/mod.rs"]
#[expect(
    dead_code,
    unused_imports,
    reason = "the tests of the pass use the rest"
)]
mod support;

mod against_oracle;
mod along_walls;
mod bad_input;
mod casts;
#[cfg(feature = "debug")]
mod gizmos;
mod memory;
mod one_way;
mod platforms;
mod refresh;
mod roaming;
mod same_bits;
mod seams;
mod storing;
mod walking;

use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use models::maps::tiles;
use oracle::{between, direction, point_within};
use support::{Game, InsertIf, at};

const ALL: SpatialFilter = SpatialFilter::layers(u32::MAX);
const FAR: f32 = f32::INFINITY;

impl Game {
    /// A game of this scenery, after its first pass.
    fn of(scenery: impl IntoIterator<Item = (Collider, Transform)>) -> Self {
        let mut game = Self::new().on_this_thread();
        for piece in scenery {
            game.spawn((piece, StaticCollider));
        }
        game.pass();
        assert_eq!(game.stats().skipped, 0);
        game
    }

    fn ask<T>(&mut self, question: impl FnOnce(&SpatialQuery) -> T) -> T {
        let mut state = SystemState::<SpatialQuery>::new(self);
        question(&state.get(self).unwrap())
    }

    fn refresh(&mut self) {
        self.run_system_cached(refresh_spatial_query).unwrap();
    }
}

/// A body that a game moves with `move_and_slide`.
#[derive(Clone, Debug)]
struct Walker {
    shape: Collider,
    position: Vec2,
    settings: SlideSettings,
}

impl Walker {
    fn top_down(shape: &Collider, position: Vec2) -> Self {
        Self {
            shape: shape.clone(),
            position,
            settings: SlideSettings::top_down(),
        }
    }

    fn platformer(shape: &Collider, position: Vec2) -> Self {
        Self {
            settings: SlideSettings::platformer(),
            ..Self::top_down(shape, position)
        }
    }

    fn step(&mut self, space: &SpatialQuery, motion: Vec2) -> SlideResult {
        let result = space.move_and_slide(&self.shape, self.position, motion, &self.settings, ALL);
        self.position += result.motion;
        result
    }

    fn is_clear(&self, space: &SpatialQuery) -> bool {
        space.overlapping(&self.shape, self.position, ALL).len() == 0
    }
}

/// A box, a circle and a capsule, each 12 wide, and how far each reaches below its center.
fn heroes() -> [(Collider, f32); 3] {
    [
        (Collider::rectangle(12.0, 22.0), 11.0),
        (Collider::circle(6.0), 6.0),
        (Collider::capsule(6.0, 10.0), 11.0),
    ]
}

fn polygon(points: &[(f32, f32)]) -> Collider {
    Collider::polygon(points.iter().copied().map(Vec2::from)).unwrap()
}

fn turned(position: Vec2, angle: f32) -> Transform {
    at(position.x, position.y).with_rotation(Quat::from_rotation_z(angle))
}

#[track_caller]
fn assert_near(found: Vec2, expected: Vec2, within: f32) {
    let is_near = found.abs_diff_eq(expected, within);
    assert!(is_near, "{found} is not within {within} of {expected}");
}
