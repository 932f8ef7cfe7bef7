//! Cuts the search for pairs into jobs, and spreads them over threads.

use core::{
    cell::Cell,
    ops::{ControlFlow, Range},
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use fearless_simd::dispatch;

use super::{
    filter,
    grids::Grids,
    plan::{GroupKey, GroupPair, Method, Plan, Strategy, probe},
    scan,
    sink::PairSink,
};
use crate::{
    brute_force,
    buffer::Buffer,
    executor::{Executor, Serial},
    grid::{self, FilledGrid},
    id::BoxId,
    index::{Index, Revision},
    quadtree::{build, leaf_pairs::LeafScratch},
    space::view::{GroupId, Space},
    stream::{PairBuffers, PairStream},
};

/// A job covers about this many boxes: enough to hide the cost of taking it.
const BOXES_PER_JOB: usize = 1024;

/// Less work than this many boxes make is done before a second thread would wake.
const BOXES_WORTH_THREADS: usize = 3000;

#[derive(Clone, Debug)]
struct Job {
    group_pair: GroupPair,
    /// Of the boxes, blocks, leaves or cells that its strategy goes through.
    range: Range<usize>,
    /// The jobs of one space are taken in this order.
    turn: usize,
}

#[derive(Default)]
struct Worker {
    buffers: PairBuffers,
    scratch: LeafScratch,
}

/// Finds the pairs of an [`Index`]: boxes of one space that overlap, and of which one detects the
/// other.
///
/// Keep it from pass to pass, and it reuses its memory.
#[derive(Default)]
pub struct PairSearch {
    /// The contents of the index that the jobs were planned for.
    revision: Revision,
    plan: Plan,
    jobs: Vec<Job>,
    /// That of all jobs, in boxes.
    work: usize,
    grids: Grids,
    /// The groups whose trees are built side by side.
    small_trees: Vec<GroupKey>,
    /// By the position of a space: whether a sink has stopped its search.
    stopped: Vec<AtomicBool>,
    workers: Vec<Worker>,
}

impl PairSearch {
    /// Builds the trees or grids that [`run`](Self::run) will need.
    pub fn prepare(&mut self, index: &Index, method: Method, executor: &dyn Executor) {
        self.revision = index.revision();
        self.plan.rebuild(index, method);
        let cell_size = match method {
            Method::Grid { cell_size } => cell_size,
            _ => None,
        };
        self.grids.rebuild(index, &self.plan, cell_size, executor);
        if executor.threads() > 1 {
            self.build_small_trees(index, executor);
        }

        self.jobs.reuse();
        self.work = 0;
        for &group_pair in &self.plan.group_pairs {
            let space = index.space_at(group_pair.space as usize);
            let (store, own) = (space.store, space.group(group_pair.own));
            // Work is counted in boxes of a leaf, which take about equally long.
            let scan_work = |others: usize| own.len.div_ceil(16) * (1 + others.min(1024) / 16);
            let (steps, work) = match group_pair.strategy {
                Strategy::AllPairs(other) => (own.len, scan_work(space.group(other).len)),
                Strategy::Scan { first, end } => {
                    (store.blocks(own).len(), scan_work((end - first) as usize))
                }
                Strategy::Probe(other) => {
                    store.tree(space.group(other), executor);
                    (own.len, own.len * if own.has_spines() { 32 } else { 4 })
                }
                Strategy::Leaves(other) => {
                    store.tree(space.group(other), executor);
                    (store.tree(own, executor).leaf_count(), own.len)
                }
                Strategy::Cells(_) => (
                    self.grids.get((group_pair.space, group_pair.own)).cells(),
                    own.len,
                ),
            };
            self.work += work;
            let per_job = steps.div_ceil(work.div_ceil(BOXES_PER_JOB).max(1));
            for start in (0..steps).step_by(per_job) {
                // Groups that lie among each other are scanned side by side, so that the second
                // finds its boxes in the cache.
                let turn = match group_pair.strategy {
                    Strategy::Scan { .. } => store.blocks(own).slot_of(start),
                    _ => BoxId::SLOTS + self.jobs.len(),
                };
                let range = start..steps.min(start + per_job);
                self.jobs.push(Job {
                    group_pair,
                    range,
                    turn,
                });
            }
        }
        self.jobs
            .sort_unstable_by_key(|job| (job.group_pair.space, job.turn));
    }

    /// A large tree is built by all threads. Small ones are built side by side, a thread each.
    fn build_small_trees(&mut self, index: &Index, executor: &dyn Executor) {
        let group = |&(space, id): &GroupKey| index.space_at(space as usize).group(id);
        self.small_trees.clear();
        for pair in &self.plan.group_pairs {
            let ids = match pair.strategy {
                Strategy::Probe(other) => &[other][..],
                Strategy::Leaves(other) => &[pair.own, other],
                _ => &[],
            };
            self.small_trees
                .extend(ids.iter().map(|&id| (pair.space, id)).filter(|key| {
                    group(key).len < build::BOXES_WORTH_THREADS && group(key).tree.get().is_none()
                }));
        }
        self.small_trees.sort_unstable();
        self.small_trees.dedup();
        let boxes: usize = self.small_trees.iter().map(|key| group(key).len).sum();
        let executor = executor.only_if(boxes >= build::BOXES_WORTH_THREADS);
        executor.for_each(self.small_trees.iter(), |key| {
            index
                .space_at(key.0 as usize)
                .store
                .tree(group(key), &Serial);
        });
    }

    /// Gives each pair once to one of the `sinks`. As many threads work as there are sinks, if
    /// the executor has them and there is enough to do.
    ///
    /// If the search was not [prepared](Self::prepare) for the index as it is now, it uses the
    /// quadtree.
    pub fn run(
        &mut self,
        index: &Index,
        executor: &dyn Executor,
        sinks: impl IntoIterator<Item: PairSink, IntoIter: ExactSizeIterator + Send>,
    ) {
        let sinks = sinks.into_iter();
        if self.revision != index.revision() {
            self.prepare(index, Method::Quadtree, executor);
        }
        let mut workers = core::mem::take(&mut self.workers);
        workers.resize_with(sinks.len(), Worker::default);
        self.stopped.clear();
        self.stopped.fit(index.spaces().len());
        self.stopped
            .resize_with(index.spaces().len(), AtomicBool::default);
        let next_job = AtomicUsize::new(0);
        let executor = executor.only_if(self.work >= BOXES_WORTH_THREADS);
        executor.for_each(workers.iter_mut().zip(sinks), |(worker, mut sink)| {
            self.work(index, &next_job, worker, &mut sink);
        });
        workers.iter_mut().for_each(|worker| worker.scratch.trim());
        self.workers = workers;
    }

    /// Takes jobs until there are none.
    fn work(
        &self,
        index: &Index,
        next_job: &AtomicUsize,
        worker: &mut Worker,
        sink: &mut dyn PairSink,
    ) {
        // What all pairs in the batch share: their space, and whether they need the filter.
        let batch_kind = Cell::new((0, false));
        let mut deliver = |pairs: &mut [[BoxId; 2]]| {
            let (position, needs_filter) = batch_kind.get();
            let (space, stopped) = (index.space_at(position), &self.stopped[position]);
            if stopped.load(Relaxed) {
                return ControlFlow::Break(());
            }
            let pairs = if needs_filter {
                filter::retain(space.store, pairs)
            } else {
                pairs
            };
            debug_assert!(
                pairs
                    .as_flattened()
                    .iter()
                    .all(|id| { index.contents(id.partition()).space(id.slot()) == space.id() })
            );
            let flow = sink.accept(space, pairs);
            if flow.is_break() {
                stopped.store(true, Relaxed);
            }
            flow
        };
        // A `Break` only ends a job. `deliver` has marked its space, and the batch is empty.
        let mut stream = PairStream::new(&mut worker.buffers, &mut deliver);
        while let Some(job) = self.jobs.get(next_job.fetch_add(1, Relaxed)) {
            let position = job.group_pair.space as usize;
            let kind = (position, job.group_pair.needs_filter);
            if batch_kind.get() != kind {
                _ = stream.batch.flush();
                batch_kind.set(kind);
            }
            if !self.stopped[position].load(Relaxed) {
                _ = self.search(
                    index.space_at(position),
                    job,
                    &mut worker.scratch,
                    &mut stream,
                );
            }
        }
        _ = stream.batch.flush();
    }

    fn search(
        &self,
        space: Space,
        job: &Job,
        scratch: &mut LeafScratch,
        stream: &mut PairStream,
    ) -> ControlFlow<()> {
        let (
            GroupPair {
                own: id, strategy, ..
            },
            range,
        ) = (job.group_pair, job.range.clone());
        let store = space.store;
        let (own, simd) = (space.group(id), store.simd);
        let distinct = |other| (other != id).then_some(other);
        match strategy {
            Strategy::AllPairs(other) => {
                let is_mixed = own.is_mixed || space.group(other).is_mixed;
                let layers_of = |id| store.layers_of(id);
                let layers_of = is_mixed.then_some(&layers_of as &dyn Fn(_) -> _);
                let other = distinct(other).map(|other| store.members(space.group(other)));
                let own = store.members(own);
                dispatch!(simd, simd => brute_force::pairs(simd, own, range, other, layers_of, stream))
            }
            Strategy::Scan { first, end } => {
                let few = &self.plan.few[first as usize..end as usize];
                let (blocks, batch) = (store.blocks(own), &mut stream.batch);
                dispatch!(simd, simd => scan::pairs(simd, blocks, range, few, batch))
            }
            Strategy::Probe(other) => {
                let (is_own, other) = (other == id, space.group(other));
                let unions = (own.is_mixed || other.is_mixed).then(|| store.layer_unions(other));
                let (tree, batch) = (store.tree(other, &Serial), &mut stream.batch);
                let probes = store.members(own).ids[range]
                    .iter()
                    .map(|&id| probe(store, id));
                dispatch!(simd, simd => tree.probe(simd, probes, unions, is_own, batch))
            }
            Strategy::Leaves(other) => {
                let tree = |id| store.tree(space.group(id), &Serial);
                let (own, other) = (tree(id), distinct(other).map(tree));
                dispatch!(simd, simd => own.pairs(simd, range, other, scratch, stream))
            }
            Strategy::Cells(other) => {
                let grid = |id: GroupId| FilledGrid {
                    grid: self.grids.get((job.group_pair.space, id)),
                    boxes: &store.contents(id.partition).boxes,
                };
                let (own, other) = (grid(id), distinct(other).map(grid));
                dispatch!(simd, simd => grid::pairs(simd, own, range, other, stream))
            }
        }
    }
}
