//! The boxes of one pass, and the queries about them.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::{
    Aabb, BoxId, Cast, Cell, Executor, InstructionSet, Layers, Level, NearestQuery, Neighbor,
    Serial, Set, Shapes,
    groups::{Classes, Group},
    nearest::{Anchors, Shortlist},
    quadtree::Quadtree,
};

/// Boxes with layers, in two [`Set`]s, and a linear quadtree for each group of them.
///
/// A tree is built when a [`PairSearch`](crate::PairSearch) or a query first needs it, and is kept
/// until its set is refilled. A query builds it on its own thread.
pub struct Index {
    sets: [BoxSet; 2],
    level: Level,
    simd: fearless_simd::Level,
    revision: Revision,
}

/// Tells the contents of an index from any other, and from its own earlier ones.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Revision(usize);

impl Revision {
    fn fresh() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

#[derive(Default)]
struct BoxSet {
    boxes: Vec<Aabb>,
    layers: Vec<Layers>,
    classes: Classes,
    groups: Vec<Group>,
}

/// Names a group until the next refill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct GroupId {
    pub set: Set,
    number: u8,
}

/// A group's boxes: the ids pick them from the whole set's.
#[derive(Clone, Copy)]
pub(crate) struct Members<'a> {
    pub boxes: &'a [Aabb],
    pub ids: &'a [BoxId],
}

impl Default for Index {
    fn default() -> Self {
        Self {
            sets: Default::default(),
            level: Level::Auto,
            simd: InstructionSet::Auto.level(),
            revision: Revision::default(),
        }
    }
}

impl Index {
    /// Sets how deep the trees go.
    pub fn set_level(&mut self, level: Level) {
        if self.level != level {
            self.level = level;
            self.revision = Revision::fresh();
            let groups = self.sets.iter_mut().flat_map(|set| &mut set.groups);
            groups.for_each(Group::invalidate);
        }
    }

    /// Sets the vector instructions to use.
    pub fn set_instruction_set(&mut self, instruction_set: InstructionSet) {
        self.simd = instruction_set.level();
    }

    /// Lets `fill` change the boxes of one set and their layers, position by position. The
    /// vectors hold what they did before. A box without layers is left out.
    pub fn refill(&mut self, set: Set, fill: impl FnOnce(&mut Vec<Aabb>, &mut Vec<Layers>)) {
        let BoxSet { boxes, layers, .. } = &mut self.sets[set as usize];
        fill(boxes, layers);
        self.regroup(set);
    }

    fn regroup(&mut self, refilled: Set) {
        self.revision = Revision::fresh();
        let set = &mut self.sets[refilled as usize];
        set.layers.truncate(set.boxes.len().min(BoxId::LIMIT));
        set.classes.classify(&set.layers);

        let [moving, scenery] = &mut self.sets;
        if refilled == Set::Static {
            // Grouping these by what they pair with would tie their trees to the moving set.
            scenery
                .classes
                .group_by(Set::Static, &mut scenery.groups, |layers| layers);
        }
        moving
            .classes
            .group_by(Set::Moving, &mut moving.groups, |layers| {
                [&moving.classes, &scenery.classes].map(|classes| classes.partners_of(layers))
            });
    }

    /// Calls `visit` for each box on a layer in `mask` that overlaps or touches `region`.
    pub fn touching(&self, region: Aabb, mask: u32, mut visit: impl FnMut(BoxId)) {
        for group in self.groups_on(mask) {
            self.tree(group, &Serial)
                .touching(self.simd, &region, &mut |id| {
                    if self.layers(id).member_of & mask != 0 {
                        visit(id);
                    }
                });
        }
    }

