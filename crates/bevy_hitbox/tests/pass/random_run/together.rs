//! Spaces, piles, pools, sweeps, `HitOnce`, `HitOrder` and rollback, all in one run.

use bevy::ecs::entity_disabling::Disabled;

use super::bodies::{Pending, Place};
use super::*;

/// A round is a stretch of free play, a stretch that is played twice, and a stretch that is undone.
const PASSES_PER_ROUND: u32 = 40;
const REPLAYED_PASSES: usize = 4;

type Undo = Box<dyn Fn(&mut World)>;

fn save_component<C: Component + Clone>(world: &World, entity: Entity) -> Undo {
    let saved = world.get::<C>(entity).cloned();
    Box::new(move |world| match saved.clone() {
        Some(component) => _ = world.entity_mut(entity).insert(component),
        None => _ = world.entity_mut(entity).remove::<C>(),
    })
}

/// Saves what a game that rolls back would, and the dice. No entity may come or go until it is restored.
fn save(world: &World) -> Undo {
    let components = [
        save_component::<ChildOf>,
        save_component::<Collider>,
        save_component::<Disabled>,
        save_component::<HitLayers>,
        save_component::<HitOnce>,
        save_component::<HitOrder>,
        save_component::<HitOwner>,
        save_component::<HitSpace>,
        save_component::<Pending>,
        save_component::<Place>,
        save_component::<StaticCollider>,
        save_component::<Swept>,
        save_component::<Transform>,
    ];
    let (mischief, hits) = (
        world.resource::<Mischief>().clone(),
        world.resource::<Hits>().clone(),
    );
    let max_hits = world.resource::<CollisionSettings>().max_hits;
    let undos: Vec<_> = (mischief.entities.iter())
        .flat_map(|&entity| components.map(|save| save(world, entity)))
        .collect();
    Box::new(move |world| {
        undos.iter().for_each(|undo| undo(world));
        world.insert_resource(mischief.clone());
        world.insert_resource(hits.clone());
        world.resource_mut::<CollisionSettings>().max_hits = max_hits;
    })
}

fn play(game: &mut Game, model: &mut Model) -> Outcome {
    while !game.resource_mut::<Mischief>().one_in(8) {
        Mischief::strike(game);
    }
    if game.resource_mut::<Mischief>().one_in(4) {
        game.run_system_cached(refresh_spatial_query).unwrap();
    }
    checked_pass(game, model)
}

/// Plays a stretch, then another in its place, and then the first again.
fn play_with_rollback(game: &mut Game, model: &mut Model) -> [Outcome; REPLAYED_PASSES] {
    game.resource_mut::<Mischief>().keeps_entities = true;
    let (restore, saved_model) = (save(game), model.clone());
    let [first, _, again] = [0, 1, 0].map(|extra_changes| {
        restore(game);
        *model = saved_model.clone();
        (0..extra_changes).for_each(|_| Mischief::strike(game));
        [(); REPLAYED_PASSES].map(|()| play(game, model))
    });
    for (first, again) in first.iter().zip(&again) {
        again.assert_is(first, model.passes);
    }
    game.resource_mut::<Mischief>().keeps_entities = false;
    again
}

#[test]
fn spaces_piles_pools_sweeps_hit_once_keys_and_rollback_follow_the_model_together() {
    let (mut game, mut model) = (Game::new(), Model::default());
    game.insert_resource(Mischief::with_every_feature(11));
    let (mut ends, mut impacts, mut shedding_passes) = (BTreeMap::new(), 0, 0);
    for round in 0..passes() / PASSES_PER_ROUND {
        let pile = (round % 25 == 4).then(|| Mischief::spawn_pile(&mut game));
        let free_passes = if pile.is_some() {
            10
        } else {
            PASSES_PER_ROUND - 12
        };
        let mut outcomes = Vec::from_iter((0..free_passes).map(|_| play(&mut game, &mut model)));
        outcomes.extend(play_with_rollback(&mut game, &mut model));
        for entity in pile.into_iter().flatten() {
            game.try_despawn(entity).ok();
        }
        Mischief::forget_the_despawned(&mut game);

        for outcome in outcomes {
            (outcome.ended.iter()).for_each(|end| *ends.entry(end.reason).or_insert(0) += 1);
            impacts += outcome
                .started
                .iter()
                .filter(|it| it.time > Some(0.0))
                .count();
            shedding_passes += u32::from(outcome.overflowed);
        }
    }
    println!("ends: {ends:?}; {impacts} impacts; {shedding_passes} passes shed hits");
    let is_wild = ends.len() == 8 && impacts > 1000 && shedding_passes > 15;
    assert!(is_wild, "the run is too tame");
}
