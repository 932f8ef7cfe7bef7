//! Which boxes can pair.

/// Two bit masks: the layers that a box is on, and the layers that it looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layers {
    /// The layers that the box is on. Queries select by these.
    pub member_of: u32,
    /// The layers whose members it detects.
    pub detects: u32,
}

impl Layers {
    /// A box with these layers is left out of the index.
    pub const NONE: Self = Self {
        member_of: 0,
        detects: 0,
    };

    /// Whether either side detects the other.
    #[inline]
    pub fn interacts_with(self, other: Self) -> bool {
        (self.detects & other.member_of) | (other.detects & self.member_of) != 0
    }

    pub(crate) fn union_of(all: &[Self]) -> Self {
        all.iter().copied().fold(Self::NONE, Self::union)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            member_of: self.member_of | other.member_of,
            detects: self.detects | other.detects,
        }
    }
}

impl Default for Layers {
    /// On the first layer, and detecting all.
    fn default() -> Self {
        Self {
            member_of: 1,
            detects: u32::MAX,
        }
    }
}
