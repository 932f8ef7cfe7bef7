//! Swept colliders, and their impacts.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;

/// A swept ball of radius 1 that is told of everything, and of which nothing is told.
fn shot(game: &mut Game, x: f32, y: f32) -> Entity {
    let layers = HitLayers::new(0, u32::MAX);
    game.add((Collider::circle(1.0), Swept::default(), layers, at(x, y)))
}

fn wall(game: &mut Game, x: f32) -> Entity {
    game.add((Collider::rectangle(2.0, 100.0), at(x, 0.0)))
}

#[track_caller]
fn assert_impact(impact: Option<Impact>, time: f32, point: Vec2, normal: Vec2) {
    let impact = impact.expect("an impact");
    let is_close = (impact.time - time).abs() < 1e-4
        && impact.point.abs_diff_eq(point, 1e-3)
        && impact.normal.abs_diff_eq(normal, 1e-4);
    assert!(is_close, "{impact:?} is not at {time}, {point}, {normal}");
}

#[test]
fn a_fast_bullet_hits_a_thin_wall_once_with_time_and_point() {
    for mut game in Game::in_each_schedule() {
        let (bullet, wall) = (shot(&mut game, -52.0, 7.0), wall(&mut game, 0.0));
        let unswept = game.ball(-52.0, -20.0);
        game.pass().assert_none();
        game.move_to(bullet, 148.0, 7.0);
        game.move_to(unswept, 148.0, -20.0);
        let events = game.pass();
        assert_eq!(events.starts(), [(bullet, wall)]);
        assert_impact(
            events.started[0].impact,
            0.25,
            Vec2::new(-1.0, 7.0),
            Vec2::NEG_X,
        );

        game.move_to(bullet, 348.0, 7.0);
        let events = game.pass();
        assert_eq!(events.ends(EndReason::Separated), [(bullet, wall)]);
        assert_eq!(events.starts(), []);
    }
}

#[test]
fn each_side_gets_the_normal_that_faces_it() {
    let mut game = Game::new();
    let early_wall = wall(&mut game, 0.0);
    let bullet = game.add((Collider::circle(1.0), Swept::default(), at(-52.0, 0.0)));
    let late_wall = wall(&mut game, 50.0);
    game.pass();
    game.move_to(bullet, 148.0, 0.0);
    game.pass();
    for (wall, time, x) in [(early_wall, 0.25, -1.0), (late_wall, 0.5, 49.0)] {
        let impact = |entity, other| game.hits().get(entity, other).unwrap().impact;
        assert_impact(impact(bullet, wall), time, Vec2::new(x, 0.0), Vec2::NEG_X);
        assert_impact(impact(wall, bullet), time, Vec2::new(x, 0.0), Vec2::X);
    }
}

#[test]
fn a_shot_through_three_enemies_meets_the_earliest_first() {
    for mut game in Game::in_each_schedule() {
        let [second, third, first] = [100.0, 150.0, 50.0].map(|x| game.ball(x, 0.0));
        let shot = shot(&mut game, 0.0, 0.0);
        game.pass();
        game.move_to(shot, 200.0, 0.0);
        assert_eq!(
            game.pass().starts(),
            [first, second, third].map(|enemy| (shot, enemy))
        );
        assert!(
            game.hits()
                .of(shot)
                .map(|hit| hit.other)
                .eq([first, second, third])
        );
    }
}

#[test]
fn starts_with_an_impact_come_before_those_without() {
    let mut game = Game::new();
    let shield = game.add((Collider::circle(5.0), HitLayers::new(0, 2)));
    let bullet = |x| {
        (
            Collider::point(),
            HitLayers::new(2, 0),
            Swept::default(),
            at(x, 0.0),
        )
    };
    let [late, early] = [-90.0, -10.0].map(|x| game.add(bullet(x)));
    let resting = game.add(bullet(500.0));
    game.pass();
    game.entity_mut(resting)
        .remove::<Swept>()
        .insert(at(0.0, 0.0));
    game.move_to(late, 10.0, 0.0);
    game.move_to(early, 90.0, 0.0);
    assert_eq!(
        game.pass().starts(),
        [early, late, resting].map(|other| (shield, other))
    );
    assert!(
        game.hits()
            .of(shield)
            .map(|hit| hit.other)
            .eq([early, late, resting])
    );
}

