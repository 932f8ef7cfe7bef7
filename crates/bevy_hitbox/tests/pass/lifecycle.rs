//! One start and one end for each hit, and the reason for the end.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;

#[test]
fn a_resting_overlap_starts_once_and_never_ends() {
    for mut game in Game::in_each_schedule() {
        let (a, b) = game.hitting_pair();
        for _ in 0..100 {
            game.pass().assert_none();
            assert_eq!(game.hit_list(), mutual(a, b));
        }
    }
}

type Change = fn(EntityWorldMut);

/// What ends a hit, in the order in which reasons are preferred.
const ENDINGS: [(EndReason, Change); 7] = [
    (EndReason::Despawned, |it| it.despawn()),
    (EndReason::ColliderRemoved, |mut it| {
        _ = it.remove::<Collider>()
    }),
    (EndReason::Disabled, |mut it| _ = it.insert(Disabled)),
    (EndReason::Invalid, |mut it| {
        it.get_mut::<Transform>().unwrap().scale.x = f32::NAN
    }),
    (EndReason::Restarted, |mut it| {
        it.get_mut::<Collider>().unwrap().restart();
        it.get_mut::<Transform>().unwrap().translation.y += 50.0;
    }),
    (EndReason::Filtered, |mut it| {
        _ = it.insert(HitLayers::new(0, 0))
    }),
    (EndReason::Separated, |mut it| {
        it.get_mut::<Transform>().unwrap().translation.y += 50.0
    }),
];

#[test]
fn each_way_to_stop_ends_a_hit_once_with_its_reason() {
    for (reason, change) in ENDINGS {
        for mut game in Game::in_each_schedule() {
            let (a, b) = game.hitting_pair();
            change(game.entity_mut(b));
            let events = game.pass();
            assert_eq!(
                (events.ends(reason), events.starts()),
                (mutual(a, b), vec![])
            );
            assert!(game.hits().is_empty());
            game.pass().assert_none();
        }
    }
}

#[test]
fn of_several_reasons_the_first_is_given() {
    for (rank, (reason, change)) in ENDINGS.into_iter().enumerate() {
        for (_, lesser_change) in &ENDINGS[rank + 1..] {
            for on_the_same_entity in [false, true] {
                let mut game = Game::new();
                let (a, b) = game.hitting_pair();
                lesser_change(game.entity_mut(if on_the_same_entity { b } else { a }));
                change(game.entity_mut(b));
                assert_eq!(game.pass().ends(reason), mutual(a, b));
            }
        }
    }
}

#[test]
fn the_end_for_a_despawned_entity_has_the_layers_that_it_had() {
    let coin_layers = HitLayers::new(0b100, 0b1);
    for mut game in Game::in_each_schedule() {
        let (player, coin) = game.hitting_pair();
        game.entity_mut(coin).insert(coin_layers);
        game.pass().assert_none();
        game.despawn(coin);
        let events = game.pass();
        assert_eq!(events.ends(EndReason::Despawned), mutual(player, coin));
        for end in events.ended {
            let layers = if end.other == coin {
                coin_layers
            } else {
                default()
            };
            assert_eq!(end.other_layers, layers);
        }
    }
}

#[test]
fn an_entity_that_reuses_an_index_is_another_entity() {
    let mut game = Game::new();
    let target = game.ball(0.0, 0.0);
    let volley = |game: &mut Game| -> Vec<_> {
        let bullet = (Collider::point(), HitLayers::new(2, 0));
        (0..500)
            .map(|_| (target, game.add(bullet.clone())))
            .collect()
    };
    let old = volley(&mut game);
    game.pass();
    for &(_, bullet) in &old {
        game.despawn(bullet);
    }
    let new = volley(&mut game);
    assert!(
        new.iter()
            .any(|new| old.iter().any(|old| old.1.index() == new.1.index()))
    );

    let events = game.pass();
    assert!(
        old.iter()
            .all(|&(_, bullet)| !game.hits().contains(target, bullet))
    );
    assert_eq!(events.ends(EndReason::Despawned), in_order(old));
    assert_eq!(events.starts(), in_order(new));
}

#[test]
fn a_pooled_bullet_keeps_no_hit_from_its_old_place() {
    for mut game in Game::in_each_schedule() {
        let (first_target, bullet) = game.hitting_pair();
        let second_target = game.ball(100.0, 0.0);
        game.entity_mut(bullet).insert(Disabled);
        assert_eq!(
            game.pass().ends(EndReason::Disabled),
            mutual(first_target, bullet)
        );
        game.move_to(bullet, 100.0, 0.0);
        game.pass().assert_none();

        game.entity_mut(bullet).remove::<Disabled>();
        assert_eq!(game.pass().starts(), mutual(second_target, bullet));
        assert_eq!(game.hit_list(), mutual(second_target, bullet));
    }
}

#[test]
fn a_restarted_bullet_hits_the_same_target_anew_without_sweeping() {
    for mut game in Game::in_each_schedule() {
        let target = game.add(Collider::rectangle(100.0, 10.0));
        let bullet = game.add((Collider::point(), Swept::default(), at(-40.0, 0.0)));
        let bystander = game.add((Collider::circle(2.0), HitOwner(target)));
        assert_eq!(game.pass().starts(), mutual(target, bullet));

        for x in [40.0, -40.0] {
            game.collider(bullet).restart();
            game.move_to(bullet, x, 0.0);
            let events = game.pass();
            assert_eq!(events.ends(EndReason::Restarted), mutual(target, bullet));
            assert_eq!(events.starts(), mutual(target, bullet));
            assert!(!game.hits().contains(bullet, bystander));
            game.pass().assert_none();
        }
    }
}

#[test]
fn only_the_state_at_a_pass_counts() {
    for mut game in Game::in_each_schedule() {
        let (a, b) = game.hitting_pair();
        game.entity_mut(a).insert(Disabled).remove::<Disabled>();
        game.entity_mut(b)
            .remove::<Collider>()
            .insert(Collider::rectangle(4.0, 4.0));
        let visitor = game.ball(0.0, 0.0);
        game.despawn(visitor);
        game.pass().assert_none();
    }
}

#[test]
fn a_shape_changed_in_place_holds_from_the_next_pass() {
    let mut game = Game::new();
    let (aura, enemy) = (game.ball(0.0, 0.0), game.ball(30.0, 0.0));
    game.pass().assert_none();
    *game.collider(aura).shape_mut() = ColliderShape::Circle { radius: 26.0 };
    assert_eq!(game.pass().starts(), mutual(aura, enemy));
    game.collider(aura).set_offset(Vec2::NEG_X);
    assert_eq!(game.pass().ends(EndReason::Separated), mutual(aura, enemy));
}

#[test]
fn a_games_own_disabling_component_works_as_disabled_does() {
    for mut game in Game::in_each_schedule() {
        game.register_disabling_component::<Hidden>();
        let (a, b) = game.hitting_pair();
        let wall = game.add((Collider::circle(5.0), StaticCollider, at(-8.0, 0.0)));
        assert_eq!(game.pass().starts(), mutual(a, wall));
        for hidden in [b, wall] {
            game.entity_mut(hidden).insert(Hidden);
            assert_eq!(game.pass().ends(EndReason::Disabled), mutual(a, hidden));
            game.entity_mut(hidden).remove::<Hidden>();
            assert_eq!(game.pass().starts(), mutual(a, hidden));
        }
    }
}
