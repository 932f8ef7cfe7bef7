//! Chooses how each two groups whose boxes can pair are searched.

use fearless_simd::{Simd, dispatch};

use crate::{
    aabb::Aabb,
    buffer::Buffer,
    group::{Blocks, Group},
    id::{BoxId, Members, Partition},
    index::Index,
    probe::Probe,
    quadtree::Level,
    sample::{nth_sample, sample},
    simd::{Block, LANES, Union},
    space::view::{GroupId, Space},
    spine::band::Band,
    store::Store,
    work,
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

/// Testing a box against this many others costs about half as much as filing it in a tree.
const FEW: usize = 48;

/// Up to this many boxes, testing all against all is faster than building a tree.
const SMALL_GROUP: usize = 128;

/// Sending each box of a group down another's tree pays when that holds this many times more.
const PROBE_RATIO: usize = 16;

/// The same for boxes with spines, whose pairs would otherwise have to be filtered.
const SPINE_PROBE_RATIO: usize = 4;

/// Sending a box down a tree costs about as much as filtering this many pairs.
const PROBE_PAIRS: usize = 8;

/// How a group is searched.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Strategy {
    /// Each of its boxes against each of another group's.
    AllPairs(GroupId),
    /// Each of its boxes against some of the plan's few.
    Scan { first: u32, end: u32 },
    /// Each of its boxes down another group's tree.
    Probe(GroupId),
    /// Each of its leaves against another group's tree.
    Leaves(GroupId),
    /// Each of its cells against that of another group's grid.
    Cells(GroupId),
}

/// A group, and those that it is paired with. That may be itself.
#[derive(Clone, Copy, Debug)]
pub(super) struct GroupPair {
    /// The position of their space.
    pub space: u32,
    pub own: GroupId,
    pub strategy: Strategy,
    /// Whether boxes that overlap may yet be no pair.
    pub needs_filter: bool,
}

/// A group, after the position of its space.
pub(super) type GroupKey = (u32, GroupId);

#[derive(Default)]
pub(super) struct Plan {
    /// In the order of their spaces.
    pub group_pairs: Vec<GroupPair>,
    /// The boxes that scans test against.
    pub few: Vec<Probe>,
}

type Named<'a> = (GroupId, &'a Group);

impl Plan {
    pub fn rebuild(&mut self, index: &Index, method: Method) {
        self.group_pairs.reuse();
        self.few.reuse();
        for space in index
            .spaces()
            .filter(|space| space.grouping.uses(Partition::Moving))
        {
            for large in space.groups_in(&Partition::ALL) {
                self.add_group_pairs_of(space, method, large);
            }
        }
    }

    /// Plans how `large` meets each group that is no larger. One scan serves all that are few.
    fn add_group_pairs_of(&mut self, space: Space, method: Method, large: Named) {
        work::add(1);
        let store = space.store;
        let (id, group) = large;
        let is_static = id.partition.is_static();
        let partitions = &Partition::ALL[..if is_static { 1 } else { 3 }];
        let partners = space.groups_in(partitions).filter(|&(other_id, other)| {
            (other.len, other_id) <= (group.len, id) && other.layers.interacts_with(group.layers)
        });
        let is_tiny = group.len <= SMALL_GROUP && store.level == Level::Auto;
        let may_scan = match method {
            Method::BruteForce => false,
            Method::Grid { .. } => true,
            // A static tree is kept, and a group that pairs with itself needs its tree anyway.
            Method::Quadtree => {
                let sizes = partners.clone().map(|(_, other)| other.len);
                !(is_tiny || is_static || group.layers.interacts_with(group.layers))
                    && sizes.filter(|&len| len <= FEW).sum::<usize>() <= 2 * FEW
            }
        };

        let (first, mut scan_needs_filter) = (self.few.len() as u32, false);
        for small in partners {
            let needs_filter = is_inexact(group) || is_inexact(small.1);
            if may_scan && small.0 != id && self.add_few(store, small.1, group) {
                scan_needs_filter |= needs_filter;
                continue;
            }
            let (own, strategy) = match method {
                Method::BruteForce => (id, Strategy::AllPairs(small.0)),
                Method::Quadtree if is_tiny => (id, Strategy::AllPairs(small.0)),
                _ => choose(store, method, small, large),
            };
            self.group_pairs.push(GroupPair {
                space: space.position() as u32,
                own,
                strategy,
                needs_filter,
            });
        }
        let end = self.few.len() as u32;
        if first < end {
            self.group_pairs.push(GroupPair {
                space: space.position() as u32,
                own: id,
                strategy: Strategy::Scan { first, end },
                needs_filter: scan_needs_filter,
            });
        }
    }

