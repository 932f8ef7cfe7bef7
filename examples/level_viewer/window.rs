//! Draws the colliders over the level. Drag to pan, and scroll to zoom.

use bevy::camera::ScalingMode;
use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll};
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{EVERYWHERE, Spawned};

const MARGIN: f32 = 1.1;
const ZOOM_STEP: f32 = 1.15;

pub fn plugin(app: &mut App) {
    app.add_plugins(CollisionDebugPlugin)
        .add_systems(Update, steer)
        .add_systems(Last, frame_colliders.run_if(resource_added::<Spawned>));
    app.world_mut().spawn(Camera2d);
    let mut gizmos = app.world_mut().resource_mut::<GizmoConfigStore>();
    gizmos.config_mut::<DefaultGizmoConfigGroup>().0.line.width = 3.0;
}

/// Finds how far the colliders reach by casting a long wall at them from each side.
fn frame_colliders(space: SpatialQuery, camera: Single<(&mut Transform, &mut Projection)>) {
    const FAR: f32 = EVERYWHERE / 10.0;
    let extent = |side: Vec2| {
        let wall = Collider::segment(side.perp() * FAR, side.perp() * -FAR);
        let hit = space.cast_shape(
            &wall,
            side * FAR,
            -side,
            2.0 * FAR,
            SpatialFilter::default(),
        );
        hit.map_or(Vec2::ZERO, |hit| side * (FAR - hit.distance))
    };
    let [min, max] = [-1.0, 1.0].map(|sign| extent(sign * Vec2::X) + extent(sign * Vec2::Y));
    let size = (MARGIN * (max - min)).max(Vec2::splat(64.0));
    let (mut transform, mut projection) = camera.into_inner();
    transform.translation = min.midpoint(max).extend(0.0);
    *projection = Projection::Orthographic(OrthographicProjection {
        scaling_mode: ScalingMode::AutoMin {
            min_width: size.x,
            min_height: size.y,
        },
        // Tiled's layers lie 100 apart.
        near: -FAR / 10.0,
        far: FAR / 10.0,
        ..OrthographicProjection::default_2d()
    });
}

fn steer(
    (motion, scroll): (Res<AccumulatedMouseMotion>, Res<AccumulatedMouseScroll>),
    (buttons, window): (Res<ButtonInput<MouseButton>>, Single<&Window>),
    camera: Single<(&mut Transform, &mut Projection)>,
) {
    let (mut transform, mut projection) = camera.into_inner();
    let Projection::Orthographic(view) = &mut *projection else {
        return;
    };
    view.scale *= ZOOM_STEP.powf(-scroll.delta.y.clamp(-1.0, 1.0));
    if buttons.pressed(MouseButton::Left) {
        let drag = motion.delta * view.area.width() / window.width();
        transform.translation += vec3(-drag.x, drag.y, 0.0);
    }
}
