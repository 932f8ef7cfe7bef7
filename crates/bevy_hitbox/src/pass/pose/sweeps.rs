//! Tells how far each swept collider has come since the last pass.

use std::sync::Arc;

use bevy::ecs::{entity::Entities, entity::Entity, resource::Resource};
use bevy::math::{Affine2, Vec2};
use hitbox_broadphase::Buffer;

use super::columns::Columns;
use super::pivots::Pivots;
use super::rows::Rows;
use crate::components::Swept;
use crate::geometry::bounds::swept_bounds;
use crate::history::overwrite;
use crate::history::sorted::merge;
use crate::history::sweep_start::{SweepHistory, SweepStart, SweepStarts};
use crate::space::proxies::directory::Directory;
use crate::space::{to_aabb, to_rect};
use crate::stamp::Stamp;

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
    history: &'a SweepHistory,
    directory: &'a Directory,
}

/// This pass's, while they are written.
pub(super) struct NextStarts<'a> {
    pub history: &'a mut SweepHistory,
    /// How many starts are written.
    pub len: usize,
}

impl SweepTracker {
    /// Gives the history's starts, and a list to overwrite with this pass's.
    pub fn begin<'a>(
        &'a mut self,
        history: &'a SweepStarts,
        entities: &Entities,
    ) -> (LastStarts<'a>, NextStarts<'a>) {
        self.directory.cover(entities.len());
        if Arc::ptr_eq(history, &self.newer) {
            core::mem::swap(&mut self.newer, &mut self.older);
        } else {
            // A game has rolled the history back, or the last starts were not those of a pass.
            for (position, start) in (0..).zip(&history.starts) {
                if entities.contains_spawned(start.entity) {
                    self.directory.set(start.entity, position);
                }
            }
        }
        let last = LastStarts {
            history,
            directory: &self.directory,
        };
        let next = overwrite(&mut self.newer);
        next.poses.reuse();
        next.requests.reuse();
        let requests = history.requests.iter();
        (next.requests).extend(requests.filter(|&&(entity, _)| entities.contains_spawned(entity)));
        (
            last,
            NextStarts {
                history: next,
                len: 0,
            },
        )
    }

    pub fn starts(&self) -> SweepStarts {
        Arc::clone(&self.newer)
    }
}

impl<'a> LastStarts<'a> {
    /// The last start of an entity that this pass's list has at `position`.
    #[inline(always)]
    fn find(&self, entity: Entity, position: usize) -> Option<&'a SweepStart> {
        let starts = &self.history.starts[..];
        let own_at =
            |position| (starts.get(position)).filter(|it: &&SweepStart| it.entity == entity);
        own_at(position).or_else(|| {
            let last_position = self.directory.get(entity);
            self.directory.set(entity, position as u32);
            own_at(last_position? as usize)
        })
    }

    /// The last pose of a collider that was turning then.
    pub fn pose(&self, entity: Entity) -> Option<Affine2> {
        look_up(&self.history.poses, entity)
    }

    pub fn has_followed(&self, (entity, request): (Entity, Stamp)) -> bool {
        look_up(&self.history.requests, entity) == Some(request)
    }
}

impl NextStarts<'_> {
    /// Adds what one thread has found.
    pub fn add(&mut self, found: &mut Pivots) {
        let SweepHistory {
            poses, requests, ..
        } = self.history;
        poses.extend(&found.poses);
        if !found.requests.is_empty() {
            found.requests.sort_unstable_by_key(|&(entity, _)| entity);
            merge(requests, &found.requests, |&(entity, _)| entity);
            requests.dedup_by_key(|&mut (entity, _)| entity);
        }
    }

    pub fn finish(self) {
        self.history.starts.fit(self.len);
        (self.history.poses).sort_unstable_by_key(|&(entity, _)| entity);
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct PivotedRows {
    pub rows: u64,
    /// Those of them that sweep on from the last pass.
    pub unbroken: u64,
}

/// Notes where a batch of colliders are, and stretches their boxes back to where they were. Returns
/// the rows whose boxes it leaves to the [`Pivots`].
pub(super) fn sweep(
    history: LastStarts,
    rows: &Rows,
    swept: &[Swept],
    columns: &mut Columns,
) -> PivotedRows {
    let inputs = (rows.entities().iter().zip(rows.colliders))
        .zip(swept)
        .zip(&*columns.shapes);
    let outputs = (columns.starts.iter_mut())
        .zip(&mut *columns.motions.values)
        .zip(&mut *columns.boxes);
    let mut pivoted = PivotedRows::default();
    for (row, (input, ((start, motion), bounds))) in inputs.zip(outputs).enumerate() {
        let (((&entity, collider), swept), shape) = input;
        if shape.is_none() {
            (*start, *motion) = Default::default();
            continue;
        }
        let now = SweepStart::new(entity, shape.origin(), collider, swept);
        *start = now;
        let last = history.find(entity, columns.first_start + row);
        *motion = last.map_or(Vec2::ZERO, |last| last.motion_to(&now));
        let is_new_request = || !last.is_some_and(|last| last.has_request_of(&now));
        if swept.is_turning() || (swept.requested_start().is_some() && is_new_request()) {
            pivoted.rows |= 1 << row;
            pivoted.unbroken |= u64::from(last.is_some_and(|last| last.leads_to(&now))) << row;
        } else if *motion != Vec2::ZERO {
            *bounds = to_aabb(swept_bounds(to_rect(*bounds), *motion));
        }
    }
    pivoted
}

fn look_up<T: Copy>(sorted: &[(Entity, T)], entity: Entity) -> Option<T> {
    let found = sorted.binary_search_by_key(&entity, |&(entity, _)| entity);
    Some(sorted[found.ok()?].1)
}
