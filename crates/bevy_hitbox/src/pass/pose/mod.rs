//! The first stage: turns components into proxies and boxes in world space.

mod columns;
mod context;
mod fill;
mod heritage;
mod identities;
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

use super::requests::Noticed;
use crate::components::StaticCollider;
use crate::hierarchy::{Hierarchy, Spaces};
use crate::history::Hits;
use crate::space::LinearQuadtree;
use fill::Filler;
use heritage::Ancestors;
use rows::Components;
use scenery::Scenery;
pub(super) use sweeps::SweepTracker;
use worker::Worker;

/// Everything that posing reads, and the memory that it keeps from pass to pass.
#[derive(SystemParam)]
pub(crate) struct Poser<'w, 's> {
    colliders: Query<'w, 's, Components>,
    moving: Query<'w, 's, Components, Without<StaticCollider>>,
    scenery: Scenery<'w, 's>,
    hierarchy: Hierarchy<'w, 's>,
    spaces: Spaces<'w, 's>,
    ancestors: Ancestors<'w, 's>,
    noticed: ResMut<'w, Noticed>,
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

    /// Poses the moving colliders, and the scenery that has changed.
    pub(super) fn pose_all(
        &mut self,
        tree: &mut LinearQuadtree,
        simd: Level,
        executor: &dyn Executor,
    ) {
        tree.proxies.directory.cover(self.entities.len());
        self.workers
            .resize_with(executor.threads(), Worker::default);
        (self.workers.iter_mut()).for_each(|worker| worker.begin(&self.spaces));
        let has_earlier_requests = !self.noticed.0.is_empty();
        let (last_starts, starts) = self.sweeps.begin(&self.hits.sweep_starts, self.entities);
        let mut filler = Filler {
            tree,
            colliders: &self.colliders,
            hierarchy: &self.hierarchy,
            spaces: &self.spaces,
            ancestors: &self.ancestors,
            noticed: &mut self.noticed.0,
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
        // Refreshes find the same ones again, and a pass may be long in coming.
        if has_earlier_requests {
            self.noticed
                .0
                .retain(|&entity| self.entities.contains_spawned(entity));
            self.noticed.0.sort_unstable();
            self.noticed.0.dedup();
        }
    }
}
