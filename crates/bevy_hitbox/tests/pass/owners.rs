//! Colliders with one owner never hit, and events name the owners.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;

#[test]
fn a_sword_hits_neither_its_wielder_nor_the_wielders_shot() {
    for mut game in Game::in_each_schedule() {
        let knight = game.ball(0.0, 0.0);
        game.spawn((
            Collider::capsule(1.0, 20.0),
            HitOwner(knight),
            ChildOf(knight),
        ));
        game.spawn((Collider::circle(2.0), HitOwner(knight)));
        game.pass().assert_none();
        assert_eq!(game.stats().colliders, 3);
    }
}

#[test]
fn the_default_owner_is_the_collider_itself() {
    let mut game = Game::new();
    let [a, b] = [(); 2].map(|()| game.add((Collider::circle(5.0), HitOwner::default())));
    let expected = mutual(a, b).into_iter().map(|(a, b)| HitStarted::new(a, b));
    assert_eq!(game.pass().started, expected.collect::<Vec<_>>());
}

#[test]
fn owners_do_not_chain() {
    let mut game = Game::new();
    let knight = game.ball(0.0, 0.0);
    let sword = game.add(HitOwner(knight));
    let spark = game.add((Collider::point(), HitOwner(sword)));
    assert_eq!(game.pass().starts(), mutual(knight, spark));
}

#[test]
fn events_name_the_owner_even_after_it_is_despawned() {
    for mut game in Game::in_each_schedule() {
        let (knight, orc) = (game.add(at(0.0, 0.0)), game.ball(0.0, 0.0));
        let sword = game.add((Collider::circle(2.0), HitOwner(knight), ChildOf(knight)));
        let owners = |(entity, _)| {
            if entity == sword {
                (knight, orc)
            } else {
                (orc, knight)
            }
        };
        let expected: Vec<_> = mutual(sword, orc).into_iter().map(owners).collect();

        let started = game.pass().started.into_iter();
        assert!(
            started
                .map(|hit| (hit.owner, hit.other_owner))
                .eq(expected.clone())
        );
        game.despawn(knight);
        let ended = game.pass().ended.into_iter();
        assert!(ended.map(|hit| (hit.owner, hit.other_owner)).eq(expected));
    }
}

#[test]
fn a_change_of_owner_ends_a_hit_only_if_it_rules_it_out() {
    let mut game = Game::new();
    let (player, shot) = game.hitting_pair();
    let turret = game.add(());
    game.entity_mut(shot).insert(HitOwner(turret));
    game.pass().assert_none();
    assert_eq!(game.hits().get(player, shot).unwrap().other_owner, turret);

    game.entity_mut(shot).insert(HitOwner(player));
    assert_eq!(game.pass().ends(EndReason::Filtered), mutual(player, shot));
}
