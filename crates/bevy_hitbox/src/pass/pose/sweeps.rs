//! Tells how far each swept collider has come since the last pass.

use std::sync::Arc;

use bevy::ecs::{entity::Entities, entity::Entity, resource::Resource};
use bevy::math::{Affine2, Vec2, Vec3Swizzles};
use hitbox_broadphase::Buffer;

use super::columns::Columns;
use super::heritage::is_mirrored;
use super::rows::Rows;
use crate::components::{HitSpace, Swept};
use crate::geometry::bounds::swept_bounds;
use crate::history::overwrite;
use crate::history::sweep_start::{SweepHistory, SweepStart, SweepStarts};
use crate::space::proxies::directory::Directory;
use crate::space::{to_aabb, to_rect};

/// Takes turns between two lists of sweep starts, of which the history holds the newer.
#[derive(Resource, Default)]
pub(crate) struct SweepTracker {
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
    pub(super) fn begin<'a>(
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
        let history = overwrite(&mut self.newer);
        history.poses.reuse();
        (last, NextStarts { history, len: 0 })
    }

    /// Where the swept colliders were when they were last posed.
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
        let poses = &self.history.poses;
        Some(poses[poses.binary_search_by_key(&entity, |it| it.0).ok()?].1)
    }
}

impl NextStarts<'_> {
    pub fn finish(self) {
        self.history.starts.fit(self.len);
        (self.history.poses).sort_unstable_by_key(|&(entity, _)| entity);
    }
}

/// Sets of the rows of a batch.
#[derive(Clone, Copy, Default)]
pub(super) struct SweptRows {
    /// Those that have a request.
    pub requested: u64,
    /// Those whose boxes are left to the [`Pivots`](super::pivots::Pivots).
    pub pivoted: u64,
    /// Those that sweep on from the last pass.
    pub unbroken: u64,
}

/// Notes where a batch of colliders are, and stretches their boxes back to where they were. Of a row
/// that has a parent, `child` gives the entity's origin, and whether the parent is mirrored.
#[inline(always)]
pub(super) fn sweep(
    history: LastStarts,
    (rows, swept): (&Rows, &[Swept]),
    columns: &mut Columns,
    mut child: impl FnMut(usize, Vec2) -> (Vec2, bool),
) -> SweptRows {
    let inputs =
        (rows.entities().iter().zip(rows.colliders)).zip(swept.iter().zip(&*columns.shapes));
    let outputs = (columns.starts.iter_mut())
        .zip(&mut *columns.motions.values)
        .zip(&mut *columns.boxes);
    let (mut found, transforms) = (SweptRows::default(), rows.transforms.unwrap_or_default());
    for (row, (input, ((start, motion), bounds))) in inputs.zip(outputs).enumerate() {
        let ((&entity, collider), (swept, shape)) = input;
        let Some(transform) = transforms.get(row).filter(|_| !shape.is_none()) else {
            (*start, *motion) = Default::default();
            found.requested |= u64::from(swept.request().is_raised()) << row;
            continue;
        };
        let (pivot, is_parent_mirrored) = match rows.parents {
            None => (transform.translation.xy(), false),
            Some(_) => child(row, shape.origin()),
        };
        let now = SweepStart {
            entity,
            origin: shape.origin(),
            pivot,
            space: HitSpace(columns.spaces.get(row).map_or(0, |space| space.0)),
            is_mirrored: is_mirrored(transform),
            is_parent_mirrored,
        };
        *start = now;
        let is_requested = swept.request().is_raised() | collider.restart_request().is_raised();
        let last = history.find(entity, columns.first_start + row);
        let travel = last
            .filter(|_| !is_requested)
            .and_then(|last| last.travel_to(&now));
        let way = travel.unwrap_or_default();
        *motion = way;
        found.requested |= u64::from(is_requested) << row;
        if swept.is_turning() || (is_requested && swept.requested_start().is_some()) {
            found.pivoted |= 1 << row;
            found.unbroken |= u64::from(travel.is_some()) << row;
        } else if way != Vec2::ZERO {
            *bounds = to_aabb(swept_bounds(to_rect(*bounds), way));
        }
    }
    found
}
