//! The shape that is moved.

use bevy::math::{DVec2, Vec2};

use crate::geometry::cast::Skin;
use crate::geometry::convex::{Convex, Margin};
use crate::geometry::parts::{Part, Parts};
use crate::geometry::window::{GO_ON, Path, Reach, Window};
use crate::geometry::world_shape::WorldShape;

/// A body within this share of its size from a floor stands on it.
const CONTACT_SHARE: f64 = 1.0 / 256.0;

pub(super) struct Body<'a> {
    shape: WorldShape<'a>,
    /// The center and the half size of its box.
    bounds: (DVec2, DVec2),
    /// What lines and points are thickened by. Touching a thin wall, they would be on neither side.
    radius: f64,
    /// The spacing of `f32` along x and y, where it is.
    spacing: DVec2,
    pub skin: Skin,
}

impl<'a> Body<'a> {
    pub fn new(shape: WorldShape<'a>) -> Self {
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
        Self {
            shape,
            bounds: (center, half_size + radius),
            radius,
            spacing,
            skin,
        }
    }

    pub fn size(&self) -> f64 {
        self.bounds.1.max_element()
    }

    /// How near a floor it must be to stand on it.
    pub fn contact_distance(&self) -> f64 {
        CONTACT_SHARE * self.size() + 4.0 * self.spacing.max_element()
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
    fn search(&self, window: impl FnOnce() -> Window, mut visit: impl FnMut(&Part<'a>) -> Reach) {
        self.shape.search(
            || window().grown(self.radius),
            |part| {
                if !part.convex.has_no_area() {
                    return visit(part);
                }
                // It is round now, and so no edge.
                visit(&Part::new(self.thickened(&part.convex), part.index))
            },
        );
    }

    #[inline]
    fn window(&self, path: Path) -> Window {
        Window::new(self.bounds, path)
    }

    fn has_polygon(&self) -> bool {
        self.shape.has_polygon()
    }

    fn surrounds(&self, point: DVec2) -> bool {
        self.shape.surrounds(point)
    }
}

fn spacing_at(place: Vec2) -> DVec2 {
    (place.abs().map(f32::next_up) - place.abs()).as_dvec2()
}
