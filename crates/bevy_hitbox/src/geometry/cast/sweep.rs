//! Whether, when and where two shapes met on their way since the last pass.

use core::hint::select_unpredictable;

use bevy::math::{DVec2, Vec2};
use bevy::reflect::Reflect;

use super::options::Cast;
use crate::geometry::composite::overlap::deepest_overlap;
use crate::geometry::composite::pair::PartHit;
use crate::geometry::composite::skin::Skin;
use crate::geometry::composite::swept_aabb::Path;
use crate::geometry::world_shape::WorldShape;

/// When and where a [`Swept`](crate::Swept) collider met another.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// How much of the way since the last pass they had come, from 0 to 1. It is 0 if they
    /// overlapped from the start, and the rest then describes the two parts that overlapped deepest.
    /// Wholly inside a polygon, the normal says nothing.
    pub time: f32,
    /// Where they met, in world space.
    pub point: Vec2,
    /// The unit normal of the other collider's surface there, which faces this one.
    pub normal: Vec2,
    /// Which [part](crate::CastHit::part) of this collider met the other.
    pub part: u32,
    /// Which part of the other it met: the cell to dig, or the limb to wound.
    pub other_part: u32,
}

impl Impact {
    /// An impact to put in an event of your own, as a test may. Both its parts are 0.
    #[must_use]
    pub const fn new(time: f32, point: Vec2, normal: Vec2) -> Self {
        Self {
            time,
            point,
            normal,
            part: 0,
            other_part: 0,
        }
    }

    #[inline(always)]
    pub(crate) fn with_parts(self, [part, other_part]: [u32; 2]) -> Self {
        Self {
            part,
            other_part,
            ..self
        }
    }

    /// Sorts as the times do, and last if there is none. Floats that are not negative sort as their bits.
    #[inline(always)]
    pub(crate) fn time_key(impact: Option<Self>) -> u32 {
        impact.map_or(u32::MAX, |it| it.time.abs().to_bits())
    }

    /// The same impact, perhaps as the other collider sees it.
    #[inline(always)]
    pub(crate) fn flipped_if(self, is_flipped: bool) -> Self {
        let normal = self.normal * f32::from(1 - 2 * i8::from(is_flipped));
        let parts = [[self.other_part, self.part], [self.part, self.other_part]];
        Self { normal, ..self }.with_parts(select_unpredictable(is_flipped, parts[0], parts[1]))
    }
}

/// The first impact of two shapes that moved by these vectors to where they are now. There is one
/// if they overlap at any time on the way, or if one moves as a ray and meets the other's border.
pub(crate) fn sweep(
    a: &WorldShape,
    a_motion: Vec2,
    b: &WorldShape,
    b_motion: Vec2,
) -> Option<Impact> {
    let (a_motion, b_motion) = (a_motion.as_dvec2(), b_motion.as_dvec2());
    // As `b` sees it, which stays where it is now.
    let path = Path::by(b_motion - a_motion, a_motion - b_motion);
    let is_ray =
        |shape: &WorldShape, motion| motion != DVec2::ZERO && shape.has_no_width(path.direction);
    let (time, hit) = match deepest_overlap((a, b), path.start) {
        Some(hit) => (0.0, hit),
        None if path.direction == DVec2::ZERO => return None,
        None if is_ray(b, b_motion) && !is_ray(a, a_motion) => {
            return Some(sweep(b, b_motion.as_vec2(), a, a_motion.as_vec2())?.flipped_if(true));
        }
        None => {
            let cast = Cast {
                path,
                skin: Skin::NONE,
                is_ray: is_ray(a, a_motion),
                magnitude: a.center().abs().max_element().into(),
                blocks: None,
            };
            let hit = cast.resolve(cast.first_stop((a, b), path.length)?, (a, b));
            ((hit.distance / path.length).min(1.0), hit)
        }
    };
    let PartHit {
        point,
        normal,
        parts,
        ..
    } = hit;
    let point = point + b_motion * (time - 1.0);
    Some(Impact::new(time as f32, point.as_vec2(), normal.as_vec2()).with_parts(parts))
}
