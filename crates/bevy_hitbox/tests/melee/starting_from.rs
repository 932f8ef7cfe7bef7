//! `Swept::starting_from`.

use bevy::ecs::entity_disabling::Disabled;

use crate::melee::*;

/// A game with a thin wall at x = 50, and a shot that has flown from the origin to x = 100.
fn shot_past_a_wall(swept: Swept) -> (Game, Entity) {
    let mut game = Game::new().on_this_thread();
    game.add((Collider::rectangle(2.0, 99.0), TARGET, at(51.0, 0.0)));
    let shot = game.add((Collider::point(), WEAPON, swept, at(100.0, 0.0)));
    (game, shot)
}

fn times(events: &Events) -> Vec<f32> {
    (events.started.iter())
        .map(|hit| hit.impact.unwrap().time)
        .collect()
}

#[test]
fn a_shot_that_is_spawned_and_moved_before_its_first_pass_hits_the_wall_between() {
    for swept in [Swept::default(), Swept::turning()] {
        shot_past_a_wall(swept.clone()).0.pass().assert_none();
        let (mut game, _) = shot_past_a_wall(swept.starting_from(Vec2::ZERO));
        assert_eq!(times(&game.pass()), [0.5]);
        assert_eq!(game.pass().ended.len(), 1);
        game.pass().assert_none();
    }
}

#[test]
fn the_place_is_that_of_the_entity_in_the_world() {
    let (mut game, shot) = shot_past_a_wall(Swept::default().starting_from(Vec2::ZERO));
    let parent = game.add(at(300.0, 0.0).with_scale(Vec3::splat(-2.0)));
    game.entity_mut(shot).insert(ChildOf(parent));
    game.collider(shot).set_offset(Vec2::new(-5.0, 3.0));
    let impact = game.pass().started[0].impact.unwrap();
    assert_eq!((impact.time, impact.point), (0.4, Vec2::new(50.0, -6.0)));
}

#[test]
fn a_shot_that_comes_back_from_a_pool_sweeps_only_on_a_new_request() {
    let (mut game, shot) = shot_past_a_wall(Swept::default().starting_from(Vec2::ZERO));
    game.pass();
    for start in [None, Some(-100.0), None, Some(0.0)] {
        game.entity_mut(shot).insert(Disabled);
        game.pass();
        game.pass();
        game.collider(shot).restart();
        let swept = start.map(|x| Swept::default().starting_from(Vec2::X * x));
        (game.entity_mut(shot).remove::<Disabled>())
            .insert_if(swept.unwrap_or_default(), start.is_some());
        let expected = start.map(|x| (50.0 - x) / (100.0 - x));
        assert_eq!(times(&game.pass()), expected.as_slice());
    }
}

#[test]
fn a_later_teleport_takes_the_request_back() {
    let mut swept = Swept::default().starting_from(Vec2::ZERO);
    swept.teleport();
    shot_past_a_wall(swept).0.pass().assert_none();
}

#[test]
fn a_request_rolls_back_with_its_component() {
    let swept = Swept::default().starting_from(Vec2::ZERO);
    let (mut game, shot) = shot_past_a_wall(swept.clone());
    let before = game.hits().clone();
    let first = game.pass();
    game.insert_resource(before.clone());
    game.pass().assert_none();

    game.insert_resource(before);
    game.entity_mut(shot).insert(swept);
    assert_eq!((first.started.len(), game.pass()), (1, first));
}

#[test]
fn a_place_that_no_collider_could_have_is_named_and_gives_no_sweep() {
    for x in [f32::NAN, f32::NEG_INFINITY, -1e30] {
        log::capture();
        let (mut game, _) = shot_past_a_wall(Swept::default().starting_from(Vec2::new(x, 0.0)));
        game.pass().assert_none();
        assert_eq!(game.stats().colliders, 2);
    }
    assert!(log::take_warnings().concat().contains("starting_from"));
}

#[test]
fn a_refresh_for_queries_uses_up_neither_a_request_nor_a_turn() {
    let mut game = Game::new();
    let targets = [game.target(30.0, 30.0), game.target(-90.0, 0.0)];
    let blade = Collider::segment(Vec2::ZERO, Vec2::X * 60.0);
    let sword = game.add((blade, WEAPON, Swept::turning()));
    game.pass();
    game.transform(sword).rotate_z(2.0);
    let swept = Swept::default().starting_from(Vec2::ZERO);
    game.add((Collider::point(), WEAPON, swept, at(-100.0, 0.0)));
    for _ in 0..3 {
        game.run_system_cached(refresh_spatial_query).unwrap();
    }
    assert_eq!(game.pass().struck(), targets);
}
