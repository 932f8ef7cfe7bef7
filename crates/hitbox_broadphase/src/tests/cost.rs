//! What is built, and how much is compared.

use fastrand::Rng;

use super::scene::*;
use crate::{Partition::*, *};

/// Two kinds of bullets that share a group, and one that does not, in runs of this length.
fn bullets(count: usize, run: usize) -> Scene {
    let (rng, mut scene) = (&mut Rng::with_seed(1), Scene::default());
    let kinds = [
        BULLET,
        BULLET,
        layers(6, 0),
        BULLET,
        Layers::NONE,
        BULLET,
        layers(8, 0),
    ];
    for number in 0..count {
        scene.add(
            Moving,
            scatter(rng, 1, 2000.0, 9.0),
            kinds[number / run % kinds.len()],
        );
    }
    scene
}

#[test]
fn a_scan_answers_as_a_tree_does() {
    for (run, instruction_set) in [1, 5, 1000, 3].into_iter().zip(
        InstructionSet::available()
            .collect::<Vec<_>>()
            .into_iter()
            .cycle(),
    ) {
        let (rng, scene) = (&mut Rng::with_seed(2), bullets(20_011, run));
        let built = scene.index();
        built.space(SpaceId(0)).bounds();
        for round in 0..24 {
            let (mut index, mask) = (scene.index(), [2, 4, 8, 14][round % 4]);
            index.set_instruction_set(instruction_set);
            let region = square(spot(rng, 2000.0), 99.0);
            assert_eq!(touching(&index, region, mask), scene.touching(region, mask));
            let cast = Cast {
                start: region,
                ..ray([0.0; 2], spot(rng, 1.0))
            };
            assert_eq!(along(&index, cast, mask), along(&built, cast, mask));
            for measure in [Measure::Surface, Measure::Center] {
                let query = NearestQuery {
                    mask,
                    ..near(region.min, [1, 7, 300][round % 3], measure)
                };
                // Enough queries to build the anchors too.
                let by_tree = (0..12).map(|_| nearest(&built, &scene, query)).last();
                assert_eq!(Some(nearest(&index, &scene, query)), by_tree);
            }
            assert_eq!(index.boxes_filed(), 0);
        }
    }
}

#[test]
fn a_scanning_ray_visits_the_nearest_first() {
    let scene = bullets(20_000, 1000);
    let (index, mut visits) = (scene.index(), 0);
    index
        .space(SpaceId(0))
        .cast(ray([-9.0, 900.0], [1.0, 0.0]), 2, |id| {
            visits += 1;
            scene.bounds(id).min[0] + 9.0
        });
    assert!(
        (1..4).contains(&visits) && index.boxes_filed() == 0,
        "{visits}"
    );
}

#[test]
fn a_tree_is_built_once_enough_queries_come_and_at_once_if_they_came_before() {
    let mut scene = Scene::default();
    scene.add(
        Moving,
        scatter(&mut Rng::with_seed(1), 9000, 900.0, 9.0),
        BULLET,
    );
    let mut index = Index::default();
    for (queries, builds) in [(1, 0), (9, 0), (99, 1), (99, 1), (1, 1), (1, 0)] {
        scene.fill(&mut index, Recent);
        scene.fill(&mut index, Moving);
        let before = index.boxes_filed();
        (0..queries).for_each(|_| drop(touching(&index, square([0.0; 2], 9.0), 2)));
        assert_eq!(index.boxes_filed() - before, builds * 9000);
    }
}

#[test]
fn a_few_players_read_each_bullet_once_in_any_order_of_layers() {
    for run in [1, 3, 1000] {
        let mut scene = bullets(64_000, run);
        for layer in 0..8 {
            scene.add(
                Moving,
                [square([900.0; 2], 20.0)],
                layers(16 << layer, 2 | 16 << layer),
            );
        }
        let (index, mut found) = (scene.index(), Vec::new());
        let steps = work::of(|| found = pairs(&index, Method::Quadtree));
        assert!(found.len() > 50 && found == pairs(&index, Method::Grid { cell_size: None }));
        assert!(
            steps < 64_000 / 16 * 3 && index.boxes_filed() == 0,
            "{steps}"
        );
    }
}

#[test]
fn the_grid_and_the_tree_take_a_few_steps_a_box_whatever_else_is_there() {
    let rng = &mut Rng::with_seed(1);
    let crowd = scatter(rng, 30_000, 3000.0, 9.0);
    for addition in [
        Vec::new(),
        vec![square([1e9, -1e9], 9.0)],
        scatter(rng, 5, 3000.0, 900.0),
        scatter(rng, 300, 30_000.0, 9.0),
    ] {
        let mut scene = Scene::default();
        scene.add(Moving, [&crowd[..], &addition].concat(), Layers::default());
        for method in &METHODS[..2] {
            let (steps, found) = scene.cost(*method);
            assert!(steps < 6 * 30_000 + 2 * found, "{method:?}: {steps}");
        }
    }
}
