//! A hero who runs and jumps along a route that is drawn in the level.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

// In pixels and ticks.
const SPEED: f32 = 2.0;
const JUMP_SPEED: f32 = 6.0;
const GRAVITY: f32 = 0.3;
const TOLERANCE: f32 = 0.1;
const TICKS_A_WAYPOINT: u32 = 200;

/// Starts on the first child of the layer `route`, and panics unless it comes to stand on each in turn.
pub fn walk(app: &mut App, route: Entity) {
    let walk =
        move |space: SpatialQuery, children: Query<&Children>, transforms: TransformHelper| {
            let place = |&it| {
                transforms
                    .compute_global_transform(it)
                    .unwrap()
                    .translation()
                    .xy()
            };
            let waypoints = Vec::from_iter((**children.get(route).unwrap()).iter().map(place));
            assert_eq!(waypoints.len(), 8);

            let (hero, settings) = (Collider::rectangle(8.0, 16.0), SlideSettings::platformer());
            let (mut position, mut velocity, mut is_on_floor) = (waypoints[0], Vec2::ZERO, false);
            for next in waypoints {
                let has_arrived = (0..TICKS_A_WAYPOINT).any(|_| {
                    let way = next - position;
                    velocity = vec2(way.x.clamp(-SPEED, SPEED), velocity.y - GRAVITY);
                    if is_on_floor && way.x.abs() < TOLERANCE && way.y > SPEED {
                        velocity.y = JUMP_SPEED - GRAVITY;
                    }
                    let slide = space.move_and_slide(
                        &hero,
                        position,
                        velocity,
                        &settings,
                        default::<SpatialFilter>(),
                    );
                    position += slide.motion;
                    (velocity, is_on_floor) = (slide.clip(velocity), slide.floor.is_some());
                    is_on_floor && position.distance(next) < TOLERANCE
                });
                assert!(has_arrived, "the hero cannot get from {position} to {next}");
            }
        };
    app.world_mut().run_system_once(walk).unwrap();
}
