//! Seeded crowds of boxes, with all that tends to go wrong in them.

use fastrand::Rng;
use hitbox_broadphase::{Aabb, BoxId, Index, Layers, Level, Partition};

pub const LEVELS: [Level; 6] = [
    Level::Auto,
    Level::Fixed(0),
    Level::Fixed(1),
    Level::Fixed(4),
    Level::Fixed(9),
    Level::Fixed(255),
];

#[derive(Clone, Copy, Debug)]
pub struct Thing {
    pub id: BoxId,
    pub bounds: Aabb,
    pub layers: Layers,
}

pub fn crowd(seed: u64) -> Vec<Thing> {
    let rng = &mut Rng::with_seed(seed);
    let layout = seed % 7;
    let kinds = [1, 1, 2, 3, 6, 100][rng.usize(..6)];
    let mut palette: Vec<_> = (0..kinds)
        .map(|_| Layers {
            member_of: rng.u32(..256) & rng.u32(..),
            detects: rng.u32(..256),
        })
        .collect();
    palette[0] = Layers::default();

    let mut things = Vec::new();
    for (partition, counts) in [
        (Partition::Moving, [0, 1, 17, 300, 900, 1500]),
        (Partition::Settled, [0, 0, 0, 5, 400, 1200]),
    ] {
        for slot in 0..counts[rng.usize(..6)] {
            // Low kinds are far more common, so that groups are of very unequal sizes.
            let layers = palette[(rng.f32().powi(3) * kinds as f32) as usize];
            things.push(Thing {
                id: BoxId::new(partition, slot),
                bounds: random_box(rng, layout),
                layers,
            });
        }
    }
    things
}

pub fn random_box(rng: &mut Rng, layout: u64) -> Aabb {
    let mut pair = |scale: f32| [rng.f32() * scale, rng.f32() * scale];
    let (mut min, mut size, [odds, _]) = (pair(300.0), pair(16.0), pair(1.0));
    match layout {
        // Whole numbers: boxes touch, lie on cell borders, and have no width or height.
        0 => {
            (min, size) = (
                min.map(|x| (x / 4.0).floor() - 32.0),
                size.map(|x| (x / 4.0).floor()),
            )
        }
        1 if odds < 0.03 => size = pair(400.0),
        2 if odds < 0.15 => min = [7.0; 2],
        2 if odds < 0.3 => min = pair(1e-3),
        3 if odds < 0.1 => {
            min = pair(60.0).map(|x| (x - 30.0).signum() * 10_f32.powf((x - 30.0).abs()))
        }
        4 => min[usize::from(odds < 0.5)] = 0.0,
        5 => min = min.map(|x| x + 1e6),
        6 => (min, size) = (min.map(|x| x * 1e-41), size.map(|x| x * 1e-41)),
        _ => {}
    }
    Aabb {
        min,
        max: [min[0] + size[0], min[1] + size[1]],
    }
}

pub fn fill(index: &mut Index, things: &[Thing]) {
    for partition in [Partition::Settled, Partition::Moving] {
        index.fill(partition, |contents| {
            let own = things
                .iter()
                .filter(|thing| thing.id.partition() == partition);
            (contents.boxes, contents.layers) =
                own.map(|thing| (thing.bounds, thing.layers)).unzip();
        });
    }
}
