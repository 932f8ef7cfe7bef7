//! The convex hull of many points, which finds the farthest in a direction by binary search.

use bevy::math::{DVec2, Vec2};
use hitbox_broadphase::Buffer;

#[derive(Debug, Default)]
pub(super) struct ConvexHull {
    /// The lower chain from left to right, and then the upper one back. Each has both ends.
    corners: Vec<Vec2>,
    lower_len: usize,
}

impl ConvexHull {
    /// Wraps finite `points`, by Andrew's monotone chain.
    pub fn rebuild(&mut self, points: &[Vec2]) {
        // The hull grows behind the sorted points, which are then dropped.
        let (corners, count) = (&mut self.corners, points.len());
        corners.clear();
        corners.fit(2 * count + 2);
        corners.extend(points.iter().map(|&point| point + 0.0));
        corners.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        append_chain(corners, 0..count);
        self.lower_len = corners.len() - count;
        append_chain(corners, (0..count).rev());
        corners.drain(..count);
    }

    pub fn farthest(&self, direction: DVec2) -> DVec2 {
        let (lower, upper) = self.corners.split_at(self.lower_len);
        let is_below = direction.y < 0.0 || (direction.y == 0.0 && direction.x > 0.0);
        let chain = if is_below { lower } else { upper };
        // The chain's edges first gain along the direction, and then lose.
        let (mut low, mut high) = (0, chain.len() - 1);
        while low < high {
            let middle = low.midpoint(high);
            let edge = chain[middle + 1].as_dvec2() - chain[middle].as_dvec2();
            (low, high) = if edge.dot(direction) >= 0.0 {
                (middle + 1, high)
            } else {
                (low, middle)
            };
        }
        chain[low].as_dvec2()
    }
}

/// Appends those of the corners at `positions` at which a path through them turns left.
fn append_chain(corners: &mut Vec<Vec2>, positions: impl Iterator<Item = usize>) {
    let start = corners.len();
    for position in positions {
        let next = corners[position];
        while let [.., before, last] = corners[start..]
            && (last.as_dvec2() - before.as_dvec2()).perp_dot(next.as_dvec2() - last.as_dvec2())
                <= 0.0
        {
            corners.pop();
        }
        corners.push(next);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_farthest_corner_is_as_far_as_the_farthest_point() {
        let (mut rng, mut hull) = (fastrand::Rng::with_seed(1), ConvexHull::default());
        for _ in 0..2000 {
            // Few distinct values, so that points repeat and lie in line.
            let [width, height] = [0, 1].map(|_| rng.i8(0..9));
            let mut any = |x: i8, y: i8| Vec2::new(rng.i8(-x..=x).into(), rng.i8(-y..=y).into());
            let points: Vec<_> = (0..=width * 3).map(|_| any(width, height)).collect();
            hull.rebuild(&points);
            for _ in 0..20 {
                let way = any(3, 3).as_dvec2();
                let supports = points.iter().map(|point| point.as_dvec2().dot(way));
                let expected = supports.fold(f64::MIN, f64::max);
                assert_eq!(hull.farthest(way).dot(way), expected, "{way} {points:?}");
            }
        }
    }
}
