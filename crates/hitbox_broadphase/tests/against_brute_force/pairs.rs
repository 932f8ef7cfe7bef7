use std::ops::ControlFlow;

use fastrand::Rng;
use hitbox_broadphase::*;

use crate::crowd::{LEVELS, Thing, crowd, fill};

const GRID_CELLS: [Option<f32>; 7] = [
    None,
    Some(0.0),
    Some(1e-9),
    Some(8.0),
    Some(1e38),
    Some(f32::INFINITY),
    Some(f32::NAN),
];

struct Threads(usize);

impl Executor for Threads {
    fn threads(&self) -> usize {
        self.0
    }

    fn broadcast(&self, times: usize, work: &(dyn Fn() + Sync)) {
        std::thread::scope(|scope| (0..times).for_each(|_| drop(scope.spawn(work))));
    }
}

fn expected_pairs(things: &[Thing]) -> Vec<[BoxId; 2]> {
    let mut pairs = Vec::new();
    for (number, a) in things.iter().enumerate() {
        for b in &things[number + 1..] {
            let apart = |axis: usize| {
                a.bounds.max[axis] <= b.bounds.min[axis] || b.bounds.max[axis] <= a.bounds.min[axis]
            };
            let detects = |a: &Thing, b: &Thing| a.layers.detects & b.layers.member_of != 0;
            if !apart(0)
                && !apart(1)
                && (detects(a, b) || detects(b, a))
                && a.id.partition() == Partition::Moving
            {
                pairs.push([a.id, b.id]);
            }
        }
    }
    pairs
}

fn found_pairs(
    search: &mut PairSearch,
    index: &Index,
    method: Method,
    executor: &dyn Executor,
) -> Vec<[BoxId; 2]> {
    let mut found = vec![Vec::new(); executor.threads()];
    let sinks = found.iter_mut().map(|found| {
        |_: Space, pairs: &[[BoxId; 2]]| {
            found.extend(pairs.iter().map(|&[a, b]| [a.min(b), a.max(b)]));
            ControlFlow::Continue(())
        }
    });
    search.prepare(index, method, executor);
    search.run(index, executor, sinks);
    let mut found = found.concat();
    found.sort_unstable();
    found
}

fn every_way() -> impl Iterator<Item = (Method, Level)> {
    let grids = GRID_CELLS.map(|cell_size| (Method::Grid { cell_size }, Level::Auto));
    let trees = LEVELS.map(|level| (Method::Quadtree, level));
    trees
        .into_iter()
        .chain(grids)
        .chain([(Method::BruteForce, Level::Auto)])
}

fn squares(corners: impl Iterator<Item = [f32; 2]>, layers: Layers) -> Vec<Thing> {
    let thing = |(slot, min): (usize, [f32; 2])| Thing {
        id: BoxId::new(Partition::Moving, slot),
        bounds: Aabb {
            min,
            max: min.map(|x| x + 10.0),
        },
        layers,
    };
    corners.enumerate().map(thing).collect()
}

#[test]
fn every_method_level_and_instruction_set_finds_each_pair_once() {
    // One index for all crowds, so that what a pass leaves behind is tested too.
    let (mut index, mut search) = (Index::default(), PairSearch::default());
    let mut total = 0;
    for seed in 0..70 {
        let things = crowd(seed);
        let expected = expected_pairs(&things);
        total += expected.len();
        for instruction_set in InstructionSet::available() {
            index.set_instruction_set(instruction_set);
            fill(&mut index, &things);
            for (method, level) in every_way() {
                index.set_level(level);
                let found = found_pairs(&mut search, &index, method, &Serial);
                assert!(
                    found == expected,
                    "seed {seed}, {method:?}, {level:?}, {instruction_set}"
                );
            }
        }
    }
    assert!(total > 100_000);
}

#[test]
fn threads_find_what_one_does() {
    let rng = &mut Rng::with_seed(1);
    let corners = (0..40_000).map(|_| [rng.f32() * 3000.0, rng.f32().powi(2) * 3000.0]);
    let mut things = squares(corners, Layers::default());
    things
        .iter_mut()
        .step_by(500)
        .for_each(|giant| giant.bounds.max[0] += 300.0);
    let (mut index, mut search) = (Index::default(), PairSearch::default());
    fill(&mut index, &things);
    let expected = found_pairs(&mut search, &index, Method::BruteForce, &Serial);
    assert!(expected.len() > 10_000);
    for threads in [2, 7] {
        for (method, level) in every_way() {
            index.set_level(level);
            fill(&mut index, &things);
            let found = found_pairs(&mut search, &index, method, &Threads(threads));
            assert!(
                found == expected,
                "{threads} threads, {method:?}, {level:?}"
            );
        }
    }
}

#[test]
fn a_bad_box_hides_no_other() {
    let values = [
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::MAX,
        f32::MIN,
        -5.0,
        200.0,
    ];
    let (mut index, mut search) = (Index::default(), PairSearch::default());
    for seed in 0..40 {
        let (mut things, rng) = (crowd(seed), &mut Rng::with_seed(seed));
        let step = [2, 9, 200][rng.usize(..3)];
        let is_sound = |pair: &[BoxId; 2]| pair.iter().all(|id| !id.slot().is_multiple_of(step));
        let mut expected = expected_pairs(&things);
        expected.retain(is_sound);
        for thing in things.iter_mut().filter(|thing| !is_sound(&[thing.id; 2])) {
            let mut corner = || [0; 2].map(|_| values[rng.usize(..values.len())]);
            thing.bounds = Aabb {
                min: corner(),
                max: corner(),
            };
        }
        fill(&mut index, &things);
        for (method, level) in every_way() {
            index.set_level(level);
            let mut found = found_pairs(&mut search, &index, method, &Serial);
            found.retain(is_sound);
            assert!(found == expected, "seed {seed}, {method:?}, {level:?}");
        }
    }
}

#[test]
fn a_sink_stops_the_search_of_a_pile() {
    let (mut index, mut search) = (Index::default(), PairSearch::default());
    fill(
        &mut index,
        &squares((0..50_000).map(|_| [0.0; 2]), Layers::default()),
    );
    for (method, level) in every_way() {
        index.set_level(level);
        let mut batches = 0;
        let sink = |_: Space, _: &[[BoxId; 2]]| {
            batches += 1;
            ControlFlow::Break(())
        };
        search.prepare(&index, method, &Serial);
        search.run(&index, &Serial, [sink]);
        assert_eq!(batches, 1);
    }
}

#[test]
fn a_small_scene_wakes_no_thread_however_many_layers_it_has() {
    struct Asleep;
    impl Executor for Asleep {
        fn threads(&self) -> usize {
            8
        }

        fn broadcast(&self, _: usize, _: &(dyn Fn() + Sync)) {
            panic!("the threads were woken");
        }
    }
    let mut things = squares((0..200).map(|step| [step as f32; 2]), Layers::default());
    for (number, thing) in things.iter_mut().enumerate() {
        let layer = 1 << (number % 8);
        (thing.layers.member_of, thing.layers.detects) = (layer, layer << 1);
    }
    let (mut index, mut search) = (Index::default(), PairSearch::default());
    fill(&mut index, &things);
    let found = found_pairs(&mut search, &index, Method::Quadtree, &Asleep);
    assert!(!found.is_empty() && found == expected_pairs(&things));
}
