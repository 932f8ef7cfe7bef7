//! The three partitions, and the removal of static boxes.

use core::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use fastrand::Rng;

use super::scene::*;
use crate::{Partition::*, *};

fn town(rng: &mut Rng) -> Scene {
    let mut scene = Scene::default();
    for (partition, count) in [(Moving, 600), (Settled, 1500), (Recent, 30)] {
        for layers in [Layers::default(), BULLET] {
            scene.add(partition, scatter(rng, count, 500.0, 9.0), layers);
        }
    }
    scene
}

#[test]
fn an_id_tells_its_partition_and_slot() {
    for partition in Partition::ALL {
        assert_eq!(partition.is_static(), partition != Moving);
        for slot in [0, 77, BoxId::SLOTS - 1] {
            let id = BoxId::new(partition, slot);
            assert_eq!((id.partition(), id.slot()), (partition, slot));
            assert_eq!(id.to_bits() >> 30, partition as u32);
        }
    }
}

#[test]
fn recent_boxes_pair_only_with_moving_ones_and_rebuild_nothing_settled() {
    let scene = town(&mut Rng::with_seed(1));
    let (mut index, expected) = (scene.index(), scene.pairs());
    assert!(expected.iter().any(|[_, b]| b.partition() == Recent));
    for method in METHODS {
        assert!(pairs(&index, method) == expected, "{method:?}");
    }
    let everywhere = square([0.0; 2], 600.0);
    assert!(touching(&index, everywhere, 3).into_iter().eq(scene.ids()));

    let before = index.boxes_filed();
    scene.fill(&mut index, Recent);
    assert!(touching(&index, everywhere, 3).into_iter().eq(scene.ids()));
    assert_eq!(index.boxes_filed() - before, 2 * (600 + 30));
}

#[test]
fn a_removed_box_is_gone_from_every_search_whatever_was_built_before() {
    // How many of these are built before the removal: the trees, and their anchors.
    for built in 0..3 {
        let rng = &mut Rng::with_seed(built);
        let mut scene = town(rng);
        scene.add(Settled, [square([5.0; 2], 9.0); 400], BULLET);
        scene.add(Settled, [square([f32::NAN, 3.0], 1.0)], BULLET);
        scene.add_spine(Settled, square([0.0; 2], 2.0), [400.0, 300.0], BULLET);
        let mut index = scene.index();
        if built > 0 {
            index.space(SpaceId(0)).bounds();
        }
        if built > 1 {
            nearest(&index, &scene, near([0.0; 2], 1, Measure::Center));
        }
        let filed = index.boxes_filed();

        let mut slots: Vec<_> = (0..scene.0[1].boxes.len()).collect();
        rng.shuffle(&mut slots);
        for slots in slots.chunks(900) {
            for &slot in slots.iter().chain(&slots[..9]) {
                index.remove(BoxId::new(Settled, slot));
                scene.0[1].layers[slot] = Layers::NONE;
            }
            let (fresh, expected) = (scene.index(), scene.pairs());
            for method in METHODS {
                assert!(pairs(&index, method) == expected, "{method:?}");
            }
            let (region, ray) = (square(spot(rng, 300.0), 200.0), ray([0.0; 2], [0.6, 0.8]));
            assert_eq!(touching(&index, region, 3), scene.touching(region, 3));
            assert_eq!(along(&index, ray, 3), along(&fresh, ray, 3));
            for (measure, count) in [
                (Measure::Center, 1),
                (Measure::Center, 99),
                (Measure::Surface, 9),
            ] {
                let query = near(spot(rng, 60.0), count, measure);
                assert_eq!(
                    nearest(&index, &scene, query),
                    nearest(&fresh, &scene, query)
                );
            }
            let counts = || index.space(SpaceId(0)).cells().map(|cell| cell.boxes);
            assert_eq!(counts().sum::<usize>(), scene.ids().count());
            assert!(counts().all(|boxes| boxes > 0));
        }
        assert!(built == 0 || index.boxes_filed() == filed);
    }
}

#[test]
fn a_removal_looks_at_few_leaves() {
    let mut scene = Scene::default();
    scene.add(
        Settled,
        scatter(&mut Rng::with_seed(1), 50_000, 3000.0, 9.0),
        BULLET,
    );
    let mut index = scene.index();
    index.space(SpaceId(0)).bounds();
    let steps = work::of(|| scene.ids().step_by(50).for_each(|id| index.remove(id)));
    assert!(steps < 1000 * 10, "{steps}");
    assert_eq!(
        index
            .space(SpaceId(0))
            .cells()
            .map(|cell| cell.boxes)
            .sum::<usize>(),
        49_000
    );
}

#[test]
fn only_builds_that_queries_ask_for_are_timed() {
    static TICKS: AtomicU64 = AtomicU64::new(0);
    let mut scene = Scene::default();
    scene.add(
        Moving,
        scatter(&mut Rng::with_seed(1), 900, 300.0, 9.0),
        Layers::default(),
    );
    let mut index = scene.index();
    index.set_clock(|| Duration::from_secs(TICKS.fetch_add(1, Relaxed)));
    let query = near([0.0; 2], 1, Measure::Center);
    pairs(&index, Method::Quadtree);
    assert_eq!(index.take_query_build_time(), Duration::ZERO);
    for builds in [1, 0] {
        nearest(&index, &scene, query);
        assert_eq!(index.take_query_build_time().as_secs(), builds);
    }
    scene.fill(&mut index, Moving);
    nearest(&index, &scene, query);
    assert_eq!(index.take_query_build_time().as_secs(), 2);
}
