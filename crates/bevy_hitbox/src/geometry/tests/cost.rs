//! What a query costs follows the parts near it, counted in steps.

use core::f32::consts::TAU;

use bevy::math::{Affine2, Mat2, UVec2, Vec2, uvec2, vec2};

use super::WorldShape;
use crate::geometry::cast::sweep::sweep;
use crate::geometry::turning::sweep::sweep_turning;
use crate::geometry::turning::{Motion, Turn};
use crate::work::steps_of;
use crate::{Collider, HitTile, HitTileMap};

/// So many points around the origin, every other one `dent` nearer to it.
fn ring(corners: usize, radius: f32, dent: f32) -> impl Iterator<Item = Vec2> {
    (0..corners).map(move |number| {
        Vec2::from_angle(TAU * number as f32 / corners as f32)
            * (radius - dent * (number % 2) as f32)
    })
}

fn posed(collider: &Collider, position: Vec2) -> WorldShape<'_> {
    collider.world_shape(position.into()).unwrap()
}

fn rock(side: u32) -> Collider {
    let mut map = HitTileMap::new(UVec2::splat(side), Vec2::splat(16.0));
    for part in 0..side * side {
        map.set(uvec2(part % side, part / side), HitTile::Solid);
    }
    Collider::tiles(map)
}

#[track_caller]
fn assert_at_most(times: u64, [small, large]: [u64; 2]) {
    assert!(small > 0 && large <= times * small, "{small}, then {large}");
}

#[test]
fn a_sweep_of_outlines_that_overlap_costs_a_few_overlap_tests() {
    let gear = Collider::polygon(ring(100, 32.0, 6.0)).unwrap();
    let mut steps = [0; 2];
    for place in ring(50, 60.0, 40.0) {
        let (a, b) = (posed(&gear, place), posed(&gear, Vec2::ZERO));
        let (swept, impact) = steps_of(|| sweep(&a, vec2(2.0, 0.0), &b, Vec2::ZERO));
        assert!(impact.is_some() || !gear.overlaps(place, &gear, Vec2::ZERO));
        steps = [steps[0] + 200, steps[1] + swept];
    }
    // Beside a look at each edge of both.
    assert_at_most(15, steps);
}

#[test]
fn a_bullet_in_rock_costs_the_same_in_any_map() {
    let bullet = Collider::circle(2.0);
    let steps = [64, 1024].map(|side| {
        let (rock, middle) = (rock(side), Vec2::splat(8.0 * side as f32 + 1.0));
        let (a, b) = (posed(&bullet, middle), posed(&rock, Vec2::ZERO));
        let (steps, impact) = steps_of(|| sweep(&a, vec2(5.0, 3.0), &b, Vec2::ZERO));
        assert_eq!(impact.unwrap().time, 0.0);
        steps
    });
    assert_at_most(1, steps);
}

#[test]
fn a_contact_of_polygons_is_near_linear_in_their_corners() {
    let steps = [320, 3200].map(|corners| {
        let gear = Collider::polygon(ring(corners, 100.0, 1000.0 / corners as f32)).unwrap();
        let (steps, contact) = steps_of(|| gear.contact(vec2(150.0, 7.0), &gear, Vec2::ZERO));
        assert!((40.0..50.0).contains(&contact.unwrap().depth));
        steps
    });
    assert_at_most(15, steps);
}

#[test]
fn a_round_ellipse_on_a_circle_costs_no_more_than_beside_it() {
    let (ellipse, circle) = (Collider::ellipse(5.0, 5.0), Collider::circle(5.0));
    let steps = [1.0, 0.0].map(|apart| {
        let (steps, contact) = steps_of(|| ellipse.contact(vec2(apart, 0.0), &circle, Vec2::ZERO));
        assert!((contact.unwrap().depth - (10.0 - apart)).abs() < 1e-4);
        steps
    });
    assert_at_most(2, steps);
}

#[test]
fn a_wheel_that_turns_in_its_housing_is_near_linear_in_its_corners() {
    let steps = [100, 1000].map(|corners| {
        let wheel = Collider::polygon(ring(corners, 100.0, 1.0)).unwrap();
        let hole = Vec::from_iter(ring(corners, 106.0, 1.0));
        let housing = Collider::polygon_with_holes(ring(4, 300.0, 0.0), [hole]).unwrap();
        let [wheel, housing] = [&wheel, &housing].map(|it| posed(it, Vec2::ZERO));
        let turn = Turn::between([Mat2::from_angle(-0.3), Mat2::IDENTITY], Vec2::ZERO, &wheel);
        let motion = Motion {
            turn: Some(turn.unwrap().0),
            ..Motion::STILL
        };
        let (steps, impact) =
            steps_of(|| sweep_turning((&wheel, motion), (&housing, Motion::STILL)));
        assert_eq!(impact, None);
        steps
    });
    assert_at_most(15, steps);
}

#[test]
fn polylines_side_by_side_are_near_linear_in_their_points() {
    let steps = [400, 4000].map(|points| {
        let wave = Collider::polyline(0.1, (0..points).map(|x| vec2(x as f32, (x % 8) as f32)));
        let (steps, overlaps) = steps_of(|| wave.overlaps(vec2(0.0, 7.1), &wave, vec2(4.0, 0.0)));
        assert!(!overlaps);
        steps
    });
    assert_at_most(15, steps);
}

#[test]
fn a_short_ray_looks_at_no_cell_that_it_does_not_cross() {
    let mut rock = rock(64);
    rock.tiles_mut().unwrap().set(uvec2(9, 9), HitTile::Empty);
    let cast =
        |length| steps_of(|| rock.cast_ray(Vec2::ZERO, Vec2::splat(152.0), vec2(1.0, 0.3), length));
    // The ray itself is a part.
    assert_eq!(cast(7.0), (1, None));
    let (steps, hit) = cast(f32::INFINITY);
    assert!(steps <= 4 && hit.unwrap().part == 9 * 64 + 10, "{steps}");
}

#[test]
fn an_outline_with_nothing_near_gets_no_tree() {
    let laser = Collider::polyline(1.0, ring(128, 100.0, 0.0));
    let prepared = super::PreparedOutline::of(laser.shape().outline()).unwrap();
    let outline = prepared.outline();
    let swap = |_| Ok::<_, super::InvalidShape>(super::Shared::Outline(outline));
    let pose = Affine2::from_angle(0.3);
    let (shape, bounds) = WorldShape::new(laser.shape(), Vec2::ZERO, &pose, swap).unwrap();
    assert!(bounds.width() >= 199.0 && shape.spine(Vec2::ZERO).is_none());
    assert!(!prepared.has_tree());
    assert!(outline.links().bounds().is_some() && prepared.has_tree());
}
