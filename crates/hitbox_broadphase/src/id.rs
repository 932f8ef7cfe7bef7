//! How a box is named.

/// Which of an index's two sets a box is in. Each is refilled on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Set {
    /// Boxes that pair with all others.
    Moving,
    /// Scenery. Two static boxes are never a pair.
    Static,
}

/// A box's set, and its position in the vectors that the set was filled with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoxId(u32);

impl BoxId {
    /// The most boxes that a set can hold.
    pub(crate) const LIMIT: usize = 1 << 31;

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
        self.0 as usize % Self::LIMIT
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
