//! The shape that is moved.

use bevy::math::{DVec2, Rect, Vec2};

use crate::geometry::cast::Skin;
use crate::geometry::composite::parts::{Part, Parts};
use crate::geometry::composite::swept_aabb::{GO_ON, Path, Reach, SweptAabb};
use crate::geometry::convex::axis_aligned::Envelope;
use crate::geometry::convex::{Convex, Margin};
use crate::geometry::world_shape::WorldShape;
use crate::pose::Pose;
use crate::shape::collider::Collider;
use crate::shape::composite::Shared;

/// A body within this share of its size from a floor stands on it.
const CONTACT_SHARE: f64 = 1.0 / 256.0;

pub(super) struct Body<'a> {
    shape: WorldShape<'a>,
    /// The center and the half size of its box.
    bounds: (DVec2, DVec2),
    /// What lines and points are thickened by. Touching a thin wall, they would be on neither side.
    radius: f64,
    /// What all of it is [padded](Self::pad) by.
    padding: f64,
    /// The spacing of `f32` along x and y, where it is.
    spacing: DVec2,
    pub skin: Skin,
    pub envelope: Envelope,
}

impl<'a> Body<'a> {
    /// `None` if the collider is not valid there.
    #[inline(always)]
    pub fn new(collider: &'a Collider, pose: Pose) -> Option<Self> {
        let posed = WorldShape::new(
            collider.shape(),
            collider.offset(),
            &pose.0,
            Shared::validated,
        );
        Some(match posed.ok()?.0 {
            // Apart from the others, so that the compiler can fold all that depends on the kind.
            WorldShape::RoundedBox(it) => Self::of(WorldShape::RoundedBox(it)),
            shape => Self::of_any(shape),
        })
    }

    #[inline(never)]
    fn of_any(shape: WorldShape<'a>) -> Self {
        Self::of(shape)
    }

    #[inline(always)]
    fn of(shape: WorldShape<'a>) -> Self {
        let (center, half_size) = shape.hull().bounds();
        let farthest = (center.abs() + half_size).max(shape.center().abs().as_dvec2());
        let spacing = spacing_at(farthest.as_vec2());
        let radius = (8.0 * spacing.max_element()).max(1e-6);
        let (mut skin, is_thin) = (Skin::of(&shape), shape.has_no_area() || shape.has_polygon());
        // However coarse the rounding, it must not sink through what it grazes.
        let least_half_size = if is_thin {
            radius
        } else {
            half_size.min_element()
        };
        skin.most = least_half_size / 8.0;
        let bounds = (center, half_size + radius);
        let envelope = (shape.is_convex() && !is_thin).then(|| Envelope::of(&shape.first_part()));
        Self {
            shape,
            bounds,
            envelope: envelope.unwrap_or_else(|| Envelope::of_box(bounds)),
            radius,
            padding: 0.0,
            spacing,
            skin,
        }
    }

    /// Makes it so much larger that wherever it fits, there is a place in `f32` for its true shape.
    pub fn pad(&mut self) {
        self.skin.most = self.skin.against(&self.shape.first_part());
        self.padding = self.skin.most + self.spacing.max_element();
        self.bounds.1 += self.padding;
        self.envelope = Envelope::of_box(self.bounds);
    }

    /// Its box, as a pass would round it.
    pub fn rounded_bounds(&self) -> Rect {
        self.shape.bounds()
    }

    /// All of it, if its envelope is exact.
    pub fn only_part(&self) -> Convex<'a> {
        self.shape.first_part()
    }

    pub fn size(&self) -> f64 {
        self.bounds.1.max_element()
    }

    /// How near a floor it must be to stand on it.
    pub fn contact_distance(&self) -> f64 {
        CONTACT_SHARE * self.size() + 4.0 * self.spacing.max_element()
    }

    /// How far it may be put from where it would be, for the sake of rounding.
    pub fn leeway(&self) -> f64 {
        CONTACT_SHARE * self.size() + 16.0 * self.spacing.max_element()
    }

    /// The most that rounding its position can move it by along `normal`, after a `motion`.
    pub fn rounding_along(&self, normal: DVec2, motion: Vec2) -> f64 {
        normal.abs().dot(self.spacing.max(spacing_at(motion))) / 2.0
    }

    /// The greatest dot product of a unit `direction` with a point of it.
    pub fn reach(&self, direction: DVec2) -> f64 {
        let mut most = f64::NEG_INFINITY;
        self.search(
            || self.window(Path::default()),
            |Part { convex, .. }| {
                most = most.max((convex.center + convex.support(direction)).dot(direction));
                GO_ON
            },
        );
        most
    }

    fn thickened(&self, thin: &Convex) -> Convex<'static> {
        let along = DVec2::AXES[thin.bounds().1.max_position()];
        let [start, end] = [-along, along].map(|way| thin.center + thin.support(way));
        Convex::link(start, end, Margin::Round(self.radius))
    }
}

impl<'a> Parts<'a> for Body<'a> {
    #[inline]
    fn search(
        &self,
        window: impl FnOnce() -> SweptAabb,
        mut visit: impl FnMut(&Part<'a>) -> Reach,
    ) {
        self.shape.search(
            || window().grown(self.radius + self.padding),
            |part| {
                let convex = match part.convex {
                    thin if thin.has_no_area() => self.thickened(&thin),
                    whole => whole,
                };
                // A polygon's edge is round now, and so no edge.
                visit(&Part::new(convex.grown(self.padding), part.index))
            },
        );
    }

    #[inline]
    fn window(&self, path: Path) -> SweptAabb {
        SweptAabb::new(self.bounds, path)
    }

    fn has_polygon(&self) -> bool {
        self.shape.has_polygon()
    }

    fn surrounds(&self, point: DVec2) -> bool {
        self.shape.surrounds(point)
    }
}

#[inline(always)]
fn spacing_at(place: Vec2) -> DVec2 {
    // It is `next_up`, less the branches for what is negative or not finite.
    let next_up = |size: f32| f32::from_bits(size.to_bits() + 1);
    (place.abs().map(next_up) - place.abs()).as_dvec2()
}
