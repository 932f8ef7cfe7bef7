//! Poses all colliders of one partition, on as many threads as pay.

use bevy::ecs::{entity::Entity, system::Query};
use fearless_simd::Level;
use hitbox_broadphase::{Buffer, Contents, Executor, Partition};

use super::columns::Columns;
use super::context::Context;
use super::heritage::Ancestors;
use super::rows::{Census, Components, Rows, Tier};
use super::sweeps::{LastStarts, NextStarts};
use super::worker::Worker;
use crate::hierarchy::{Hierarchy, Spaces};
use crate::space::LinearQuadtree;
use crate::space::proxies::{Proxies, ProxySet, shape_cache::ShapeCache};

/// Fewer colliders than this are posed before a second thread would wake.
const COLLIDERS_WORTH_THREADS: usize = 8192;

/// How many colliders a thread poses at a time.
const COLLIDERS_PER_TASK: usize = 1024;

/// What filling a partition takes, for the length of one pass.
pub(super) struct Filler<'a> {
    pub tree: &'a mut LinearQuadtree,
    pub colliders: &'a Query<'a, 'a, Components>,
    pub hierarchy: &'a Hierarchy<'a, 'a>,
    pub spaces: &'a Spaces<'a, 'a>,
    pub ancestors: &'a Ancestors<'a, 'a>,
    /// The entities that have a request.
    pub noticed: &'a mut Vec<Entity>,
    pub simd: Level,
    pub executor: &'a dyn Executor,
    /// One for each thread.
    pub workers: &'a mut [Worker],
    pub last_starts: LastStarts<'a>,
    pub starts: NextStarts<'a>,
}

impl Filler<'_> {
    /// Replaces a partition's proxies and boxes by those of the colliders in `tables`.
    pub fn fill<'r, T: Iterator<Item = Rows<'r>>>(
        &mut self,
        partition: Partition,
        tables: impl Fn() -> T,
    ) {
        let mut census = Census::default();
        census.has_spaces = self.spaces.are_in_use();
        tables().for_each(|rows| census.add(&rows));
        let executor = (self.executor).only_if(census.len() >= COLLIDERS_WORTH_THREADS);
        let tiers = (Tier::ALL.into_iter()).filter(|&tier| !census.slots(tier, tier).is_empty());
        let in_order = tiers.flat_map(|tier| tables().filter(move |rows| rows.tier() == tier));

        let Proxies {
            sets, directory, ..
        } = &mut self.tree.proxies;
        let (set, workers) = (&mut sets[partition as usize], &mut *self.workers);
        let (starts, first_start) = (&mut self.starts.history.starts, self.starts.len);
        let mut cache = core::mem::take(&mut set.cache);
        cache.unmark();
        let context = Context {
            partition,
            simd: self.simd,
            hierarchy: self.hierarchy,
            spaces: self.spaces,
            ancestors: self.ancestors,
            directory,
            last_starts: self.last_starts,
        };
        let row_of = |entity| self.colliders.get(entity).ok().map(Rows::single);
        workers.iter_mut().for_each(Worker::clear_findings);

        let extent = |set: &ProxySet, contents: &Contents| {
            (
                set.entities.len(),
                [set.owners.slots(), set.keys.slots()],
                contents.spaces.len(),
            )
        };
        let old_extent = extent(set, self.tree.index.contents(partition));
        self.tree.index.fill(partition, |contents| {
            let columns = Columns::of(set, contents, (starts, first_start), census);
            pose_tables(&context, &cache, in_order, columns, workers, executor);

            // Threads cannot add to the cache, so the few with a new shape have a second turn.
            let unprepared = workers.iter().flat_map(|worker| &worker.unprepared);
            cache.sweep_and_add(
                unprepared.filter_map(|&(_, entity)| row_of(entity)?.colliders[0].shape().shared()),
            );
            for worker in &mut *workers {
                let mut rest = Columns::of(set, contents, (starts, first_start), census);
                for number in 0..worker.unprepared.len() {
                    // A thread takes its tasks in order, so its slots rise.
                    let (slot, entity) = worker.unprepared[number];
                    rest.split_off(slot - rest.first_slot);
                    let rows = row_of(entity).expect("it has just been posed");
                    worker.pose(&context, &cache, rows, rest.split_off(1));
                }
            }
            contents.spines.reuse();
            (contents.spines).extend(workers.iter().flat_map(|worker| &worker.spines));
        });

        (set.cache, set.vacancies) = (cache, 0);
        set.tie_breaks.invalidate();
        set.skipped.reuse();
        (set.skipped).extend(workers.iter().flat_map(|worker| &worker.skipped));
        set.one_ways.reuse();
        (set.one_ways).extend(workers.iter().flat_map(|worker| &worker.one_ways));
        set.one_ways.sort_unstable_by_key(|&(slot, _)| slot);
        (set.one_way_poses).refill(
            workers
                .iter()
                .flat_map(|worker| &worker.one_way_poses)
                .copied(),
        );
        (set.turns).refill(
            workers
                .iter()
                .flat_map(|worker| &worker.pivots.turns)
                .copied(),
        );
        self.starts.len += set.motions.len();
        (self.starts.history.poses).extend(workers.iter().flat_map(|it| &it.pivots.poses));
        (self.noticed).extend(workers.iter().flat_map(|it| &it.noticed));
        if extent(set, self.tree.index.contents(partition)) != old_extent
            || workers.iter().any(|it| it.has_changed_roster)
        {
            self.tree.proxies.note_roster_change();
        }
    }
}

fn pose_tables<'a>(
    context: &Context,
    cache: &ShapeCache,
    tables: impl Iterator<Item = Rows<'a>>,
    mut columns: Columns,
    workers: &mut [Worker],
    executor: &dyn Executor,
) {
    let chunks = tables.flat_map(|table| table.chunks(COLLIDERS_PER_TASK));
    let tasks = chunks.map(|rows| (rows, columns.split_off(rows.colliders.len())));
    if executor.threads() > 1 {
        // Bevy's iterator over tables cannot be sent to another thread.
        let tasks: Vec<_> = tasks.collect();
        executor.for_each_with(workers, tasks.into_iter(), |worker, (rows, columns)| {
            worker.pose(context, cache, rows, columns);
        });
    } else {
        tasks.for_each(|(rows, columns)| workers[0].pose(context, cache, rows, columns));
    }
}
