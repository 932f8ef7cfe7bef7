//! Threads, on scenes that are large enough for each stage to use them.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;

use super::scene::*;
use crate::{Partition::*, quadtree::presort::BOXES_WORTH_PRESORTING, *};

#[test]
fn threads_build_the_same_tree_and_find_the_same_pairs() {
    for (count, has_outliers) in [
        (50_000, false),
        (50_000, true),
        (BOXES_WORTH_PRESORTING, true),
    ] {
        let (rng, mut scene) = (&mut Rng::with_seed(1), Scene::default());
        scene.add(Moving, scatter(rng, count, 5000.0, 9.0), Layers::default());
        if has_outliers {
            scene.add(Moving, scatter(rng, 90, 5000.0, 300.0), Layers::default());
            scene.add(Moving, scatter(rng, 300, 1e8, 9.0), Layers::default());
            scene.add(Moving, [square([9.0; 2], 1.0); 300], Layers::default());
        }
        for value in 0..200 {
            let start = square(spot(rng, 5000.0), 2.0);
            scene.add_spine(Settled, start, [900.0, -700.0], layers(2 + value, 0));
        }
        for method in &METHODS[..2] {
            let (threads, search) = (Threads::default(), &mut PairSearch::default());
            let (serial, parallel) = (scene.index(), scene.index());
            let expected = pairs_by(search, &serial, *method, &Serial);
            let found = pairs_by(search, &parallel, *method, &threads);
            assert!(found == expected && found.len() > count / 4, "{method:?}");
            assert!(
                parallel
                    .space(SpaceId(0))
                    .cells()
                    .eq(serial.space(SpaceId(0)).cells())
            );
            assert!(
                threads.broadcasts.into_inner() >= 6,
                "five stages of the build, and the search"
            );
        }
    }
}

/// As a thread pool does, it runs other work while it waits: here, a query of the same index.
struct Interrupted<'a>(&'a Index, AtomicUsize);

impl Executor for Interrupted<'_> {
    fn threads(&self) -> usize {
        2
    }

    fn broadcast(&self, times: usize, work: &(dyn Fn() + Sync)) {
        self.1
            .fetch_add(self.0.space(SpaceId(0)).cells().count(), Relaxed);
        (0..times).for_each(|_| work());
    }
}

#[test]
fn a_query_may_interrupt_a_build_on_threads() {
    let (rng, mut scene) = (&mut Rng::with_seed(2), Scene::default());
    scene.add(Moving, scatter(rng, 50_000, 5000.0, 9.0), Layers::default());
    let (index, search) = (scene.index(), &mut PairSearch::default());
    let pool = Interrupted(&index, AtomicUsize::new(0));
    let found = pairs_by(search, &index, Method::Quadtree, &pool);
    assert!(found == pairs_by(search, &scene.index(), Method::Quadtree, &Serial));
    assert!(pool.1.into_inner() > 0);
}

#[test]
fn a_team_finishes_each_stage_before_the_next_with_or_without_its_helpers() {
    let index = Scene::default().index();
    let absent = Interrupted(&index, AtomicUsize::new(0));
    for pool in [&Threads::default() as &dyn Executor, &absent] {
        let mut cells = [0; 16];
        pool.with_team(8, |team| {
            assert_eq!(team.threads(), pool.threads());
            for stage in 0..2000 {
                let before = cells;
                team.for_each(cells.iter_mut(), |cell| {
                    assert_eq!(before, [stage; 16]);
                    // A stage within a stage.
                    team.for_each([cell].into_iter().chain([&mut 0]), |cell| *cell += 1);
                });
            }
        });
        assert_eq!(cells, [2000; 16]);
    }
}

#[test]
fn a_panic_in_a_team_ends_it() {
    let pool: &dyn Executor = &Threads::default();
    let lead = |team: &dyn Executor| team.for_each(0..9, |task| assert_ne!(task, 5));
    let run = std::panic::AssertUnwindSafe(|| pool.with_team(2, lead));
    assert!(std::panic::catch_unwind(run).is_err());
}
