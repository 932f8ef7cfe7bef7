//! The plugin.

use bevy::prelude::*;

use crate::render;
use crate::swarm_sprite::{SwarmSprite, forget_removed_members};

/// Draws each [`HitSwarm`](bevy_hitbox::HitSwarm) that has a [`SwarmSprite`].
#[derive(Clone, Copy, Debug, Default)]
pub struct SwarmSpritePlugin;

impl Plugin for SwarmSpritePlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<SwarmSprite>()
            .add_systems(Last, forget_removed_members);
    }

    // Only now is it certain whether there is a renderer, in whatever order plugins were added.
    fn finish(&self, app: &mut App) {
        render::add_to(app);
    }
}
