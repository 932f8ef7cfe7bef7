//! Searches for very many neighbors.

use fastrand::Rng;

use super::scene::*;
use crate::{Partition::*, *};

/// Three boxes in a row are the parts of one shape, which is as far away as the nearest center.
struct Triples<'a>(&'a Scene);

impl Shapes for Triples<'_> {
    fn anchor(&self, id: BoxId) -> Anchor {
        Anchor {
            rank: id.slot() as u32 / 3,
            ..self.0.anchor(id)
        }
    }

    fn distance(&self, id: BoxId, point: [f32; 2]) -> Option<f32> {
        let [x, y] = self.0.bounds(id).center();
        Some((x - point[0]).hypot(y - point[1]))
    }
}

#[test]
fn a_long_list_has_each_shape_once_and_takes_k_log_k_steps() {
    for partition in [Moving, Settled] {
        let mut scene = Scene::default();
        scene.add(
            partition,
            scatter(&mut Rng::with_seed(1), 60_000, 3000.0, 4.0),
            BULLET,
        );
        let (shapes, ids) = (Triples(&scene), scene.ids().collect::<Vec<_>>());
        let distance = |&id: &BoxId| shapes.distance(id, [900.0; 2]).unwrap();
        let distances = ids
            .chunks(3)
            .map(|parts| parts.iter().map(distance).fold(1e9, f32::min));
        let mut expected: Vec<(f32, u32)> = distances.zip(0..).collect();
        expected.sort_by(|a, b| a.0.total_cmp(&b.0));

        for count in [1, 64, 65, 10_000, usize::MAX] {
            let (index, mut found) = (scene.index(), Vec::new());
            let query = near([900.0; 2], count, Measure::Surface);
            let steps = work::of(|| found = nearest(&index, &shapes, query));
            let found = found.iter().map(|found| (found.distance, found.rank));
            assert!(found.eq(expected.iter().copied().take(count)), "{count}");
            assert!(steps < 60_000 * 50, "{count}: {steps}");
        }
    }
}
