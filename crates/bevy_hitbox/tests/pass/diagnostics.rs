//! The statistics, as a resource and as Bevy diagnostics.

use std::time::Duration;

use bevy::diagnostic::{DiagnosticPath, DiagnosticsPlugin, DiagnosticsStore};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hitbox::prelude::*;

use crate::support::*;

/// Four colliders and a bad one: one pair hits, and another only overlaps in its boxes.
fn populate(game: &mut Game) -> Entity {
    game.ball(f32::NAN, 0.0);
    game.ball(100.0, 0.0);
    game.ball(109.0, 9.0);
    game.ball(0.0, 0.0);
    game.add((Collider::point(), HitLayers::new(2, 0)))
}

fn recorded(game: &Game, path: &DiagnosticPath) -> Vec<f64> {
    let store = game.resource::<DiagnosticsStore>();
    store.get(path).unwrap().values().copied().collect()
}

#[test]
fn the_stats_count_the_last_pass() {
    let counts = |it: &CollisionStats| {
        [
            it.colliders,
            it.skipped,
            it.candidate_pairs,
            it.hits,
            it.started,
            it.ended,
        ]
    };
    for mut game in Game::in_each_schedule() {
        let coin = populate(&mut game);
        game.pass();
        assert_eq!(counts(game.stats()), [4, 1, 2, 1, 1, 0]);
        game.pass();
        assert_eq!(counts(game.stats()), [4, 1, 2, 1, 0, 0]);
        game.despawn(coin);
        game.pass();
        assert_eq!(counts(game.stats()), [3, 1, 1, 0, 0, 1]);
    }
}

#[test]
fn the_diagnostics_repeat_the_stats() {
    type Paths = CollisionDiagnosticsPlugin;
    for mut game in Game::in_each_schedule() {
        game.app
            .add_plugins((DiagnosticsPlugin, CollisionDiagnosticsPlugin));
        populate(&mut game);
        game.pass();
        let (stats, milliseconds) = (game.stats(), |time: Duration| time.as_secs_f64() * 1e3);
        let expected = [
            (Paths::COLLIDERS, 4.0),
            (Paths::SKIPPED, 1.0),
            (Paths::CANDIDATE_PAIRS, 2.0),
            (Paths::HITS, 1.0),
            (Paths::POSE_TIME, milliseconds(stats.pose_time)),
            (Paths::REBUILD_TIME, milliseconds(stats.rebuild_time)),
            (Paths::PAIR_TIME, milliseconds(stats.pair_time)),
            (Paths::MERGE_TIME, milliseconds(stats.merge_time)),
            (Paths::NOTIFY_TIME, milliseconds(stats.notify_time)),
            (Paths::TOTAL_TIME, milliseconds(stats.total_time())),
        ];
        for (path, value) in expected {
            assert_eq!(recorded(&game, &path), [value], "{path}");
        }
    }
}

#[test]
fn a_frame_with_no_pass_records_nothing() {
    let mut game = Game::fixed();
    game.app
        .add_plugins((DiagnosticsPlugin, CollisionDiagnosticsPlugin));
    let step = game.resource::<Time<Fixed>>().timestep();
    for steps in [0, 1, 0, 0, 3] {
        game.insert_resource(TimeUpdateStrategy::ManualDuration(step * steps));
        game.ball(0.0, 0.0);
        game.pass();
    }
    assert_eq!(
        recorded(&game, &CollisionDiagnosticsPlugin::COLLIDERS),
        [2.0, 5.0]
    );
}
