//! A body that is pushed along a wall always gets on, whatever the wall is made of.

use core::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

use crate::levels::models::maps::{cells, center_of, shape_of};
use crate::levels::models::rooms::{Setting, any_body};
use crate::levels::*;

const LENGTH: usize = 40;

/// The ways to build a wall of `LENGTH` tiles whose face runs along x from the origin, and looks up.
fn walls(unit: f32) -> Vec<(&'static str, Vec<(Collider, Transform)>)> {
    let (size, length) = (Vec2::splat(unit), LENGTH as f32 * unit);
    let sunk = |shape: Collider| vec![(shape, at(0.0, -unit))];
    let separate = |rows: &[String], size: Vec2, pose: Transform| {
        let place = |cell| pose * turned(center_of(cell, size), 0.0);
        let tile = |(cell, sign)| (shape_of(sign, size), place(cell));
        cells(rows).map(tile).collect()
    };
    let row = ["#".repeat(LENGTH)];
    let ramp_row = |y: usize| format!("{:.<LENGTH$}", ".".repeat(y) + &"/##"[..3.min(LENGTH - y)]);
    let ramp: Vec<_> = (0..LENGTH).rev().map(ramp_row).collect();
    let (ramp_size, laid_flat) = (size * FRAC_1_SQRT_2, turned(Vec2::ZERO, -FRAC_PI_4));
    // Drawn at a slant, so that rounding takes the points a little out of line.
    let face = (0..=LENGTH).map(|x| vec2(x as f32 * unit, 0.0));
    let outline = face.chain([vec2(length / 2.0, -length)]);
    let slanted = Collider::polygon(outline.map(|point| Rot2::radians(0.3) * point));
    let links = (0..=LENGTH).map(|x| vec2(x as f32 * unit, 0.0));
    let slab = Collider::rectangle(length, unit).with_offset(vec2(length, unit) / 2.0);
    vec![
        ("a slab", sunk(slab)),
        (
            "a segment",
            sunk(Collider::segment(vec2(0.0, unit), vec2(length, unit))),
        ),
        (
            "a polyline",
            vec![(Collider::polyline(0.0, links), default())],
        ),
        (
            "a polygon",
            vec![(slanted.unwrap(), turned(Vec2::ZERO, -0.3))],
        ),
        ("a map", sunk(tiles(&row, size))),
        ("tiles", separate(&row, size, at(0.0, -unit))),
        (
            "a map of slopes",
            vec![(tiles(&ramp, ramp_size), laid_flat)],
        ),
        ("slopes", separate(&ramp, ramp_size, laid_flat)),
    ]
}

/// Calls `check` with a body that has landed on the middle of each wall, and the way along the wall.
fn for_each_wall(
    seed: u64,
    angles: &[f32],
    check: impl Fn(&mut Rng, &SpatialQuery, Setting, Walker, Vec2),
) {
    let rng = &mut Rng::with_seed(seed);
    for (setting, &angle) in Setting::ALL
        .iter()
        .flat_map(|&it| angles.iter().map(move |a| (it, a)))
    {
        let (pose, along) = (turned(setting.origin, angle), Vec2::from_angle(angle));
        for (name, wall) in walls(setting.unit) {
            println!("{name} turned by {angle} in {setting:?}");
            let placed = wall.into_iter().map(|(shape, own)| (shape, pose * own));
            Game::of(placed).ask(|space| {
                for _ in 0..6 {
                    let above = along.rotate(vec2(between(rng, 18.0, 22.0), 2.0)) * setting.unit;
                    let (shape, _) = any_body(rng, setting.unit);
                    let mut walker = Walker::top_down(&shape, setting.origin + above);
                    let landing = walker.step(space, along.perp() * -3.0 * setting.unit);
                    assert!(landing.wall.is_some(), "{walker:?} {landing:?}");
                    check(rng, space, setting, walker, along);
                }
            });
        }
    }
}

