//! Poses one collider after another.

use bevy::ecs::entity::{Entity, EntityHashMap};
use bevy::math::{Affine2, Quat, Rect, Vec2};
use bevy::transform::components::Transform;
use hitbox_broadphase::{Aabb, BoxId, Buffer, Layers, Set, take_front};

use super::hierarchy::{Hierarchy, Space};
use super::rows::Rows;
use crate::geometry::{Flaw, Upright, WorldShape};
use crate::history::SweepStart;
use crate::linear_quadtree::to_aabb;
use crate::proxies::{Directory, Form, Proxy, Shelf};
use crate::{Collider, HitLayers, Pose, Swept};

/// A collider that the pass leaves out.
pub(crate) struct Skipped {
    pub entity: Entity,
    pub fault: Fault,
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error(transparent)]
    Shape(#[from] Flaw),
    #[error("it has no `Transform`")]
    NoTransform,
    #[error("its parents form a loop")]
    ParentLoop,
}

/// What the workers of one set share.
pub(super) struct Context<'a> {
    pub set: Set,
    pub hierarchy: &'a Hierarchy<'a, 'a>,
    pub directory: &'a Directory,
    /// As of the last pass.
    pub trails: &'a EntityHashMap<SweepStart>,
}

/// The part of a set's vectors that is yet to be filled, from position `first` on.
pub(super) struct Output<'a> {
    pub first: usize,
    pub proxies: &'a mut [Proxy],
    pub boxes: &'a mut [Aabb],
    pub layers: &'a mut [Layers],
}

impl Output<'_> {
    pub fn split_off(&mut self, len: usize) -> Self {
        self.first += len;
        Self {
            first: self.first - len,
            proxies: take_front(&mut self.proxies, len),
            boxes: take_front(&mut self.boxes, len),
            layers: take_front(&mut self.layers, len),
        }
    }
}

pub(super) struct Worker<'a> {
    context: &'a Context<'a>,
    number: u32,
    shelf: &'a mut Shelf,
    skipped: &'a mut Vec<Skipped>,
    /// Siblings tend to be neighbors in their table.
    last_parent: Option<(Entity, Option<Space>)>,
}

impl<'a> Worker<'a> {
    pub fn new(
        context: &'a Context<'a>,
        number: usize,
        shelf: &'a mut Shelf,
        skipped: &'a mut Vec<Skipped>,
    ) -> Self {
        shelf.clear();
        skipped.reuse();
        Self {
            context,
            number: number as u32,
            shelf,
            skipped,
            last_parent: None,
        }
    }

    pub fn pose(&mut self, rows: Rows, output: Output) {
        let Context { set, directory, .. } = *self.context;
        let roots = rows
            .transforms
            .filter(|_| rows.parents.is_none() && rows.swept.is_none());
        let inputs = rows.entities().iter().zip(rows.colliders);
        let outputs = output
            .proxies
            .iter_mut()
            .zip(output.boxes)
            .zip(output.layers);

        for (row, ((&entity, collider), ((proxy, bounds), indexed))) in
            inputs.zip(outputs).enumerate()
        {
            let position = output.first + row;
            let layers = rows
                .layers
                .map_or_else(HitLayers::default, |layers| layers[row]);
            directory.enter(entity, BoxId::new(set, position));
            proxy.entity = entity;
            proxy.owner = rows.owners.map_or(entity, |owners| owners[row].of(entity));
            proxy.layers = layers;
            proxy.restart = collider.restart_stamp();
            *indexed = layers.for_index();

            if let Some(simple) = roots.and_then(|roots| simple_root(collider, &roots[row])) {
                (proxy.form, *bounds) = (Form::Upright(simple), to_aabb(simple.bounds()));
                continue;
            }
            match self.any_form(&rows, row, position) {
                Ok((form, rect)) => (proxy.form, *bounds) = (form, to_aabb(rect)),
                Err(fault) => {
                    self.skipped.push(Skipped { entity, fault });
                    (proxy.form, *bounds, *indexed) =
                        (Form::Invalid, Aabb::default(), Layers::NONE);
                }
            }
        }
    }

    #[inline(never)]
    fn any_form(
        &mut self,
        rows: &Rows,
        row: usize,
        position: usize,
    ) -> Result<(Form, Rect), Fault> {
        let collider = &rows.colliders[row];
        let pose = self.world_pose(rows, row)?;
        let figure = WorldShape::new(collider.shape(), collider.offset(), &pose)?;
        let motion = rows.swept.map_or(Vec2::ZERO, |swept| {
            self.follow_trail(rows.entities()[row], collider, &swept[row], &pose)
        });

        let mut bounds = figure.bounds();
        if motion != Vec2::ZERO {
            figure.cover(motion, 1, f32::INFINITY, |whole| bounds = whole);
        } else if let WorldShape::Upright(simple) = figure {
            return Ok((Form::Upright(simple), bounds));
        }
        let item = self.shelf.add(position, figure, motion);
        Ok((
            Form::Shelved {
                shelf: self.number,
                item,
            },
            bounds,
        ))
    }

    fn world_pose(&mut self, rows: &Rows, row: usize) -> Result<Affine2, Fault> {
        let transform = &rows.transforms.ok_or(Fault::NoTransform)?[row];
        let Some(parent) = rows.parents.map(|parents| parents[row].parent()) else {
            return Ok(Pose::from(transform).0);
        };
        self.last_parent.take_if(|(last, _)| *last != parent);
        let (_, space) = (self.last_parent)
            .get_or_insert_with(|| (parent, self.context.hierarchy.space_of(parent)));
        Ok(space.as_ref().ok_or(Fault::ParentLoop)?.pose(transform))
    }

    /// Notes where a swept collider is, and returns how far it has come since the last pass.
    fn follow_trail(
        &mut self,
        entity: Entity,
        collider: &Collider,
        swept: &Swept,
        pose: &Affine2,
    ) -> Vec2 {
        let now = SweepStart {
            position: pose.transform_point2(collider.offset()),
            restart: collider.restart_stamp(),
            teleport: swept.teleport_stamp(),
        };
        self.shelf.trails.push((entity, now));
        let is_unbroken = |last: &&SweepStart| {
            !now.restart.supersedes(last.restart) && !now.teleport.supersedes(last.teleport)
        };
        let last = self.context.trails.get(&entity).filter(is_unbroken);
        last.map(|last| now.position - last.position)
            .filter(|motion| motion.is_finite())
            .unwrap_or_default()
    }
}

/// The shape of a collider with no parent, if it is valid and simple.
#[inline(always)]
fn simple_root(collider: &Collider, transform: &Transform) -> Option<Upright> {
    let (shape, offset) = (collider.shape(), collider.offset());
    if transform.rotation == Quat::IDENTITY && transform.scale.truncate() == Vec2::ONE {
        Upright::translated(shape, offset, transform.translation.truncate())
    } else {
        None
    }
}
