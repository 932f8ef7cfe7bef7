//! One space of an index.

use core::fmt;

use super::table::SpaceTable;
use crate::{
    group::Group,
    grouping::Grouping,
    id::{BoxId, Partition, SpaceId},
    store::Store,
};

/// The boxes of one space, to query. It is a cheap view into an [`Index`](crate::Index).
#[derive(Clone, Copy)]
pub struct Space<'a> {
    pub(crate) store: &'a Store,
    pub(crate) grouping: &'a Grouping,
    id: SpaceId,
    position: u32,
}

/// Names a group of a space until the next fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct GroupId {
    pub partition: Partition,
    number: u8,
}

impl<'a> Space<'a> {
    #[inline]
    pub(crate) fn at(store: &'a Store, table: &'a SpaceTable, position: usize) -> Self {
        let (id, grouping) = table.get(position);
        Self {
            store,
            grouping,
            id,
            position: position as u32,
        }
    }

    #[inline]
    pub(crate) fn empty(store: &'a Store, id: SpaceId, position: usize) -> Self {
        static EMPTY: Grouping = Grouping::new();
        Self {
            store,
            grouping: &EMPTY,
            id,
            position: position as u32,
        }
    }

    /// Its id.
    #[inline]
    pub fn id(&self) -> SpaceId {
        self.id
    }

    /// Its place among [`Index::spaces`](crate::Index::spaces), until the next fill or removal.
    /// An empty space is not among them, and gives the place that it would take.
    #[inline]
    pub fn position(&self) -> usize {
        self.position as usize
    }

    /// How many boxes it has, in all partitions.
    #[inline]
    pub fn len(&self) -> usize {
        self.grouping.groups().map(|group| group.len).sum()
    }

    /// Whether it has no box.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.grouping.is_empty()
    }

    /// All its boxes, partition by partition, and in no fixed order within one.
    pub fn ids(self) -> impl Iterator<Item = BoxId> {
        (self.grouping.groups())
            .flat_map(move |group| self.store.members(group).ids)
            .copied()
    }

    /// The groups of some `partitions` that hold boxes, in order.
    pub(crate) fn groups_in(
        self,
        partitions: &[Partition],
    ) -> impl Iterator<Item = (GroupId, &'a Group)> + Clone {
        let parts = &self.grouping.parts;
        partitions.iter().flat_map(move |&partition| {
            let groups = parts[partition as usize].groups.iter().zip(0..);
            groups
                .filter(|(group, _)| group.len > 0)
                .map(move |(group, number)| (GroupId { partition, number }, group))
        })
    }

    /// The groups that hold boxes.
    #[inline]
    pub(crate) fn groups(self) -> impl Iterator<Item = &'a Group> {
        self.grouping.groups().filter(|group| group.len > 0)
    }

    #[inline]
    pub(crate) fn group(self, id: GroupId) -> &'a Group {
        &self.grouping.parts[id.partition as usize].groups[usize::from(id.number)]
    }
}

impl fmt::Debug for Space<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Space"))
            .field("id", &self.id)
            .field("len", &self.len())
            .finish()
    }
}
