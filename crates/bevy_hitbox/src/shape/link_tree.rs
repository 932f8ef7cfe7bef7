//! A bounding volume hierarchy over the links of a polyline, in the polyline's own space.
//!
//! Links that follow each other lie near each other, so each node is simply a run of them.

use core::ops::Range;

use bevy::math::{Rect, Vec2};
use hitbox_broadphase::Buffer;

const LINKS_PER_LEAF: usize = 4;

/// A parent comes just before its first child, so a search needs no stack.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    /// Around the links' center lines.
    pub bounds: Rect,
    /// Empty unless it is a leaf.
    pub links: Range<usize>,
    /// The first node that is not under this one.
    pub next: usize,
}

/// Refills `nodes`, with the root first.
pub(super) fn rebuild(nodes: &mut Vec<Node>, points: &[Vec2]) {
    nodes.clear();
    let links = points.len().saturating_sub(1);
    nodes.fit(2 * links.div_ceil(LINKS_PER_LEAF));
    if links > 0 {
        add_subtree(nodes, points, 0..links);
    }
}

fn add_subtree(nodes: &mut Vec<Node>, points: &[Vec2], links: Range<usize>) -> Rect {
    let number = nodes.len();
    nodes.push(Node {
        bounds: Rect::EMPTY,
        links: 0..0,
        next: 0,
    });
    let bounds = if links.len() <= LINKS_PER_LEAF {
        let joints = &points[links.start..=links.end];
        nodes[number].links = links;
        (joints.iter()).fold(Rect::EMPTY, |bounds, &joint| bounds.union_point(joint))
    } else {
        let middle = links.start + (links.len() / 2).next_multiple_of(LINKS_PER_LEAF);
        let first = add_subtree(nodes, points, links.start..middle);
        first.union(add_subtree(nodes, points, middle..links.end))
    };
    (nodes[number].bounds, nodes[number].next) = (bounds, nodes.len());
    bounds
}
