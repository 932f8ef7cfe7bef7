//! Rays, casts, sweeps, and the boxes that cover a path.

use bevy::math::{DVec2, Rect, Vec2};

use super::oracle::{Body, Region, between, direction, point_within};
use super::{Pair, for_each_pair};
use super::{cast_ray, cast_shape};
use crate::Collider;
use crate::geometry::bounds::swept_bounds;
use crate::geometry::cast::sweep::sweep;

/// Checks that a point going from `start` to `end` first meets `region` after the share `stop` of
/// its way, where the surface has this normal, or else never. Returns whether it does.
#[track_caller]
fn check_path(
    region: &Region,
    [start, end]: [Vec2; 2],
    stop: Option<(f32, Vec2)>,
    tolerance: f64,
    pair: &Pair,
) -> bool {
    let (start, end) = (start.as_dvec2(), end.as_dvec2());
    let context = || format!("{start} to {end}: {stop:?} {pair:?}");
    let Some((share, normal)) = stop else {
        assert!(region.path_gap(start, end) >= -tolerance, "{}", context());
        return false;
    };
    let stop = start.lerp(end, share.into());
    assert!((0.0..=1.0).contains(&share), "{}", context());
    assert!((normal.length() - 1.0).abs() < 1e-6, "{}", context());
    assert!(region.path_gap(stop, stop) <= tolerance, "{}", context());
    if share > 0.0 {
        assert!(region.path_gap(start, stop) >= -tolerance, "{}", context());
        assert!(
            normal.as_dvec2().dot(end - start) <= tolerance,
            "{}",
            context()
        );
        // At a corner, a ray's normal points back.
        let points_back = normal
            .as_dvec2()
            .abs_diff_eq((start - end).normalize(), 1e-6)
            && region.corners().any(|it| it.distance(stop) <= tolerance);
        if pair.a.world_shape().is_convex() && pair.b.world_shape().is_convex() && !points_back {
            let beyond = region
                .corners()
                .map(|corner| (corner - stop).dot(normal.as_dvec2()));
            assert!(beyond.fold(0.0, f64::max) <= tolerance, "{}", context());
        }
    }
    true
}

#[test]
fn a_ray_stops_at_the_first_point_of_a_shape() {
    const LENGTH: f32 = 64.0;
    let mut counts = [0; 2];
    for_each_pair(6, 8, |rng, pair @ Pair { b, .. }| {
        for _ in 0..4 {
            let way = direction(rng);
            let origin = b.position + point_within(rng, 2.0) - way * between(rng, -2.0, 8.0);
            let end = origin + way * LENGTH;
            let travel = end.as_dvec2() - origin.as_dvec2();
            let found = cast_ray(origin, travel.normalize(), LENGTH, &b.world_shape());
            let stop = found.map(|hit| (hit.distance / travel.length() as f32, hit.normal));
            let tolerance = pair.tolerance + 2e-6;
            counts[usize::from(check_path(
                &pair.b_region,
                [origin, end],
                stop,
                tolerance,
                pair,
            ))] += 1;
            assert!(
                found.is_none_or(|hit| pair.b_region.gap(hit.point) <= tolerance),
                "{pair:?}"
            );
        }
    });
    assert!(counts.iter().all(|&count| count > 400), "{counts:?}");
}

#[test]
fn a_cast_shape_stops_where_it_first_runs_into_another() {
    const LENGTH: f32 = 64.0;
    let mut counts = [0; 2];
    for_each_pair(7, 12, |rng, pair @ Pair { a, b, .. }| {
        let way = direction(rng);
        let mover = a.moved(way * between(rng, -12.0, 2.0));
        let start = mover.position - a.position;
        let found = cast_shape(
            &mover.world_shape(),
            way.as_dvec2().normalize(),
            LENGTH,
            &b.world_shape(),
        );
        let stop = found.map(|hit| (hit.distance / LENGTH, hit.normal));
        // A cast has a skin.
        let tolerance = 10.0 * pair.tolerance + 1e-5;
        let path = [start, start + way * LENGTH];
        counts[usize::from(check_path(&pair.moves, path, stop, tolerance, pair))] += 1;
        if let Some(hit) = found.filter(|hit| hit.distance > 0.0) {
            let on_mover = hit.point - start - way * hit.distance;
            let gaps = [pair.a_region.gap(on_mover), pair.b_region.gap(hit.point)];
            assert!(
                gaps.iter().all(|&gap| gap <= 1e-3 + tolerance),
                "{gaps:?} {hit:?} {pair:?}"
            );
        }
    });
    assert!(counts.iter().all(|&count| count > 150), "{counts:?}");
}

