use std::{collections::HashSet, mem::discriminant};

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::Motion;

use super::{Speech, layer};
use crate::art;
use crate::scenes::sword::{ARC, CYCLE_TICKS, Sword};
use crate::scenes::{Crowd, Player, SceneSettings};
use crate::testing::Game;

#[test]
fn actors_of_every_shape_are_green_exactly_while_they_hit() {
    let mut game = Game::new("--scene actors --actors 1500");
    game.play(5);
    game.resource::<SceneSettings>().every_shape = true;
    game.play(30);
    let (mut shapes, mut green) = (HashSet::new(), 0);
    for actor in game.all::<Crowd>() {
        let is_green = game.get::<Sprite>(actor).color == art::tint(art::GREEN);
        assert_eq!(is_green, game.resource::<Hits>().of(actor).next().is_some());
        shapes.insert(discriminant(game.get::<Collider>(actor).shape()));
        green += usize::from(is_green);
    }
    assert!((100..1400).contains(&green), "{green}");
    assert_eq!(shapes.len(), 8);
    assert_eq!(game.resource::<CollisionStats>().skipped, 0);
}

#[test]
fn a_wall_stops_the_hero_who_slides_along_it() {
    let mut game = Game::new("--scene actors --actors 0");
    let hero = game.all::<Player>()[0];
    game.place(hero, Vec2::new(-100.0, -70.0));
    // The wall's face is at x = -176, and the hero is 22 wide.
    game.hold(40, |controls| controls.movement = Vec2::NEG_X);
    assert!(
        game.position(hero)
            .abs_diff_eq(Vec2::new(-165.0, -70.0), 0.01)
    );
    game.hold(40, |controls| controls.movement = Vec2::new(-0.6, -0.8));
    assert!(
        game.position(hero)
            .abs_diff_eq(Vec2::new(-165.0, -182.0), 0.01)
    );
}

#[test]
fn a_villager_answers_only_an_action_that_reaches_them() {
    let mut game = Game::new("--scene actors --actors 0");
    game.hold(20, |controls| controls.primary = true);
    assert_eq!(game.resource::<Speech>().line, None);

    game.hold(30, |controls| controls.movement = Vec2::X);
    assert_eq!(game.resource::<Speech>().line, None);
    game.hold(20, |controls| controls.primary = true);
    assert_eq!(game.resource::<Speech>().speaker, "Miller");
    assert!(
        game.resource::<Speech>()
            .line
            .unwrap()
            .starts_with("That swing")
    );
}

#[test]
fn each_swing_strikes_all_on_its_arc_in_order_and_a_foe_of_two_parts_once() {
    #[derive(Resource, Default)]
    struct Struck(Vec<Entity>);

    let mut game = Game::new("--scene actors --actors 0");
    let mut target = |angle: f32, distance: f32| {
        let place = Transform::from_translation((Vec2::from_angle(angle) * distance).extend(0.0));
        let layers = HitLayers::new(layer::ACTOR, layer::NOTHING);
        game.world()
            .spawn((Collider::circle(1.0), layers, place))
            .id()
    };
    let on_arc: Vec<_> = (0..17)
        .map(|index| target((0.48 - 0.06 * index as f32) * ARC, 50.0))
        .collect();
    let [_behind, _beyond, second_part] =
        [(3.0, 50.0), (0.0, 60.0), (-1.0, 30.0)].map(|(angle, distance)| target(angle, distance));
    game.world()
        .entity_mut(second_part)
        .insert(HitOwner(on_arc[0]));

    let sword = game.all::<Sword>()[0];
    game.world().init_resource::<Struck>();
    game.world()
        .entity_mut(sword)
        .observe(|hit: On<HitStarted>, mut struck: ResMut<Struck>| struck.0.push(hit.other_owner));
    for swings in 1..=2 {
        game.play(3);
        game.hold(CYCLE_TICKS, |controls| controls.primary = true);
        assert_eq!(game.resource::<Struck>().0, on_arc.repeat(swings));
    }
}

#[test]
fn the_sword_bats_an_actor_away() {
    let mut game = Game::new("--scene actors --actors 1");
    game.play(1);
    let actor = game.all::<Crowd>()[0];
    game.get::<Motion>(actor).velocity = Vec2::ZERO;
    game.place(actor, Vec2::new(24.0, 32.0));
    game.hold(10, |controls| controls.primary = true);
    let velocity = game.get::<Motion>(actor).velocity;
    assert!(
        velocity.abs_diff_eq(Vec2::new(3.0, 4.0), 0.01),
        "{velocity}"
    );
}

#[test]
fn a_tap_during_a_swing_starts_the_next() {
    let mut game = Game::new("--scene actors --actors 0");
    let hero = game.all::<Player>()[0];
    game.place(hero, Vec2::X * 50.0);
    for _ in 0..2 {
        game.hold(1, |controls| controls.primary = true);
        game.play(2);
    }
    game.play(3 * CYCLE_TICKS);
    let line = game.resource::<Speech>().line.unwrap();
    assert!(line.starts_with("It never hits you"), "{line}");
}

#[test]
fn the_hero_slides_past_the_villagers_into_their_corners_and_out_again() {
    let mut game = Game::new("--scene actors --actors 0");
    let hero = game.all::<Player>()[0];
    // Mason's corner and the Shepherd's, as far as the hero's center can get into them.
    for corner in [Vec2::new(-325.0, 190.0), Vec2::new(325.0, -158.0)] {
        let inward = corner.signum();
        game.place(hero, corner - Vec2::X * inward * 130.0);
        game.hold(70, |controls| controls.movement = inward.normalize());
        let end = game.position(hero);
        assert!(end.abs_diff_eq(corner, 0.01), "stopped at {end}");
        game.hold(25, |controls| controls.movement = Vec2::NEG_Y * inward);
        let end = game.position(hero);
        assert!(
            end.abs_diff_eq(corner - Vec2::Y * inward * 87.5, 0.01),
            "{end}"
        );
    }
}
