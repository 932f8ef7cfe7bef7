//! A concave outline of any size.

use std::f32::consts::TAU;

use bevy::prelude::Vec2;
use fastrand::Rng;

/// From one point of the outline to the next, along the circle that the coast winds about.
const SPACING: f32 = 4.0;
/// The most that a point of the outline is off the smooth coast.
const ROUGHNESS: f32 = 2.0;
/// The length and the depth of the bays, and of the coves in them.
const WAVES: [(f32, f32); 2] = [(500.0, 40.0), (100.0, 8.0)];
/// Fewer leave no room for the bays.
const LEAST_POINTS: usize = 125;

/// A round island about the origin. Its edges and bays are as long at any size.
#[derive(Clone, Copy, Debug)]
pub struct Island {
    points: usize,
}

impl Island {
    /// An island whose outline has this many points, or 125 if that is more.
    pub fn new(points: usize) -> Self {
        let points = points.max(LEAST_POINTS);
        Self { points }
    }

    /// The length of the circle that the coast winds about.
    pub fn girth(self) -> f32 {
        self.points as f32 * SPACING
    }

    /// The point that is `along` that circle, and `offshore` from the smooth coast.
    pub fn coast(self, along: f32, offshore: f32) -> Vec2 {
        let angle = TAU * (along / self.girth()).rem_euclid(1.0);
        let wave =
            |(length, depth): (f32, f32)| depth * ((self.girth() / length).round() * angle).sin();
        let radius = self.girth() / TAU + WAVES.map(wave).iter().sum::<f32>();
        (radius + offshore) * Vec2::from_angle(angle)
    }

    /// The rough coast, counterclockwise.
    pub fn outline(self, rng: &mut Rng) -> Vec<Vec2> {
        let mut offshore = || ROUGHNESS * (2.0 * rng.f32() - 1.0);
        (0..self.points)
            .map(|index| self.coast(index as f32 * SPACING, offshore()))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edges_are_as_long_at_any_size() {
        let [small, large] = [1000, 100_000].map(|points| {
            let outline = Island::new(points).outline(&mut Rng::with_seed(1));
            let edges = outline.windows(2).map(|edge| edge[0].distance(edge[1]));
            edges.sum::<f32>() / points as f32
        });
        assert!((small / large - 1.0).abs() < 0.03, "{small} {large}");
    }
}
