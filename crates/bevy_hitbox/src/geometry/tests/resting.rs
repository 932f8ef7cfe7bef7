//! Overlaps, contacts, distances and boxes of shapes that stand still.

use bevy::math::Vec2;

use super::oracle::{direction, point_within};
use super::{Pair, bisect, for_each_pair};
use crate::Collider;
use crate::geometry::composite::contact::contact;
use crate::geometry::composite::overlap::hits;

#[test]
fn every_pair_of_shapes_overlaps_as_the_oracle_says() {
    let mut counts = [0; 2];
    for_each_pair(1, 8, |rng, pair @ Pair { a, b, .. }| {
        for _ in 0..8 {
            let moved = a.moved(point_within(rng, 3.0));
            let gap = pair.moves.gap(moved.position - a.position);
            let found = hits(&moved.world_shape(), &b.world_shape());
            assert_eq!(
                found,
                hits(&b.world_shape(), &moved.world_shape()),
                "{pair:?}"
            );
            assert!(
                found == (gap < 0.0) || gap.abs() <= pair.tolerance,
                "{gap} {moved:?} {pair:?}"
            );
            counts[usize::from(found)] += 1;
        }
    });
    assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
}

#[test]
fn an_overlap_ends_within_the_stated_tolerance_of_the_true_border() {
    let mut borders = 0;
    for_each_pair(2, 24, |rng, pair @ Pair { a, b, .. }| {
        let way = direction(rng) * 40.0;
        let hits_at = |share| hits(&a.moved(way * share).world_shape(), &b.world_shape());
        if hits_at(0.0) {
            let [inside, outside] = bisect(hits_at)
                .map(|share| pair.moves.gap(a.moved(way * share).position - a.position));
            assert!(
                inside <= pair.tolerance && outside >= -pair.tolerance,
                "{inside} {outside} {pair:?}"
            );
            borders += 1;
        }
    });
    assert!(borders > 200, "{borders}");
}

#[test]
fn a_contact_is_the_shortest_way_out() {
    let mut contacts = 0;
    for_each_pair(3, 24, |_, pair @ Pair { a, b, .. }| {
        let found = contact(&a.world_shape(), &b.world_shape());
        assert_eq!(
            found.is_some(),
            hits(&a.world_shape(), &b.world_shape()),
            "{pair:?}"
        );
        let Some(found) = found else { return };
        let push = found.normal * found.depth;
        assert!(
            (found.normal.length() - 1.0).abs() < 1e-6,
            "{found:?} {pair:?}"
        );
        assert!(
            pair.moves.gap(push).abs() <= pair.tolerance,
            "{found:?} {pair:?}"
        );
        if a.world_shape().is_convex() && b.world_shape().is_convex() {
            let depth = -pair.moves.gap(Vec2::ZERO);
            assert!(
                (f64::from(found.depth) - depth).abs() <= pair.tolerance,
                "{depth} {found:?} {pair:?}"
            );
            let gaps = [
                pair.a_region.gap(found.point - push / 2.0),
                pair.b_region.gap(found.point + push / 2.0),
            ];
            assert!(
                gaps.iter().all(|gap| gap.abs() <= 1e-3 + pair.tolerance),
                "{gaps:?} {found:?} {pair:?}"
            );
        }
        contacts += 1;
    });
    assert!(contacts > 200, "{contacts}");
}

#[test]
fn a_point_is_as_far_from_a_shape_as_the_oracle_says() {
    for_each_pair(4, 4, |rng, pair @ Pair { a, .. }| {
        for reach in [0.5, 2.0, 4.0, 8.0, 1000.0] {
            let point = a.position + point_within(rng, reach);
            let gap = pair.a_region.gap(point);
            let error = (f64::from(a.world_shape().distance_to(point)) - gap.max(0.0)).abs();
            assert!(
                error <= pair.tolerance + 1e-7 * gap.abs(),
                "{point} {error} {pair:?}"
            );
            assert!(
                a.world_shape().contains(point) == (gap < 0.0) || gap.abs() <= pair.tolerance,
                "{point} {pair:?}"
            );
        }
    });
}

#[test]
fn bounds_are_tight() {
    for_each_pair(5, 4, |_, pair @ Pair { a, .. }| {
        let bounds = a.world_shape().bounds();
        let min = pair.a_region.corners().reduce(|a, b| a.min(b)).unwrap();
        let max = pair.a_region.corners().reduce(|a, b| a.max(b)).unwrap();
        assert!(
            bounds.min.as_dvec2().abs_diff_eq(min, pair.tolerance),
            "{bounds:?} {pair:?}"
        );
        assert!(
            bounds.max.as_dvec2().abs_diff_eq(max, pair.tolerance),
            "{bounds:?} {pair:?}"
        );
    });
}

#[test]
fn a_line_through_the_joint_of_a_thin_chain_hits_it_only_if_it_crosses() {
    let roof = Collider::polyline(
        0.0,
        [Vec2::new(-4.0, -4.0), Vec2::ZERO, Vec2::new(4.0, -4.0)],
    );
    let crosses = |a, b| Collider::segment(a, b).overlaps(Vec2::ZERO, &roof, Vec2::ZERO);
    assert!(crosses(Vec2::NEG_Y, Vec2::Y));
    assert!(Collider::ellipse(0.0, 1.0).overlaps(Vec2::ZERO, &roof, Vec2::ZERO));
    assert!(!crosses(Vec2::NEG_X, Vec2::X));
    assert!(!crosses(Vec2::NEG_Y, Vec2::ZERO));
    assert!(!crosses(Vec2::Y, Vec2::ZERO));
}

#[test]
fn flat_sides_meet_in_the_middle_of_what_they_share() {
    let (block, floor) = (
        Collider::rectangle(4.0, 4.0),
        Collider::rectangle(20.0, 2.0),
    );
    let found = block
        .contact(Vec2::new(10.0, 2.0), &floor, Vec2::ZERO)
        .unwrap();
    assert_eq!(
        (found.depth, found.normal, found.point),
        (1.0, Vec2::Y, Vec2::new(9.0, 0.5))
    );
}
