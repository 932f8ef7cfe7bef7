//! How a shape came to where it is, and all that it covered on the way.

use core::f64::consts::SQRT_2;

use bevy::math::{DVec2, Mat2, Rect, Vec2};

use super::angle::{angle_of, rotation};
use crate::geometry::bounds::{Spine, find_spine};
use crate::geometry::world_shape::{RoundedBox, WorldShape};

/// A shape, and how it came to where it is.
pub(crate) type Operand<'a> = (WorldShape<'a>, Motion);

/// A gap of this share of the arc of a part's farthest point counts as a hit.
pub(super) const TOLERANCE: f64 = 1e-4;

/// How far the rounding of `f32` may turn a pose, in radians.
pub(super) const ROUNDING: f64 = 1e-6;

/// The gap that counts as a hit, for a part that turns by `angle` within `bounding_radius` of its pivot.
#[inline(always)]
pub(super) fn tolerance(angle: f64, bounding_radius: f64) -> f64 {
    (TOLERANCE * angle.abs() + ROUNDING) * bounding_radius
}

/// How a shape came to where it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    pub travel: Vec2,
    pub turn: Option<Turn>,
}

impl Motion {
    pub const STILL: Self = Self {
        travel: Vec2::ZERO,
        turn: None,
    };

    #[inline]
    pub fn is_still(self) -> bool {
        self.travel == Vec2::ZERO && self.turn.is_none()
    }

    /// The spine of a `shape` that came this way, if it is worth having.
    pub fn spine_of(self, shape: &WorldShape) -> Option<Spine> {
        let RoundedBox { core, radius } = shape.enclosing_box();
        let max_displacement = self.turn.map_or(0.0, |turn| turn.max_displacement);
        find_spine(core, radius + max_displacement, self.travel)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn {
    /// Where it is now.
    pub(super) pivot: Vec2,
    /// Counterclockwise, in radians.
    pub(super) angle: f32,
    /// The turn by itself makes the shape hit nothing that is farther from it than this.
    pub max_displacement: f32,
}

impl Turn {
    /// The turn of a `shape` whose entity stands at `pivot`, between two of that entity's poses, and
    /// the box of all that the shape then covers.
    ///
    /// There is none if it changes nothing, or if one pose is a mirror image of the other.
    pub fn between(poses: [Mat2; 2], pivot: Vec2, shape: &WorldShape) -> Option<(Self, Rect)> {
        let [last, now] = poses.map(|pose| pose.as_dmat2());
        // The rotation that best takes one's axes to the other's, whatever their scales.
        let toward = |from: DVec2, to: DVec2| DVec2::new(from.dot(to), from.perp_dot(to));
        let turn = toward(last.x_axis, now.x_axis) + toward(last.y_axis, now.y_axis);
        let is_still = turn.x >= 0.0 && turn.y.abs() <= ROUNDING * turn.x;
        if is_still || last.determinant() * now.determinant() < 0.0 {
            return None;
        }
        let (corners, radius) = corners_around(shape, pivot);
        let bounding_radius = (corners.iter()).fold(0.0, |most, it| it.length_squared().max(most));
        if bounding_radius == 0.0 {
            return None;
        }

        let (angle, bounding_radius) = (angle_of(turn) as f32, bounding_radius.sqrt() + radius);
        let place = pivot.as_dvec2();
        let margin =
            2.0 * tolerance(angle.into(), bounding_radius) + ROUNDING * place.abs().max_element();
        let [min, max] = box_of_arcs(corners, angle.into());
        let bounds = Rect {
            min: (place + min - (radius + margin)).as_vec2(),
            max: (place + max + (radius + margin)).as_vec2(),
        };
        let max_displacement =
            ((f64::from(angle.abs()).min(2.0) * bounding_radius + margin) as f32).next_up();
        let turn = Self {
            pivot,
            angle,
            max_displacement,
        };
        Some((turn, bounds))
    }

    /// Points along the way of the `shape`'s outer end, while the pivot moved by `travel`.
    #[cfg(feature = "debug")]
    pub fn arc(self, shape: &WorldShape, travel: Vec2) -> impl Iterator<Item = Vec2> {
        use super::solid::Solid;
        const RADIANS_PER_LINE: f32 = 0.1;
        let hull = shape.hull().moved(-self.pivot.as_dvec2());
        let corners = corners_around(shape, self.pivot).0.into_iter();
        let outward = corners.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let tip = hull.farthest(outward.unwrap_or_default().normalize_or_zero());
        let lines = (self.angle.abs() / RADIANS_PER_LINE) as u8 + 1;
        (0..=lines).map(move |line| {
            let ago = f32::from(line) / f32::from(lines);
            let arm = rotation(f64::from(-self.angle * ago)).rotate(tip);
            self.pivot - travel * ago + arm.as_vec2()
        })
    }
}

/// The corners, as seen from `pivot`, and the radius of a rounded box that holds the shape.
fn corners_around(shape: &WorldShape, pivot: Vec2) -> ([DVec2; 4], f64) {
    let RoundedBox { core, radius } = shape.enclosing_box();
    let center = core.origin.as_dvec2() - pivot.as_dvec2();
    let [u, v] = core.axes.map(|axis| axis.as_dvec2());
    // Any other's radius holds only along x and along y.
    let is_round = matches!(shape, WorldShape::RoundedBox(_));
    (
        [u + v, u - v, v - u, -u - v].map(|corner| center + corner),
        f64::from(radius) * if is_round { 1.0 } else { SQRT_2 },
    )
}

/// The box of the arcs on which the `ends` have come, by an `angle` about the origin.
fn box_of_arcs(ends: [DVec2; 4], angle: f64) -> [DVec2; 2] {
    let (back, mut min, mut max) = (rotation(-angle), DVec2::INFINITY, DVec2::NEG_INFINITY);
    for end in ends {
        let (start, radius) = (back.rotate(end), DVec2::splat(end.length()));
        // A coordinate peaks where its rate of change turns from positive to negative.
        let [from, to] = [start, end].map(|point| point.perp() * angle.signum());
        let peaks = from.cmpge(DVec2::ZERO) & to.cmple(DVec2::ZERO);
        let dips = from.cmple(DVec2::ZERO) & to.cmpge(DVec2::ZERO);
        max = max.max(DVec2::select(peaks, radius, start.max(end)));
        min = min.min(DVec2::select(dips, -radius, start.min(end)));
    }
    [min, max]
}
