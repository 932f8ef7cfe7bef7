//! Static colliders. Their tree is kept from pass to pass, so every change must be noticed.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;

fn rock(game: &mut Game, x: f32) -> Entity {
    game.add((Collider::circle(5.0), StaticCollider, at(x, 0.0)))
}

/// Runs passes in which nothing changes, so that the tree is a kept one.
#[track_caller]
fn settle(game: &mut Game) {
    game.pass().assert_none();
    game.pass().assert_none();
}

type Change = fn(&mut Game, Entity);

/// Checks that `change` ends a rock's hit with a ball at the origin, and that `undo` starts it.
fn assert_noticed(reason: EndReason, change: Change, undo: Change) {
    for neighbors in [0, 3] {
        for mut game in Game::in_each_schedule() {
            let (ball, subject) = (game.ball(0.0, 0.0), rock(&mut game, 8.0));
            for _ in 0..neighbors {
                rock(&mut game, 500.0);
            }
            assert_eq!(game.pass().starts(), mutual(ball, subject));
            // The second round finds its tables already made.
            for _ in 0..2 {
                settle(&mut game);
                change(&mut game, subject);
                assert_eq!(game.pass().ends(reason), mutual(ball, subject));
                settle(&mut game);
                undo(&mut game, subject);
                assert_eq!(game.pass().starts(), mutual(ball, subject));
            }
        }
    }
}

#[test]
fn two_static_colliders_never_hit() {
    for mut game in Game::in_each_schedule() {
        let (a, b) = (rock(&mut game, 0.0), rock(&mut game, 4.0));
        settle(&mut game);
        game.entity_mut(a).remove::<StaticCollider>();
        assert_eq!(game.pass().starts(), mutual(a, b));
        game.entity_mut(a).insert(StaticCollider);
        assert_eq!(game.pass().ends(EndReason::Filtered), mutual(a, b));
    }
}

#[test]
fn a_hit_goes_on_while_one_side_becomes_scenery_and_back() {
    let mut game = Game::new();
    let (_, crate_) = game.hitting_pair();
    game.entity_mut(crate_).insert(StaticCollider);
    settle(&mut game);
    game.entity_mut(crate_).remove::<StaticCollider>();
    settle(&mut game);
}

#[test]
fn a_move_is_noticed() {
    assert_noticed(
        EndReason::Separated,
        |game, rock| game.move_to(rock, 80.0, 0.0),
        |game, rock| game.move_to(rock, 8.0, 0.0),
    );
}

#[test]
fn a_changed_shape_is_noticed() {
    assert_noticed(
        EndReason::Separated,
        |game, rock| *game.collider(rock).shape_mut() = ColliderShape::Point,
        |game, rock| *game.collider(rock) = Collider::circle(5.0),
    );
}

#[test]
fn disabling_is_noticed() {
    assert_noticed(
        EndReason::Disabled,
        |game, rock| _ = game.entity_mut(rock).insert(Disabled),
        |game, rock| _ = game.entity_mut(rock).remove::<Disabled>(),
    );
}

#[test]
fn a_removed_collider_is_noticed() {
    assert_noticed(
        EndReason::ColliderRemoved,
        |game, rock| _ = game.entity_mut(rock).remove::<Collider>(),
        |game, rock| _ = game.entity_mut(rock).insert(Collider::circle(5.0)),
    );
}

#[test]
fn a_removed_transform_is_noticed() {
    assert_noticed(
        EndReason::Invalid,
        |game, rock| _ = game.entity_mut(rock).remove::<Transform>(),
        |game, rock| _ = game.entity_mut(rock).insert(at(8.0, 0.0)),
    );
}

#[test]
fn added_and_removed_layers_are_noticed() {
    assert_noticed(
        EndReason::Filtered,
        |game, rock| _ = game.entity_mut(rock).insert(HitLayers::new(0, 0)),
        |game, rock| _ = game.entity_mut(rock).remove::<HitLayers>(),
    );
}

#[test]
fn an_added_and_removed_owner_is_noticed() {
    assert_noticed(
        EndReason::Filtered,
        |game, rock| {
            let ball = game.hits().of(rock).next().unwrap().other;
            game.entity_mut(rock).insert(HitOwner(ball));
        },
        |game, rock| _ = game.entity_mut(rock).remove::<HitOwner>(),
    );
}

#[test]
fn an_added_and_removed_parent_is_noticed() {
    assert_noticed(
        EndReason::Separated,
        |game, rock| _ = game.spawn(at(80.0, 0.0)).add_child(rock),
        |game, rock| _ = game.entity_mut(rock).remove::<ChildOf>(),
    );
}

#[test]
fn a_moved_grandparent_is_noticed() {
    for mut game in Game::in_each_schedule() {
        let (ball, level) = (game.ball(0.0, 0.0), game.add(at(80.0, 0.0)));
        let (room, rock) = (
            game.add((at(0.0, 0.0), ChildOf(level))),
            rock(&mut game, 0.0),
        );
        game.entity_mut(rock).insert(ChildOf(room));
        settle(&mut game);
        game.move_to(level, 0.0, 0.0);
        assert_eq!(game.pass().starts(), mutual(ball, rock));
    }
}

#[test]
fn a_rock_that_takes_the_place_of_a_despawned_one_is_noticed() {
    let mut game = Game::new();
    let (ball, old) = (game.ball(0.0, 0.0), rock(&mut game, 0.0));
    let new = rock(&mut game, 0.0);
    game.entity_mut(new).insert(Disabled);
    game.pass();
    settle(&mut game);
    game.despawn(old);
    game.entity_mut(new).remove::<Disabled>();
    let events = game.pass();
    assert_eq!(events.ends(EndReason::Despawned), mutual(ball, old));
    assert_eq!(events.starts(), mutual(ball, new));
}

#[test]
fn a_restart_is_noticed() {
    let mut game = Game::new();
    let (ball, rock) = (game.ball(0.0, 0.0), rock(&mut game, 0.0));
    game.pass();
    settle(&mut game);
    game.collider(rock).restart();
    assert_eq!(game.pass().ends(EndReason::Restarted), mutual(ball, rock));
}

#[test]
fn a_move_by_an_observer_is_noticed() {
    let mut game = Game::new();
    let (ball, rock) = (game.ball(0.0, 0.0), rock(&mut game, 0.0));
    game.entity_mut(rock)
        .observe(|hit: On<HitStarted>, mut all: Query<&mut Transform>| {
            all.get_mut(hit.entity).unwrap().translation.x = 80.0;
        });
    game.pass();
    assert_eq!(game.pass().ends(EndReason::Separated), mutual(ball, rock));
}

#[test]
fn a_sweep_of_scenery_lasts_one_pass() {
    for stays_swept in [true, false] {
        let mut game = Game::new();
        let (ball, lift) = (game.ball(0.0, 0.0), rock(&mut game, -80.0));
        game.entity_mut(lift).insert(Swept::default());
        settle(&mut game);
        game.move_to(lift, 80.0, 0.0);
        assert_eq!(game.pass().starts(), mutual(ball, lift));
        if !stays_swept {
            game.entity_mut(lift).remove::<Swept>();
        }
        assert_eq!(game.pass().ends(EndReason::Separated), mutual(ball, lift));
    }
}

#[test]
fn invalid_scenery_is_counted_in_every_pass() {
    let mut game = Game::new();
    rock(&mut game, f32::NAN);
    rock(&mut game, 0.0);
    for _ in 0..3 {
        game.pass();
        assert_eq!((game.stats().colliders, game.stats().skipped), (1, 1));
    }
}
