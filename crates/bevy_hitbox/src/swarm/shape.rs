//! The shape that the members of a swarm share, prepared once.

use core::f64::consts::FRAC_1_SQRT_2;

use bevy::math::{DVec2, Rect};

use crate::geometry::world_shape::WorldShape;
use crate::pose::Pose;
use crate::shape::collider::Collider;
use crate::shape::composite::PreparedShape;
use crate::shape::flaw::Flaw;

/// How much farther the corners of a regular octagon are from its center than the sides, rounded up.
const OCTAGON_CORNER: f64 = 1.083;

pub(crate) struct MemberShape {
    pub collider: Collider,
    /// It is empty unless the shape is a shared one.
    pub prepared: PreparedShape,
    /// A bounding radius about a member's position, or why the shape is invalid.
    pub reach: Result<f32, Flaw>,
}

impl MemberShape {
    pub fn new(collider: Collider) -> Self {
        let mut prepared = PreparedShape::default();
        if let Some(shared) = collider.shape().shared() {
            prepared.rebuild(shared);
        }
        let mut shape = Self {
            collider,
            prepared,
            reach: Ok(0.0),
        };
        shape.reach = (shape.at(Pose::default())).map(|_| bounding_radius(&shape.collider));
        shape
    }

    /// The shape in world space, and its box.
    #[inline]
    pub fn at(&self, pose: Pose) -> Result<(WorldShape<'_>, Rect), Flaw> {
        let (collider, prepared) = (&self.collider, &self.prepared);
        WorldShape::new(collider.shape(), collider.offset(), &pose.0, |_| {
            prepared.flaw().map_or(Ok(prepared.get()), Err)
        })
    }
}

impl Default for MemberShape {
    fn default() -> Self {
        Self::new(Collider::default())
    }
}

/// That of the regular octagon around a valid collider's origin that holds it.
fn bounding_radius(collider: &Collider) -> f32 {
    let offset = collider.offset().as_dvec2();
    let sides = [DVec2::X, DVec2::splat(FRAC_1_SQRT_2)]
        .into_iter()
        .flat_map(|way| [way, -way, way.perp(), -way.perp()])
        .map(|way| collider.shape().reach(way) + offset.dot(way));
    // Where the offset cancels the shape's own, their rounding is left.
    let rounding = offset.abs().element_sum() * f64::from(16.0 * f32::EPSILON);
    (sides.fold(0.0, f64::max) * OCTAGON_CORNER + rounding) as f32
}
