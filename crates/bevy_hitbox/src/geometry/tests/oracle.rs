//! Answers geometric questions the slow way, with no code of the library's.
//!
//! Every shape becomes convex polygons, with thousands of corners where it is curved. Two shapes
//! become the polygons of the moves that bring them into touch. The tests in `tests/queries` use
//! this file too.

use core::f64::consts::TAU;

use bevy::math::{DVec2, Quat, Vec2};
use bevy::transform::components::Transform;
use fastrand::Rng;

use super::{Collider, ColliderShape};

/// A circle drawn with this many corners falls short by 3e-7 of its radius.
const CORNERS: usize = 4096;

/// How many kinds of shape there are.
pub const KINDS: usize = 8;

/// A collider and where it stands.
#[derive(Clone, Debug)]
pub struct Body {
    pub collider: Collider,
    pub position: Vec2,
    pub angle: f32,
    pub scale: Vec2,
}

/// A random number between two others.
pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + rng.f32() * (high - low)
}

/// A random point of the square from `-reach` to `reach`.
pub fn point_within(rng: &mut Rng, reach: f32) -> Vec2 {
    Vec2::new(between(rng, -reach, reach), between(rng, -reach, reach))
}

/// A random unit vector, often along an axis.
pub fn direction(rng: &mut Rng) -> Vec2 {
    let slanted = Vec2::from_angle(between(rng, 0.0, TAU as f32));
    *[Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
        .get(rng.usize(..12))
        .unwrap_or(&slanted)
}

impl Body {
    /// A shape some units wide. It may be turned, mirrored, stretched, offset, or flat.
    pub fn random(rng: &mut Rng, kind: usize, position: Vec2) -> Self {
        let [a, b] = [(); 2].map(|()| {
            if rng.u8(..10) == 0 {
                0.0
            } else {
                between(rng, 0.1, 4.0)
            }
        });
        let collider = match kind {
            0 => Collider::point(),
            1 => Collider::circle(a),
            2 => Collider::rectangle(2.0 * a, 2.0 * b),
            3 => Collider::capsule(a / 2.0, 2.0 * b),
            4 => Collider::ellipse(a, b),
            5 => Collider::segment(point_within(rng, a), point_within(rng, b)),
            6 => {
                let (sides, size) = (rng.u8(3..9), Vec2::new(a + 0.5, -b - 0.5));
                let turns =
                    (0..sides).map(|side| (f32::from(side) + 0.8 * rng.f32()) / f32::from(sides));
                let corners = turns.map(|turn| Vec2::from_angle(turn * TAU as f32) * size + b);
                Collider::convex_polygon(corners).unwrap()
            }
            _ => Collider::polyline(a / 4.0, (0..rng.u8(1..5)).map(|_| point_within(rng, 4.0))),
        };
        let offset = if rng.bool() {
            point_within(rng, 1.0)
        } else {
            Vec2::ZERO
        };
        let angles = [
            0.0,
            f32::from(rng.i8(-4..5)) * TAU as f32 / 4.0,
            between(rng, -7.0, 7.0),
        ];
        let [x, y] = [(); 2].map(|()| between(rng, 0.3, 2.0));
        let scales = [
            (1.0, 1.0),
            (1.0, 1.0),
            (-1.0, 1.0),
            (x, x),
            (x, -x),
            (x, y),
            (-x, y),
            (x, 0.0),
        ];
        Self {
            collider: collider.with_offset(offset),
            position,
            angle: angles[rng.usize(..4).min(2)],
            scale: scales[rng.usize(..scales.len())].into(),
        }
    }

    /// Its pose, for the library.
    pub fn transform(&self) -> Transform {
        Transform::from_translation(self.position.extend(7.0))
            .with_rotation(Quat::from_rotation_z(self.angle))
            .with_scale(self.scale.extend(3.0))
    }

    /// Where a point of the shape's own space is in the world.
    pub fn to_world(&self, point: DVec2) -> DVec2 {
        let scaled = (point + self.collider.offset().as_dvec2()) * self.scale.as_dvec2();
        self.position.as_dvec2() + DVec2::from_angle(self.angle.into()).rotate(scaled)
    }

    /// All that it covers.
    pub fn region(&self) -> Region {
        let at = |x: f32, y: f32| DVec2::new(x.into(), y.into());
        let ellipse = |x: f32, y: f32| {
            let corners = if x == 0.0 || y == 0.0 { 4 } else { CORNERS };
            (0..corners).map(move |corner| {
                DVec2::from_angle(corner as f64 / corners as f64 * TAU) * at(x, y)
            })
        };
        let bar = |radius, ends: &[Vec2]| {
            let discs = ends
                .iter()
                .map(|end| ellipse(radius, radius).map(|point| point + end.as_dvec2()));
            discs.flatten().collect()
        };
        let clouds: Vec<Vec<DVec2>> = match *self.collider.shape() {
            ColliderShape::Point => vec![vec![DVec2::ZERO]],
            ColliderShape::Circle { radius } => vec![ellipse(radius, radius).collect()],
            ColliderShape::Ellipse {
                half_width,
                half_height,
            } => vec![ellipse(half_width, half_height).collect()],
            ColliderShape::Rectangle { width, height } => {
                let (x, y) = (width / 2.0, height / 2.0);
                vec![vec![at(x, y), at(-x, y), at(-x, -y), at(x, -y)]]
            }
            ColliderShape::Capsule { radius, length } => {
                vec![bar(
                    radius,
                    &[Vec2::Y * length / 2.0, Vec2::NEG_Y * length / 2.0],
                )]
            }
            ColliderShape::Segment { a, b } => vec![bar(0.0, &[a, b])],
            ColliderShape::ConvexPolygon { ref points } => vec![bar(0.0, points)],
            ColliderShape::Polyline { radius, ref points } => points
                .windows(points.len().min(2))
                .map(|ends| bar(radius, ends))
                .collect(),
            #[allow(unreachable_patterns, reason = "it is reachable from another crate")]
            _ => unreachable!("the oracle must learn this shape"),
        };
        let polygon =
            |cloud| Polygon::around(hull(cloud).into_iter().map(|point| self.to_world(point)));
        Region(clouds.into_iter().map(polygon).collect())
    }
}

/// The corners of the convex hull, counterclockwise from the leftmost, by Andrew's monotone chain.
fn hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup();
    let mut corners: Vec<DVec2> = Vec::new();
    for _ in 0..2 {
        let floor = corners.len();
        for &point in &points {
            while let [.., a, b] = corners[floor..]
                && (b - a).perp_dot(point - a) <= 0.0
            {
                corners.pop();
            }
            corners.push(point);
        }
        corners.pop();
        points.reverse();
    }
    if corners.is_empty() { points } else { corners }
}

