//! `Collider::cast_ray` and `Collider::closest_point`, which need no `App`.

use crate::contact::models::shapes::{Model, Recipe};
use crate::contact::*;

/// The oracle cuts curves into corners.
const TOLERANCE: f64 = 3e-3;

fn any_model(rng: &mut Rng) -> Model {
    let recipes = [
        Recipe::simple,
        Recipe::polygon,
        Recipe::tiles,
        Recipe::compound,
    ];
    let (recipe, position) = (recipes[rng.usize(..4)](rng), point_within(rng, 20.0));
    Model::new(rng, recipe, position)
}

#[test]
fn a_ray_at_a_lone_collider_hits_as_in_a_query() {
    let (rng, mut tally) = (&mut Rng::with_seed(1), Tally::default());
    for _ in 0..80 {
        let model = any_model(rng);
        let (collider, pose, area) = (&model.body.collider, model.pose(Vec2::ZERO), model.area());
        Game::of([(collider.clone(), pose)]).ask(|space| {
            for _ in 0..20 {
                let origin = area.point_near(rng) + point_within(rng, 4.0);
                let (way, reach) = (area.point_near(rng) - origin, [2.0, FAR][rng.usize(..2)]);
                let alone = collider.cast_ray(pose, origin, way, reach);
                let alone = alone.map(|hit| (hit.distance, hit.point, hit.normal, hit.part));
                let asked = space.cast_ray(origin, way, reach, ALL);
                let asked = asked.map(|hit| (hit.distance, hit.point, hit.normal, hit.part));
                let is_same = match (alone, asked) {
                    (Some(a), Some(b)) => {
                        let is_near = a.1.abs_diff_eq(b.1, 1e-3) && a.2.abs_diff_eq(b.2, 1e-3);
                        is_near && (a.0 - b.0).abs() < 1e-3 && (a.3 == b.3 || a.0 == 0.0)
                    }
                    _ => alone == asked,
                };
                tally.check(is_same, || {
                    format!("{model:?} {origin} {way}: {alone:?}, not {asked:?}")
                });
                tally.count("missed", asked.is_none());
                tally.count("from outside", asked.is_some_and(|hit| hit.0 > 0.0));
                tally.count("a later part", asked.is_some_and(|hit| hit.3 > 0));
            }
        });
    }
    tally.finish(&[
        ("missed", 200),
        ("from outside", 200),
        ("a later part", 100),
    ]);
}

#[test]
fn the_closest_point_is_on_the_collider_and_none_is_closer() {
    let (rng, mut tally) = (&mut Rng::with_seed(2), Tally::default());
    for _ in 0..150 {
        let model = any_model(rng);
        let (collider, pose, area) = (&model.body.collider, model.pose(Vec2::ZERO), model.area());
        for _ in 0..10 {
            let point = area.point_near(rng);
            let (gap, closest) = (
                area.gap(point),
                collider.closest_point(pose, point).unwrap(),
            );
            let is_right = if gap < -TOLERANCE {
                closest == point
            } else {
                let distance = f64::from(closest.distance(point));
                area.gap(closest) < TOLERANCE && (distance - gap.max(0.0)).abs() < TOLERANCE
            };
            tally.check(is_right, || {
                format!("{model:?}: {closest} for {point}, {gap} away")
            });
            tally.count("inside", gap < -TOLERANCE);
            tally.count("outside", gap > 0.1);
        }
    }
    tally.finish(&[("inside", 100), ("outside", 400)]);
}

#[test]
fn a_point_on_a_seam_is_its_own_closest_and_one_in_a_hole_is_not() {
    let ring = Drawing::new(&["####", "#..#", "#..#", "####"], CELL).centered();
    for (form, side) in each_with(ring.forms(), SIDES) {
        let closest = |point: Vec2| form.collider.closest_point(Vec2::ZERO, side.rotate(point));
        for (point, expected) in [(24.0, 24.0), (10.0, 16.0), (50.0, 32.0)] {
            let expected = Some(side * expected);
            assert_eq!(closest(Vec2::X * point), expected, "{}", form.name);
        }
    }
}

#[test]
fn bad_arguments_give_no_result() {
    let (ball, origin) = (Collider::circle(5.0), vec2(-20.0, 0.0));
    let hits = |shape: &Collider, pose: Vec2, origin: Vec2, way: Vec2, reach: f32| {
        shape.cast_ray(pose, origin, way, reach).is_some()
    };
    assert!(hits(&ball, Vec2::ZERO, origin, Vec2::X, FAR));
    for bad in [Vec2::NAN, Vec2::INFINITY, Vec2::NEG_X * 1e13] {
        assert!(!hits(&ball, bad, origin, Vec2::X, FAR), "at {bad}");
        assert!(!hits(&ball, Vec2::ZERO, bad, Vec2::X, FAR), "from {bad}");
        assert_eq!(ball.closest_point(bad, origin), None);
        assert_eq!(ball.closest_point(Vec2::ZERO, bad), None);
    }
    for way in [Vec2::ZERO, Vec2::NAN, vec2(FAR, 0.0)] {
        assert!(
            !hits(&ball, Vec2::ZERO, Vec2::ZERO, way, FAR),
            "along {way}"
        );
    }
    for reach in [0.0, -1.0, f32::NAN] {
        assert!(
            !hits(&ball, Vec2::ZERO, Vec2::ZERO, Vec2::X, reach),
            "for {reach}"
        );
    }
    let invalid = Collider::circle(-5.0);
    assert!(!hits(&invalid, Vec2::ZERO, origin, Vec2::X, FAR));
    assert_eq!(invalid.closest_point(Vec2::ZERO, origin), None);
}
