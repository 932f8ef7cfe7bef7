//! A part of one shape and a part of another.

use bevy::math::DVec2;

use super::part::Part;
use crate::geometry::convex::{Difference, Separation, Sides, convex_overlap, unit};

#[derive(Clone, Copy)]
pub(crate) struct PartPair<'a> {
    pub mover: &'a Part<'a>,
    /// How far the mover is from where its part says.
    pub shift: DVec2,
    pub obstacle: &'a Part<'a>,
}

/// Where two shapes meet, and in which of their parts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PartHit {
    /// How far the mover came. For an overlap, it is the depth.
    pub distance: f64,
    /// The obstacle's.
    pub normal: DVec2,
    /// On the obstacle's surface.
    pub point: DVec2,
    /// The [indices](Part::index) of the mover's part, and of the obstacle's.
    pub parts: [u32; 2],
    /// The obstacle's [collider](Part::collider).
    pub collider: u32,
}

impl PartHit {
    #[inline(always)]
    pub fn separation(&self) -> Separation {
        let (distance, normal) = (self.distance, self.normal);
        Separation { distance, normal }
    }
}

impl<'a> PartPair<'a> {
    #[inline(always)]
    pub fn new(mover: &'a Part<'a>, shift: DVec2, obstacle: &'a Part<'a>) -> Self {
        Self {
            mover,
            shift,
            obstacle,
        }
    }

    #[inline(always)]
    pub fn moved(self, by: DVec2) -> Self {
        let shift = self.shift + by;
        Self { shift, ..self }
    }

