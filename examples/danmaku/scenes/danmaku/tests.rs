use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::lasers::{CurvedLaser, StraightLaser};
use super::{Boss, Health, Score, layer, player::Shield};
use crate::scenes::{Player, Scene};
use crate::testing::Game;

/// A game with no bullets and no autopilot, and its unshielded ship.
fn quiet_game() -> (Game, Entity) {
    let mut game = Game::new("--actors 0");
    game.hold(1, |_| {});
    let ship = game.all::<Player>()[0];
    game.get::<Shield>(ship).0 = 0;
    (game, ship)
}

fn spawn_near(game: &mut Game, ship: Entity, offset: Vec2, layer: u32) -> Entity {
    let transform = Transform::from_translation((game.position(ship) + offset).extend(0.0));
    let layers = HitLayers::new(layer, layer::NOTHING);
    game.world()
        .spawn((Collider::circle(4.0), layers, transform))
        .id()
}

#[test]
fn a_near_miss_grazes_once_and_costs_no_life() {
    let (mut game, ship) = quiet_game();
    spawn_near(&mut game, ship, Vec2::X * 12.0, layer::BULLET);
    game.play(10);
    let score = game.resource::<Score>();
    assert_eq!((score.grazes, score.lives), (1, 3));
}

#[test]
fn a_lasting_hit_costs_a_life_whenever_the_shield_ends_and_a_restart_returns_them() {
    let (mut game, ship) = quiet_game();
    spawn_near(&mut game, ship, Vec2::ZERO, layer::LASER);
    game.play(100);
    assert_eq!(game.resource::<Score>().lives, 2);
    game.play(150);
    assert_eq!(game.resource::<Score>().lives, 0);
    assert!(game.all::<Player>().is_empty());

    game.resource::<NextState<Scene>>().set(Scene::Danmaku);
    game.play(1);
    assert_eq!(game.resource::<Score>().lives, 3);
    assert_eq!(
        (game.all::<Player>().len(), game.all::<Boss>().len()),
        (1, 1)
    );
}

#[test]
fn focusing_slows_the_ship() {
    let (mut game, ship) = quiet_game();
    game.hold(10, |controls| controls.movement = Vec2::X);
    assert_eq!(game.position(ship).x, 45.0);
    game.hold(10, |controls| {
        (controls.movement, controls.slow) = (Vec2::X, true)
    });
    assert_eq!(game.position(ship).x, 65.0);
}

#[test]
fn a_bomb_clears_only_its_circle() {
    let (mut game, ship) = quiet_game();
    let near = spawn_near(&mut game, ship, Vec2::X * 250.0, layer::BULLET);
    let far = spawn_near(&mut game, ship, Vec2::X * 400.0, layer::BULLET);
    game.hold(1, |controls| controls.secondary = true);
    game.play(60);
    assert!(game.world().get_entity(near).is_err());
    assert!(game.world().get_entity(far).is_ok());
    assert_eq!(game.resource::<Score>().bombs, 2);
}

#[test]
fn a_fast_shot_wounds_only_the_first_of_two_enemies_that_it_jumps_over() {
    let (mut game, ship) = quiet_game();
    // The right gun's shot stops at 94 and at 132.
    let [second, first] = [118.0, 106.0].map(|y| {
        let enemy = spawn_near(&mut game, ship, Vec2::new(7.0, y), layer::ENEMY);
        game.world().entity_mut(enemy).insert(Health(9)).id()
    });
    game.hold(4, |controls| {
        (controls.primary, controls.slow) = (true, true)
    });
    game.play(6);
    assert_eq!(
        [first, second].map(|enemy| game.get::<Health>(enemy).0),
        [8, 9]
    );
}

#[test]
fn a_lance_wounds_each_enemy_in_its_way_once_whatever_its_hurtboxes() {
    let (mut game, ship) = quiet_game();
    let [near, far, tail] =
        [60.0, 150.0, 100.0].map(|y| spawn_near(&mut game, ship, Vec2::new(7.0, y), layer::ENEMY));
    game.world().entity_mut(tail).insert(HitOwner(far));
    for enemy in [near, far] {
        game.world().entity_mut(enemy).insert(Health(9));
    }
    // Lances leave on the sixteenth tick, and with them a fast shot, which the near enemy stops.
    game.play(15);
    game.hold(1, |controls| {
        (controls.primary, controls.slow) = (true, true)
    });
    game.play(15);
    assert_eq!([near, far].map(|enemy| game.get::<Health>(enemy).0), [7, 8]);
}

#[test]
fn homing_shots_reach_an_enemy_off_to_the_side() {
    let (mut game, ship) = quiet_game();
    let enemy = spawn_near(&mut game, ship, Vec2::new(-300.0, 20.0), layer::ENEMY);
    game.world().entity_mut(enemy).insert(Health(99));
    game.hold(90, |controls| controls.primary = true);
    assert!(game.get::<Health>(enemy).0 < 99);
}

#[test]
fn the_autopilot_outlives_every_spell_while_the_bullets_stay_near_their_number() {
    let mut game = Game::new("--actors 600");
    let boss = game.all::<Boss>()[0];
    let (mut spells, mut bullets, mut curved, mut straight) = (Vec::new(), Vec::new(), 0, 0);
    for _ in 0..40 {
        game.play(45);
        spells.push(game.get::<Boss>(boss).spell().name);
        bullets.push(game.crowd().len());
        curved += game.all::<CurvedLaser>().len();
        straight += game.all::<StraightLaser>().len();
        assert_eq!(game.resource::<CollisionStats>().skipped, 0);
    }
    spells.dedup();
    assert_eq!(spells[..3], ["Night Bloom", "Lighthouse", "Scale Storm"]);
    assert!(curved > 0 && straight > 0);
    bullets.sort_unstable();
    assert!(bullets[20] > 500 && bullets[39] <= 600, "{bullets:?}");
    let score = game.resource::<Score>();
    assert!(score.lives > 0 && score.grazes > 0);
}
