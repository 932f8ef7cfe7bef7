//! How far a point is from a shape. Branch and bound finds the nearest of many parts.

use core::cell::Cell;

use bevy::math::{DAffine2, DVec2, Rect, UVec2, Vec2};

use super::decompose::{Node, sector_parts, surrounds};
use super::part::{Part, Parts, Probe, break_if, try_each_pair};
use crate::geometry::convex::{Convex, Core, Difference, Margin, unit};
use crate::geometry::world_shape::WorldShape;
use crate::shape::bvh::Bvh;
use crate::shape::tiles::OVERHANG;
use crate::shape::{ColliderShape, HitTileMap};

impl WorldShape<'_> {
    /// The distance from a finite `point` to the shape: zero on its border and inside it, and
    /// infinite if it is empty.
    #[inline]
    pub(crate) fn distance_to(&self, point: Vec2) -> f32 {
        match self.as_axis_aligned() {
            Some(shape) => shape.distance_to(point.as_dvec2()) as f32,
            None => Nearest::search(self, point).distance.get() as f32,
        }
    }

    /// The point of the shape that is nearest to a finite `point`, unless it is empty.
    pub(crate) fn closest_point(&self, point: Vec2) -> Option<Vec2> {
        let nearest = Nearest::search(self, point);
        (nearest.distance.get().is_finite())
            .then(|| (nearest.point + nearest.offset.get()).as_vec2())
    }

    /// Whether a finite `point` lies inside the shape or on its border. The border is as thick as
    /// rounding can make a gap between tiles that were meant to abut.
    pub(crate) fn contains(&self, point: Vec2) -> bool {
        let point = point.as_dvec2();
        let is_near = |_: &Part, Part { convex, .. }: &Part| {
            break_if(offset_to(point, convex).length() <= convex.rounding())
        };
        try_each_pair((&Part::point(point), self), DVec2::ZERO, 0.0, is_near).is_break()
            || (self.polygons_around(Probe::at(point, 0.0), &mut |_| break_if(true))).is_break()
    }
}

/// The nearest part so far.
struct Nearest {
    point: DVec2,
    distance: Cell<f64>,
    /// From the point to it.
    offset: Cell<DVec2>,
}

impl Nearest {
    fn search(shape: &WorldShape, point: Vec2) -> Self {
        let nearest = Self {
            point: point.as_dvec2(),
            distance: f64::INFINITY.into(),
            offset: Cell::default(),
        };
        nearest.visit(&Node::of(shape));
        nearest
    }

    /// Returns the least distance so far, as the methods below do.
    fn offer(&self, part: &Convex) -> f64 {
        let offset = offset_to(self.point, part);
        if offset.length() < self.distance.get() {
            self.distance.set(offset.length());
            self.offset.set(offset);
        }
        self.distance.get()
    }

    fn visit(&self, node: &Node) -> f64 {
        let least = self.distance.get();
        match *node {
            Node::Convex(ref part) => self.offer(part),
            Node::Polyline(outline, ref frame) => {
                let margin = Margin::of(frame.matrix2, outline.radius.into());
                self.visit_lines(outline.links(), |link| outline.link(link), frame, margin)
            }
            Node::Composite(ColliderShape::Polygon(polygon), ref frame) => {
                if surrounds(polygon, frame, Probe::at(self.point, 0.0)) {
                    return self.offer(&Convex::point(self.point));
                }
                let (edges, tree) = polygon.edges();
                self.visit_lines(tree, |edge| edges[edge], frame, Margin::NONE)
            }
            Node::Composite(ColliderShape::Compound(compound), ref frame) => {
                let (pieces, tree) = compound.pieces();
                let piece =
                    |it: usize| self.visit(&Node::of_piece(&pieces[it].1, DVec2::ZERO, frame));
                tree.minimize(least, &|bounds| self.to_box(frame, bounds), &piece)
            }
            Node::Composite(ColliderShape::Tiles(map), ref frame) => {
                let side = map.cells().max_element().next_power_of_two();
                self.visit_square(map, frame, UVec2::ZERO, side);
                self.distance.get()
            }
            Node::Composite(sector, ref frame) => {
                sector_parts(sector, frame).fold(least, |_, part| self.offer(&part))
            }
        }
    }

    fn visit_lines(
        &self,
        tree: Bvh,
        ends_of: impl Fn(usize) -> [Vec2; 2],
        frame: &DAffine2,
        margin: Margin,
    ) -> f64 {
        let thickness = margin.half_size().length();
        tree.minimize(
            self.distance.get(),
            &|bounds| (self.to_box(frame, bounds) - thickness).max(0.0),
            &|number| self.offer(&Convex::link_in(frame, ends_of(number), margin)),
        )
    }

    /// Visits the tiles in a square of cells, which is quartered as a quadtree is.
    fn visit_square(&self, map: &HitTileMap, frame: &DAffine2, corner: UVec2, side: u32) {
        if map.is_empty_square(corner, side) {
            return;
        } else if side == 1 {
            self.visit(&Node::of_cell(map, corner, frame));
            return;
        }
        let half = side / 2;
        let mut quarters = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|quarter| {
            let corner = corner + quarter * half;
            let [min, max] = [corner, corner + half].map(|it| it.as_vec2() * map.cell_size());
            let slack = (map.cell_size() * OVERHANG + max * f32::EPSILON).max_element();
            (self.to_box(frame, Rect { min, max }.inflate(slack)), corner)
        });
        quarters.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (bound, corner) in quarters {
            if bound < self.distance.get() {
                self.visit_square(map, frame, corner, half);
            }
        }
    }

    /// The distance to the world box around a box of a shape's own space.
    fn to_box(&self, frame: &DAffine2, bounds: Rect) -> f64 {
        let (min, max) = (bounds.min.as_dvec2(), bounds.max.as_dvec2());
        let center = frame.transform_point2(min.midpoint(max));
        let half_size = frame.matrix2.abs() * ((max - min) / 2.0);
        (((self.point - center).abs() - half_size).max(DVec2::ZERO)).length()
    }
}

/// The shortest way from `point` into `part`.
fn offset_to(point: DVec2, part: &Convex) -> DVec2 {
    if let (Core::Segment(half), Margin::Round(radius)) = (part.core, part.margin) {
        let (toward, along) = (part.center - point, (point - part.center).dot(half));
        let to_core = if along.abs() < half.length_squared() {
            half.perp() * (half.perp_dot(toward) / half.length_squared())
        } else {
            toward + half * along.signum()
        };
        return unit(to_core).unwrap_or_default() * (to_core.length() - radius).max(0.0);
    }
    let point = Convex::point(point);
    let difference = Difference::new(&point, DVec2::ZERO, part);
    let nearest = difference.separation_up_to(0.0);
    nearest.normal * nearest.distance * f64::from(nearest.distance < -difference.tolerance)
}
