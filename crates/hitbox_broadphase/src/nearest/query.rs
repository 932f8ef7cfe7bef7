//! The input and the output of a search for neighbors.

use crate::id::{BoxId, Partition};

/// Where the shape in a box is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    /// The shape's center. It need not be the box's.
    pub center: [f32; 2],
    /// No part of the shape is farther from the center. This may be infinite.
    pub bounding_radius: f32,
    /// Breaks ties, lowest first. No two boxes that one query searches may have the same.
    pub rank: u32,
}

impl Anchor {
    /// That of a box which has left its tree. No search finds it.
    pub(super) const REMOVED: Self = Self {
        center: [f32::NAN; 2],
        bounding_radius: 0.0,
        rank: u32::MAX,
    };
}

/// Tells [`Space::nearest`](crate::Space::nearest) about the shapes that the boxes stand for.
pub trait Shapes {
    /// Where the shape is.
    fn anchor(&self, id: BoxId) -> Anchor;

    /// The distance from `point` to the shape, or `None` if the shape is just what its box and its
    /// bounding circle have in common, as a rectangle and a circle are.
    fn distance(&self, id: BoxId, point: [f32; 2]) -> Option<f32>;
}

/// What a distance is measured to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// The nearest point of the shape. From inside, the distance is zero.
    Surface,
    /// The shape's [center](Anchor::center).
    Center,
}

/// A search for the shapes nearest to a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NearestQuery {
    /// Where to measure from. Nothing is near a point that is not finite.
    pub point: [f32; 2],
    /// The greatest distance. This may be infinite.
    pub range: f32,
    /// The layers to look on.
    pub mask: u32,
    /// The only partition to search, or `None` for all.
    pub partition: Option<Partition>,
    /// How many shapes to find at most.
    pub count: usize,
    /// What to measure to.
    pub measure: Measure,
}

/// A shape that a [`NearestQuery`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbor {
    /// Its box.
    pub id: BoxId,
    /// How far away it is.
    pub distance: f32,
    /// What neighbors are sorted by before their rank: the squared distance for
    /// [`Measure::Center`], and else the distance. Lists can be merged exactly by it.
    pub score: f32,
    /// Its [rank](Anchor::rank).
    pub rank: u32,
}

/// A distance and then a rank, as one number: the bits of floats that are not negative are in
/// the same order as the floats. A distance to a center is kept squared.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score(pub u64);

impl Score {
    #[inline(always)]
    pub fn new(distance: f32, rank: u32) -> Self {
        Self(u64::from(distance.to_bits()) << 32 | u64::from(rank))
    }

    #[inline(always)]
    pub fn distance(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    #[inline(always)]
    pub fn rank(self) -> u32 {
        self.0 as u32
    }
}
