//! A large scenery is edited in place, and must stay what a new one would be.

use bevy::ecs::{entity_disabling::Disabled, system::RunSystemOnce};
use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use crate::support::*;

const FIELD: f32 = 250.0;

#[derive(Component)]
struct Mossy;

fn any_pose(rng: &mut Rng) -> Transform {
    Transform::from_translation(any_spot(rng, FIELD).extend(0.0)).with_rotation(any_rotation(rng))
}

fn edit(game: &mut Game, rng: &mut Rng, props: &mut Vec<Entity>, rooms: &[Entity]) {
    let (place, room) = (rng.usize(..props.len()), rooms[rng.usize(..rooms.len())]);
    let mut prop = game.entity_mut(props[place]);
    match rng.u8(..16) {
        0 => _ = prop.insert(any_pose(rng)),
        1 => _ = prop.insert(any_shape(rng)),
        2 => _ = prop.insert(Collider::capsule(1.0, 300.0)),
        3 => _ = prop.insert(HitLayers::new(rng.u32(..4), rng.u32(..4))),
        4 => _ = prop.insert(HitOwner(room)),
        5 => _ = prop.insert(ChildOf(room)),
        6 => _ = prop.insert(Mossy),
        7 => _ = prop.insert(Disabled),
        8 => _ = prop.insert(at(f32::NAN, 0.0)),
        9 => _ = prop.insert(StaticCollider),
        10 => _ = prop.remove::<StaticCollider>(),
        11 => _ = prop.remove::<(Disabled, HitLayers, HitOwner, ChildOf)>(),
        12 => game.transform(room).translation += any_spot(rng, 9.0).extend(0.0),
        13 => _ = game.despawn(props.swap_remove(place)),
        _ => props.push(game.add((any_shape(rng), any_pose(rng), StaticCollider))),
    }
}

/// The hits, the counts, and what some queries find.
fn state(game: &mut Game, seed: u64) -> impl PartialEq + std::fmt::Debug + use<> {
    let ask = move |space: SpatialQuery| {
        let rng = &mut Rng::with_seed(seed);
        let (spot, way) = (any_spot(rng, FIELD), any_spot(rng, 1.0));
        (
            Vec::from_iter(space.overlapping(&Collider::circle(90.0), spot, default())),
            Vec::from_iter(space.ray_hits(spot, way, f32::INFINITY, default())),
            Vec::from_iter(space.k_nearest(
                spot,
                30,
                f32::INFINITY,
                DistanceTo::Surface,
                default(),
            )),
        )
    };
    let (hits, stats) = (Vec::from_iter(game.hits().iter()), game.stats());
    let counts = [stats.colliders, stats.skipped, stats.candidate_pairs];
    (hits, counts, game.run_system_once(ask).unwrap())
}

#[test]
fn edited_scenery_hits_and_is_found_as_if_it_were_built_anew() {
    for (seed, settings) in (0..).zip(each_search()) {
        // The second forgets its tree before each pass.
        let [edited, rebuilt] = [false, true].map(|forgets| {
            let (mut game, rng) = (Game::new(), &mut Rng::with_seed(seed));
            if seed % 2 == 1 {
                game.register_disabling_component::<Hidden>();
            }
            game.insert_resource(settings.clone());
            let rooms: Vec<_> = (0..4).map(|_| game.add(at(0.0, 0.0))).collect();
            game.spawn_batch((0..150).map(|_| (any_shape(rng), any_pose(rng))));
            let props = (0..600).map(|_| (any_shape(rng), any_pose(rng), StaticCollider));
            let mut props: Vec<_> = game.spawn_batch(props).collect();
            let pass = |number| {
                for _ in 0..rng.u8(..9) {
                    edit(&mut game, rng, &mut props, &rooms);
                }
                if forgets {
                    game.insert_resource(LinearQuadtree::default());
                }
                (game.pass(), state(&mut game, number))
            };
            Vec::from_iter((0..80).map(pass))
        });
        assert!(
            edited
                .iter()
                .skip(1)
                .any(|(events, _)| !events.ended.is_empty())
        );
        for (pass, (edited, rebuilt)) in edited.iter().zip(&rebuilt).enumerate() {
            assert_eq!(edited, rebuilt, "in pass {pass}");
        }
    }
}
