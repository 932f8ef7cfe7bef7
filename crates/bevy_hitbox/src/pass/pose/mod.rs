//! Turns components into shapes and boxes in world space.

mod hierarchy;
mod pieces;
mod rows;
mod scenery;
mod worker;

use bevy::ecs::{entity::Entities, prelude::*, system::SystemParam};
use hitbox_broadphase::{Buffer, Executor, Set};

use crate::proxies::Shelf;
use crate::{Hits, LinearQuadtree, StaticCollider};
use hierarchy::Hierarchy;
use rows::{Columns, Rows};
use scenery::SceneryWatch;
pub(super) use worker::Skipped;
use worker::{Context, Output, Worker};

/// Fewer colliders than this are posed before a second thread would wake.
const COLLIDERS_WORTH_THREADS: usize = 8192;

/// How many colliders a thread poses at a time.
const COLLIDERS_PER_TASK: usize = 1024;

/// Everything that posing reads, and what it keeps from pass to pass.
#[derive(SystemParam)]
pub(crate) struct Poser<'w, 's> {
    moving: Query<'w, 's, Columns, Without<StaticCollider>>,
    scenery: Query<'w, 's, Columns, With<StaticCollider>>,
    watch: SceneryWatch<'w, 's>,
    hierarchy: Hierarchy<'w, 's>,
    entities: &'w Entities,
    hits: Res<'w, Hits>,
    /// By set, and then by thread.
    skipped: Local<'s, [Vec<Vec<Skipped>>; 2]>,
}

impl Poser<'_, '_> {
    /// Refills the moving set, and the static one if it has changed.
    pub(super) fn pose_all(&mut self, tree: &mut LinearQuadtree, executor: &dyn Executor) {
        tree.proxies.directory.resize(self.entities.len());
        // A tree that was put in place of ours holds no scenery yet.
        let is_lost = tree.proxies.sets[Set::Static as usize].colliders != self.scenery.count();
        if self.watch.has_changed(&self.hierarchy) || is_lost {
            self.refill(Set::Static, tree, executor);
        }
        self.refill(Set::Moving, tree, executor);
    }

    /// The invalid colliders, in no order.
    pub(super) fn skipped(&self) -> impl Iterator<Item = &Skipped> {
        self.skipped.iter().flatten().flatten()
    }

    fn refill(&mut self, set: Set, tree: &mut LinearQuadtree, executor: &dyn Executor) {
        let (proxies, skipped) = (
            &mut tree.proxies.sets[set as usize],
            &mut self.skipped[set as usize],
        );
        let count = match set {
            Set::Moving => self.moving.count(),
            Set::Static => self.scenery.count(),
        };
        let executor = executor.only_if(count >= COLLIDERS_WORTH_THREADS);
        proxies.colliders = count;
        make_room(&mut proxies.proxies, count);
        proxies
            .shelves
            .resize_with(executor.threads(), Shelf::default);
        skipped.resize_with(executor.threads(), Vec::new);
        let context = Context {
            set,
            hierarchy: &self.hierarchy,
            directory: &tree.proxies.directory,
            trails: &self.hits.0.trails,
        };

        tree.index.refill(set, |boxes, layers| {
            make_room(boxes, count);
            make_room(layers, count);
            let output = Output {
                first: 0,
                proxies: &mut proxies.proxies,
                boxes,
                layers,
            };
            let workers = (proxies.shelves.iter_mut().zip(skipped).enumerate())
                .map(|(number, (shelf, skipped))| Worker::new(&context, number, shelf, skipped));
            match set {
                Set::Moving => pose_tables(rows::tables(&self.moving), output, workers, executor),
                Set::Static => pose_tables(rows::tables(&self.scenery), output, workers, executor),
            }
            pieces::split_long_shapes(set, proxies, boxes, layers);
            let len = boxes.len();
            proxies.proxies.fit(len);
            boxes.fit(len);
            layers.fit(len);
        });
    }
}

/// Sets the length without giving memory back, since pieces may yet be appended.
fn make_room<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    buffer.truncate(len);
    if buffer.len() < len {
        buffer.refit(len, T::default());
    }
}

fn pose_tables<'a>(
    tables: impl Iterator<Item = Rows<'a>>,
    mut output: Output,
    mut workers: impl Iterator<Item = Worker<'a>>,
    executor: &dyn Executor,
) {
    let chunks = tables.flat_map(|table| table.chunks(COLLIDERS_PER_TASK));
    let tasks = chunks.map(|rows| (rows, output.split_off(rows.colliders.len())));
    if executor.threads() > 1 {
        // Bevy's iterator over tables cannot be sent to another thread.
        let (tasks, mut workers): (Vec<_>, Vec<_>) = (tasks.collect(), workers.collect());
        executor.for_each_with(&mut workers, tasks.into_iter(), |worker, (rows, output)| {
            worker.pose(rows, output);
        });
    } else if let Some(mut worker) = workers.next() {
        tasks.for_each(|(rows, output)| worker.pose(rows, output));
    }
}
