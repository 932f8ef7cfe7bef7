//! A bounding volume hierarchy over the links, edges or parts of one shape, in its own space.

use core::ops::{ControlFlow, Range};

use bevy::math::{DVec2, Rect, Vec2};
use hitbox_broadphase::Buffer;

const ITEMS_PER_LEAF: usize = 4;

/// A parent comes just before its first child, so a search needs no stack.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    bounds: Rect,
    /// Empty unless it is a leaf.
    items: Range<u32>,
    /// The first node that is not under this one.
    next: u32,
}

/// A tree over a list of items. With no nodes, all of them are looked at.
#[derive(Clone, Copy)]
pub(crate) struct Bvh<'a> {
    pub nodes: &'a [Node],
    pub len: usize,
}

impl Bvh<'_> {
    pub fn bounds(&self) -> Option<Rect> {
        self.nodes.first().map(|root| root.bounds)
    }

    /// The greatest size of a coordinate.
    #[inline]
    pub fn magnitude(&self) -> f32 {
        (self.bounds()).map_or(0.0, |bounds| bounds.max.max(-bounds.min).max_element())
    }

    /// Visits the items in order, but for those under a box which `is_wanted` refuses.
    #[inline]
    pub fn search(
        &self,
        is_wanted: impl Fn(Rect) -> bool,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.nodes.is_empty() {
            return (0..self.len).try_for_each(visit);
        }
        let mut number = 0;
        while let Some(node) = self.nodes.get(number) {
            crate::work::step();
            if is_wanted(node.bounds) {
                (node.items.clone()).try_for_each(|item| visit(item as usize))?;
                number += 1;
            } else {
                number = node.next as usize;
            }
        }
        ControlFlow::Continue(())
    }

    /// Branch and bound: the least `cost` of any item, or `least` if that is less. No item in a box may cost less than its `lower_bound`.
    pub fn minimize(
        &self,
        least: f64,
        lower_bound: &impl Fn(Rect) -> f64,
        cost: &impl Fn(usize) -> f64,
    ) -> f64 {
        if self.nodes.is_empty() {
            (0..self.len).fold(least, |least, item| least.min(cost(item)))
        } else {
            self.minimize_under(0, least, lower_bound, cost)
        }
    }

    fn minimize_under(
        &self,
        number: usize,
        mut least: f64,
        lower_bound: &impl Fn(Rect) -> f64,
        cost: &impl Fn(usize) -> f64,
    ) -> f64 {
        let items = self.nodes[number].items.clone();
        if !items.is_empty() {
            return items.fold(least, |least, item| least.min(cost(item as usize)));
        }
        let mut children = [number + 1, self.nodes[number + 1].next as usize]
            .map(|child| (lower_bound(self.nodes[child].bounds), child));
        if children[1].0 < children[0].0 {
            children.reverse();
        }
        for (bound, child) in children {
            if bound < least {
                least = self.minimize_under(child, least, lower_bound, cost);
            }
        }
        least
    }

    /// The greatest `support` of any item in `direction`.
    pub fn support(&self, direction: DVec2, support: impl Fn(usize) -> f64) -> f64 {
        let lower_bound = |bounds| -support_of_box(bounds, direction);
        -self.minimize(f64::INFINITY, &lower_bound, &|item| -support(item))
    }
}

/// The greatest dot product of `direction` with a point of the box.
pub(super) fn support_of_box(bounds: Rect, direction: DVec2) -> f64 {
    let (min, max) = (bounds.min.as_dvec2(), bounds.max.as_dvec2());
    (min * direction).max(max * direction).element_sum()
}

/// Refills `nodes` for the links of a polyline. Links that follow each other lie near each other,
/// so each node is simply a run of them.
pub(super) fn rebuild_over_links(nodes: &mut Vec<Node>, points: &[Vec2]) {
    let links = points.len().saturating_sub(1);
    nodes.clear();
    nodes.fit(2 * links.div_ceil(ITEMS_PER_LEAF));
    let bounds_of = |link: usize| Rect::from_corners(points[link], points[link + 1]);
    add_subtree(nodes, 0..links, &bounds_of);
}

/// Builds a tree over `items`, which it first puts into an order that keeps neighbors together.
pub(super) fn build<T>(items: &mut Vec<T>, bounds_of: impl Fn(&T) -> Rect) -> Vec<Node> {
    let mut boxed: Vec<_> = items.drain(..).map(|it| (bounds_of(&it), it)).collect();
    split_at_medians(&mut boxed);
    let mut nodes = Vec::with_capacity(2 * boxed.len().div_ceil(ITEMS_PER_LEAF));
    add_subtree(&mut nodes, 0..boxed.len(), &|item| boxed[item].0);
    items.extend(boxed.into_iter().map(|(_, item)| item));
    nodes
}

fn split_at_medians<T>(items: &mut [(Rect, T)]) {
    if items.len() <= ITEMS_PER_LEAF {
        return;
    }
    let centers = items.iter().map(|(bounds, _)| bounds.center());
    let spread = centers.fold(Rect::EMPTY, |all, center| all.union_point(center));
    let (axis, middle) = (spread.size().max_position(), first_half(items.len()));
    items.select_nth_unstable_by(middle, |a, b| {
        a.0.center()[axis].total_cmp(&b.0.center()[axis])
    });
    let (first, second) = items.split_at_mut(middle);
    split_at_medians(first);
    split_at_medians(second);
}

/// How many of a node's items go to its first child. All leaves but the last are full.
fn first_half(items: usize) -> usize {
    (items / 2).next_multiple_of(ITEMS_PER_LEAF)
}

fn add_subtree(
    nodes: &mut Vec<Node>,
    items: Range<usize>,
    bounds_of: &impl Fn(usize) -> Rect,
) -> Rect {
    if items.is_empty() {
        return Rect::EMPTY;
    }
    let number = nodes.len();
    nodes.push(Node {
        bounds: Rect::EMPTY,
        items: 0..0,
        next: 0,
    });
    let bounds = if items.len() <= ITEMS_PER_LEAF {
        nodes[number].items = items.start as u32..items.end as u32;
        items.fold(Rect::EMPTY, |all, item| all.union(bounds_of(item)))
    } else {
        let middle = items.start + first_half(items.len());
        let first = add_subtree(nodes, items.start..middle, bounds_of);
        first.union(add_subtree(nodes, middle..items.end, bounds_of))
    };
    (nodes[number].bounds, nodes[number].next) = (bounds, nodes.len() as u32);
    bounds
}