    /// Adds the boxes of `small` that can pair with `large`, if they are few.
    fn add_few(&mut self, store: &Store, small: &Group, large: &Group) -> bool {
        if small.len > FEW && !(small.is_mixed && small.len * PROBE_RATIO <= large.len) {
            return false;
        }
        // The mixed group stands for many small ones, most of which have no business here.
        let ids = store.members(small).ids.iter();
        let matching = ids.filter(|&&id| store.layers_of(id).interacts_with(large.layers));
        let region = (small.len > FEW && matching.clone().count() > FEW)
            .then(|| dispatch!(store.simd, simd => bounds_around(simd, store.blocks(large))));
        let near =
            matching.filter(|&&id| region.is_none_or(|all| all.overlaps(store.bounds_of(id))));
        let are_few = small.len <= FEW || near.clone().count() <= FEW;
        if are_few {
            self.few.extend(near.map(|&id| probe(store, id)));
        }
        are_few
    }
}

#[inline(always)]
pub(super) fn probe(store: &Store, id: BoxId) -> Probe {
    Probe {
        id,
        bounds: *store.bounds_of(id),
        layers: store.layers_of(id),
        band: store.spine_of(id).map(Band::of),
    }
}

fn is_inexact(group: &Group) -> bool {
    group.is_mixed || group.has_spines()
}

/// Which of two groups leads, and how, where both are too large for a scan.
fn choose(store: &Store, method: Method, small: Named, large: Named) -> (GroupId, Strategy) {
    for (long, other) in [(small, large), (large, small)] {
        if long.1.has_spines()
            && (long.1.len * SPINE_PROBE_RATIO <= other.1.len
                || covers_many(store, long.1, other.1))
        {
            return (long.0, Strategy::Probe(other.0));
        }
    }
    let is_lopsided = method == Method::Quadtree && small.1.len * PROBE_RATIO <= large.1.len;
    // Only a search for one box can steer by layers.
    if is_lopsided || small.1.is_mixed || large.1.is_mixed {
        (small.0, Strategy::Probe(large.0))
    } else if method == Method::Quadtree {
        (large.0, Strategy::Leaves(small.0))
    } else {
        (large.0, Strategy::Cells(small.0))
    }
}

/// Whether the usual box of `long` overlaps many of `other`.
fn covers_many(store: &Store, long: &Group, other: &Group) -> bool {
    let (long, other) = (store.members(long), store.members(other));
    dispatch!(store.simd, simd => mean_overlaps(simd, long, other)) > PROBE_PAIRS
}

/// Estimates how many of `other` a box of `own` overlaps: sixteen meet a sixteenth of them.
#[inline(always)]
fn mean_overlaps<S: Simd>(simd: S, own: Members, other: Members) -> usize {
    let samples: [BoxId; LANES] = sample(own.ids);
    let boxes = Block::gather(simd, own.boxes, &samples).boxes.load(simd);
    let mut overlaps = 0;
    // In a group that meets itself, the first samples would only find themselves.
    for number in LANES..LANES + other.ids.len().div_ceil(LANES) {
        let bounds = &other.boxes[nth_sample(other.ids, number).slot()];
        overlaps += boxes.overlapping(bounds).0.count_ones() as usize;
    }
    overlaps
}

/// The smallest box around a group's.
#[inline(always)]
fn bounds_around<S: Simd>(simd: S, blocks: Blocks) -> Aabb {
    let mut bounds = Union::new(simd);
    for number in 0..blocks.len() {
        if let Some((block, lanes)) = blocks.get(simd, number, None) {
            bounds.add(&block.boxes.load(simd).only(lanes));
        }
    }
    bounds.finish()
}
