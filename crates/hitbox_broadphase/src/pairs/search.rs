//! Cuts the search for pairs into jobs, and spreads them over threads.

use core::{
    cell::Cell,
    ops::{ControlFlow, Range},
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use fearless_simd::dispatch;

use super::{
    filter,
    plan::{GroupPair, Method, Plan, Strategy, probe},
    scan,
};
use crate::{
    brute_force,
    buffer::Buffer,
    executor::{Executor, Serial},
    grid::{self, FilledGrid, Grid, Lattice},
    id::BoxId,
    index::{GroupId, Index, Revision},
    quadtree::leaf_pairs::LeafScratch,
    stream::{PairBuffers, PairSink, PairStream},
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
    /// Jobs are taken in this order.
    turn: usize,
}

#[derive(Default)]
struct Worker {
    buffers: PairBuffers,
    scratch: LeafScratch,
}

/// Finds the pairs of an [`Index`]: boxes that overlap, and of which one detects the other.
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
    lattice: Lattice,
    gridded: Vec<GroupId>,
    grids: Vec<Grid>,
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
        self.rebuild_grids(index, cell_size);

        self.jobs.reuse();
        self.work = 0;
        for &group_pair in &self.plan.group_pairs {
            let own = index.group(group_pair.own);
            // Work is counted in boxes of a leaf, which take about equally long.
            let scan_work = |others: usize| own.len.div_ceil(16) * (1 + others.min(1024) / 16);
            let (steps, work) = match group_pair.strategy {
                Strategy::AllPairs(other) => (own.len, scan_work(index.group(other).len)),
                Strategy::Scan { first, end } => {
                    (index.blocks(own).len(), scan_work((end - first) as usize))
                }
                Strategy::Probe(other) => {
                    index.tree(index.group(other), executor);
                    (own.len, own.len * if own.has_spines() { 32 } else { 4 })
                }
                Strategy::Leaves(other) => {
                    index.tree(index.group(other), executor);
                    (index.tree(own, executor).leaf_count(), own.len)
                }
                Strategy::Cells(_) => (self.lattice.cells(), own.len),
            };
            self.work += work;
            let per_job = steps.div_ceil(work.div_ceil(BOXES_PER_JOB).max(1));
            for start in (0..steps).step_by(per_job) {
                // Groups that lie among each other are scanned side by side, so that the second
                // finds its boxes in the cache.
                let turn = match group_pair.strategy {
                    Strategy::Scan { .. } => index.blocks(own).slot_of(start),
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
        self.jobs.sort_unstable_by_key(|job| job.turn);
    }

    fn rebuild_grids(&mut self, index: &Index, cell_size: Option<f32>) {
        self.gridded.clear();
        for group_pair in &self.plan.group_pairs {
            if let Strategy::Cells(other) = group_pair.strategy {
                self.gridded.extend([group_pair.own, other]);
            }
        }
        self.gridded.sort_unstable();
        self.gridded.dedup();
        self.grids.resize_with(self.gridded.len(), Grid::default);

        let groups = self
            .gridded
            .iter()
            .map(|&id| index.members(index.group(id)));
        let Some(largest) = groups.clone().max_by_key(|group| group.ids.len()) else {
            return;
        };
        self.lattice = Lattice::over(index.simd(), largest, cell_size);
        while !(self.grids.iter_mut().zip(groups.clone()))
            .all(|(grid, group)| grid.rebuild(index.simd(), &self.lattice, group))
        {
            self.lattice = self.lattice.coarser();
        }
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
        let queue = Queue::default();
        let executor = executor.only_if(self.work >= BOXES_WORTH_THREADS);
        executor.for_each(workers.iter_mut().zip(sinks), |(worker, mut sink)| {
            if self.work(index, &queue, worker, &mut sink).is_break() {
                queue.stopped.store(true, Relaxed);
            }
        });
        workers.iter_mut().for_each(|worker| worker.scratch.trim());
        self.workers = workers;
    }

    /// Takes jobs until there are none.
    fn work(
        &self,
        index: &Index,
        queue: &Queue,
        worker: &mut Worker,
        sink: &mut dyn PairSink,
    ) -> ControlFlow<()> {
        let needs_filter = Cell::new(false);
        let mut deliver = |pairs: &mut [[BoxId; 2]]| {
            queue.check()?;
            sink.accept(if needs_filter.get() {
                filter::retain(index, pairs)
            } else {
                pairs
            })
        };
        let mut stream = PairStream::new(&mut worker.buffers, &mut deliver);
        while let Some(job) = self.jobs.get(queue.next_job.fetch_add(1, Relaxed)) {
            queue.check()?;
            if needs_filter.get() != job.group_pair.needs_filter {
                stream.batch.flush()?;
                needs_filter.set(job.group_pair.needs_filter);
            }
            self.search(index, job, &mut worker.scratch, &mut stream)?;
        }
        stream.batch.flush()
    }

    fn search(
        &self,
        index: &Index,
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
        let (own, simd) = (index.group(id), index.simd());
        let distinct = |other| (other != id).then_some(other);
        match strategy {
            Strategy::AllPairs(other) => {
                let is_mixed = own.is_mixed || index.group(other).is_mixed;
                let layers_of = |id| index.layers_of(id);
                let layers_of = is_mixed.then_some(&layers_of as &dyn Fn(_) -> _);
                let other = distinct(other).map(|other| index.members(index.group(other)));
                let own = index.members(own);
                dispatch!(simd, simd => brute_force::pairs(simd, own, range, other, layers_of, stream))
            }
            Strategy::Scan { first, end } => {
                let few = &self.plan.few[first as usize..end as usize];
                let (blocks, batch) = (index.blocks(own), &mut stream.batch);
                dispatch!(simd, simd => scan::pairs(simd, blocks, range, few, batch))
            }
            Strategy::Probe(other) => {
                let (is_own, other) = (other == id, index.group(other));
                let unions = (own.is_mixed || other.is_mixed).then(|| index.layer_unions(other));
                let (tree, batch) = (index.tree(other, &Serial), &mut stream.batch);
                let probes = index.members(own).ids[range]
                    .iter()
                    .map(|&id| probe(index, id));
                dispatch!(simd, simd => tree.probe(simd, probes, unions, is_own, batch))
            }
            Strategy::Leaves(other) => {
                let tree = |id| index.tree(index.group(id), &Serial);
                let (own, other) = (tree(id), distinct(other).map(tree));
                dispatch!(simd, simd => own.pairs(simd, range, other, scratch, stream))
            }
            Strategy::Cells(other) => {
                let grid = |id: GroupId| FilledGrid {
                    grid: &self.grids[self.gridded.partition_point(|&earlier| earlier < id)],
                    boxes: &index.contents(id.partition).boxes,
                };
                let (own, other) = (grid(id), distinct(other).map(grid));
                dispatch!(simd, simd => grid::pairs(simd, own, range, other, stream))
            }
        }
    }
}

/// What the threads of one search share.
#[derive(Default)]
struct Queue {
    next_job: AtomicUsize,
    stopped: AtomicBool,
}

impl Queue {
    fn check(&self) -> ControlFlow<()> {
        if self.stopped.load(Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
