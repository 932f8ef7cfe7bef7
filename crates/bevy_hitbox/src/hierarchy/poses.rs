//! World transforms, worked out from the parents. `GlobalTransform` is stale in fixed schedules,
//! and on the frame of spawning.

use bevy::ecs::{entity::EntityHashMap, prelude::*};
use bevy::math::{Affine2, Affine3A, Quat};
use bevy::transform::components::Transform;
use hitbox_broadphase::Buffer;

use crate::compat::unfiltered::Unfiltered;
use crate::pose::Pose;

/// How far rounding may tilt the z axis of a rotation that keeps to the plane.
const TILT_ROUNDING: f32 = 1e-6;

/// Disabling a parent leaves its children where they are.
pub(crate) type Hierarchy<'w, 's> =
    Unfiltered<'w, 's, (Option<&'static Transform>, Option<&'static ChildOf>)>;

/// The world transform of a parent.
#[derive(Clone, Copy)]
enum Space {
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
    spaces: EntityHashMap<Space>,
    tilted: Vec<Affine3A>,
    /// From a parent up to the first ancestor that is known.
    climbed: Vec<(Entity, Option<Transform>)>,
}

impl ParentPoses {
    pub fn clear(&mut self) {
        let roomy = 4 * self.spaces.len() + 64;
        self.spaces.clear();
        self.spaces.shrink_to(roomy);
        self.tilted.reuse();
        self.climbed.fit(0);
    }

    /// The columns of a parent's pose. They are NaN if only [`pose`](Self::pose) can tell.
    #[inline(always)]
    pub fn flat_pose(&mut self, hierarchy: &Hierarchy, parent: Entity) -> [f32; 6] {
        match self.space(hierarchy, parent) {
            Space::Flat(space) => space,
            Space::Tilted(_) | Space::Loop => [f32::NAN; 6],
        }
    }

    /// The world pose of a child, unless its parents form a loop.
    pub fn pose(
        &mut self,
        hierarchy: &Hierarchy,
        parent: Entity,
        child: &Transform,
    ) -> Option<Affine2> {
        match self.space(hierarchy, parent) {
            Space::Flat(space) => Some(Affine2::from_cols_array(&space) * Pose::from(child).0),
            Space::Tilted(number) => {
                Some(Pose::from_affine(&(self.tilted[number as usize] * child.compute_affine())).0)
            }
            Space::Loop => None,
        }
    }

    /// Whether `parent` is known to be where it was in an `earlier` pass.
    pub fn is_as_in(&mut self, earlier: &Self, hierarchy: &Hierarchy, parent: Entity) -> bool {
        match (self.space(hierarchy, parent), earlier.spaces.get(&parent)) {
            (Space::Flat(now), Some(Space::Flat(before))) => {
                now.map(f32::to_bits) == before.map(f32::to_bits)
            }
            (Space::Tilted(now), Some(&Space::Tilted(before))) => {
                self.tilted[now as usize] == earlier.tilted[before as usize]
            }
            (Space::Loop, Some(Space::Loop)) => true,
            _ => false,
        }
    }

    #[inline(always)]
    fn space(&mut self, hierarchy: &Hierarchy, parent: Entity) -> Space {
        match self.spaces.get(&parent) {
            Some(&space) => space,
            None => self.find_space(hierarchy, parent),
        }
    }

    #[inline(never)]
    fn find_space(&mut self, hierarchy: &Hierarchy, parent: Entity) -> Space {
        let mut space = self.climb(hierarchy, parent);
        while let Some((entity, transform)) = self.climbed.pop() {
            space = match (space, transform) {
                (Space::Loop, _) | (_, None) => space,
                (Space::Flat(above), Some(own)) if !tilts(own.rotation) => {
                    let pose = Affine2::from_cols_array(&above) * Pose::from(&own).0;
                    Space::Flat(pose.to_cols_array())
                }
                (Space::Flat(_), Some(_)) => self.add_tilted(whole_transform(hierarchy, entity)),
                (Space::Tilted(above), Some(own)) => {
                    self.add_tilted(self.tilted[above as usize] * own.compute_affine())
                }
            };
            self.spaces.insert(entity, space);
        }
        space
    }

    /// Lists `entity` and its ancestors as far as they are unknown, and returns the space above.
    fn climb(&mut self, hierarchy: &Hierarchy, mut entity: Entity) -> Space {
        // Brent's method: a loop comes back to a landmark that is moved ever more rarely.
        let mut landmark = entity;
        while let Ok((transform, child_of)) = hierarchy.get(entity) {
            self.climbed.push((entity, transform.copied()));
            let Some(child_of) = child_of else { break };
            entity = child_of.parent();
            if let Some(&space) = self.spaces.get(&entity) {
                return space;
            } else if entity == landmark {
                return Space::Loop;
            } else if self.climbed.len().is_power_of_two() {
                landmark = entity;
            }
        }
        Space::Flat(Affine2::IDENTITY.to_cols_array())
    }

    fn add_tilted(&mut self, transform: Affine3A) -> Space {
        self.tilted.push(transform);
        Space::Tilted(self.tilted.len() as u32 - 1)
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
