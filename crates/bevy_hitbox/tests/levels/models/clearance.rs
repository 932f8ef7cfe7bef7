//! A second oracle, which knows only rounded convex polygons and is quick enough for a million steps.

use bevy::math::DVec2;

/// All within `radius` of a convex polygon, a segment or a point.
#[derive(Clone, Debug)]
pub struct Solid {
    corners: Vec<DVec2>,
    radius: f64,
    min: DVec2,
    max: DVec2,
}

impl Solid {
    /// The corners go round in either direction.
    pub fn new(corners: impl IntoIterator<Item = DVec2>, radius: f32) -> Self {
        let mut corners: Vec<_> = corners.into_iter().collect();
        corners.dedup();
        let radius = f64::from(radius);
        Self {
            min: corners.iter().copied().reduce(DVec2::min).unwrap() - radius,
            max: corners.iter().copied().reduce(DVec2::max).unwrap() + radius,
            corners,
            radius,
        }
    }

    pub fn moved(&self, by: DVec2) -> Self {
        Self {
            corners: self.corners.iter().map(|corner| corner + by).collect(),
            min: self.min + by,
            max: self.max + by,
            ..*self
        }
    }

    pub fn grown(&self, by: f64) -> Self {
        Self::new(self.corners.iter().copied(), (self.radius + by) as f32)
    }

    /// All that it covers on a straight way, if its corners go counterclockwise.
    pub fn swept(&self, way: DVec2) -> Self {
        let leads = |a: DVec2, b: DVec2| f64::from((b - a).perp_dot(way) < 0.0);
        let corners = match self.corners[..] {
            [point] => vec![point, point + way],
            [a, b] => vec![a, b, b + way, a + way],
            _ => (self.edges())
                .flat_map(|(a, b)| [a, b].map(|end| end + way * leads(a, b)))
                .collect(),
        };
        Self::new(corners, self.radius as f32)
    }

    fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        let ends = self.corners[1..].iter().chain(&self.corners[..1]);
        self.corners.iter().copied().zip(ends.copied())
    }

    pub fn is_near(&self, min: DVec2, max: DVec2) -> bool {
        self.min.x <= max.x && min.x <= self.max.x && self.min.y <= max.y && min.y <= self.max.y
    }

    /// How far the two must part to be clear, or zero.
    pub fn depth_in(&self, other: &Self) -> f64 {
        if !self.is_near(other.min, other.max) {
            return 0.0;
        }
        let mut gap = self.widest_gap(other).max(other.widest_gap(self));
        let radii = self.radius + other.radius;
        // An axis that parts the polygons does not measure the way between two corners.
        if gap < radii && (gap >= 0.0 || gap.is_infinite()) {
            gap = self
                .distance_to_corners(other)
                .min(other.distance_to_corners(self));
        }
        (radii - gap).max(0.0)
    }

    /// The separating axis test, along the normals of this one's edges.
    fn widest_gap(&self, other: &Self) -> f64 {
        let mut widest = f64::NEG_INFINITY;
        for (a, b) in self.edges().filter(|(a, b)| a != b) {
            let axis = (b - a).perp().normalize();
            let [own, others] = [self, other].map(|solid| {
                let heights = solid.corners.iter().map(|&corner| axis.dot(corner - a));
                heights.fold((f64::MAX, f64::MIN), |(low, high), at| {
                    (low.min(at), high.max(at))
                })
            });
            widest = widest.max(others.0 - own.1).max(own.0 - others.1);
        }
        widest
    }

    fn distance_to_corners(&self, other: &Self) -> f64 {
        let mut least = f64::INFINITY;
        for (a, b) in self.edges() {
            for &corner in &other.corners {
                let share = (corner - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE);
                least = least.min(corner.distance_squared(a + (b - a) * share.clamp(0.0, 1.0)));
            }
        }
        least.sqrt()
    }

    /// No way between the two points that stays out of this is shorter: it must go round each edge
    /// that lies between them.
    pub fn detour(&self, start: DVec2, end: DVec2) -> f64 {
        let side = |a: DVec2, b: DVec2, point: DVec2| (b - a).perp_dot(point - a);
        let across = self.edges().filter(|&(a, b)| {
            side(a, b, start) * side(a, b, end) < 0.0
                && side(start, end, a) * side(start, end, b) <= 0.0
        });
        let by = |corner: DVec2| start.distance(corner) + corner.distance(end);
        across.map(|(a, b)| by(a).min(by(b))).fold(0.0, f64::max)
    }
}
