//! The region in which a shape is searched for parts: a box that moves in a straight line.

use core::cell::Cell;
use core::ops::ControlFlow;

use bevy::math::{DAffine2, DVec2, Rect, Vec2, Vec4};

use crate::geometry::convex::{AxisAligned, unit};
use crate::shape::limits::MAX_MAGNITUDE;

/// How much of a path is still of use. A visitor returns it, so that a search can end early.
pub(crate) type MaxDistance = f64;
pub(crate) const GO_ON: MaxDistance = f64::INFINITY;
const STOP: MaxDistance = -1.0;

/// No two valid shapes are farther apart.
pub(crate) const MAX_LENGTH: f64 = 4.0 * MAX_MAGNITUDE as f64;

/// A straight move. The default stays where it is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Path {
    /// Where it starts, relative to where the mover is.
    pub start: DVec2,
    /// A unit vector, or zero.
    pub direction: DVec2,
    /// It may be infinite.
    pub length: f64,
}

impl Path {
    pub fn staying_at(start: DVec2) -> Self {
        Self {
            start,
            ..Self::default()
        }
    }

    /// `None` unless it has a direction and a length.
    #[inline(always)]
    pub fn along(direction: Vec2, length: f32) -> Option<Self> {
        (length > 0.0).then_some(Self {
            start: DVec2::ZERO,
            direction: unit(direction.as_dvec2())?,
            length: length.into(),
        })
    }

    #[inline(always)]
    pub fn by(start: DVec2, motion: DVec2) -> Self {
        Self {
            start,
            direction: unit(motion).unwrap_or_default(),
            length: motion.length(),
        }
    }

    #[inline(always)]
    pub fn at(&self, distance: f64) -> DVec2 {
        self.start + self.direction * distance
    }

    /// The same move, as the mover sees the obstacle make it.
    pub(crate) fn reversed(self) -> Self {
        Self {
            start: -self.start,
            direction: -self.direction,
            ..self
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SweptAabb {
    pub center: DVec2,
    pub half_size: DVec2,
    pub direction: DVec2,
    length: Cell<f64>,
}

impl SweptAabb {
    /// What a box, given as its center and half size, covers along `path`.
    #[inline]
    pub fn new((center, half_size): (DVec2, DVec2), path: Path) -> Self {
        Self {
            center: center + path.start,
            half_size,
            direction: path.direction,
            length: if path.length < MAX_LENGTH {
                path.length
            } else {
                MAX_LENGTH
            }
            .into(),
        }
    }

    /// The same for a box that is given as its least and its greatest corner.
    #[inline]
    pub fn between([min, max]: [DVec2; 2], path: Path) -> Self {
        Self::new((min.midpoint(max), (max - min) / 2.0), path)
    }

    pub fn everywhere() -> Self {
        let half_size = DVec2::splat(2.0 * f64::from(MAX_MAGNITUDE));
        Self::new((DVec2::ZERO, half_size), Path::default())
    }

    #[inline]
    pub fn grown(mut self, by: f64) -> Self {
        self.half_size += by;
        self
    }

    #[inline(always)]
    pub fn length(&self) -> f64 {
        self.length.get()
    }

    /// The least and the greatest corner of all that it covers.
    #[inline]
    pub fn corners(&self) -> [DVec2; 2] {
        let end = self.center + self.direction * self.length();
        [
            self.center.min(end) - self.half_size,
            self.center.max(end) + self.half_size,
        ]
    }

    /// The box around all that it covers.
    #[inline(always)]
    pub fn bounds(&self) -> AxisAligned {
        let half_way = self.direction * (self.length() / 2.0);
        AxisAligned::rectangle((self.center + half_way, self.half_size + half_way.abs()))
    }

    /// What a visitor returns to go on, or to end the search.
    #[inline(always)]
    pub fn unless_broken(flow: ControlFlow<()>) -> MaxDistance {
        if flow.is_break() { STOP } else { GO_ON }
    }

    #[inline(always)]
    pub fn shorten(&self, max_distance: MaxDistance) -> ControlFlow<()> {
        if max_distance < 0.0 {
            return ControlFlow::Break(());
        }
        if max_distance < self.length() {
            self.length.set(max_distance);
        }
        ControlFlow::Continue(())
    }
}

/// A region as three slabs in a shape's own space: along x, along y and along the path. In each
/// lane, a point is inside if `of_x * x + of_y * y` is from `low` to `high`. This takes no inverse
/// of the shape's frame, whose scale may be zero.
#[derive(Clone, Copy)]
pub(crate) struct Slabs {
    of_x: Vec4,
    of_y: Vec4,
    low: Vec4,
    high: Vec4,
}

impl Slabs {
    /// No coordinate in the shape's own space is greater than `magnitude`. Its parts reach `margin`
    /// beyond their boxes.
    pub fn new(frame: &DAffine2, magnitude: f32, margin: DVec2, region: &SweptAabb) -> Self {
        let (matrix, origin) = (frame.matrix2, frame.translation);
        let (center, half_size) = (region.center, region.half_size + margin);
        let extent = (matrix.x_axis.abs() + matrix.y_axis.abs()) * f64::from(magnitude);
        // A ray may pass a part by its rounding, and this test is itself in `f32`.
        let rounding = (origin.abs() + center.abs() + extent + half_size).element_sum()
            * f64::from(8.0 * f32::EPSILON);
        let half_size = half_size + rounding + f64::from(f32::MIN_POSITIVE);
        let travel = region.direction * region.length();

        let normals = [DVec2::X, DVec2::Y, region.direction.perp()];
        let lanes = |value: &dyn Fn(DVec2) -> f64| {
            Vec4::new(
                value(normals[0]) as f32,
                value(normals[1]) as f32,
                value(normals[2]) as f32,
                0.0,
            )
        };
        let farthest = |normal: DVec2| {
            normal.dot(center - origin) + normal.abs().dot(half_size) + normal.dot(travel).max(0.0)
        };
        Self {
            of_x: lanes(&|normal| normal.dot(matrix.x_axis)),
            of_y: lanes(&|normal| normal.dot(matrix.y_axis)),
            low: lanes(&|normal| -farthest(-normal)),
            high: lanes(&farthest),
        }
    }

    /// Whether a box may reach into all three. With a NaN, it may.
    #[inline(always)]
    pub fn meet(&self, bounds: Rect) -> bool {
        let (left, right) = (self.of_x * bounds.min.x, self.of_x * bounds.max.x);
        let (bottom, top) = (self.of_y * bounds.min.y, self.of_y * bounds.max.y);
        let (least, most) = (
            left.min(right) + bottom.min(top),
            left.max(right) + bottom.max(top),
        );
        !(least.cmpgt(self.high) | most.cmplt(self.low)).any()
    }
}
