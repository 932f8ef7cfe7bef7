//! A shape as convex parts, and the search for the few of them that matter.

use core::ops::ControlFlow;

use bevy::math::{DMat2, DVec2, Vec2};

use super::decompose::{Posed, search_links};
use super::swept_aabb::{GO_ON, Path, Reach, STOP, SweptAabb};
use crate::geometry::convex::{Convex, Core, Margin, unit};
use crate::geometry::frame::Frame;
use crate::geometry::world_shape::{RoundedBox, WorldShape};
use crate::shape::outline::{Outline, OutlineKind};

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
        Self {
            convex,
            facing: DVec2::ZERO,
            index,
            collider: 0,
            one_way: None,
        }
    }

    #[inline(always)]
    pub fn is_edge(&self) -> bool {
        self.facing != DVec2::ZERO
    }

    /// Whether it is an edge that something on its way along `direction` cannot meet from outside.
    #[inline(always)]
    pub fn faces_away_from(&self, direction: DVec2) -> bool {
        self.is_edge() && self.facing.dot(direction) >= 0.0
    }

    /// The unit vector of [`one_way`](Self::one_way).
    #[inline]
    pub fn top_side(&self) -> Option<DVec2> {
        Some(unit(self.one_way?.as_dvec2()).unwrap_or(DVec2::Y))
    }

    /// A point inside the shape that this is a part of.
    pub(crate) fn inner_point(&self) -> DVec2 {
        self.convex.inner_point() - self.facing * 1e-7
    }
}

/// A union of convex parts and of the insides of polygons: one shape, or several.
pub(crate) trait Parts<'a> {
    /// Visits the parts that a window may touch, and perhaps others, in an order of its own.
    fn search(&self, window: impl FnOnce() -> SweptAabb, visit: impl FnMut(&Part<'a>) -> Reach);

    /// A window that holds all of it along `path`.
    fn window(&self, path: Path) -> SweptAabb;

    fn has_polygon(&self) -> bool {
        false
    }

    /// Whether `point` is strictly inside one of its polygons, where it has no parts.
    fn surrounds(&self, _point: DVec2) -> bool {
        false
    }
}

/// Visits the parts of `a`, each with those of `b` that it may touch as it moves along `path`. They
/// are given where they stand at its start.
#[inline]
pub(crate) fn for_each_pair<'a>(
    a: &impl Parts<'a>,
    b: &impl Parts<'a>,
    path: Path,
    visit: impl FnMut(&Part<'a>, &Part<'a>) -> Reach,
) {
    for_each_pair_within(a, b, path, 0.0, visit);
}

/// The same for those that may come within `gap`.
#[inline]
pub(crate) fn for_each_pair_within<'a>(
    a: &impl Parts<'a>,
    b: &impl Parts<'a>,
    mut path: Path,
    gap: f64,
    mut visit: impl FnMut(&Part<'a>, &Part<'a>) -> Reach,
) {
    let back = path.reversed();
    a.search(
        || b.window(back).grown(gap),
        |part| {
            let (bounds, forth) = (|| part.convex.bounds(), path);
            let mover = Part {
                convex: part.convex.moved(path.start),
                ..*part
            };
            b.search(
                || SweptAabb::new(bounds(), forth).grown(gap),
                |obstacle| {
                    path.length = path.length.min(visit(&mover, obstacle));
                    path.length
                },
            );
            // A window that stays in place may still have a length: that of a spine.
            if path.length < 0.0 || path.direction != DVec2::ZERO {
                path.length
            } else {
                GO_ON
            }
        },
    );
}

/// Whether `test` holds for some pair, with `a` moved by `shift`.
#[inline]
pub(crate) fn any_pair<'a>(
    a: &impl Parts<'a>,
    b: &impl Parts<'a>,
    shift: DVec2,
    test: impl Fn(&Part, &Part) -> bool,
) -> bool {
    let mut is_found = false;
    for_each_pair(a, b, Path::staying_at(shift), |a, b| {
        is_found = test(a, b);
        if is_found { STOP } else { GO_ON }
    });
    is_found
}

impl<'a> Parts<'a> for Convex<'a> {
    #[inline]
    fn search(&self, _: impl FnOnce() -> SweptAabb, mut visit: impl FnMut(&Part<'a>) -> Reach) {
        visit(&Part::new(*self, 0));
    }

    #[inline]
    fn window(&self, path: Path) -> SweptAabb {
        SweptAabb::new(self.bounds(), path)
    }
}

impl<'a> Parts<'a> for Part<'a> {
    #[inline]
    fn search(&self, _: impl FnOnce() -> SweptAabb, mut visit: impl FnMut(&Part<'a>) -> Reach) {
        visit(self);
    }

    #[inline]
    fn window(&self, path: Path) -> SweptAabb {
        self.convex.window(path)
    }
}

