use std::{collections::HashSet, mem::discriminant};

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::Speech;
use crate::art;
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
    let colliders = game.all::<Collider>().len();
    game.hold(20, |controls| controls.primary = true);
    assert_eq!(game.resource::<Speech>().speaker, "Miller");
    assert!(
        game.resource::<Speech>()
            .line
            .unwrap()
            .starts_with("That swing")
    );
    assert_eq!(
        game.all::<Collider>().len(),
        colliders,
        "the hit area is gone"
    );
}
