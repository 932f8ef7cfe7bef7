//! Scenes that make other libraries slow. Work is counted, never timed.

use bevy_hitbox::prelude::*;

use crate::support::*;

fn scatter(game: &mut Game, count: usize, reach: f32) {
    let mut rng = fastrand::Rng::with_seed(3);
    game.spawn_batch((0..count).map(|_| {
        let spot = any_spot(&mut rng, reach);
        (Collider::circle(5.0), at(spot.x, spot.y))
    }));
}

/// How many pairs of boxes share a cell, and so must be compared.
fn cellmates(game: &Game) -> usize {
    let cells = game.resource::<LinearQuadtree>().cells();
    cells
        .map(|cell| cell.colliders * (cell.colliders - 1) / 2)
        .sum()
}

#[test]
fn stacked_bullets_that_detect_nothing_cost_one_pair_each() {
    let mut game = Game::new();
    let player = game.add((Collider::circle(3.0), HitLayers::new(1, 2)));
    game.spawn_batch((0..50_000).map(|_| (Collider::circle(4.0), HitLayers::new(2, 0))));
    for settings in each_search() {
        game.insert_resource(settings);
        game.pass();
        assert_eq!(game.stats().candidate_pairs, 50_000);
        assert_eq!(
            (game.hits().len(), game.hits().of(player).count()),
            (50_000, 50_000)
        );
    }
}

#[test]
fn piles_on_64_layers_that_cannot_detect_each_other_cost_no_pairs() {
    let mut game = Game::new();
    let layers = |number: u32| HitLayers::new(1 + number % 64, 1 << 20);
    game.spawn_batch((0..20_000).map(|number| (Collider::circle(4.0), layers(number))));
    game.pass().assert_none();
    assert_eq!(
        (game.stats().colliders, game.stats().candidate_pairs),
        (20_000, 0)
    );
}

#[test]
fn a_column_down_the_middle_costs_what_it_does_elsewhere() {
    let [middle, elsewhere] = [0.0, 337.0].map(|x| {
        let mut game = Game::new();
        scatter(&mut game, 4000, 1000.0);
        let spot = |place: i32| at(x, (place - 1000) as f32);
        game.spawn_batch((0..2000).map(|place| (Collider::circle(1.0), spot(place))));
        game.pass();
        [cellmates(&game), game.stats().candidate_pairs]
    });
    for (middle, elsewhere) in middle.into_iter().zip(elsewhere) {
        assert!(middle < elsewhere * 3 / 2, "{middle} against {elsewhere}");
    }
    assert!(middle[0] < 6000 * 100, "{middle:?}");
}

#[test]
fn a_collider_that_flies_off_does_not_slow_the_rest() {
    let mut game = Game::new();
    scatter(&mut game, 3000, 600.0);
    let stray = game.ball(700.0, 0.0);
    for settings in each_search() {
        game.insert_resource(settings);
        game.move_to(stray, 700.0, 0.0);
        game.pass();
        let (work, candidate_pairs) = (cellmates(&game), game.stats().candidate_pairs);
        for distance in [1e6, -1e9, 1e30] {
            game.move_to(stray, distance, distance);
            game.pass().assert_none();
            assert_eq!(game.stats().candidate_pairs, candidate_pairs);
            assert!(cellmates(&game) <= 2 * work, "at {distance}");
            let bounds = game.resource::<LinearQuadtree>().bounds().unwrap();
            assert!(bounds.size().max_element() < 5000.0, "{bounds:?}");
        }
    }
}

#[test]
fn a_fixed_level_splits_that_deep_and_only_occupied_cells_exist() {
    let mut game = Game::new();
    scatter(&mut game, 2000, 1e6);
    for level in [0, 1, 4, 9, QuadtreeLevel::MAX] {
        game.settings().level = QuadtreeLevel::Fixed(level);
        game.pass();
        let tree = game.resource::<LinearQuadtree>();
        assert!(
            (level.min(6)..=level).contains(&tree.level()),
            "{level}: {}",
            tree.level()
        );
        assert!(tree.cells().all(|cell| cell.colliders > 0));
        assert!(tree.cells().count() <= 2000.min(1 << (2 * level)));
    }
}

#[test]
fn the_automatic_level_goes_deep_only_where_it_is_crowded() {
    let mut game = Game::new();
    scatter(&mut game, 2000, 10_000.0);
    scatter(&mut game, 2000, 500.0);
    game.pass();
    let tree = game.resource::<LinearQuadtree>();
    let is_remote = |cell: &QuadtreeCell| cell.bounds.center().length() > 5000.0;
    let remote_level = tree.cells().filter(is_remote).map(|cell| cell.level).max();
    assert!(remote_level.unwrap() + 2 <= tree.level());
}
