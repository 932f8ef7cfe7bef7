//! Runs the collision pass inside `bevy_ggrs`, and rolls it back.

use bevy::prelude::*;
use bevy_ggrs::{RollbackOrdered, prelude::*};
use bevy_hitbox::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins(CollisionPlugin::new(GgrsSchedule))
        .require_rollback::<Collider>()
        .rollback_resource_with_clone::<Hits>()
        .rollback_component_with_clone::<Collider>()
        .rollback_component_with_clone::<HitLayers>()
        .rollback_component_with_clone::<Swept>()
        .rollback_component_with_clone::<Transform>()
        .add_observer(order_by_spawn);
    let mut settings = app.world_mut().resource_mut::<CollisionSettings>();
    settings.write_messages = false;
}

/// Peers disagree on entity ids, but agree on the order of spawning.
fn order_by_spawn(
    add: On<Add, RollbackId>,
    ids: Query<&RollbackId>,
    spawned: Res<RollbackOrdered>,
    mut commands: Commands,
) -> Result {
    let order = spawned.order(*ids.get(add.entity)?);
    commands.entity(add.entity).insert(HitOrder(order));
    Ok(())
}
