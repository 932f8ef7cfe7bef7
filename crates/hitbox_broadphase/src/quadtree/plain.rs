//! The whole method, in scalar code and without tuning. The tests hold the fast tree to it.
//!
//! This crate's README explains Morton order. What matters here is that
//! in this order, every cell at every level is one run of the array.
//!
//! The fast tree differs in how it gets there. It sorts only as many digits as it needs, keeps its
//! nodes in arrays, searches for a whole leaf at a time and in vectors, and sets outliers apart.

use core::ops::Range;

use super::{build::LEAF_CAPACITY, morton::DIGITS};
use crate::aabb::Aabb;

/// A box, filed under the Morton code of its center.
struct Entry {
    code: u32,
    slot: usize,
    bounds: Aabb,
}

/// A cell that holds boxes.
struct Node {
    entries: Range<usize>,
    /// Around its boxes, which may stick out of the cell.
    bounds: Aabb,
    /// A leaf has none.
    children: Vec<Node>,
}

struct PlainTree {
    entries: Vec<Entry>,
    root: Node,
}

impl PlainTree {
    fn new(boxes: &[Aabb]) -> Self {
        // Lay a square over the centers.
        let centers = boxes
            .iter()
            .map(Aabb::center)
            .map(|min| Aabb { min, max: min });
        let centers = centers.fold(Aabb::NOWHERE, Aabb::union);
        let side = centers.extent();
        let corner = centers.center().map(|middle| middle - side / 2.0);

        // Give each box the code of the smallest cell that holds its center, and sort by that.
        let cells = 1_u32 << DIGITS;
        let entry = |(slot, &bounds): (usize, &Aabb)| {
            let cell = |axis: usize| (bounds.center()[axis] - corner[axis]) * (cells as f32 / side);
            let [column, row] = [0, 1].map(|axis| (cell(axis) as u32).min(cells - 1));
            let code = morton_code(column, row);
            Entry { code, slot, bounds }
        };
        let mut entries: Vec<_> = boxes.iter().enumerate().map(entry).collect();
        entries.sort_by_key(|entry| entry.code);

        // Cut the array into cells.
        let root = Node::new(&entries, 0..entries.len(), 0);
        Self { entries, root }
    }

    /// Each pair of boxes that overlap. A box looks only at those after it, so each comes once.
    fn pairs(&self) -> Vec<[usize; 2]> {
        let mut pairs = Vec::new();
        for (place, entry) in self.entries.iter().enumerate() {
            let mut pair_with = |other| pairs.push([entry.slot, other]);
            self.search(&self.root, &entry.bounds, place + 1, &mut pair_with);
        }
        pairs
    }

    /// Visits the slots under `node` whose boxes overlap `region`, from the `first` entry on.
    fn search(&self, node: &Node, region: &Aabb, first: usize, visit: &mut impl FnMut(usize)) {
        if node.entries.end <= first || !node.bounds.overlaps(region) {
            return;
        }
        for child in &node.children {
            self.search(child, region, first, visit);
        }
        if node.children.is_empty() {
            for entry in &self.entries[node.entries.start.max(first)..node.entries.end] {
                if entry.bounds.overlaps(region) {
                    visit(entry.slot);
                }
            }
        }
    }
}

impl Node {
    /// The cell of a run of `entries` whose codes share their first `level` digits.
    fn new(all: &[Entry], entries: Range<usize>, level: u8) -> Self {
        let (own, mut children) = (&all[entries.clone()], Vec::new());
        if own.len() > LEAF_CAPACITY && level < DIGITS {
            // The next digit names the quadrant.
            let digit = |entry: &Entry| entry.code >> (2 * (DIGITS - 1 - level)) & 3;
            let mut start = entries.start;
            for quadrant in own.chunk_by(|a, b| digit(a) == digit(b)) {
                children.push(Self::new(all, start..start + quadrant.len(), level + 1));
                start += quadrant.len();
            }
        }
        let bounds = own
            .iter()
            .fold(Aabb::NOWHERE, |all, entry| all.union(entry.bounds));
        Self {
            entries,
            bounds,
            children,
        }
    }
}

/// Interleaves the bits of a column and a row.
fn morton_code(column: u32, row: u32) -> u32 {
    let digit = |bit: u8| (column >> bit & 1) + 2 * (row >> bit & 1);
    (0..DIGITS).map(|bit| digit(bit) << (2 * bit)).sum()
}

mod tests {
    use super::*;
    use crate::{
        executor::Serial,
        id::{BoxId, Partition, SpaceId},
        layers::Layers,
        pairs::plan::Method,
        tests::scene::{Scene, pairs, scatter},
    };

    fn leaves(node: &Node) -> Vec<&Node> {
        match &node.children[..] {
            [] => vec![node],
            children => children.iter().flat_map(leaves).collect(),
        }
    }

    fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<_> = items.into_iter().collect();
        items.sort();
        items
    }

    #[test]
    fn the_fast_tree_has_the_leaves_and_the_pairs_of_the_plain_one() {
        for (count, crowded) in [(150, 0), (3000, 0), (20_000, 4000)] {
            let rng = &mut fastrand::Rng::with_seed(1);
            let boxes = [
                scatter(rng, count, 900.0, 4.0),
                scatter(rng, crowded, 90.0, 2.0),
            ]
            .concat();
            let (plain, mut scene) = (PlainTree::new(&boxes), Scene::default());
            scene.add(Partition::Moving, boxes, Layers::default());
            let index = scene.index();
            let space = index.space(SpaceId(0));
            let fast = space.store.tree(space.groups().next().unwrap(), &Serial);

            assert_eq!(fast.leaves.len(), leaves(&plain.root).len());
            for (leaf, twin) in fast.leaves.iter().zip(leaves(&plain.root)) {
                let ids = fast.blocks[leaf.blocks()]
                    .iter()
                    .flat_map(|block| block.ids);
                let slots = plain.entries[twin.entries.clone()]
                    .iter()
                    .map(|entry| entry.slot);
                assert_eq!(sorted(ids.take(leaf.len()).map(BoxId::slot)), sorted(slots));
                assert_eq!(leaf.bounds, twin.bounds);
            }
            let expected = sorted(plain.pairs().into_iter().map(|[a, b]| [a.min(b), a.max(b)]));
            let found = pairs(&index, Method::Quadtree).into_iter();
            assert!(
                found.map(|pair| pair.map(BoxId::slot)).eq(expected),
                "{count}"
            );
        }
    }
}
