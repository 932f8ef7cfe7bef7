//! The first stage alone, for queries that must see the colliders as they are now.

use core::time::Duration;
use std::sync::LazyLock;

use bevy::ecs::{prelude::*, system::SystemParam};
use bevy::platform::time::Instant;

use super::broad_phase::Search;
use super::pose::Poser;
use super::threads;
use crate::settings::CollisionSettings;
use crate::space::LinearQuadtree;

/// What [`refresh_spatial_query`] reads and writes.
#[derive(SystemParam)]
pub struct Refresh<'w, 's> {
    poser: Poser<'w, 's>,
    pub(super) settings: Res<'w, CollisionSettings>,
    pub(super) tree: ResMut<'w, LinearQuadtree>,
    pub(super) search: ResMut<'w, Search>,
}

impl Refresh<'_, '_> {
    pub(super) fn run(&mut self) {
        let (tree, settings) = (&mut *self.tree, &*self.settings);
        tree.index.set_clock(clock);
        tree.index.set_level(settings.level.for_index());
        (tree.index).set_instruction_set(settings.instruction_set.for_index());
        (self.poser).pose_all(tree, settings.simd(), threads::executor(settings));
        self.search.is_outdated = true;
    }
}

/// Bevy's clock, which works on the web too.
fn clock() -> Duration {
    static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
    EPOCH.elapsed()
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
    refresh.run();
}
