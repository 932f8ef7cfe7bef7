//! Plans the search for pairs, group against group, and spreads it over threads.

use core::{
    ops::{ControlFlow, Range},
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use fearless_simd::{Simd, dispatch};

use crate::{
    BoxId, Buffer, Executor, Index, Level, PairSink, Serial, Set, brute_force,
    grid::{self, FilledGrid, Grid, Lattice},
    index::{GroupId, Revision},
    pairs::stream::{PairBuffers, PairStream},
    quadtree::Room,
};

/// Who finds the pairs. All find the same ones.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Method {
    /// The index's linear quadtrees.
    #[default]
    Quadtree,
    /// A uniform grid.
    Grid {
        /// The width of a cell. Anything but a positive number lets the grid choose. Cells are
        /// enlarged where they would far outnumber the boxes, or a box would cover very many.
        cell_size: Option<f32>,
    },
    /// Every box against every other that its layers allow.
    BruteForce,
}

/// Testing a box against this many others costs about as much as filing it in a tree.
const FEW: usize = 48;

/// Up to this many boxes, testing all against all is faster than building a tree.
const SMALL_GROUP: usize = 128;

/// Sending each box of a group down another's tree pays when that holds this many times more.
const PROBE_RATIO: usize = 16;

/// A job covers about this many boxes: enough to hide the cost of taking it.
const BOXES_PER_JOB: usize = 1024;

/// Less work than this many boxes make is done before a second thread would wake.
const BOXES_WORTH_THREADS: usize = 3000;

/// How two groups are searched, and what a job's range counts.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Tactic {
    /// A range of the own boxes against all of the other's.
    Scan,
    /// A range of the own boxes, each sent down the other's tree.
    Probe,
    /// A range of the own tree's leaves against the other's tree.
    Leaves,
    /// A range of the cells of both grids.
    Cells,
}

/// Two groups whose boxes can pair, or one group twice.
#[derive(Clone, Copy, Debug)]
struct Meeting {
    own: GroupId,
    other: GroupId,
    tactic: Tactic,
}

#[derive(Clone, Debug)]
struct Job {
    meeting: Meeting,
    range: Range<usize>,
}

#[derive(Default)]
struct Worker {
    buffers: PairBuffers,
    room: Room,
}

/// Finds the pairs of an [`Index`]: boxes that overlap, and of which one detects the other.
///
/// Keep it from pass to pass, and it reuses its memory.
#[derive(Default)]
pub struct PairSearch {
    /// The contents of the index that the jobs were planned for.
    revision: Revision,
    meetings: Vec<Meeting>,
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
        self.meetings.clear();
        for own in index.groups().filter(|group| group.set == Set::Moving) {
            let partners = index
                .groups()
                .filter(|&other| own <= other && index.pair(own, other));
            self.meetings
                .extend(partners.map(|other| plan(index, method, own, other)));
        }

        let cell_size = match method {
            Method::Grid { cell_size } => cell_size,
            _ => None,
        };
        self.rebuild_grids(index, cell_size);

