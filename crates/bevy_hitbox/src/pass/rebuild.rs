//! The second stage, and the system of [`CollisionSystems::Rebuild`](crate::CollisionSystems::Rebuild):
//! has the colliders posed, and builds the trees or the grid that will pair their boxes.

use core::time::Duration;
use std::sync::LazyLock;

use bevy::ecs::prelude::*;
use bevy::platform::time::Instant;
use hitbox_broadphase::PairSearch;

use super::pose::Poser;
use super::threads;
use super::warnings::{self, Throttle};
use crate::history::sweep_start::SweepStarts;
use crate::settings::CollisionSettings;
use crate::space::LinearQuadtree;
use crate::stats::CollisionStats;

/// What this system leaves for the next, besides the tree.
#[derive(Resource, Default)]
pub(crate) struct Search {
    pub(super) pairs: PairSearch,
    /// They become history with the hits.
    pub(super) sweep_starts: SweepStarts,
    /// Whether the colliders have been posed since the search for pairs was prepared.
    is_outdated: bool,
}

impl Search {
    pub(super) fn pose(
        &mut self,
        poser: &mut Poser,
        tree: &mut LinearQuadtree,
        settings: &CollisionSettings,
    ) {
        tree.index.set_clock(clock);
        tree.index.set_level(settings.level.for_index());
        (tree.index).set_instruction_set(settings.instruction_set.for_index());
        // Held here, the list of the last starts could not be written again.
        self.sweep_starts = SweepStarts::clone(poser.last_starts());
        self.sweep_starts = poser.pose_all(tree, settings.simd(), threads::executor(settings));
        self.is_outdated = true;
    }

    /// Builds what the search for pairs needs, unless it is built.
    pub(super) fn prepare(&mut self, tree: &LinearQuadtree, settings: &CollisionSettings) {
        if core::mem::take(&mut self.is_outdated) {
            (self.pairs).prepare(&tree.index, settings.method(), threads::executor(settings));
        }
    }
}

pub(crate) fn rebuild(
    mut poser: Poser,
    settings: Res<CollisionSettings>,
    mut tree: ResMut<LinearQuadtree>,
    mut search: ResMut<Search>,
    mut stats: ResMut<CollisionStats>,
    names: Query<&Name>,
    (mut of_settings, mut of_skipped): (Local<Throttle>, Local<Throttle>),
) {
    let start = Instant::now();
    stats.query_build_time = tree.index.take_query_build_time();
    search.pose(&mut poser, &mut tree, &settings);
    let posed = Instant::now();
    search.prepare(&tree, &settings);

    stats.pose_time = posed - start;
    stats.rebuild_time = posed.elapsed();
    stats.skipped = tree.proxies.skipped().count();
    stats.colliders = tree.proxies.len() - stats.skipped;
    stats.instruction_set = settings.instruction_set.resolve();

    warnings::skipped(&mut of_skipped, tree.proxies.skipped(), &names);
    if settings.is_changed() {
        warnings::unusable_settings(&mut of_settings, &settings);
    }
}

/// Bevy's clock, which works on the web too.
fn clock() -> Duration {
    static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
    EPOCH.elapsed()
}
