//! The last pass's events in `Hits`, and passes that write no messages.

use bevy::ecs::entity::{EntityHashMap, MapEntities};

use crate::melee::*;

/// A crowd of which a third is swept. With `extras`, it has keys, and some hit once.
fn crowd(game: &mut Game, rng: &mut Rng, count: usize, extras: bool) -> Vec<Entity> {
    let spawn = |number| {
        let spot = any_spot(rng, 8.0 * (count as f32).sqrt());
        let mut entity = game.spawn((any_shape(rng), at(spot.x, spot.y)));
        entity.insert_if(Swept::default(), number % 3 == 0);
        entity.insert_if(HitOrder(rng.u64(..)), extras && number % 7 != 0);
        entity.insert_if(HitOnce::default(), extras && number % 5 == 0);
        entity.id()
    };
    (0..count).map(spawn).collect()
}

fn stir(game: &mut Game, crowd: &[Entity], rng: &mut Rng) {
    for &entity in crowd {
        game.transform(entity).translation += any_spot(rng, 6.0).extend(0.0);
        if rng.u8(..30) == 0 {
            game.collider(entity).restart();
        }
    }
}

#[test]
fn hits_has_the_messages_of_the_last_pass_in_their_order() {
    let (mut game, rng) = (Game::new(), &mut Rng::with_seed(1));
    let mut crowd = crowd(&mut game, rng, 300, true);
    game.events_in_hits().assert_none();
    for _ in 0..20 {
        game.despawn(crowd.pop().unwrap());
        stir(&mut game, &crowd, rng);
        let messages = game.pass();
        assert!(messages.started.len() + messages.ended.len() > 3);
        assert_eq!(game.events_in_hits(), messages);
    }
}

#[test]
fn the_events_roll_back_with_hits_and_follow_a_mapping() {
    for extras in [false, true] {
        let (mut game, rng) = (Game::new(), &mut Rng::with_seed(2));
        let crowd = crowd(&mut game, rng, 200, extras);
        game.pass();
        stir(&mut game, &crowd, rng);
        let (events, saved) = (game.pass(), game.hits().clone());
        for _ in 0..3 {
            stir(&mut game, &crowd, rng);
            assert!(game.pass() != events);
        }
        game.insert_resource(saved);
        assert_eq!(game.events_in_hits(), events);

        let reversed = crowd.iter().copied().zip(crowd.iter().copied().rev());
        let mut map = EntityHashMap::from_iter(reversed);
        game.resource_mut::<Hits>().map_entities(&mut map);
        let mapped = game.events_in_hits();
        assert_eq!(mapped.ended.len(), events.ended.len());
        assert_eq!(mapped.started.len(), events.started.len());
        for hit in &events.started {
            let expected = (map[&hit.entity], map[&hit.other], hit.impact);
            assert!((mapped.started.iter()).any(|it| (it.entity, it.other, it.impact) == expected));
            assert!(game.hits().contains(expected.0, expected.1));
        }
        // The mapping is its own inverse, so this shows that the order is kept up too.
        game.resource_mut::<Hits>().map_entities(&mut map);
        assert_eq!(game.events_in_hits(), events);
    }
}

#[test]
fn hits_has_each_pass_by_itself_while_notify_is_paused() {
    #[derive(Resource)]
    struct Paused;

    let mut game = Game::new();
    let notify = CollisionSystems::Notify.run_if(not(resource_exists::<Paused>));
    game.app.configure_sets(PostUpdate, notify);
    let (hub, leaver) = game.hitting_pair();
    game.insert_resource(Paused);

    let comer = game.ball(-8.0, 0.0);
    game.pass().assert_none();
    assert_eq!(game.events_in_hits().starts(), mutual(hub, comer));
    game.despawn(leaver);
    game.pass().assert_none();
    let events = game.events_in_hits();
    assert_eq!(events.ends(EndReason::Despawned), mutual(hub, leaver));
    assert_eq!(events.starts(), []);

    game.remove_resource::<Paused>();
    let messages = game.pass();
    game.events_in_hits().assert_none();
    assert_eq!(messages.ends(EndReason::Despawned), mutual(hub, leaver));
    assert_eq!(messages.starts(), mutual(hub, comer));
}

#[test]
fn without_messages_observers_still_run() {
    #[derive(Resource, Default)]
    struct Seen(Events);

    let mut game = Game::new();
    game.settings().write_messages = false;
    game.init_resource::<Seen>();
    game.add_observer(|hit: On<HitStarted>, mut seen: ResMut<Seen>| seen.0.started.push(*hit));
    game.add_observer(|hit: On<HitEnded>, mut seen: ResMut<Seen>| seen.0.ended.push(*hit));
    let (a, b) = (game.ball(0.0, 0.0), game.ball(4.0, 0.0));
    for ends in [0, 2] {
        game.collider(a).restart();
        game.pass().assert_none();
        let seen = core::mem::take(&mut game.resource_mut::<Seen>().0);
        assert_eq!((seen.starts(), seen.ended.len()), (mutual(a, b), ends));
        assert_eq!(seen, game.events_in_hits());
    }
    game.settings().write_messages = true;
    game.despawn(b);
    assert_eq!(game.pass().ends(EndReason::Despawned), mutual(a, b));
}

#[test]
fn without_messages_their_buffers_take_no_memory() {
    for at_first in [false, true] {
        let mut game = Game::new().on_this_thread();
        let pile: Vec<_> = (0..30).map(|_| game.ball(0.0, 0.0)).collect();
        for pass in 0..6 {
            game.settings().write_messages = at_first && pass < 3;
            game.collider(pile[0]).restart();
            game.pass_alone();
        }
        let before = allocator::usage().live_bytes;
        *game.resource_mut() = Messages::<HitStarted>::default();
        *game.resource_mut() = Messages::<HitEnded>::default();
        assert_eq!(allocator::usage().live_bytes, before);
        assert_eq!(game.hits().started().count(), 2 * 29);
    }
}

#[test]
fn a_steady_pass_with_keys_and_single_hits_allocates_nothing() {
    let (mut game, rng) = (Game::new().on_this_thread(), &mut Rng::with_seed(3));
    let crowd = crowd(&mut game, rng, 1500, true);
    let steps: Vec<_> = crowd.iter().map(|_| any_spot(rng, 5.0)).collect();
    for pass in 0..18 {
        for (&entity, step) in crowd.iter().zip(&steps) {
            game.transform(entity).translation += step.extend(0.0) * [1.0, 1.0, -2.0][pass % 3];
        }
        let before = allocator::usage().allocations;
        game.pass_alone();
        let hits = game.hits();
        assert!(
            hits.started()
                .filter(|it| hits.contains(it.entity, it.other))
                .count()
                > 100
        );
        assert!(
            pass < 12 || allocator::usage().allocations == before,
            "in pass {pass}"
        );
    }
}
