//! The shapes that are lists of points, and what is worked out once to test them quickly.

use bevy::math::{DVec2, Vec2};
use hitbox_broadphase::{Buffer, Lazy};

use super::bvh::{self, Bvh, Node};
use super::convex_hull::ConvexHull;
use super::convexity::check_convex;
use super::error::{InvalidShape, check_size};

/// Up to this many points are looked through faster than a structure is searched.
const FEW_POINTS: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum OutlineKind {
    #[default]
    ConvexPolygon,
    Polyline,
}

/// A convex polygon or a polyline, in its own space. Preparation changes no answer, only its cost.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline<'a> {
    pub kind: OutlineKind,
    pub points: &'a [Vec2],
    pub radius: f32,
    pub prepared: Option<&'a PreparedOutline>,
}

/// Two circles about one center: one within a polygon, and one around it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Annulus {
    pub center: Vec2,
    pub inner_radius: f32,
    pub outer_radius: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct OrientedBox {
    pub center: Vec2,
    /// From the center to the middles of two sides.
    pub half_axes: [Vec2; 2],
}

impl<'a> Outline<'a> {
    #[inline]
    pub fn new(kind: OutlineKind, points: &'a [Vec2], radius: f32) -> Self {
        Self {
            kind,
            points,
            radius,
            prepared: None,
        }
    }

    pub fn validated(self) -> Result<Self, InvalidShape> {
        match self.kind {
            OutlineKind::ConvexPolygon => check_convex(self.points)?,
            OutlineKind::Polyline if self.points.is_empty() => {
                return Err(InvalidShape::EmptyPolyline);
            }
            OutlineKind::Polyline if self.points.iter().all(|point| point.is_finite()) => {}
            OutlineKind::Polyline => return Err(InvalidShape::NonFiniteSize),
        }
        check_size(self.radius).map(|()| self)
    }

    /// Whether a search among them pays.
    #[inline(always)]
    pub fn has_many_points(&self) -> bool {
        self.points.len() > FEW_POINTS
    }

    /// Whether [`farthest`](Self::farthest) looks at few of the points.
    #[inline]
    pub fn has_hull(&self) -> bool {
        self.indexed().is_some()
    }

    /// What it was prepared as, if it has so many points that a search pays.
    #[inline]
    fn indexed(&self) -> Option<&'a PreparedOutline> {
        self.prepared.filter(|_| self.has_many_points())
    }

    /// A point that lies farthest in `direction`.
    #[inline]
    pub fn farthest(&self, direction: DVec2) -> DVec2 {
        if let Some(prepared) = self.indexed() {
            return (prepared.hull.get_or_build(|hull| hull.rebuild(self.points)))
                .farthest(direction);
        }
        let (mut farthest, mut most) = (Vec2::ZERO, f64::NEG_INFINITY);
        for &point in self.points {
            let support = point.as_dvec2().dot(direction);
            farthest = core::hint::select_unpredictable(support >= most, point, farthest);
            most = if support > most { support } else { most };
        }
        farthest.as_dvec2()
    }

    /// The greatest dot product of `direction` with a point of it.
    pub fn support(&self, direction: DVec2) -> f64 {
        self.farthest(direction).dot(direction) + f64::from(self.radius) * direction.length()
    }

    /// The links of a polyline. A single point is one link with no length.
    #[inline]
    pub fn links(&self) -> Bvh<'a> {
        Bvh {
            nodes: self.indexed().map_or(&[], |it| {
                it.nodes
                    .get_or_build(|nodes| bvh::rebuild_over_links(nodes, self.points))
            }),
            len: self.points.len().max(2) - 1,
        }
    }

    #[inline]
    pub fn link(&self, number: usize) -> [Vec2; 2] {
        let start = self.points[number];
        [start, *self.points.get(number + 1).unwrap_or(&start)]
    }

    /// The greatest size of a coordinate.
    #[inline]
    pub fn magnitude(&self) -> f32 {
        match self.indexed() {
            Some(_) => self.links().magnitude(),
            None => (self.points.iter())
                .fold(Vec2::ZERO, |most, point| most.max(point.abs()))
                .max_element(),
        }
    }

    /// A box around the points, which lies along them if they are strung out.
    #[inline]
    pub fn oriented_box(&self) -> OrientedBox {
        (self.prepared).map_or_else(|| self.find_oriented_box(), |it| it.oriented_box)
    }

    fn find_oriented_box(&self) -> OrientedBox {
        let points = || self.points.iter().map(|point| point.as_dvec2());
        let farthest_from = |from: DVec2| {
            let farther = |best: (f64, DVec2), point: DVec2| {
                let distance = point.distance_squared(from);
                if distance > best.0 {
                    (distance, point)
                } else {
                    best
                }
            };
            points().fold((0.0, from), farther).1
        };
        let end = farthest_from(self.points[0].as_dvec2());
        let along = (farthest_from(end) - end).normalize_or(DVec2::X);
        let (low, high) =
            (points().map(|point| DVec2::new(along.dot(point), along.perp_dot(point)))).fold(
                (DVec2::INFINITY, DVec2::NEG_INFINITY),
                |(low, high), point| (low.min(point), high.max(point)),
            );
        let slack = high.max(-low).element_sum() * f64::from(2.0 * f32::EPSILON);
        let half_size = (high - low) / 2.0 + slack;
        OrientedBox {
            center: along.rotate(low.midpoint(high)).as_vec2(),
            half_axes: [along * half_size.x, along.perp() * half_size.y].map(|axis| axis.as_vec2()),
        }
    }

    /// The mean of a polygon's corners.
    pub fn centroid(&self) -> Vec2 {
        let sum = || {
            self.points
                .iter()
                .map(|point| point.as_dvec2())
                .sum::<DVec2>()
        };
        let mean = || (sum() / self.points.len() as f64).as_vec2();
        self.prepared.map_or_else(mean, |it| it.annulus.center)
    }

    fn find_annulus(&self) -> Annulus {
        let center = self.centroid();
        let spokes = (self.points.iter()).map(|point| point.as_dvec2() - center.as_dvec2());
        let edges = spokes.clone().zip(spokes.clone().cycle().skip(1));
        // An edge with no length gives NaN, which `min` passes over.
        let to_edges = edges.map(|(a, b)| a.perp_dot(b).abs() / a.distance(b));
        Annulus {
            center,
            inner_radius: to_edges.fold(f64::INFINITY, f64::min) as f32,
            outer_radius: spokes.map(DVec2::length).fold(0.0, f64::max) as f32,
        }
    }
}

