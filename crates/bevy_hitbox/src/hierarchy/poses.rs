//! World transforms, worked out from the parents. `GlobalTransform` is stale in fixed schedules,
//! and on the frame of spawning.

use bevy::ecs::prelude::*;
use bevy::math::{Affine2, Affine3A, Quat};
use bevy::transform::components::Transform;
use hitbox_broadphase::Buffer;

use super::memo::Memo;
use crate::compat::unfiltered::Unfiltered;
use crate::pose::Pose;

/// How far rounding may tilt the z axis of a rotation that keeps to the plane.
const TILT_ROUNDING: f32 = 1e-6;

/// Disabling a parent leaves its children where they are.
pub(crate) type Hierarchy<'w, 's> =
    Unfiltered<'w, 's, (Option<&'static Transform>, Option<&'static ChildOf>)>;

/// The world transform of a parent.
#[derive(Clone, Copy)]
enum WorldPose {
    /// The columns of an [`Affine2`]. No z can reach x or y, so none is read, not even a NaN.
    Flat([f32; 6]),
    /// Some parent is turned out of the plane, and a child may turn back into it. This numbers
    /// the whole transform, which is too large to keep for all.
    Tilted(u32),
    Loop,
}

/// The parents that one thread has met in this pass, so that it poses each once.
#[derive(Default)]
pub(crate) struct ParentPoses {
    memo: Memo<WorldPose, Option<Transform>>,
    tilted: Vec<Affine3A>,
}

impl ParentPoses {
    pub fn clear(&mut self) {
        self.memo.clear();
        self.tilted.reuse();
    }

    /// The columns of a parent's pose. They are NaN if only [`pose`](Self::pose) can tell.
    #[inline(always)]
    pub fn flat_pose(&mut self, hierarchy: &Hierarchy, parent: Entity) -> [f32; 6] {
        match self.world_pose(hierarchy, parent) {
            WorldPose::Flat(columns) => columns,
            WorldPose::Tilted(_) | WorldPose::Loop => [f32::NAN; 6],
        }
    }

    /// The world pose of a child, unless its parents form a loop.
    pub fn pose(
        &mut self,
        hierarchy: &Hierarchy,
        parent: Entity,
        child: &Transform,
    ) -> Option<Affine2> {
        match self.world_pose(hierarchy, parent) {
            WorldPose::Flat(columns) => {
                Some(Affine2::from_cols_array(&columns) * Pose::from(child).0)
            }
            WorldPose::Tilted(number) => {
                Some(Pose::from_affine(&(self.tilted[number as usize] * child.compute_affine())).0)
            }
            WorldPose::Loop => None,
        }
    }

    /// Whether `parent` is known to be where it was in an `earlier` pass.
    pub fn is_as_in(&mut self, earlier: &Self, hierarchy: &Hierarchy, parent: Entity) -> bool {
        match (
            self.world_pose(hierarchy, parent),
            earlier.memo.known(parent),
        ) {
            (WorldPose::Flat(now), Some(WorldPose::Flat(before))) => {
                now.map(f32::to_bits) == before.map(f32::to_bits)
            }
            (WorldPose::Tilted(now), Some(WorldPose::Tilted(before))) => {
                self.tilted[now as usize] == earlier.tilted[before as usize]
            }
            (WorldPose::Loop, Some(WorldPose::Loop)) => true,
            _ => false,
        }
    }

    #[inline(always)]
    fn world_pose(&mut self, hierarchy: &Hierarchy, parent: Entity) -> WorldPose {
        (self.memo.known(parent)).unwrap_or_else(|| self.work_out(hierarchy, parent))
    }

    fn work_out(&mut self, hierarchy: &Hierarchy, parent: Entity) -> WorldPose {
        let read = |entity| {
            let (transform, child_of) = hierarchy.get(entity).ok()?;
            Some((transform.copied(), child_of.map(ChildOf::parent)))
        };
        let descend = |above, entity, own: Option<Transform>| {
            let tilted = match (above, own) {
                (WorldPose::Loop, _) | (_, None) => return above,
                (WorldPose::Flat(above), Some(own)) if !tilts(own.rotation) => {
                    let pose = Affine2::from_cols_array(&above) * Pose::from(&own).0;
                    return WorldPose::Flat(pose.to_cols_array());
                }
                (WorldPose::Flat(_), Some(_)) => whole_transform(hierarchy, entity),
                (WorldPose::Tilted(above), Some(own)) => {
                    self.tilted[above as usize] * own.compute_affine()
                }
            };
            self.tilted.push(tilted);
            WorldPose::Tilted(self.tilted.len() as u32 - 1)
        };
        let root = WorldPose::Flat(Affine2::IDENTITY.to_cols_array());
        (self.memo).work_out(parent, read, [root, WorldPose::Loop], descend)
    }
}

/// The world transform, z included, of an entity whose parents form no loop.
fn whole_transform(hierarchy: &Hierarchy, entity: Entity) -> Affine3A {
    let node = |entity| hierarchy.get(entity).ok();
    let ancestry = core::iter::successors(node(entity), |&(_, above)| node(above?.parent()));
    let transforms = ancestry.filter_map(|(transform, _)| transform);
    transforms.fold(Affine3A::IDENTITY, |below, own| {
        own.compute_affine() * below
    })
}

fn tilts(rotation: Quat) -> bool {
    let [x, y, z, w] = rotation.to_array();
    (x * z + w * y).abs() > TILT_ROUNDING || (y * z - w * x).abs() > TILT_ROUNDING
}
