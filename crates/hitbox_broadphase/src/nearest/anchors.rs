//! What the search for neighbors knows of each box and branch. It is built on first use, so
//! that finding pairs does not pay for it.

use fearless_simd::{dispatch, f32x16, prelude::*, u32x16};

use super::{
    query::{Anchor, Shapes},
    start::{LeafLookup, LeafRef, ParentLink, free_regions},
};
use crate::{
    aabb::Aabb,
    buffer::Buffer,
    id::BoxId,
    layers::Layers,
    quadtree::{Child, Leaf, Node, Quadtree},
    simd::{LANES, Packed, Union, Wide},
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
    pub bounding_radii: [f32; LANES],
}

/// Two levels of the tree as one node, so that a vector weighs up to sixteen children at once.
/// Each lane holds the best that a box under that child can offer.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct WideNode {
    pub centers: Packed<LANES>,
    pub ranks: [u32; LANES],
    pub member_of: [u32; LANES],
    pub bounding_radii: [f32; LANES],
    pub bounds: Packed<LANES>,
    pub children: [Target; LANES],
    pub len: usize,
    pub link: ParentLink,
}

/// What a lane of a [`WideNode`] leads to.
#[derive(Clone, Copy)]
pub(super) enum Target {
    WideNode(u32),
    Leaf(LeafRef),
}

/// One lane of a [`WideNode`].
struct Summary {
    centers: Aabb,
    rank: u32,
    member_of: u32,
    bounding_radius: f32,
    target: Target,
}

impl WideNode {
    const EMPTY: Self = Self {
        centers: Packed::EMPTY,
        ranks: [u32::MAX; LANES],
        member_of: [0; LANES],
        bounding_radii: [0.0; LANES],
        bounds: Packed::EMPTY,
        children: [Target::WideNode(0); LANES],
        len: 0,
        link: ParentLink::ROOT,
    };

    fn push(&mut self, bounds: Aabb, summary: Summary) {
        let lane = self.len;
        self.centers.set(lane, summary.centers);
        self.ranks[lane] = summary.rank;
        self.member_of[lane] = summary.member_of;
        self.bounding_radii[lane] = summary.bounding_radius;
        self.bounds.set(lane, bounds);
        self.children[lane] = summary.target;
        self.len += 1;
    }

    fn summary(&self, number: usize) -> Summary {
        Summary {
            centers: self.centers.union(),
            rank: self.ranks.into_iter().fold(u32::MAX, u32::min),
            member_of: self.member_of.iter().fold(0, |all, layers| all | layers),
            bounding_radius: self.bounding_radii.into_iter().fold(0.0, f32::max),
            target: Target::WideNode(number as u32),
        }
    }
}

#[derive(Default)]
pub(crate) struct Anchors {
    /// Parallel to the tree's blocks.
    pub(super) blocks: Vec<BlockAnchors>,
    pub(super) centers: Vec<Centers>,
    /// Each box's id beside its rank, so that one miss of the cache fetches both.
    pub(super) ids_and_ranks: Vec<[(BoxId, u32); LANES]>,
    /// Children come before their parent, so the root is last.
    pub(super) nodes: Vec<WideNode>,
    /// Parallel to the tree's leaves.
    pub(super) links: Vec<ParentLink>,
    pub(super) lookup: LeafLookup,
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
        self.ids_and_ranks
            .refit(tree.blocks.len(), Default::default());
        let mut common_layers = u32::MAX;
        let outputs = self
            .blocks
            .iter_mut()
            .zip(&mut self.centers)
            .zip(&mut self.ids_and_ranks);
        for (block, ((anchors, Centers(centers)), ids_and_ranks)) in tree.blocks.iter().zip(outputs)
        {
            for (lane, &id) in block.ids.iter().enumerate() {
                let layers = layers[id.slot()];
                let anchor = if layers == Layers::NONE {
                    Anchor::REMOVED
                } else {
                    common_layers &= layers.member_of;
                    shapes.anchor(id)
                };
                [centers[0][lane], centers[1][lane]] = anchor.center;
                ids_and_ranks[lane] = (id, anchor.rank);
                anchors.member_of[lane] = layers.member_of;
                anchors.bounding_radii[lane] = anchor.bounding_radius;
            }
        }
        self.common_layers = common_layers;
        for leaf in &tree.leaves {
            let Centers([x, y]) = &mut self.centers[leaf.blocks().end - 1];
            let used = (leaf.len() - 1) % LANES + 1;
            x[used..].fill(f32::NAN);
            y[used..].fill(f32::NAN);
        }
        self.nodes.reuse();
        self.add_node(simd, tree, tree.root());

