//! Poses colliders a batch at a time. Turned, scaled, parented and swept ones all go this way.

use bevy::ecs::entity::Entity;
use bevy::math::{Affine2, Rect, Vec2};
use hitbox_broadphase::{Buffer, Layers, Spine};

use super::columns::Columns;
use super::context::Context;
use super::heritage::Heritages;
use super::identities::copy_identities;
use super::pivots::{Pivoted, Pivots};
use super::prefetcher::prefetcher;
use super::rows::Rows;
use super::sweeps::sweep;
use crate::bits::{first_bits, ones};
use crate::components::Swept;
use crate::geometry::bounds::{self, may_have_spine, swept_bounds};
use crate::geometry::simd::packed::PackedShape;
use crate::geometry::simd::placement::{BATCH, Placed, Placement};
use crate::geometry::world_shape::WorldShape;
use crate::hierarchy::{Hierarchy, KnownSpaces, ParentPoses, Spaces};
use crate::shape::composite::Shared;
use crate::space::proxies::shape_cache::{ShapeCache, ShapeId};
use crate::space::proxies::{Fault, Skipped};
use crate::space::{to_aabb, to_rect};

/// One thread's working memory, and what it finds that has no column.
#[derive(Default)]
// Each thread writes its own, so two must not share a cache line.
#[repr(align(128))]
pub(super) struct Worker {
    parents: ParentPoses,
    pub spaces: KnownSpaces,
    heritages: Heritages,
    /// The entities that have a request.
    pub noticed: Vec<Entity>,
    pub spines: Vec<Spine>,
    pub skipped: Vec<Skipped>,
    pub pivots: Pivots,
    pub one_ways: Vec<(usize, Vec2)>,
    /// Of those, and of the colliders with tiles, which may be one-way too.
    pub one_way_poses: Vec<(Entity, Affine2)>,
    /// The slots whose shape is not in the cache yet. They are to be posed again once it is.
    pub unprepared: Vec<(usize, Entity)>,
    /// Whether a slot has another entity, owner, space, key or layers than it had.
    pub has_changed_roster: bool,
    placement: Placement,
    /// Neighbors in a table tend to have the same.
    last_shared: ShapeId,
}

/// Why a collider has no shape.
#[derive(Clone, Copy)]
pub(super) enum PoseError {
    Fault(Fault),
    Unprepared,
}

impl<F: Into<Fault>> From<F> for PoseError {
    fn from(fault: F) -> Self {
        Self::Fault(fault.into())
    }
}

impl Worker {
    /// Forgets the parents of the last pass.
    pub fn begin(&mut self, spaces: &Spaces) {
        self.parents.clear();
        self.spaces.clear(spaces);
        self.heritages.clear();
    }

    pub fn clear_findings(&mut self) {
        self.noticed.reuse();
        self.spines.reuse();
        self.skipped.reuse();
        self.pivots.clear();
        self.one_ways.reuse();
        self.one_way_poses.reuse();
        self.unprepared.reuse();
        self.has_changed_roster = false;
    }

    pub fn pose(
        &mut self,
        context: &Context,
        cache: &ShapeCache,
        rows: Rows,
        mut columns: Columns,
    ) {
        for rows in rows.chunks(BATCH) {
            let columns = &mut columns.split_off(rows.colliders.len());
            self.has_changed_roster |= copy_identities(context, &rows, columns, &mut self.spaces);
            let mut maybe_thin = self.place(context, cache, &rows, columns);
            if let Some(swept) = rows.swept {
                maybe_thin = !self.sweep(context, cache, (&rows, swept), columns);
            }
            for row in (0..rows.colliders.len()).take_while(|_| rows.are_one_way) {
                let side = self.one_way(context.hierarchy, &rows, row);
                (self.one_ways).extend(side.map(|side| (columns.first_slot + row, side)));
                self.keep_pose(context.hierarchy, &rows, row, columns);
            }
            self.find_spines(
                cache,
                columns,
                maybe_thin & first_bits(rows.colliders.len()),
            );
        }
    }

