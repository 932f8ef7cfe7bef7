//! Drops the corners of a ring that matter little, by Douglas and Peucker's method.

use bevy::math::IVec2;

/// The method is quadratic at its worst, so it runs on at most so many corners at a time.
const LONGEST_RUN: usize = 256;

/// At least four of the corners, such that each of the others is within `tolerance` of the edge that
/// replaces it.
pub(super) fn simplify(ring: &[IVec2], tolerance: f32) -> Vec<IVec2> {
    // The ring's last corner is where its tracing began, on its top row.
    let closed: Vec<_> = ring.last().into_iter().chain(ring).copied().collect();
    let opposite = farthest(&closed).map_or(0, |(index, _)| index);
    let mut kept = Vec::new();
    for side in [&closed[..=opposite], &closed[opposite..]] {
        // Each side keeps a corner, so that a ring thinner than the tolerance keeps an area.
        let bend = farthest(side).map_or(0, |(index, _)| index);
        for path in [&side[..=bend], &side[bend..]] {
            for start in (0..path.len() - 1).step_by(LONGEST_RUN) {
                let run = &path[start..path.len().min(start + LONGEST_RUN + 1)];
                keep(run, f64::from(tolerance), &mut kept);
            }
        }
    }
    kept
}

/// Adds the corners of a path that are needed, but for its first.
fn keep(path: &[IVec2], tolerance: f64, kept: &mut Vec<IVec2>) {
    match farthest(path) {
        Some((index, squared)) if squared > tolerance * tolerance => {
            keep(&path[..=index], tolerance, kept);
            keep(&path[index..], tolerance, kept);
        }
        _ => kept.extend(path.last()),
    }
}

/// The inner corner that is farthest from the segment between the ends, and its squared distance.
fn farthest(path: &[IVec2]) -> Option<(usize, f64)> {
    let (start, chord) = (path[0], (path[path.len() - 1] - path[0]).as_dvec2());
    let distances = (1..path.len() - 1).map(|index| {
        let corner = (path[index] - start).as_dvec2();
        let along = corner.dot(chord) / chord.length_squared().max(1.0);
        (
            index,
            corner.distance_squared(chord * along.clamp(0.0, 1.0)),
        )
    });
    distances.max_by(|a, b| a.1.total_cmp(&b.1))
}
