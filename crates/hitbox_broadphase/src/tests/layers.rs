//! More distinct values of `Layers` than there are classes.

use fastrand::Rng;

use super::scene::*;
use crate::{Partition::*, *};

#[test]
fn every_method_finds_the_pairs_among_any_number_of_values() {
    for seed in 0..12 {
        let (rng, mut scene) = (&mut Rng::with_seed(seed), Scene::default());
        let rare = [30, 64, 65, 600][seed as usize % 4];
        for partition in [Moving, Settled] {
            for number in 0..3000 {
                let value = if rng.usize(..3) == 0 || seed > 7 {
                    number % rare
                } else {
                    1 + number % 2
                };
                let layers = layers(value, (value * 13 % 8) << (value % 9));
                scene.add(partition, scatter(rng, 1, 600.0, 9.0), layers);
            }
        }
        let (index, expected) = (scene.index(), scene.pairs());
        assert!(expected.len() > 300);
        for method in METHODS {
            assert!(pairs(&index, method) == expected, "seed {seed}, {method:?}");
        }
    }
}

/// Boxes on nearly one spot, so that their order in a tree says nothing of their layers.
fn pile(all: impl IntoIterator<Item = Layers>) -> Scene {
    let (rng, mut scene) = (&mut Rng::with_seed(1), Scene::default());
    for layers in all {
        scene.add(Moving, scatter(rng, 1, 1.0, 9.0), layers);
    }
    scene
}

#[test]
fn a_pile_that_cannot_pair_costs_a_few_steps_a_box() {
    const PILE: u32 = 30_000;
    // The two pair with each other, so the union of all pairs with itself.
    let couple = [layers(1 << 30, 1 << 31), layers(1 << 31, 1 << 30)];
    for values in [66, 200, PILE] {
        let others = || (0..values).map(|value| layers(4 + value * 4, 0));
        let bullets = || (0..PILE).map(|_| BULLET);
        let scenes = [
            pile(others().chain(couple).chain(bullets())),
            pile(bullets().chain(couple).chain(others())),
            pile(others().cycle().take(PILE as usize).chain(couple)),
        ];
        for (scene, method) in scenes
            .iter()
            .flat_map(|s| [(s, METHODS[0]), (s, METHODS[1])])
        {
            let (steps, found) = scene.cost(method);
            assert!(
                found == 1 && steps < 10 * PILE as usize,
                "{values}: {steps}"
            );
        }
    }
}

#[test]
fn one_detector_in_a_pile_of_distinct_values_costs_a_few_steps_a_pair() {
    let bullets = (0..30_000).map(|value| layers(2 + value * 4, 0));
    let (steps, found) = pile(bullets.chain([PLAYER])).cost(Method::Quadtree);
    assert!(found == 30_000 && steps < 30 * found, "{steps}");
}

#[test]
fn a_pile_of_bullets_costs_no_more_beside_200_values_than_beside_20() {
    for detects in [0, BULLET.member_of] {
        let [few, many] = [20, 200].map(|values| {
            let (rng, mut scene) = (&mut Rng::with_seed(1), Scene::default());
            for value in 0..values {
                scene.add(
                    Moving,
                    scatter(rng, 2, 3000.0, 9.0),
                    layers(4 + value * 4, detects | 4),
                );
            }
            scene.add(Moving, [square([-50.0; 2], 9.0)], PLAYER);
            scene.add(Moving, vec![square([-50.0; 2], 9.0); 50_000], BULLET);
            let index = scene.index();
            work::of(|| drop(pairs(&index, Method::Quadtree))) + index.boxes_filed()
        });
        assert!(many < few * 5 / 4, "{many} against {few}");
    }
}
