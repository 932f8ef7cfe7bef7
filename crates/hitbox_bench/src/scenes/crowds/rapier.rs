//! bevy_rapier2d, with dynamic bodies that neither turn, rub nor sleep.

use bevy::{ecs::bundle::NoBundleEffect, prelude::*};
use bevy_rapier2d::{prelude::*, rapier::dynamics::IntegrationParameters};

use super::{
    chase::{Chase, RADIUS},
    game::{Solver, TICKS_PER_SECOND, blend},
};
use crate::scenes::app::Pass;

pub struct Rapier {
    pub substeps: u32,
}

impl Solver for Rapier {
    type Control = Velocity;

    fn install(&self, app: &mut App, _: &Chase) {
        let length_unit = 2.0 * RADIUS;
        let context = RapierContextInitialization::InitializeDefaultRapierContext {
            integration_parameters: IntegrationParameters {
                length_unit,
                num_solver_iterations: self.substeps as usize,
                max_ccd_substeps: 0,
                ..default()
            },
            rapier_configuration: RapierConfiguration {
                gravity: Vec2::ZERO,
                ..RapierConfiguration::new(length_unit)
            },
        };
        let plugin =
            RapierPhysicsPlugin::<NoUserData>::default().with_custom_initialization(context);
        let (dt, substeps) = (1.0 / TICKS_PER_SECOND, 1);
        app.insert_resource(TimestepMode::Fixed { dt, substeps })
            .add_plugins(plugin.in_schedule(Pass))
            // The game has propagated the transforms already.
            .configure_sets(Pass, RapierTransformPropagateSet.run_if(|| false));
    }

    fn agent(&self, radius: f32) -> impl Bundle<Effect: NoBundleEffect> {
        (
            RigidBody::Dynamic,
            Collider::ball(radius),
            Velocity::zero(),
            Friction::coefficient(0.0),
            LockedAxes::ROTATION_LOCKED,
            Sleeping::disabled(),
        )
    }

    fn steer(velocity: &mut Velocity, step: Vec2) {
        blend(&mut velocity.linear, step);
    }
}
