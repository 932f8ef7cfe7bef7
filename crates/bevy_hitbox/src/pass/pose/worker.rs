//! Poses one collider after another. Turned, scaled, parented and swept ones all take this loop.

use bevy::ecs::entity::Entity;
use bevy::math::{Affine2, Rect, Vec2};
use hitbox_broadphase::{BoxId, Buffer, Partition, Spine};

use super::columns::Columns;
use super::hierarchy::{Hierarchy, ParentPoses};
use super::rows::{Rows, are_equal};
use super::sweeps::LastStarts;
use crate::geometry::bounds::swept_bounds;
use crate::geometry::world_shape::{PosedShape, WorldShape};
use crate::history::sweep_start::SweepStart;
use crate::layers::HitLayers;
use crate::linear_quadtree::to_aabb;
use crate::pose::Pose;
use crate::proxies::directory::Directory;
use crate::proxies::outline_cache::{OutlineCache, OutlineId};
use crate::proxies::{Fault, Skipped, StoredShape};
use crate::shape::flaw::Flaw;

/// What the workers of one partition share.
pub(super) struct Context<'a> {
    pub partition: Partition,
    pub hierarchy: &'a Hierarchy<'a, 'a>,
    pub directory: &'a Directory,
    pub outlines: &'a OutlineCache,
    pub last_starts: LastStarts<'a>,
}

/// One thread's working memory, and what it finds that has no column.
#[derive(Default)]
// Each thread writes its own, so two must not share a cache line.
#[repr(align(128))]
pub(super) struct Worker {
    pub parents: ParentPoses,
    pub spines: Vec<Spine>,
    pub skipped: Vec<Skipped>,
    /// The slots whose outline is not in the cache yet. They are to be posed again once it is.
    pub unprepared: Vec<(usize, Entity)>,
    /// Neighbors in a table tend to have the same.
    last_outline: OutlineId,
}

/// Why a collider has no shape.
#[derive(Clone, Copy)]
enum Setback {
    Fault(Fault),
    Unprepared,
}

impl From<Flaw> for Setback {
    fn from(flaw: Flaw) -> Self {
        Self::Fault(flaw.into())
    }
}

impl Worker {
    pub fn clear_findings(&mut self) {
        self.spines.reuse();
        self.skipped.reuse();
        self.unprepared.reuse();
    }

    pub fn pose(&mut self, context: &Context, rows: Rows, mut columns: Columns) {
        copy_identities(context, &rows, &mut columns);
        let len = rows.colliders.len();
        let (shapes, boxes) = (&mut columns.shapes[..len], &mut columns.boxes[..len]);
        let restarts = &mut columns.restarts[..len];

        for (row, collider) in rows.colliders.iter().enumerate() {
            restarts[row] = collider.restart_stamp();
            let slot = columns.first_slot + row;
            let (shape, mut bounds, origin) = match self.shape(context, &rows, row, &shapes[row]) {
                Ok(posed) => posed,
                Err(setback) => {
                    self.note(setback, slot, rows.entities()[row]);
                    (shapes[row], boxes[row]) = (None, Default::default());
                    columns.layers[row] = hitbox_broadphase::Layers::NONE;
                    if rows.swept.is_some() {
                        (columns.motions[row], columns.starts[row]) = Default::default();
                    }
                    continue;
                }
            };
            let mut motion = Vec2::ZERO;
            if let Some(swept) = rows.swept {
                let start = SweepStart::new(rows.entities()[row], origin, collider, &swept[row]);
                motion = (context.last_starts).motion(&start, columns.first_start + row);
                (columns.motions[row], columns.starts[row]) = (motion, start);
                if motion != Vec2::ZERO {
                    bounds = swept_bounds(bounds, motion);
                }
            }
            if let Some(spine) = shape.spine(motion) {
                self.spines.push(Spine {
                    slot: slot as u32,
                    start: to_aabb(spine.start),
                    travel: spine.travel.into(),
                });
            }
            shapes[row] = Some(shape.map_outline(|_| self.last_outline));
            boxes[row] = to_aabb(bounds);
        }
    }

    /// Whether the only one of the `rows` would be posed as the `stored` shape is.
    pub fn poses_alike(
        &mut self,
        context: &Context,
        rows: &Rows,
        stored: &Option<StoredShape>,
    ) -> bool {
        let posed = self.shape(context, rows, 0, stored);
        posed.is_ok_and(|(shape, ..)| Some(shape.map_outline(|_| self.last_outline)) == *stored)
    }

    /// The shape, its box and its origin. `before` is what its slot has held so far.
    #[inline(always)]
    fn shape<'a>(
        &mut self,
        context: &Context<'a>,
        rows: &Rows,
        row: usize,
        before: &Option<StoredShape>,
    ) -> Result<(WorldShape<'a>, Rect, Vec2), Setback> {
        let collider = &rows.colliders[row];
        let pose = self
            .world_pose(context, rows, row)
            .map_err(Setback::Fault)?;
        let (shape, bounds) =
            WorldShape::new(collider.shape(), collider.offset(), &pose, |outline| {
                let guesses = match before {
                    Some(PosedShape::Outline { outline, .. }) => [*outline, self.last_outline],
                    _ => [self.last_outline; 2],
                };
                let (id, prepared) =
                    (context.outlines.find(&outline, guesses)).ok_or(Setback::Unprepared)?;
                self.last_outline = id;
                prepared
                    .flaw()
                    .map_or(Ok(prepared.outline()), |flaw| Err(Setback::from(flaw)))
            })?;
        Ok((shape, bounds, pose.transform_point2(collider.offset())))
    }

    #[inline(always)]
    fn world_pose(&mut self, context: &Context, rows: &Rows, row: usize) -> Result<Affine2, Fault> {
        let transform = &rows.transforms.ok_or(Fault::NoTransform)?[row];
        match rows.parents {
            None => Ok(Pose::from(transform).0),
            Some(parents) => (self.parents)
                .pose(context.hierarchy, parents[row].parent(), transform)
                .ok_or(Fault::ParentLoop),
        }
    }

    #[cold]
    fn note(&mut self, setback: Setback, slot: usize, entity: Entity) {
        match setback {
            Setback::Fault(fault) => self.skipped.push(Skipped { entity, fault }),
            Setback::Unprepared => self.unprepared.push((slot, entity)),
        }
    }
}

/// Fills in the entities, their layers and their owners.
fn copy_identities(context: &Context, rows: &Rows, columns: &mut Columns) {
    let entities = rows.entities();
    // Most colliders keep their slots, and the directory is then right as it is.
    if !are_equal(columns.entities, entities) {
        columns.entities.copy_from_slice(entities);
        for (slot, &entity) in (columns.first_slot..).zip(entities) {
            let id = BoxId::in_partition(context.partition, slot);
            context.directory.set(entity, id.to_bits());
        }
    }
    match rows.layers {
        Some(all) => (columns.layers.iter_mut().zip(all))
            .for_each(|(copy, layers)| *copy = layers.for_index()),
        None => columns.layers.fill(HitLayers::default().for_index()),
    }
    for (row, owner) in columns.owners.iter_mut().enumerate() {
        *owner = rows.owner(row);
    }
}
