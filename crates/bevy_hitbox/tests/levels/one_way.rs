//! Ledges that stop a body only from above.

use core::f32::consts::PI;

use crate::levels::*;

/// A floor at y = 0, and a ledge from (0, 16) to (48, 32): of cells, of one collider, and of several.
fn levels() -> [Game; 3] {
    let floor = || (Collider::rectangle(400.0, 16.0), at(0.0, -8.0));
    let with_ledges = |width: f32, centers: &[f32]| {
        let mut game = Game::of([floor()]);
        for &x in centers {
            game.add((
                Collider::rectangle(width, 16.0),
                at(x, 24.0),
                OneWayCollider::default(),
            ));
        }
        game.pass();
        game
    };
    [
        Game::of([
            floor(),
            (tiles(&["---", "..."], Vec2::splat(16.0)), default()),
        ]),
        with_ledges(48.0, &[24.0]),
        with_ledges(16.0, &[8.0, 24.0, 40.0]),
    ]
}

fn for_each_hero(check: impl Fn(&SpatialQuery, &Collider, f32)) {
    for mut game in levels() {
        for (hero, height) in heroes() {
            game.ask(|space| check(space, &hero, height));
        }
    }
}

#[test]
fn a_body_jumps_through_a_ledge_and_lands_only_if_it_cleared_it() {
    for_each_hero(|space, hero, height| {
        for (jump, ground) in [
            (12.0, 0.0),
            (24.0, 0.0),
            (30.0, 0.0),
            (33.0, 32.0),
            (60.0, 32.0),
        ] {
            for x in [16.0, 21.0] {
                let mut walker = Walker::platformer(hero, vec2(x, height));
                for _ in 0..10 {
                    let result = walker.step(space, Vec2::Y * jump / 10.0);
                    assert!(result.ceiling.is_none() && !result.crushed, "{result:?}");
                    assert_near(result.motion, Vec2::Y * jump / 10.0, 1e-3);
                }
                for _ in 0..40 {
                    walker.step(space, Vec2::NEG_Y * 2.0);
                }
                assert_near(walker.position, vec2(x, ground + height), 0.01);
            }
        }
    });
}

#[test]
fn a_body_passes_through_the_side_of_a_ledge() {
    for_each_hero(|space, hero, height| {
        for (feet, fall) in [(0.0, -0.5), (20.0, 0.0), (29.0, -0.01)] {
            let mut walker = Walker::platformer(hero, vec2(-20.0, feet + height));
            for _ in 0..45 {
                assert_eq!(walker.step(space, vec2(2.0, fall)).wall, None);
            }
            let feet = (feet + 45.0 * fall).max(0.0);
            assert_near(walker.position, vec2(70.0, feet + height), 0.01);
        }
    });
}

#[test]
fn a_body_walks_along_a_ledge_until_it_drops_through() {
    for_each_hero(|space, hero, height| {
        let mut walker = Walker::platformer(hero, vec2(2.0, 500.0));
        walker.step(space, Vec2::NEG_Y * 1000.0);
        for _ in 0..40 {
            assert!(walker.step(space, vec2(1.0, -0.5)).floor.is_some());
        }
        assert_near(walker.position, vec2(42.0, 32.0 + height), 0.01);
        walker.settings.drop_through = true;
        assert_eq!(walker.step(space, Vec2::NEG_Y * 2.0).floor, None);
        walker.settings.drop_through = false;
        walker.step(space, Vec2::NEG_Y * 100.0);
        assert_near(walker.position, vec2(42.0, height), 0.01);
    });
}

#[test]
fn all_but_the_mover_see_a_ledge_as_usual() {
    for_each_hero(|space, hero, height| {
        let ray = space.cast_ray(vec2(20.0, 1.0), Vec2::Y, FAR, ALL).unwrap();
        assert_eq!((ray.distance, ray.normal), (15.0, Vec2::NEG_Y));
        let cast = space.cast_shape(hero, vec2(-20.0, 13.0 + height), Vec2::X, FAR, ALL);
        assert!((cast.unwrap().distance - 14.0).abs() < 1e-3);
        assert_ne!(space.overlapping(hero, vec2(20.0, 24.0), ALL).len(), 0);
    });
}

#[test]
fn the_solid_side_turns_and_mirrors_with_the_collider() {
    let mirrored = Transform::from_scale(vec3(1.0, -1.0, 1.0));
    let poses = [PI / 2.0, PI, 0.4]
        .map(|angle| (turned(Vec2::ZERO, angle), Vec2::from_angle(angle).perp()));
    for (pose, side) in poses.into_iter().chain([(mirrored, Vec2::NEG_Y)]) {
        let cells = tiles(&["---"], vec2(16.0, 4.0)).with_offset(vec2(-24.0, -2.0));
        for (gate, is_marked) in [(cells, false), (Collider::rectangle(48.0, 4.0), true)] {
            let mut game = Game::of([]);
            game.spawn((gate, pose))
                .insert_if(OneWayCollider::default(), is_marked);
            game.pass();
            for (start, end) in [(20.0_f32, 8.0), (-20.0, 20.0)] {
                let mut walker = Walker::top_down(&Collider::circle(6.0), side * start);
                game.ask(|space| walker.step(space, side * start * -2.0));
                assert_near(walker.position, side * end, 0.01);
            }
        }
    }
}
