//! What editors write, and what they get wrong.

use super::*;

#[test]
fn winding_closure_repeats_and_points_in_line_change_nothing() {
    let plain = boundary(&[rectangle(0, 0, 4, 4)]);
    let mut untidy = ring(&[
        (2, 0),
        (4, 0),
        (4, 0),
        (4, 1),
        (4, 4),
        (0, 4),
        (0, 0),
        (2, 0),
    ]);
    untidy[0].y = -0.0;
    for _ in 0..2 {
        assert_eq!(boundary(&[untidy.clone()]), plain);
        untidy.reverse();
    }
    assert_eq!(measure(&[untidy]), Ok((4, 16.0)));
}

#[test]
fn holes_may_touch() {
    let outline = || rectangle(0, 0, 8, 8);
    let at_corner = ring(&[(0, 0), (2, 1), (1, 2)]);
    assert_eq!(measure(&[outline(), at_corner]), Ok((7, 62.5)));
    let diamond = ring(&[(4, 0), (8, 4), (4, 8), (0, 4)]);
    assert_eq!(measure(&[outline(), diamond]), Ok((8, 32.0)));
    let holes = [outline(), rectangle(1, 1, 3, 3), rectangle(3, 3, 5, 5)];
    assert_eq!(measure(&holes), Ok((12, 56.0)));
}

#[test]
fn stretches_that_coincide_cancel() {
    let outline = || rectangle(0, 0, 8, 8);
    assert_eq!(measure(&[outline(), rectangle(2, 0, 4, 2)]), Ok((8, 60.0)));
    let holes = [outline(), rectangle(1, 1, 3, 3), rectangle(3, 1, 5, 3)];
    assert_eq!(measure(&holes), Ok((8, 56.0)));
    let spike = ring(&[(0, 0), (4, 0), (4, 2), (9, 3), (4, 2), (4, 4), (0, 4)]);
    assert_eq!(measure(&[spike]), Ok((4, 16.0)));
    let slit_and_hole = ring(&[(0, 0), (2, 2), (2, 4), (4, 4), (4, 2), (2, 2)]);
    let keyhole = [outline(), slit_and_hole].concat();
    assert_eq!(measure(&[keyhole]), Ok((8, 60.0)));
}

#[test]
fn a_hole_may_touch_or_share_a_slanted_edge_to_within_rounding() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..4000 {
        let mut random = || Vec2::new(rng.f32(), rng.f32()) * 200.0 - 100.0;
        let offset = random() * [0.0, 1.0, 100.0][round % 3];
        // Some edges are all but upright.
        let along = random().normalize() * Vec2::new([1.0, 1e-6][round / 3 % 2], 1.0);
        let along = along.normalize() * 100.0;
        let (a, b, apex) = (offset - along, offset + along, offset + along.perp());
        let on_edge = |t: f64| a.as_dvec2().lerp(b.as_dvec2(), t).as_vec2();
        let (p, q) = (
            on_edge(0.2 + rng.f64() * 0.2),
            on_edge(0.6 + rng.f64() * 0.2),
        );
        let inner = |point: Vec2| point.midpoint(apex).midpoint(offset);

        let touching = [vec![a, b, apex], vec![p, inner(a), inner(b)]];
        let edges = boundary(&touching).map(|edges| edges.len());
        assert!(matches!(edges, Ok(6 | 7)), "{touching:?}: {edges:?}");
        let sharing = [vec![a, b, apex], vec![p, q, inner(apex)]];
        let edges = boundary(&sharing).map(|edges| edges.len());
        assert_eq!(edges, Ok(6), "{sharing:?}");
    }
}

#[test]
fn a_hole_that_pokes_out_by_more_than_rounding_is_refused() {
    let mut hole = ring(&[(30, 10), (40, 30), (20, 30)]);
    hole[0].y -= 0.001;
    let result = boundary(&[ring(&[(0, 0), (90, 30), (0, 90)]), hole]);
    assert!(matches!(
        result,
        Err(CrossingEdge {
            ring: 1,
            edge: 0 | 2
        })
    ));
}

#[test]
fn a_sliver_is_an_area() {
    let sliver = vec![Vec2::ONE, Vec2::new(2.0, 2f32.next_up()), Vec2::splat(3.0)];
    assert_eq!(boundary(&[sliver]).map(|edges| edges.len()), Ok(3));
}

#[test]
fn a_point_that_is_not_finite_is_named() {
    let mut hole = rectangle(1, 1, 2, 2);
    hole[2].y = f32::NAN;
    let result = boundary(&[rectangle(0, 0, 4, 4), hole]);
    assert_eq!(result, Err(NonFiniteRing { ring: 1, point: 2 }));
}

#[test]
fn a_ring_with_no_area_is_named() {
    let outline = || rectangle(0, 0, 4, 4);
    assert_eq!(boundary(&[]), Err(FlatRing { ring: 0 }));
    assert_eq!(boundary(&[outline(), outline()]), Err(FlatRing { ring: 0 }));
    for flat in [
        ring(&[]),
        ring(&[(1, 1), (1, 1), (1, 1)]),
        ring(&[(1, 1), (3, 3), (2, 2)]),
        ring(&[(1, 1), (3, 1), (3, 3), (3, 1)]),
    ] {
        assert_eq!(boundary(&[outline(), flat]), Err(FlatRing { ring: 1 }));
    }
}

#[test]
fn a_crossing_names_the_later_edge_by_the_callers_index() {
    let bow_tie = ring(&[(0, 0), (0, 0), (4, 4), (4, 0), (0, 4)]);
    assert_eq!(boundary(&[bow_tie]), Err(CrossingEdge { ring: 0, edge: 3 }));
    let across = [rectangle(0, 0, 4, 4), rectangle(2, 1, 6, 3)];
    let result = boundary(&across);
    assert!(matches!(
        result,
        Err(CrossingEdge {
            ring: 1,
            edge: 0 | 2
        })
    ));
}

#[test]
fn a_crossing_at_a_vertex_names_an_edge_there() {
    let eight = ring(&[(2, 2), (4, 4), (0, 4), (2, 2), (4, 0), (0, 0)]);
    let result = boundary(&[eight]);
    assert!(matches!(result, Err(CrossingEdge { ring: 0, edge }) if edge != 1 && edge != 4));
    let across = ring(&[(2, 2), (4, 1), (6, 1), (6, 3), (4, 3)]);
    let result = boundary(&[rectangle(0, 0, 4, 4), across]);
    assert!(matches!(
        result,
        Err(CrossingEdge {
            ring: 1,
            edge: 1 | 3
        })
    ));
    let twice = rectangle(0, 0, 4, 4).repeat(2);
    assert!(matches!(
        boundary(&[twice]),
        Err(CrossingEdge { ring: 0, .. })
    ));
}

#[test]
fn a_hole_in_the_open_is_named() {
    let (outline, hole) = (|| rectangle(0, 0, 8, 8), || rectangle(1, 1, 5, 5));
    for stray in [
        rectangle(9, 0, 10, 1),
        rectangle(8, 2, 10, 4),
        rectangle(2, 2, 3, 3),
        rectangle(1, 1, 3, 3),
    ] {
        let result = boundary(&[outline(), stray.clone(), hole()]);
        assert_eq!(result, Err(StrayHole { ring: 1 }), "{stray:?}");
        assert_eq!(
            boundary(&[outline(), hole(), stray]),
            Err(StrayHole { ring: 2 })
        );
    }
    assert_eq!(
        boundary(&[outline(), hole(), hole()]),
        Err(StrayHole { ring: 2 })
    );
}