/// A copy of an outline that has been validated and measured. Equal colliders share one.
#[derive(Debug, Default)]
pub(crate) struct PreparedOutline {
    kind: OutlineKind,
    radius: f32,
    points: Vec<Vec2>,
    error: Option<InvalidShape>,
    oriented_box: OrientedBox,
    /// Of a polygon.
    pub annulus: Annulus,
    /// These two are built when a test first needs them, so an outline with nothing near it is only
    /// measured.
    hull: Lazy<ConvexHull>,
    nodes: Lazy<Vec<Node>>,
}

impl PreparedOutline {
    /// `None` unless the shape is an outline with so many points that preparing it pays.
    pub fn of(outline: Option<Outline>) -> Option<Self> {
        let (outline, mut prepared) = (outline.filter(Outline::has_many_points)?, Self::default());
        prepared.rebuild(outline);
        Some(prepared)
    }

    /// Prepares `outline` in the memory of what this held before.
    pub fn rebuild(&mut self, outline: Outline) {
        (self.kind, self.radius) = (outline.kind, outline.radius);
        self.points.clear();
        self.points.reserve_exact(outline.points.len());
        self.points.fit(outline.points.len());
        self.points.extend_from_slice(outline.points);
        if self.points.len() > FEW_POINTS {
            self.hull.invalidate();
            self.nodes.invalidate();
        } else {
            (self.hull, self.nodes) = Default::default();
        }
        self.error = outline.validated().err();
        if self.error.is_some() {
            return;
        }
        self.oriented_box = outline.find_oriented_box();
        self.annulus = match outline.kind {
            OutlineKind::ConvexPolygon => outline.find_annulus(),
            OutlineKind::Polyline => Annulus::default(),
        };
    }

    /// Whether it was made from the same bits. A NaN then equals itself.
    #[inline]
    pub fn is_of(&self, outline: &Outline) -> bool {
        let differences = |(&a, &b): (&Vec2, &Vec2)| -> u64 { point_bits(a) ^ point_bits(b) };
        let pairs = self.points.iter().zip(outline.points);
        self.kind == outline.kind
            && self.radius.to_bits() == outline.radius.to_bits()
            && self.points.len() == outline.points.len()
            && pairs.map(differences).fold(0, |all, bits| all | bits) == 0
    }

    #[cfg(test)]
    pub fn has_tree(&self) -> bool {
        self.nodes.get().is_some()
    }

    #[inline]
    pub fn error(&self) -> Option<InvalidShape> {
        self.error
    }

    #[inline]
    pub fn outline(&self) -> Outline<'_> {
        Outline {
            prepared: Some(self),
            ..Outline::new(self.kind, &self.points, self.radius)
        }
    }
}

#[inline]
pub(crate) fn point_bits(point: Vec2) -> u64 {
    u64::from(point.x.to_bits()) | u64::from(point.y.to_bits()) << 32
}
