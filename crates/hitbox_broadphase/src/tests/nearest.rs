//! Searches for very many neighbors.

use fastrand::Rng;

use super::scene::*;
use crate::{Partition::*, *};

/// Each shape is a point at its box's center.
struct Points<'a>(&'a Scene);

impl Shapes for Points<'_> {
    fn anchor(&self, id: BoxId) -> Anchor {
        self.0.anchor(id)
    }

    fn distance(&self, id: BoxId, point: [f32; 2]) -> Option<f32> {
        let [x, y] = self.0.bounds(id).center();
        Some((x - point[0]).hypot(y - point[1]))
    }
}

#[test]
fn a_long_list_is_in_order_and_takes_k_log_k_steps() {
    for partition in [Moving, Settled] {
        let mut scene = Scene::default();
        scene.add(
            partition,
            scatter(&mut Rng::with_seed(1), 60_000, 3000.0, 4.0),
            BULLET,
        );
        let (shapes, ids) = (Points(&scene), scene.ids().collect::<Vec<_>>());
        let distance = |&id: &BoxId| shapes.distance(id, [900.0; 2]).unwrap();
        let distances = ids.iter().map(distance);
        let mut expected: Vec<(f32, u32)> =
            distances.zip(ids.iter().map(|id| id.to_bits())).collect();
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
