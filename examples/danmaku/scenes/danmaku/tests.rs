use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::Motion;

use super::fireflies::{FLASH_TICKS, Firefly};
use super::lasers::{CurvedLaser, StraightLaser};
use super::{Boss, Health, Score, Storage, layer, player::Shield};
use crate::scenes::{Player, Scene, SceneSettings};
use crate::{simulation::Playback, testing::Game};

/// A game with no bullets and no autopilot, and its unshielded ship.
fn quiet_game() -> (Game, Entity) {
    let mut game = Game::new("--fireflies 0 --actors 0");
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
    let mut game = Game::new("--fireflies 0 --actors 600");
    let boss = game.all::<Boss>()[0];
    let (mut spells, mut bullets, mut curved, mut straight) = (Vec::new(), Vec::new(), 0, 0);
    // Two spells have timed out by the end, however well it aims.
    for _ in 0..54 {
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
    assert!(bullets[27] > 500 && bullets[53] <= 600, "{bullets:?}");
    let score = game.resource::<Score>();
    assert!(score.lives > 0 && score.grazes > 0);
}

/// A game as entities and as a swarm, after one pass. Before that, queries would see no entities.
fn both_storages(actors: usize) -> [Game; 2] {
    ["entities", "swarm"].map(|storage| {
        let mut game = Game::new(&format!(
            "--fireflies 0 --actors {actors} --bullets {storage}"
        ));
        game.resource::<Playback>().paused = true;
        game.play(1);
        game.resource::<Playback>().paused = false;
        game
    })
}

/// The grazes, lives and bombs, and the bullets in an order that does not depend on their storage.
fn state(game: &mut Game) -> ((usize, u32, u32), Vec<[u32; 2]>) {
    let bits = |position: Vec2| position.to_array().map(f32::to_bits);
    let mut bullets: Vec<_> = game.crowd().into_iter().map(bits).collect();
    bullets.sort_unstable();
    let score = game.resource::<Score>();
    ((score.grazes, score.lives, score.bombs), bullets)
}

#[test]
fn grazes_bombs_and_deaths_are_the_same_with_a_swarm_as_with_entities() {
    let [entities, swarm] = both_storages(2500).map(|mut game| {
        game.hold(1, |controls| controls.secondary = true);
        let legs = [Vec2::Y, Vec2::X, Vec2::NEG_X, Vec2::NEG_Y].repeat(3);
        let states = legs.into_iter().map(|leg| {
            game.hold(45, |controls| controls.movement = leg);
            state(&mut game)
        });
        states.collect::<Vec<_>>()
    });
    for (entities, swarm) in entities.iter().zip(&swarm) {
        assert_eq!(entities.0, swarm.0);
        assert!(entities.1 == swarm.1, "other bullets at {:?}", swarm.0);
    }
    let (grazes, lives, bombs) = swarm[11].0;
    assert!(grazes > 50 && lives < 2 && bombs == 2, "{:?}", swarm[11].0);
}

#[test]
fn the_autopilot_dodges_a_swarm_as_it_does_entities() {
    let [entities, swarm] = both_storages(900).map(|mut game| {
        game.play(200);
        let ship = game.all::<Player>()[0];
        (game.position(ship), state(&mut game).0)
    });
    assert_eq!(entities, swarm);
}

#[test]
fn switching_the_storage_leaves_nothing_of_the_other() {
    let mut game = Game::new("--fireflies 0 --actors 700");
    for (storage, members) in [(Storage::Swarm, 700), (Storage::Entities, 0)].repeat(2) {
        game.play(5);
        game.resource::<SceneSettings>().storage = storage;
        game.play(1);
        let stats = game.resource::<CollisionStats>();
        assert!(stats.swarm_members.abs_diff(members) < 20, "{stats:?}");
        assert!(stats.colliders.abs_diff(700 - members) < 20, "{stats:?}");
    }
}

#[test]
fn two_million_bullets_take_part_and_leave_a_third_of_the_field_open() {
    let mut game = Game::new("--fireflies 0 --actors 2000000 --bullets swarm");
    game.hold(1, |_| {});
    let stats = game.resource::<CollisionStats>();
    assert!(stats.swarm_members > 1_990_000 && stats.skipped == 0 && !stats.overflowed);

    // Cells about as wide as the ship's hit area.
    let mut is_taken = [[false; 200]; 200];
    for position in game.crowd() {
        let cell = (position / 5.0 + 100.0).as_uvec2();
        is_taken[cell.y as usize][cell.x as usize] = true;
    }
    let taken = is_taken.as_flattened().iter().filter(|&&it| it).count();
    assert!(taken < 192 * 144 * 2 / 3, "{taken}");
}

#[test]
fn a_tap_of_one_tick_fires_one_salvo_whenever_it_comes() {
    for wait in 0..4 {
        let (mut game, ship) = quiet_game();
        let enemy = spawn_near(&mut game, ship, Vec2::new(11.0, 130.0), layer::ENEMY);
        game.world().entity_mut(enemy).insert(Health(9));
        game.play(wait);
        game.hold(1, |controls| controls.primary = true);
        game.play(20);
        assert_eq!(game.get::<Health>(enemy).0, 8, "after {wait} ticks");
    }
}

#[test]
fn a_new_layout_neither_hurts_nor_grazes_the_ship() {
    for storage in [Storage::Entities, Storage::Swarm] {
        let (mut game, ship) = quiet_game();
        game.resource::<SceneSettings>().storage = storage;
        for (actors, actor_size, field_width) in [
            (5000, 10.0, None),
            (5001, 10.0, None),
            (1500, 60.0, None),
            (1500, 10.0, Some(400.0)),
            (5000, 100.0, Some(5000.0)),
        ] {
            game.get::<Shield>(ship).0 = 0;
            let mut settings = game.resource::<SceneSettings>();
            (settings.actors, settings.actor_size) = (actors, actor_size);
            settings.field_width = field_width;
            game.play(3);
            let score = game.resource::<Score>();
            assert_eq!((score.grazes, score.lives), (0, 3), "{actors} {storage}");
        }
        game.resource::<SceneSettings>().field_width = None;
        game.play(60);
        let score = game.resource::<Score>();
        assert!(score.grazes > 0 && score.lives == 3, "the shield holds");
    }
}

#[test]
fn two_fireflies_that_meet_turn_back_and_flash_for_a_moment() {
    let mut game = Game::new("--actors 0 --fireflies 2");
    game.play(1);
    let pair = game.all::<Firefly>().into_iter().zip([-1.0, 1.0]);
    for (firefly, side) in pair.clone() {
        game.place(firefly, Vec2::X * side * 1.6);
        game.get::<Motion>(firefly).velocity = Vec2::X * side * -0.25;
    }
    let look = |game: &mut Game| {
        let firefly = |(firefly, side): (Entity, f32)| {
            let outward = game.get::<Motion>(firefly).velocity.x * side > 0.0;
            (outward, game.get::<Sprite>(firefly).color.alpha())
        };
        let looks: Vec<_> = pair.clone().map(firefly).collect();
        assert_eq!(looks[0], looks[1]);
        looks[0]
    };
    game.play(3);
    let (outward, resting) = look(&mut game);
    assert!(!outward);
    game.play(1);
    let (outward, flashing) = look(&mut game);
    assert!(outward && flashing > 4.0 * resting);
    game.play(FLASH_TICKS.into());
    assert_eq!(look(&mut game), (true, resting));
}

#[test]
fn fireflies_change_nothing_in_the_fight_even_when_their_count_changes() {
    let [without, with] = [0, 600].map(|fireflies| {
        let mut game = Game::new("--actors 300 --fireflies 0");
        game.play(50);
        game.resource::<SceneSettings>().fireflies = fireflies;
        game.play(100);
        assert_eq!(game.all::<Firefly>().len(), fireflies);
        (game.resource::<Score>().points, state(&mut game))
    });
    assert!(without == with);
}
