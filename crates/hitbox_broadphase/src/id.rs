//! How a box is named.

use crate::aabb::Aabb;

/// Which of an index's two sets a box is in. Each is refilled on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Set {
    /// Boxes that pair with all others.
    Moving,
    /// Scenery. Two static boxes are never a pair.
    Static,
}

/// A part of an index that is filled on its own. The static [`Set`] has two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Partition {
    /// [`Set::Moving`].
    Moving,
    /// The bulk of [`Set::Static`].
    Settled,
    /// A few more static boxes, so that a small change to scenery rebuilds nothing large.
    Recent,
}

impl Partition {
    /// All three, in the order of their numbers.
    pub const ALL: [Self; 3] = [Self::Moving, Self::Settled, Self::Recent];
}

/// A box's set, and its position in the vectors that the set was filled with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoxId(u32);

impl BoxId {
    /// The most boxes that a partition can hold.
    pub(crate) const SLOTS: usize = 1 << 30;

    /// Names the box at `position`, which must be less than 2³¹.
    #[inline]
    pub const fn new(set: Set, position: usize) -> Self {
        Self((set as u32) << 31 | position as u32)
    }

    /// The set that holds the box.
    #[inline]
    pub const fn set(self) -> Set {
        if self.0 >> 31 == 0 {
            Set::Moving
        } else {
            Set::Static
        }
    }

    /// The box's position in its set.
    #[inline]
    pub const fn position(self) -> usize {
        self.0 as usize % (1 << 31)
    }

    /// Names the box in `slot`, which must be less than 2³⁰.
    #[doc(hidden)]
    #[inline]
    pub const fn in_partition(partition: Partition, slot: usize) -> Self {
        // The top bit is the set's, so the two bits are 00, 10 and 11.
        let top = partition as u32 + (partition as u32 != 0) as u32;
        Self(top << 30 | slot as u32)
    }

    /// The partition that holds the box.
    #[doc(hidden)]
    #[inline]
    pub const fn partition(self) -> Partition {
        match (self.0 >> 30).saturating_sub(1) {
            0 => Partition::Moving,
            1 => Partition::Settled,
            _ => Partition::Recent,
        }
    }

    /// The box's place in the vectors of its partition.
    #[doc(hidden)]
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
