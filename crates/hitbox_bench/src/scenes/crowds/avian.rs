//! avian2d, with dynamic bodies that neither turn, rub nor sleep.

use avian2d::{physics_transform::PhysicsTransformConfig, prelude::*};
use bevy::{ecs::bundle::NoBundleEffect, prelude::*};

use super::{
    chase::{Chase, RADIUS},
    game::{Solver, blend},
};
use crate::scenes::app::Pass;

pub struct Avian {
    pub substeps: u32,
}

impl Solver for Avian {
    type Control = LinearVelocity;

    /// Switches off all that a crowd does not need and that avian2d runs without.
    fn install(&self, app: &mut App, _: &Chase) {
        let plugins = (PhysicsPlugins::new(Pass)
            .with_length_unit(2.0 * RADIUS)
            .build())
        .disable::<IslandPlugin>()
        .disable::<IslandSleepingPlugin>()
        .disable::<ForcePlugin>()
        .disable::<PhysicsInterpolationPlugin>()
        .disable::<CcdPlugin>();
        app.insert_resource(PhysicsTransformConfig {
            propagate_before_physics: false,
            transform_to_position: true,
            position_to_transform: true,
            transform_to_collider_scale: false,
        })
        .add_plugins(plugins)
        .insert_resource(SubstepCount(self.substeps))
        .insert_resource(Gravity::ZERO)
        .insert_resource(DefaultFriction(Friction::ZERO));
    }

    fn agent(&self, radius: f32) -> impl Bundle<Effect: NoBundleEffect> {
        (
            RigidBody::Dynamic,
            Collider::circle(radius),
            LockedAxes::ROTATION_LOCKED,
        )
    }

    fn steer(velocity: &mut LinearVelocity, step: Vec2) {
        blend(velocity, step);
    }
}
