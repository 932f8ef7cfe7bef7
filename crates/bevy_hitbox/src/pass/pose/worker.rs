//! Poses colliders a batch at a time. Turned, scaled, parented and swept ones all go this way.

use bevy::ecs::entity::Entity;
use bevy::math::{Affine2, Rect, Vec2};
use fearless_simd::Level;
use hitbox_broadphase::{BoxId, Buffer, Layers, Partition, Spine};

use super::columns::Columns;
use super::heritage::{Ancestors, Heritages};
use super::pivots::{Pivoted, Pivots};
use super::prefetcher::prefetcher;
use super::rows::{Rows, are_equal};
use super::sweeps::{LastStarts, sweep};
use crate::bits::{first_bits, ones};
use crate::components::{HitLayers, Swept};
use crate::geometry::bounds::{self, may_have_spine, swept_bounds};
use crate::geometry::simd::packed::PackedShape;
use crate::geometry::simd::placement::{BATCH, Placed, Placement};
use crate::geometry::world_shape::WorldShape;
use crate::hierarchy::{Hierarchy, KnownSpaces, ParentPoses, Spaces};
use crate::shape::composite::Shared;
use crate::space::proxies::directory::Directory;
use crate::space::proxies::shape_cache::{ShapeCache, ShapeId};
use crate::space::proxies::{Fault, Skipped};
use crate::space::{to_aabb, to_rect};

/// What the workers of one partition share.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub partition: Partition,
    pub simd: Level,
    pub hierarchy: &'a Hierarchy<'a, 'a>,
    pub spaces: &'a Spaces<'a, 'a>,
    pub ancestors: &'a Ancestors<'a, 'a>,
    pub directory: &'a Directory,
    pub last_starts: LastStarts<'a>,
}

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
            copy_identities(context, &rows, columns);
            for (row, space) in columns.spaces.iter_mut().enumerate() {
                *space = rows
                    .space(row, context.spaces, &mut self.spaces)
                    .for_index();
            }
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
            columns.layers[row] = Layers::NONE;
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

/// Fills in the entities, their layers, their owners and their keys.
fn copy_identities(context: &Context, rows: &Rows, columns: &mut Columns) {
    let entities = rows.entities();
    // Most colliders keep their slots, and the directory is then right as it is.
    if !are_equal(columns.entities, entities) {
        let slots = (columns.first_slot..).zip(columns.entities.iter_mut().zip(entities));
        for (slot, (known, &entity)) in slots.filter(|(_, (known, entity))| *known != *entity) {
            *known = entity;
            let id = BoxId::new(context.partition, slot);
            context.directory.set(entity, id.to_bits());
        }
    }
    match rows.layers {
        Some(all) => (columns.layers.iter_mut().zip(all))
            .for_each(|(copy, layers)| *copy = layers.for_index()),
        None => columns.layers.fill(HitLayers::default().for_index()),
    }
    for (row, owner) in columns.owners.values.iter_mut().enumerate() {
        *owner = rows.owner(row);
    }
    match rows.keys {
        Some(keys) => {
            (columns.keys.values.iter_mut().zip(keys)).for_each(|(copy, &key)| *copy = Some(key))
        }
        None => columns.keys.values.fill(None),
    }
}
