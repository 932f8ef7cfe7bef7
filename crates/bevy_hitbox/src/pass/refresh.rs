//! The first stage alone, for queries that must see the colliders as they are now.

use bevy::ecs::{prelude::*, system::SystemParam};

use super::pose::Poser;
use super::rebuild::Search;
use crate::settings::CollisionSettings;
use crate::space::LinearQuadtree;

/// What [`refresh_spatial_query`] reads and writes.
#[derive(SystemParam)]
pub struct Refresh<'w, 's> {
    poser: Poser<'w, 's>,
    settings: Res<'w, CollisionSettings>,
    tree: ResMut<'w, LinearQuadtree>,
    search: ResMut<'w, Search>,
}

/// A system after which [`SpatialQuery`](crate::SpatialQuery) sees the colliders as they are now, and
/// not as they were at the last pass.
///
/// Run it between moving platforms and moving their riders, or first in a tick that may be
/// [replayed](crate::manual::rollback). It sends no event and leaves [`Hits`](crate::Hits) alone,
/// and the next pass still sees every sweep, restart and teleport. It costs what
/// [`CollisionStats::pose_time`](crate::CollisionStats::pose_time) shows.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// # fn move_platforms() {}
/// # fn move_bodies() {}
/// App::new()
///     .add_plugins(CollisionPlugin::default())
///     .add_systems(Update, (move_platforms, refresh_spatial_query, move_bodies).chain())
///     .update();
/// ```
pub fn refresh_spatial_query(mut refresh: Refresh) {
    (refresh.search).pose(&mut refresh.poser, &mut refresh.tree, &refresh.settings);
}
