//! The queries of a space. Each goes through the groups on its layers, and for each either scans
//! the boxes or searches the tree.

use super::view::Space;
use crate::{
    aabb::Aabb,
    cast::Cast,
    group::Group,
    id::{BoxId, Members},
    nearest::{
        best::BestSoFar,
        query::{Measure, NearestQuery, Neighbor, Shapes},
    },
    quadtree::{Cell, Quadtree},
    scan,
    spine::band::Band,
    store::Store,
};

/// Up to this many boxes are tested one by one, sooner than a vector kernel could be called.
/// A level is often one box.
const SCALAR_GROUP: usize = 4;

/// A group of fewer boxes gets its tree at the first query. That takes microseconds, and no later
/// query then allocates.
const WORTH_SCANNING: usize = 2048;

/// What each kind of scan costs, as a multiple of one for a region.
const REGION_COST: u32 = 1;
const CAST_COST: u32 = 2;
const SURFACE_COST: u32 = 2;
/// A box says nothing of its shape's center, so each shape must be asked.
const CENTER_COST: u32 = 6;

impl<'a> Space<'a> {
    /// Calls `visit` for each box on a layer in `mask` that overlaps or touches `region`.
    #[inline]
    pub fn touching(&self, region: Aabb, mask: u32, mut visit: impl FnMut(BoxId)) {
        for part in &self.grouping.parts {
            for group in part.groups.iter().filter(|group| is_wanted(group, mask)) {
                let admits = self.admits(group, mask, |band| band.touches(&region));
                self.search_group(group, &region, |id| {
                    if admits(id) {
                        visit(id);
                    }
                });
            }
        }
    }

    #[inline(always)]
    pub(super) fn search_group(&self, group: &Group, region: &Aabb, mut visit: impl FnMut(BoxId)) {
        if group.len > SCALAR_GROUP {
            return touching_in_many(self.store, group, region, &mut visit);
        }
        let Members { boxes, ids } = self.store.members(group);
        for &id in ids {
            if boxes[id.slot()].touches(region) {
                visit(id);
            }
        }
    }

    /// Calls `visit` for each box on a layer in `mask` that `cast` may touch, roughly nearest
    /// first. It returns the distance beyond which it wants no more boxes.
    #[inline]
    pub fn cast(&self, cast: Cast, mask: u32, mut visit: impl FnMut(BoxId) -> f32) {
        let mut shortened = cast;
        for part in &self.grouping.parts {
            for group in part.groups.iter().filter(|group| is_wanted(group, mask)) {
                let admits = self.admits(group, mask, |band| !band.is_missed_by(&cast));
                let mut visit = |id| if admits(id) { visit(id) } else { f32::INFINITY };
                if group.len > SCALAR_GROUP {
                    cast_among_many(self.store, group, &mut shortened, &mut visit);
                    continue;
                }
                let Members { boxes, ids } = self.store.members(group);
                for &id in ids {
                    if shortened.meets_one(&boxes[id.slot()]) {
                        shortened.max_distance = shortened.max_distance.min(visit(id));
                    }
                }
            }
        }
    }

    /// Refills `found` with the nearest shapes that `accept` lets through, nearest first. Of two
    /// that are equally near, the one of lower [rank](crate::Anchor::rank) comes first.
    ///
    /// What `shapes` says of a box must not change until its partition is filled again.
    pub fn nearest(
        &self,
        query: &NearestQuery,
        shapes: &impl Shapes,
        mut accept: impl FnMut(BoxId) -> bool,
        found: &mut Vec<Neighbor>,
    ) {
        let Some(mut best) = BestSoFar::new(query, shapes, &mut accept, found) else {
            return;
        };
        let cost = match query.measure {
            Measure::Surface => SURFACE_COST,
            Measure::Center => CENTER_COST,
        };
        let store = self.store;
        let parts = match query.partition {
            Some(only) => core::slice::from_ref(&self.grouping.parts[only as usize]),
            None => &self.grouping.parts,
        };
        for part in parts {
            for groups in part.groups.chunks(u64::BITS as usize) {
                // Branchless, because which groups are wanted is unpredictable.
                let mut wanted = groups.iter().rev().fold(0, |bits, group| {
                    bits << 1 | u64::from(is_wanted(group, query.mask))
                });
                while let Some(group) = groups.get(wanted.trailing_zeros() as usize) {
                    wanted &= wanted - 1;
                    if tree_pays(group, cost) || group.anchors.get().is_some() {
                        let tree = store.query_tree(group);
                        tree.nearest(store.simd, store.anchors(group, tree, shapes), &mut best);
                    } else {
                        let (blocks, layers) =
                            (store.blocks(group), &store.contents_around(group).layers);
                        scan::nearest(store.simd, blocks, layers, shapes, &mut best);
                    }
                }
            }
        }
        best.finish();
    }

    /// The smallest box around the trees' root cells, if there are any boxes.
    pub fn bounds(&self) -> Option<Aabb> {
        self.trees().map(Quadtree::root_cell).reduce(Aabb::union)
    }

    /// The occupied cells of every tree, each tree's in Morton order. Cells of huge boxes and
    /// of far outliers come after the others.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<'a> {
        self.trees().flat_map(Quadtree::cells)
    }

    fn trees(&self) -> impl Iterator<Item = &'a Quadtree> + use<'a> {
        let store = self.store;
        self.groups().map(move |group| store.query_tree(group))
    }

    /// Tells whether a box of `group` is on a layer in `mask`, and any spine of it `is_met`.
    #[inline(always)]
    fn admits(
        &self,
        group: &Group,
        mask: u32,
        is_met: impl Fn(Band) -> bool,
    ) -> impl Fn(BoxId) -> bool {
        let (layers, has_spines) = (
            &self.store.contents_around(group).layers[..],
            group.has_spines(),
        );
        #[inline(always)]
        move |id| {
            layers[id.slot()].member_of & mask != 0
                && (!has_spines || self.store.spine_of(id).map(Band::of).is_none_or(&is_met))
        }
    }
}

#[inline]
fn touching_in_many(store: &Store, group: &Group, region: &Aabb, visit: &mut dyn FnMut(BoxId)) {
    if tree_pays(group, REGION_COST) || group.tree.get().is_some() {
        store.query_tree(group).touching(store.simd, region, visit);
    } else {
        scan::touching(store.simd, store.blocks(group), region, visit);
    }
}

#[inline]
fn cast_among_many(
    store: &Store,
    group: &Group,
    cast: &mut Cast,
    visit: &mut dyn FnMut(BoxId) -> f32,
) {
    if tree_pays(group, CAST_COST) || group.tree.get().is_some() {
        store.query_tree(group).cast(store.simd, cast, visit);
    } else {
        scan::cast(store.simd, store.blocks(group), cast, visit);
    }
}

#[inline]
fn is_wanted(group: &Group, mask: u32) -> bool {
    (group.layers.member_of & mask != 0) & (group.len > 0)
}

/// Counts a query whose scan of `group` would take this `cost`. A static tree is kept, so it
/// always pays.
#[inline]
fn tree_pays(group: &Group, cost: u32) -> bool {
    group.demand.add(cost) || group.len < WORTH_SCANNING || group.first_id.partition().is_static()
}
