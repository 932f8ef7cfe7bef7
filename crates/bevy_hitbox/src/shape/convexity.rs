//! What makes a list of points a convex polygon.

use bevy::math::{DVec2, Vec2};

use super::error::ShapeError;

/// Checks that `points` go once around a convex area, give or take the rounding of `f32`.
pub(crate) fn check_convex(points: &[Vec2]) -> Result<(), ShapeError> {
    if let Some(index) = points.iter().position(|point| !point.is_finite()) {
        return Err(ShapeError::NonFinite { index });
    }
    let magnitude = points
        .iter()
        .fold(Vec2::ZERO, |most, point| most.max(point.abs()));
    let rounding = f64::from(magnitude.max_element()) * f64::from(2.0 * f32::EPSILON);
    let is_noise =
        |area: f64, a: DVec2, b: DVec2| area.abs() <= rounding * (a.abs() + b.abs()).element_sum();

    let first = points.first().ok_or(ShapeError::NoArea)?.as_dvec2();
    let spokes = points.iter().map(|point| point.as_dvec2() - first);
    let longest = (spokes.clone())
        .max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
        .unwrap_or_default();
    if spokes
        .clone()
        .all(|spoke| is_noise(longest.perp_dot(spoke), longest, DVec2::ZERO))
    {
        return Err(ShapeError::NoArea);
    }

    let points_up = |edge: DVec2| edge.y > 0.0 || (edge.y == 0.0 && edge.x > 0.0);
    let (mut full_turns, mut left_corner, mut right_corner) = (0_isize, None, None);
    let (_, mut before) = edges(points, rounding).last().ok_or(ShapeError::NoArea)?;
    for (index, after) in edges(points, rounding) {
        let turn = before.perp_dot(after);
        if turn == 0.0 && before.dot(after) < 0.0 {
            return Err(ShapeError::SelfCrossing);
        }
        // Each time the heading passes +x, it has made a full turn one way or the other.
        full_turns += isize::from(turn > 0.0 && !points_up(before) && points_up(after));
        full_turns -= isize::from(turn < 0.0 && points_up(before) && !points_up(after));
        if !is_noise(turn, before, after) {
            let corner = if turn > 0.0 {
                &mut left_corner
            } else {
                &mut right_corner
            };
            corner.get_or_insert(index);
        }
        before = after;
    }
    let dent = match full_turns {
        1 => right_corner,
        -1 => left_corner,
        _ => return Err(ShapeError::SelfCrossing),
    };
    dent.map_or(Ok(()), |index| Err(ShapeError::Concave { index }))
}

/// The edges of the closed outline that are longer than `rounding`, each with its first point.
fn edges(points: &[Vec2], rounding: f64) -> impl Iterator<Item = (usize, DVec2)> {
    let mut start = 0;
    (1..points.len()).chain([0]).filter_map(move |end| {
        let edge = points[end].as_dvec2() - points[start].as_dvec2();
        (edge.abs().max_element() > rounding).then(|| (core::mem::replace(&mut start, end), edge))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks the outline from every starting point and in both windings.
    fn verdicts(outline: &[(i8, i8)]) -> Vec<Result<(), ShapeError>> {
        let mut points: Vec<_> = (outline.iter())
            .map(|&(x, y)| Vec2::new(x.into(), y.into()))
            .collect();
        let mut verdicts = Vec::new();
        for _ in 0..2 {
            for _ in 0..points.len() {
                verdicts.push(check_convex(&points));
                points.rotate_left(1);
            }
            points.reverse();
        }
        verdicts
    }

    #[test]
    fn repeated_collinear_and_closing_points_are_accepted() {
        let outline = [(0, 0), (2, 0), (4, 0), (4, 0), (4, 4), (0, 4), (0, 0)];
        assert!(verdicts(&outline).iter().all(Result::is_ok));
    }

    #[test]
    fn rounding_makes_no_dent() {
        for sides in [3, 7, 64, 20_000] {
            let corner = |i| Vec2::from_angle(i as f32 / sides as f32 * core::f32::consts::TAU);
            let points: Vec<_> = (0..=sides)
                .flat_map(|i| [corner(i - 1).lerp(corner(i), 0.3), corner(i)])
                .skip(1)
                .collect();
            assert_eq!(check_convex(&points), Ok(()), "{sides} sides");
        }
    }

    #[test]
    fn a_dent_is_refused_and_located() {
        let dented = verdicts(&[(0, 0), (4, 0), (4, 4), (2, 1), (2, 1), (0, 4)]);
        assert_eq!(dented[0], Err(ShapeError::Concave { index: 3 }));
        assert!(
            dented
                .iter()
                .all(|verdict| matches!(verdict, Err(ShapeError::Concave { .. })))
        );
    }

    #[test]
    fn stars_bow_ties_and_slits_cross_themselves() {
        let star = [(0, 10), (6, -8), (-10, 3), (10, 3), (-6, -8)];
        let bow_tie = [(0, 0), (4, 4), (4, 0), (0, 4)];
        let slit = [(0, 0), (4, 0), (3, 1), (4, 0), (4, 4), (0, 4)];
        for outline in [&star[..], &bow_tie, &slit] {
            assert!(
                verdicts(outline)
                    .iter()
                    .all(|&v| v == Err(ShapeError::SelfCrossing))
            );
        }
    }

    #[test]
    fn flat_and_non_finite_polygons_are_refused() {
        assert_eq!(check_convex(&[]), Err(ShapeError::NoArea));
        for outline in [&[(1, 1)][..], &[(0, 0), (1, 2)], &[(0, 0), (3, 3), (1, 1)]] {
            assert!(
                verdicts(outline)
                    .iter()
                    .all(|&v| v == Err(ShapeError::NoArea))
            );
        }
        let points = [Vec2::ZERO, Vec2::X, Vec2::NAN];
        assert_eq!(
            check_convex(&points),
            Err(ShapeError::NonFinite { index: 2 })
        );
    }

    #[cfg(feature = "serialize")]
    #[test]
    fn a_loaded_polygon_is_checked() {
        let load = ron::from_str::<crate::shape::ColliderShape>;
        assert!(load("ConvexPolygon(points: [(0, 0), (1, 0), (0, 1)])").is_ok());
        let error = load("ConvexPolygon(points: [(0, 0), (1, 0), (2, 0)])").unwrap_err();
        assert!(error.to_string().contains("no area"), "{error}");
    }
}
