//! The boxes of one pass, and the trees that are built for them.

mod partners;
mod queries;

use core::{
    sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use crate::{
    aabb::Aabb,
    classes::MAX_CLASSES,
    executor::{Executor, Serial},
    group::{Blocks, Group},
    id::{BoxId, Members, Partition},
    instruction_set::InstructionSet,
    layers::Layers,
    partition::{Contents, GroupedBoxes},
    quadtree::{Level, Quadtree, layer_unions::LayerUnions},
    spine::Spine,
};

/// Boxes with layers, in three [`Partition`]s, and a linear quadtree for each group of them.
///
/// A tree is built when a [`PairSearch`](crate::PairSearch) needs it, and is kept until its set is
/// refilled. Queries scan a large moving group until enough have come to pay for its tree. The
/// query that builds a tree does so on its own thread.
pub struct Index {
    partitions: [GroupedBoxes; 3],
    /// For each moving class, the classes of each partition that it pairs with.
    partners: Vec<[u64; 3]>,
    level: Level,
    simd: fearless_simd::Level,
    revision: Revision,
    clock: fn() -> Duration,
    query_build_nanos: AtomicU64,
    boxes_filed: AtomicUsize,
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

/// Names a group until the next fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct GroupId {
    pub partition: Partition,
    number: u8,
}

impl Default for Index {
    fn default() -> Self {
        Self {
            partitions: Default::default(),
            partners: Vec::new(),
            level: Level::Auto,
            simd: InstructionSet::Auto.level(),
            revision: Revision::default(),
            clock: || Duration::ZERO,
            query_build_nanos: AtomicU64::new(0),
            boxes_filed: AtomicUsize::new(0),
        }
    }
}

impl Index {
    /// Sets how deep the trees go.
    pub fn set_level(&mut self, level: Level) {
        if self.level != level {
            self.level = level;
            self.revision = Revision::fresh();
            let groups = self.partitions.iter_mut().flat_map(|part| &mut part.groups);
            groups.for_each(Group::invalidate_trees);
        }
    }

    /// Sets the vector instructions to use.
    pub fn set_instruction_set(&mut self, instruction_set: InstructionSet) {
        self.simd = instruction_set.level();
    }

    /// Lets `fill` change one partition, whose vectors hold what they did before. The trees of
    /// the other static partitions are kept.
    pub fn fill(&mut self, partition: Partition, fill: impl FnOnce(&mut Contents)) {
        fill(&mut self.partitions[partition as usize].contents);
        self.regroup(partition);
    }

    /// What a partition was filled with, less what was [removed](Self::remove).
    #[inline]
    pub fn contents(&self, partition: Partition) -> &Contents {
        &self.partitions[partition as usize].contents
    }

    /// Takes a static box out without rebuilding a tree. Its slot is left with a box of NaN and
    /// [`Layers::NONE`]. Nothing happens for a moving box, or for one that is not there.
    pub fn remove(&mut self, id: BoxId) {
        if id.partition().is_static() {
            self.revision = Revision::fresh();
            self.partitions[id.partition() as usize].remove(id);
        }
    }

    /// Sets the clock that times builds. The default one stands still.
    pub fn set_clock(&mut self, clock: fn() -> Duration) {
        self.clock = clock;
    }

    /// The time that queries, `cells` and `bounds` have spent on builds since the last call.
    pub fn take_query_build_time(&mut self) -> Duration {
        Duration::from_nanos(core::mem::take(self.query_build_nanos.get_mut()))
    }

    /// How many boxes have ever been put in trees. The count wraps around.
    pub fn boxes_filed(&self) -> usize {
        self.boxes_filed.load(Relaxed)
    }

    fn regroup(&mut self, filled: Partition) {
        self.revision = Revision::fresh();
        let part = &mut self.partitions[filled as usize];
        part.classify(self.simd);
        if filled != Partition::Moving {
            // Grouping these by what they pair with would tie their trees to the moving boxes.
            let classes: [u8; MAX_CLASSES] = core::array::from_fn(|class| class as u8);
            part.regroup(filled, &classes[..part.classes.layers().len()]);
        }

        let moving = self.partitions[Partition::Moving as usize].classes.layers();
        self.partners.clear();
        self.partners.extend(moving.iter().map(|&layers| {
            (self.partitions.each_ref()).map(|part| part.classes.partners_of(layers))
        }));
        self.partitions[Partition::Moving as usize].regroup(Partition::Moving, &self.partners);
    }

    pub(crate) fn simd(&self) -> fearless_simd::Level {
        self.simd
    }

    pub(crate) fn revision(&self) -> Revision {
        self.revision
    }

    pub(crate) fn level(&self) -> Level {
        self.level
    }

    #[inline(always)]
    pub(crate) fn bounds_of(&self, id: BoxId) -> &Aabb {
        &self.contents(id.partition()).boxes[id.slot()]
    }

    #[inline(always)]
    pub(crate) fn layers_of(&self, id: BoxId) -> Layers {
        self.contents(id.partition()).layers[id.slot()]
    }

    #[inline(always)]
    pub(crate) fn spine_of(&self, id: BoxId) -> Option<&Spine> {
        self.partitions[id.partition() as usize].spine(id.slot())
    }

    /// The groups of some `partitions` that hold boxes, in order.
    pub(crate) fn groups_in(
        &self,
        partitions: &[Partition],
    ) -> impl Iterator<Item = (GroupId, &Group)> + Clone {
        partitions.iter().flat_map(|&partition| {
            let groups = self.partitions[partition as usize].groups.iter().zip(0..);
            groups
                .filter(|(group, _)| group.len > 0)
                .map(move |(group, number)| (GroupId { partition, number }, group))
        })
    }

    pub(crate) fn groups(&self) -> impl Iterator<Item = (GroupId, &Group)> + Clone {
        self.groups_in(&Partition::ALL)
    }

    #[inline]
    pub(crate) fn group(&self, id: GroupId) -> &Group {
        &self.partitions[id.partition as usize].groups[usize::from(id.number)]
    }

    /// The contents of the partition that `group` is in.
    #[inline]
    fn contents_around(&self, group: &Group) -> &Contents {
        self.contents(group.first_id.partition())
    }

    #[inline]
    pub(crate) fn members<'a>(&'a self, group: &'a Group) -> Members<'a> {
        group.members(&self.contents_around(group).boxes)
    }

    #[inline]
    pub(crate) fn blocks<'a>(&'a self, group: &'a Group) -> Blocks<'a> {
        group.blocks(&self.contents_around(group).boxes)
    }

    #[inline]
    pub(crate) fn tree<'a>(&self, group: &'a Group, executor: &dyn Executor) -> &'a Quadtree {
        let build = |tree: &mut Quadtree| self.build(tree, group, executor);
        if executor.threads() > 1 {
            group.tree.get_or_race(build)
        } else {
            group.tree.get_or_build(build)
        }
    }

    pub(crate) fn layer_unions<'a>(&self, group: &'a Group) -> &'a LayerUnions {
        let (tree, contents) = (self.tree(group, &Serial), self.contents_around(group));
        (group.layer_unions).get_or_build(|unions| unions.rebuild(tree, &contents.layers))
    }

    fn build(&self, tree: &mut Quadtree, group: &Group, executor: &dyn Executor) {
        self.boxes_filed.fetch_add(group.len, Relaxed);
        tree.rebuild(self.simd, self.members(group), self.level, executor);
    }
}
