//! A cast of a point.

use bevy::math::{DVec2, Vec2};
use bevy::reflect::Reflect;

use super::options::Cast;
use crate::geometry::composite::pair::PartHit;
use crate::geometry::composite::part::{Part, Shapes};
use crate::geometry::composite::skin::Skin;
use crate::geometry::composite::swept_aabb::Path;
use crate::geometry::convex::{Convex, RESOLUTION};
use crate::geometry::world_shape::{WorldShape, is_in_range};

/// Where a ray meets one collider.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// How far the ray has come, in world units.
    pub distance: f32,
    /// Where they meet, in world space. It is not inside, unless the ray starts there.
    pub point: Vec2,
    /// The unit normal of the surface there. At a corner, and from inside, it points back along the ray.
    pub normal: Vec2,
    /// Which [part](crate::CastHit::part) of the collider it is.
    pub part: u32,
}

pub(crate) struct Ray {
    pub origin: Part<'static>,
    pub cast: Cast<'static>,
}

/// `None` unless the arguments make sense.
#[inline(always)]
pub(crate) fn ray(origin: Vec2, direction: Vec2, max_distance: f32) -> Option<Ray> {
    let point = origin.as_dvec2();
    let cast = Cast {
        path: Path::along(direction, max_distance)?,
        skin: Skin::of(&Convex::point(point), f64::INFINITY),
        is_ray: true,
        magnitude: point.abs().max_element(),
        blocks: None,
    };
    let origin_part = Part::point(point);
    is_in_range(origin).then_some(Ray {
        origin: origin_part,
        cast,
    })
}

impl Ray {
    /// Where it meets one shape.
    pub fn hit_on(&self, shape: &WorldShape) -> Option<RayHit> {
        let shapes: Shapes = (&self.origin, shape);
        let stop = self.cast.first_stop(shapes, f64::INFINITY)?;
        Some(self.rounded(self.cast.resolve(stop, shapes)))
    }

    /// The point is rounded to the near side of the surface, so that a ricochet can start there even
    /// if the wall has no thickness.
    #[inline(always)]
    pub fn rounded(&self, hit: PartHit) -> RayHit {
        let Path {
            direction, length, ..
        } = self.cast.path;
        let exact = self.origin.convex.center + direction * hit.distance;
        let mut point = exact.as_vec2();
        let zero = RESOLUTION * (self.cast.magnitude + hit.distance);
        if (point.as_dvec2() - exact).dot(hit.normal) < -zero {
            let is_inward = ((point.as_dvec2() - exact) * hit.normal).cmplt(DVec2::ZERO);
            let (up, down) = (point.map(f32::next_up), point.map(f32::next_down));
            let outward = Vec2::select(hit.normal.cmpgt(DVec2::ZERO), up, down);
            point = Vec2::select(is_inward, outward, point);
        }
        RayHit {
            distance: hit.distance.min(length) as f32,
            point,
            normal: hit.normal.as_vec2(),
            part: hit.parts[1],
        }
    }
}