    /// Fills in the motions, and returns the rows whose spines it has seen to.
    fn sweep(
        &mut self,
        context: &Context,
        cache: &ShapeCache,
        (rows, swept): (&Rows, &[Swept]),
        columns: &mut Columns,
    ) -> u64 {
        let found = sweep(
            context.last_starts,
            (rows, swept),
            columns,
            |row, origin| {
                let (parent, collider) = (
                    rows.parents.unwrap_or_default()[row].parent(),
                    &rows.colliders[row],
                );
                let heritage = self
                    .heritages
                    .of(context.ancestors, parent, &mut self.noticed);
                if heritage.is_restarted {
                    collider.restart_request().inherit();
                } else if heritage.is_teleported {
                    swept[row].request().inherit();
                }
                let pose = (collider.offset() != Vec2::ZERO)
                    .then(|| rows.world_pose(row, context.hierarchy, &mut self.parents));
                let pivot = pose
                    .and_then(Result::ok)
                    .map_or(origin, |it| it.translation);
                (pivot, heritage.is_mirrored)
            },
        );
        for row in ones(found.requested) {
            swept[row].request().notice();
            self.noticed.push(rows.entities()[row]);
        }
        for row in ones(found.pivoted) {
            let is_unbroken = found.unbroken >> row & 1 == 1;
            self.sweep_about_pivot(context, cache, (rows, row), is_unbroken, columns);
        }
        found.pivoted
    }

    /// Fills in the shapes and their boxes, and returns the rows that may be thin.
    fn place(
        &mut self,
        context: &Context,
        cache: &ShapeCache,
        rows: &Rows,
        columns: &mut Columns,
    ) -> u64 {
        let len = rows.colliders.len().min(BATCH);
        for (row, collider) in rows.colliders[..len].iter().enumerate() {
            if collider.restart_request().notice() {
                self.noticed.push(rows.entities()[row]);
            }
            (self.placement).set_shape(row, collider.shape(), collider.offset());
        }
        // The kernel overwrites what a slot has had, which is the best guess at its outline.
        let mut shapes_before = [ShapeId::default(); BATCH];
        if cache.len() > 1 {
            (shapes_before.iter_mut().zip(&*columns.shapes))
                .for_each(|(id, shape)| *id = ShapeId(shape.handle()));
        }
        for (row, child_of) in (0..BATCH).zip(rows.parents.unwrap_or_default()) {
            let parent = self.parents.flat_pose(context.hierarchy, child_of.parent());
            self.placement.set_parent(row, parent);
        }
        let placed = rows.transforms.map_or_else(Placed::default, |transforms| {
            let prefetch = prefetcher(rows, transforms, columns);
            let inputs = (transforms, rows.parents.is_some());
            (self.placement).place(
                context.simd,
                inputs,
                (columns.shapes, columns.boxes),
                prefetch,
            )
        });

        for row in ones(!placed.done & first_bits(rows.colliders.len())) {
            let outline = rows.transforms.and(rows.colliders[row].shape().outline());
            let bounds = outline.and_then(|outline| {
                let (id, prepared) = cache.find(
                    &Shared::Outline(outline),
                    [shapes_before[row], self.last_shared],
                )?;
                self.last_shared = id;
                let prepared = &prepared.outline;
                prepared.error().is_none().then_some(())?;
                (self.placement).add_outline(row, &mut columns.shapes[row], (id.0, prepared))
            });
            match bounds {
                Some(bounds) => columns.boxes[row] = to_aabb(bounds),
                None => self.place_alone(context, cache, rows, row, columns),
            }
        }
        placed.thin | !placed.done
    }

    #[inline(never)]
    fn place_alone(
        &mut self,
        context: &Context,
        cache: &ShapeCache,
        rows: &Rows,
        row: usize,
        columns: &mut Columns,
    ) {
        self.placement.half_widths[row] = 0.0;
        let placed = self.shape(context.hierarchy, cache, rows, row);
        let (shape, bounds) = placed.unwrap_or_else(|error| {
            let entity = rows.entities()[row];
            match error {
                PoseError::Fault(fault) => self.skipped.push(Skipped { entity, fault }),
                PoseError::Unprepared => self.unprepared.push((columns.first_slot + row, entity)),
            }
            (columns.layers[row], self.has_changed_roster) = (Layers::NONE, true);
            (PackedShape::NONE, Rect::default())
        });
        (columns.shapes[row], columns.boxes[row]) = (shape, to_aabb(bounds));
        if !rows.are_one_way && rows.colliders[row].shape().traits().has_tiles {
            self.keep_pose(context.hierarchy, rows, row, columns);
        }
    }

