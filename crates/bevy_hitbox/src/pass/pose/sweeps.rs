//! Tells how far each swept collider has come since the last pass.

use std::sync::Arc;

use bevy::ecs::{entity::Entities, entity::Entity, resource::Resource};
use bevy::math::{Affine2, Vec2, Vec3Swizzles};
use hitbox_broadphase::{Aabb, Buffer};

use super::columns::Columns;
use super::heritage::is_mirrored;
use super::rows::Rows;
use crate::bits::{bits_of, first_bits, ones};
use crate::components::{HitSpace, Swept};
use crate::geometry::bounds::swept_bounds;
use crate::geometry::simd::packed::PackedShape;
use crate::history::overwrite;
use crate::history::sweep_start::{SweepHistory, SweepStart, SweepStarts};
use crate::shape::collider::Collider;
use crate::space::proxies::directory::Directory;
use crate::space::{to_aabb, to_rect};
use crate::stream::prefetch_ahead;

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
        own_at(position).or_else(|| own_at(self.relocate(entity, position)?))
    }

    /// Notes an entity's new position, and returns its last.
    #[inline(never)]
    fn relocate(&self, entity: Entity, position: usize) -> Option<usize> {
        let last = self.directory.get(entity);
        self.directory.set(entity, position as u32);
        Some(last? as usize)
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
///
/// Each step is a short loop of its own. As one, they ran out of registers.
#[inline(always)]
pub(super) fn sweep(
    history: LastStarts,
    (rows, swept): (&Rows, &[Swept]),
    columns: &mut Columns,
    mut child: impl FnMut(usize, Vec2) -> (Vec2, bool),
) -> SweptRows {
    let placed = note_starts(rows, columns);
    for row in ones(if rows.parents.is_some() { placed } else { 0 }) {
        let start = &mut columns.starts[row];
        (start.pivot, start.is_parent_mirrored) = child(row, start.origin);
    }
    let (requested, turning) = read_flags(rows.colliders, swept);
    let starting = ones(requested).filter(|&row| swept[row].requested_start().is_some());
    let pivoted = placed & starting.fold(turning, |bits, row| bits | 1 << row);
    let unbroken = find_travels(history, placed, requested, columns);
    stretch(columns.boxes, columns.motions.values, unbroken & !pivoted);
    SweptRows {
        requested,
        pivoted,
        unbroken,
    }
}

/// Returns the rows that have a shape.
#[inline(never)]
fn note_starts(rows: &Rows, columns: &mut Columns) -> u64 {
    let transforms = rows.transforms.unwrap_or_default();
    let inputs = (rows.entities().iter().zip(transforms)).zip(&*columns.shapes);
    for (start, ((&entity, transform), shape)) in columns.starts.iter_mut().zip(inputs) {
        prefetch_ahead(start);
        *start = SweepStart {
            entity,
            origin: shape.origin(),
            pivot: transform.translation.xy(),
            is_mirrored: is_mirrored(transform),
            ..SweepStart::default()
        };
    }
    for (start, space) in columns.starts.iter_mut().zip(&*columns.spaces) {
        start.space = HitSpace(space.0);
    }
    let skipped = bits_of(columns.shapes.iter().map(PackedShape::is_none));
    ones(skipped).for_each(|row| columns.starts[row] = SweepStart::default());
    first_bits(columns.shapes.len()) & !skipped
}

/// Returns the rows that have a request, and those that are turning.
#[inline(never)]
fn read_flags(colliders: &[Collider], swept: &[Swept]) -> (u64, u64) {
    (colliders.iter().zip(swept).rev()).fold((0, 0), |(requested, turning), (collider, swept)| {
        prefetch_ahead(swept);
        let is_requested = swept.request().is_raised() | collider.restart_request().is_raised();
        (
            2 * requested + u64::from(is_requested),
            2 * turning + u64::from(swept.is_turning()),
        )
    })
}

/// Returns the rows that sweep on from the last pass. The others have not moved.
#[inline(never)]
fn find_travels(history: LastStarts, placed: u64, requested: u64, columns: &mut Columns) -> u64 {
    let (starts, mut unbroken) = (&*columns.starts, placed & !requested);
    let motions = &mut columns.motions.values[..starts.len()];
    for row in ones(placed) {
        let last = history.find(starts[row].entity, columns.first_start + row);
        match last
            .inspect(|&it| prefetch_ahead(it))
            .and_then(|it| it.travel_to(&starts[row]))
        {
            Some(travel) => motions[row] = travel,
            None => unbroken &= !(1 << row),
        }
    }
    ones(first_bits(starts.len()) & !unbroken).for_each(|row| motions[row] = Vec2::ZERO);
    unbroken
}

#[inline(never)]
fn stretch(boxes: &mut [Aabb], motions: &[Vec2], rows: u64) {
    for row in ones(rows).filter(|&row| motions[row] != Vec2::ZERO) {
        boxes[row] = to_aabb(swept_bounds(to_rect(boxes[row]), motions[row]));
    }
}
