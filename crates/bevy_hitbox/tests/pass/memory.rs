//! A steady pass allocates nothing, and the memory of a spike is given back.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;

#[test]
fn a_steady_serial_pass_allocates_nothing() {
    let (mut game, rng) = (
        Game::new().on_this_thread(),
        &mut fastrand::Rng::with_seed(4),
    );
    let parent = game.add(at(1.0, 2.0));
    let mut movers = Vec::new();
    for number in 0..1500_u32 {
        let spot = any_spot(rng, 350.0);
        let pose = at(spot.x, spot.y).with_rotation(any_rotation(rng));
        let layers = HitLayers::new(1 << (number % 3), 0b011);
        let mut entity = game.spawn((any_shape(rng), pose, layers));
        match number % 10 {
            0 => _ = entity.insert(StaticCollider),
            kind => {
                entity.insert_if(Swept::default(), kind == 1);
                entity.insert_if(ChildOf(parent), kind == 2);
                entity.insert_if(Collider::capsule(1.0, 400.0), number % 300 == 3);
                movers.push((entity.id(), spot, any_spot(rng, 8.0)));
            }
        }
    }

    for settings in each_search() {
        game.insert_resource(settings);
        game.settings().parallel = false;
        // Three places in turn, so that each of the buffers that take turns meets all of them.
        for pass in 0..15 {
            for &(entity, home, step) in &movers {
                let spot = home + step * (pass % 3) as f32;
                game.move_to(entity, spot.x, spot.y);
            }
            let before = allocator::usage().allocations;
            game.pass_alone();
            if pass >= 9 {
                assert_eq!(allocator::usage().allocations - before, 0, "in pass {pass}");
                assert!(game.stats().started > 100 && game.stats().ended > 100);
            }
        }
    }
}

/// The size of the heap, once the buffers have had a few passes to shrink.
fn settled_bytes(game: &mut Game) -> isize {
    for _ in 0..6 {
        game.pass_alone();
    }
    allocator::usage().live_bytes
}

#[test]
fn the_memory_of_a_spike_in_hits_and_messages_is_given_back() {
    let mut game = Game::new().on_this_thread();
    let crowd: Vec<_> = (0..1000)
        .map(|place| game.ball(place as f32 * 8.0, 0.0))
        .collect();
    let before = settled_bytes(&mut game);
    for spacing in [0.0, 8.0] {
        for (place, &entity) in crowd.iter().enumerate() {
            game.move_to(entity, place as f32 * spacing, 0.0);
        }
        game.pass_alone();
        assert!(game.stats().started + game.stats().ended > 990_000);
    }
    assert!(allocator::usage().live_bytes - before > 50 << 20);
    let kept = settled_bytes(&mut game) - before;
    assert!(kept < 256 << 10, "{kept} bytes");
}

#[test]
fn the_memory_of_a_spike_in_colliders_is_given_back() {
    const COUNT: usize = 40_000;
    for broad_phase in [BroadPhase::Quadtree, BroadPhase::Grid] {
        let mut game = Game::new().on_this_thread();
        game.settings().broad_phase = broad_phase;
        game.hitting_pair();
        let spawn_crowd = |game: &mut Game| -> Vec<_> {
            let spawn = |place: usize| {
                let spot = at((place % 200 * 9) as f32, (place / 200 * 12 + 50) as f32);
                let mut entity = game.spawn((Collider::circle(5.0), spot));
                entity.insert_if(StaticCollider, place % 4 == 1);
                entity.insert_if(Swept::default(), place % 4 == 3).id()
            };
            (0..COUNT).map(spawn).collect()
        };
        let despawn = |game: &mut Game, crowd: Vec<Entity>| {
            crowd
                .into_iter()
                .for_each(|entity| _ = game.despawn(entity));
        };
        // Bevy's own tables never shrink, so they grow first, unseen by any pass.
        let rehearsal = spawn_crowd(&mut game);
        despawn(&mut game, rehearsal);
        game.clear_trackers();
        game.clear_trackers();
        let before = settled_bytes(&mut game);

        let crowd = spawn_crowd(&mut game);
        let during = settled_bytes(&mut game) - before;
        despawn(&mut game, crowd);
        let kept = settled_bytes(&mut game) - before;
        assert!(
            kept < during / 8,
            "{broad_phase:?} kept {kept} of {during} bytes"
        );
    }
}

#[test]
fn a_reader_misses_no_message_when_the_buffers_shrink() {
    let mut game = Game::new();
    let (a, b) = game.hitting_pair();
    let pile: Vec<_> = (0..200).map(|_| game.ball(900.0, 0.0)).collect();
    assert_eq!(game.pass().started.len(), 200 * 199);
    pile.into_iter().for_each(|entity| _ = game.despawn(entity));
    assert_eq!(game.pass().ended.len(), 200 * 199);
    for _ in 0..6 {
        game.collider(a).restart();
        let events = game.pass();
        assert_eq!(events.ends(EndReason::Restarted), mutual(a, b));
        assert_eq!(events.starts(), mutual(a, b));
    }
}

#[test]
fn the_memory_of_a_large_shape_is_given_back_when_it_is_despawned() {
    let map = || {
        let mut map = HitTileMap::new(UVec2::splat(2048), Vec2::splat(16.0));
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..30_000 {
            map.set(uvec2(rng.u32(..2048), rng.u32(..2048)), HitTile::Solid);
        }
        Collider::tiles(map)
    };
    let chain = || Collider::polyline(1.0, (0..50_000).map(|x| vec2(x as f32, (x % 3) as f32)));
    let shapes: [fn() -> Collider; 2] = [map, chain];
    for shape in shapes {
        for (is_static, other_scenery) in [(true, 0), (true, 100), (false, 0)] {
            let mut game = Game::new().on_this_thread();
            let visitor = game.add(Collider::circle(900.0));
            let rock = (Collider::circle(1.0), StaticCollider, at(-5000.0, 0.0));
            game.spawn_batch(vec![rock; other_scenery]);
            let before = settled_bytes(&mut game);

            let level = (game.spawn(shape()))
                .insert_if(StaticCollider, is_static)
                .id();
            let during = settled_bytes(&mut game) - before;
            assert!(game.hits().contains(visitor, level));
            game.despawn(level);
            let kept = settled_bytes(&mut game) - before;
            assert!(kept < during / 8, "kept {kept} of {during} bytes");
        }
    }
}
