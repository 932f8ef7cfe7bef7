//! Layers, owners, disabling, order and statistics.

use bevy::diagnostic::{DiagnosticsPlugin, DiagnosticsStore};
use bevy::ecs::entity_disabling::Disabled;

use crate::swarms::*;

#[test]
fn it_is_one_hit_if_either_side_detects_the_other() {
    for (own, other, is_hit) in [
        (0, 0, false),
        (1, 0, true),
        (0, 2, true),
        (1, 2, true),
        (6, 5, false),
    ] {
        let (mut game, layers) = (Game::new(), HitLayers::new(1, other));
        game.add((Collider::circle(5.0), layers));
        game.add((dots([0.0]), HitLayers::new(2, own)));
        game.pass();
        let found: Vec<_> = game.swarm_hits().iter().map(|it| it.other_layers).collect();
        assert_eq!(found, Vec::from_iter(is_hit.then_some(layers)));
    }
}

#[test]
fn a_collider_is_found_among_hundreds_of_other_layers() {
    let mut game = Game::new();
    for member_of in 1..300 {
        game.add((Collider::circle(5.0), HitLayers::new(member_of, 0)));
    }
    for members in [1, 1000] {
        let swarm = game.add((dots(vec![0.0; members]), HitLayers::new(0, 1)));
        assert_eq!(game.swarm_pass().len(), 150 * members);
        game.despawn(swarm);
    }
}

#[test]
fn members_hit_no_members_and_queries_see_none() {
    let mut game = Game::new();
    game.spawn_batch([dots([0.0, 0.0]), dots([0.0])]);
    assert_eq!(game.swarm_pass(), []);
    assert_eq!((game.stats().colliders, game.stats().swarm_members), (0, 3));
    assert_eq!(game.resource::<LinearQuadtree>().bounds(), None);
}

#[test]
fn members_spare_their_owner_and_what_it_owns() {
    let mut game = Game::new();
    let (boss, hero) = (game.ball(0.0, 0.0), game.add(()));
    game.add((Collider::circle(5.0), HitOwner(boss)));
    let shield = game.add((Collider::circle(5.0), HitOwner(hero)));
    let swarm = game.add((dots([0.0]), HitOwner(boss)));
    assert_eq!(game.swarm_pass(), [(swarm, 0, shield)]);
    let hit = game.swarm_hits().iter().next().unwrap();
    assert_eq!((hit.owner, hit.other_owner), (boss, hero));

    game.despawn(swarm);
    game.entity_mut(boss).insert(dots([0.0]));
    assert_eq!(game.swarm_pass(), [(boss, 0, shield)]);
}

#[test]
fn the_transform_of_a_swarm_plays_no_part() {
    let mut game = Game::new();
    let (ball, parent) = (game.ball(0.0, 0.0), game.add(at(70.0, 0.0)));
    let swarm = game.add((dots([0.0]), at(f32::NAN, 9.0), ChildOf(parent)));
    assert_eq!(game.swarm_pass(), [(swarm, 0, ball)]);
}

#[test]
fn a_disabled_swarm_or_collider_has_no_hits() {
    fn check(marker: impl Fn() -> (Game, fn(&mut EntityWorldMut, bool))) {
        let (mut game, disable) = marker();
        let (ball, swarm) = (game.ball(0.0, 0.0), game.add(dots([0.0])));
        for entity in [swarm, ball] {
            disable(&mut game.entity_mut(entity), true);
            assert_eq!(game.swarm_pass(), []);
            assert_eq!(game.stats().swarm_members, usize::from(entity == ball));
            disable(&mut game.entity_mut(entity), false);
            assert_eq!(game.swarm_pass(), [(swarm, 0, ball)]);
        }
    }
    check(|| {
        (Game::new(), |it, off| {
            _ = it.remove::<Disabled>().insert_if(Disabled, off)
        })
    });
    check(|| {
        let mut game = Game::new();
        game.register_disabling_component::<Hidden>();
        (game, |it, off| {
            _ = it.remove::<Hidden>().insert_if(Hidden, off)
        })
    });
}

