//! Long, slanted shapes.

use core::ops::ControlFlow;

use fastrand::Rng;

use super::scene::*;
use crate::{Partition::*, spine::band::Band, *};

fn travel(rng: &mut Rng, length: f32) -> [f32; 2] {
    let (sin, cos) = (rng.f32() * 6.3).sin_cos();
    [cos * length, sin * length]
}

fn forest(seed: u64) -> Scene {
    let (rng, mut scene) = (&mut Rng::with_seed(seed), Scene::default());
    let origin = [0.0, 1e6][rng.usize(..2)];
    let values = [1, 2, 3, 200][rng.usize(..4)];
    for partition in Partition::ALL {
        let share = [0.0, 0.01, 0.5, 1.0][rng.usize(..4)];
        for _ in 0..[0, 3, 100, 900][rng.usize(..4)] {
            let value = rng.u32(..values);
            let layers = layers(
                value + 1,
                [0, 3, value * 7][(seed as usize + value as usize) % 3],
            );
            let start = square(spot(rng, 400.0).map(|x| x + origin), rng.u8(..6).into());
            let length = [0.0, 20.0, 20.0, 20.0, 20.0, 400.0][rng.usize(..6)];
            if rng.f32() < share {
                scene.add_spine(partition, start, travel(rng, length), layers);
            } else {
                scene.add(partition, [start], layers);
            }
        }
    }
    if seed.is_multiple_of(3) {
        for contents in &mut scene.0 {
            contents.spines.sort_by_key(|spine| spine.slot);
        }
    }
    scene
}

#[test]
fn every_way_finds_the_pairs_that_spines_touch() {
    let (mut index, mut search, mut total) = (Index::default(), PairSearch::default(), 0);
    for seed in 0..60 {
        let scene = forest(seed);
        let expected = scene.pairs();
        total += expected.len();
        for instruction_set in InstructionSet::available() {
            index.set_instruction_set(instruction_set);
            index.set_level([Level::Auto, Level::Fixed(5)][seed as usize % 2]);
            (Partition::ALL.into_iter()).for_each(|partition| scene.fill(&mut index, partition));
            for method in METHODS {
                let found = pairs_by(&mut search, &index, method, &Serial);
                assert!(found == expected, "seed {seed}, {method:?}");
            }
            let region = square([100.0; 2], 30.0);
            assert_eq!(touching(&index, region, 5), scene.touching(region, 5));
        }
    }
    assert!(total > 20_000, "{total}");
}

#[test]
fn a_band_touches_every_box_and_ray_that_holds_a_point_of_its_spine() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..50_000 {
        let [field, length] = [0, 1].map(|_| 10_f32.powi(rng.i32(-40..30)));
        let (start, travel) = (square(spot(rng, field), 0.0), travel(rng, length));
        let band = Band::of(&Spine {
            slot: 0,
            start,
            travel,
        });
        let share = [0.0, 1.0, rng.f64()][rng.usize(..3)];
        let point = [0, 1].map(|i| (f64::from(start.min[i]) + share * f64::from(travel[i])) as f32);
        let (min, max) = (point, point.map(|x| x + rng.f32().powi(20) * length));
        assert!(band.touches(&Aabb { min, max }), "{start:?} {travel:?}");
        assert!(!band.is_missed_by(&ray(point, self::travel(rng, 1.0))));
    }
}

#[test]
fn queries_pass_by_a_spine_that_they_miss() {
    let mut scene = Scene::default();
    scene.add_spine(Moving, square([0.0; 2], 2.0), [100.0, 100.0], BULLET);
    let index = scene.index();
    for (corner, found) in [([80.0, 10.0], 0), ([50.0, 45.0], 1)] {
        assert_eq!(touching(&index, square(corner, 5.0), 2).len(), found);
    }
    for (direction, max_distance, found) in [
        ([-1.0, 0.0], 60.0, 0),
        ([-1.0, 0.0], 70.0, 1),
        ([1.0, 0.5], 1e9, 0),
    ] {
        let cast = Cast {
            max_distance,
            ..ray([80.0, 10.0], direction)
        };
        assert_eq!(along(&index, cast, 2).len(), found);
    }
}

#[test]
fn a_bad_spine_hides_no_other_pair() {
    const ODD: [f32; 5] = [f32::NAN, f32::INFINITY, f32::MIN, 0.0, 1e-44];
    let (rng, mut scene) = (&mut Rng::with_seed(1), Scene::default());
    scene.add(Moving, scatter(rng, 900, 200.0, 9.0), Layers::default());
    for slot in (0..1000).step_by(3).chain([0, u32::MAX]) {
        let [min, max, travel] = [0; 3].map(|_| [0; 2].map(|_| ODD[rng.usize(..5)]));
        let start = Aabb { min, max };
        scene.0[0].spines.push(Spine {
            slot,
            start,
            travel,
        });
    }
    let are_sound = |pair: &[BoxId; 2]| pair.iter().all(|id| id.slot() % 3 != 0);
    for method in METHODS {
        let found = pairs(&scene.index(), method).into_iter().filter(are_sound);
        assert!(found.eq(scene.pairs().into_iter().filter(are_sound)));
    }
}

#[test]
fn a_search_among_parallel_spines_that_is_stopped_early_has_done_linear_work() {
    let [few, many] = [1000, 10_000].map(|count: usize| {
        let mut scene = Scene::default();
        for number in 0..count {
            let start = square([number % 100, number / 100].map(|it| 12.0 * it as f32), 5.0);
            scene.add_spine(Moving, start, [-3000.0, 4000.0], Layers::default());
        }
        let (index, mut search, mut found) = (scene.index(), PairSearch::default(), 0);
        search.prepare(&index, Method::Quadtree, &Serial);
        let sink = |_: Space, pairs: &[[BoxId; 2]]| {
            found += pairs.len();
            if found < 32 * count {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        work::of(|| search.run(&index, &Serial, [sink]))
    });
    assert!(many < 13 * few, "{few} and {many} steps");
}
