//! Spaces, held to plain loops and to an index of each alone.

use core::{
    ops::ControlFlow,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use fastrand::Rng;

use super::scene::*;
use crate::{Partition::*, *};

const IDS: [SpaceId; 6] = [
    SpaceId(0),
    SpaceId(1),
    SpaceId(2),
    SpaceId(77),
    SpaceId(1 << 31),
    SpaceId(u32::MAX),
];

/// Some of the [`IDS`] at the same coordinates, in runs of slots or one by one.
fn rooms(seed: u64) -> Scene {
    let (rng, mut scene) = (&mut Rng::with_seed(seed), Scene::default());
    let values = [1, 3, 200][rng.usize(..3)];
    for partition in Partition::ALL {
        let (mut ids, run) = (IDS, [1, 1, 7, 100][rng.usize(..4)]);
        rng.shuffle(&mut ids);
        let (used, mut id) = (rng.usize(1..=ids.len()), ids[0]);
        for slot in 0..[0, 9, 300, 1200][rng.usize(..4)] {
            if slot % run == 0 {
                id = ids[(rng.f32().powi(3) * used as f32) as usize];
            }
            let value = rng.u32(..values);
            let (start, layers) = (
                square(spot(rng, 200.0), 9.0),
                layers(value + 1, 5 >> (value % 4)),
            );
            match rng.usize(..20) {
                0 => scene.add(partition, [start], Layers::NONE),
                1 => scene.add_spine(partition, start, spot(rng, 60.0), layers),
                _ => scene.add(partition, [start], layers),
            }
            scene.0[partition as usize].spaces.push(id);
        }
        let spaces = &mut scene.0[partition as usize].spaces;
        spaces.resize(
            [0, 45, spaces.len(), spaces.len(), 2000][rng.usize(..5)],
            IDS[3],
        );
    }
    scene
}

/// An index of one space of the scene, in the same slots but as space 0.
fn alone(scene: &Scene, id: SpaceId) -> Index {
    let mut index = scene.index();
    for partition in Partition::ALL {
        index.fill(partition, |contents| {
            for slot in 0..contents.layers.len() {
                if contents.space(slot) != id {
                    contents.layers[slot] = Layers::NONE;
                }
            }
            contents.spaces.clear();
        });
    }
    index
}

fn visited(search: impl FnOnce(&mut Vec<BoxId>)) -> Vec<BoxId> {
    let mut ids = Vec::new();
    search(&mut ids);
    ids.sort();
    ids
}

fn check_queries(scene: &Scene, index: &Index, id: SpaceId, rng: &mut Rng) {
    let (space, alone) = (index.space(id), alone(scene, id));
    let own =
        |all: Vec<BoxId>| Vec::from_iter(all.into_iter().filter(|&other| scene.space(other) == id));
    let ids = own(scene.ids().collect());
    assert_eq!(visited(|found| found.extend(space.ids())), ids);
    assert_eq!(
        (space.id(), space.len(), space.is_empty()),
        (id, ids.len(), ids.is_empty())
    );

    let (region, mask) = (
        square(spot(rng, 150.0), 60.0),
        [u32::MAX, 2][rng.usize(..2)],
    );
    let found = visited(|found| space.touching(region, mask, |id| found.push(id)));
    assert_eq!(found, own(scene.touching(region, mask)));

    let cast = Cast {
        start: region,
        ..ray([0.0; 2], spot(rng, 1.0))
    };
    let found = visited(|found| {
        space.cast(cast, mask, |id| {
            found.push(id);
            f32::INFINITY
        });
    });
    assert_eq!(found, along(&alone, cast, mask));

    let is_partner = |&id: &BoxId| scene.layers(id).interacts_with(PLAYER);
    let found = visited(|found| space.partners(PLAYER, |id, _| found.push(id)));
    assert!(found.len() <= space.most_partners(PLAYER) && space.most_partners(PLAYER) <= ids.len());
    assert!(found.into_iter().eq(ids.iter().copied().filter(is_partner)));
    let found = visited(|found| space.touching_partners(region, PLAYER, |id| found.push(id)));
    assert!(
        found.into_iter().eq(own(scene.touching(region, u32::MAX))
            .into_iter()
            .filter(is_partner))
    );

    for measure in [Measure::Surface, Measure::Center] {
        let (query, mut found) = (near(region.min, 7, measure), Vec::new());
        space.nearest(&query, scene, |_| true, &mut found);
        assert_eq!(found, nearest(&alone, scene, query));

        let mut merged = Vec::new();
        for partition in Partition::ALL.map(Some) {
            let mut part = Vec::new();
            space.nearest(
                &NearestQuery { partition, ..query },
                scene,
                |_| true,
                &mut part,
            );
            merged.extend(part);
        }
        merged.sort_by_key(|neighbor| (neighbor.score.to_bits(), neighbor.rank));
        merged.truncate(query.count);
        assert_eq!(found, merged);
    }

    assert_eq!(
        space.cells().map(|cell| cell.boxes).sum::<usize>(),
        ids.len()
    );
    assert_eq!(space.bounds().is_none(), ids.is_empty());
}

/// Returns how many pairs there are.
fn check(scene: &Scene, index: &Index, search: &mut PairSearch, rng: &mut Rng) -> usize {
    let mut ids: Vec<_> = scene.ids().map(|id| scene.space(id)).collect();
    ids.sort();
    ids.dedup();
    assert!(
        index
            .spaces()
            .map(|space| (space.position(), space.id()))
            .eq(ids.into_iter().enumerate())
    );

    let expected = scene.pairs();
    for method in METHODS {
        assert!(
            pairs_by(search, index, method, &Serial) == expected,
            "{method:?}"
        );
        assert!(
            pairs_by(search, index, method, &Threads::default()) == expected,
            "{method:?}"
        );
    }
    for id in IDS.into_iter().chain([SpaceId(3)]) {
        check_queries(scene, index, id, rng);
    }
    expected.len()
}

#[test]
fn each_space_answers_as_if_alone_while_spaces_come_and_go() {
    let (mut index, search, mut total) = (Index::default(), &mut PairSearch::default(), 0);
    let (rng, mut scene) = (&mut Rng::with_seed(1), Scene::default());
    for seed in 0..90 {
        let partition = Partition::ALL[rng.usize(..3)];
        scene.0[partition as usize] = core::mem::take(&mut rooms(seed).0[partition as usize]);
        scene.fill(&mut index, partition);
        total += check(&scene, &index, search, rng);
    }
    assert!(total > 50_000, "{total}");
}

#[test]
fn a_space_goes_with_its_last_removed_box() {
    let (search, mut dropped) = (&mut PairSearch::default(), 0);
    for seed in 0..10 {
        let (rng, mut scene) = (&mut Rng::with_seed(seed), rooms(seed));
        let mut index = scene.index();
        let before = index.spaces().len();
        let mut ids: Vec<_> = scene
            .ids()
            .filter(|id| id.partition().is_static())
            .collect();
        rng.shuffle(&mut ids);
        for ids in ids.chunks(700) {
            for &id in ids.iter().chain(&ids[..1]) {
                index.remove(id);
                scene.0[id.partition() as usize].layers[id.slot()] = Layers::NONE;
            }
            check(&scene, &index, search, rng);
        }
        dropped += before - index.spaces().len();
    }
    assert!(dropped > 3, "{dropped}");
}

/// `count` spaces of `len` boxes, whose slots alternate. Each lies `gap` beyond the last.
fn equal_rooms(partition: Partition, count: u32, len: usize, gap: f32) -> Scene {
    let (rng, mut scene) = (&mut Rng::with_seed(1), Scene::default());
    for room in (0..len).flat_map(|_| 0..count) {
        let [x, y] = spot(rng, (len as f32).sqrt() * 20.0);
        let [column, row] = [room % 16, room / 16].map(|place| place as f32 * gap);
        scene.add(
            partition,
            [square([x + column, y + row], 9.0)],
            Layers::default(),
        );
        scene.0[partition as usize]
            .spaces
            .push(SpaceId(room.wrapping_mul(0x9E37_79B9)));
    }
    scene
}

#[test]
fn small_spaces_are_built_and_searched_side_by_side() {
    let scene = equal_rooms(Moving, 60, 400, 0.0);
    let expected = pairs(&scene.index(), Method::BruteForce);
    assert!(expected.len() > 5000);
    for method in &METHODS[..2] {
        let threads = Threads::default();
        assert!(
            pairs_by(
                &mut PairSearch::default(),
                &scene.index(),
                *method,
                &threads
            ) == expected
        );
        assert_eq!(
            threads.broadcasts.into_inner(),
            2,
            "the builds, and the search"
        );
    }
}

#[test]
fn a_stop_in_one_space_leaves_the_others_whole() {
    const PILE: SpaceId = SpaceId(1 << 31);
    let mut scene = equal_rooms(Moving, 20, 300, 0.0);
    let expected = pairs(&scene.index(), Method::BruteForce);
    scene.add(
        Moving,
        vec![square([0.0; 2], 9.0); 100_000],
        Layers::default(),
    );
    scene.0[0].spaces.resize(106_000, PILE);
    let (index, mut search) = (scene.index(), PairSearch::default());
    for method in METHODS {
        for executor in [&Serial as &dyn Executor, &Threads::default()] {
            let (pile_batches, mut found) =
                (&AtomicUsize::new(0), vec![Vec::new(); executor.threads()]);
            let sinks = found.iter_mut().map(|found| {
                move |space: Space, pairs: &[[BoxId; 2]]| {
                    if space.id() == PILE {
                        pile_batches.fetch_add(1, Relaxed);
                        return ControlFlow::Break(());
                    }
                    found.extend(pairs.iter().map(|&[a, b]| [a.min(b), a.max(b)]));
                    ControlFlow::Continue(())
                }
            });
            search.prepare(&index, method, executor);
            let steps = work::of(|| search.run(&index, executor, sinks));
            let mut found = found.concat();
            found.sort_unstable();
            assert!(found == expected, "{method:?}");
            assert!((1..=executor.threads()).contains(&pile_batches.load(Relaxed)));
            assert!(steps < 200_000, "{method:?}: {steps}");
        }
    }
}

#[test]
fn rooms_at_the_same_coordinates_cost_about_what_they_do_apart() {
    // Small rooms take more comparisons, but build no tree, whose steps are not counted.
    let mut apart = equal_rooms(Moving, 200, 110, 256.0);
    apart.0[0].spaces.clear();
    for method in &METHODS[..2] {
        let (steps, found) = equal_rooms(Moving, 200, 110, 0.0).cost(*method);
        let (steps_apart, found_apart) = apart.cost(*method);
        assert!(found > 5000 && found.abs_diff(found_apart) < 5);
        assert!(
            steps < 4 * steps_apart,
            "{method:?}: {steps} against {steps_apart}"
        );
    }
}

#[test]
fn ten_thousand_spaces_come_and_go_in_a_few_steps_each() {
    let (scene, mut index) = (equal_rooms(Moving, 10_000, 2, 0.0), Index::default());
    let coming = work::of(|| {
        scene.fill(&mut index, Moving);
        pairs(&index, Method::Quadtree);
    });
    assert_eq!(index.spaces().len(), 10_000);
    let going = work::of(|| Scene::default().fill(&mut index, Moving));
    assert_eq!(index.spaces().len(), 0);
    assert!(coming + going < 20 * 10_000, "{coming} and {going}");
}

#[test]
fn spaces_of_static_boxes_add_no_work_to_a_pass() {
    let [few, many] = [2, 1000].map(|count| {
        let mut scene = equal_rooms(Settled, count, 60, 0.0);
        scene.add(Moving, [square([-50.0; 2], 9.0); 9], Layers::default());
        let mut index = scene.index();
        work::of(|| {
            scene.fill(&mut index, Moving);
            assert_eq!(pairs(&index, Method::Quadtree).len(), 36);
        })
    });
    assert_eq!(few, many);
}

#[test]
fn a_few_boxes_are_queried_without_a_tree_or_a_vector() {
    let mut scene = Scene::default();
    scene.add(
        Settled,
        [0.0, 10.0, 20.0, 30.0].map(|x| square([x, 0.0], 5.0)),
        BULLET,
    );
    let (index, mut visits) = (scene.index(), 0);
    let steps = work::of(|| {
        assert_eq!(touching(&index, square([5.0; 2], 5.0), 2).len(), 2);
        index
            .space(SpaceId(0))
            .cast(ray([-1.0, 1.0], [1.0, 0.0]), 2, |_| {
                visits += 1;
                12.0
            });
    });
    assert_eq!((visits, steps, index.boxes_filed()), (2, 0, 0));
}
