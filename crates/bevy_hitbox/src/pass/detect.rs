//! The system of [`CollisionSystems::Detect`](crate::CollisionSystems::Detect): the search for
//! pairs, the narrow phase and the diff.

use std::sync::Arc;

use bevy::ecs::prelude::*;
use bevy::platform::time::Instant;

use super::broad_phase::Search;
use super::diff::{Causes, Diff, Presence, Step};
use super::outbox::Outbox;
use super::pose::SweepTracker;
use super::requests::Requests;
use super::swarms::Swarms;
use super::threads;
use super::warnings::{self, Throttle};
use crate::history::Hits;
use crate::settings::CollisionSettings;
use crate::space::LinearQuadtree;
use crate::stats::CollisionStats;

pub(crate) fn detect(
    (settings, tree, sweeps): (
        Res<CollisionSettings>,
        Res<LinearQuadtree>,
        Res<SweepTracker>,
    ),
    (presence, mut requests, mut swarms): (Presence, Requests, Swarms),
    mut search: ResMut<Search>,
    (mut hits, mut outbox): (ResMut<Hits>, ResMut<Outbox>),
    mut stats: ResMut<CollisionStats>,
    (mut diff, mut causes, mut throttle): (Local<Diff>, Local<Causes>, Local<Throttle>),
) {
    let (start, tree, hits) = (Instant::now(), &*tree, &mut *hits);
    let summary = search.run(tree, &settings, &hits.changes.current);
    stats.pair_time = start.elapsed();
    (stats.candidate_pairs, stats.overflowed) = (summary.candidate_pairs, summary.is_shedding);

    outbox.written = None;
    swarms.begin(hits);
    let searched = Instant::now();
    requests.take(&mut causes.restarted);
    causes.set_shed(&summary.shed);
    // A rollback may have put back hits that the unsent events do not lead to.
    let unsent = outbox
        .unsent
        .take()
        .filter(|it| Arc::ptr_eq(&it.current, &hits.changes.current));
    let last_sent = unsent.map(|unsent| unsent.previous);
    let step = Step {
        tree,
        presence: &presence,
        executor: threads::executor(&settings),
    };
    diff.run(step, &mut search.found, &mut causes, hits);
    outbox.causes.continue_with(&causes, last_sent.as_deref());
    let due = match last_sent {
        Some(last_sent) => diff.net_changes(step, last_sent, &hits.changes.current, &outbox.causes),
        None => hits.changes.clone(),
    };
    hits.sweep_starts = sweeps.starts();
    hits.one_way_poses.push(tree.proxies.one_way_poses());
    stats.merge_time = searched.elapsed();
    (stats.hits, stats.started, stats.ended) = (hits.len(), due.starts.len(), due.ends.len());
    outbox.unsent = Some(due);

    swarms.detect((tree, &settings), (hits, &presence), &mut stats);
    if stats.overflowed {
        warnings::pile(&mut throttle, &settings);
    }
}