        self.links.refit(tree.leaves.len(), ParentLink::ROOT);
        dispatch!(simd, simd => self.find_links(simd));
        self.lookup.rebuild(tree);
    }

    /// Hides the box in one lane. The summaries above it stay true, if no longer tight.
    pub fn remove(&mut self, block: usize, lane: usize) {
        let Centers([x, y]) = &mut self.centers[block];
        [x[lane], y[lane]] = Anchor::REMOVED.center;
    }

    /// Works down from the root, since a child's free regions lie within its parent's.
    #[inline(always)]
    fn find_links<S: Simd>(&mut self, simd: S) {
        for number in (0..self.nodes.len()).rev() {
            let node = &self.nodes[number];
            let [of_boxes, of_centers] = node.link.free_regions;
            let of_boxes = free_regions(simd, &node.bounds, node.len, of_boxes);
            let of_centers = free_regions(simd, &node.centers, node.len, of_centers);
            for (lane, child) in node.children.into_iter().enumerate().take(node.len) {
                let link = match child {
                    Target::WideNode(child) => &mut self.nodes[child as usize].link,
                    Target::Leaf(leaf) => &mut self.links[leaf.leaf as usize],
                };
                *link = ParentLink {
                    free_regions: [of_boxes.get(lane), of_centers.get(lane)],
                    parent_node: number as u32,
                    lane: lane as u32,
                };
            }
        }
    }

    fn add_node(&mut self, simd: fearless_simd::Level, tree: &Quadtree, top: Child) -> Summary {
        // A leaf stands for itself, at either of the two levels.
        let below = |child: Child| {
            match child.node() {
                Node::Branch(branch) => tree.branches[branch].children,
                Node::Leaf(_) => [child, Child::NONE, Child::NONE, Child::NONE],
            }
            .into_iter()
            .filter(|&child| child != Child::NONE)
        };

        let mut node = WideNode::EMPTY;
        for child in below(top).flat_map(below) {
            match child.node() {
                Node::Branch(branch) => node.push(
                    tree.branches[branch].bounds.union(),
                    self.add_node(simd, tree, child),
                ),
                Node::Leaf(number) => {
                    let leaf = &tree.leaves[number];
                    node.push(
                        leaf.bounds,
                        dispatch!(simd, simd => self.leaf_summary(simd, leaf, number)),
                    );
                }
            }
        }
        self.nodes.push(node);
        node.summary(self.nodes.len() - 1)
    }

    #[inline(always)]
    fn leaf_summary<S: Simd>(&self, simd: S, leaf: &Leaf, number: usize) -> Summary {
        let (mut centers, mut bounding_radii) = (Union::new(simd), f32x16::splat(simd, 0.0));
        let mut member_of = u32x16::splat(simd, 0);
        let ids_and_ranks = self.ids_and_ranks[leaf.blocks()].as_flattened();
        for (block, own_centers) in self.blocks[leaf.blocks()]
            .iter()
            .zip(&self.centers[leaf.blocks()])
        {
            centers.add(&own_centers.load(simd));
            member_of |= u32x16::simd_from(simd, block.member_of);
            bounding_radii = bounding_radii.max(f32x16::simd_from(simd, block.bounding_radii));
        }
        Summary {
            centers: centers.finish(),
            rank: ids_and_ranks
                .iter()
                .fold(u32::MAX, |least, &(_, rank)| least.min(rank)),
            member_of: member_of
                .as_slice()
                .iter()
                .fold(0, |all, layers| all | layers),
            bounding_radius: bounding_radii.reduce_max(),
            target: Target::Leaf(LeafRef::of(leaf, number)),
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
