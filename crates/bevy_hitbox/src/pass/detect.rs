//! The system of [`CollisionSystems::Detect`](crate::CollisionSystems::Detect): the search for
//! pairs, the narrow phase and the diff.

use std::sync::Arc;

use bevy::ecs::prelude::*;
use bevy::platform::time::Instant;

use super::diff::{Diff, Step, remap::Presence};
use super::narrow_phase::{NarrowPhase, budget::Budget};
use super::outbox::Outbox;
use super::overlaps::Overlaps;
use super::rebuild::Search;
use super::swarms::Swarms;
use super::threads;
use super::warnings::{self, Throttle};
use crate::history::changes::{Changes, Marks};
use crate::history::{Hits, overwrite};
use crate::settings::CollisionSettings;
use crate::space::LinearQuadtree;
use crate::space::proxies::numbering::Numbering;
use crate::stats::CollisionStats;

/// What the system keeps from pass to pass, which is only memory to reuse and a clock.
#[derive(Default)]
pub(crate) struct Scratch {
    /// By thread.
    found: Vec<Overlaps>,
    diff: Diff,
    /// The marks over several passes whose events were not sent.
    backlog: Option<Arc<Marks>>,
    throttle: Throttle,
}

pub(crate) fn detect(
    (settings, tree): (Res<CollisionSettings>, Res<LinearQuadtree>),
    (presence, mut swarms): (Presence, Swarms),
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
            backlog,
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
    stats.pair_time = start.elapsed();
    swarms.detect(tree, &settings, budget, &mut stats);

    let searched = Instant::now();
    let unsent = outbox.unsent.take();
    let last_sent = unsent
        .filter(|unsent| Arc::ptr_eq(&unsent.current, &hits.changes.current))
        .map(|unsent| unsent.previous);
    let changes = &mut hits.changes;
    core::mem::swap(&mut changes.previous, &mut changes.current);
    let step = Step {
        previous: &changes.previous,
        marks: overwrite(&mut changes.marks),
        tree,
        presence: &presence,
    };
    let current = overwrite(&mut changes.current);
    if budget.is_spent() {
        diff.keep_survivors(step, current);
    } else {
        diff.run(step, current, found, executor);
    }
    // If the last events were never sent, the net changes since those before take their place.
    let due = if let Some(last_sent) = last_sent {
        let step = Step {
            previous: &last_sent,
            marks: overwrite(backlog.get_or_insert_default()),
            tree,
            presence: &presence,
        };
        diff.compare(step, &changes.current);
        Changes {
            previous: last_sent,
            current: Arc::clone(&changes.current),
            marks: backlog.clone().unwrap_or_default(),
        }
    } else {
        *backlog = None;
        changes.clone()
    };
    hits.sweep_starts = Arc::clone(&search.sweep_starts);
    hits.one_way_poses.push(tree.proxies.one_way_poses());

    stats.merge_time = searched.elapsed();
    stats.candidate_pairs = budget.pairs() + search.pairs.extra_pieces();
    stats.hits = hits.len();
    (stats.started, stats.ended) = (due.marks.start_count, due.marks.end_count);
    outbox.unsent = Some(due);
    stats.overflowed = budget.is_spent();
    if stats.overflowed {
        warnings::overflow(throttle, &settings);
    }
}
