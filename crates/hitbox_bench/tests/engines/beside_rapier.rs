use bevy::prelude::*;
use bevy_hitbox::{CollisionPlugin, CollisionSystems};
use bevy_rapier2d::prelude::*;

pub fn beside_rapier(app: &mut App) {
    app.add_plugins(RapierPhysicsPlugin::<NoUserData>::default())
        .add_plugins(CollisionPlugin::default())
        .configure_sets(
            PostUpdate,
            CollisionSystems::Rebuild.after(PhysicsSet::Writeback),
        );
}
