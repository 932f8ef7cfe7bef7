//! A convex part of a shape, and what holds for a shape of many.

use core::ops::ControlFlow;

use bevy::math::{DVec2, Vec2};

use super::swept_aabb::{GO_ON, MaxDistance, Path, SweptAabb};
use crate::geometry::convex::{Convex, unit};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Part<'a> {
    pub convex: Convex<'a>,
    /// Of a polygon's edge: the outward normal, as long as the edge. Otherwise it is zero.
    pub facing: DVec2,
    /// Which link, cell or part of its shape it is, by the user's count.
    pub index: u32,
    /// Which of several colliders it belongs to, by the count of whoever put them together.
    pub collider: u32,
    /// The only side from which a mover meets it, as a vector of any length.
    pub one_way: Option<Vec2>,
}

impl<'a> Part<'a> {
    #[inline(always)]
    pub fn new(convex: Convex<'a>, index: u32) -> Self {
        crate::work::step();
        Self {
            convex,
            facing: DVec2::ZERO,
            index,
            collider: 0,
            one_way: None,
        }
    }

    #[inline(always)]
    pub fn point(point: DVec2) -> Self {
        Self::new(Convex::point(point), 0)
    }

    #[inline(always)]
    pub fn is_edge(&self) -> bool {
        self.facing != DVec2::ZERO
    }

    /// Whether it is a line or a point with no inside behind it.
    #[inline(always)]
    pub fn is_thin(&self) -> bool {
        self.convex.has_no_area() && !self.is_edge()
    }

    /// The unit vector of [`one_way`](Self::one_way).
    #[inline]
    pub fn top_side(&self) -> Option<DVec2> {
        Some(unit(self.one_way?.as_dvec2()).unwrap_or(DVec2::Y))
    }
}

/// A point to test against the insides of polygons.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    pub point: DVec2,
    /// Within this of a border it counts as on it.
    pub tolerance: f64,
    /// On a border, it is inside if this leads in. It may be zero.
    pub direction: DVec2,
}

impl Probe {
    pub fn at(point: DVec2, tolerance: f64) -> Self {
        Self {
            point,
            tolerance,
            direction: DVec2::ZERO,
        }
    }
}

pub(crate) type Visit<'v, T> = &'v mut dyn FnMut(&T) -> ControlFlow<()>;

/// Where to search. A shape of one part never asks.
pub(crate) type Region<'r> = &'r dyn Fn() -> SweptAabb;

/// Is shown each part, and says how much of the region's path is still of use.
pub(crate) type Search<'v, 'a> = &'v mut dyn FnMut(&Part<'a>) -> MaxDistance;

/// A mover and an obstacle.
pub(crate) type Shapes<'s> = (&'s dyn Parts, &'s dyn Parts);

/// A union of convex parts and of the insides of polygons: one shape, or several.
pub(crate) trait Parts {
    /// Visits the parts that a region may touch, and perhaps others, in an order of its own.
    fn search<'s>(&'s self, region: Region, visit: Search<'_, 's>);

    /// A region that holds all of it along `path`.
    fn region(&self, _path: Path) -> SweptAabb {
        SweptAabb::everywhere()
    }

    fn has_polygon(&self) -> bool {
        false
    }

    /// Visits each polygon that holds `probe`, as a part that is only that point.
    fn polygons_around(&self, _probe: Probe, _visit: Visit<Part<'static>>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// How wide rounding may have left the gap between two parts that were meant to abut.
    fn seam_width(&self) -> f64 {
        0.0
    }
}

impl Parts for Part<'_> {
    #[inline(always)]
    fn search<'s>(&'s self, _: Region, visit: Search<'_, 's>) {
        visit(self);
    }

    #[inline]
    fn region(&self, path: Path) -> SweptAabb {
        SweptAabb::new(self.convex.bounds(), path)
    }
}

/// Visits the parts of `a`, each with those of `b` that it may come within `gap` of as it moves
/// along `path`.
#[inline(always)]
pub(crate) fn for_each_pair(
    (a, b): Shapes,
    mut path: Path,
    gap: f64,
    mut visit: impl FnMut(&Part, &Part) -> MaxDistance,
) {
    let back = path.reversed();
    a.search(&|| b.region(back).grown(gap), &mut |part| {
        let forth = path;
        let region = || SweptAabb::new(part.convex.bounds(), forth).grown(gap);
        b.search(&region, &mut |other| {
            let max_distance = visit(part, other);
            if max_distance < path.length {
                path.length = max_distance;
            }
            path.length
        });
        // A region that stays in place may still have a length: that of a spine.
        if path.length < 0.0 || path.direction != DVec2::ZERO {
            path.length
        } else {
            GO_ON
        }
    });
}

/// The same where `a` is moved by `shift` and stays there, until `visit` breaks.
#[inline(always)]
pub(crate) fn try_each_pair(
    shapes: Shapes,
    shift: DVec2,
    gap: f64,
    mut visit: impl FnMut(&Part, &Part) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut flow = ControlFlow::Continue(());
    for_each_pair(shapes, Path::staying_at(shift), gap, |a, b| {
        flow = visit(a, b);
        SweptAabb::unless_broken(flow)
    });
    flow
}

#[inline(always)]
pub(crate) fn break_if(condition: bool) -> ControlFlow<()> {
    if condition {
        ControlFlow::Break(())
    } else {
        ControlFlow::Continue(())
    }
}
