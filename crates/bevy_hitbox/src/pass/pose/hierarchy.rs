//! World transforms, worked out from the parents. `GlobalTransform` is stale in fixed schedules,
//! and on the frame of spawning.

use bevy::ecs::{prelude::*, system::SystemParam};
use bevy::math::{Affine2, Affine3A, Quat};
use bevy::transform::components::Transform;

use crate::Pose;
use crate::compat::unfiltered::Unfiltered;

/// How far rounding may tilt the z axis of a rotation that keeps to the plane.
const TILT_ROUNDING: f32 = 1e-6;

/// The world transform of a parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Space {
    /// No z can reach x or y, so none is ever read, not even a NaN.
    Flat(Affine2),
    /// Some parent is turned out of the plane, and a child may turn back into it.
    Tilted(Affine3A),
}

impl Space {
    /// The world pose of a child.
    #[inline]
    pub fn pose(&self, child: &Transform) -> Affine2 {
        match self {
            Self::Flat(parent) => *parent * Pose::from(child).0,
            Self::Tilted(parent) => Pose::from_affine(&(*parent * child.compute_affine())).0,
        }
    }
}

type Node = (Option<&'static Transform>, Option<&'static ChildOf>);

#[derive(SystemParam)]
pub(super) struct Hierarchy<'w, 's> {
    /// Disabling a parent leaves its children where they are.
    nodes: Unfiltered<'w, 's, Node>,
}

impl Hierarchy<'_, '_> {
    /// The space of `parent`'s children, unless its own parents form a loop.
    pub fn space_of(&self, parent: Entity) -> Option<Space> {
        let (mut flat, mut is_tilted) = (Affine2::IDENTITY, false);
        self.climb(parent, |transform| {
            flat = Pose::from(transform).0 * flat;
            is_tilted |= tilts(transform.rotation);
        })?;
        if !is_tilted {
            return Some(Space::Flat(flat));
        }
        let mut tilted = Affine3A::IDENTITY;
        self.climb(parent, |transform| {
            tilted = transform.compute_affine() * tilted
        })?;
        Some(Space::Tilted(tilted))
    }

    /// Visits the transforms from `entity` up to its root, passing over entities that have none.
    fn climb(&self, mut entity: Entity, mut visit: impl FnMut(&Transform)) -> Option<()> {
        // Brent's method: a loop comes back to a landmark that is moved ever more rarely.
        let (mut landmark, mut steps) = (entity, 0_u64);
        while let Ok((transform, child_of)) = self.nodes.get(entity) {
            transform.into_iter().for_each(&mut visit);
            let Some(child_of) = child_of else { break };
            entity = child_of.parent();
            if entity == landmark {
                return None;
            }
            steps += 1;
            if steps.is_power_of_two() {
                landmark = entity;
            }
        }
        Some(())
    }
}

fn tilts(rotation: Quat) -> bool {
    let [x, y, z, w] = rotation.to_array();
    (x * z + w * y).abs() > TILT_ROUNDING || (y * z - w * x).abs() > TILT_ROUNDING
}
