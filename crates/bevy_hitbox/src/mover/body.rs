//! The shape that is moved.

use core::ops::ControlFlow;

use bevy::math::{DVec2, Rect, Vec2};

use crate::geometry::composite::part::{Part, Parts, Probe, Region, Search, Visit};
use crate::geometry::composite::skin::Skin;
use crate::geometry::composite::swept_aabb::{GO_ON, Path, SweptAabb};
use crate::geometry::convex::{AxisAligned, Convex, Margin};
use crate::geometry::world_shape::WorldShape;

/// A body within this share of its size from a floor stands on it.
const CONTACT_SHARE: f64 = 1.0 / 256.0;

pub(super) struct Body<'a> {
    shape: WorldShape<'a>,
    /// If it is convex.
    only_part: Option<Part<'a>>,
    /// If it has that closed form.
    pub axis_aligned: Option<AxisAligned>,
    pub center: DVec2,
    /// Of its box.
    half_size: DVec2,
    /// The spacing of `f32` along x and y, where it is.
    spacing: DVec2,
    pub skin: Skin,
}

impl<'a> Body<'a> {
    /// It allows for rounding where it is, and at a `place`.
    #[inline(always)]
    pub fn new(shape: WorldShape<'a>, place: Vec2) -> Self {
        let hull = shape.hull();
        let (center, half_size) = hull.bounds();
        let farthest = (center.abs() + half_size).max(shape.center().abs().as_dvec2());
        let mut body = Self {
            shape,
            only_part: None,
            axis_aligned: None,
            center,
            half_size,
            spacing: spacing_at(farthest.as_vec2().max(place.abs())),
            skin: Skin::NONE,
        };
        // However coarse the rounding, it must not sink through what it grazes.
        let radius = body.thin_radius();
        let least_half_size = if shape.has_area() {
            half_size.min_element()
        } else {
            radius
        };
        body.skin = Skin::of(&hull, least_half_size / 8.0);
        body.half_size += radius;
        body.only_part = (shape.as_convex()).map(|convex| body.thickened(Part::new(convex, 0)));
        body.axis_aligned = (body.only_part.as_ref()).and_then(|it| it.convex.as_axis_aligned());
        body
    }

    /// What a body with these `bounds` covers along `path`, and more than twice its [leeway](Self::leeway).
    #[inline(always)]
    pub fn roomy_region(bounds: Rect, path: Path) -> SweptAabb {
        let region = SweptAabb::between([bounds.min.as_dvec2(), bounds.max.as_dvec2()], path);
        let farthest = f64::from(bounds.max.max(-bounds.min).max_element()) + path.length;
        let spacing = farthest * f64::from(f32::EPSILON);
        let room = 3.0 * CONTACT_SHARE * region.half_size.max_element() + 48.0 * spacing + 2e-6;
        region.grown(room)
    }

    /// It, or else its box, when it is moved by `shift`.
    #[inline(always)]
    pub fn enclosed_at(&self, shift: DVec2) -> AxisAligned {
        let bounds = AxisAligned::rectangle((self.center, self.half_size));
        let mut shape = self.axis_aligned.unwrap_or(bounds);
        shape.center += shift;
        shape
    }

    /// Whether some part of it may be a line or a point.
    #[inline(always)]
    pub fn may_be_thin(&self) -> bool {
        self.only_part.is_none() || !self.shape.has_area()
    }

    /// What lines and points are thickened by. Touching a thin wall, they would be on neither side.
    #[inline(always)]
    pub fn thin_radius(&self) -> f64 {
        8.0 * self.spacing.max_element() + 1e-6
    }

    /// Whether rounding at a `place` might take a thin part across a thin wall.
    #[inline(always)]
    pub fn is_too_thin_at(&self, place: Vec2) -> bool {
        self.may_be_thin() && 4.0 * spacing_at(place).max_element() > self.thin_radius()
    }

    #[inline(always)]
    pub fn thickened<'p>(&self, mut part: Part<'p>) -> Part<'p> {
        if part.is_thin() {
            let [start, end] = part.convex.ends();
            part.convex = Convex::link(start, end, Margin::Round(self.thin_radius()));
        }
        part
    }

    /// Half its longer side.
    #[inline(always)]
    pub fn size(&self) -> f64 {
        self.half_size.max_element()
    }

    /// How near a floor it must be to stand on it.
    #[inline(always)]
    pub fn contact_distance(&self) -> f64 {
        CONTACT_SHARE * self.size() + 4.0 * self.spacing.max_element()
    }

    /// How far it may be put from where it would be, for the sake of rounding.
    pub fn max_rounding_push(&self) -> f64 {
        CONTACT_SHARE * self.size() + 6.0 * self.spacing.max_element()
    }

    /// More than that, and than rounding itself, can add to a move.
    #[inline(always)]
    pub fn leeway(&self) -> f64 {
        CONTACT_SHARE * self.size() + 16.0 * self.spacing.max_element()
    }

    /// The most that rounding its position can move it by along `normal`, here or at a `place`.
    #[inline(always)]
    pub fn rounding_along(&self, normal: DVec2, place: Vec2) -> f64 {
        normal.abs().dot(self.spacing.max(spacing_at(place))) / 2.0
    }

    /// A point of it that lies farthest in a unit `direction`.
    pub fn support(&self, direction: DVec2) -> DVec2 {
        let mut farthest = None::<DVec2>;
        self.search(&SweptAabb::everywhere, &mut |Part { convex, .. }| {
            let point = convex.center + convex.support(direction);
            if farthest.is_none_or(|it| point.dot(direction) > it.dot(direction)) {
                farthest = Some(point);
            }
            GO_ON
        });
        farthest.unwrap_or(self.center)
    }
}

impl Parts for Body<'_> {
    #[inline(always)]
    fn search<'s>(&'s self, region: Region, visit: Search<'_, 's>) {
        match &self.only_part {
            Some(part) => _ = visit(part),
            None => self
                .shape
                .search(&|| region().grown(self.thin_radius()), &mut |&part| {
                    visit(&self.thickened(part))
                }),
        }
    }

    #[inline(always)]
    fn region(&self, path: Path) -> SweptAabb {
        SweptAabb::new((self.center, self.half_size), path)
    }

    #[inline(always)]
    fn has_polygon(&self) -> bool {
        self.shape.has_polygon()
    }

    fn polygons_around(&self, probe: Probe, visit: Visit<Part<'static>>) -> ControlFlow<()> {
        self.shape.polygons_around(probe, visit)
    }
}

#[inline(always)]
fn spacing_at(place: Vec2) -> DVec2 {
    // It is `next_up`, less the branches for what is negative or not finite.
    let next_up = |size: f32| f32::from_bits(size.to_bits() + 1);
    (place.abs().map(next_up) - place.abs()).as_dvec2()
}
