//! How far a point is from a shape. Branch and bound finds the nearest of many parts.

use bevy::math::{DAffine2, DVec2, Rect, UVec2, Vec2};

use super::decompose::{Posed, cell_center, surrounds};
use super::parts::Parts;
use super::swept_aabb::{GO_ON, Path, STOP, SweptAabb};
use crate::geometry::convex::difference::Difference;
use crate::geometry::convex::{Convex, Core, Margin};
use crate::geometry::world_shape::WorldShape;
use crate::shape::ColliderShape;
use crate::shape::bvh::Bvh;
use crate::shape::outline::{Outline, OutlineKind};
use crate::shape::tiles::{HitTile, HitTileMap, OVERHANG};

impl WorldShape<'_> {
    /// The distance from a finite `point` to the shape: zero on its border and inside it, and
    /// infinite if it is a tile map with no tiles.
    #[inline]
    pub(crate) fn distance_to(&self, point: Vec2) -> f32 {
        let point = point.as_dvec2();
        let distance = if let Some(upright) = self.as_axis_aligned() {
            upright.distance_to(point)
        } else if let Some((frame, outline)) = self.as_polyline() {
            to_polyline(point, outline, &frame.affine(), f64::INFINITY)
        } else if let Some(composite) = self.as_composite() {
            to_posed(point, &composite, f64::INFINITY)
        } else {
            to_part(point, self.hull())
        };
        distance as f32
    }

    /// Whether a finite `point` lies inside the shape or on its border. The border is as thick as
    /// rounding can make a gap between tiles that were meant to abut.
    pub(crate) fn contains(&self, point: Vec2) -> bool {
        if !self.is_composite() {
            return f64::from(self.distance_to(point)) <= self.first_part().rounding();
        }
        // The nearest part may be far away, and is of no interest then.
        let (point, mut is_on_a_part) = (point.as_dvec2(), false);
        let window = || SweptAabb::new((point, DVec2::ZERO), Path::default());
        self.search(window, |part| {
            is_on_a_part = to_part(point, part.convex) <= part.convex.rounding();
            if is_on_a_part { STOP } else { GO_ON }
        });
        is_on_a_part || self.surrounds(point)
    }
}

/// The distance, or `least` if that is less. So it is with the functions below.
fn to_posed(point: DVec2, posed: &Posed, least: f64) -> f64 {
    let frame = &posed.frame;
    match (posed.shape, posed.outline) {
        (ColliderShape::Compound(compound), _) => {
            let (pieces, tree) = compound.pieces();
            let to_piece = |number: usize, least| {
                to_posed(point, &posed.piece(&pieces[number].1, DVec2::ZERO), least)
            };
            tree.minimize(least, &|bounds| to_box(point, frame, bounds), &to_piece)
        }
        (ColliderShape::Tiles(map), _) => {
            let side = map.cells().max_element().next_power_of_two();
            to_square(point, (posed, map), (UVec2::ZERO, side), least)
        }
        (ColliderShape::Polygon(polygon), _) if surrounds(polygon, frame, point) => 0.0,
        (ColliderShape::Polygon(polygon), _) => {
            let (edges, tree) = polygon.edges();
            to_links(point, (tree, |it| edges[it]), frame, Margin::NONE, least)
        }
        (_, Some(outline)) if outline.kind == OutlineKind::Polyline => {
            to_polyline(point, outline, frame, least)
        }
        _ => (posed.convex_parts()).fold(least, |least, part| least.min(to_part(point, part))),
    }
}

/// To the tiles in a square of cells, which is a corner and a side. It is quartered as a quadtree is.
fn to_square(
    point: DVec2,
    (posed, map): (&Posed, &HitTileMap),
    (corner, side): (UVec2, u32),
    mut least: f64,
) -> f64 {
    if map.is_empty_square(corner, side) {
        return least;
    } else if side == 1 {
        let Some(HitTile::Shape(number)) = map.get(corner) else {
            return least.min(to_part(point, posed.block(map, corner)));
        };
        let piece = posed.piece(map.shape(number), cell_center(map, corner));
        return to_posed(point, &piece, least);
    }
    let half = side / 2;
    let mut quarters = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|quarter| {
        let corner = corner + quarter * half;
        let [min, max] = [corner, corner + half].map(|it| it.as_vec2() * map.cell_size());
        let slack = (map.cell_size() * OVERHANG + max * f32::EPSILON).max_element();
        (
            to_box(point, &posed.frame, Rect { min, max }.inflate(slack)),
            corner,
        )
    });
    quarters.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    for (bound, corner) in quarters {
        if bound < least {
            least = to_square(point, (posed, map), (corner, half), least);
        }
    }
    least
}

fn to_polyline(point: DVec2, outline: Outline, frame: &DAffine2, least: f64) -> f64 {
    let links = (outline.links(), |number| outline.link(number));
    let margin = Margin::of(frame.matrix2, outline.radius);
    to_links(point, links, frame, margin, least)
}

fn to_links(
    point: DVec2,
    (tree, ends_of): (Bvh, impl Fn(usize) -> [Vec2; 2]),
    frame: &DAffine2,
    margin: Margin,
    least: f64,
) -> f64 {
    let thickness = margin.half_size().length();
    tree.minimize(
        least,
        &|bounds| (to_box(point, frame, bounds) - thickness).max(0.0),
        &|number, _| to_part(point, Convex::link_in(frame, ends_of(number), margin)),
    )
}

/// To the world box around a box of the shape's own space.
fn to_box(point: DVec2, frame: &DAffine2, bounds: Rect) -> f64 {
    let (min, max) = (bounds.min.as_dvec2(), bounds.max.as_dvec2());
    let center = frame.transform_point2(min.midpoint(max));
    let half_size = frame.matrix2.abs() * ((max - min) / 2.0);
    (((point - center).abs() - half_size).max(DVec2::ZERO)).length()
}

fn to_part(point: DVec2, part: Convex) -> f64 {
    if let (Core::Segment(half), Margin::Round(radius)) = (part.core, part.margin) {
        return (to_segment(point - part.center, half) - radius).max(0.0);
    }
    let difference = Difference::new(Convex::point(point), part);
    let gap = -difference.separation(0.0).distance;
    if gap <= difference.tolerance {
        0.0
    } else {
        gap
    }
}

/// The distance from `point` to the segment from `-half` to `half`.
fn to_segment(point: DVec2, half: DVec2) -> f64 {
    let along = point.dot(half);
    if along.abs() < half.length_squared() {
        half.perp_dot(point).abs() / half.length()
    } else {
        point.distance(half * along.signum())
    }
}
