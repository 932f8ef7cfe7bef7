//! Copies each leaf's boxes into blocks, and finds the bounds of every node.

use fearless_simd::{Simd, dispatch};

use super::{Leaf, Node, Quadtree, morton::Key, presort::Presorted};
use crate::{
    aabb::Aabb,
    buffer::Buffer,
    executor::{Executor, take_front},
    simd::{Block, LANES, Union},
};

/// How many leaves a thread packs at a time.
const LEAVES_PER_TASK: usize = 32;

impl Quadtree {
    pub(super) fn pack_leaves(
        &mut self,
        simd: fearless_simd::Level,
        boxes: &[Aabb],
        executor: &dyn Executor,
    ) {
        let blocks = self.leaves.last().map_or(0, |leaf| leaf.blocks().end);
        self.blocks.refit(blocks, Block::EMPTY);
        let mut rest = &mut self.blocks[..];
        let tasks = self.leaves.chunks_mut(LEAVES_PER_TASK).map(|leaves| {
            let len = leaves[leaves.len() - 1].blocks().end - leaves[0].blocks().start;
            (leaves, take_front(&mut rest, len))
        });
        executor.for_each(tasks, |(leaves, blocks)| {
            dispatch!(simd, simd => pack(simd, &self.presorted, boxes, &self.keys, leaves, blocks));
        });
    }

    pub(super) fn find_branch_bounds(&mut self) {
        for number in 0..self.branches.len() {
            for (lane, node) in self.branches[number].nodes() {
                let bounds = match node {
                    Node::Leaf(leaf) => self.leaves[leaf].bounds,
                    Node::Branch(branch) => self.branches[branch].bounds.union(),
                };
                self.branches[number].bounds.set(lane, bounds);
            }
        }
    }
}

/// Copies the boxes of `leaves` into `blocks`, and finds each leaf's bounds.
#[inline(always)]
fn pack<S: Simd>(
    simd: S,
    presorted: &Presorted,
    boxes: &[Aabb],
    keys: &[Key],
    leaves: &mut [Leaf],
    blocks: &mut [Block],
) {
    let (boxes, mut blocks) = (presorted.boxes(boxes), blocks.iter_mut());
    for leaf in leaves {
        let mut bounds = Union::new(simd);
        let keys = &keys[leaf.keys.start as usize..leaf.keys.end as usize];
        for (keys, block) in keys.chunks(LANES).zip(&mut blocks) {
            *block = Block::gather(simd, boxes, keys);
            bounds.add(&block.boxes.load(simd));
            presorted.restore(&mut block.ids);
        }
        leaf.bounds = bounds.finish();
    }
}
