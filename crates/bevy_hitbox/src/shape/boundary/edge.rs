//! Points and edges in the order of a sweep line, with exact predicates.

use std::cmp::Ordering;

use bevy::math::Vec2;

use crate::shape::error::ShapeError;

/// A finite point, ordered by x and then by y, so that an upright edge too has a left and a right end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Point(Vec2);

impl Point {
    pub(super) fn new(point: Vec2) -> Self {
        // This turns -0 into 0, which `total_cmp` would tell apart.
        Self(point + Vec2::ZERO)
    }

    pub(super) fn get(self) -> Vec2 {
        self.0
    }
}

impl Eq for Point {}

impl Ord for Point {
    fn cmp(&self, other: &Self) -> Ordering {
        let (a, b) = (self.0, other.0);
        a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))
    }
}

impl PartialOrd for Point {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A segment, ordered from bottom to top among those that meet one sweep line and have not crossed.
/// Segments on one line are equal, and a single point is equal to all that pass through it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) left: Point,
    pub(super) right: Point,
}

impl Span {
    pub(super) fn ends(self) -> [Point; 2] {
        [self.left, self.right]
    }

    /// `Greater` if the point is above the segment's line, and `Equal` if it is exactly on it.
    pub(super) fn side_of(self, point: Point) -> Ordering {
        if point == self.left || point == self.right {
            return Ordering::Equal;
        }
        let coord = |Point(Vec2 { x, y })| robust::Coord { x, y };
        let area = robust::orient2d(coord(self.left), coord(self.right), coord(point));
        area.partial_cmp(&0.0).unwrap_or(Ordering::Equal)
    }

    /// Whether each has its ends on opposite sides of the other.
    pub(super) fn crosses(self, other: Self) -> bool {
        let parts = |a: Self, b: Self| a.side_of(b.left) as i8 * (a.side_of(b.right) as i8) < 0;
        parts(self, other) && parts(other, self)
    }
}

impl Ord for Span {
    fn cmp(&self, other: &Self) -> Ordering {
        // Only the one that starts later is sure to start beside the other.
        let place = |later: &Self, earlier: &Self| {
            let start = earlier.side_of(later.left);
            start.then_with(|| earlier.side_of(later.right))
        };
        if self.left >= other.left {
            place(self, other)
        } else {
            place(other, self).reverse()
        }
    }
}

impl PartialOrd for Span {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Span {}

/// An edge by the caller's own indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Source {
    pub(super) ring: usize,
    pub(super) edge: usize,
}

impl Source {
    pub(super) fn crossing(self) -> ShapeError {
        let Self { ring, edge } = self;
        ShapeError::CrossingEdge { ring, edge }
    }
}

/// A directed edge, or several that coincide.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) span: Span,
    /// How many run to the right, less how many run to the left. The winding number above the edge is
    /// greater by this than that below.
    pub(super) weight: isize,
    pub(super) source: Source,
}

impl Edge {
    /// `None` if the ends are the same.
    pub(super) fn new(from: Point, to: Point, source: Source) -> Option<Self> {
        (from != to).then(|| Self {
            span: Span {
                left: from.min(to),
                right: from.max(to),
            },
            weight: if from < to { 1 } else { -1 },
            source,
        })
    }
}
