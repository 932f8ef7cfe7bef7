//! A crowd so large that every stage uses threads, with entity ids in no order.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;

const COUNT: usize = 60_000;
const FIELD: f32 = 2000.0;

fn play(settings: CollisionSettings) -> Vec<(Events, Vec<Hit>)> {
    let (mut game, rng) = (Game::new(), &mut fastrand::Rng::with_seed(8));
    game.insert_resource(settings);
    let mut crowd: Vec<_> = game.spawn_batch((0..COUNT).map(|_| ())).collect();
    rng.shuffle(&mut crowd);
    let parents: Vec<_> = (0..9).map(|x| game.add(at(x as f32, 0.0))).collect();
    for (number, &entity) in crowd.iter().enumerate() {
        let spot = any_spot(rng, FIELD);
        (game.entity_mut(entity).insert((
            any_shape(rng),
            at(spot.x, spot.y).with_rotation(any_rotation(rng)),
        )))
        .insert_if(Swept::default(), number % 11 == 0)
        .insert_if(StaticCollider, number % 5 == 0)
        .insert_if(ChildOf(parents[number % 9]), number % 7 == 0);
    }
    let pass = |_| {
        for &entity in &crowd {
            game.transform(entity).translation += any_spot(rng, 4.0).extend(0.0);
        }
        crowd
            .drain(..500)
            .for_each(|entity| _ = game.despawn(entity));
        (game.pass(), game.hits().iter().collect())
    };
    (0..3).map(pass).collect()
}

#[test]
fn threads_give_what_one_does_in_the_order_of_entities() {
    let mut serial = CollisionSettings::default();
    serial.parallel = false;
    let passes = play(serial);
    assert!(passes == play(CollisionSettings::default()));

    let order = |entity: Entity, other: Entity| (entity.index_u32(), other.index_u32());
    for (events, hits) in &passes[1..] {
        assert!(events.started.len() + events.ended.len() > 20_000);
        assert!(hits.is_sorted_by_key(|hit| order(hit.entity, hit.other)));
        assert!(
            events
                .ended
                .is_sorted_by_key(|hit| order(hit.entity, hit.other))
        );
        let time = |hit: &HitStarted| hit.impact.map_or(2.0, |impact| impact.time);
        assert!(
            events
                .started
                .is_sorted_by_key(|hit| (time(hit), order(hit.entity, hit.other)))
        );
    }
}
