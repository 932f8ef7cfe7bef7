//! The system of [`CollisionSystems::Rebuild`](crate::CollisionSystems::Rebuild): poses the colliders,
//! and builds what the broad phase needs.

use bevy::ecs::prelude::*;
use bevy::platform::time::Instant;

use super::refresh::Refresh;
use super::warnings::{self, Throttle};
use crate::stats::CollisionStats;

pub(crate) fn rebuild(
    mut refresh: Refresh,
    mut stats: ResMut<CollisionStats>,
    names: Query<&Name>,
    (mut of_settings, mut of_skipped): (Local<Throttle>, Local<Throttle>),
) {
    let start = Instant::now();
    stats.query_build_time = refresh.tree.index.take_query_build_time();
    refresh.run();
    let (posed, tree, settings) = (Instant::now(), &refresh.tree, &refresh.settings);
    refresh.search.prepare(tree, settings);

    stats.pose_time = posed - start;
    stats.rebuild_time = posed.elapsed();
    stats.skipped = tree.proxies.skipped().count();
    stats.colliders = tree.proxies.len() - stats.skipped;
    stats.skipped += stats.skipped_agents;
    stats.instruction_set = settings.instruction_set.resolve();

    warnings::skipped(&mut of_skipped, tree.proxies.skipped(), &names);
    if settings.is_changed() {
        warnings::unusable_settings(&mut of_settings, settings);
    }
}
