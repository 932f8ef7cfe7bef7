use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_hitbox::{CollisionPlugin, CollisionSystems};

pub fn beside_avian(app: &mut App) {
    app.add_plugins(PhysicsPlugins::default())
        .add_plugins(CollisionPlugin::new(FixedPostUpdate))
        .configure_sets(
            FixedPostUpdate,
            CollisionSystems::Rebuild.after(PhysicsSystems::Writeback),
        );
}
