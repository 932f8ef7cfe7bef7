//! A shape as convex parts, and the search for the few of a polyline's that matter.
//!
//! The search runs in the polyline's own space, with no inverse of its frame, since a scale may be
//! zero. The parts that it selects are tested in world space.

use bevy::math::{DVec2, Rect, Vec2, Vec4};

use super::convex::{Convex, Core, Margin};
use super::frame::Frame;
use super::world_shape::{RoundedBox, WorldShape};
use crate::shape::flaw::MAX_MAGNITUDE;
use crate::shape::outline::{Outline, OutlineKind};

/// A straight move. The default stays where it is.
#[derive(Clone, Copy, Default)]
pub(super) struct Path {
    /// Where it starts, relative to where the mover is.
    pub(super) start: DVec2,
    /// A unit vector, or zero.
    pub(super) direction: DVec2,
    /// It may be infinite.
    pub(super) length: f64,
}

impl Path {
    pub(super) fn staying_at(start: DVec2) -> Self {
        Self {
            start,
            ..Self::default()
        }
    }

    pub(super) fn along(direction: DVec2, length: f32) -> Self {
        Self {
            start: DVec2::ZERO,
            direction,
            length: length.into(),
        }
    }

    /// The same move, as the mover sees the obstacle make it.
    fn reversed(self) -> Self {
        Self {
            start: -self.start,
            direction: -self.direction,
            ..self
        }
    }
}

impl<'a> WorldShape<'a> {
    /// The convex hull, which is the shape itself unless that is a polyline.
    #[inline(always)]
    pub(super) fn hull(&self) -> Convex<'_> {
        let (frame, core, margin) = match self {
            Self::RoundedBox(rounded_box) => return rounded_box.convex(),
            Self::Segment([a, b]) => return Convex::link(a.as_dvec2(), b.as_dvec2(), Margin::NONE),
            Self::Oval { frame, roundness } => {
                let mut margin = frame.matrix();
                let half_length = margin.y_axis * (1.0 - f64::from(*roundness));
                margin.y_axis *= f64::from(*roundness);
                (frame, Core::Segment(half_length), Margin::Elliptic(margin))
            }
            Self::Outline { frame, outline } => (
                frame,
                Core::Polygon(frame.matrix(), outline),
                frame.margin(outline.radius),
            ),
        };
        Convex {
            center: frame.origin.as_dvec2(),
            core,
            margin,
        }
    }

    #[inline(always)]
    pub(super) fn as_polyline(&self) -> Option<(Frame, Outline<'a>)> {
        match *self {
            Self::Outline { frame, outline } if outline.kind == OutlineKind::Polyline => {
                Some((frame, outline))
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn is_convex(&self) -> bool {
        (self.as_polyline()).is_none_or(|(_, outline)| outline.points.len() <= 2)
    }

    /// A polyline's first link, or else the whole shape.
    #[inline(always)]
    pub(super) fn first_part(&self) -> Convex<'_> {
        match self.as_polyline() {
            Some((frame, outline)) => link(frame, outline.link(0), frame.margin(outline.radius)),
            None => self.hull(),
        }
    }

    /// The convex parts whose union is the shape.
    #[cfg(any(feature = "debug", test))]
    pub(super) fn parts(&self) -> impl Iterator<Item = Convex<'_>> {
        self.parts_met_by(|| (DVec2::ZERO, DVec2::INFINITY), Path::default())
    }

    /// The parts, in order, that a box may touch along `path`. It is a center and a half size.
    #[inline]
    pub(super) fn parts_met_by(
        &self,
        mover: impl FnOnce() -> (DVec2, DVec2),
        path: Path,
    ) -> impl Iterator<Item = Convex<'_>> {
        let mut links = self.as_polyline().map(|(frame, outline)| {
            let margin = frame.margin(outline.radius);
            let slabs = Slabs::new(frame, &outline, margin, mover(), path);
            (outline.links_where(move |bounds| slabs.meet(bounds)))
                .map(move |ends| link(frame, ends, margin))
        });
        let mut is_whole_due = true;
        core::iter::from_fn(move || match &mut links {
            Some(links) => links.next(),
            None => core::mem::take(&mut is_whole_due).then(|| self.hull()),
        })
    }
}

/// The parts of `a`, each with those of `b` that it may touch as it moves along `path`. They are
/// given where they stand at its start.
#[inline]
pub(super) fn part_pairs<'a>(
    a: &'a WorldShape,
    b: &'a WorldShape,
    path: Path,
) -> impl Iterator<Item = (Convex<'a>, Convex<'a>)> {
    let movers = a.parts_met_by(|| b.hull().bounds(), path.reversed());
    movers.flat_map(move |mover| {
        (b.parts_met_by(move || mover.bounds(), path))
            .map(move |obstacle| (mover.moved(path.start), obstacle))
    })
}

#[inline]
pub(super) fn link(frame: Frame, [start, end]: [Vec2; 2], margin: Margin) -> Convex<'static> {
    Convex::link(frame.to_world(start), frame.to_world(end), margin)
}

impl RoundedBox {
    #[inline(always)]
    fn convex(&self) -> Convex<'static> {
        let axes = self.core.matrix();
        let core = match self.core.axes.map(|axis| axis == Vec2::ZERO) {
            [true, true] => Core::Point,
            [true, false] => Core::Segment(axes.y_axis),
            [false, _] => Core::Parallelogram(axes),
        };
        Convex {
            center: self.core.origin.as_dvec2(),
            core,
            margin: Margin::Round(self.radius.into()),
        }
    }
}

/// What a moving box covers, as three slabs in a polyline's own space: along x, along y and along
/// the path. In each lane, a point is inside if `of_x * x + of_y * y` is from `low` to `high`.
#[derive(Clone, Copy)]
struct Slabs {
    of_x: Vec4,
    of_y: Vec4,
    low: Vec4,
    high: Vec4,
}

impl Slabs {
    fn new(
        frame: Frame,
        outline: &Outline,
        margin: Margin,
        (center, half_size): (DVec2, DVec2),
        path: Path,
    ) -> Self {
        let (matrix, origin) = (frame.matrix(), frame.origin.as_dvec2());
        let (center, half_size) = (center + path.start, half_size + margin.half_size());
        let reach = (matrix.x_axis.abs() + matrix.y_axis.abs()) * f64::from(outline.magnitude());
        // A ray may pass a part by its rounding, and this test is itself in `f32`.
        let rounding = (origin.abs() + center.abs() + reach + half_size).element_sum()
            * f64::from(8.0 * f32::EPSILON);
        let half_size = half_size + rounding + f64::from(f32::MIN_POSITIVE);
        let travel = path.direction * path.length.min(4.0 * f64::from(MAX_MAGNITUDE));

        let normals = [DVec2::X, DVec2::Y, path.direction.perp()];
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
    fn meet(&self, bounds: Rect) -> bool {
        let (left, right) = (self.of_x * bounds.min.x, self.of_x * bounds.max.x);
        let (bottom, top) = (self.of_y * bounds.min.y, self.of_y * bounds.max.y);
        let (least, most) = (
            left.min(right) + bottom.min(top),
            left.max(right) + bottom.max(top),
        );
        !(least.cmpgt(self.high) | most.cmplt(self.low)).any()
    }
}
