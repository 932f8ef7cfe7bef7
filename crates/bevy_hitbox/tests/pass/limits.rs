//! A pass with too much to do gives up, and the next one recovers.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;

#[test]
fn a_pass_gives_up_one_hit_past_the_limit() {
    for mut game in Game::in_each_schedule() {
        for _ in 0..10 {
            game.ball(0.0, 0.0);
        }
        for settings in each_search() {
            game.insert_resource(settings);
            game.insert_resource(Hits::default());
            for (max_hits, starts) in [(0, 0), (89, 0), (90, 90), (usize::MAX, 0)] {
                game.settings().max_hits = max_hits;
                assert_eq!(game.pass().started.len(), starts);
                assert_eq!(game.stats().overflowed, max_hits < 90);
            }
        }
    }
}

#[test]
fn a_pass_gives_up_past_four_times_as_many_overlapping_boxes() {
    let mut game = Game::new();
    let owner = game.add(());
    game.spawn_batch((0..9).map(|_| (Collider::circle(5.0), HitOwner(owner))));
    for (max_hits, overflowed) in [(9, false), (8, true)] {
        game.settings().max_hits = max_hits;
        game.pass().assert_none();
        assert_eq!(game.stats().overflowed, overflowed);
    }
}

#[test]
fn a_pass_that_gives_up_ends_only_the_hits_of_colliders_that_are_gone() {
    for mut game in Game::in_each_schedule() {
        let hub = game.add(Collider::circle(100.0));
        let [despawned, disabled, leaver] = [-50.0, 0.0, 50.0].map(|x| game.ball(x, 0.0));
        game.pass();
        game.settings().max_hits = 6;
        let pile = [(); 4].map(|()| game.ball(900.0, 0.0));
        game.move_to(leaver, -900.0, 0.0);
        game.pass().assert_none();

        game.despawn(despawned);
        assert_eq!(
            game.pass().ends(EndReason::Despawned),
            mutual(hub, despawned)
        );
        game.entity_mut(disabled).insert(Disabled);
        assert_eq!(game.pass().ends(EndReason::Disabled), mutual(hub, disabled));
        assert!(game.stats().overflowed);
        assert_eq!(game.hit_list(), mutual(hub, leaver));

        game.despawn(pile[2]);
        game.despawn(pile[3]);
        let events = game.pass();
        assert_eq!(events.ends(EndReason::Separated), mutual(hub, leaver));
        assert_eq!(events.starts(), mutual(pile[0], pile[1]));
    }
}

/// The most that the heap may grow by in a pass that gives up at the default limit.
const REFUSAL_BYTES: isize = 256 << 20;

/// Runs a pass that must give up, within bounds of work and memory, for each broad phase.
fn assert_refused(game: &mut Game) {
    let before = allocator::usage().live_bytes;
    for broad_phase in [
        BroadPhase::Grid,
        BroadPhase::BruteForce,
        BroadPhase::Quadtree,
    ] {
        game.settings().broad_phase = broad_phase;
        game.pass().assert_none();
        let stats = game.stats();
        assert!(
            stats.overflowed && stats.candidate_pairs < 1 << 23,
            "{stats:?}"
        );
        let growth = allocator::usage().peak_bytes - before;
        assert!(
            growth < REFUSAL_BYTES,
            "{broad_phase:?} took {growth} bytes"
        );
    }
}

/// Places on a lattice, where each ball of radius 5 hits its twin and no other.
fn twin_spot(place: usize) -> Transform {
    at((place / 2 % 250 * 12) as f32, (place / 500 * 12) as f32)
}

#[test]
fn a_pile_of_100_000_is_refused_and_recovers_once_it_parts() {
    let mut game = Game::new().on_this_thread();
    let pile: Vec<_> = game
        .spawn_batch((0..100_000).map(|_| Collider::circle(5.0)))
        .collect();
    let before = allocator::usage().live_bytes;
    assert_refused(&mut game);

    for (place, &entity) in pile.iter().enumerate() {
        *game.transform(entity) = twin_spot(place);
    }
    let twins = pile.chunks(2).flat_map(|twins| mutual(twins[0], twins[1]));
    assert!(game.pass().starts() == in_order(twins));
    for _ in 0..4 {
        game.pass().assert_none();
    }
    let kept = allocator::usage().live_bytes - before;
    assert!(
        !game.stats().overflowed && kept < 400 * 100_000,
        "{kept} bytes"
    );
}

#[test]
fn ten_thousand_screens_among_100_000_are_refused_unless_layers_part_them() {
    let mut game = Game::new().on_this_thread();
    game.spawn_batch((0..100_000).map(|place| (Collider::circle(5.0), twin_spot(place))));
    let screen = |place: usize| (Collider::rectangle(1920.0, 1080.0), twin_spot(place * 10));
    let screens: Vec<_> = game.spawn_batch((0..10_000_usize).map(screen)).collect();
    assert_refused(&mut game);

    // The screens now look only for a player, and nothing looks for them.
    game.insert_batch(screens.iter().map(|&screen| (screen, HitLayers::new(0, 2))));
    let player = game.add((Collider::point(), HitLayers::new(2, 0), at(-100.0, -100.0)));
    game.pass();
    let sees_player = |place: &usize| {
        twin_spot(place * 10)
            .translation
            .xy()
            .cmplt(Vec2::new(860.0, 440.0))
            .all()
    };
    let watchers: Vec<_> = (0..10_000).filter(sees_player).collect();
    assert!(
        watchers
            .iter()
            .all(|&place| game.hits().contains(screens[place], player))
    );
    assert_eq!(game.hits().len(), 100_000 + watchers.len());
}
