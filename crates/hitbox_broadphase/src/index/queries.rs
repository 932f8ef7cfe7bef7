//! The questions that an index answers. Each goes through the groups on its layers, and for each
//! either scans the boxes or searches the tree.

use core::sync::atomic::Ordering::Relaxed;

use super::Index;
use crate::{
    aabb::Aabb,
    cast::Cast,
    executor::Serial,
    group::Group,
    id::BoxId,
    nearest::{
        anchors::Anchors,
        best::BestSoFar,
        query::{Measure, NearestQuery, Neighbor, Shapes},
    },
    quadtree::{Cell, Quadtree},
    scan,
    spine::band::Band,
};

/// A group of fewer boxes gets its tree at the first query. That takes microseconds, and no later
/// query then allocates.
const WORTH_SCANNING: usize = 2048;

/// What each kind of scan costs, as a multiple of one for a region.
const REGION_COST: u32 = 1;
const CAST_COST: u32 = 2;
const SURFACE_COST: u32 = 2;
/// A box says nothing of its shape's center, so each shape must be asked.
const CENTER_COST: u32 = 6;

impl Index {
    /// Calls `visit` for each box on a layer in `mask` that overlaps or touches `region`.
    pub fn touching(&self, region: Aabb, mask: u32, mut visit: impl FnMut(BoxId)) {
        for group in self.groups_on(mask) {
            let admits = self.admits(group, mask, move |band| band.touches(&region));
            let visit = &mut |id| {
                if admits(id) {
                    visit(id);
                }
            };
            self.search_group(group, &region, visit);
        }
    }

    #[inline]
    pub(super) fn search_group(&self, group: &Group, region: &Aabb, visit: &mut dyn FnMut(BoxId)) {
        if tree_pays(group, REGION_COST) || group.tree.get().is_some() {
            self.query_tree(group).touching(self.simd, region, visit);
        } else {
            scan::touching(self.simd, self.blocks(group), region, visit);
        }
    }

    /// Calls `visit` for each box on a layer in `mask` that `cast` may touch, roughly nearest
    /// first. It returns the distance beyond which it wants no more boxes.
    pub fn cast(&self, cast: Cast, mask: u32, mut visit: impl FnMut(BoxId) -> f32) {
        let mut shortened = cast;
        for group in self.groups_on(mask) {
            let admits = self.admits(group, mask, move |band| !band.is_missed_by(&cast));
            let visit = &mut |id| if admits(id) { visit(id) } else { f32::INFINITY };
            if tree_pays(group, CAST_COST) || group.tree.get().is_some() {
                self.query_tree(group)
                    .cast(self.simd, &mut shortened, visit);
            } else {
                scan::cast(self.simd, self.blocks(group), &mut shortened, visit);
            }
        }
    }

    /// Refills `found` with the nearest shapes that `accept` lets through, nearest first. Of two
    /// that are equally near, the one of lower [rank](crate::Anchor::rank) comes first.
    ///
    /// What `shapes` says of a box must not change until its set is refilled.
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
        let parts = match query.partition {
            Some(only) => core::slice::from_ref(&self.partitions[only as usize]),
            None => &self.partitions,
        };
        for part in parts {
            for groups in part.groups.chunks(u64::BITS as usize) {
                // Which groups are wanted may be unpredictable, so it must not be a branch for each.
                let mut wanted = groups.iter().rev().fold(0, |bits, group| {
                    bits << 1 | u64::from(is_wanted(group, query.mask))
                });
                while let Some(group) = groups.get(wanted.trailing_zeros() as usize) {
                    wanted &= wanted - 1;
                    if tree_pays(group, cost) || group.anchors.get().is_some() {
                        let tree = self.query_tree(group);
                        tree.nearest(self.simd, self.anchors(group, tree, shapes), &mut best);
                    } else {
                        let (blocks, layers) = (self.blocks(group), &part.contents.layers);
                        scan::nearest(self.simd, blocks, layers, shapes, &mut best);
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
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.trees().flat_map(Quadtree::cells)
    }

    fn trees(&self) -> impl Iterator<Item = &Quadtree> {
        self.groups().map(|(_, group)| self.query_tree(group))
    }

    fn groups_on(&self, mask: u32) -> impl Iterator<Item = &Group> {
        let groups = self.partitions.iter().flat_map(|part| &part.groups);
        groups.filter(move |group| is_wanted(group, mask))
    }

    /// Tells whether a box of `group` is on a layer in `mask`, and any spine of it `is_met`.
    #[inline(always)]
    fn admits(
        &self,
        group: &Group,
        mask: u32,
        is_met: impl Fn(Band) -> bool,
    ) -> impl Fn(BoxId) -> bool {
        let (layers, has_spines) = (&self.contents_around(group).layers[..], group.has_spines());
        #[inline(always)]
        move |id| {
            layers[id.slot()].member_of & mask != 0
                && (!has_spines || self.spine_of(id).map(Band::of).is_none_or(&is_met))
        }
    }

    #[inline]
    fn query_tree<'a>(&self, group: &'a Group) -> &'a Quadtree {
        (group.tree).get_or_build(|tree| self.timed(|| self.build(tree, group, &Serial)))
    }

    #[inline]
    fn anchors<'a>(&self, group: &'a Group, tree: &Quadtree, shapes: &impl Shapes) -> &'a Anchors {
        group.anchors.get_or_build(|anchors| {
            let layers = &self.contents_around(group).layers;
            self.timed(|| anchors.rebuild(self.simd, tree, layers, shapes));
        })
    }

    fn timed(&self, build: impl FnOnce()) {
        let start = (self.clock)();
        build();
        let nanos = (self.clock)().saturating_sub(start).as_nanos();
        self.query_build_nanos.fetch_add(nanos as u64, Relaxed);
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
