//! How boxes, partitions and spaces are named.

use crate::aabb::Aabb;

/// A part of an index that is filled on its own. Two static boxes are never a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Partition {
    /// Boxes that pair with all others.
    Moving,
    /// The bulk of the static boxes.
    Settled,
    /// A few more static boxes, so that a small change to scenery rebuilds nothing large.
    Recent,
}

impl Partition {
    /// All three, in the order of their numbers.
    pub const ALL: [Self; 3] = [Self::Moving, Self::Settled, Self::Recent];

    /// Whether its boxes pair only with moving ones.
    #[inline]
    pub const fn is_static(self) -> bool {
        !matches!(self, Self::Moving)
    }
}

/// Names a space. Boxes of different spaces never pair, and no query sees two spaces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SpaceId(pub u32);

/// A box's partition, and its slot there. Ids sort by partition, and then by slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoxId(u32);

impl BoxId {
    /// The most boxes that a partition can hold.
    pub(crate) const SLOTS: usize = 1 << 30;

    /// Names the box in `slot`, which must be less than 2³⁰.
    #[inline]
    pub const fn new(partition: Partition, slot: usize) -> Self {
        debug_assert!(slot < Self::SLOTS);
        Self((partition as u32) << 30 | slot as u32)
    }

    /// The partition that holds the box.
    #[inline]
    pub const fn partition(self) -> Partition {
        match self.0 >> 30 {
            0 => Partition::Moving,
            1 => Partition::Settled,
            _ => Partition::Recent,
        }
    }

    /// The box's place in the vectors of its partition.
    #[inline]
    pub const fn slot(self) -> usize {
        self.0 as usize % Self::SLOTS
    }

    /// The id as a number, for storing it in an atomic or a sort key.
    #[inline]
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    /// The inverse of [`to_bits`](Self::to_bits).
    #[inline]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }
}

/// A group's boxes: the ids pick them from the whole partition's.
#[derive(Clone, Copy)]
pub(crate) struct Members<'a> {
    pub boxes: &'a [Aabb],
    pub ids: &'a [BoxId],
}
