//! Kerbs, slopes, hollows and steps, and what counts as the floor.

use crate::contact::*;

const GRAVITY: f32 = -0.5;

/// The level in every form, as drawn and mirrored, with the sign that x has in it.
fn both_ways(drawing: &Drawing) -> impl Iterator<Item = (Game, f32)> {
    [1.0, -1.0].into_iter().flat_map(|sign| {
        let levels = drawing.levels(Transform::from_scale(vec3(sign, 1.0, 1.0)));
        levels.map(move |game| (game, sign))
    })
}

/// A hero who has dropped onto the floor below `x`.
fn dropped(space: &SpatialQuery, hero: &Collider, x: f32) -> (Walker, CastHit) {
    let mut walker = Walker::platformer(hero, vec2(x, 200.0));
    let floor = walker.step(space, Vec2::NEG_Y * 300.0).floor;
    (walker, floor.expect("there is a floor below"))
}

#[test]
fn a_body_that_walks_off_a_kerb_lower_than_snap_stays_on_the_floor() {
    for kerb in [2.0, 4.0, 7.0] {
        for (mut game, sign) in both_ways(&Drawing::new(&["##...", "#####"], vec2(16.0, kerb))) {
            for ((hero, height), speed) in each_with(heroes(), [0.5, 1.0, 3.0]) {
                game.ask(|space| {
                    let (mut walker, _) = dropped(space, &hero, sign * 28.0);
                    walker.settings.snap = 8.0;
                    for _ in 0..(21.0 / speed) as usize {
                        let result = walker.step(space, vec2(sign * speed, GRAVITY));
                        let stands = result.floor.is_some() && walker.is_clear(space);
                        assert!(stands, "off {kerb} at {speed}: {walker:?} {result:?}");
                    }
                    let has_passed = walker.position.x * sign > 40.0;
                    let is_down = (walker.position.y - height - kerb).abs() < 0.01;
                    assert!(has_passed && is_down, "off {kerb} at {speed}: {walker:?}");
                });
            }
        }
    }
}

#[test]
fn a_body_walks_up_and_down_a_slope_at_the_same_speed() {
    let rows = ["..../", ".../#", "../##", "./###", "/####", "#####"];
    for rise in [16.0, 8.0, 3.0] {
        let along = vec2(16.0, rise).normalize();
        for (mut game, sign) in both_ways(&Drawing::new(&rows, vec2(16.0, rise))) {
            for ((hero, _), (speed, fall)) in
                each_with(heroes(), [(4.0, GRAVITY), (4.0, 0.0), (0.7, -3.0)])
            {
                game.ask(|space| {
                    let (mut walker, _) = dropped(space, &hero, sign * 30.0);
                    for way in [[1.0; 5], [-1.0; 5]].concat() {
                        let result = walker.step(space, vec2(sign * way * speed, fall));
                        let expected = along * vec2(sign, 1.0) * way * speed;
                        let is_right =
                            result.motion.abs_diff_eq(expected, 0.01) && result.floor.is_some();
                        assert!(is_right, "not {expected}: {walker:?} {result:?}");
                    }
                });
            }
        }
    }
}

#[test]
fn a_body_that_rests_between_two_steep_slopes_has_a_floor_to_jump_from() {
    // A V, and a slope that ends at an upright wall.
    for (rows, degrees) in each_with([["L/", "##"], ["L#", "##"]], [50.0_f32, 60.0, 75.0]) {
        let hollow = Drawing::new(&rows, vec2(32.0, 32.0 * degrees.to_radians().tan()));
        let top = 2.0 * hollow.cell.y;
        for (mut game, sign) in both_ways(&hollow) {
            for (hero, height) in heroes() {
                game.ask(|space| {
                    let mut walker = Walker::platformer(&hero, vec2(sign * 22.0, top + height));
                    (0..30).for_each(|_| _ = walker.step(space, Vec2::NEG_Y * 10.0));
                    for _ in 0..3 {
                        let result = walker.step(space, Vec2::Y * GRAVITY);
                        let rests = result.motion.length() < 1e-3
                            && result.clip(Vec2::NEG_Y).length() < 1e-3;
                        assert!(
                            rests && result.floor.is_some(),
                            "{rows:?} of {degrees}°: {walker:?} {result:?}"
                        );
                    }
                    let jump = walker.step(space, Vec2::Y * 5.0);
                    assert_near(jump.motion, Vec2::Y * 5.0, 1e-3);
                    assert_eq!(jump.floor, None);
                });
            }
        }
    }
}

#[test]
fn the_floor_is_the_cell_that_bears_most_of_the_body() {
    let cell = |index: u8| {
        Collider::rectangle(16.0, 16.0).with_offset(vec2(f32::from(index) * 16.0 + 8.0, 8.0))
    };
    let levels = [
        vec![tiles(&["####"], CELL)],
        vec![tiles(&["----"], CELL)],
        vec![tools::drawing::compound((0..4).map(cell))],
        (0..4).map(cell).collect(),
    ];
    for colliders in levels {
        let mut game = Game::of([]);
        let entities: Vec<_> = colliders.into_iter().map(|it| game.add(it)).collect();
        game.pass();
        // A cell is a part of the one collider, or a collider of one part.
        let cell_of = |floor: CastHit| {
            floor.part + entities.iter().position(|&it| it == floor.entity).unwrap() as u32
        };
        for ((hero, _), off_seam) in each_with(heroes(), [-5.5, -2.0, -0.5, 0.5, 2.0, 5.5]) {
            game.ask(|space| {
                let expected = if off_seam < 0.0 { 1 } else { 2 };
                let (_, landed) = dropped(space, &hero, 32.0 + off_seam);
                assert_eq!(
                    cell_of(landed),
                    expected,
                    "{hero:?} landed {off_seam} off the seam"
                );
                for run in [-3.0, 0.0, 3.0] {
                    let (mut walker, _) = dropped(space, &hero, 32.0 + off_seam - run);
                    let floor = walker.step(space, vec2(run, GRAVITY)).floor;
                    assert_eq!(
                        floor.map(cell_of),
                        Some(expected),
                        "after {run}: {walker:?}"
                    );
                }
            });
        }
    }
}

#[test]
fn an_infinite_step_height_climbs_as_any_large_one_does() {
    let open = ["......##", "......##", "...#####", "########"];
    let roofed = [
        "########", "#.......", "#.......", "#.....##", "#.....##", "#..#####", "########",
    ];
    for rows in [&open[..], &roofed] {
        for (mut game, sign) in both_ways(&Drawing::new(rows, CELL)) {
            for ((hero, height), step_height) in each_with(heroes(), [100.0, 1e9, f32::MAX, FAR]) {
                let mut walker = Walker::platformer(&hero, vec2(sign * 30.0, 16.0 + height));
                walker.settings.step_height = step_height;
                game.ask(|space| {
                    (0..28).for_each(|_| _ = walker.step(space, vec2(sign * 3.0, GRAVITY)))
                });
                let is_on_top = (walker.position.y - 64.0 - height).abs() < 0.01;
                assert!(is_on_top && walker.position.x * sign > 96.0, "{walker:?}");
            }
        }
    }
}