#[test]
fn a_sweep_finds_the_first_overlap_of_two_moving_shapes() {
    let mut counts = [0; 2];
    for_each_pair(8, 16, |rng, pair @ Pair { a, b, .. }| {
        let [a_motion, b_motion] =
            [(); 2].map(|()| direction(rng) * [0.0, 1.0, 9.0, 30.0][rng.usize(..4)]);
        let mover = a.moved((a_motion - b_motion) * rng.f32());
        let end = mover.position - a.position;
        let found = sweep(&mover.world_shape(), a_motion, &b.world_shape(), b_motion);
        let stop = found.map(|impact| (impact.time, impact.normal));
        let tolerance = pair.tolerance + 2e-5;
        let path = [end - (a_motion - b_motion), end];
        counts[usize::from(check_path(&pair.moves, path, stop, tolerance, pair))] += 1;

        let mirrored = sweep(&b.world_shape(), b_motion, &mover.world_shape(), a_motion);
        assert_eq!(found.is_some(), mirrored.is_some(), "{pair:?}");
        if let Some(impact) = found.filter(|impact| impact.time > 0.0) {
            let [on_a, on_b] =
                [a_motion, b_motion].map(|motion| impact.point + motion * (1.0 - impact.time));
            let gaps = [pair.a_region.gap(on_a - end), pair.b_region.gap(on_b)];
            assert!(
                gaps.iter().all(|&gap| gap <= 1e-3 + tolerance),
                "{gaps:?} {impact:?} {pair:?}"
            );
        }
    });
    assert!(counts.iter().all(|&count| count > 200), "{counts:?}");
}

#[test]
fn a_swept_point_hits_a_border_as_it_arrives_and_not_as_it_leaves() {
    let (point, step) = (Collider::point(), Vec2::new(5.0, 0.0));
    let hits_at = |x, wall: &Collider| {
        let [point, wall] = [(&point, x), (wall, 0.0)]
            .map(|(shape, x)| shape.world_shape(Vec2::new(x, 0.0).into()).unwrap());
        sweep(&point, step, &wall, Vec2::ZERO).map(|impact| impact.time)
    };
    let (thin, thick) = (
        Collider::segment(Vec2::NEG_Y, Vec2::Y),
        Collider::rectangle(2.0, 2.0),
    );
    assert_eq!([0.0, 5.0].map(|x| hits_at(x, &thin)), [Some(1.0), None]);
    assert_eq!(
        [-1.0, 4.0, 6.0].map(|x| hits_at(x, &thick)),
        [Some(1.0), Some(0.0), None]
    );
}

#[test]
fn a_swept_box_that_slides_along_a_floor_does_not_hit_it() {
    let (block, floor) = (Collider::rectangle(2.0, 2.0), Collider::rectangle(8.0, 2.0));
    let floor = floor.world_shape(Vec2::ZERO.into()).unwrap();
    let slides_at = |height| {
        let block = block.world_shape(Vec2::new(20.0, height).into()).unwrap();
        sweep(&block, Vec2::new(40.0, 0.0), &floor, Vec2::ZERO).is_some()
    };
    assert_eq!([2.0, 2.0_f32.next_down()].map(slides_at), [false, true]);
}

/// Whether `point` is in the box `start` at some time of its `travel`.
fn is_covered(point: DVec2, start: Rect, travel: Vec2, tolerance: f64) -> bool {
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for axis in 0..2 {
        let low = point[axis] - f64::from(start.max[axis]) - tolerance;
        let high = point[axis] - f64::from(start.min[axis]) + tolerance;
        let [a, b] = [low, high].map(|shift| shift / f64::from(travel[axis]));
        (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
    }
    enter <= leave
}

#[test]
fn the_box_and_the_spine_of_a_shape_cover_its_whole_path() {
    let mut spines = 0;
    for_each_pair(9, 6, |rng, pair @ Pair { a, .. }| {
        let motion = direction(rng) * [0.0, 0.0, 3.0, 200.0][rng.usize(..4)];
        let shape = a.world_shape();
        let (bounds, spine) = (swept_bounds(shape.bounds(), motion), shape.spine(motion));
        spines += usize::from(spine.is_some());

        let corners: Vec<_> = pair.a_region.corners().collect();
        for _ in 0..300 {
            let time = [0.0, 1.0, rng.f64()][rng.usize(..3)];
            let point = corners[rng.usize(..corners.len())] - motion.as_dvec2() * time;
            let is_in = |start, travel| is_covered(point, start, travel, pair.tolerance + 1e-9);
            assert!(is_in(bounds, Vec2::ZERO), "{point} {motion} {pair:?}");
            assert!(
                spine.is_none_or(|it| is_in(it.start, it.travel)),
                "{point} {motion} {pair:?}"
            );
        }
    });
    assert!(spines > 30, "{spines}");
}

#[test]
fn only_a_long_slanted_shape_has_a_spine_and_that_is_thin() {
    let width_of = |collider: Collider, angle| {
        let body = Body {
            collider,
            position: Vec2::ZERO,
            angle,
            scale: Vec2::ONE,
        };
        (body.world_shape().spine(Vec2::ZERO)).map(|spine| spine.start.width().round())
    };
    let wall = [(0.0, 0.0), (900.0, 900.0), (896.0, 904.0), (-4.0, 4.0)].map(Vec2::from);
    assert_eq!(width_of(Collider::capsule(4.0, 4000.0), 0.7), Some(8.0));
    assert!(
        width_of(Collider::convex_polygon(wall).unwrap(), 0.0).is_some_and(|width| width <= 9.0)
    );
    assert_eq!(width_of(Collider::capsule(4.0, 4000.0), 0.0), None);
    assert_eq!(width_of(Collider::capsule(2.0, 12.0), 0.7), None);
}
