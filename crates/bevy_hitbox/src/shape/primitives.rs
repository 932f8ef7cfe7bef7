//! Colliders from Bevy's primitives. A conversion cannot fail: a pass names a shape that is invalid.

use core::f32::consts::{FRAC_PI_2, TAU};

use bevy::math::Vec2;

use super::collider::Collider;
use super::definition::ColliderShape;
use super::polygon::HitPolygon;
use crate::compat;

impl From<compat::Circle> for Collider {
    fn from(circle: compat::Circle) -> Self {
        Self::circle(circle.radius)
    }
}

impl From<compat::Rectangle> for Collider {
    fn from(rectangle: compat::Rectangle) -> Self {
        Self::rectangle(2.0 * rectangle.half_size.x, 2.0 * rectangle.half_size.y)
    }
}

impl From<compat::Capsule2d> for Collider {
    fn from(capsule: compat::Capsule2d) -> Self {
        Self::capsule(capsule.radius, 2.0 * capsule.half_length)
    }
}

impl From<compat::Ellipse> for Collider {
    fn from(ellipse: compat::Ellipse) -> Self {
        Self::ellipse(ellipse.half_size.x, ellipse.half_size.y)
    }
}

impl From<compat::Segment2d> for Collider {
    fn from(segment: compat::Segment2d) -> Self {
        Self::segment(segment.vertices[0], segment.vertices[1])
    }
}

impl From<compat::Polyline2d> for Collider {
    /// A polyline with no thickness.
    fn from(polyline: compat::Polyline2d) -> Self {
        Self::polyline(0.0, polyline.vertices)
    }
}

impl From<compat::ConvexPolygon> for Collider {
    fn from(polygon: compat::ConvexPolygon) -> Self {
        let points = polygon.vertices().to_vec();
        Self::new(ColliderShape::ConvexPolygon { points })
    }
}

impl From<compat::CircularSector> for Collider {
    fn from(sector: compat::CircularSector) -> Self {
        Self::sector(sector.radius(), sector.half_angle())
    }
}

impl From<compat::Polygon> for Collider {
    fn from(polygon: compat::Polygon) -> Self {
        let holes = core::iter::empty();
        Self::new(ColliderShape::Polygon(HitPolygon::new(
            polygon.vertices,
            holes,
        )))
    }
}

impl From<compat::Triangle2d> for Collider {
    fn from(triangle: compat::Triangle2d) -> Self {
        convex(triangle)
    }
}

impl From<compat::RegularPolygon> for Collider {
    fn from(polygon: compat::RegularPolygon) -> Self {
        convex(polygon)
    }
}

impl From<compat::Rhombus> for Collider {
    fn from(rhombus: compat::Rhombus) -> Self {
        convex(rhombus)
    }
}

impl From<compat::Ring<compat::Rectangle>> for Collider {
    fn from(ring: compat::Ring<compat::Rectangle>) -> Self {
        with_hole(ring.outer_shape, ring.inner_shape)
    }
}

impl From<compat::Ring<compat::Triangle2d>> for Collider {
    fn from(ring: compat::Ring<compat::Triangle2d>) -> Self {
        with_hole(ring.outer_shape, ring.inner_shape)
    }
}

impl From<compat::Ring<compat::RegularPolygon>> for Collider {
    fn from(ring: compat::Ring<compat::RegularPolygon>) -> Self {
        with_hole(ring.outer_shape, ring.inner_shape)
    }
}

impl From<compat::Ring<compat::Rhombus>> for Collider {
    fn from(ring: compat::Ring<compat::Rhombus>) -> Self {
        with_hole(ring.outer_shape, ring.inner_shape)
    }
}

fn convex(polygon: impl Corners) -> Collider {
    let points = polygon.corners();
    Collider::new(ColliderShape::ConvexPolygon { points })
}

fn with_hole<P: Corners>(outer: P, inner: P) -> Collider {
    let polygon = HitPolygon::new(outer.corners(), core::iter::once(inner.corners()));
    Collider::new(ColliderShape::Polygon(polygon))
}

trait Corners {
    fn corners(self) -> Vec<Vec2>;
}

impl Corners for compat::Rectangle {
    fn corners(self) -> Vec<Vec2> {
        let corners = [Vec2::ONE, Vec2::ONE.perp(), -Vec2::ONE, -Vec2::ONE.perp()];
        corners.map(|corner| corner * self.half_size).into()
    }
}

impl Corners for compat::Triangle2d {
    fn corners(self) -> Vec<Vec2> {
        self.vertices.into()
    }
}

impl Corners for compat::RegularPolygon {
    fn corners(self) -> Vec<Vec2> {
        // Bevy's own use the platform's trigonometry, which differs from machine to machine.
        let (first, step) = (FRAC_PI_2, TAU / self.sides as f32);
        let corner = |number: u32| {
            let (sin, cos) = libm::sincosf(first + number as f32 * step);
            Vec2::new(cos, sin) * self.circumradius()
        };
        (0..self.sides).map(corner).collect()
    }
}

impl Corners for compat::Rhombus {
    fn corners(self) -> Vec<Vec2> {
        let corners = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        corners.map(|corner| corner * self.half_diagonals).into()
    }
}
