//! How far a point is from a shape.

use bevy::math::{DVec2, Vec2};

use super::convex::{Convex, Core, Margin};
use super::difference::Difference;
use super::frame::Frame;
use super::parts::link;
use super::world_shape::WorldShape;
use crate::shape::outline::Outline;

impl WorldShape<'_> {
    /// The distance from a finite `point` to the shape: zero on its border and inside it.
    #[inline]
    pub(crate) fn distance_to(&self, point: Vec2) -> f32 {
        let point = point.as_dvec2();
        let distance = if let Some(upright) = self.as_upright() {
            upright.distance_to(point)
        } else if let Some((frame, outline)) = self.as_polyline() {
            let margin = frame.margin(outline.radius);
            let search = LinkSearch {
                frame,
                outline,
                margin,
                point,
            };
            if outline.nodes().is_empty() {
                search.among(outline.all_links(), f64::INFINITY)
            } else {
                search.under(0, f64::INFINITY)
            }
        } else {
            distance_to_part(point, self.hull())
        };
        distance as f32
    }

    /// Whether a finite `point` lies inside the shape or on its border. The border is as thick as
    /// rounding can make a gap between tiles that were meant to abut.
    pub(crate) fn contains(&self, point: Vec2) -> bool {
        f64::from(self.distance_to(point)) <= self.first_part().rounding()
    }
}

/// Branch and bound over a polyline's links. Each method lowers the `least` distance so far.
struct LinkSearch<'a> {
    frame: Frame,
    outline: Outline<'a>,
    margin: Margin,
    point: DVec2,
}

impl LinkSearch<'_> {
    fn among(&self, links: impl Iterator<Item = usize>, least: f64) -> f64 {
        let parts = links.map(|number| link(self.frame, self.outline.link(number), self.margin));
        (parts.map(|part| distance_to_part(self.point, part))).fold(least, f64::min)
    }

    fn under(&self, node: usize, mut least: f64) -> f64 {
        let nodes = self.outline.nodes();
        if !nodes[node].links.is_empty() {
            return self.among(nodes[node].links.clone(), least);
        }
        let mut children = [node + 1, nodes[node + 1].next].map(|it| (self.lower_bound(it), it));
        if children[1].0 < children[0].0 {
            children.reverse();
        }
        for (bound, child) in children {
            if bound < least {
                least = self.under(child, least);
            }
        }
        least
    }

    /// The distance to the world box around a node.
    fn lower_bound(&self, node: usize) -> f64 {
        let (bounds, matrix) = (self.outline.nodes()[node].bounds, self.frame.matrix());
        let (min, max) = (bounds.min.as_dvec2(), bounds.max.as_dvec2());
        let center = self.frame.origin.as_dvec2() + matrix * min.midpoint(max);
        let half_size = matrix.abs() * ((max - min) / 2.0) + self.margin.half_size();
        (((self.point - center).abs() - half_size).max(DVec2::ZERO)).length()
    }
}

fn distance_to_part(point: DVec2, part: Convex) -> f64 {
    if let (Core::Segment(half), Margin::Round(radius)) = (part.core, part.margin) {
        return (distance_to_segment(point - part.center, half) - radius).max(0.0);
    }
    let difference = Difference::new(Convex::point(point), part);
    let gap = -difference.nearest_border(0.0).distance;
    if gap <= difference.tolerance {
        0.0
    } else {
        gap
    }
}

/// The distance from `point` to the segment from `-half` to `half`.
fn distance_to_segment(point: DVec2, half: DVec2) -> f64 {
    let along = point.dot(half);
    if along.abs() < half.length_squared() {
        half.perp_dot(point).abs() / half.length()
    } else {
        point.distance(half * along.signum())
    }
}
