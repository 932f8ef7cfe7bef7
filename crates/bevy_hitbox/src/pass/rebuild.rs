//! The system of [`CollisionSystems::Rebuild`](crate::CollisionSystems::Rebuild).

use bevy::ecs::prelude::*;
use bevy::platform::time::Instant;
use hitbox_broadphase::PairSearch;

use super::pose::Poser;
use super::threads;
use super::warnings::{self, Throttle};
use crate::{CollisionSettings, CollisionStats, LinearQuadtree};

/// The search for pairs, which is prepared here and run in the next system.
#[derive(Resource, Default)]
pub(crate) struct Search(pub(super) PairSearch);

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
    let executor = threads::executor(&settings);
    tree.index.set_level(settings.level.for_index());
    tree.index
        .set_instruction_set(settings.instruction_set.for_index());
    poser.pose_all(&mut tree, executor);

    let posed = Instant::now();
    search.0.prepare(&tree.index, settings.method(), executor);

    stats.pose_time = posed - start;
    stats.rebuild_time = posed.elapsed();
    stats.skipped = poser.skipped().count();
    stats.colliders = tree
        .proxies
        .sets
        .iter()
        .map(|set| set.colliders)
        .sum::<usize>()
        - stats.skipped;
    stats.instruction_set = settings.instruction_set.resolve();

    warnings::skipped(&mut of_skipped, poser.skipped(), &names);
    if settings.is_changed() {
        warnings::unusable_settings(&mut of_settings, &settings);
    }
}
