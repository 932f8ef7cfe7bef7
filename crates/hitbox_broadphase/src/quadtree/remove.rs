//! Takes a box out of a built tree.

use super::{Branch, Quadtree, walk::LeafWalk};
use crate::{
    aabb::Aabb,
    id::BoxId,
    simd::{LANES, LaneSet},
};

impl Quadtree {
    /// Empties the lane of a box with these `bounds`, and returns its block and lane. The nodes
    /// above keep their bounds, which stay true.
    pub fn remove(&mut self, id: BoxId, bounds: &Aabb) -> Option<(usize, usize)> {
        // Asked this way round, a box with NaN is found too.
        let sticks_out = |node: Aabb| {
            (0..2)
                .any(|axis| bounds.min[axis] < node.min[axis] || bounds.max[axis] > node.max[axis])
        };
        let may_hold = |_, branch: &Branch| {
            LaneSet(branch.nodes().fold(0, |lanes, (lane, _)| {
                lanes | u32::from(!sticks_out(branch.bounds.get(lane))) << lane
            }))
        };
        let mut walk = LeafWalk::new();
        walk.restart(self, true);
        while let Some(leaf) = walk.next(self, may_hold) {
            let leaf = &mut self.leaves[leaf];
            let mut ids = self.blocks[leaf.blocks()]
                .iter()
                .flat_map(|block| &block.ids);
            if let Some(place) = ids.position(|&other| other == id) {
                let (block, lane) = (leaf.blocks().start + place / LANES, place % LANES);
                self.blocks[block].boxes.set(lane, Aabb::NOWHERE);
                leaf.removed += 1;
                return Some((block, lane));
            }
        }
        None
    }
}