#[test]
fn from_above_it_keeps_all_of_its_motion_along_the_wall() {
    let angles = [0.0, FRAC_PI_4, 2.0 * FRAC_PI_4, 0.122, 2.5, -1.9];
    for_each_wall(1, &angles, |rng, space, setting, mut walker, along| {
        let speed = between(rng, 0.1, 0.4) * [setting.unit, -setting.unit][rng.usize(..2)];
        let pressure = [0.0, 0.01, 0.3, 1.0, 3.0][rng.usize(..5)] * speed.abs();
        let motion = along.rotate(vec2(speed, -pressure));
        for _ in 0..40 {
            let (start, result) = (walker.position, walker.step(space, motion));
            let error = (walker.position - start).distance(along * speed);
            let is_right = error <= 0.02 * speed.abs() + setting.rounding(40.0);
            assert!(
                is_right && walker.is_clear(space),
                "from {start} by {motion}: {walker:?} {result:?}"
            );
        }
    });
}

#[test]
fn on_a_floor_it_keeps_its_speed_and_its_footing() {
    let angles = [0.0, FRAC_PI_4, -FRAC_PI_4, 0.122, -0.5];
    for_each_wall(2, &angles, |rng, space, setting, mut walker, along| {
        walker.settings = SlideSettings::platformer();
        let speed = between(rng, 0.1, 0.3) * [setting.unit, -setting.unit][rng.usize(..2)];
        let motion = vec2(speed, -[0.0, 0.03, 0.5][rng.usize(..3)] * setting.unit);
        for _ in 0..35 {
            let (start, result) = (walker.position, walker.step(space, motion));
            let progress = (walker.position - start).dot(along) * speed.signum();
            let gets_on = progress >= 0.98 * speed.abs() - setting.rounding(40.0);
            let is_right = gets_on && result.floor.is_some() && result.wall.is_none();
            assert!(
                is_right && walker.is_clear(space),
                "from {start} by {motion}: {walker:?} {result:?}"
            );
        }
    });
}

#[test]
fn a_circle_slides_along_a_long_turned_wall() {
    let wall = (
        Collider::rectangle(4000.0, 20.0),
        turned(Vec2::ZERO, 7_f32.to_radians()),
    );
    let mut walker = Walker::top_down(&Collider::circle(8.0), vec2(-992.35767, -103.71103));
    let result = Game::of([wall]).ask(|space| walker.step(space, vec2(3.203786, -9.681723)));
    assert_near(
        result.motion,
        Vec2::from_angle(7_f32.to_radians()) * 2.0,
        0.01,
    );
}

#[test]
fn a_circle_walks_along_a_diagonal_of_slopes() {
    let rows: Vec<_> = (0..30)
        .map(|y| ".".repeat(29 - y) + "/" + &"#".repeat(y))
        .collect();
    let rows: Vec<_> = rows.iter().map(String::as_str).collect();
    let rng = &mut Rng::with_seed(3);
    for mut game in models::maps::in_each_form(&rows) {
        game.ask(|space| {
            for _ in 0..20 {
                let speed = between(rng, 1.0, 4.0);
                let mut walker = Walker::top_down(&Collider::circle(6.0), vec2(10.0, 30.0));
                walker.step(space, Vec2::X * 20.0);
                for _ in 0..200 {
                    let moved = walker.step(space, Vec2::X * speed).motion;
                    assert_near(moved, Vec2::splat(speed / 2.0), 0.01);
                }
            }
        });
    }
}

#[test]
fn a_body_fits_a_corridor_of_its_own_width() {
    for mut game in models::maps::in_each_form(&["########", "........", "########"]) {
        for shape in [Collider::rectangle(16.0, 16.0), Collider::circle(8.0)] {
            let mut walker = Walker::top_down(&shape, vec2(8.0, 24.0));
            for y in [0.0, 1.0, -3.0, 0.01].repeat(8) {
                let result = game.ask(|space| walker.step(space, vec2(3.0, y)));
                assert!(!result.crushed);
                assert_near(result.motion, vec2(3.0, 0.0), 1e-3);
            }
        }
    }
}
