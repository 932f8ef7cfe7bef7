use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::units::{SPEED, Unit};
use super::war::TRUCE_TICKS;
use super::{Faction, MAX_TICKS, Outcome, REINFORCED_TICKS, Search, War, bases::Base};
use crate::scenes::{Crowd, Field, Player, SceneSettings, sword::CYCLE_TICKS};
use crate::{testing::Game, timings::GameTimes};

#[test]
fn every_search_heads_for_the_nearest_enemy_unit_or_base() {
    for (search, slack) in [
        (Search::Quadtree, 1.0001),
        (Search::ExactScan, 1.0001),
        (Search::ApproxScan, 1.08),
    ] {
        let mut game = Game::new("--scene battle --actors 60");
        game.play(3);
        let everyone: Vec<_> = (game.all::<Faction>().into_iter())
            .map(|entity| (entity, *game.get::<Faction>(entity), game.position(entity)))
            .collect();
        game.resource::<SceneSettings>().search = search;
        game.play(1);
        let units = game.all::<Crowd>();
        assert_eq!(units.len(), 60);
        for unit in units {
            let &(_, faction, position) = everyone.iter().find(|one| one.0 == unit).unwrap();
            let enemies = everyone.iter().filter(|other| other.1 != faction);
            let offsets = enemies.map(|enemy| enemy.2 - position);
            let least = offsets
                .clone()
                .map(Vec2::length)
                .fold(f32::INFINITY, f32::min);
            let course = game.get::<CrowdAgent>(unit).step / SPEED;
            let mut nearest = offsets.filter(|offset| offset.length() <= least * slack);
            assert!(
                nearest.any(|offset| offset.normalize().abs_diff_eq(course, 1e-4)),
                "{search}"
            );
        }
    }
}

#[test]
fn the_armies_meet_fight_and_respawn_without_piling_up() {
    let mut game = Game::new("--scene battle --actors 600");
    game.play(40);
    assert_eq!(game.resource::<War>().kills, [0, 0]);
    game.play(360);
    assert!(game.resource::<War>().kills.iter().all(|&kills| kills > 50));
    let (crowd, field) = (game.crowd(), game.resource::<Field>().0);
    assert_eq!(crowd.len(), 600);
    assert!(crowd.iter().all(|&unit| field.contains(unit)));
    // The units are 10 wide. A few have only just returned, on top of another.
    let is_sunk = |&&unit: &&Vec2| crowd.iter().filter(|it| it.distance(unit) < 8.0).count() > 1;
    assert!(crowd.iter().filter(is_sunk).count() < 12);
    let time = game.resource::<CollisionStats>().crowd_time;
    assert_eq!(game.resource::<GameTimes>().crowd, time);
}

/// Plays until the war ends and the next starts, and returns how it ended, and when.
fn play_to_the_next_war(game: &mut Game) -> (Outcome, u32) {
    let ending = (1..=MAX_TICKS).find_map(|tick| {
        game.play(1);
        Some((game.resource::<War>().outcome?, tick))
    });
    let (outcome, _) = ending.expect("the war should end");
    let bases = game.resource::<War>().bases;
    for _ in 0..TRUCE_TICKS {
        game.play(1);
        let war = game.resource::<War>();
        assert_eq!((war.outcome, war.bases), (Some(outcome), bases));
    }
    game.play(1);
    let war = game.resource::<War>();
    assert_eq!((war.outcome, war.bases, war.kills), (None, [3; 2], [0; 2]));
    ending.unwrap()
}

/// It skips the first minute, in which the fallen return and so the armies keep their size.
#[test]
fn a_war_at_default_settings_is_won_before_time_is_up_and_the_win_stands_until_the_next() {
    let mut game = Game::new("--scene battle");
    game.play(1);
    game.resource::<War>().ticks = REINFORCED_TICKS;
    let (outcome, ticks) = play_to_the_next_war(&mut game);
    assert!(matches!(outcome, Outcome::Won(_)) && ticks < MAX_TICKS - REINFORCED_TICKS);
    assert_eq!(game.resource::<War>().units, [1000; 2]);
}

#[test]
fn a_war_ends_whatever_the_champion_does() {
    let mut game = Game::new("--scene battle --actors 0");
    game.hold(2, |controls| controls.primary = true);
    game.resource::<War>().ticks = REINFORCED_TICKS - 10;
    assert_eq!(play_to_the_next_war(&mut game), (Outcome::Draw, 10));

    let mut game = Game::new("--scene battle --actors 3");
    game.hold(2, |controls| controls.secondary = true);
    game.resource::<War>().ticks = MAX_TICKS - 10;
    assert_eq!(
        play_to_the_next_war(&mut game),
        (Outcome::Won(Faction::Blue), 10)
    );
}

#[test]
fn the_side_that_takes_every_base_wins_though_it_is_outnumbered() {
    let mut game = Game::new("--scene battle --actors 3");
    game.play(1);
    game.resource::<War>().bases = [0, 6];
    assert_eq!(
        play_to_the_next_war(&mut game),
        (Outcome::Won(Faction::Red), 1)
    );
}

#[test]
fn two_units_on_one_spot_push_each_other_apart() {
    let mut game = Game::new("--scene battle --actors 4");
    game.play(1);
    let units = game.all::<Crowd>();
    let friends = [units[0], units[2]];
    for unit in friends {
        game.place(unit, Vec2::new(-100.0, 0.0));
    }
    game.play(10);
    assert!(
        game.position(friends[0])
            .distance(game.position(friends[1]))
            > 7.0
    );
}

#[test]
fn the_player_joins_a_side_and_can_take_a_base() {
    let mut game = Game::new("--scene battle --actors 0");
    game.hold(3, |controls| controls.secondary = true);
    game.hold(3, |controls| controls.primary = true);
    let [champion] = game.all::<Player>()[..] else {
        panic!("there should be one champion")
    };
    assert_eq!(*game.get::<Faction>(champion), Faction::Blue);

    let base = game.all::<Base>()[5];
    assert_eq!(*game.get::<Faction>(base), Faction::Red);
    let site = game.position(base);
    for _ in 0..910 {
        game.place(champion, site);
        game.play(1);
    }
    assert_eq!(*game.get::<Faction>(base), Faction::Blue);
    assert_eq!(game.resource::<War>().bases, [4, 2]);
    assert!(
        game.get::<Unit>(champion).health < 3000,
        "the base fights back"
    );
}

#[test]
fn each_swing_of_the_champion_wounds_an_enemy_once_and_spares_a_friend() {
    let mut game = Game::new("--scene battle --actors 0");
    game.hold(2, |controls| controls.primary = true);
    let champion = game.all::<Player>()[0];
    let units = Faction::BOTH.map(|faction| {
        let place = game.position(champion) + Vec2::new(20.0 * faction.side(), 45.0);
        let unit = (
            Unit::new(100),
            faction,
            faction.layers(0),
            Collider::circle(5.0),
            Transform::from_translation(place.extend(0.0)),
        );
        game.world().spawn(unit).id()
    });
    game.hold(2 * CYCLE_TICKS, |controls| controls.slow = true);
    assert_eq!(units.map(|unit| game.get::<Unit>(unit).health), [100, 20]);
}
