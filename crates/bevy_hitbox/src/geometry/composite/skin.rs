//! How deep an overlap must be to count.

use crate::geometry::convex::Convex;

/// A shape may have sunk into a surface by this share of its size, and still only touch it.
const SHARE_OF_SIZE: f64 = 1e-5;

/// How far a shape may sink into a surface, and still only touch it. One that was put against a wall
/// is off by the rounding of `f32`, and so are tiles that were meant to be level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Skin {
    least: f64,
    most: f64,
}

impl Skin {
    /// That of a pass, in which any overlap counts.
    pub const NONE: Self = Self::exactly(0.0);

    pub const fn exactly(depth: f64) -> Self {
        Self {
            least: depth,
            most: depth,
        }
    }

    /// That of a shape within this `hull`, up to `most`.
    #[inline(always)]
    pub fn of(hull: &Convex, most: f64) -> Self {
        let least = SHARE_OF_SIZE * hull.rough_size();
        Self { least, most }
    }

    /// It, made deep enough to allow for an overlap of `depth`, if it can be.
    pub fn deepened(self, depth: f64) -> Self {
        let least = self.least + depth;
        Self { least, ..self }
    }

    pub fn allows_sinking(&self) -> bool {
        self.most > 0.0
    }

    #[inline(always)]
    pub fn against(&self, obstacle: &Convex) -> f64 {
        let depth = self.least + 2.0 * obstacle.rounding();
        if depth < self.most { depth } else { self.most }
    }
}
