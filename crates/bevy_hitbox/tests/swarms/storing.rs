//! Swarms in scenes, with or without the `serialize` feature, and in a rollback.

use bevy::reflect::serde::{TypedReflectDeserializer, TypedReflectSerializer};

use crate::swarms::scenes::*;
use crate::swarms::*;

/// Writes the text of a stored swarm onto an entity, as a scene does.
fn load(game: &mut Game, entity: Entity, text: &str) -> Result<(), String> {
    let registry = game.resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let registration = registry
        .get_with_type_path("bevy_hitbox::HitSwarm")
        .unwrap();
    let reader = TypedReflectDeserializer::new(registration, &registry);
    let value = ron::Options::default().from_str_seed(text, reader);
    let value = value.map_err(|error| error.to_string())?;
    let component = registration.data::<ReflectComponent>().unwrap();
    if game.entity(entity).contains::<HitSwarm>() {
        component.apply(game.entity_mut(entity), &*value);
    } else {
        component.insert(&mut game.entity_mut(entity), &*value, &registry);
    }
    Ok(())
}

#[test]
fn a_stored_swarm_of_any_shape_comes_back_whole_even_over_a_larger_one() {
    let (mut game, rng) = (Game::new(), &mut Rng::with_seed(1));
    let ball = game.add(Collider::circle(20.0));
    for kind in 0..KINDS {
        let poses: Vec<_> = (0..30).map(|_| pose(rng, 30.0)).collect();
        let original = swarm_at(shape(rng, kind), &poses);
        let registry = game.resource::<AppTypeRegistry>().clone();
        let text = ron::to_string(&TypedReflectSerializer::new(&original, &registry.read()));
        let hit: Vec<_> = original
            .overlapping(&Collider::circle(20.0), Vec2::ZERO)
            .collect();
        for entity in [game.add(()), game.add(dots([0.0; 50]))] {
            load(&mut game, entity, text.as_ref().unwrap()).unwrap();
            assert_eq!(*game.swarm(entity), original);
            game.pass();
            let found = game.swarm_hits().of(entity).map(|it| (it.index, it.other));
            assert!(found.eq(hit.iter().map(|&index| (index, ball))));
        }
    }
}

#[test]
fn what_is_loaded_is_checked() {
    let mut game = Game::new();
    let (ball, swarm) = (game.ball(0.0, 0.0), game.add(()));
    let text = |members| format!("(shape: Circle(radius: 1.0), members: [{members}])");
    let error = load(&mut game, swarm, &text("(0.0, 0.0)")).unwrap_err();
    assert!(error.contains("length 4"), "{error}");

    let members = "(90.0, 0.0, NaN, 0.0), (0.0, 0.0, 1.0, 0.0)";
    load(&mut game, swarm, &text(members)).unwrap();
    assert_eq!(game.swarm_pass(), [(swarm, 1, ball)]);
    assert_eq!(game.stats().skipped, 1);
}

#[test]
fn a_rollback_that_restores_the_swarm_replays_its_hits() {
    let (mut game, rng) = (Game::new(), &mut Rng::with_seed(2));
    let sword = game.add((Collider::capsule(2.0, 60.0), Swept::turning()));
    let poses: Vec<_> = (0..500).map(|_| pose(rng, 80.0)).collect();
    let swarm = game.add((swarm_at(shape(rng, 3), &poses), BULLET));
    game.pass();
    let play = |game: &mut Game| {
        [(); 6].map(|()| {
            game.transform(sword).rotate_z(0.4);
            game.transform(sword).translation.x += 9.0;
            (game.swarm(swarm).positions_mut().iter_mut()).for_each(|it| it.y += 3.0);
            let hits = game.swarm_pass();
            for index in Vec::from_iter(game.swarm_hits().members_hit(swarm)) {
                game.swarm(swarm).swap_remove(index);
            }
            hits
        })
    };
    let (members, pose) = (game.swarm(swarm).clone(), *game.transform(sword));
    let history = game.hits().clone();
    let first = play(&mut game);
    assert!(first.iter().all(|hits| !hits.is_empty()));

    game.entity_mut(swarm).insert(members);
    game.entity_mut(sword).insert(pose);
    game.insert_resource(history);
    assert_eq!(play(&mut game), first);
}
