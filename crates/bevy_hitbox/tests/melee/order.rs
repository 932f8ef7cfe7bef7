//! The rules of `HitOrder`.

use bevy::ecs::entity::{EntityHashMap, MapEntities};

use crate::melee::*;

#[test]
fn keys_come_first_and_equal_ones_fall_back_to_the_index() {
    let mut game = Game::new();
    let keys = [None, Some(u64::MAX), Some(7), None, Some(7), Some(0)];
    let targets = keys.map(|key| {
        let target = game.target(0.0, 0.0);
        key.inspect(|&key| _ = game.entity_mut(target).insert(HitOrder(key)));
        target
    });
    game.entity_mut(targets[2]).insert(StaticCollider);
    game.entity_mut(targets[3]).insert(Swept::default());
    (game.entity_mut(targets[1])).insert(HitOwner::default());
    let weapon = game.add((Collider::point(), WEAPON));
    let expected = [5, 2, 4, 1, 0, 3].map(|number| targets[number]);

    assert_eq!(game.pass().struck(), expected);
    assert!(game.hits().of(weapon).map(|hit| hit.other).eq(expected));
    assert!(targets.iter().all(|&it| game.hits().contains(weapon, it)));
    game.ask(|space| {
        let (filter, start) = (SpatialFilter::layers(2), Vec2::X * -9.0);
        assert!(space.at_point(Vec2::ZERO, filter).eq(expected));
        let on_ray = space.ray_hits(start, Vec2::X, 99.0, filter);
        assert!(on_ray.map(|hit| hit.entity).eq(expected));
        for k in 0..=6 {
            let nearest = space.k_nearest(start, k, 99.0, DistanceTo::Surface, filter);
            assert!(
                nearest
                    .map(|it| it.entity)
                    .eq(expected[..k].iter().copied())
            );
        }
    });
}

#[test]
fn the_key_of_scenery_may_come_change_and_go() {
    let mut game = Game::new();
    let tile = |x: f32| (Collider::circle(4.0), StaticCollider, at(x, 0.0));
    let [first, second] = [0.0; 2].map(|x| game.add(tile(x)));
    game.spawn_batch((1..100_u8).map(|place| tile(f32::from(place) * 20.0)));
    let winner = |game: &mut Game| {
        game.pass();
        game.ask(|space| {
            space
                .nearest(Vec2::ZERO, 9.0, DistanceTo::Center, ALL)
                .unwrap()
                .entity
        })
    };
    game.entity_mut(first).insert(HitOrder(5));
    game.entity_mut(second).insert(HitOrder(6));
    assert_eq!(winner(&mut game), first);
    game.get_mut::<HitOrder>(second).unwrap().0 = 4;
    assert_eq!(winner(&mut game), second);
    game.entity_mut(second).remove::<HitOrder>();
    assert_eq!(winner(&mut game), first);
}

#[test]
fn changing_keys_reorders_the_events_and_neither_ends_nor_starts_a_hit() {
    let mut games = [Game::new(), Game::new()];
    let [crowd, _] = games.each_mut().map(|game| {
        let rng = &mut Rng::with_seed(1);
        let spots = (0..6000).map(|_| any_spot(rng, 300.0));
        (spots.map(|spot| game.ball(spot.x, spot.y))).collect::<Vec<_>>()
    });
    let rng = &mut Rng::with_seed(2);
    for (pass, changes) in (0..).zip([0, 1, 6000, 0, 30, 6000, 0, 1]) {
        for _ in 0..changes {
            let mut entity = games[0].entity_mut(crowd[rng.usize(..crowd.len())]);
            (entity.remove::<HitOrder>()).insert_if(HitOrder(rng.u64(..4000)), rng.u8(..5) > 0);
        }
        if pass == 6 {
            (crowd.iter()).for_each(|&it| _ = games[0].entity_mut(it).remove::<HitOrder>());
        }
        let [found, plain] = games.each_mut().map(|game| {
            let rng = &mut Rng::with_seed(pass);
            for &entity in &crowd {
                game.transform(entity).translation += any_spot(rng, 2.0).extend(0.0);
            }
            game.collider(crowd[pass as usize]).restart();
            game.pass()
        });
        let ends = |events: &Events| {
            let ends = events
                .ended
                .iter()
                .map(|it| (it.entity, it.other, it.reason));
            ends.collect::<std::collections::BTreeSet<_>>()
        };
        assert!(in_order(found.starts()) == plain.starts(), "in pass {pass}");
        assert!(ends(&found) == ends(&plain), "in pass {pass}");
        let order = |entity: Entity| {
            let key = games[0].get::<HitOrder>(entity);
            (key.is_none(), key.copied(), entity.index_u32())
        };
        for list in [found.starts(), games[0].hit_list()] {
            assert!(list.is_sorted_by_key(|&(entity, other)| (order(entity), order(other))));
        }
    }
}

#[test]
fn a_mapping_keeps_the_order_of_the_keys() {
    let mut game = Game::new();
    let old = [2, 1, 3].map(|key| game.add((Collider::circle(1.0), HitOrder(key))));
    game.pass();
    let (mut hits, listed) = (game.hits().clone(), game.hit_list());
    old.into_iter().for_each(|entity| _ = game.despawn(entity));
    game.pass();

    let new = [3, 2, 1].map(|key| game.add((Collider::circle(1.0), HitOrder(key))));
    let mut map = EntityHashMap::from_iter(old.into_iter().zip([new[1], new[2], new[0]]));
    hits.map_entities(&mut map);
    game.insert_resource(hits);
    let expected: Vec<_> = listed.iter().map(|(a, b)| (map[a], map[b])).collect();
    assert_eq!(game.hit_list(), expected);
    game.pass().assert_none();
}
