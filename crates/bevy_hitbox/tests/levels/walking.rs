//! Slopes, crests, corners and stairs.

use crate::levels::models::maps::in_each_form;
use crate::levels::*;

const GRAVITY: f32 = -0.5;

/// A platformer's hero who has dropped onto the floor below `x`.
fn standing(space: &SpatialQuery, hero: &Collider, x: f32) -> Walker {
    let mut walker = Walker::platformer(hero, vec2(x, 200.0));
    assert!(walker.step(space, Vec2::NEG_Y * 300.0).floor.is_some());
    assert_eq!(walker.position.x, x, "it slid on landing");
    walker
}

#[test]
fn a_body_stays_on_the_floor_over_crests_and_down_slopes() {
    let rows = [
        "...../L......../##L.......",
        "..../##L....ab#####L......",
        ".../####L./#########L.....",
        "##########################",
    ];
    let hills = [
        (0, 16),
        (48, 16),
        (96, 64),
        (144, 16),
        (160, 16),
        (240, 56),
        (280, 56),
        (330, 16),
        (416, 16),
    ];
    let outline = hills.into_iter().chain([(416, 0), (0, 0)]);
    let outline: Vec<_> = outline.map(|(x, y)| (x as f32, y as f32)).collect();
    for mut game in in_each_form(&rows).chain([Game::of([(polygon(&outline), default())])]) {
        for (hero, _) in heroes() {
            for speed in [0.7, 2.0, 4.0, 9.0, -1.0, -3.3, -8.0] {
                game.ask(|space| {
                    let mut walker = standing(space, &hero, if speed > 0.0 { 16.0 } else { 400.0 });
                    while (16.0..=400.0).contains(&walker.position.x) {
                        let result = walker.step(space, vec2(speed, GRAVITY));
                        let gets_on = result.motion.x / speed > 0.69;
                        let is_right = gets_on && result.floor.is_some() && walker.is_clear(space);
                        assert!(is_right, "at {speed}: {walker:?} {result:?}");
                    }
                });
            }
        }
    }
}

#[test]
fn a_body_that_stands_on_a_slope_does_not_slide() {
    for mut game in in_each_form(&["../", "./#", "/##"]) {
        for (hero, _) in heroes() {
            game.ask(|space| {
                let mut walker = standing(space, &hero, 20.0);
                let start = walker.position;
                for _ in 0..500 {
                    assert!(walker.step(space, Vec2::Y * GRAVITY).floor.is_some());
                }
                assert_near(walker.position, start, 1e-3);
            });
        }
    }
}

#[test]
fn a_slope_that_is_too_steep_is_a_wall() {
    let ground = polygon(&[
        (-99.0, 0.0),
        (50.0, 0.0),
        (100.0, 90.0),
        (100.0, -9.0),
        (-99.0, -9.0),
    ]);
    Game::of([(ground, default())]).ask(|space| {
        for (hero, height) in heroes() {
            let mut walker = standing(space, &hero, 0.0);
            let last = (0..60)
                .map(|_| walker.step(space, vec2(3.0, GRAVITY)))
                .last()
                .unwrap();
            assert!(last.wall.is_some() && last.floor.is_some(), "{last:?}");
            assert!((walker.position.y - height).abs() < 0.01, "{walker:?}");

            let mut walker = Walker::platformer(&hero, vec2(80.0, 100.0));
            for _ in 0..60 {
                walker.step(space, Vec2::NEG_Y * 4.0);
            }
            assert!((walker.position.y - height).abs() < 0.01, "{walker:?}");
        }
    });
}

#[test]
fn a_body_comes_to_rest_in_an_acute_corner() {
    let rng = &mut Rng::with_seed(1);
    for round in 0..120 {
        // The corner is at the origin, and opens against `inward`.
        let half_angle = between(rng, 0.05, 0.7);
        let heading = [half_angle, -half_angle, -1.57, between(rng, -3.0, 3.0)][round % 4];
        let inward = Vec2::from_angle(heading);
        let ends = [-1.0, 1.0].map(|side| Vec2::from_angle(heading + side * half_angle) * -500.0);
        let walls = match round % 3 {
            0 => vec![Collider::polygon([ends[0], Vec2::ZERO, ends[1], inward * 99.0]).unwrap()],
            _ => ends.map(|end| Collider::segment(Vec2::ZERO, end)).to_vec(),
        };
        Game::of(walls.into_iter().map(|wall| (wall, default()))).ask(|space| {
            for ((hero, _), new) in heroes()
                .iter()
                .flat_map(|hero| [Walker::top_down, Walker::platformer].map(|new| (hero, new)))
            {
                let mut walker = new(hero, inward * -300.0);
                // It would slide down such a side, and out of the corner.
                let is_steep = |end: &Vec2| -end.y > end.x.abs();
                if walker.settings.up == Vec2::Y && ends.iter().any(is_steep) {
                    continue;
                }
                let motion = Vec2::from_angle(heading + between(rng, -0.5, 0.5)) * 6.0;
                for _ in 0..300 {
                    walker.step(space, motion);
                }
                let rest = walker.position;
                for _ in 0..10 {
                    let result = walker.step(space, motion);
                    let is_still = walker.position.distance(rest) < 1e-3 && !result.crushed;
                    assert!(
                        is_still && walker.is_clear(space),
                        "{ends:?} {motion} {rest} {walker:?} {result:?}"
                    );
                }
            }
        });
    }
}

