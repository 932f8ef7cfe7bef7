//! A filled polygon, kept as the edges of its border.
//!
//! Cutting it into convex parts would add lines that must not be felt, and long slivers whose boxes
//! overlap. Its edges and a test for being inside answer every question, at the cost of what is near.

use core::fmt;
use core::ops::ControlFlow;
use std::sync::Arc;

use bevy::math::{DVec2, Rect, Vec2};
use bevy::reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::boundary::boundary;
use super::bvh::{self, Bvh, Node};
use super::error::ShapeError;

/// The outline and the holes of a [`Collider::polygon`](crate::Collider::polygon). Clones share them.
#[derive(Clone, Reflect)]
#[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[type_path = "bevy_hitbox"]
pub struct HitPolygon(Arc<Prepared>);

struct Prepared {
    /// The outline and then the holes, as they were given.
    rings: Vec<Vec<Vec2>>,
    error: Option<ShapeError>,
    /// The inside is to the left of each.
    edges: Vec<[Vec2; 2]>,
    nodes: Vec<Node>,
}

impl HitPolygon {
    /// It may have an [error](Self::validate).
    pub(super) fn new(outline: Vec<Vec2>, holes: impl Iterator<Item = Vec<Vec2>>) -> Self {
        let rings: Vec<_> = core::iter::once(outline).chain(holes).collect();
        let edges = boundary(&rings);
        let (error, mut edges) = (edges.as_ref().err().copied(), edges.unwrap_or_default());
        let nodes = bvh::build(&mut edges, |&[a, b]| Rect::from_corners(a, b));
        Self(Arc::new(Prepared {
            rings,
            error,
            edges,
            nodes,
        }))
    }

    /// The points of the outline, as they were given.
    #[must_use]
    pub fn outline(&self) -> &[Vec2] {
        &self.0.rings[0]
    }

    /// The points of each hole, as they were given.
    pub fn holes(&self) -> impl ExactSizeIterator<Item = &[Vec2]> {
        self.0.rings[1..].iter().map(Vec::as_slice)
    }

    pub(super) fn validate(&self) -> Result<(), ShapeError> {
        self.0.error.map_or(Ok(()), Err)
    }

    pub(super) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    #[inline]
    pub(crate) fn edges(&self) -> (&[[Vec2; 2]], Bvh<'_>) {
        let Prepared { edges, nodes, .. } = &*self.0;
        let len = edges.len();
        (edges, Bvh { nodes, len })
    }

    /// Whether `point` is inside. Within `tolerance` of the border it counts as on it, and so as inside
    /// only if `direction` leads in from there.
    pub(crate) fn surrounds(&self, point: DVec2, direction: DVec2, tolerance: f64) -> bool {
        match (tolerance > 0.0 || direction != DVec2::ZERO)
            .then(|| self.snapped_to_border(point, tolerance))
            .flatten()
        {
            Some(_) if direction == DVec2::ZERO => false,
            Some((start, step)) => self.winds_around(start + direction.normalize() * step),
            None => self.winds_around(point),
        }
    }

    /// A corner within `tolerance` of `point`, or else a point of an edge, and a tiny share of that edge.
    fn snapped_to_border(&self, point: DVec2, tolerance: f64) -> Option<(DVec2, f64)> {
        let ((edges, tree), mut found) = (self.edges(), None);
        let tolerance = tolerance + 1e-12 * f64::from(tree.magnitude());
        let is_near = |it: DVec2| it.distance_squared(point) <= tolerance * tolerance;
        let may_be_near =
            |bounds: Rect| is_near(point.clamp(bounds.min.as_dvec2(), bounds.max.as_dvec2()));
        let _ = tree.search(may_be_near, |edge| {
            let [a, b] = edges[edge].map(|end| end.as_dvec2());
            let step = 1e-6 * (b - a).abs().max_element();
            let foot = a.lerp(
                b,
                ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0),
            );
            if is_near(a) {
                found = Some((a, step));
                return ControlFlow::Break(());
            } else if is_near(foot) {
                found = Some((foot, step));
            }
            ControlFlow::Continue(())
        });
        found
    }

    /// Whether `point` is inside and not on the border, by the winding number along a ray.
    fn winds_around(&self, point: DVec2) -> bool {
        let (edges, tree) = self.edges();
        let bounds = tree.bounds().unwrap_or_default();
        let (below, above) = (point - bounds.min.as_dvec2(), bounds.max.as_dvec2() - point);
        // The shortest way out of the box is likely to cross the fewest edges.
        let along = below.min(above).min_position();
        let (across, sign) = (1 - along, (below[along] - above[along]).signum());
        let is_on_the_ray = |bounds: Rect| {
            let (min, max) = (bounds.min.as_dvec2() - point, bounds.max.as_dvec2() - point);
            min[across] <= 0.0
                && max[across] >= 0.0
                && (min[along] * sign).max(max[along] * sign) >= 0.0
        };
        let mut winding = 0;
        let flow = tree.search(is_on_the_ray, |edge| {
            let [a, b] = edges[edge].map(|end| end.as_dvec2() - point);
            let side = a[along] * b[across] - a[across] * b[along];
            if side == 0.0 && a.dot(b) <= 0.0 {
                return ControlFlow::Break(());
            }
            let crossing = i32::from(b[across] > 0.0) - i32::from(a[across] > 0.0);
            if side * sign * f64::from(crossing) > 0.0 {
                winding += crossing;
            }
            ControlFlow::Continue(())
        });
        flow.is_continue() && winding != 0
    }
}

impl PartialEq for HitPolygon {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.rings == other.0.rings
    }
}

impl fmt::Debug for HitPolygon {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_tuple("HitPolygon").field(&self.0.rings)).finish()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "HitPolygon")]
struct Stored<Ring> {
    outline: Ring,
    #[serde(default = "Vec::new")]
    holes: Vec<Ring>,
}

impl Serialize for HitPolygon {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let (outline, holes) = (self.outline(), self.holes().collect());
        Stored { outline, holes }.serialize(output)
    }
}

impl<'de> Deserialize<'de> for HitPolygon {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let Stored { outline, holes } = Stored::deserialize(input)?;
        let polygon = Self::new(outline, holes.into_iter());
        polygon.validate().map_err(serde::de::Error::custom)?;
        Ok(polygon)
    }
}