/// A convex polygon: its leftmost corner, and its edges counterclockwise from there.
struct Polygon {
    start: DVec2,
    edges: Vec<DVec2>,
}

impl Polygon {
    fn around(points: impl Iterator<Item = DVec2>) -> Self {
        let corners = hull(points.collect());
        let ends = corners.iter().cycle().skip(1);
        let edges = corners.iter().zip(ends).map(|(start, end)| end - start);
        Self {
            start: corners[0],
            edges: edges.filter(|&edge| edge != DVec2::ZERO).collect(),
        }
    }

    /// Each edge, with the corner that it starts from.
    fn sides(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        self.edges.iter().scan(self.start, |corner, &edge| {
            Some((core::mem::replace(corner, *corner + edge), edge))
        })
    }

    fn corners(&self) -> impl Iterator<Item = DVec2> {
        self.sides().map(|(corner, _)| corner).chain([self.start])
    }

    /// The Minkowski sum has the edges of both, in order of their heading.
    fn plus(&self, other: &Self) -> Self {
        let key = |edge: &DVec2| {
            if edge.x == 0.0 {
                (edge.y < 0.0, f64::INFINITY)
            } else {
                (edge.x < 0.0, edge.y / edge.x)
            }
        };
        let mut edges = [&self.edges[..], &other.edges].concat();
        edges.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap());
        Self {
            start: self.start + other.start,
            edges,
        }
    }

    fn gap(&self, point: DVec2) -> f64 {
        let (mut nearest, mut winding) = (point.distance_squared(self.start), 0);
        for (corner, edge) in self.sides() {
            let share = ((point - corner).dot(edge) / edge.length_squared()).clamp(0.0, 1.0);
            nearest = nearest.min(point.distance_squared(corner + edge * share));
            if (corner.y > point.y) != (corner.y + edge.y > point.y)
                && corner.x + edge.x * (point.y - corner.y) / edge.y > point.x
            {
                winding += 1;
            }
        }
        nearest.sqrt() * if winding % 2 == 1 { -1.0 } else { 1.0 }
    }
}

/// A union of convex polygons.
pub struct Region(Vec<Polygon>);

impl Region {
    /// The moves that bring `mover` into touch with this.
    pub fn moves_of(&self, mover: &Self) -> Self {
        let mirrored: Vec<_> = (mover.0.iter())
            .map(|part| Polygon::around(part.corners().map(|corner| -corner)))
            .collect();
        Self(
            self.0
                .iter()
                .flat_map(|part| mirrored.iter().map(|other| part.plus(other)))
                .collect(),
        )
    }

    /// The distance from `point`. Inside, it is minus the depth in the deepest polygon.
    pub fn gap(&self, point: Vec2) -> f64 {
        let gaps = self.0.iter().map(|part| part.gap(point.as_dvec2()));
        gaps.fold(f64::INFINITY, f64::min)
    }

    /// The distance from the segment between two points, or minus how far it must move to be clear.
    pub fn path_gap(&self, start: DVec2, end: DVec2) -> f64 {
        let path = Polygon::around([-start, -end].into_iter());
        let gaps = self.0.iter().map(|part| part.plus(&path).gap(DVec2::ZERO));
        gaps.fold(f64::INFINITY, f64::min)
    }

    /// The corners of all its polygons.
    pub fn corners(&self) -> impl Iterator<Item = DVec2> {
        self.0.iter().flat_map(Polygon::corners)
    }
}
