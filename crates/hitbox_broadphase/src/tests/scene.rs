//! Seeded scenes, and plain loops that say what is in them.

use core::{
    ops::ControlFlow,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use fastrand::Rng;

use crate::{spine::band::Band, *};

pub const METHODS: [Method; 3] = [
    Method::Quadtree,
    Method::Grid { cell_size: None },
    Method::BruteForce,
];

/// Detects nothing.
pub const BULLET: Layers = layers(2, 0);
/// Detects bullets.
pub const PLAYER: Layers = layers(1, 2);

pub const fn layers(member_of: u32, detects: u32) -> Layers {
    Layers { member_of, detects }
}

pub fn square([x, y]: [f32; 2], width: f32) -> Aabb {
    Aabb {
        min: [x, y],
        max: [x + width, y + width],
    }
}

pub fn spot(rng: &mut Rng, field: f32) -> [f32; 2] {
    [rng.f32() * field, rng.f32() * field]
}

pub fn scatter(rng: &mut Rng, count: usize, field: f32, width: f32) -> Vec<Aabb> {
    (0..count)
        .map(|_| square(spot(rng, field), width))
        .collect()
}

/// The contents of each partition.
#[derive(Default)]
pub struct Scene(pub [Contents; 3]);

impl Scene {
    pub fn add(&mut self, to: Partition, boxes: impl IntoIterator<Item = Aabb>, layers: Layers) {
        let contents = &mut self.0[to as usize];
        contents.boxes.extend(boxes);
        contents.layers.resize(contents.boxes.len(), layers);
    }

    pub fn add_spine(&mut self, to: Partition, start: Aabb, travel: [f32; 2], layers: Layers) {
        let slot = self.0[to as usize].boxes.len() as u32;
        let moved = |corner: [f32; 2]| [corner[0] + travel[0], corner[1] + travel[1]];
        let (min, max) = (moved(start.min), moved(start.max));
        self.add(to, [start.union(Aabb { min, max })], layers);
        // They may come in any order.
        let spines = &mut self.0[to as usize].spines;
        spines.push(Spine {
            slot,
            start,
            travel,
        });
        let last = spines.len() - 1;
        spines.swap(last / 2, last);
    }

    pub fn fill(&self, index: &mut Index, partition: Partition) {
        let own = &self.0[partition as usize];
        index.fill(partition, |contents| {
            contents.boxes.clone_from(&own.boxes);
            contents.layers.clone_from(&own.layers);
            contents.spaces.clone_from(&own.spaces);
            contents.spines.clone_from(&own.spines);
        });
    }

    pub fn index(&self) -> Index {
        let mut index = Index::default();
        for partition in Partition::ALL {
            self.fill(&mut index, partition);
        }
        index
    }

    pub fn bounds(&self, id: BoxId) -> Aabb {
        self.0[id.partition() as usize].boxes[id.slot()]
    }

    pub fn layers(&self, id: BoxId) -> Layers {
        self.0[id.partition() as usize].layers[id.slot()]
    }

    pub fn space(&self, id: BoxId) -> SpaceId {
        self.0[id.partition() as usize].space(id.slot())
    }

    pub fn spine(&self, id: BoxId) -> Option<&Spine> {
        let mut spines = self.0[id.partition() as usize].spines.iter();
        spines.find(|spine| spine.slot as usize == id.slot())
    }

    /// Those of the boxes that have layers, in order.
    pub fn ids(&self) -> impl Iterator<Item = BoxId> {
        let ids = Partition::ALL.into_iter().flat_map(|partition| {
            let slots = 0..self.0[partition as usize].boxes.len();
            slots.map(move |slot| BoxId::new(partition, slot))
        });
        ids.filter(|&id| self.layers(id) != Layers::NONE)
    }

    /// Whether the spine of `id`, if it has one, touches `other`.
    pub fn spine_touches(&self, id: BoxId, other: &Aabb) -> bool {
        (self.spine(id)).is_none_or(|spine| Band::of(spine).touches(other))
    }

    pub fn pairs(&self) -> Vec<[BoxId; 2]> {
        let (ids, mut pairs) = (self.ids().collect::<Vec<_>>(), Vec::new());
        for (number, &a) in ids.iter().enumerate() {
            for &b in ids[number + 1..]
                .iter()
                .filter(|_| a.partition() == Partition::Moving)
            {
                if self.bounds(a).overlaps(&self.bounds(b))
                    && self.space(a) == self.space(b)
                    && self.layers(a).interacts_with(self.layers(b))
                    && self.spine_touches(a, &self.bounds(b))
                    && self.spine_touches(b, &self.bounds(a))
                {
                    pairs.push([a, b]);
                }
            }
        }
        pairs
    }

    pub fn touching(&self, region: Aabb, mask: u32) -> Vec<BoxId> {
        let touches = |&id: &BoxId| {
            let Aabb { min, max } = self.bounds(id);
            (0..2).all(|axis| min[axis] <= region.max[axis] && region.min[axis] <= max[axis])
                && self.layers(id).member_of & mask != 0
                && self.spine_touches(id, &region)
        };
        self.ids().filter(touches).collect()
    }

    /// The steps that a whole pass takes, and how many pairs it finds.
    pub fn cost(&self, method: Method) -> (usize, usize) {
        let mut found = 0;
        let steps = work::of(|| found = pairs(&self.index(), method).len());
        (steps, found)
    }
}

/// Each box is its own shape, ranked by its id.
impl Shapes for Scene {
    fn anchor(&self, id: BoxId) -> Anchor {
        assert_ne!(self.layers(id), Layers::NONE, "it has no shape");
        let bounds = self.bounds(id);
        Anchor {
            center: bounds.center(),
            bounding_radius: [f32::INFINITY, bounds.extent() / 2.0][id.slot() % 2],
            rank: id.to_bits(),
        }
    }

    fn distance(&self, _: BoxId, _: [f32; 2]) -> Option<f32> {
        None
    }
}

pub fn pairs(index: &Index, method: Method) -> Vec<[BoxId; 2]> {
    pairs_by(&mut PairSearch::default(), index, method, &Serial)
}

/// Each with its lower id first, and in order.
pub fn pairs_by(
    search: &mut PairSearch,
    index: &Index,
    method: Method,
    executor: &dyn Executor,
) -> Vec<[BoxId; 2]> {
    let mut batches = vec![Vec::new(); executor.threads()];
    search.prepare(index, method, executor);
    let sinks = batches.iter_mut().map(|all| {
        |_: Space, batch: &[[BoxId; 2]]| {
            all.extend_from_slice(batch);
            ControlFlow::Continue(())
        }
    });
    search.run(index, executor, sinks);
    let mut all = batches.concat();
    all.iter_mut().for_each(|pair| pair.sort());
    all.sort_unstable();
    all
}

pub fn touching(index: &Index, region: Aabb, mask: u32) -> Vec<BoxId> {
    let mut found = Vec::new();
    index
        .space(SpaceId(0))
        .touching(region, mask, |id| found.push(id));
    found.sort();
    found
}

pub fn along(index: &Index, cast: Cast, mask: u32) -> Vec<BoxId> {
    let mut found = Vec::new();
    index.space(SpaceId(0)).cast(cast, mask, |id| {
        found.push(id);
        f32::INFINITY
    });
    found.sort();
    found
}

pub fn ray(from: [f32; 2], direction: [f32; 2]) -> Cast {
    Cast {
        start: square(from, 0.0),
        direction,
        max_distance: f32::INFINITY,
    }
}

pub fn near(point: [f32; 2], count: usize, measure: Measure) -> NearestQuery {
    NearestQuery {
        point,
        range: f32::INFINITY,
        mask: u32::MAX,
        partition: None,
        count,
        measure,
    }
}

pub fn nearest(index: &Index, shapes: &impl Shapes, query: NearestQuery) -> Vec<Neighbor> {
    let mut found = Vec::new();
    index
        .space(SpaceId(0))
        .nearest(&query, shapes, |_| true, &mut found);
    found
}

#[derive(Default)]
pub struct Threads {
    pub broadcasts: AtomicUsize,
}

impl Executor for Threads {
    fn threads(&self) -> usize {
        3
    }

    fn broadcast(&self, times: usize, work: &(dyn Fn() + Sync)) {
        self.broadcasts.fetch_add(1, Relaxed);
        std::thread::scope(|scope| (0..times).for_each(|_| drop(scope.spawn(work))));
    }
}
