//! Finds pairs by sending one box at a time down a tree.

use core::ops::ControlFlow;

use fearless_simd::Simd;

use super::{Branch, Quadtree, layer_unions::LayerUnions, walk::LeafWalk};
use crate::{probe::Probe, stream::Batch};

impl Quadtree {
    /// Pairs each of the `probes` with the boxes that it meets. With `unions`, it also steers by
    /// its layers. If it `is_own`, one of this tree's, it pairs only with higher ids. So the first
    /// probes give most of what they meet, and a sink that stops the search early has wasted little.
    #[inline(always)]
    pub fn probe<S: Simd>(
        &self,
        simd: S,
        probes: impl Iterator<Item = Probe>,
        unions: Option<&LayerUnions>,
        is_own: bool,
        batch: &mut Batch,
    ) -> ControlFlow<()> {
        let mut walk = LeafWalk::new();
        for probe in probes {
            walk.restart(self, true);
            while let Some(leaf) = walk.next(
                self,
                #[inline(always)]
                |number, branch: &Branch| {
                    let met = probe.meets(&branch.bounds.load(simd));
                    match unions {
                        Some(unions) => met & unions.children_matching(number, probe.layers),
                        None => met,
                    }
                },
            ) {
                let leaf = &self.leaves[leaf];
                for (block, number) in self.blocks[leaf.blocks()].iter().zip(leaf.blocks()) {
                    if unions.is_some_and(|unions| !unions.block_matches(number, probe.layers)) {
                        continue;
                    }
                    for lane in probe.meets(&block.boxes.load(simd)) {
                        if !is_own || block.ids[lane] > probe.id {
                            batch.push([probe.id, block.ids[lane]])?;
                        }
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }
}
