//! A long, slanted shape is paired only with what it comes near, and once.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;

/// A square of 40 by 40 small balls, 10 apart, that detect nothing.
fn meadow() -> Game {
    let mut game = Game::new();
    game.spawn_batch((0..1600).map(|place| {
        let spot = at(
            (place % 40 * 10 - 200) as f32,
            (place / 40 * 10 - 200) as f32,
        );
        (Collider::circle(2.0), HitLayers::new(2, 0), spot)
    }));
    game
}

fn slanted() -> Transform {
    Transform::from_rotation(Quat::from_rotation_z(FRAC_PI_4))
}

fn long_shapes() -> [Collider; 6] {
    let kite = [(0.0, -250.0), (3.0, 0.0), (0.0, 250.0), (-3.0, 0.0)];
    let zigzag = (-5..=5).map(|joint| Vec2::new((joint % 2 * 9) as f32, (joint * 50) as f32));
    [
        Collider::capsule(3.0, 500.0),
        Collider::rectangle(6.0, 500.0),
        Collider::ellipse(3.0, 250.0),
        Collider::segment(Vec2::new(0.0, -250.0), Vec2::new(0.0, 250.0)),
        Collider::convex_polygon(kite.map(Vec2::from)).unwrap(),
        Collider::polyline(3.0, zigzag),
    ]
}

#[test]
fn a_laser_hits_each_thing_once_and_meets_few_others() {
    let mut game = meadow();
    for shape in long_shapes() {
        for is_static in [false, true] {
            let laser = game.add((shape.clone(), slanted()));
            game.entity_mut(laser).insert_if(StaticCollider, is_static);
            let starts = game.pass().starts();
            assert!(
                starts.len() > 15 && game.stats().candidate_pairs < 400,
                "{shape:?}"
            );
            assert_eq!(game.stats().colliders, 1601);

            let mut balls = game.query_filtered::<(Entity, &Transform), With<HitLayers>>();
            let expected = (balls.iter(&game))
                .filter(|(_, pose)| shape.overlaps(slanted(), &Collider::circle(2.0), *pose))
                .map(|(ball, _)| (laser, ball));
            assert_eq!(starts, in_order(expected), "{shape:?}");
            game.despawn(laser);
            assert_eq!(game.pass().ends(EndReason::Despawned), starts);
        }
    }
}

#[test]
fn two_lasers_along_each_other_are_one_hit_and_count_as_one() {
    let mut game = meadow();
    let laser = (
        Collider::capsule(3.0, 500.0),
        HitLayers::new(1, 1),
        slanted(),
    );
    let (a, b) = (game.add(laser.clone()), game.add(laser));
    for settings in each_search() {
        game.insert_resource(settings);
        game.pass();
        assert_eq!(game.hit_list(), mutual(a, b));
        assert_eq!(game.stats().candidate_pairs, 1);
    }
}

#[test]
fn a_long_diagonal_sweep_hits_each_thing_once_and_in_order() {
    let mut game = meadow();
    let shot = game.add((Collider::circle(1.0), Swept::default(), at(250.0, 250.0)));
    game.pass();
    game.move_to(shot, -250.0, -250.0);
    let started = game.pass().started;
    let place = |hit: &HitStarted| game.get::<Transform>(hit.other).unwrap().translation.xy();
    let diagonal = (-20..20).rev().map(|step| Vec2::splat(step as f32 * 10.0));
    assert!(started.iter().map(place).eq(diagonal));
    assert!(game.stats().candidate_pairs < 400);
}
