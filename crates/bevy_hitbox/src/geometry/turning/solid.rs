//! What conservative advancement asks of a convex part, with closed forms for boxes and points.

use bevy::math::{DAffine2, DMat2, DVec2};

use crate::geometry::convex::{Convex, Core, Difference, Margin};

/// A convex part without its round margin, which no turn changes.
pub(super) trait Solid<'a>: Copy {
    /// Whether it is a single point.
    const IS_POINT: bool;

    /// Turned about the origin by a cosine and a sine, and then moved.
    fn placed(&self, turn: DVec2, shift: DVec2) -> Self;

    /// A point that lies farthest in a `direction` of any length.
    fn farthest(&self, direction: DVec2) -> DVec2;

    /// No point is farther from the origin. It is at most √2 times too much.
    fn bounding_radius(&self) -> f64;

    fn convex(&self) -> Convex<'a>;
}

/// How far apart two solids are, or minus how deep they overlap.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub gap: f64,
    /// The unit vector along which it is measured, from the first toward the second.
    pub axis: DVec2,
}

impl Gap {
    pub fn search(a: &Convex, b: &Convex) -> Self {
        let nearest = Difference::new(a, DVec2::ZERO, b).separation();
        Self {
            gap: -nearest.distance,
            axis: -nearest.normal,
        }
    }

    /// The closed form of [`search`](Self::search) for two boxes. Their Minkowski difference is a
    /// zonotope: the sum of the segments from minus to plus each of the `halves`, around `-between`.
    ///
    /// It is `None` where it cannot vouch for the gap to within `slack`, as for flat shapes in line.
    #[inline(always)]
    pub fn of_zonotope<const N: usize>(
        between: DVec2,
        halves: [DVec2; N],
        slack: f64,
    ) -> Option<Self> {
        let (mut nearest, mut least) = (DVec2::ZERO, f64::INFINITY);
        let (mut is_in_each_slab, mut has_area) = (true, false);
        for (own, edge) in halves.into_iter().enumerate() {
            let across = edge.perp_dot(between);
            let (mut from_middle, mut half_width) = (between, 0.0);
            for other in (0..N).filter(|&other| other != own) {
                // With the sign of a zero kept opposite, parallel edges are laid end to end.
                let outward = if own < other {
                    edge.perp_dot(halves[other])
                } else {
                    -halves[other].perp_dot(edge)
                };
                from_middle -= halves[other] * 1_f64.copysign(outward * across);
                half_width += outward.abs();
            }
            is_in_each_slab &= across.abs() <= half_width;
            has_area |= half_width > 0.0;
            let along = from_middle.dot(edge) * (edge.length_squared() + f64::MIN_POSITIVE).recip();
            let offset = from_middle - edge * along.clamp(-1.0, 1.0);
            let squared = offset.length_squared();
            nearest = core::hint::select_unpredictable(squared < least, offset, nearest);
            least = if squared < least { squared } else { least };
        }
        let distance = least.sqrt()
            * if is_in_each_slab & has_area {
                -1.0
            } else {
                1.0
            };
        let axis = nearest * distance.recip();
        let half_width: f64 = halves.iter().map(|half| half.dot(axis).abs()).sum();
        let gap = between.dot(axis) - half_width;
        (distance - gap <= slack).then_some(Self { gap, axis })
    }
}

/// The half axes of a box. Those of a flattened one are joined, since a [`Gap`] can lay only
/// two parallel edges end to end.
#[inline(always)]
pub(super) fn halves_of(axes: DMat2) -> [DVec2; 2] {
    let (u, v) = (axes.x_axis, axes.y_axis);
    if axes.determinant() == 0.0 {
        [u + v * 1_f64.copysign(u.dot(v)), DVec2::ZERO]
    } else {
        [u, v]
    }
}

/// A point, or with two `halves` a parallelogram, which may be flat.
#[derive(Clone, Copy)]
pub(super) struct Zonotope<const N: usize> {
    pub center: DVec2,
    pub halves: [DVec2; N],
}

impl Zonotope<2> {
    #[inline(always)]
    pub fn of(part: &Convex) -> Option<Self> {
        let halves = match (part.core, part.margin) {
            (Core::Point, Margin::Round(_)) => [DVec2::ZERO; 2],
            (Core::Segment(half), Margin::Round(_)) => [half, DVec2::ZERO],
            (Core::Parallelogram(axes), Margin::Round(_)) => halves_of(axes),
            _ => return None,
        };
        let center = part.center;
        Some(Self { center, halves })
    }
}

impl<'a, const N: usize> Solid<'a> for Zonotope<N> {
    const IS_POINT: bool = N == 0;

    #[inline(always)]
    fn placed(&self, turn: DVec2, shift: DVec2) -> Self {
        let mut halves = self.halves;
        halves
            .iter_mut()
            .for_each(|half| *half = turn.rotate(*half));
        let center = turn.rotate(self.center) + shift;
        Self { center, halves }
    }

    #[inline(always)]
    fn farthest(&self, direction: DVec2) -> DVec2 {
        let toward = |half: &DVec2| half * 1_f64.copysign(half.dot(direction));
        (self.halves.iter()).fold(self.center, |sum, half| sum + toward(half))
    }

    #[inline(always)]
    fn bounding_radius(&self) -> f64 {
        let [u, v] = self.halves[..] else {
            return self.center.length();
        };
        // Of two opposite corners, the one on the center's side is the farther.
        let squared = |half: DVec2| half.length_squared() + 2.0 * half.dot(self.center).abs();
        (self.center.length_squared() + squared(u + v).max(squared(u - v))).sqrt()
    }

    #[inline(always)]
    fn convex(&self) -> Convex<'a> {
        let core = match self.halves[..] {
            [u, v] => Core::Parallelogram(DMat2::from_cols(u, v)),
            _ => Core::Point,
        };
        Convex {
            center: self.center,
            core,
            margin: Margin::NONE,
        }
    }
}

impl<'a> Solid<'a> for Convex<'a> {
    const IS_POINT: bool = false;

    fn placed(&self, turn: DVec2, shift: DVec2) -> Self {
        self.transformed(&DAffine2::from_cols(turn, turn.perp(), shift))
    }

    fn farthest(&self, direction: DVec2) -> DVec2 {
        self.center + self.support(direction)
    }

    fn bounding_radius(&self) -> f64 {
        let (center, half_size) = self.bounds();
        (center.abs() + half_size).length()
    }

    fn convex(&self) -> Self {
        *self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closed_form_for_boxes_agrees_with_the_search() {
        let (rng, mut answers) = (&mut fastrand::Rng::with_seed(1), 0);
        for _ in 0..20_000 {
            // Small whole numbers, so that many edges are parallel or have no length.
            let mut vector = |most: i8| DVec2::from([(); 2].map(|()| rng.i8(-most..=most).into()));
            let [a, b] = [vector(0), vector(9)].map(|center| Zonotope {
                center,
                halves: halves_of(DMat2::from_cols(vector(2), vector(2))),
            });
            let halves = [a.halves[0], a.halves[1], b.halves[0], b.halves[1]];
            if let Some(found) = Gap::of_zonotope(b.center, halves, 1e-9) {
                let expected = Gap::search(&a.convex(), &b.convex());
                assert!(
                    (found.gap - expected.gap).abs() < 1e-6,
                    "{halves:?} {}",
                    b.center
                );
                answers += 1;
            }
        }
        assert!(answers > 18_000, "{answers}");
    }
}