#[test]
fn two_swept_colliders_use_their_relative_motion() {
    for (start_y, hits) in [(-100.0, 2), (-20.0, 0)] {
        let mut game = Game::new();
        let ball = |x, y| (Collider::circle(1.0), Swept::default(), at(x, y));
        let (a, b) = (game.add(ball(-100.0, 0.0)), game.add(ball(0.0, start_y)));
        game.pass();
        game.move_to(a, 100.0, 0.0);
        game.move_to(b, 0.0, start_y + 200.0);
        assert_eq!(game.pass().started.len(), hits, "from y = {start_y}");
    }
}

#[test]
fn an_unswept_collider_counts_as_still_where_it_is_now() {
    let mut game = Game::new();
    let (leaver, comer) = (game.ball(50.0, 0.0), game.ball(150.0, 90.0));
    let shot = shot(&mut game, 0.0, 0.0);
    game.pass();
    game.move_to(leaver, 50.0, 90.0);
    game.move_to(comer, 150.0, 0.0);
    game.move_to(shot, 200.0, 0.0);
    assert_eq!(game.pass().starts(), [(shot, comer)]);
}

#[test]
fn a_swept_child_sweeps_when_its_parent_moves() {
    let mut game = Game::fixed();
    let (ship, wall) = (game.add(at(-50.0, 0.0)), wall(&mut game, 0.0));
    let nose = shot(&mut game, 5.0, 0.0);
    game.entity_mut(nose).insert(ChildOf(ship));
    game.pass();
    game.move_to(ship, 50.0, 0.0);
    assert_eq!(game.pass().starts(), [(nose, wall)]);
}

#[test]
fn a_swept_point_finds_a_wall_on_the_seam_between_its_tiles() {
    let mut game = Game::new();
    let tile = |y| (Collider::rectangle(16.0, 16.0), StaticCollider, at(0.0, y));
    let tiles = [-8.0, 8.0].map(|y| game.add(tile(y)));
    let bullet = game.add((Collider::point(), Swept::default(), at(-100.0, 0.0)));
    game.pass();
    game.move_to(bullet, 100.0, 0.0);
    game.pass();
    assert!(tiles.iter().any(|&tile| game.hits().contains(bullet, tile)));
}

/// Checks that a bullet hits nothing as it jumps over a wall after `prepare`, but does on its way back.
fn assert_skips_one_sweep(prepare: fn(&mut Game, Entity)) {
    for mut game in Game::in_each_schedule() {
        let (bullet, wall) = (shot(&mut game, 100.0, 0.0), wall(&mut game, 0.0));
        game.pass();
        prepare(&mut game, bullet);
        game.move_to(bullet, -100.0, 0.0);
        game.pass().assert_none();
        game.move_to(bullet, 100.0, 0.0);
        assert_eq!(game.pass().starts(), [(bullet, wall)]);
    }
}

#[test]
fn a_bullet_that_wraps_round_the_screen_hits_nothing_between() {
    assert_skips_one_sweep(|game, bullet| game.get_mut::<Swept>(bullet).unwrap().teleport());
}

#[test]
fn a_restarted_bullet_does_not_sweep() {
    assert_skips_one_sweep(|game, bullet| game.collider(bullet).restart());
}

#[test]
fn a_bullet_that_is_enabled_again_does_not_sweep() {
    assert_skips_one_sweep(|game, bullet| {
        game.entity_mut(bullet).insert(Disabled);
        game.pass();
        game.entity_mut(bullet).remove::<Disabled>();
    });
}

#[test]
fn a_bullet_that_was_invalid_does_not_sweep() {
    assert_skips_one_sweep(|game, bullet| {
        game.move_to(bullet, f32::NAN, 0.0);
        game.pass();
    });
}

#[test]
fn a_bullet_that_has_just_become_swept_does_not_sweep() {
    assert_skips_one_sweep(|game, bullet| {
        game.entity_mut(bullet).remove::<Swept>();
        game.pass();
        game.entity_mut(bullet).insert(Swept::default());
    });
}

#[test]
fn a_teleport_within_a_hit_does_not_end_it() {
    let mut game = Game::new();
    let (bullet, wall) = (shot(&mut game, 0.0, -40.0), wall(&mut game, 0.0));
    game.pass();
    game.get_mut::<Swept>(bullet).unwrap().teleport();
    game.move_to(bullet, 0.0, 40.0);
    game.pass().assert_none();
    assert_eq!(game.hits().get(bullet, wall).unwrap().impact, None);
}
