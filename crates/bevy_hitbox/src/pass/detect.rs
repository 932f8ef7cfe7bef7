//! The system of [`CollisionSystems::Detect`](crate::CollisionSystems::Detect).

use bevy::ecs::prelude::*;
use bevy::platform::time::Instant;

use super::diff::{Merger, Presence};
use super::narrow_phase::{Budget, Tester};
use super::warnings::{self, Throttle};
use super::{Outbox, Search, threads};
use crate::{CollisionSettings, CollisionStats, Hits, LinearQuadtree};

pub(crate) fn detect(
    (settings, tree): (Res<CollisionSettings>, Res<LinearQuadtree>),
    presence: Presence,
    mut search: ResMut<Search>,
    (mut hits, mut outbox): (ResMut<Hits>, ResMut<Outbox>),
    mut stats: ResMut<CollisionStats>,
    mut merger: Local<Merger>,
    mut throttle: Local<Throttle>,
) {
    let start = Instant::now();
    let executor = threads::executor(&settings);
    let (proxies, budget) = (&tree.proxies, &Budget::new(&settings));
    let findings = merger.begin(proxies, executor).iter_mut();
    search.0.run(
        &tree.index,
        executor,
        findings.map(|findings| Tester {
            proxies,
            budget,
            findings,
        }),
    );

    let searched = Instant::now();
    let mut overflowed = budget.is_spent();
    let changes = outbox.refill();
    changes.replace_hits(&mut hits, proxies, |mut step| {
        // Only the merge tells how many hits were found twice.
        overflowed =
            overflowed || merger.merge(&mut step, proxies, &presence, executor) > settings.max_hits;
        if overflowed {
            step.keep_survivors(proxies, &presence);
        }
    });

    stats.pair_time = searched - start;
    stats.merge_time = searched.elapsed();
    stats.candidate_pairs = budget.candidate_pairs();
    stats.hits = hits.len();
    (stats.started, stats.ended) = (changes.start_count(), changes.end_count());
    stats.overflowed = overflowed;
    if overflowed {
        warnings::overflow(&mut throttle, &settings);
    }
}
