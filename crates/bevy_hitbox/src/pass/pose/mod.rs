//! The first stage: turns components into proxies and boxes in world space.

mod columns;
mod fill;
mod pivots;
mod prefetcher;
mod rows;
mod scenery;
mod scenery_watch;
mod sweeps;
#[cfg(test)]
mod tests;
mod worker;

use bevy::ecs::{entity::Entities, prelude::*, system::SystemParam};
use fearless_simd::Level;
use hitbox_broadphase::{Executor, Partition};

use crate::components::StaticCollider;
use crate::hierarchy::Hierarchy;
use crate::history::Hits;
use crate::history::sweep_start::SweepStarts;
use crate::space::LinearQuadtree;
use fill::Filler;
use rows::Components;
use scenery::Scenery;
use sweeps::SweepTracker;
use worker::Worker;

/// Everything that posing reads, and the memory that it keeps from pass to pass.
#[derive(SystemParam)]
pub(crate) struct Poser<'w, 's> {
    colliders: Query<'w, 's, Components>,
    moving: Query<'w, 's, Components, Without<StaticCollider>>,
    scenery: Scenery<'w, 's>,
    hierarchy: Hierarchy<'w, 's>,
    entities: &'w Entities,
    hits: Res<'w, Hits>,
    workers: Local<'s, Vec<Worker>>,
    sweeps: ResMut<'w, SweepTracker>,
}

impl Poser<'_, '_> {
    /// Adds what all systems that pose must share.
    pub(crate) fn init(world: &mut World) {
        world.init_resource::<scenery::Edits>();
        world.init_resource::<scenery_watch::Record>();
        world.init_resource::<SweepTracker>();
    }

    pub(super) fn last_starts(&self) -> &SweepStarts {
        &self.hits.sweep_starts
    }

    /// Poses the moving colliders, and the scenery that has changed. Returns where the swept ones
    /// now are.
    pub(super) fn pose_all(
        &mut self,
        tree: &mut LinearQuadtree,
        simd: Level,
        executor: &dyn Executor,
    ) -> SweepStarts {
        tree.proxies.directory.cover(self.entities.len());
        self.workers
            .resize_with(executor.threads(), Worker::default);
        (self.workers.iter_mut()).for_each(|worker| worker.parents.clear());
        let (last_starts, starts) = self.sweeps.begin(&self.hits.sweep_starts, self.entities);
        let mut filler = Filler {
            tree,
            colliders: &self.colliders,
            hierarchy: &self.hierarchy,
            simd,
            executor,
            workers: &mut self.workers,
            last_starts,
            starts,
        };
        // Scenery goes first, while the directory still leads to any that has begun to move.
        self.scenery.update(&mut filler);
        filler.fill(Partition::Moving, || rows::tables(&self.moving));
        filler.starts.finish();
        tree.find_lifts(&self.hits.one_way_poses);
        self.sweeps.starts()
    }
}
