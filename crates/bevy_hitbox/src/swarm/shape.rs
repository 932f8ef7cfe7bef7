//! The shape that the members of a swarm share, prepared once.

use core::f64::consts::FRAC_1_SQRT_2;

use bevy::math::{DVec2, Rect, Rot2};

use crate::geometry::simd::filter::Approximation;
use crate::geometry::world_shape::WorldShape;
use crate::pose::Pose;
use crate::shape::collider::Collider;
use crate::shape::composite::PreparedShape;
use crate::shape::error::InvalidShape;

/// How much farther the corners of a regular octagon are from its center than the sides, rounded up.
const OCTAGON_CORNER: f64 = 1.083;

/// How much a plain turn may lengthen a vector. That of a rotation which is multiplied again and
/// again drifts.
pub(super) const STRETCH: f32 = 1.01;

/// Whether a rotation is finite, and leaves a shape within its bounding radius or nearly so.
#[inline(always)]
pub(crate) fn is_plain_turn(Rot2 { cos, sin }: Rot2) -> bool {
    cos * cos + sin * sin <= STRETCH * STRETCH
}

pub(crate) struct MemberShape {
    pub collider: Collider,
    /// It is empty unless the shape is a shared one.
    prepared: PreparedShape,
    /// A bounding radius about a member's position, or why the shape is invalid.
    pub bounding_radius: Result<f32, InvalidShape>,
    /// That of an upright member at the origin.
    pub approximation: Approximation,
}

impl MemberShape {
    pub fn new(collider: Collider) -> Self {
        let mut shape = Self {
            prepared: PreparedShape::default(),
            bounding_radius: Ok(0.0),
            approximation: Approximation::NONE,
            collider,
        };
        if let Some(shared) = shape.collider.shape().shared() {
            shape.prepared.rebuild(shared);
        }
        match (shape.at(Pose::default())).map(|(placed, _)| Approximation::of(placed)) {
            Ok(approximation) => {
                let bounding_radius = bounding_radius(&shape.collider);
                shape.bounding_radius = Ok(bounding_radius);
                // An empty shape hits nothing that it lies in.
                if shape.collider.shape().traits().has_a_point {
                    shape.approximation = approximation.or_within(bounding_radius);
                }
            }
            Err(error) => shape.bounding_radius = Err(error),
        }
        shape
    }

    /// The shape in world space, and its box.
    #[inline]
    pub fn at(&self, pose: Pose) -> Result<(WorldShape<'_>, Rect), InvalidShape> {
        let (collider, prepared) = (&self.collider, &self.prepared);
        WorldShape::new(collider.shape(), collider.offset(), &pose.0, |_| {
            prepared.error().map_or(Ok(prepared.get()), Err)
        })
    }
}

/// That of the regular octagon around a valid collider's origin that holds it.
fn bounding_radius(collider: &Collider) -> f32 {
    let offset = collider.offset().as_dvec2();
    let sides = [DVec2::X, DVec2::splat(FRAC_1_SQRT_2)]
        .into_iter()
        .flat_map(|way| [way, -way, way.perp(), -way.perp()])
        .map(|way| collider.shape().support(way) + offset.dot(way));
    // Where the offset cancels the shape's own, their rounding is left.
    let rounding = offset.abs().element_sum() * f64::from(16.0 * f32::EPSILON);
    (sides.fold(0.0, f64::max) * OCTAGON_CORNER + rounding) as f32
}
