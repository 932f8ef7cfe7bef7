//! From the rings that a level editor writes to the true border of the area that they fill.
//!
//! A sweep line finds the winding number on each side of every edge. It runs on each ring alone, which
//! tells the way that the ring winds, and then on all together, with the holes wound against the
//! outline. Either time, a sound edge has 1 on one side and 0 on the other.

mod edge;
mod snap;
mod sweep_line;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use bevy::math::Vec2;

use super::error::ShapeError;
use edge::{Edge, Point, Source};
use sweep_line::Piece;

/// The border of the area inside ring 0 and outside the others, as edges with the area on their left.
///
/// Their ends are points of the rings. Stretches that coincide in opposite directions are left out, and
/// edges that follow each other in a line are one. It takes O(n log n) time.
pub(super) fn boundary(rings: &[Vec<Vec2>]) -> Result<Vec<[Vec2; 2]>, ShapeError> {
    let mut edges = Vec::new();
    for (ring, points) in rings.iter().enumerate() {
        if let Some(point) = points.iter().position(|point| !point.is_finite()) {
            return Err(ShapeError::NonFiniteRing { ring, point });
        }
        let ends = points.iter().zip(points.iter().cycle().skip(1));
        edges.extend(ends.enumerate().filter_map(|(edge, (&from, &to))| {
            Edge::new(Point::new(from), Point::new(to), Source { ring, edge })
        }));
    }
    // Snapping can spoil detail as fine as the rounding itself, so rings that are sound as given pass.
    let pieces = border(&snap::snap_to_vertices(&edges), rings.len())
        .or_else(|error| border(&edges, rings.len()).map_err(|_| error))?;
    Ok(merge_collinear(pieces))
}

/// The border of `rings` rings, whose edges come ring by ring.
fn border(mut edges: &[Edge], rings: usize) -> Result<Vec<Piece>, ShapeError> {
    let mut oriented = Vec::new();
    for ring in 0..rings {
        let own;
        (own, edges) = edges.split_at(edges.partition_point(|edge| edge.source.ring == ring));
        let pieces = ring_border(own, ring)?;
        if rings == 1 {
            return Ok(pieces);
        }
        let sign = if ring == 0 { 1 } else { -1 };
        oriented.extend(pieces.iter().map(|piece| piece.times(sign).edge));
    }
    let pieces = sweep_line::pieces(&oriented)?;
    match find_fault(&pieces) {
        Some(Fault::Whole(Source { ring, .. })) if ring > 0 => Err(ShapeError::StrayHole { ring }),
        Some(Fault::Whole(source) | Fault::Part(source)) => Err(source.crossing()),
        None if pieces.is_empty() => Err(ShapeError::FlatRing { ring: 0 }),
        None => Ok(pieces),
    }
}

/// The border of one ring alone, wound counterclockwise.
fn ring_border(edges: &[Edge], ring: usize) -> Result<Vec<Piece>, ShapeError> {
    let mut pieces = sweep_line::pieces(edges)?;
    let first = pieces.first().ok_or(ShapeError::FlatRing { ring })?;
    let sign = (first.above + first.below()).signum();
    for piece in &mut pieces {
        *piece = piece.times(sign);
    }
    match find_fault(&pieces) {
        Some(Fault::Whole(source) | Fault::Part(source)) => Err(source.crossing()),
        None => Ok(pieces),
    }
}

/// A ring with a winding number other than 0 or 1 beside it.
enum Fault {
    /// It is so all the way round.
    Whole(Source),
    /// The ring crosses something at a vertex, which this edge has.
    Part(Source),
}

fn find_fault(pieces: &[Piece]) -> Option<Fault> {
    // Where two rings run together, either may be the source, so a piece of one ring alone is preferred.
    let unsound = pieces.iter().filter(|piece| !piece.is_sound());
    let suspects = unsound.map(|piece| (piece.edge.weight.abs() == 1, piece.edge.source));
    let (_, suspect) = suspects.max()?;

    let of_ring = |sound: bool| {
        let matching = pieces.iter().filter(move |piece| piece.is_sound() == sound);
        let edges = matching.map(|piece| piece.edge);
        edges.filter(|edge| edge.source.ring == suspect.ring)
    };
    let sound_ends: BTreeSet<_> = of_ring(true).flat_map(|edge| edge.span.ends()).collect();
    if sound_ends.is_empty() {
        return Some(Fault::Whole(suspect));
    }
    let at_crossing = of_ring(false)
        .filter(|edge| edge.span.ends().iter().any(|end| sound_ends.contains(end)))
        .map(|edge| edge.source);
    Some(Fault::Part(at_crossing.max().unwrap_or(suspect)))
}

fn merge_collinear(mut pieces: Vec<Piece>) -> Vec<[Vec2; 2]> {
    pieces.sort_by_key(|piece| (piece.line, piece.edge.span.left));
    let runs = pieces.chunk_by(|a, b| {
        (a.line, a.edge.weight, a.edge.span.right) == (b.line, b.edge.weight, b.edge.span.left)
    });
    runs.map(|run| {
        let (first, last) = (run[0].edge, run[run.len() - 1].edge);
        let (left, right) = (first.span.left.get(), last.span.right.get());
        if first.weight > 0 {
            [left, right]
        } else {
            [right, left]
        }
    })
    .collect()
}