    /// Calls `visit` for each box on a layer in `mask` that `cast` may touch, roughly nearest
    /// first. It returns the distance beyond which it wants no more boxes.
    pub fn cast(&self, mut cast: Cast, mask: u32, mut visit: impl FnMut(BoxId) -> f32) {
        for group in self.groups_on(mask) {
            self.tree(group, &Serial)
                .cast(self.simd, &mut cast, &mut |id| {
                    let wanted = self.layers(id).member_of & mask != 0;
                    if wanted { visit(id) } else { f32::INFINITY }
                });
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
        let Some(mut shortlist) = Shortlist::new(query, shapes, &mut accept, found) else {
            return;
        };
        for set in &self.sets {
            // Which groups are wanted may be a coin toss, so it must not be a branch for each.
            let groups = set.groups.iter().rev();
            let is_wanted = |group: &Group| u128::from(group.layers.member_of & query.mask != 0);
            let mut wanted = groups.fold(0, |bits, group| bits << 1 | is_wanted(group));
            while let Some(group) = set.groups.get(wanted.trailing_zeros() as usize) {
                wanted &= wanted - 1;
                let tree = self.tree_of(set, group, &Serial);
                let rebuild =
                    |anchors: &mut Anchors| anchors.rebuild(self.simd, tree, &set.layers, shapes);
                tree.nearest(
                    self.simd,
                    group.anchors.get_or_build(rebuild),
                    &mut shortlist,
                );
            }
        }
        shortlist.finish();
    }

    /// The smallest box around the trees' root cells, if there are any boxes.
    pub fn bounds(&self) -> Option<Aabb> {
        let roots = self
            .groups()
            .map(|group| self.tree(group, &Serial).root_cell());
        roots.reduce(Aabb::union)
    }

    /// The occupied cells of every tree, each tree's in Morton order. Cells of huge boxes and
    /// of strays come after the others.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.groups()
            .flat_map(|group| self.tree(group, &Serial).cells())
    }

    pub(crate) fn simd(&self) -> fearless_simd::Level {
        self.simd
    }

    pub(crate) fn revision(&self) -> Revision {
        self.revision
    }

    /// Whether the boxes of two groups, or of one group twice, can be pairs.
    pub(crate) fn pair(&self, a: GroupId, b: GroupId) -> bool {
        (a.set == Set::Moving || b.set == Set::Moving)
            && self.group(a).layers.interacts_with(self.group(b).layers)
    }

    pub(crate) fn level(&self) -> Level {
        self.level
    }

    pub(crate) fn layers(&self, id: BoxId) -> Layers {
        self.sets[id.set() as usize].layers[id.position()]
    }

    /// Whether some groups hold boxes that do not pair as the group does.
    pub(crate) fn has_inexact_groups(&self) -> bool {
        self.sets.iter().any(|set| set.classes.are_inexact())
    }

    /// All groups, the moving ones first.
    pub(crate) fn groups(&self) -> impl Iterator<Item = GroupId> + Clone {
        let [moving, scenery] = self.sets.each_ref().map(|set| set.groups.len() as u8);
        (0..moving + scenery).map(move |number| match number.checked_sub(moving) {
            None => GroupId {
                set: Set::Moving,
                number,
            },
            Some(number) => GroupId {
                set: Set::Static,
                number,
            },
        })
    }

    fn groups_on(&self, mask: u32) -> impl Iterator<Item = GroupId> {
        self.groups()
            .filter(move |&id| self.group(id).layers.member_of & mask != 0)
    }

    fn group(&self, id: GroupId) -> &Group {
        &self.sets[id.set as usize].groups[usize::from(id.number)]
    }

    pub(crate) fn members(&self, id: GroupId) -> Members<'_> {
        Members {
            boxes: &self.sets[id.set as usize].boxes,
            ids: &self.group(id).ids,
        }
    }

    #[inline]
    pub(crate) fn tree(&self, id: GroupId, executor: &dyn Executor) -> &Quadtree {
        self.tree_of(&self.sets[id.set as usize], self.group(id), executor)
    }

    #[inline]
    fn tree_of<'a>(&self, set: &BoxSet, group: &'a Group, executor: &dyn Executor) -> &'a Quadtree {
        group.tree.get_or_build(|tree| {
            let (boxes, ids) = (&set.boxes, &group.ids);
            tree.rebuild(self.simd, Members { boxes, ids }, self.level, executor);
        })
    }
}
