//! What the search for neighbors knows of each box and branch. It is built on first use, so
//! that finding pairs does not pay for it.

use fearless_simd::{dispatch, f32x16, prelude::*, u32x16};

use super::guide::{Guide, Perch, clearings};
use crate::{
    Aabb, BoxId, Buffer, Layers,
    kernels::{Hull, LANES, Packed, Wide},
    quadtree::{Child, Leaf, Node, Quadtree},
};

/// Where the shape in a box is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    /// The shape's center. It need not be the box's.
    pub center: [f32; 2],
    /// No part of the shape is farther from the center. This may be infinite.
    pub reach: f32,
    /// Breaks ties, lowest first. Boxes of equal rank are parts of one shape, which is found once.
    pub rank: u32,
}

/// Tells [`Index::nearest`](crate::Index::nearest) of the shapes that the boxes stand for.
pub trait Shapes {
    /// Where the shape is.
    fn anchor(&self, id: BoxId) -> Anchor;

    /// The distance from `point` to the shape, or `None` if the shape is just what its box and its
    /// reach have in common, as a rectangle and a circle are.
    fn distance(&self, id: BoxId, point: [f32; 2]) -> Option<f32>;
}

/// The anchors of one block. Spare lanes repeat the last box.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct BlockAnchors {
    pub centers: [[f32; LANES]; 2],
    pub ranks: [u32; LANES],
    pub member_of: [u32; LANES],
    pub reaches: [f32; LANES],
}

/// Two levels of the tree as one node, so that a vector weighs up to sixteen children at once.
/// Each lane holds the best that a box under that child can offer.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Fan {
    pub centers: Packed<LANES>,
    pub ranks: [u32; LANES],
    pub member_of: [u32; LANES],
    pub reaches: [f32; LANES],
    pub hulls: Packed<LANES>,
    pub children: [Target; LANES],
    pub len: usize,
    pub perch: Perch,
}

/// What a lane of a [`Fan`] leads to.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Fan(u32),
    Leaf(u32),
}

/// What a search needs of a leaf, in one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Home {
    pub first_block: u32,
    pub len: u32,
    pub perch: Perch,
}

/// One lane of a [`Fan`].
struct Summary {
    centers: Aabb,
    rank: u32,
    member_of: u32,
    reach: f32,
    target: Target,
}

impl Fan {
    const EMPTY: Self = Self {
        centers: Packed::EMPTY,
        ranks: [u32::MAX; LANES],
        member_of: [0; LANES],
        reaches: [0.0; LANES],
        hulls: Packed::EMPTY,
        children: [Target::Fan(0); LANES],
        len: 0,
        perch: Perch::ROOT,
    };

    fn push(&mut self, hull: Aabb, summary: Summary) {
        let lane = self.len;
        self.centers.set(lane, summary.centers);
        self.ranks[lane] = summary.rank;
        self.member_of[lane] = summary.member_of;
        self.reaches[lane] = summary.reach;
        self.hulls.set(lane, hull);
        self.children[lane] = summary.target;
        self.len += 1;
    }

    fn summary(&self, number: usize) -> Summary {
        Summary {
            centers: self.centers.hull(),
            rank: self.ranks.into_iter().fold(u32::MAX, u32::min),
            member_of: self.member_of.iter().fold(0, |all, layers| all | layers),
            reach: self.reaches.into_iter().fold(0.0, f32::max),
            target: Target::Fan(number as u32),
        }
    }
}

#[derive(Default)]
pub(crate) struct Anchors {
    /// Parallel to the tree's blocks.
    pub(super) blocks: Vec<BlockAnchors>,
    /// Children come before their parent, so the root is last.
    pub(super) fans: Vec<Fan>,
    /// Parallel to the tree's leaves.
    pub(super) homes: Vec<Home>,
    pub(super) guide: Guide,
    /// The layers that every box is on. A search on one of them need not look at layers.
    pub(super) common_layers: u32,
}

