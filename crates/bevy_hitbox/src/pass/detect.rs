//! The system of [`CollisionSystems::Detect`](crate::CollisionSystems::Detect): the search for
//! pairs, the narrow phase and the diff.

use std::sync::Arc;

use bevy::ecs::prelude::*;
use bevy::platform::time::Instant;

use super::broad_phase::Search;
use super::changes::{Changes, Outbox};
use super::diff::{Diff, Step, lineage::Presence};
use super::narrow_phase::{NarrowPhase, budget::Budget};
use super::overlaps::Overlaps;
use super::threads;
use super::warnings::{self, Throttle};
use crate::history::{Hits, overwrite};
use crate::linear_quadtree::LinearQuadtree;
use crate::proxies::numbering::Numbering;
use crate::settings::CollisionSettings;
use crate::stats::CollisionStats;

/// What the system keeps from pass to pass, which is only memory to reuse and a clock.
#[derive(Default)]
pub(crate) struct Scratch {
    /// By thread.
    found: Vec<Overlaps>,
    diff: Diff,
    throttle: Throttle,
}

pub(crate) fn detect(
    (settings, tree): (Res<CollisionSettings>, Res<LinearQuadtree>),
    presence: Presence,
    mut search: ResMut<Search>,
    (mut hits, mut outbox): (ResMut<Hits>, ResMut<Outbox>),
    mut stats: ResMut<CollisionStats>,
    mut scratch: Local<Scratch>,
) {
    let start = Instant::now();
    let (executor, budget) = (threads::executor(&settings), &Budget::new(&settings));
    let (
        tree,
        Scratch {
            found,
            diff,
            throttle,
        },
    ) = (&*tree, &mut *scratch);
    let simd = settings.simd();
    found.resize_with(executor.threads(), Overlaps::default);
    found
        .iter_mut()
        .for_each(|found| found.clear(Numbering::of(&tree.proxies)));
    let sinks = found.iter_mut().map(|found| NarrowPhase {
        tree,
        simd,
        budget,
        found,
    });
    // A refresh for queries may have come between the two systems.
    search.prepare(tree, &settings);
    search.pairs.run(&tree.index, executor, sinks);

    let searched = Instant::now();
    let is_unsent = core::mem::replace(&mut outbox.is_due, true);
    let changes = outbox.changes.get_or_insert_default();
    // If the last events were never sent, this pass's replace them, from the same previous hits.
    let is_behind = is_unsent && Arc::ptr_eq(&hits.table, &changes.current);
    if !(is_behind && budget.is_spent()) {
        let Changes {
            previous,
            current,
            marks,
        } = changes;
        if !is_behind {
            *current = core::mem::replace(previous, Arc::clone(&hits.table));
        }
        hits.table = Arc::clone(previous);
        let step = Step {
            previous,
            current: overwrite(current),
            marks,
            tree,
            presence: &presence,
        };
        if budget.is_spent() {
            diff.keep_survivors(step);
        } else {
            diff.run(step, found, executor);
        }
        hits.table = Arc::clone(current);
    }
    hits.sweep_starts = Arc::clone(&search.sweep_starts);

    stats.pair_time = searched - start;
    stats.merge_time = searched.elapsed();
    stats.candidate_pairs = budget.pairs() + search.pairs.extra_pieces();
    stats.hits = hits.len();
    (stats.started, stats.ended) = (changes.marks.start_count, changes.marks.end_count);
    stats.overflowed = budget.is_spent();
    if stats.overflowed {
        warnings::overflow(throttle, &settings);
    }
}
