use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::plan::{self, CELL, Tile};
use super::{Expedition, Terrain, body::Body, hero, lift::Lift};
use crate::scenes::{Crowd, Field, Player, STAGE, SceneSettings};
use crate::testing::Game;

/// How far rounding may put a body from where it should be.
const ROUNDING: f32 = 0.01;

/// A game with no autopilot, and its hero, who stands in a cell.
fn hero_in(x: u32, y: u32, slimes: usize) -> (Game, Entity) {
    let mut game = Game::new(&format!("--scene cavern --actors {slimes}"));
    game.hold(1, |_| {});
    let hero = game.all::<Player>()[0];
    game.place(hero, plan::center(UVec2::new(x, y)) - STAGE / 2.0);
    game.play(10);
    (game, hero)
}

/// The middle of the hero's soles, in cells.
fn feet(game: &mut Game, hero: Entity) -> Vec2 {
    let corner = game.resource::<Field>().min;
    (game.position(hero) - Vec2::Y * hero::SIZE.y / 2.0 - corner) / CELL
}

fn stands_at_height(game: &mut Game, hero: Entity, cells: f32) -> bool {
    (feet(game, hero).y - cells).abs() * CELL < ROUNDING && game.get::<Body>(hero).floor.is_some()
}

/// The tile at a point, and where in its cell the point is, from 0 to 1.
fn tile_at(game: &mut Game, terrain: Entity, point: Vec2) -> (Tile, Vec2) {
    let cells = (point - game.position(terrain)) / CELL;
    let tile = game.get::<Terrain>(terrain).get(cells.as_uvec2());
    (tile, cells.fract())
}

/// Holds points all round each body to the game's own tiles, without the plugin's help.
fn assert_nobody_is_in_the_ground(game: &mut Game) {
    let terrain = game.all::<Terrain>()[0];
    for body in game.all::<Body>() {
        let (position, collider) = (game.position(body), game.get::<Collider>(body).clone());
        let half = collider.bounds(Vec2::ZERO).unwrap().half_size() - ROUNDING;
        for step in 0..16 {
            let direction = Vec2::from_angle(step as f32 * TAU / 16.0);
            let reach = match collider.shape() {
                ColliderShape::Circle { .. } => 1.0,
                _ => direction.abs().max_element().recip(),
            };
            let is_buried = match tile_at(game, terrain, position + direction * reach * half) {
                (Tile::Air | Tile::Ledge, _) => false,
                (Tile::Rock | Tile::Earth, _) => true,
                (Tile::Slope { left, right }, at) => {
                    2.0 * at.y < f32::from(left).lerp(f32::from(right), at.x)
                }
            };
            assert!(!is_buried, "{:?} at {position}", collider.shape());
        }
    }
}

#[test]
fn the_hero_runs_over_a_hill_and_back_without_leaving_the_floor() {
    let (mut game, hero) = hero_in(5, 2, 0);
    for (direction, far_side) in [(Vec2::X, 20.3..21.0), (Vec2::NEG_X, 3.0..6.5)] {
        let mut summit = 0.0_f32;
        for tick in 0..165 {
            game.hold(1, |controls| controls.movement = direction);
            assert!(game.get::<Body>(hero).floor.is_some(), "tick {tick}");
            summit = summit.max(feet(&mut game, hero).y);
        }
        assert!((summit - 5.0).abs() * CELL < ROUNDING, "{summit}");
        let feet = feet(&mut game, hero);
        assert!(far_side.contains(&feet.x), "{feet}");
        assert!(stands_at_height(&mut game, hero, 2.0));
    }
}

#[test]
fn a_ledge_lets_a_hop_fall_back_holds_a_jump_and_gives_way_to_down() {
    let (mut game, hero) = hero_in(29, 2, 0);
    game.hold(4, |controls| controls.primary = true);
    game.play(50);
    assert!(stands_at_height(&mut game, hero, 2.0));

    game.hold(60, |controls| controls.primary = true);
    assert!(stands_at_height(&mut game, hero, 5.0));

    game.hold(60, |controls| controls.movement = Vec2::NEG_Y);
    assert!(stands_at_height(&mut game, hero, 2.0));
}

#[test]
fn the_lift_carries_the_hero_up_and_down_with_no_gap_or_slip() {
    let (mut game, hero) = hero_in(22, 14, 0);
    let lift = game.all::<Lift>()[0];
    let offset = game.position(hero) - game.position(lift);
    for stop in [Vec2::new(13.5, 17.0), Vec2::new(22.5, 14.0)] {
        for tick in 0..240 {
            game.play(1);
            let floor = game.get::<Body>(hero).floor;
            assert_eq!(floor.map(|floor| floor.entity), Some(lift), "tick {tick}");
            let slip = game.position(hero) - game.position(lift) - offset;
            assert!(slip.length() < ROUNDING, "{slip} at tick {tick}");
        }
        assert!(feet(&mut game, hero).abs_diff_eq(stop, ROUNDING));
    }
}

