//! Layers have a direction.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;

const PLAYER: u32 = 1 << 0;
const BULLET: u32 = 1 << 31;

#[test]
fn only_the_side_that_detects_is_told() {
    for mut game in Game::in_each_schedule() {
        let bullet = game.add((Collider::circle(5.0), HitLayers::new(BULLET, 0)));
        let player = game.add((Collider::circle(5.0), HitLayers::new(PLAYER, BULLET)));
        let events = game.pass();
        assert_eq!(events.starts(), [(player, bullet)]);
        assert_eq!(events.started[0].other_layers, HitLayers::new(BULLET, 0));
    }
}

#[test]
fn a_collider_on_no_layer_detects_unseen() {
    let mut game = Game::new();
    let ball = game.ball(0.0, 0.0);
    let sensor = game.add((Collider::circle(5.0), HitLayers::new(0, u32::MAX)));
    assert_eq!(game.pass().starts(), [(sensor, ball)]);
}

#[test]
fn a_change_of_layers_ends_and_starts_only_its_own_direction() {
    for mut game in Game::in_each_schedule() {
        let (a, b) = game.hitting_pair();
        game.entity_mut(a).insert(HitLayers::new(PLAYER, BULLET));
        assert_eq!(game.pass().ends(EndReason::Filtered), [(a, b)]);
        assert_eq!(game.hit_list(), [(b, a)]);
        game.entity_mut(a).remove::<HitLayers>();
        assert_eq!(game.pass().starts(), [(a, b)]);
    }
}

#[test]
fn far_more_than_64_distinct_layers_are_still_correct() {
    let (mut game, rng) = (Game::new(), &mut fastrand::Rng::with_seed(2));
    for number in 0..600 {
        let layers = HitLayers::new(1 << rng.u32(..32), rng.u32(..) & rng.u32(..));
        let pose = Transform::from_translation(any_spot(rng, 80.0).extend(0.0));
        game.spawn((Collider::circle(5.0), layers, pose))
            .insert_if(StaticCollider, number % 3 == 0);
    }
    let expected = overlaps_one_by_one(&mut game);
    assert!(expected.len() > 500);
    for settings in each_search() {
        game.insert_resource(settings);
        game.pass();
        assert_eq!(game.hit_list(), expected);
    }
}