    /// Notes the pose of a collider that may be one-way, unless it has no shape.
    fn keep_pose(&mut self, hierarchy: &Hierarchy, rows: &Rows, row: usize, columns: &Columns) {
        if !columns.shapes[row].is_none()
            && let Ok(mut pose) = rows.world_pose(row, hierarchy, &mut self.parents)
        {
            pose.translation = columns.shapes[row].origin();
            self.one_way_poses.push((rows.entities()[row], pose));
        }
    }

    /// One collider's shape and box, with no vectors.
    pub fn shape(
        &mut self,
        hierarchy: &Hierarchy,
        cache: &ShapeCache,
        rows: &Rows,
        row: usize,
    ) -> Result<(PackedShape, Rect), PoseError> {
        let (collider, pose) = (
            &rows.colliders[row],
            rows.world_pose(row, hierarchy, &mut self.parents)?,
        );
        let (shape, bounds) =
            WorldShape::new(collider.shape(), collider.offset(), &pose, |shared| {
                let (id, prepared) = cache
                    .find(&shared, [self.last_shared; 2])
                    .ok_or(PoseError::Unprepared)?;
                self.last_shared = id;
                (prepared.error()).map_or(Ok(prepared.get()), |error| Err(PoseError::from(error)))
            })?;
        let origin = pose.transform_point2(collider.offset());
        Ok((PackedShape::new(&shape, origin, self.last_shared.0), bounds))
    }

    /// The +Y side of a collider that is one-way.
    pub fn one_way(&mut self, hierarchy: &Hierarchy, rows: &Rows, row: usize) -> Option<Vec2> {
        let pose = rows
            .are_one_way
            .then(|| rows.world_pose(row, hierarchy, &mut self.parents))?;
        Some(pose.ok()?.y_axis)
    }

    /// Fills in the motion, the box and the spine of a collider that has a shape and a start.
    #[inline(never)]
    fn sweep_about_pivot(
        &mut self,
        context: &Context,
        cache: &ShapeCache,
        (rows, row): (&Rows, usize),
        is_unbroken: bool,
        columns: &mut Columns,
    ) {
        let shape = columns.shapes[row].unpack(|handle| cache.get(ShapeId(handle)));
        let pose = rows.world_pose(row, context.hierarchy, &mut self.parents);
        let (Some(shape), Ok(pose), Some(swept)) = (shape, pose, rows.swept) else {
            return;
        };
        let slot = columns.first_slot + row;
        let now = Pivoted {
            entity: rows.entities()[row],
            slot,
            swept: &swept[row],
            pose,
            shape,
            shape_travel: is_unbroken.then_some(columns.motions.values[row]),
        };
        let (motion, turned_bounds) = self.pivots.follow(context.last_starts, now);
        columns.motions.values[row] = motion.travel;
        if !motion.is_still() {
            let bounds = turned_bounds.unwrap_or(to_rect(columns.boxes[row]));
            columns.boxes[row] = to_aabb(swept_bounds(bounds, motion.travel));
        }
        (self.spines).extend(motion.spine_of(&shape).map(|spine| in_slot(slot, spine)));
    }

    fn find_spines(&mut self, cache: &ShapeCache, columns: &Columns, rows: u64) {
        let half_widths = &self.placement.half_widths;
        for row in
            ones(rows).filter(|&row| may_have_spine(to_rect(columns.boxes[row]), half_widths[row]))
        {
            let shape = columns.shapes[row].unpack(|handle| cache.get(ShapeId(handle)));
            let motion = columns.motions.values.get(row).copied().unwrap_or_default();
            let spine = shape.and_then(|shape| shape.spine(motion));
            (self.spines).extend(spine.map(|spine| in_slot(columns.first_slot + row, spine)));
        }
    }
}

fn in_slot(slot: usize, spine: bounds::Spine) -> Spine {
    Spine {
        slot: slot as u32,
        start: to_aabb(spine.start),
        travel: spine.travel.into(),
    }
}