        self.jobs.reuse();
        self.work = 0;
        for &meeting in &self.meetings {
            let boxes = index.members(meeting.own).ids.len();
            if matches!(meeting.tactic, Tactic::Probe | Tactic::Leaves) {
                index.tree(meeting.other, executor);
            }
            // Work is counted in boxes of a leaf, which take about equally long.
            let (steps, work) = match meeting.tactic {
                Tactic::Scan => {
                    let others = index.members(meeting.other).ids.len();
                    (boxes, boxes.div_ceil(16) * (1 + others.min(1024) / 16))
                }
                Tactic::Probe => (boxes, boxes * 4),
                Tactic::Leaves => (index.tree(meeting.own, executor).leaf_count(), boxes),
                Tactic::Cells => (self.lattice.cells(), boxes),
            };
            self.work += work;
            let per_job = steps.div_ceil(work.div_ceil(BOXES_PER_JOB).max(1));
            self.jobs
                .extend((0..steps).step_by(per_job).map(|start| Job {
                    meeting,
                    range: start..steps.min(start + per_job),
                }));
        }
    }

    fn rebuild_grids(&mut self, index: &Index, cell_size: Option<f32>) {
        self.gridded.clear();
        self.gridded.extend(index.groups().filter(|group| {
            let mut meetings = self.meetings.iter().filter(|m| m.tactic == Tactic::Cells);
            meetings.any(|meeting| [meeting.own, meeting.other].contains(group))
        }));
        self.grids.resize_with(self.gridded.len(), Grid::default);

        let groups = self.gridded.iter().map(|&group| index.members(group));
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
        workers.iter_mut().for_each(|worker| worker.room.trim());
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
        let check_layers = index.has_inexact_groups();
        let mut deliver = |pairs: &mut [[BoxId; 2]]| {
            queue.check()?;
            sink.accept(if check_layers {
                retain_interacting(index, pairs)
            } else {
                pairs
            })
        };
        let mut stream = PairStream::new(&mut worker.buffers, &mut deliver);
        while let Some(job) = self.jobs.get(queue.next_job.fetch_add(1, Relaxed)) {
            queue.check()?;
            let room = &mut worker.room;
            dispatch!(index.simd(), simd => self.search(simd, index, job, room, &mut stream))?;
        }
        stream.batch.flush()
    }

    #[inline(always)]
    fn search<S: Simd>(
        &self,
        simd: S,
        index: &Index,
        job: &Job,
        room: &mut Room,
        stream: &mut PairStream,
    ) -> ControlFlow<()> {
        let (Meeting { own, other, tactic }, range) = (job.meeting, job.range.clone());
        let distinct = (own != other).then_some(other);
        let tree = |group| index.tree(group, &Serial);
        let grid = |group| FilledGrid {
            grid: &self.grids[self.gridded.partition_point(|&earlier| earlier < group)],
            boxes: index.members(group).boxes,
        };
        let members = index.members(own);
        match tactic {
            Tactic::Scan if own == other => brute_force::pairs_within(simd, members, range, stream),
            Tactic::Scan => {
                brute_force::pairs_between(simd, members, range, index.members(other), stream)
            }
            Tactic::Probe => tree(other).probe(simd, members, range, stream),
            Tactic::Leaves => tree(own).pairs(simd, range, distinct.map(tree), room, stream),
            Tactic::Cells => grid::pairs(simd, grid(own), range, distinct.map(grid), stream),
        }
    }
}

/// Chooses the cheapest way to search two groups.
fn plan(index: &Index, method: Method, a: GroupId, b: GroupId) -> Meeting {
    let len = |group| index.members(group).ids.len();
    let (small, large) = if len(a) <= len(b) { (a, b) } else { (b, a) };
    let meeting = |own, other, tactic| Meeting { own, other, tactic };
    let is_lopsided = small != large && len(small) <= FEW;
    // A static tree is kept, and a group that pairs with itself needs its tree anyway.
    let tree_is_free = large.set == Set::Static || index.pair(large, large);
    let is_trifle = len(large) <= SMALL_GROUP && index.level() == Level::Auto;

    match method {
        Method::BruteForce => meeting(large, small, Tactic::Scan),
        Method::Grid { .. } if is_lopsided => meeting(large, small, Tactic::Scan),
        Method::Grid { .. } => meeting(large, small, Tactic::Cells),
        Method::Quadtree if is_trifle || (is_lopsided && !tree_is_free) => {
            meeting(large, small, Tactic::Scan)
        }
        Method::Quadtree if len(small) * PROBE_RATIO <= len(large) => {
            meeting(small, large, Tactic::Probe)
        }
        Method::Quadtree => meeting(large, small, Tactic::Leaves),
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

fn retain_interacting<'a>(index: &Index, pairs: &'a mut [[BoxId; 2]]) -> &'a [[BoxId; 2]] {
    let mut kept = 0;
    for position in 0..pairs.len() {
        let [a, b] = pairs[position];
        pairs[kept] = [a, b];
        kept += usize::from(index.layers(a).interacts_with(index.layers(b)));
    }
    &pairs[..kept]
}