#[test]
fn a_body_climbs_only_steps_that_are_lower_than_step_height() {
    for mut game in in_each_form(&["......._####", "...._#######", "############"]) {
        for (hero, height) in heroes() {
            for (step_height, speed) in
                [(8.5, 0.5), (8.5, 2.0), (12.0, 7.0), (0.0, 2.0), (5.0, 2.0)]
            {
                game.ask(|space| {
                    let mut walker = standing(space, &hero, 10.0);
                    walker.settings.step_height = step_height;
                    for _ in 0..(250.0 / speed) as usize {
                        if walker.position.x < 170.0 {
                            let result = walker.step(space, vec2(speed, GRAVITY));
                            assert!(
                                result.floor.is_some() && walker.is_clear(space),
                                "{walker:?} {result:?}"
                            );
                        }
                    }
                    let ground = if step_height > 8.0 { 48.0 } else { 16.0 };
                    assert!(
                        (walker.position.y - height - ground).abs() < 0.01,
                        "at {speed}: {walker:?}"
                    );
                });
            }
        }
    }
}

#[test]
fn a_body_does_not_step_up_into_a_gap_that_is_too_low() {
    for mut game in in_each_form(&["..##", "....", ".._.", "####"]) {
        game.ask(|space| {
            let mut walker = standing(space, &Collider::rectangle(12.0, 26.0), 10.0);
            walker.settings.step_height = 10.0;
            for _ in 0..30 {
                walker.step(space, vec2(2.0, GRAVITY));
            }
            assert_near(walker.position, vec2(26.0, 29.0), 0.01);
        });
    }
}

#[test]
fn a_body_snaps_down_only_as_far_as_snap_and_not_in_a_jump() {
    for mut game in in_each_form(&["__..", "####"]) {
        for (snap, rise, lands) in [(8.5, 0.0, true), (4.0, 0.0, false), (8.5, 0.1, false)] {
            game.ask(|space| {
                let mut walker = standing(space, &heroes()[0].0, 37.0);
                walker.settings.snap = snap;
                let result = walker.step(space, vec2(2.0, rise));
                assert_eq!(result.floor.is_some(), lands, "{walker:?} {result:?}");
                assert_near(
                    result.motion,
                    vec2(2.0, if lands { -8.0 } else { rise }),
                    0.01,
                );
            });
        }
    }
}

#[test]
fn each_surface_is_named_and_takes_its_part_of_the_velocity() {
    for mut game in in_each_form(&["####", "...#", "...#", "####"]) {
        game.ask(|space| {
            let start = Walker::platformer(&heroes()[0].0, vec2(20.0, 32.0));
            let normals = |result: &SlideResult| {
                [result.floor, result.wall, result.ceiling].map(|hit| hit.map(|hit| hit.normal))
            };
            let jump = start.clone().step(space, vec2(2.0, 9.0));
            assert_eq!(normals(&jump), [None, None, Some(Vec2::NEG_Y)]);
            assert_near(jump.clip(vec2(120.0, 540.0)), vec2(120.0, 0.0), 1e-3);
            let dive = start.clone().step(space, vec2(40.0, -20.0));
            assert_eq!(normals(&dive), [Some(Vec2::Y), Some(Vec2::NEG_X), None]);
            assert_near(dive.clip(vec2(4.0, -2.0)), Vec2::ZERO, 1e-3);
            assert_near(dive.clip(vec2(-4.0, 2.0)), vec2(-4.0, 2.0), 1e-3);
            let from_above =
                Walker::top_down(&start.shape, start.position).step(space, Vec2::NEG_Y * 9.0);
            assert_eq!(normals(&from_above), [None, Some(Vec2::Y), None]);
        });
    }
}

#[test]
fn a_body_that_starts_in_the_floor_comes_out_at_the_top() {
    for mut game in in_each_form(&["######", "######"]) {
        for (hero, height) in heroes() {
            for x in [32.0, 37.0, 41.5, 48.0] {
                let mut walker = Walker::platformer(&hero, vec2(x, 32.0 + height - 3.0));
                assert!(!game.ask(|space| walker.step(space, Vec2::ZERO)).crushed);
                assert_near(walker.position, vec2(x, 32.0 + height), 0.01);
            }
        }
    }
}
