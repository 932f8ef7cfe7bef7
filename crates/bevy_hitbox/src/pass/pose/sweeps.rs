//! Tells how far each swept collider has come since the last pass.

use std::sync::Arc;

use bevy::ecs::{entity::Entities, resource::Resource};
use bevy::math::Vec2;

use crate::history::overwrite;
use crate::history::sweep_start::{SweepStart, SweepStarts};
use crate::proxies::directory::Directory;

/// Takes turns between two lists of sweep starts, of which the history holds the newer.
#[derive(Resource, Default)]
pub(super) struct SweepTracker {
    newer: SweepStarts,
    older: SweepStarts,
    /// Where each entity is in the newer list.
    directory: Directory,
}

/// The starts that the last pass left.
#[derive(Clone, Copy)]
pub(super) struct LastStarts<'a> {
    starts: &'a [SweepStart],
    directory: &'a Directory,
}

impl SweepTracker {
    /// Gives the history's starts, and a list to overwrite with this pass's.
    pub fn begin<'a>(
        &'a mut self,
        history: &'a SweepStarts,
        entities: &Entities,
    ) -> (LastStarts<'a>, &'a mut Vec<SweepStart>) {
        self.directory.cover(entities.len());
        if Arc::ptr_eq(history, &self.newer) {
            core::mem::swap(&mut self.newer, &mut self.older);
        } else {
            // A game has rolled the history back, or the last starts were not those of a pass.
            for (position, start) in (0..).zip(history.iter()) {
                if entities.contains_spawned(start.entity) {
                    self.directory.set(start.entity, position);
                }
            }
        }
        let last = LastStarts {
            starts: history,
            directory: &self.directory,
        };
        (last, overwrite(&mut self.newer))
    }

    pub fn starts(&self) -> SweepStarts {
        Arc::clone(&self.newer)
    }
}

impl LastStarts<'_> {
    /// How far a collider has come, given what this pass's list has for it at `position`.
    #[inline(always)]
    pub fn motion(&self, now: &SweepStart, position: usize) -> Vec2 {
        let own_at = |position| {
            self.starts
                .get(position)
                .filter(|it: &&SweepStart| it.entity == now.entity)
        };
        let last = own_at(position).or_else(|| {
            let last_position = self.directory.get(now.entity);
            self.directory.set(now.entity, position as u32);
            own_at(last_position? as usize)
        });
        last.map_or(Vec2::ZERO, |last| last.motion_to(now))
    }
}
