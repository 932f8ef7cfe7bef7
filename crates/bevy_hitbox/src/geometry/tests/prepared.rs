//! Large outlines: their trees and hulls change no answer, and leave few parts to test.

use core::f32::consts::TAU;

use bevy::math::{DVec2, Vec2};
use fastrand::Rng;

use super::oracle::{Body, KINDS, direction, point_within};
use super::prepare;
use super::{cast_ray, cast_shape};
use crate::geometry::cast::sweep::sweep;
use crate::geometry::composite::contact::contact;
use crate::geometry::composite::overlap::overlaps;
use crate::geometry::composite::part::{Part, Parts, for_each_pair};
use crate::geometry::composite::swept_aabb::{GO_ON, Path, SweptAabb};
use crate::geometry::convex::{Convex, convex_overlap};
use crate::geometry::world_shape::WorldShape;
use crate::shape::collider::Collider;

fn scribble(rng: &mut Rng) -> Collider {
    let radius = [0.0, 0.3][rng.usize(..2)];
    let step = |point: &mut Vec2, _| {
        *point = (*point + point_within(rng, 2.0)).clamp_length_max(9.0);
        Some(*point)
    };
    Collider::polyline(radius, (0..60).scan(Vec2::ZERO, step))
}

fn many_corners(count: usize) -> Collider {
    let corner =
        |number| Vec2::from_angle(number as f32 / count as f32 * TAU) * Vec2::new(5.0, 3.0);
    Collider::convex_polygon((0..count).map(corner)).unwrap()
}

fn terrain(points: usize, height: f32) -> Body {
    let point = |number: usize| Vec2::new(number as f32, height + (number % 2) as f32 * 0.5);
    Body {
        collider: Collider::polyline(0.0, (0..points).map(point)),
        position: Vec2::ZERO,
        angle: 0.0,
        scale: Vec2::ONE,
    }
}

/// Every number that the tests give for two shapes, or `None` where they find nothing.
fn answers(a: &WorldShape, way: Vec2, b: &WorldShape) -> [Option<(f32, Vec2)>; 7] {
    let unit = way.as_dvec2().normalize();
    [
        overlaps(a, b).then_some((0.0, Vec2::ZERO)),
        contact(a, b).map(|contact| (contact.depth, Vec2::ZERO)),
        cast_ray(a.center(), unit, f32::INFINITY, b).map(|hit| (hit.distance, hit.point)),
        cast_shape(a, unit, f32::INFINITY, b).map(|hit| (hit.distance, Vec2::ZERO)),
        sweep(a, way * 9.0, b, Vec2::X).map(|impact| (impact.time, Vec2::ZERO)),
        Some((b.distance_to(a.center()), b.bounds().min)),
        Some((0.0, b.bounds().max)),
    ]
}

/// Whether each pair of parts that is looked at overlaps.
fn pairs_of(a: &dyn Parts, b: &dyn Parts, path: Path) -> Vec<bool> {
    let mut pairs = Vec::new();
    for_each_pair((a, b), path, 0.0, |a, b| {
        pairs.push(convex_overlap(&a.convex, DVec2::ZERO, &b.convex));
        GO_ON
    });
    pairs
}

fn parts_of<'a>(shape: &'a WorldShape) -> Vec<Convex<'a>> {
    let mut parts = Vec::new();
    shape.search(&SweptAabb::everywhere, &mut |part| {
        parts.push(part.convex);
        GO_ON
    });
    parts
}

#[test]
fn preparing_an_outline_changes_no_answer() {
    let (rng, mut hits) = (&mut Rng::with_seed(1), 0);
    for case in 0..600 {
        let [mut a, mut b] = [case % KINDS, 0].map(|kind| {
            let position = point_within(rng, 6.0);
            Body::random(rng, kind, position)
        });
        b.collider = if rng.bool() {
            scribble(rng)
        } else {
            many_corners(rng.usize(17..90))
        };
        if case % 20 == 0 {
            a.collider = scribble(rng);
        }
        let (way, prepared) = (direction(rng), [&a, &b].map(|body| prepare(&body.collider)));
        let expected = answers(&a.world_shape(), way, &b.world_shape());
        let found = answers(
            &a.prepared_shape(&prepared[0]),
            way,
            &b.prepared_shape(&prepared[1]),
        );
        for (found, expected) in found.into_iter().zip(expected) {
            let is_same = found.zip(expected).map_or(found == expected, |(a, b)| {
                (a.0 - b.0).abs() < 1e-5 && a.1.abs_diff_eq(b.1, 1e-5)
            });
            assert!(is_same, "{found:?} {expected:?} {way}\n{a:?}\n{b:?}");
        }
        hits += usize::from(expected[0].is_some());
    }
    assert!((100..500).contains(&hits), "{hits}");
}

#[test]
fn no_link_that_overlaps_is_passed_over() {
    let (rng, mut total) = (&mut Rng::with_seed(2), 0);
    for case in 0..1000 {
        let [a, mut b] = [case % (KINDS - 1), 0].map(|kind| {
            let position = point_within(rng, 4.0) + 1e4 * (case % 2) as f32;
            Body::random(rng, kind, position)
        });
        b.collider = scribble(rng);
        let prepared = prepare(&b.collider);
        let (a, b) = (a.world_shape(), b.prepared_shape(&prepared));
        let overlapping = |link| {
            parts_of(&a)
                .iter()
                .filter(|it| convex_overlap(it, DVec2::ZERO, link))
                .count()
        };
        let expected: usize = parts_of(&b).iter().map(overlapping).sum();
        let pairs = pairs_of(&a, &b, Path::default());
        assert_eq!(pairs.iter().filter(|&&overlaps| overlaps).count(), expected);
        total += expected;
    }
    assert!(total > 1000, "{total}");
}

#[test]
fn a_ray_at_a_long_polyline_looks_at_few_boxes_and_links() {
    let ground = terrain(10_000, 0.0);
    let prepared = prepare(&ground.collider);
    let ground = ground.prepared_shape(&prepared);
    let ray = Path::along(Vec2::new(0.6, -0.8), f32::INFINITY).unwrap();
    let links = pairs_of(&Part::point(DVec2::new(7000.3, 9.0)), &ground, ray);
    assert!((1..=3).contains(&links.len()));

    let (outline, looks) = (prepared.outline(), core::cell::Cell::new(0));
    let is_wanted = |bounds: bevy::math::Rect| {
        looks.set(looks.get() + 1);
        (bounds.min.x..bounds.max.x).contains(&7000.3)
    };
    let mut links = 0;
    let _ = outline.links().search(is_wanted, |_| {
        links += 1;
        core::ops::ControlFlow::Continue(())
    });
    assert!((1..=4).contains(&links));
    assert!(looks.get() < 40, "{looks:?}");
}

#[test]
fn two_polylines_side_by_side_test_only_the_links_that_are_close() {
    let lines = [terrain(1000, 0.0), terrain(1000, 0.25)];
    let prepared = lines.each_ref().map(|line| prepare(&line.collider));
    let [a, b] = [0, 1].map(|side| lines[side].prepared_shape(&prepared[side]));
    assert!(!overlaps(&a, &b));
    assert!((999..=3 * 999).contains(&pairs_of(&a, &b, Path::default()).len()));
}

#[test]
fn a_polygon_of_many_corners_is_searched_and_not_scanned() {
    let has_hull = |corners| prepare(&many_corners(corners)).outline().has_hull();
    assert_eq!([6, 1000].map(has_hull), [false, true]);
}
