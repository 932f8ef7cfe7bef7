//! The boxes of one pass, and the spaces that they are in.

use core::{
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use crate::{
    aabb::Aabb,
    contents::Contents,
    grouping::{Grouping, GroupingScratch},
    id::{BoxId, Partition, SpaceId},
    instruction_set::InstructionSet,
    quadtree::Level,
    space::{split::SlotsBySpace, table::SpaceTable, view::Space},
    store::Store,
};

/// Boxes with layers, in three [`Partition`]s and any number of [`Space`]s, and a linear quadtree
/// for each group of them.
///
/// A tree is built when a [`PairSearch`](crate::PairSearch) needs it, and is kept until its
/// partition is filled again. Queries scan a large moving group until enough have come to pay for
/// its tree. The query that builds a tree does so on its own thread.
#[derive(Default)]
pub struct Index {
    store: Store,
    spaces: SpaceTable,
    revision: Revision,
    /// One for each partition, since their sizes differ widely.
    slots: [SlotsBySpace; 3],
    scratch: GroupingScratch,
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

impl Index {
    /// Sets how deep the trees go.
    pub fn set_level(&mut self, level: Level) {
        if self.store.level != level {
            self.store.level = level;
            self.revision = Revision::fresh();
            self.spaces.iter_mut().for_each(Grouping::invalidate_trees);
        }
    }

    /// Sets the vector instructions to use.
    pub fn set_instruction_set(&mut self, instruction_set: InstructionSet) {
        self.store.simd = instruction_set.level();
    }

    /// Lets `fill` change one partition, whose vectors hold what they did before. The trees of
    /// the other static partitions are kept. A space that is left with no box is dropped.
    pub fn fill(&mut self, partition: Partition, fill: impl FnOnce(&mut Contents)) {
        self.store.fill(partition, fill);
        self.regroup(partition);
    }

    fn regroup(&mut self, filled: Partition) {
        self.revision = Revision::fresh();
        let slots = &mut self.slots[filled as usize];
        slots.rebuild(
            self.store.simd,
            self.store.contents(filled),
            &mut self.spaces,
        );
        debug_assert_eq!(slots.iter().len(), self.spaces.len());

        let mut has_emptied = false;
        for (grouping, slots) in self.spaces.iter_mut().zip(slots.iter()) {
            if !slots.is_empty() || grouping.uses(filled) {
                grouping.refill(&self.store, filled, slots, &mut self.scratch);
                has_emptied |= grouping.is_empty();
            }
        }
        if has_emptied {
            self.spaces.remove_empty();
        }
        debug_assert!(self.spaces().all(|space| !space.is_empty()));
    }

    /// What a partition was filled with, less what was [removed](Self::remove).
    #[inline]
    pub fn contents(&self, partition: Partition) -> &Contents {
        self.store.contents(partition)
    }

    /// Takes a static box out without rebuilding a tree. Its slot is left with a box of NaN and
    /// [`Layers::NONE`](crate::Layers::NONE), and its space is dropped if that was the last box.
    /// Nothing happens for a moving box, or for one that is not there.
    pub fn remove(&mut self, id: BoxId) {
        if id.partition().is_static()
            && let Some(bounds) = self.store.take(id)
            && let Ok(position) = self
                .spaces
                .find(self.contents(id.partition()).space(id.slot()))
        {
            self.revision = Revision::fresh();
            let grouping = self.spaces.get_mut(position);
            grouping.remove(id, &bounds);
            if grouping.is_empty() {
                self.spaces.remove(position);
            }
        }
    }

    /// One space, to query. It is empty if no box has this `id`.
    #[inline]
    pub fn space(&self, id: SpaceId) -> Space<'_> {
        match self.spaces.find(id) {
            Ok(position) => self.space_at(position),
            Err(position) => Space::empty(&self.store, id, position),
        }
    }

    /// The spaces that have boxes, in rising order of id.
    #[inline]
    pub fn spaces(&self) -> impl ExactSizeIterator<Item = Space<'_>> {
        (0..self.spaces.len()).map(|position| self.space_at(position))
    }

    /// Whether any box has a spine.
    #[inline]
    pub fn has_spines(&self) -> bool {
        (Partition::ALL.iter()).any(|&partition| !self.contents(partition).spines.is_empty())
    }

    /// Whether the box has no spine, or one that touches `region`.
    #[inline]
    pub fn spine_touches(&self, id: BoxId, region: &Aabb) -> bool {
        self.store.spine_touches(id, region)
    }

    /// How wide the box's spine is, if it has one.
    #[inline]
    pub fn spine_width(&self, id: BoxId) -> Option<f32> {
        Some(self.store.spine_of(id)?.start.extent())
    }

    /// Sets the clock that times builds. The default one stands still.
    pub fn set_clock(&mut self, clock: fn() -> Duration) {
        self.store.clock = clock;
    }

    /// The time that queries, `cells` and `bounds` have spent on builds since the last call.
    pub fn take_query_build_time(&mut self) -> Duration {
        Duration::from_nanos(core::mem::take(self.store.query_build_nanos.get_mut()))
    }

    /// How many boxes have ever been put in trees. The count wraps around.
    pub fn boxes_filed(&self) -> usize {
        self.store.boxes_filed.load(Relaxed)
    }

    #[inline]
    pub(crate) fn space_at(&self, position: usize) -> Space<'_> {
        Space::at(&self.store, &self.spaces, position)
    }

    pub(crate) fn revision(&self) -> Revision {
        self.revision
    }
}
