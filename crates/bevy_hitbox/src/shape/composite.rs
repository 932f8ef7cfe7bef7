//! What a shape can tell of itself before it is posed. A *composite* is a polygon, a compound, a
//! tile map or a sector: a union of parts with no lines between them.

use bevy::math::{DVec2, Rect, Vec2};

use super::bvh::support_of_box;
use super::definition::ColliderShape::{self, *};
use super::definition::Traits;
use super::error::{InvalidShape, check_size};
use super::outline::{Outline, PreparedOutline};
use super::sector::Wedge;

/// A shape that is too large for a proxy, which has a handle to it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shared<'a> {
    Outline(Outline<'a>),
    Composite(&'a ColliderShape),
}

impl Shared<'_> {
    pub fn validated(self) -> Result<Self, InvalidShape> {
        match self {
            Self::Outline(outline) => outline.validated().map(Self::Outline),
            Self::Composite(shape) => shape.validate().map(|()| self),
        }
    }
}

/// A copy of a [`Shared`] shape, ready to be tested.
#[derive(Debug, Default)]
pub(crate) struct PreparedShape {
    pub outline: PreparedOutline,
    /// A composite prepares itself, and this shares its memory.
    composite: Option<ColliderShape>,
}

impl PreparedShape {
    /// Prepares `shape` in the memory of what this held before.
    pub fn rebuild(&mut self, shape: Shared) {
        match shape {
            Shared::Outline(outline) => {
                self.composite = None;
                self.outline.rebuild(outline);
            }
            Shared::Composite(shape) => {
                (self.outline, self.composite) = (PreparedOutline::default(), Some(shape.clone()));
            }
        }
    }

    #[inline(always)]
    pub fn is_of(&self, shape: &Shared) -> bool {
        match (shape, &self.composite) {
            (Shared::Outline(outline), None) => self.outline.is_of(outline),
            (Shared::Composite(shape), Some(own)) => shape.identity() == own.identity(),
            _ => false,
        }
    }

    #[inline(always)]
    pub fn get(&self) -> Shared<'_> {
        match &self.composite {
            Some(shape) => Shared::Composite(shape),
            None => Shared::Outline(self.outline.outline()),
        }
    }

    #[inline(always)]
    pub fn error(&self) -> Option<InvalidShape> {
        match &self.composite {
            Some(shape) => shape.validate().err(),
            None => self.outline.error(),
        }
    }
}

impl ColliderShape {
    #[inline(always)]
    pub(crate) fn shared(&self) -> Option<Shared<'_>> {
        match self {
            Polygon(_) | Compound(_) | Tiles(_) | Sector { .. } => Some(Shared::Composite(self)),
            _ => self.outline().map(Shared::Outline),
        }
    }

    /// Two composites that exist at once and have the same are equal. What is shared never
    /// changes in place, so its address will do.
    pub(crate) fn identity(&self) -> (usize, [u32; 2]) {
        match self {
            Polygon(polygon) => (polygon.address(), [0; 2]),
            Compound(compound) => (compound.address(), [0; 2]),
            Tiles(map) => (map.address(), [0; 2]),
            Sector { radius, half_angle } => (0, [radius.to_bits(), half_angle.to_bits()]),
            _ => unreachable!("only composites are compared this way"),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), InvalidShape> {
        match *self {
            Point => Ok(()),
            Circle { radius: x @ y }
            | Rectangle {
                width: x,
                height: y,
            }
            | Capsule {
                radius: x,
                length: y,
            }
            | Ellipse {
                half_width: x,
                half_height: y,
            }
            | Sector {
                radius: x,
                half_angle: y,
            } => check_size(x).and(check_size(y)),
            Segment { a, b } if a.is_finite() && b.is_finite() => Ok(()),
            Segment { .. } => Err(InvalidShape::NonFiniteSize),
            ConvexPolygon { .. } | Polyline { .. } => {
                self.outline().map_or(Ok(()), |it| it.validated().map(drop))
            }
            Polygon(ref polygon) => Ok(polygon.validate()?),
            Compound(ref compound) => compound.validate(),
            Tiles(ref map) => map.validate(),
        }
    }

    pub(crate) fn traits(&self) -> Traits {
        let has_area = match *self {
            Compound(ref compound) => return compound.traits(),
            Tiles(ref map) => return map.traits(),
            Point | Segment { .. } => false,
            Circle { radius } | Capsule { radius, .. } | Polyline { radius, .. } => radius > 0.0,
            Rectangle {
                width: x,
                height: y,
            }
            | Ellipse {
                half_width: x,
                half_height: y,
            }
            | Sector {
                radius: x,
                half_angle: y,
            } => x.min(y) > 0.0,
            ConvexPolygon { .. } | Polygon(_) => true,
        };
        Traits {
            has_area,
            has_polygon: matches!(self, Polygon(_)),
            has_tiles: false,
            has_a_point: true,
        }
    }

    /// The support function of a valid shape: the greatest dot product of `direction` with a point
    /// of it. A tile map counts with all its cells.
    pub(crate) fn support(&self, direction: DVec2) -> f64 {
        let to = |point: Vec2| point.as_dvec2().dot(direction);
        let scaled = |x: f32, y: f32| Vec2::new(x, y).as_dvec2() * direction;
        match *self {
            Point => 0.0,
            Circle { radius } => scaled(radius, radius).length(),
            Rectangle { width, height } => scaled(width, height).abs().element_sum() / 2.0,
            Capsule { radius, length } => {
                scaled(radius, radius).length() + to(Vec2::Y * length).abs() / 2.0
            }
            Ellipse {
                half_width,
                half_height,
            } => scaled(half_width, half_height).length(),
            Segment { a, b } => to(a).max(to(b)),
            Sector { radius, half_angle } => {
                (Wedge::new(half_angle).farthest(direction)).dot(scaled(radius, radius))
            }
            ConvexPolygon { .. } | Polyline { .. } => {
                self.outline().map_or(0.0, |it| it.support(direction))
            }
            Polygon(ref polygon) => {
                let (edges, tree) = polygon.edges();
                tree.support(direction, |edge| to(edges[edge][0]))
            }
            Compound(ref compound) => compound.support(direction),
            Tiles(ref map) => support_of_box(map.bounds(), direction),
        }
    }

    /// A box around a valid composite, to within rounding.
    pub(crate) fn rough_bounds(&self) -> Rect {
        match self {
            Polygon(polygon) => polygon.edges().1.bounds().unwrap_or_default(),
            Compound(compound) => compound.pieces().1.bounds().unwrap_or_default(),
            Tiles(map) => map.bounds(),
            Sector { radius, .. } => Rect::from_center_half_size(Vec2::ZERO, Vec2::splat(*radius)),
            _ => unreachable!("only composites are enclosed this way"),
        }
    }
}
