//! Sorts the boxes into Morton order, and cuts the sorted array into cells.

use core::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use fearless_simd::dispatch;

use super::{
    Branch, Child, Leaf, Level, MAX_DEPTH, Quadtree,
    morton::{DIGITS, Key, MarkCounts, Square},
    outliers::{Bulk, centers_within},
};
use crate::{aabb::Aabb, buffer::Buffer, executor::Executor, id::Members, simd::Packed};

/// With [`Level::Auto`], a cell is split if it holds more boxes than this.
pub(super) const LEAF_CAPACITY: usize = 192;

/// Every leaf under a leaf of huge boxes must look through it, so it is kept smaller.
const HUGE_LEAF_CAPACITY: usize = 48;

/// Up to this many outliers stay in the border cells.
const FEW_OUTLIERS: usize = 32;

/// A box is huge if it is this many times as large as the usual one.
const HUGE_EXTENTS: f32 = 8.0;

/// One counting sort orders at most this many digits, so that its buckets stay in the cache.
const DIGITS_PER_SORT: u8 = 6;

/// Fewer boxes than this are filed before a second thread would wake.
pub(crate) const BOXES_WORTH_THREADS: usize = 20_000;

/// How many keys a thread encodes at a time.
const KEYS_PER_TASK: usize = 8192;

/// A cell that is yet to be made a leaf or a branch.
#[derive(Clone)]
struct PendingCell {
    square: Square,
    keys: Range<usize>,
    /// How many leading digits its keys share.
    shared_digits: u8,
    /// By how many leading digits its keys are sorted.
    sorted_digits: u8,
    /// How many branches lie above it.
    depth: usize,
}

impl PendingCell {
    fn unsorted(square: Square, keys: Range<usize>, depth: usize) -> Self {
        Self {
            square,
            keys,
            shared_digits: 0,
            sorted_digits: 0,
            depth,
        }
    }
}

struct Builder<'a> {
    tree: &'a mut Quadtree,
    simd: fearless_simd::Level,
    executor: &'a dyn Executor,
    boxes: &'a [Aabb],
    /// A cell is split if it holds more boxes than this, and is above the last level.
    capacity: usize,
    last_level: u8,
}

impl Quadtree {
    /// Builds the tree from nothing. The group must not be empty.
    pub fn rebuild(
        &mut self,
        simd: fearless_simd::Level,
        group: Members,
        level: Level,
        executor: &dyn Executor,
    ) {
        let executor = executor.only_if(group.ids.len() >= BOXES_WORTH_THREADS);
        self.subdivide(simd, group, level, executor);
        self.pack_leaves(simd, group.boxes, executor);
        self.find_branch_bounds();
    }

    /// Makes the keys, the leaves and the branches, all but their bounds.
    fn subdivide(
        &mut self,
        simd: fearless_simd::Level,
        group: Members,
        level: Level,
        executor: &dyn Executor,
    ) {
        let (Members { boxes, ids }, len) = (group, group.ids.len());
        self.branches.reuse();
        self.leaves.reuse();
        self.keys.refit(len, Key::default());
        self.sort_space.keys.refit(len, Key::default());

        let bulk = Bulk::of(simd, group, executor);
        let square = Square::around(bulk.bounds, 0);
        self.root_square = square;
        let huge_extent = bulk.usual_extent * HUGE_EXTENTS;
        let (huge, outliers) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let mut presorted = core::mem::take(&mut self.presorted);
        let mut parts = presorted.refit(len, KEYS_PER_TASK);
        let tasks = (self.keys.chunks_mut(KEYS_PER_TASK))
            .zip(self.sort_space.keys.chunks_mut(KEYS_PER_TASK))
            .zip(ids.chunks(KEYS_PER_TASK))
            .map(move |((keys, spare_keys), ids)| (keys, spare_keys, ids, parts.next()));
        executor.for_each(tasks, |(keys, spare_keys, ids, part)| {
            let encoded = if part.is_some() {
                &mut *spare_keys
            } else {
                &mut *keys
            };
            let found =
                dispatch!(simd, simd => square.encode(simd, boxes, ids, huge_extent, encoded));
            huge.fetch_add(found.huge, Relaxed);
            outliers.fetch_add(found.outliers, Relaxed);
            if let Some(part) = part {
                part.fill(boxes, spare_keys, keys);
            }
        });

        let (capacity, last_level) = match level {
            Level::Auto => (LEAF_CAPACITY, u8::MAX),
            Level::Fixed(level) => (0, level.min(Level::MAX)),
        };
        let mut builder = Builder {
            tree: self,
            executor,
            simd,
            boxes: presorted.boxes(boxes),
            capacity,
            last_level,
        };
        let (huge, outliers) = (huge.into_inner(), outliers.into_inner());
        builder.root(
            PendingCell::unsorted(square, 0..len, 0),
            MarkCounts { huge, outliers },
        );
        self.presorted = presorted;
    }
}