impl Anchors {
    pub fn rebuild(
        &mut self,
        simd: fearless_simd::Level,
        tree: &Quadtree,
        layers: &[Layers],
        shapes: &impl Shapes,
    ) {
        self.blocks
            .refit(tree.blocks.len(), BlockAnchors::default());
        self.common_layers = u32::MAX;
        for (block, anchors) in tree.blocks.iter().zip(&mut self.blocks) {
            for (lane, &id) in block.ids.iter().enumerate() {
                let anchor = shapes.anchor(id);
                [anchors.centers[0][lane], anchors.centers[1][lane]] = anchor.center;
                anchors.ranks[lane] = anchor.rank;
                anchors.member_of[lane] = layers[id.position()].member_of;
                anchors.reaches[lane] = anchor.reach;
                self.common_layers &= anchors.member_of[lane];
            }
        }
        self.fans.reuse();
        self.add_fan(simd, tree, tree.root());

        self.homes.clear();
        self.homes.fit(tree.leaves.len());
        self.homes.extend(tree.leaves.iter().map(|leaf| Home {
            first_block: leaf.first_block,
            len: leaf.len() as u32,
            perch: Perch::ROOT,
        }));
        dispatch!(simd, simd => self.find_perches(simd));
        self.guide.rebuild(tree);
    }

    /// Works down from the root, since a child's clearings lie within its parent's.
    #[inline(always)]
    fn find_perches<S: Simd>(&mut self, simd: S) {
        for number in (0..self.fans.len()).rev() {
            let fan = &self.fans[number];
            let [of_boxes, of_centers] = fan.perch.clearings;
            let of_boxes = clearings(simd, &fan.hulls, fan.len, of_boxes);
            let of_centers = clearings(simd, &fan.centers, fan.len, of_centers);
            for (lane, child) in fan.children.into_iter().enumerate().take(fan.len) {
                let perch = match child {
                    Target::Fan(child) => &mut self.fans[child as usize].perch,
                    Target::Leaf(leaf) => &mut self.homes[leaf as usize].perch,
                };
                *perch = Perch {
                    clearings: [of_boxes.get(lane), of_centers.get(lane)],
                    parent_fan: number as u32,
                    lane: lane as u32,
                };
            }
        }
    }

    fn add_fan(&mut self, simd: fearless_simd::Level, tree: &Quadtree, top: Child) -> Summary {
        // A leaf stands for itself, at either of the two levels.
        let below = |child: Child| {
            match child.node() {
                Node::Branch(branch) => tree.branches[branch].children,
                Node::Leaf(_) => [child, Child::NONE, Child::NONE, Child::NONE],
            }
            .into_iter()
            .filter(|&child| child != Child::NONE)
        };

        let mut fan = Fan::EMPTY;
        for child in below(top).flat_map(below) {
            match child.node() {
                Node::Branch(branch) => fan.push(
                    tree.branches[branch].hulls.hull(),
                    self.add_fan(simd, tree, child),
                ),
                Node::Leaf(number) => {
                    let leaf = &tree.leaves[number];
                    fan.push(
                        leaf.hull,
                        dispatch!(simd, simd => self.leaf_summary(simd, leaf, number)),
                    );
                }
            }
        }
        self.fans.push(fan);
        fan.summary(self.fans.len() - 1)
    }

    #[inline(always)]
    fn leaf_summary<S: Simd>(&self, simd: S, leaf: &Leaf, number: usize) -> Summary {
        let (mut centers, mut reaches) = (Hull::new(simd), f32x16::splat(simd, 0.0));
        let (mut ranks, mut member_of) = (u32x16::splat(simd, u32::MAX), u32x16::splat(simd, 0));
        for block in &self.blocks[leaf.blocks()] {
            centers.add(&block.centers(simd));
            ranks = ranks.min(u32x16::simd_from(simd, block.ranks));
            member_of |= u32x16::simd_from(simd, block.member_of);
            reaches = reaches.max(f32x16::simd_from(simd, block.reaches));
        }
        Summary {
            centers: centers.finish(),
            rank: ranks.reduce_min(),
            member_of: member_of
                .as_slice()
                .iter()
                .fold(0, |all, layers| all | layers),
            reach: reaches.reduce_max(),
            target: Target::Leaf(number as u32),
        }
    }
}

impl BlockAnchors {
    /// The centers, as boxes of no size.
    #[inline(always)]
    pub fn centers<S: Simd>(&self, simd: S) -> Wide<f32x16<S>> {
        let centers = [
            f32x16::simd_from(simd, self.centers[0]),
            f32x16::simd_from(simd, self.centers[1]),
        ];
        Wide {
            min: centers,
            max: centers,
        }
    }
}
