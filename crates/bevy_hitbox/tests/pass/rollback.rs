//! Putting back the components and a clone of `Hits` rolls the events back.

use bevy::ecs::entity::{EntityHashMap, MapEntities};
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use crate::support::*;

struct Saved {
    entity: Entity,
    parts: (Collider, Transform, HitLayers),
    swept: Option<Swept>,
    is_disabled: bool,
}

struct Snapshot {
    actors: Vec<Saved>,
    hits: Hits,
}

impl Snapshot {
    fn take(game: &Game, actors: &[Entity]) -> Self {
        let save = |&entity: &Entity| {
            let it = game.entity(entity);
            let collider = it.get::<Collider>().unwrap().clone();
            Saved {
                entity,
                parts: (collider, *it.get().unwrap(), *it.get().unwrap()),
                swept: it.get().cloned(),
                is_disabled: it.contains::<Disabled>(),
            }
        };
        Self {
            actors: actors.iter().map(save).collect(),
            hits: game.hits().clone(),
        }
    }

    fn restore(&self, game: &mut Game) {
        for saved in &self.actors {
            let mut entity = game.entity_mut(saved.entity);
            entity
                .remove::<Disabled>()
                .insert_if(Disabled, saved.is_disabled);
            entity.insert(saved.parts.clone());
            if let Some(swept) = &saved.swept {
                entity.insert(swept.clone());
            }
        }
        game.insert_resource(self.hits.clone());
    }
}

fn populate(game: &mut Game) -> Vec<Entity> {
    let rng = &mut Rng::with_seed(11);
    let spawn = |number| {
        let spot = any_spot(rng, 80.0);
        let mut entity = game.spawn((any_shape(rng), at(spot.x, spot.y), HitLayers::default()));
        entity.insert_if(Swept::default(), number % 4 == 1);
        entity.insert_if(StaticCollider, number % 4 == 3).id()
    };
    (0..120).map(spawn).collect()
}

/// Plays 15 passes, whose changes come from the `seed`.
fn play(game: &mut Game, actors: &[Entity], seed: u64) -> Vec<Events> {
    let rng = &mut Rng::with_seed(seed);
    let pass = |_| {
        for &actor in actors {
            let mut entity = game.entity_mut(actor);
            match rng.u8(..40) {
                0 => _ = entity.insert(Disabled),
                1..6 => _ = entity.remove::<Disabled>(),
                6 => _ = entity.insert(HitLayers::new(1, rng.u32(..2))),
                7 => entity.get_mut::<Collider>().unwrap().restart(),
                8..12 => entity
                    .get_mut::<Swept>()
                    .into_iter()
                    .for_each(|mut it| it.teleport()),
                _ => {}
            }
            game.transform(actor).translation += any_spot(rng, 6.0).extend(0.0);
        }
        game.pass()
    };
    (0..15).map(pass).collect()
}

#[test]
fn a_replay_gives_the_same_events_whatever_happened_in_between() {
    for mut game in Game::in_each_schedule() {
        let actors = populate(&mut game);
        play(&mut game, &actors, 1);
        let snapshot = Snapshot::take(&game, &actors);
        let first = play(&mut game, &actors, 2);
        assert!(first[0].started.iter().any(|hit| hit.impact.is_some()));

        snapshot.restore(&mut game);
        assert!(play(&mut game, &actors, 3) != first);
        snapshot.restore(&mut game);
        assert!(play(&mut game, &actors, 2) == first);
    }
}

#[test]
fn a_restart_that_no_pass_has_seen_is_rolled_back_too() {
    let mut game = Game::new();
    let (a, b) = game.hitting_pair();
    game.collider(a).restart();
    let saved = (game.collider(a).clone(), game.hits().clone());
    for _ in 0..2 {
        assert_eq!(game.pass().ends(EndReason::Restarted), mutual(a, b));
        game.entity_mut(a).insert(saved.0.clone());
        game.insert_resource(saved.1.clone());
    }
}

#[test]
fn a_respawned_entity_keeps_its_hits_and_its_sweep_once_they_are_mapped() {
    let mut game = Game::new();
    let bullet = (Collider::point(), Swept::default(), at(0.0, 0.0));
    let fog = game.add((Collider::circle(500.0), StaticCollider));
    let wall = game.add((
        Collider::rectangle(2.0, 50.0),
        StaticCollider,
        at(50.0, 0.0),
    ));
    let old = game.add(bullet.clone());
    assert_eq!(game.pass().starts(), mutual(old, fog));
    let mut hits = game.hits().clone();
    game.despawn(old);
    game.pass();

    let new = game.add(bullet);
    hits.map_entities(&mut EntityHashMap::from_iter([(old, new)]));
    game.insert_resource(hits);
    game.move_to(new, 100.0, 0.0);
    let events = game.pass();
    assert_eq!((events.starts(), events.ended), (mutual(new, wall), vec![]));
}