impl Builder<'_> {
    /// One huge box in a leaf would stretch its bounds over many others. So huge boxes are a
    /// subtree of their own, and being few, they stay in cells higher up. So are the outliers, if
    /// there are many: the border cells would cut them into slivers.
    fn root(&mut self, root: PendingCell, counts: MarkCounts) {
        let used = (u32::from(counts.huge > 0) * Key::HUGE)
            | (u32::from(counts.outliers > FEW_OUTLIERS) * Key::OUTLIER);
        if used == 0 || self.is_leaf(&root) {
            self.cell(root);
            return;
        }
        let sorted_digits = self.digits_worth_sorting(&root);
        let bucket =
            move |key: Key| key.marks(used) << (2 * sorted_digits) | key.digits(0, sorted_digits);
        let Quadtree {
            keys, sort_space, ..
        } = self.tree;
        sort_space.sort(
            keys,
            root.keys.clone(),
            (used as usize + 1) << (2 * sorted_digits),
            bucket,
            self.executor,
        );

        let cuts = [0, 1, 2, 3, 4].map(|marks| keys.partition_point(|key| key.marks(used) < marks));
        let subtree = |builder: &mut Self, marks: usize, keys| {
            let cell = PendingCell::unsorted(root.square, keys, 1);
            match marks as u32 {
                0 => {}
                Key::OUTLIER => builder.capacity = LEAF_CAPACITY,
                _ => builder.capacity = HUGE_LEAF_CAPACITY,
            }
            if marks as u32 & Key::OUTLIER == 0 {
                builder.cell(PendingCell {
                    sorted_digits,
                    ..cell
                })
            } else {
                builder.requantize(cell)
            }
        };
        match (0..4).find(|&marks| (cuts[marks]..cuts[marks + 1]) == root.keys) {
            Some(marks_of_all) => subtree(self, marks_of_all, root.keys.clone()),
            None => self.branch(cuts, subtree),
        };
    }

    fn is_leaf(&self, cell: &PendingCell) -> bool {
        // Depth grows by one with each branch, and no branch is made at the limit.
        debug_assert!(cell.depth <= MAX_DEPTH);
        cell.keys.len() <= self.capacity
            || cell.square.level >= self.last_level
            || cell.depth == MAX_DEPTH
    }

    fn cell(&mut self, mut cell: PendingCell) -> Child {
        if self.is_leaf(&cell) {
            return self.leaf(&cell);
        }
        if cell.shared_digits == DIGITS {
            return self.requantize(cell);
        }
        if cell.shared_digits == cell.sorted_digits {
            self.sort_further(&mut cell);
        }

        let Range { start, end } = cell.keys;
        let keys = &self.tree.keys[start..end];
        let digit = |key: &Key| key.digits(cell.shared_digits, 1);
        let quadrant = |digit, keys, depth| PendingCell {
            square: cell.square.quadrant(digit),
            keys,
            shared_digits: cell.shared_digits + 1,
            depth,
            ..cell
        };
        // A branch with one child would only lengthen every search.
        if digit(&keys[0]) == digit(&keys[keys.len() - 1]) {
            return self.cell(quadrant(digit(&keys[0]), start..end, cell.depth));
        }
        let [b, c, d] = [1, 2, 3].map(|next| start + keys.partition_point(|key| digit(key) < next));
        self.branch([start, b, c, d, end], |builder, digit, keys| {
            builder.cell(quadrant(digit, keys, cell.depth + 1))
        })
    }

    /// How many more digits cost little to sort by: there are then several keys to a bucket.
    fn digits_worth_sorting(&self, cell: &PendingCell) -> u8 {
        ((cell.keys.len() / 2).max(4).ilog(4) as u8)
            .min(DIGITS_PER_SORT)
            .min(DIGITS - cell.sorted_digits)
            .min(self.last_level - cell.square.level)
    }

    fn sort_further(&mut self, cell: &mut PendingCell) {
        let (skipped, count) = (cell.sorted_digits, self.digits_worth_sorting(cell));
        let Quadtree {
            keys, sort_space, ..
        } = self.tree;
        sort_space.sort(
            keys,
            cell.keys.clone(),
            1 << (2 * count),
            move |key| key.digits(skipped, count),
            self.executor,
        );
        cell.sorted_digits += count;
    }

    /// Lays a new square over boxes that the digits cannot part: a tight crowd, or outliers.
    fn requantize(&mut self, cell: PendingCell) -> Child {
        const EVERYWHERE: Aabb = Aabb {
            min: [f32::MIN; 2],
            max: [f32::MAX; 2],
        };
        let keys = &mut self.tree.keys[cell.keys.clone()];
        let centers = centers_within(self.simd, self.boxes, keys, &EVERYWHERE);
        let square = Square::around(centers, cell.square.level);
        let old_keys = &mut self.tree.sort_space.keys[..keys.len()];
        old_keys.copy_from_slice(keys);
        dispatch!(self.simd, simd => square.encode(simd, self.boxes, old_keys, f32::INFINITY, keys));

        let first = keys[0].digits(0, DIGITS);
        let can_be_parted = keys.iter().any(|key| key.digits(0, DIGITS) != first);
        // The other half of the depth is kept for splitting a pile.
        if can_be_parted && cell.depth < MAX_DEPTH / 2 {
            self.cell(PendingCell::unsorted(square, cell.keys, cell.depth))
        } else {
            self.split_pile(cell)
        }
    }

    /// Splits by count a pile that no cut can part. Small leaves still let a search for the nearest
    /// few pass most of it by, and let threads share it.
    fn split_pile(&mut self, pile: PendingCell) -> Child {
        if self.is_leaf(&pile) {
            return self.leaf(&pile);
        }
        let Range { start, end } = pile.keys;
        let share = pile
            .keys
            .len()
            .div_ceil(4)
            .next_multiple_of(self.capacity.max(1));
        let cuts = [0, 1, 2, 3, 4].map(|part| end.min(start + part * share));
        self.branch(cuts, |builder, _, keys| {
            builder.split_pile(PendingCell {
                keys,
                depth: pile.depth + 1,
                ..pile
            })
        })
    }

    /// Makes a branch with a child for each run of keys between two `cuts`, if it is not empty.
    fn branch(
        &mut self,
        cuts: [usize; 5],
        mut child: impl FnMut(&mut Self, usize, Range<usize>) -> Child,
    ) -> Child {
        let mut branch = Branch {
            bounds: Packed::EMPTY,
            children: [Child::NONE; 4],
            leaf_ends: [0; 4],
        };
        for lane in (0..4).filter(|&lane| cuts[lane] < cuts[lane + 1]) {
            branch.children[lane] = child(self, lane, cuts[lane]..cuts[lane + 1]);
            branch.leaf_ends[lane] = self.tree.leaves.len() as u32;
        }
        self.tree.branches.push(branch);
        Child::branch(self.tree.branches.len() - 1)
    }

    fn leaf(&mut self, cell: &PendingCell) -> Child {
        // A branch skips empty quadrants, and leaves are made in the order of their keys.
        let leaves = &mut self.tree.leaves;
        let end = leaves.last().map_or(0, |leaf| leaf.keys.end as usize);
        debug_assert!(!cell.keys.is_empty() && cell.keys.start == end);
        leaves.push(Leaf {
            square: cell.square,
            bounds: Aabb::NOWHERE,
            removed: 0,
            keys: cell.keys.start as u32..cell.keys.end as u32,
            first_block: leaves.last().map_or(0, |leaf| leaf.blocks().end as u32),
        });
        Child::leaf(leaves.len() - 1)
    }
}
