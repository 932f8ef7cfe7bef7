//! What every built tree promises the searches, checked on crowds of several kinds.

use fastrand::Rng;

use super::{build::LEAF_CAPACITY, *};
use crate::{
    executor::Serial,
    id::{BoxId, Members, Partition},
    instruction_set::InstructionSet,
    tests::scene::{scatter, square},
};

impl Quadtree {
    fn check(&self, boxes: &[Aabb]) {
        let mut seen = Vec::new();
        let mut leaves = 0;
        self.check_under(self.root(), 0, &mut leaves, &mut seen);
        assert_eq!(leaves, self.leaves.len(), "every leaf is reached");
        seen.sort_by_key(|&(id, _)| id);
        assert!(
            seen.iter().map(|(id, _)| id.slot()).eq(0..boxes.len()),
            "each box is filed once"
        );
        assert!(seen.iter().map(|(_, bounds)| bounds).eq(boxes));
    }

    /// Returns the bounds of the boxes under `child`.
    fn check_under(
        &self,
        child: Child,
        depth: usize,
        leaves: &mut usize,
        seen: &mut Vec<(BoxId, Aabb)>,
    ) -> Aabb {
        assert!(depth <= MAX_DEPTH);
        let first = seen.len();
        match child.node() {
            Node::Leaf(number) => {
                assert_eq!(number, *leaves, "leaves are in the order of the walk");
                *leaves += 1;
                let leaf = &self.leaves[number];
                let blocks = self.blocks[leaf.blocks()].iter();
                let mut lanes = blocks.flat_map(|block| {
                    (0..LANES).map(|lane| (block.ids[lane], block.boxes.get(lane)))
                });
                seen.extend(lanes.by_ref().take(leaf.len()));
                assert!(
                    lanes.all(|(_, spare)| spare.min[0].is_nan()),
                    "spare lanes match nothing"
                );
            }
            Node::Branch(number) => {
                let branch = self.branches[number];
                assert!(branch.nodes().count() > 1, "no branch has an only child");
                for (lane, _) in branch.nodes() {
                    let bounds = self.check_under(branch.children[lane], depth + 1, leaves, seen);
                    assert_eq!(branch.bounds.get(lane), bounds, "bounds are tight");
                    assert_eq!(branch.leaf_ends[lane] as usize, *leaves);
                }
            }
        }
        assert!(seen.len() > first, "only occupied cells are kept");
        seen[first..]
            .iter()
            .fold(Aabb::NOWHERE, |all, &(_, bounds)| all.union(bounds))
    }
}

fn build(boxes: &[Aabb], level: Level) -> Quadtree {
    let ids: Vec<_> = (0..boxes.len())
        .map(|slot| BoxId::new(Partition::Moving, slot))
        .collect();
    let mut tree = Quadtree::default();
    tree.rebuild(
        InstructionSet::Auto.level(),
        Members { boxes, ids: &ids },
        level,
        &Serial,
    );
    tree.check(boxes);
    tree
}

fn fullest_leaf(tree: &Quadtree) -> usize {
    tree.cells().map(|cell| cell.boxes).max().unwrap()
}

#[test]
fn an_automatic_tree_has_small_leaves_whatever_the_crowd() {
    let rng = &mut Rng::with_seed(1);
    let even = scatter(rng, 5000, 1000.0, 5.0);
    let ever_farther = (0..3000)
        .map(|step| square([1.02_f32.powi(step), 0.0], 1.0))
        .collect();
    let additions = [
        Vec::new(),
        vec![square([3.0, 3.0], 1.0); 3000],
        scatter(rng, 3000, 1e-3, 5.0),
        scatter(rng, 300, 1e9, 5.0),
        scatter(rng, 300, 1000.0, 900.0),
        ever_farther,
    ];
    for addition in additions {
        let boxes = [even.clone(), addition].concat();
        assert!(fullest_leaf(&build(&boxes, Level::Auto)) <= LEAF_CAPACITY);
        for level in [0, 1, 6, 255] {
            build(&boxes, Level::Fixed(level));
        }
    }
}

#[test]
fn a_fixed_level_cuts_the_bounds_into_that_many_cells() {
    let boxes = scatter(&mut Rng::with_seed(2), 5000, 1000.0, 5.0);
    for level in 0..=4 {
        let tree = build(&boxes, Level::Fixed(level));
        assert_eq!(tree.leaf_count(), 1 << (2 * level));
        assert!(tree.cells().all(|cell| cell.level == level));
    }
}

#[test]
fn an_outlier_leaves_the_other_cells_as_they_were() {
    let mut boxes = scatter(&mut Rng::with_seed(3), 5000, 1000.0, 5.0);
    let before = build(&boxes, Level::Fixed(4));
    for slot in [0, 2500] {
        boxes[slot] = square([1e30, -1e30], 5.0);
    }
    let after = build(&boxes, Level::Fixed(4));
    assert_eq!(after.root_cell(), before.root_cell());
    assert!(fullest_leaf(&after) <= fullest_leaf(&before) + 2);
}

#[test]
fn a_tree_large_enough_to_be_presorted_files_the_original_boxes() {
    let rng = &mut Rng::with_seed(4);
    let crowd = scatter(rng, presort::BOXES_WORTH_PRESORTING, 9000.0, 5.0);
    let (outliers, huge) = (
        scatter(rng, 500, 1e9, 5.0),
        scatter(rng, 500, 9000.0, 900.0),
    );
    let tree = build(&[outliers, crowd, huge].concat(), Level::Auto);
    assert!(fullest_leaf(&tree) <= LEAF_CAPACITY);
}

#[test]
fn a_band_of_outliers_is_not_cut_into_slivers() {
    let rng = &mut Rng::with_seed(5);
    let mut boxes = scatter(rng, 60_000, 1000.0, 5.0);
    for outlier in &mut boxes[..2000] {
        *outlier = square([1e4 + rng.f32() * 1e6, outlier.min[1]], 5.0);
    }
    for level in [Level::Auto, Level::Fixed(5)] {
        let leaves = build(&boxes, level).leaves;
        let widest = leaves.iter().map(|leaf| leaf.bounds.extent());
        assert!(widest.fold(0.0, f32::max) < 2e5, "{level:?}");
    }
}

#[test]
fn a_pile_of_huge_boxes_is_split_like_any_other() {
    let mut boxes = scatter(&mut Rng::with_seed(6), 5000, 1000.0, 5.0);
    boxes.extend([square([0.0; 2], 900.0); 150]);
    assert_eq!(build(&boxes, Level::Auto).leaves.last().unwrap().len(), 6);
}