#[test]
fn keys_order_the_swarms_and_the_colliders() {
    let mut game = Game::new();
    let balls = [(); 3].map(|()| game.ball(0.0, 0.0));
    let swarms = [(); 3].map(|()| game.add(dots([0.0])));
    for [_, second, third] in [balls, swarms] {
        game.entity_mut(second).insert(HitOrder(9));
        game.entity_mut(third).insert(HitOrder(4));
    }
    let expected = (swarms.into_iter().rev())
        .flat_map(|swarm| balls.into_iter().rev().map(move |ball| (swarm, 0, ball)));
    assert_eq!(game.swarm_pass(), Vec::from_iter(expected));
}

#[test]
fn with_keys_the_order_of_spawning_does_not_matter() {
    let play = |seed| {
        let (mut game, mut keys) = (Game::new(), Vec::from_iter(0..90));
        Rng::with_seed(seed).shuffle(&mut keys);
        for key in keys {
            let rng = &mut Rng::with_seed(key);
            let poses: Vec<_> = (0..40).map(|_| scenes::pose(rng, 80.0)).collect();
            let shape = scenes::shape(rng, key as usize);
            match key % 5 {
                0 => game.add((scenes::swarm_at(shape, &poses), HitOrder(key))),
                _ => game.add((shape, poses[0], HitOrder(key))),
            };
        }
        let hits = game.swarm_pass().into_iter();
        let key = |entity| *game.get::<HitOrder>(entity).unwrap();
        Vec::from_iter(hits.map(|(swarm, index, other)| (key(swarm), index, key(other))))
    };
    let first = play(1);
    assert!(first.len() > 200 && first.is_sorted());
    assert_eq!(play(2), first);
}

#[test]
fn a_collider_that_hits_once_meets_each_member_once() {
    let mut game = Game::new();
    game.add((Collider::circle(5.0), HitOnce::default()));
    game.add((dots([0.0, 1.0]), BULLET));
    assert_eq!([(); 2].map(|()| game.swarm_pass().len()), [2, 0]);
}

#[test]
fn the_stats_and_the_diagnostics_count_members_and_their_hits() {
    type Paths = CollisionDiagnosticsPlugin;
    let mut game = Game::new();
    (game.app).add_plugins((DiagnosticsPlugin, CollisionDiagnosticsPlugin));
    // The boxes of the second member and the ball overlap at a corner.
    game.ball(0.0, 4.0);
    let swarm = game.add(dots([0.0, 5.5, 50.0, f32::NAN]));
    game.pass();
    let counts = |it: &CollisionStats| {
        [
            it.swarm_members,
            it.skipped,
            it.candidate_pairs,
            it.swarm_hits,
            it.colliders,
            it.hits,
        ]
    };
    assert_eq!(counts(game.stats()), [3, 1, 2, 1, 1, 0]);
    for (path, value) in [
        (Paths::SWARM_MEMBERS, 3.0),
        (Paths::SWARM_HITS, 1.0),
        (
            Paths::SWARM_TIME,
            game.stats().swarm_time.as_secs_f64() * 1e3,
        ),
    ] {
        let store = game.resource::<DiagnosticsStore>();
        assert_eq!(store.get(&path).unwrap().value(), Some(value), "{path}");
    }
    game.despawn(swarm);
    game.pass();
    assert_eq!(counts(game.stats()), [0, 0, 0, 0, 1, 0]);
}

#[test]
fn the_pairs_that_count_toward_the_bound_are_the_same_with_a_grid_and_without() {
    let pairs = [0, 9000].map(|bystanders| {
        let (mut game, rng) = (Game::new(), &mut Rng::with_seed(3));
        scenes::spawn_colliders(&mut game, rng, 150, 300.0);
        let bystander = (Collider::point(), at(0.0, 1e7), StaticCollider);
        game.spawn_batch(vec![bystander; bystanders]);
        let poses: Vec<_> = (0..2000).map(|_| scenes::pose(rng, 300.0)).collect();
        game.add((scenes::swarm_at(scenes::shape(rng, 3), &poses), BULLET));
        assert!(game.swarm_pass().len() > 100);
        game.stats().candidate_pairs
    });
    assert_eq!(pairs[0], pairs[1]);
}
