//! The Shamos-Hoey sweep line, which here also counts winding numbers.
//!
//! The line moves from left to right, and keeps the edges that it meets in order from bottom to top. The
//! leftmost two that cross are neighbors in that order before they do, so only new neighbors are tested.
//! Edges that coincide are held as one, so that each vertex costs a few searches for each edge it has.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};

use super::edge::{Edge, Point, Span};
use crate::shape::error::ShapeError;

/// A stretch of an edge from one vertex on it to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub(super) edge: Edge,
    /// The winding number above it.
    pub(super) above: isize,
    /// The same for pieces that follow each other in a straight line.
    pub(super) line: usize,
}

impl Piece {
    pub(super) fn below(&self) -> isize {
        self.above - self.edge.weight
    }

    /// Whether it has the inside on one side and the outside on the other.
    pub(super) fn is_sound(&self) -> bool {
        matches!((self.below(), self.above), (0, 1) | (1, 0))
    }

    /// The same piece if `sign` is 1, and that of the reversed rings if it is -1.
    pub(super) fn times(mut self, sign: isize) -> Self {
        self.edge.weight *= sign;
        self.above *= sign;
        self
    }
}

/// Cuts closed rings at each vertex, and gives the pieces that do not cancel, or else an edge that
/// crosses another between vertices.
pub(super) fn pieces(edges: &[Edge]) -> Result<Vec<Piece>, ShapeError> {
    let mut events: Vec<_> = edges
        .iter()
        .flat_map(|edge| edge.span.ends().map(|end| (end, edge)))
        .collect();
    events.sort_by_key(|&(vertex, _)| vertex);

    let mut sweep = SweepLine::default();
    for events in events.chunk_by(|a, b| a.0 == b.0) {
        let vertex = events[0].0;
        let edges = events.iter().map(|&(_, &edge)| edge);
        sweep.arrive(vertex);
        sweep.turn(vertex, edges);
        sweep.leave(vertex)?;
    }
    Ok(sweep.finished)
}

#[derive(Default)]
struct SweepLine {
    /// The pieces that meet the line. Each reaches as far as the longest of its edges until it is cut.
    status: BTreeMap<Span, Piece>,
    /// Those that reach the current vertex, from bottom to top.
    arriving: Vec<Piece>,
    /// The edges that leave it, from bottom to top.
    leaving: Vec<Edge>,
    finished: Vec<Piece>,
    lines: usize,
}

impl SweepLine {
    /// Takes out the pieces that reach the vertex, and finishes them there.
    fn arrive(&mut self, vertex: Point) {
        self.arriving.clear();
        while let Some(piece) = self.status.remove(&probe(vertex)) {
            self.arriving.push(piece);
        }
        self.arriving.sort_by_key(|piece| piece.edge.span);
        for mut piece in self.arriving.iter().copied() {
            piece.edge.span.right = vertex;
            self.finished
                .extend((piece.edge.weight != 0).then_some(piece));
        }
    }

    /// Finds what leaves the vertex, given the edges that start or end there.
    fn turn(&mut self, vertex: Point, edges: impl Iterator<Item = Edge>) {
        self.leaving.clear();
        for edge in edges {
            if edge.span.left == vertex {
                self.leaving.push(edge);
            } else if let Ok(index) = self
                .arriving
                .binary_search_by_key(&edge.span, |piece| piece.edge.span)
            {
                self.arriving[index].edge.weight -= edge.weight;
            }
        }
        for mut edge in self.arriving.iter().map(|piece| piece.edge) {
            edge.span.left = vertex;
            self.leaving
                .extend((edge.span.right != vertex).then_some(edge));
        }
        self.leaving.sort_by_key(|edge| edge.span);
        self.leaving.dedup_by(|edge, kept| {
            let coincide = edge.span == kept.span;
            if coincide {
                let weight = kept.weight + edge.weight;
                let longest = std::cmp::max_by_key(*edge, *kept, |e| (e.span.right, e.source));
                *kept = Edge { weight, ..longest };
            }
            coincide
        });
    }

    /// Puts in the pieces that leave the vertex, and tests the new neighbors.
    fn leave(&mut self, vertex: Point) -> Result<(), ShapeError> {
        let lower = self.status.range(..probe(vertex)).next_back();
        let mut above = lower.map_or(0, |(_, piece)| piece.above);
        let upper = self
            .status
            .range((Excluded(probe(vertex)), Unbounded))
            .next();
        let [lower, upper] = [lower, upper].map(|entry| entry.map(|(_, piece)| piece.edge));
        check_apart(lower, self.leaving.first().copied().or(upper))?;
        check_apart(self.leaving.last().copied(), upper)?;

        for &edge in &self.leaving {
            // Past the vertex, the lines of the arriving pieces lie from top to bottom.
            let in_line = |piece: &Piece| piece.edge.span.side_of(edge.span.right);
            let line = match self.arriving.binary_search_by(in_line) {
                Ok(index) => self.arriving[index].line,
                Err(_) => {
                    self.lines += 1;
                    self.lines
                }
            };
            above += edge.weight;
            self.status.insert(edge.span, Piece { edge, above, line });
        }
        Ok(())
    }
}

fn probe(vertex: Point) -> Span {
    Span {
        left: vertex,
        right: vertex,
    }
}

fn check_apart(a: Option<Edge>, b: Option<Edge>) -> Result<(), ShapeError> {
    match a.zip(b) {
        Some((a, b)) if a.span.crosses(b.span) => Err(a.source.max(b.source).crossing()),
        _ => Ok(()),
    }
}
