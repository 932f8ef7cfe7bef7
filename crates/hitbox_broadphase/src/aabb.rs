//! The axis-aligned box.

/// More than rounding can change a coordinate or a distance by, relative to its size.
pub(crate) const SLACK: f32 = 8.0 * f32::EPSILON;

/// An axis-aligned box, given by its corners as `[x, y]`.
///
/// The corners should be finite, with `min <= max`. A box may have no width or height. Any other
/// box may be missed, but causes no panic and hides no other box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aabb {
    /// The lower left corner.
    pub min: [f32; 2],
    /// The upper right corner.
    pub max: [f32; 2],
}

impl Aabb {
    /// Fails every comparison, and leaves a union as it is. It pads vectors.
    pub(crate) const NOWHERE: Self = Self {
        min: [f32::NAN; 2],
        max: [f32::NAN; 2],
    };

    /// Whether one box must move to come clear of the other. Boxes that only touch need not.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min[0] < other.max[0])
            & (other.min[0] < self.max[0])
            & (self.min[1] < other.max[1])
            & (other.min[1] < self.max[1])
    }

    /// Whether the two overlap, or share a border.
    #[inline]
    pub(crate) fn touches(&self, other: &Self) -> bool {
        (self.min[0] <= other.max[0])
            & (other.min[0] <= self.max[0])
            & (self.min[1] <= other.max[1])
            & (other.min[1] <= self.max[1])
    }

    /// The longer of the width and the height.
    #[inline]
    pub fn extent(&self) -> f32 {
        (self.max[0] - self.min[0]).max(self.max[1] - self.min[1])
    }

    /// The size of its coordinates, which the error of rounding them is in proportion to.
    #[inline]
    pub(crate) fn magnitude(&self) -> f32 {
        self.min[0].abs() + self.min[1].abs() + self.max[0].abs() + self.max[1].abs()
    }

    #[inline]
    pub(crate) fn center(&self) -> [f32; 2] {
        [0, 1].map(|axis| (self.min[axis] + self.max[axis]) * 0.5)
    }

    /// What the two have in common. If that is nothing, the corners are the wrong way round.
    #[inline]
    pub(crate) fn intersection(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis].max(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].min(other.max[axis])),
        }
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }
}
