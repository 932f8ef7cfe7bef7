//! What a pile costs. Work and bytes are counted, never timed.

use super::*;

const COUNT: usize = 100_000;

/// The most that the heap may grow by, with default settings, for a pile of [`COUNT`].
const PILE_BYTES: isize = 192 << 20;

/// Runs a pass, which must shed hits within bounds of work and memory.
#[track_caller]
fn assert_bounded(game: &mut Game, bytes_before: isize) {
    game.pass_alone();
    let (stats, growth) = (game.stats(), allocator::usage().peak_bytes - bytes_before);
    println!("{growth} bytes for {stats:?}");
    assert!(stats.overflowed && stats.hits <= LARGEST_SHARE * stats.colliders);
    assert!(stats.candidate_pairs < 128 * stats.colliders && growth < PILE_BYTES);
}

/// Places on a lattice, where each ball of radius 5 hits its twin and no other.
fn twin_spot(place: usize) -> Transform {
    at((place / 2 % 250 * 12) as f32, (place / 500 * 12) as f32)
}

#[test]
fn a_pile_of_100_000_is_bounded_and_is_exact_again_once_it_parts() {
    let mut game = Game::new().on_this_thread();
    let pile = game.pile(COUNT, ());
    let before = allocator::usage().live_bytes;
    assert_bounded(&mut game, before);
    assert!(pile.iter().all(|&it| game.hits().of(it).next().is_some()));

    for (place, &entity) in pile.iter().enumerate() {
        *game.transform(entity) = twin_spot(place);
    }
    (0..6).for_each(|_| game.pass_alone());
    let twins = pile.chunks(2).flat_map(|twins| mutual(twins[0], twins[1]));
    assert!(game.hit_list() == in_order(twins) && !game.stats().overflowed);
    let kept = allocator::usage().live_bytes - before;
    assert!(kept < 400 * COUNT as isize, "{kept} bytes");
}

#[test]
fn a_swept_pile_of_100_000_is_bounded() {
    let (mut game, rng) = (Game::new().on_this_thread(), &mut Rng::with_seed(1));
    let pile: Vec<_> = (0..COUNT)
        .map(|_| Swept::default().starting_from(any_spot(rng, 50.0)))
        .map(|swept| game.add((Collider::circle(5.0), swept)))
        .collect();
    assert_bounded(&mut game, allocator::usage().live_bytes);
    let first_hit = |&entity: &Entity| game.hits().of(entity).next();
    assert!((pile.iter().map(first_hit)).all(|hit| hit.is_some_and(|it| it.impact.is_some())));
}

#[test]
fn a_pile_of_any_shape_is_bounded_with_any_broad_phase() {
    let octagon = Collider::from(RegularPolygon::new(5.0, 8));
    for (shape, step, broad_phase) in [
        (octagon, 0.0, BroadPhase::Quadtree),
        (Collider::ellipse(5.0, 2.0), 0.0, BroadPhase::Grid),
        (Collider::capsule(1.0, 6.0), 500.0, BroadPhase::BruteForce),
    ] {
        let mut game = Game::with_max_hits(10_000).on_this_thread();
        game.settings().broad_phase = broad_phase;
        let swept = Swept::default().starting_from(Vec2::splat(step));
        game.spawn_batch(vec![(shape, swept); 3000]);
        assert_bounded(&mut game, allocator::usage().live_bytes);
    }
}

#[test]
fn a_pile_of_one_owner_costs_linear_work_and_hides_no_hit_of_others() {
    let mut game = Game::with_max_hits(10_000);
    let boss = HitOwner(game.add(()));
    game.pile(20_000, boss);
    let hero = game.add((Collider::circle(5.0), HitLayers::new(0, 1)));
    game.pass();
    let stats = game.stats();
    assert_eq!((stats.hits, game.hits().of(hero).count()), (20_000, 20_000));
    assert!(stats.candidate_pairs < 400 * 20_000, "{stats:?}");
}

#[test]
fn screens_over_a_crowd_are_bounded_and_the_crowd_keeps_its_own_hits() {
    let mut game = Game::with_max_hits(10_000).on_this_thread();
    let crowd: Vec<_> = (0..10_000)
        .map(|place| game.add((Collider::circle(5.0), twin_spot(place))))
        .collect();
    let screen = (Collider::rectangle(8000.0, 8000.0), HitLayers::new(0, 1));
    game.spawn_batch(vec![screen; 1000]);
    assert_bounded(&mut game, allocator::usage().live_bytes);
    assert!((crowd.chunks(2)).all(|twins| game.hits().contains(twins[0], twins[1])));
}

#[test]
fn swept_colliders_that_move_together_cost_linear_work() {
    for shift in [vec2(5000.0, 0.0), vec2(-3000.0, 4000.0)] {
        let mut game = Game::new();
        let fleet: Vec<_> = (0..3000)
            .map(|place| game.add((Collider::circle(5.0), Swept::default(), twin_spot(place))))
            .collect();
        // It lies on the way of the first two.
        let mine = (Collider::point(), at(shift.x / 2.0, shift.y / 2.0));
        let mine = game.add((mine, HitLayers::new(0, 1)));
        game.pass();
        for &entity in &fleet {
            game.transform(entity).translation += shift.extend(0.0);
        }
        let events = game.pass();
        assert!(events.ended.iter().all(|hit| hit.entity == mine));
        assert!(events.started.iter().all(|hit| hit.entity == mine));
        assert!(events.starts().contains(&(mine, fleet[0])));
        let stats = game.stats();
        assert!(stats.candidate_pairs < 64 * 3000 + 5000, "{stats:?}");
    }
}
