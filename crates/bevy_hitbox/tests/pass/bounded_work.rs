//! Scenes whose cost once followed the wrong thing. Work is counted, never timed.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;

fn turned(degrees: f32) -> Quat {
    Quat::from_rotation_z(degrees.to_radians())
}

#[test]
fn a_long_wall_is_one_candidate_pair_for_each_collider_on_it() {
    let mut game = Game::new();
    let wall = (
        Collider::rectangle(600.0, 2.0),
        HitLayers::new(2, 0),
        StaticCollider,
    );
    game.spawn((wall, Transform::from_rotation(turned(40.0))));
    game.spawn_batch((0..20).map(|x| {
        (
            Collider::circle(150.0),
            HitLayers::new(1, 2),
            at(x as f32, 0.0),
        )
    }));
    for settings in each_search() {
        game.insert_resource(settings);
        game.pass();
        assert_eq!((game.stats().candidate_pairs, game.hits().len()), (20, 20));
    }
}

#[test]
fn a_laser_costs_the_same_over_anything_and_beside_any_number_of_others() {
    let pairs_of = |target: Collider, is_static: bool, lasers: usize| {
        let mut game = Game::new();
        for place in 0..3600 {
            let spot = at(
                (place % 60 * 10 - 300) as f32,
                (place / 60 * 10 - 300) as f32,
            );
            game.spawn((target.clone(), HitLayers::new(2, 0), spot))
                .insert_if(StaticCollider, is_static);
        }
        let laser = (
            Collider::capsule(4.0, 700.0),
            HitLayers::new(0, 2),
            Transform::from_rotation(turned(40.0)),
        );
        game.spawn_batch(vec![laser; lasers]);
        game.pass();
        assert!(game.hits().len() > 30 * lasers);
        game.stats().candidate_pairs / lasers
    };
    let square = || Collider::rectangle(4.0, 4.0);
    let usual = pairs_of(square(), false, 1);
    assert!(usual < 3600 / 10, "{usual}");
    assert_eq!(pairs_of(square(), true, 100), usual);
    assert_eq!(pairs_of(square(), false, 1000), usual);
    assert!(pairs_of(Collider::point(), false, 100) <= usual);
}

#[test]
fn a_pile_that_detects_nothing_costs_no_pairs_among_any_number_of_layers() {
    for kinds in [66, 200, 5000] {
        let mut game = Game::new();
        let other = |kind: u32| {
            (
                Collider::circle(1.0),
                HitLayers::new(kind << 1, kind << 1),
                at(kind as f32 * 9.0, 0.0),
            )
        };
        game.spawn_batch((1..=kinds).map(other));
        game.spawn_batch((0..100_000).map(|_| (Collider::circle(4.0), HitLayers::new(1, 0))));
        game.pass().assert_none();
        assert_eq!(game.stats().candidate_pairs, 0);
    }
}

#[test]
fn a_pile_of_shapes_with_no_size_costs_no_pairs() {
    let mut game = Game::new();
    let shrunk = at(3.0, 4.0)
        .with_rotation(turned(30.0))
        .with_scale(Vec3::ZERO);
    let rng = &mut fastrand::Rng::with_seed(1);
    game.spawn_batch((0..10_000).map(|_| (any_shape(rng), shrunk)));
    game.pass().assert_none();
    assert_eq!(
        (game.stats().colliders, game.stats().candidate_pairs),
        (10_000, 0)
    );
}

#[test]
fn other_entities_cost_the_pass_no_memory() {
    let [alone, crowded] = [0, 1_000_000].map(|others| {
        let mut game = Game::new().on_this_thread();
        game.ball(0.0, 0.0);
        game.pass();
        game.spawn_batch((0..others).map(|_| ()));
        game.spawn_batch(
            (0..100).map(|x| (Collider::circle(5.0), Swept::default(), at(x as f32, 0.0))),
        );
        game.clear_trackers();
        let before = allocator::usage().live_bytes;
        game.pass_alone();
        assert!(game.hits().len() > 1000);
        allocator::usage().live_bytes - before
    });
    assert!(crowded < alone + (64 << 10), "{crowded} against {alone}");
}

#[test]
fn the_memory_of_a_huge_query_is_given_back() {
    const COUNT: usize = 100_000;
    let mut game = Game::new().on_this_thread();
    game.spawn_batch((0..COUNT).map(|_| (Collider::circle(4.0), HitLayers::new(1, 0))));
    game.pass();
    let kept = game.run_system_once(|space: SpatialQuery| {
        let before = allocator::usage().live_bytes;
        assert_eq!(space.at_point(Vec2::ZERO, default()).count(), COUNT);
        allocator::usage().live_bytes - before
    });
    assert_eq!(kept.unwrap(), 0);
}

#[test]
fn only_many_queries_build_a_tree_and_the_stats_show_it() {
    let mut game = Game::new();
    game.spawn_batch((0..20_000).map(|x| {
        (
            Collider::circle(1.0),
            HitLayers::new(1, 0),
            at(x as f32 * 3.0, 0.0),
        )
    }));
    game.pass();
    let builds = [1, 500].map(|queries| {
        let ask = move |space: SpatialQuery| {
            (0..queries).all(|_| space.at_point(Vec2::ZERO, default()).len() == 1)
        };
        assert!(game.run_system_once(ask).unwrap());
        game.pass();
        !game.stats().query_build_time.is_zero()
    });
    assert_eq!(builds, [false, true]);
}

#[test]
fn an_outline_that_changes_in_every_pass_allocates_nothing() {
    let mut game = Game::new().on_this_thread();
    let snake = game.add(Collider::polyline(
        2.0,
        (0..40).map(|x| Vec2::new(x as f32, (x % 3) as f32)),
    ));
    game.ball(20.0, 0.0);
    for pass in 0..12 {
        if let ColliderShape::Polyline { points, .. } = game.collider(snake).shape_mut() {
            points.rotate_right(1);
        }
        let before = allocator::usage().allocations;
        game.pass_alone();
        assert!(
            pass < 6 || allocator::usage().allocations == before,
            "in pass {pass}"
        );
        assert_eq!(game.hits().len(), 2);
    }
}
