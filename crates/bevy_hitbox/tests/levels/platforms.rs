//! Riding a platform, and being pressed by one.

use crate::levels::*;

fn shift(game: &mut Game, platform: Entity, motion: Vec2) {
    game.transform(platform).translation += motion.extend(0.0);
    game.refresh();
}

#[test]
fn a_body_rides_a_platform_with_no_gap() {
    let motions = [
        (0.0, 1.7),
        (0.0, -3.1),
        (2.3, 0.0),
        (-1.1, 0.9),
        (4.0, -6.0),
        (0.0, 5.0),
    ];
    for (hero, height) in heroes() {
        for (motion, kind) in motions
            .iter()
            .flat_map(|&it| (0..3).map(move |kind| (Vec2::from(it), kind)))
        {
            let mut game = Game::of([]);
            let platform = game
                .spawn(Collider::rectangle(64.0, 8.0))
                .insert_if(StaticCollider, kind == 1)
                .insert_if(OneWayCollider::default(), kind == 2)
                .id();
            game.pass();
            let mut walker = Walker::platformer(&hero, vec2(5.0, 30.0));
            let mut floor = game
                .ask(|space| walker.step(space, Vec2::NEG_Y * 50.0))
                .floor;
            for tick in 0..40 {
                assert_eq!(
                    floor.map(|floor| floor.entity),
                    Some(platform),
                    "{motion} {kind} {tick}"
                );
                shift(&mut game, platform, motion);
                floor = game.ask(|space| {
                    assert!(!walker.step(space, motion).crushed);
                    walker.step(space, Vec2::NEG_Y * 0.5).floor
                });
                game.pass();
                let seat = game.transform(platform).translation.xy() + vec2(5.0, 4.0 + height);
                assert!(
                    walker.position.abs_diff_eq(seat, 0.01),
                    "{motion} {kind} {tick}: {walker:?} for {seat}"
                );
            }
        }
    }
}

#[test]
fn a_body_that_is_pressed_against_a_wall_is_crushed_on_its_own_side() {
    let walls = [
        Collider::segment(vec2(0.0, -96.0), vec2(0.0, 96.0)),
        Collider::rectangle(1.0, 192.0).with_offset(Vec2::X * 0.5),
        tiles(&["#"; 48], Vec2::splat(4.0)).with_offset(Vec2::NEG_Y * 96.0),
        polygon(&[
            (0.0, -96.0),
            (2.0, -96.0),
            (1.0, 0.0),
            (2.0, 96.0),
            (0.0, 96.0),
        ]),
    ];
    for (wall, speed) in walls
        .iter()
        .flat_map(|wall| [0.7, 3.0].map(|speed| (wall, speed)))
    {
        for ((hero, _), new) in heroes()
            .iter()
            .flat_map(|hero| [Walker::top_down, Walker::platformer].map(|new| (hero, new)))
        {
            let mut game = Game::of([(wall.clone(), default())]);
            let press = Collider::rectangle(60.0, 192.0).with_offset(Vec2::NEG_X * 30.0);
            let press = game.add((press, at(-30.0, 0.0)));
            let mut walker = new(hero, vec2(-20.0, 1.0));
            let mut face = -30.0;
            while face + speed < 0.0 {
                shift(&mut game, press, Vec2::X * speed);
                face = game.transform(press).translation.x;
                let (result, is_clear) =
                    game.ask(|space| (walker.step(space, Vec2::ZERO), walker.is_clear(space)));
                let is_right = result.crushed == (face > -12.0) && is_clear != result.crushed;
                let stays = walker.position.x < 0.0 && (walker.position.y - 1.0).abs() < 0.01;
                assert!(
                    is_right && stays,
                    "pressed to {face} on {wall:?}: {walker:?} {result:?}"
                );
            }
        }
    }
}
