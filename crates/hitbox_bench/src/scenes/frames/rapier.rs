//! bevy_rapier2d, with sensors that have no rigid bodies.

use bevy::prelude::*;
use bevy_rapier2d::{prelude::*, rapier::dynamics::IntegrationParameters};
use hitbox_scenes::{ACTOR_WIDTH, Actor, Shape};

use super::{
    detector::{Components, Detector, Tally},
    layers::mutual_layers,
};

/// It scales the margin within which a box may move without touching the tree. A tenth as much,
/// or five times, was no faster.
const LENGTH_UNIT: f32 = ACTOR_WIDTH;

/// Either may be the faster, so both are run.
#[derive(Resource, Clone, Copy, PartialEq, Eq)]
pub enum Rapier {
    Stock,
    /// Without the systems and the solver's work that sensors do not need.
    Trimmed,
}

impl Detector for Rapier {
    fn install(self, app: &mut App) {
        type Plugin = RapierPhysicsPlugin<NoUserData>;
        app.add_systems(Last, read_events);
        if self == Self::Stock {
            app.add_plugins(Plugin::pixels_per_meter(LENGTH_UNIT));
            return;
        }
        let context = RapierContextInitialization::InitializeDefaultRapierContext {
            integration_parameters: IntegrationParameters {
                length_unit: LENGTH_UNIT,
                normalized_prediction_distance: 0.0,
                num_solver_iterations: 1,
                max_ccd_substeps: 0,
                ..default()
            },
            rapier_configuration: RapierConfiguration::new(LENGTH_UNIT),
        };
        let plugin = Plugin::default().with_custom_initialization(context);
        // It runs after Bevy's transform propagation in place of its own, and writes nothing back.
        let systems =
            [PhysicsSet::SyncBackend, PhysicsSet::StepSimulation].map(Plugin::get_systems);
        let [sync, step] = systems;
        app.add_plugins(plugin.with_default_system_setup(false))
            .init_resource::<TimestepMode>()
            .add_systems(
                PostUpdate,
                (sync, step).chain().after(TransformSystems::Propagate),
            )
            .configure_sets(PostUpdate, RapierTransformPropagateSet.run_if(|| false));
        // The plugin leaves its messages unregistered, so that they would pile up.
        bevy::ecs::message::MessageRegistry::register_message::<CollisionEvent>(app.world_mut());
    }

    fn collider(self, actor: Actor) -> impl Components {
        let collider = match actor.shape {
            Shape::Circle { width } => Collider::ball(width / 2.0),
            Shape::Square { width } => Collider::cuboid(width / 2.0, width / 2.0),
            Shape::Capsule { radius, length } => Collider::capsule_y(length / 2.0, radius),
        };
        let [memberships, filters] = mutual_layers(actor.role).map(Group::from_bits_retain);
        let groups = CollisionGroups::new(memberships, filters);
        (
            collider,
            groups,
            Sensor,
            ActiveCollisionTypes::all(),
            ActiveEvents::COLLISION_EVENTS,
        )
    }

    fn hits(world: &mut World) -> Vec<[Entity; 2]> {
        let mut contexts = world.query::<(&RapierContextSimulation, &RapierContextColliders)>();
        let hits = contexts.iter(world).flat_map(|(simulation, colliders)| {
            let pairs = simulation.narrow_phase.intersection_pairs();
            pairs
                .filter(|&(.., intersecting)| intersecting)
                .filter_map(|(a, b, _)| {
                    Some([colliders.collider_entity(a)?, colliders.collider_entity(b)?])
                })
        });
        hits.collect()
    }
}

fn read_events(mut events: MessageReader<CollisionEvent>, mut tally: ResMut<Tally>) {
    tally.read(events.read().map(|event| match *event {
        CollisionEvent::Started(a, b, _) => ([a, b], true),
        CollisionEvent::Stopped(a, b, _) => ([a, b], false),
    }));
}