impl<'a> Parts<'a> for WorldShape<'a> {
    #[inline]
    fn search(
        &self,
        window: impl FnOnce() -> SweptAabb,
        mut visit: impl FnMut(&Part<'a>) -> Reach,
    ) {
        if let Some(composite) = self.as_composite() {
            composite.search(&window(), visit);
        } else if let Some((frame, outline)) = self.as_polyline() {
            let window = window();
            let _ = search_links(outline, &frame.affine(), &window, |link, index| {
                window.shorten(visit(&Part::new(link, index)))
            });
        } else {
            visit(&Part::new(self.hull(), 0));
        }
    }

    fn window(&self, path: Path) -> SweptAabb {
        let spine = (path.direction == DVec2::ZERO).then(|| self.spine(Vec2::ZERO));
        let Some(spine) = spine.flatten() else {
            return SweptAabb::new(self.hull().bounds(), path);
        };
        let corners = [spine.start.min.as_dvec2(), spine.start.max.as_dvec2()];
        SweptAabb::between(corners, Path::by(path.start, spine.travel.as_dvec2()))
    }

    #[inline]
    fn has_polygon(&self) -> bool {
        matches!(self, Self::Composite { shape, .. } if shape.traits().has_polygon)
    }

    fn surrounds(&self, point: DVec2) -> bool {
        self.polygon_around(point).is_some()
    }
}

impl<'a> WorldShape<'a> {
    /// The convex hull, which is the shape itself if that is convex. A composite gives a box.
    #[inline(always)]
    pub(crate) fn hull(&self) -> Convex<'a> {
        let (frame, core, margin) = match *self {
            Self::RoundedBox(rounded_box) => return rounded_box.convex(),
            Self::Segment([a, b]) => return Convex::link(a.as_dvec2(), b.as_dvec2(), Margin::NONE),
            Self::Oval { frame, roundness } => {
                let mut margin = frame.matrix();
                let half_length = margin.y_axis * (1.0 - f64::from(roundness));
                margin.y_axis *= f64::from(roundness);
                (frame, Core::Segment(half_length), Margin::Elliptic(margin))
            }
            Self::Outline { frame, outline } => (
                frame,
                Core::Polygon(frame.matrix(), outline),
                Margin::of(frame.matrix(), outline.radius),
            ),
            Self::Composite { frame, shape } => {
                let bounds = shape.rough_bounds();
                let (min, max) = (bounds.min.as_dvec2(), bounds.max.as_dvec2());
                let half_size = DMat2::from_diagonal((max - min) / 2.0);
                return Convex {
                    center: frame.affine().transform_point2(min.midpoint(max)),
                    core: Core::Parallelogram(frame.matrix() * half_size),
                    margin: Margin::NONE,
                };
            }
        };
        Convex {
            center: frame.origin.as_dvec2(),
            core,
            margin,
        }
    }

    #[inline(always)]
    pub(crate) fn as_polyline(&self) -> Option<(Frame, Outline<'a>)> {
        match *self {
            Self::Outline { frame, outline } if outline.kind == OutlineKind::Polyline => {
                Some((frame, outline))
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn as_composite(&self) -> Option<Posed<'a>> {
        match self {
            Self::Composite { frame, shape } => Some(Posed::new(shape, frame.affine())),
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn is_composite(&self) -> bool {
        matches!(self, Self::Composite { .. })
    }

    #[inline(always)]
    pub(crate) fn is_convex(&self) -> bool {
        !self.is_composite() && (self.as_polyline()).is_none_or(|(_, it)| it.points.len() <= 2)
    }

    /// A polyline's first link, or else the [hull](Self::hull).
    #[inline(always)]
    pub(crate) fn first_part(&self) -> Convex<'a> {
        match self.as_polyline() {
            Some((frame, outline)) => {
                let margin = Margin::of(frame.matrix(), outline.radius);
                Convex::link_in(&frame.affine(), outline.link(0), margin)
            }
            None => self.hull(),
        }
    }

    /// The index of a polygon of it that has `point` strictly inside.
    #[inline]
    pub(crate) fn polygon_around(&self, point: DVec2) -> Option<u32> {
        let (composite, mut found) = (self.has_polygon().then(|| self.as_composite())??, None);
        let _ = composite.polygons_around(point, &mut |&index| {
            found = Some(index);
            ControlFlow::Break(())
        });
        found
    }

    /// Whether it is all lines and points.
    #[inline(always)]
    pub(crate) fn has_no_area(&self) -> bool {
        matches!(self, Self::Composite { shape, .. } if !shape.traits().has_area)
            || self.first_part().has_no_area()
    }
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
