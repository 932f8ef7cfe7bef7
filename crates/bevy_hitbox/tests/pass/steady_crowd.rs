//! Where nearly all colliders hit, passes share their snapshots. Any one change must still show.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;

/// A row of balls, each of which hits its neighbors, that has stood for some passes. The first is scenery.
fn steady_row(extra: impl Bundle + Clone) -> (Game, [Entity; 9]) {
    let mut game = Game::new();
    let row = std::array::from_fn(|number| {
        game.add((
            Collider::circle(5.0),
            at(8.0 * number as f32, 0.0),
            extra.clone(),
        ))
    });
    game.entity_mut(row[0]).insert(StaticCollider);
    assert_eq!(game.pass().started.len(), 16);
    (0..3).for_each(|_| game.pass().assert_none());
    (game, row)
}

/// With and without the columns that only some games have, so that a change adds one or alters a value.
fn steady_rows() -> [(Game, [Entity; 9]); 2] {
    let (mut full, row) = steady_row((HitLayers::default(), HitSpace(0)));
    for (key, entity) in (1..).zip(row) {
        full.entity_mut(entity)
            .insert((HitOwner(entity), HitOrder(key)));
    }
    (0..3).for_each(|_| full.pass().assert_none());
    [steady_row(()), (full, row)]
}

#[test]
fn each_change_that_ends_hits_is_seen() {
    type Change = fn(EntityWorldMut);
    let changes: [(Change, _); 5] = [
        (|it| it.despawn(), EndReason::Despawned),
        (
            |mut it| _ = it.insert(HitLayers::new(0, 0)),
            EndReason::Filtered,
        ),
        (|mut it| _ = it.insert(HitSpace(1)), EndReason::Filtered),
        (
            |mut it| _ = it.insert(Collider::circle(f32::NAN)),
            EndReason::Invalid,
        ),
        (
            |mut it| it.get_mut::<Collider>().unwrap().restart(),
            EndReason::Restarted,
        ),
    ];
    for (change, reason) in changes {
        for [end, neighbor] in [[0, 1], [8, 7]] {
            for (mut game, row) in steady_rows() {
                change(game.entity_mut(row[end]));
                let ends = in_order(game.pass().ends(reason));
                assert_eq!(ends, mutual(row[end], row[neighbor]));
            }
        }
    }
}

#[test]
fn a_new_owner_shows_in_the_hits_that_go_on() {
    for (mut game, row) in steady_rows() {
        game.entity_mut(row[8]).insert(HitOwner(row[3]));
        game.pass().assert_none();
        assert_eq!(game.hits().get(row[7], row[8]).unwrap().other_owner, row[3]);
    }
}

#[test]
fn a_new_key_reorders_the_hits_that_go_on() {
    for (mut game, row) in steady_rows() {
        game.entity_mut(row[8]).insert(HitOrder(0));
        game.pass().assert_none();
        assert_eq!(game.hit_list()[0], (row[8], row[7]));
    }
}

#[test]
fn another_entity_in_the_same_slot_ends_and_starts_its_hits() {
    let (mut game, row) = steady_row(());
    game.despawn(row[8]);
    let new = game.ball(64.0, 0.0);
    let events = game.pass();
    assert_eq!(events.ends(EndReason::Despawned), mutual(row[7], row[8]));
    assert_eq!(events.starts(), mutual(row[7], new));
}

#[test]
fn hits_that_are_put_back_are_compared_with_the_colliders_as_they_are() {
    for (mut game, row) in steady_rows() {
        let saved = game.hits().clone();
        game.despawn(row[8]);
        let events = game.pass();
        (0..3).for_each(|_| game.pass().assert_none());
        game.insert_resource(saved);
        assert_eq!(game.pass(), events);
    }
}

#[test]
fn one_of_many_pieces_of_scenery_is_seen_to_go() {
    let mut game = Game::new();
    let row: Vec<_> = (0..40).map(|it| game.ball(8.0 * it as f32, 0.0)).collect();
    for &piece in row.iter().step_by(4) {
        game.entity_mut(piece).insert(StaticCollider);
    }
    game.pass();
    (0..3).for_each(|_| game.pass().assert_none());
    game.despawn(row[0]);
    let ends = game.pass().ends(EndReason::Despawned);
    assert_eq!(ends, mutual(row[0], row[1]));
}