    #[inline(always)]
    pub fn difference(&self) -> Difference<'a> {
        Difference::new(&self.mover.convex, self.shift, &self.obstacle.convex)
    }

    #[inline(always)]
    pub fn sides(&self, normal: DVec2) -> Sides {
        let (mover, obstacle) = (&self.mover.convex, &self.obstacle.convex);
        Sides::new(mover, self.shift, obstacle, normal)
    }

    #[inline(always)]
    pub fn hit(&self, Separation { distance, normal }: Separation, point: DVec2) -> PartHit {
        PartHit {
            distance,
            normal,
            point,
            parts: [self.mover.index, self.obstacle.index],
            collider: self.obstacle.collider,
        }
    }

    /// Where the two overlap deepest.
    #[inline]
    pub fn deepest(&self) -> PartHit {
        let way_out = self.separation();
        self.hit(way_out, self.sides(way_out.normal).point())
    }

    /// The outward normal that an edge of either gives their difference, of any length, or zero.
    #[inline(always)]
    pub fn facing(&self) -> DVec2 {
        if self.obstacle.is_edge() {
            self.obstacle.facing
        } else {
            -self.mover.facing
        }
    }

    /// The depth of an overlap, or minus the gap, and the way out. None leads through the back of
    /// an edge.
    #[inline]
    pub fn separation(&self) -> Separation {
        self.separation_beyond(0.0)
    }

    /// The same, where an overlap of up to `skin` is a touch, from whichever side.
    #[inline]
    pub fn separation_beyond(&self, skin: f64) -> Separation {
        let difference = self.difference();
        let nearest = difference.separation();
        if nearest.distance > difference.tolerance.max(skin) {
            for facing in [self.obstacle.facing, -self.mover.facing] {
                if facing.perp_dot(nearest.normal).abs() < -1e-9 * facing.dot(nearest.normal) {
                    let normal = -nearest.normal;
                    let distance = difference.extent(normal);
                    return Separation { distance, normal };
                }
            }
        }
        nearest
    }

    /// Whether the two overlap by more than `skin`, which may be zero.
    #[inline]
    pub fn overlaps(&self, skin: f64) -> bool {
        if self.mover.is_edge() && self.obstacle.is_edge() {
            return self.edges_overlap(skin);
        }
        convex_overlap(&self.mover.convex, self.shift, &self.obstacle.convex)
            && (skin == 0.0 || self.difference().separation().distance > skin)
    }

    /// Whether the insides of two polygons overlap along these edges, away from the corners of one.
    fn edges_overlap(&self, skin: f64) -> bool {
        let (a, b) = (self.mover.facing, self.obstacle.facing);
        let between = self.obstacle.convex.center - (self.mover.convex.center + self.shift);
        // These lengths are all multiplied by the edge's.
        let skin_of = |edge: DVec2| skin * edge.abs().max_element();
        // How far outside an edge the ends of the other lie: the lesser, and the greater.
        let heights = |edge: DVec2, middle: f64| {
            let half = a.perp_dot(b).abs() / 2.0;
            [middle - half, middle + half].map(|it| if it.abs() > skin_of(edge) { it } else { 0.0 })
        };
        let [b_low, b_high] = heights(a, a.dot(between));
        let [a_low, a_high] = heights(b, -b.dot(between));
        if b_low == 0.0 && b_high == 0.0 {
            let (apart, alike) = (a.perp_dot(between).abs() + skin_of(a), a.dot(b));
            return alike > 0.0 && 2.0 * apart < a.length_squared() + alike;
        }
        // One may start on the other, and lead inward.
        a_low < 0.0 && b_low < 0.0 && a_high.min(b_high) >= 0.0 && a_high.max(b_high) > 0.0
    }

    /// A normal of their difference, if that is no thicker than `tolerance`: they are lines side by
    /// side, or a line and a point. It is the one that an edge faces by, or else against `direction`.
    #[inline]
    pub fn flat_normal(&self, direction: DVec2, tolerance: f64) -> Option<DVec2> {
        let (mover, obstacle) = (&self.mover.convex, &self.obstacle.convex);
        if !(mover.has_no_area() && obstacle.has_no_area()) {
            return None;
        }
        let [own, other] = [mover, obstacle].map(|it| it.ends()).map(|[a, b]| b - a);
        let is_longer = own.length_squared() > other.length_squared();
        let (longer, shorter) = if is_longer {
            (own, other)
        } else {
            (other, own)
        };
        let normal = unit(longer.perp()).filter(|it| it.dot(shorter).abs() <= tolerance)?;
        let outward = unit(self.facing()).unwrap_or(-direction);
        Some(normal * normal.dot(outward).signum())
    }

    /// The normals of the faces that meet where the two touch, give or take `tolerance`: the most
    /// clockwise from `normal`, and the most counterclockwise. The mover enters the obstacle in just
    /// those directions that lead into both. Away from a corner, both are `normal`.
    #[inline]
    pub fn faces(&self, normal: DVec2, tolerance: f64) -> [DVec2; 2] {
        let difference = self.difference();
        let (mut faces, mut angles) = ([normal; 2], [0.0; 2]);
        difference.face_normals(normal, |face| {
            if difference.extent(face) <= tolerance {
                let angle = pseudo_angle(normal, face);
                let side = usize::from(angle > 0.0);
                if (angles[side]..HALF_TURN - 1e-6).contains(&angle.abs()) {
                    (faces[side], angles[side]) = (face, angle.abs());
                }
            }
        });
        // A part that is smaller than the tolerance touches with all its faces.
        if angles[0] + angles[1] < HALF_TURN {
            faces
        } else {
            [normal; 2]
        }
    }
}

/// As a [`pseudo_angle`].
pub(crate) const HALF_TURN: f64 = 2.0;

/// A number that rises with the angle from a unit vector to another vector, as the angle does, from
/// minus a [`HALF_TURN`] to one. It needs no trigonometry.
#[inline(always)]
pub(crate) fn pseudo_angle(from: DVec2, to: DVec2) -> f64 {
    let (along, across) = (from.dot(to), from.perp_dot(to));
    (1.0 - along / (along.abs() + across.abs())).copysign(across)
}