#[test]
fn earth_stops_the_hero_until_it_is_dug_and_rock_stays() {
    let (mut game, hero) = hero_in(27, 2, 0);
    game.hold(30, |controls| controls.movement = Vec2::NEG_X);
    assert_eq!(feet(&mut game, hero).x.floor(), 27.0);

    game.hold(45, |controls| {
        (controls.movement, controls.secondary) = (Vec2::NEG_X, true)
    });
    assert!(feet(&mut game, hero).x < 24.0);
    assert_eq!(game.resource::<Expedition>().gems, 1);

    game.hold(60, |controls| {
        (controls.movement, controls.secondary) = (Vec2::NEG_Y, true)
    });
    assert!(stands_at_height(&mut game, hero, 1.0));
}

#[test]
fn a_slime_costs_one_heart_from_the_side_and_is_squashed_from_above() {
    for (offset, hearts, squashed) in [(Vec2::Y * 45.0, 5, 1), (Vec2::X * 5.0, 4, 0)] {
        let (mut game, hero) = hero_in(6, 2, 1);
        let (slime, ground) = (game.all::<Crowd>()[0], game.position(hero) - Vec2::X * 15.0);
        game.place(hero, ground + offset);
        for _ in 0..14 {
            if game.resource::<Expedition>().slimes_squashed == 0 {
                game.place(slime, ground);
            }
            game.play(1);
        }
        let expedition = game.resource::<Expedition>();
        let outcome = (expedition.hearts, expedition.slimes_squashed);
        assert_eq!(outcome, (hearts, squashed));
    }
}

#[test]
fn the_sword_squashes_a_slime_only_on_the_side_that_the_hero_faces() {
    for (side, squashed) in [(1.0, 1), (-1.0, 0)] {
        let (mut game, hero) = hero_in(29, 5, 1);
        let (slime, place) = (
            game.all::<Crowd>()[0],
            game.position(hero) + Vec2::X * side * 35.0,
        );
        game.place(slime, place);
        game.hold(8, |controls| controls.secondary = true);
        assert_eq!(game.resource::<Expedition>().slimes_squashed, squashed);
    }
}

#[test]
fn the_last_heart_ends_the_game_and_a_new_one_follows() {
    let (mut game, _) = hero_in(3, 2, 0);
    game.resource::<Expedition>().hearts = 0;
    game.play(200);
    assert!(game.resource::<Expedition>().is_lost() && game.all::<Player>().is_empty());
    game.play(50);
    assert_eq!(game.resource::<Expedition>().hearts, hero::HEARTS);
    assert_eq!(game.all::<Player>().len(), 1);
}

#[test]
fn the_autopilot_walks_slopes_jumps_and_drops_through_ledges_rides_and_digs_to_every_gem() {
    let mut game = Game::new("--scene cavern --actors 10");
    game.play(1);
    let [hero, lift, terrain] = [
        game.all::<Player>()[0],
        game.all::<Lift>()[0],
        game.all::<Terrain>()[0],
    ];
    // The ticks spent on each.
    let [mut slope, mut rising, mut dropping, mut riding, mut tunnel] = [0; 5];
    while !game.resource::<Expedition>().is_won() {
        game.play(1);
        assert!(game.resource::<Expedition>().ticks < 3000);
        assert_nobody_is_in_the_ground(&mut game);
        let position = game.position(hero);
        let in_ledge = tile_at(&mut game, terrain, position).0 == Tile::Ledge;
        let cell = ((position + STAGE / 2.0) / CELL).as_uvec2();
        let body = game.get::<Body>(hero);
        slope += u32::from(body.floor.is_some_and(|floor| floor.normal.y < 0.95));
        rising += u32::from(in_ledge && body.velocity.y > 0.0);
        dropping += u32::from(in_ledge && body.drop_through);
        riding += u32::from(body.floor.is_some_and(|floor| floor.entity == lift));
        tunnel += u32::from(plan::tile(cell) == Tile::Earth);
    }
    let ticks = [slope, rising, dropping, riding, tunnel];
    assert!(ticks.iter().all(|&ticks| ticks >= 5), "{ticks:?}");
}

#[test]
fn a_horde_of_any_size_spreads_over_the_chambers_and_stays_out_of_the_ground() {
    for size in [2.0, 16.0, 100.0] {
        let mut game = Game::new("--scene cavern --actors 300");
        game.resource::<SceneSettings>().actor_size = size;
        game.hold(1, |_| {});
        let (slimes, start) = (game.all::<Crowd>(), game.crowd());
        for _ in 0..30 {
            game.play(8);
            assert_nobody_is_in_the_ground(&mut game);
        }
        assert_eq!(game.resource::<Field>().size(), 2.0 * STAGE);
        let travelled = (slimes.iter().zip(start))
            .filter(|&(&slime, start)| game.position(slime).distance(start) > CELL)
            .count();
        assert!(travelled > 240, "{travelled} of size {size}");
        let stats = game.resource::<CollisionStats>();
        assert!(stats.skipped == 0 && stats.hits < 2 * 300, "{stats:?}");
    }
}
