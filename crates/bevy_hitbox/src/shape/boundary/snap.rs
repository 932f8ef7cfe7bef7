//! Bends each edge through the vertices that lie on it but for rounding.
//!
//! Few points of a slanted edge can be written in `f32`, so a vertex that was drawn on one lies a hair to
//! either side. Once the edge has that vertex too, exact tests see the touch that was meant. This step
//! only proposes: the exact sweep line judges what comes out.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use bevy::math::{DVec2, Vec2, Vec2Swizzles};

use super::edge::{Edge, Point};

/// How many edges a vertex may bend on each side of it. This bounds the work where many coincide.
const MAX_BENT: usize = 8;

/// The same edges in the same order, each cut at the vertices that are within rounding of it.
pub(super) fn snap_to_vertices(edges: &[Edge]) -> Vec<Edge> {
    let mut vertices: Vec<_> = edges.iter().flat_map(|edge| edge.span.ends()).collect();
    vertices.sort_unstable();
    vertices.dedup();

    let mut cuts = vec![Vec::new(); edges.len()];
    find_cuts(edges, &vertices, |point| point, &mut cuts);
    find_cuts(edges, &vertices, Vec2::yx, &mut cuts);

    let mut snapped = Vec::with_capacity(edges.len());
    for (edge, mut cuts) in edges.iter().zip(cuts) {
        let [left, right] = edge.span.ends();
        let (mut from, to) = if edge.weight > 0 {
            (left, right)
        } else {
            (right, left)
        };
        let direction = to.get().as_dvec2() - from.get().as_dvec2();
        let progress = |point: &Point| direction.dot(point.get().as_dvec2());
        cuts.sort_by(|a, b| progress(a).total_cmp(&progress(b)));
        for next in cuts.into_iter().chain([to]) {
            snapped.extend(Edge::new(from, next, edge.source));
            from = next;
        }
    }
    snapped
}

/// Sweeps a line along the x axis of `view`, over the edges that are no steeper there than 45°.
fn find_cuts(edges: &[Edge], vertices: &[Point], view: fn(Vec2) -> Vec2, cuts: &mut [Vec<Point>]) {
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    enum Event {
        End(usize),
        Vertex(usize),
        Start(usize),
    }
    let view = |point: Point| view(point.get()).as_dvec2();
    let slope = |index: usize| Slope::new(edges[index].span.ends().map(view), index);

    let places = vertices.iter().map(|&vertex| view(vertex).x);
    let mut events: Vec<_> = places.zip((0..).map(Event::Vertex)).collect();
    for edge in (0..edges.len()).map(slope).filter(Slope::is_gentle) {
        events.push((edge.left.x, Event::Start(edge.index)));
        events.push((edge.right.x, Event::End(edge.index)));
    }
    events.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1)));

    let mut status = BTreeSet::new();
    for (_, event) in events {
        match event {
            Event::Start(index) => _ = status.insert(slope(index)),
            Event::End(index) => _ = status.remove(&slope(index)),
            Event::Vertex(index) => {
                let point = view(vertices[index]);
                let probe = Slope::new([point; 2], usize::MAX);
                let near = |edge: &&Slope| edge.passes_near(point);
                let below = status.range(..probe).rev().take(MAX_BENT).take_while(near);
                let above = status.range(probe..).take(MAX_BENT).take_while(near);
                for edge in below.chain(above) {
                    cuts[edge.index].push(vertices[index]);
                }
            }
        }
    }
}

/// An edge as a height for each x. Two are ordered by their heights half way along the range that they
/// share, where a tip that pokes through does not count. Among edges that truly cross this is no order,
/// which can only make a search miss.
#[derive(Clone, Copy)]
struct Slope {
    left: DVec2,
    right: DVec2,
    gradient: f64,
    index: usize,
}

impl Slope {
    fn new([a, b]: [DVec2; 2], index: usize) -> Self {
        let (left, right) = if a.x < b.x { (a, b) } else { (b, a) };
        let step = right - left;
        let gradient = if step.y == 0.0 { 0.0 } else { step.y / step.x };
        Self {
            left,
            right,
            gradient,
            index,
        }
    }

    fn is_gentle(&self) -> bool {
        self.gradient.abs() <= 1.0
    }

    fn height(&self, x: f64) -> f64 {
        self.left.y + (x - self.left.x) * self.gradient
    }

    /// Whether rounding the ends and the point, twice each, could account for the gap.
    fn passes_near(&self, point: DVec2) -> bool {
        let size = self.left.abs().max(self.right.abs());
        let rounding = 2.0 * f64::from(f32::EPSILON) * (size.y + size.x * self.gradient.abs());
        let beside = self.left.x < point.x && point.x < self.right.x;
        beside && (self.height(point.x) - point.y).abs() <= rounding
    }
}

impl Ord for Slope {
    fn cmp(&self, other: &Self) -> Ordering {
        let x = (self.left.x.max(other.left.x)).midpoint(self.right.x.min(other.right.x));
        let by_height = self.height(x).total_cmp(&other.height(x));
        by_height.then(self.index.cmp(&other.index))
    }
}

impl PartialOrd for Slope {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Slope {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Slope {}
