//! The methods of `Hits`.

use bevy::ecs::entity::{EntityHashMap, MapEntities};
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;

/// Two fighters that detect each other and a coin, which detects nothing.
fn brawl() -> (Game, [Entity; 3]) {
    let mut game = Game::new();
    let fighters = [0.0, 4.0].map(|x| game.ball(x, 0.0));
    let coin = game.add((Collider::point(), HitLayers::new(2, 0), at(2.0, 0.0)));
    game.pass();
    (game, [fighters[0], fighters[1], coin])
}

fn directions(hits: impl Iterator<Item = Hit>) -> Vec<Pair> {
    hits.map(|hit| (hit.entity, hit.other)).collect()
}

#[test]
fn len_and_iter_count_each_direction_and_pairs_counts_once() {
    let (game, [a, b, coin]) = brawl();
    let hits = game.hits();
    assert_eq!(
        (hits.len(), hits.iter().len(), hits.is_empty()),
        (4, 4, false)
    );
    assert_eq!(
        directions(hits.iter()),
        in_order([(a, b), (b, a), (a, coin), (b, coin)])
    );
    assert_eq!(
        directions(hits.pairs()),
        in_order([mutual(a, b)[0], (a, coin), (b, coin)])
    );
}

#[test]
fn pairs_keeps_the_direction_of_a_one_sided_hit() {
    let mut game = Game::new();
    let coin = (Collider::point(), HitLayers::new(2, 0));
    let (before, player, after) = (game.add(coin.clone()), game.ball(0.0, 0.0), game.add(coin));
    game.pass();
    assert_eq!(
        directions(game.hits().pairs()),
        in_order([(player, before), (player, after)])
    );
}

#[test]
fn lookups_have_a_direction() {
    let (game, [a, b, coin]) = brawl();
    let hits = game.hits();
    assert!(hits.contains(a, coin) && !hits.contains(coin, a) && !hits.contains(a, a));
    assert_eq!(hits.get(a, b), Some(Hit::new(a, b)));
    assert_eq!(directions(hits.of(b)), in_order([(b, a), (b, coin)]));
    assert_eq!(hits.of(coin).count(), 0);
}

#[test]
fn an_unknown_entity_has_no_hits() {
    let (game, [a, ..]) = brawl();
    assert_eq!(game.hits().of(Entity::PLACEHOLDER).count(), 0);
    assert_eq!(game.hits().get(a, Entity::PLACEHOLDER), None);
    assert_eq!(Hits::default().of(a).count(), 0);
}

#[test]
fn a_clone_stays_as_it_was() {
    let (mut game, [a, ..]) = brawl();
    let (clone, before) = (game.hits().clone(), game.hit_list());
    game.despawn(a);
    for _ in 0..3 {
        game.pass();
    }
    assert_eq!(game.hits().len(), 1);
    assert_eq!(directions(clone.iter()), before);
}

#[test]
fn mapping_renames_entities_and_owners_and_keeps_the_order() {
    let (mut game, [a, b, coin]) = brawl();
    let [chest, new_chest, new_a] = [(); 3].map(|()| game.add(()));
    game.entity_mut(coin).insert(HitOwner(chest));
    game.pass();
    let mut hits = game.hits().clone();
    hits.map_entities(&mut EntityHashMap::from_iter([
        (a, new_a),
        (chest, new_chest),
    ]));

    let expected = in_order([(new_a, b), (b, new_a), (new_a, coin), (b, coin)]);
    assert_eq!(directions(hits.iter()), expected);
    let hit = hits.get(new_a, coin).unwrap();
    assert_eq!((hit.owner, hit.other_owner), (new_a, new_chest));
    assert!(game.hits().contains(a, coin) && !hits.contains(a, coin));
}

#[test]
fn entities_that_are_mapped_to_one_become_one() {
    let (game, [a, b, coin]) = brawl();
    let mut hits = game.hits().clone();
    hits.map_entities(&mut (b, a));
    assert_eq!(directions(hits.iter()), [(a, coin)]);
    assert_eq!(directions(hits.pairs()), [(a, coin)]);
}

#[test]
fn hits_from_a_larger_world_end_as_despawned() {
    let mut larger = Game::new();
    larger.spawn_batch((0..10_000).map(|_| Transform::IDENTITY));
    let (a, b) = larger.hitting_pair();

    let mut game = Game::new();
    game.insert_resource(larger.hits().clone());
    let (c, d) = (game.ball(0.0, 0.0), game.ball(0.0, 0.0));
    let events = game.pass();
    assert_eq!(events.ends(EndReason::Despawned), mutual(a, b));
    assert_eq!(events.starts(), mutual(c, d));
}
