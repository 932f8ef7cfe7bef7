//! What the search for neighbors knows of each box and branch. It is built on first use, so
//! that finding pairs does not pay for it.

use fearless_simd::{dispatch, f32x16, prelude::*, u32x16};

use super::{
    query::{Anchor, Shapes},
    start::{Guide, Home, Perch, clearings},
};
use crate::{
    aabb::Aabb,
    buffer::Buffer,
    id::BoxId,
    layers::Layers,
    quadtree::{Child, Leaf, Node, Quadtree},
    simd::{Hull, LANES, Packed, Wide},
};

/// The centers of one block, and NaN in its spare lanes. Most searches read little else.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Centers([[f32; LANES]; 2]);

/// The rest of one block's anchors. Spare lanes repeat the last box.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct BlockAnchors {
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
    Leaf(Home),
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
    pub(super) centers: Vec<Centers>,
    /// Each box's id beside its rank, so that one miss of the cache fetches both.
    pub(super) names: Vec<[(BoxId, u32); LANES]>,
    /// Children come before their parent, so the root is last.
    pub(super) fans: Vec<Fan>,
    /// Parallel to the tree's leaves.
    pub(super) perches: Vec<Perch>,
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
        self.centers.refit(tree.blocks.len(), Centers::default());
        self.names.refit(tree.blocks.len(), Default::default());
        let mut common_layers = u32::MAX;
        let outputs = self
            .blocks
            .iter_mut()
            .zip(&mut self.centers)
            .zip(&mut self.names);
        for (block, ((anchors, Centers(centers)), names)) in tree.blocks.iter().zip(outputs) {
            for (lane, &id) in block.ids.iter().enumerate() {
                let layers = layers[id.slot()];
                let anchor = if layers == Layers::NONE {
                    Anchor::REMOVED
                } else {
                    common_layers &= layers.member_of;
                    shapes.anchor(id)
                };
                [centers[0][lane], centers[1][lane]] = anchor.center;
                names[lane] = (id, anchor.rank);
                anchors.member_of[lane] = layers.member_of;
                anchors.reaches[lane] = anchor.reach;
            }
        }
        self.common_layers = common_layers;
        for leaf in &tree.leaves {
            let Centers([x, y]) = &mut self.centers[leaf.blocks().end - 1];
            let used = (leaf.len() - 1) % LANES + 1;
            x[used..].fill(f32::NAN);
            y[used..].fill(f32::NAN);
        }
        self.fans.reuse();
        self.add_fan(simd, tree, tree.root());

        self.perches.refit(tree.leaves.len(), Perch::ROOT);
        dispatch!(simd, simd => self.find_perches(simd));
        self.guide.rebuild(tree);
    }

    /// Hides the box in one lane. The summaries above it stay true, if no longer tight.
    pub fn remove(&mut self, block: usize, lane: usize) {
        let Centers([x, y]) = &mut self.centers[block];
        [x[lane], y[lane]] = Anchor::REMOVED.center;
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
                    Target::Leaf(home) => &mut self.perches[home.leaf as usize],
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
        let mut member_of = u32x16::splat(simd, 0);
        let names = self.names[leaf.blocks()].as_flattened();
        for (block, own_centers) in self.blocks[leaf.blocks()]
            .iter()
            .zip(&self.centers[leaf.blocks()])
        {
            centers.add(&own_centers.load(simd));
            member_of |= u32x16::simd_from(simd, block.member_of);
            reaches = reaches.max(f32x16::simd_from(simd, block.reaches));
        }
        Summary {
            centers: centers.finish(),
            rank: names
                .iter()
                .fold(u32::MAX, |least, &(_, rank)| least.min(rank)),
            member_of: member_of
                .as_slice()
                .iter()
                .fold(0, |all, layers| all | layers),
            reach: reaches.reduce_max(),
            target: Target::Leaf(Home::of(leaf, number)),
        }
    }
}

impl Centers {
    #[inline(always)]
    pub fn distances_squared<S: Simd>(&self, simd: S, point: [f32; 2]) -> f32x16<S> {
        let [x, y] = self.load(simd).min;
        let (x, y) = (x - point[0], y - point[1]);
        x * x + y * y
    }

    /// As boxes of no size.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Wide<f32x16<S>> {
        let centers = [self.0[0].simd_into(simd), self.0[1].simd_into(simd)];
        Wide {
            min: centers,
            max: centers,
        }
    }
}
