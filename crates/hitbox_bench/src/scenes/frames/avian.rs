//! avian2d, with kinematic sensors, and static bodies for those who look for nothing.

use avian2d::{physics_transform::PhysicsTransformConfig, prelude::*};
use bevy::prelude::*;
use hitbox_scenes::{Actor, Role, Shape};

use super::{
    detector::{Components, Detector, Tally},
    layers::mutual_layers,
};

/// Either may be the faster, so both are run.
#[derive(Resource, Clone, Copy, PartialEq, Eq)]
pub enum Avian {
    AllSensors,
    /// Those who look for nothing are static bodies and no sensors, even if they move. Such a body
    /// is never tested against the others of its kind, and has no state in the solver.
    StaticBodies,
}

/// No two such actors can hit each other.
pub fn is_passive(actor: &Actor) -> bool {
    actor.role == Role::Tile || actor.role.detects() == 0
}

impl Detector for Avian {
    /// Switches off all that sensors do not need and that avian2d runs without. A larger length
    /// unit, which widens the margins in its tree, was no faster.
    fn install(self, app: &mut App) {
        let plugins = (PhysicsPlugins::new(Last).build())
            .disable::<IslandPlugin>()
            .disable::<IslandSleepingPlugin>()
            .disable::<MassPropertyPlugin>()
            .disable::<ForcePlugin>()
            .disable::<PhysicsInterpolationPlugin>()
            .disable::<CcdPlugin>();
        app.insert_resource(PhysicsTransformConfig {
            propagate_before_physics: false,
            transform_to_position: true,
            position_to_transform: false,
            transform_to_collider_scale: false,
        })
        .insert_resource(SubstepCount(1))
        .add_plugins(plugins)
        .insert_resource(NarrowPhaseConfig {
            default_speculative_margin: 0.0,
            contact_tolerance: 0.0,
            match_contacts: false,
        })
        .insert_resource(ColliderTreeOptimization {
            optimize_in_place: true,
            ..default()
        })
        .add_systems(Last, read_events.after(PhysicsSystems::Last));
    }

    fn collider(self, actor: Actor) -> impl Components {
        let body = if actor.role == Role::Tile || !self.is_sensor(&actor) {
            RigidBody::Static
        } else {
            RigidBody::Kinematic
        };
        let [memberships, filters] = mutual_layers(actor.role);
        let layers = CollisionLayers::from_bits(memberships, filters);
        (body, collider(actor.shape), layers)
    }

    fn is_sensor(self, actor: &Actor) -> bool {
        self == Self::AllSensors || !is_passive(actor)
    }

    fn sensor(self) -> impl Components {
        (Sensor, CollisionEventsEnabled)
    }

    fn hits(world: &mut World) -> Vec<[Entity; 2]> {
        let graph = world.resource::<ContactGraph>();
        let touching = graph
            .iter_active_touching()
            .chain(graph.iter_sleeping_touching());
        touching
            .map(|pair| [pair.collider1, pair.collider2])
            .collect()
    }
}

pub fn collider(shape: Shape) -> Collider {
    match shape {
        Shape::Circle { width } => Collider::circle(width / 2.0),
        Shape::Square { width } => Collider::rectangle(width, width),
        Shape::Capsule { radius, length } => Collider::capsule(radius, length),
    }
}

fn read_events(
    mut ended: MessageReader<CollisionEnd>,
    mut started: MessageReader<CollisionStart>,
    mut tally: ResMut<Tally>,
) {
    tally.read(
        ended
            .read()
            .map(|end| ([end.collider1, end.collider2], false)),
    );
    tally.read(
        started
            .read()
            .map(|start| ([start.collider1, start.collider2], true)),
    );
}
