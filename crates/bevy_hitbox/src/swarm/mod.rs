//! Many bullets with no entity each. The pass tests them in `pass::swarms`.

mod entity_list;
pub(crate) mod filter_queue;
pub(crate) mod hits;
mod overlapping;
pub(crate) mod screen;
pub(crate) mod shape;
mod stored;

use core::fmt;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::Arc;

use bevy::ecs::{component::Component, reflect::ReflectComponent};
use bevy::math::{Isometry2d, Rect, Rot2, Vec2};
use bevy::reflect::{Reflect, ReflectDeserialize, ReflectSerialize, std_traits::ReflectDefault};
use hitbox_broadphase::Buffer;

use crate::geometry::world_shape::WorldShape;
use crate::shape::collider::Collider;
use crate::shape::error::InvalidShape;
use screen::is_plain_turn;
use shape::MemberShape;

/// Many bullets of one shape, with no entity each. [`SwarmHits`](crate::SwarmHits) tells what they
/// hit, and the [manual](crate::manual::swarms) shows a whole bullet pool.
///
/// A member is a position and a rotation in world space: the entity's `Transform` plays no part.
/// All members have the entity's [`HitLayers`](crate::HitLayers) and
/// [`HitOwner`](crate::HitOwner). Keep their velocities and all else in arrays of your own, in step
/// by index.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// let mut swarm = HitSwarm::new(Collider::capsule(2.0, 12.0));
/// swarm.push(vec2(0.0, 100.0), Rot2::degrees(90.0));
/// for position in swarm.positions_mut() {
///     position.x += 5.0;
/// }
/// assert_eq!(swarm.positions(), [vec2(5.0, 100.0)]);
/// ```
// Opaque, since applying a reflected list to a longer one would leave the extra members in place.
#[derive(Component, Reflect)]
#[reflect(opaque, Component, Clone, Debug, Default, PartialEq)]
#[reflect(Serialize, Deserialize)]
#[type_path = "bevy_hitbox"]
pub struct HitSwarm {
    shape: Arc<MemberShape>,
    /// The shape's. Most passes need no more of it, and so are spared a pointer to follow.
    bounding_radius: Result<f32, InvalidShape>,
    /// As long as `rotations`.
    positions: Vec<Vec2>,
    rotations: Vec<Rot2>,
    /// Whether some rotation may be no [plain turn](is_plain_turn). Until one may, a pass reads only
    /// the rotations of the few members that are near something.
    has_unchecked_rotations: AtomicBool,
}

impl HitSwarm {
    /// An empty swarm, whose members will have the shape and the offset of `collider`.
    #[must_use]
    pub fn new(collider: Collider) -> Self {
        let shape = Arc::new(MemberShape::new(collider));
        Self {
            bounding_radius: shape.bounding_radius,
            shape,
            positions: Vec::new(),
            rotations: Vec::new(),
            has_unchecked_rotations: false.into(),
        }
    }

    /// The shape and the offset of each member.
    #[must_use]
    pub fn collider(&self) -> &Collider {
        &self.shape.collider
    }

    /// Gives all members another shape and offset.
    pub fn set_collider(&mut self, collider: Collider) {
        self.shape = Arc::new(MemberShape::new(collider));
        self.bounding_radius = self.shape.bounding_radius;
    }

    /// How many members there are.
    #[inline]
    #[must_use]
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// How many members have a number, which is 32 bits wide. Any more are left out.
    #[inline]
    pub(crate) fn numbered_len(&self) -> usize {
        u32::try_from(self.len()).unwrap_or(u32::MAX) as usize
    }

    /// Whether there are no members.
    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    /// Adds a member after the last.
    #[inline]
    pub fn push(&mut self, position: Vec2, rotation: Rot2) {
        if self.len() == self.positions.capacity() {
            // Doubling could leave half of a huge swarm's memory unused.
            let more = self.len() / 16 + 16;
            self.positions.reserve_exact(more);
            self.rotations.reserve_exact(more);
        }
        self.positions.push(position);
        self.rotations.push(rotation);
        *self.has_unchecked_rotations.get_mut() |= !is_plain_turn(rotation);
    }

    /// Removes a member and returns its pose. The last member takes its index, as in
    /// [`Vec::swap_remove`]. Past the end, it changes nothing and returns `None`.
    #[inline]
    pub fn swap_remove(&mut self, index: usize) -> Option<(Vec2, Rot2)> {
        self.positions.get(index)?;
        let pose = (
            self.positions.swap_remove(index),
            self.rotations.swap_remove(index),
        );
        if self.len().is_power_of_two() {
            self.truncate(self.len());
        }
        Some(pose)
    }

    /// Removes all members. It keeps the memory for as many new ones.
    pub fn clear(&mut self) {
        self.truncate(self.len());
        self.positions.clear();
        self.rotations.clear();
    }

    /// Keeps the members for which `keep` holds, in their order. It is called once for each, in
    /// order, with the index that the member had before the call.
    pub fn retain(&mut self, mut keep: impl FnMut(usize, Vec2, Rot2) -> bool) {
        let (len, mut kept) = (self.len(), 0);
        let (positions, rotations) = (&mut self.positions[..len], &mut self.rotations[..len]);
        for index in 0..len {
            let (position, rotation) = (positions[index], rotations[index]);
            (positions[kept], rotations[kept]) = (position, rotation);
            kept += usize::from(keep(index, position, rotation));
        }
        self.truncate(kept);
    }

    /// Gives back the memory of a spike, too.
    fn truncate(&mut self, len: usize) {
        self.positions.fit(len);
        self.rotations.fit(len);
    }

    /// Where each member is, in world space.
    #[inline]
    #[must_use]
    pub fn positions(&self) -> &[Vec2] {
        &self.positions
    }

    /// The [`positions`](Self::positions), to move the members.
    #[inline]
    pub fn positions_mut(&mut self) -> &mut [Vec2] {
        &mut self.positions
    }

    /// How each member is turned, in world space.
    #[inline]
    #[must_use]
    pub fn rotations(&self) -> &[Rot2] {
        &self.rotations
    }

    /// The positions and the rotations, to move and turn the members.
    ///
    /// The next pass then reads every rotation, so prefer [`positions_mut`](Self::positions_mut) if
    /// nothing turns.
    #[inline]
    pub fn poses_mut(&mut self) -> (&mut [Vec2], &mut [Rot2]) {
        *self.has_unchecked_rotations.get_mut() = true;
        (&mut self.positions, &mut self.rotations)
    }

    #[inline(always)]
    pub(crate) fn shape(&self) -> &MemberShape {
        &self.shape
    }

    #[inline(always)]
    pub(crate) fn bounding_radius(&self) -> Result<f32, InvalidShape> {
        self.bounding_radius
    }

    #[inline(always)]
    pub(crate) fn pose(&self, index: usize) -> Isometry2d {
        Isometry2d::new(self.positions[index], self.rotations[index])
    }

    /// A member in world space, and its box.
    #[inline]
    pub(crate) fn member(&self, index: usize) -> Result<(WorldShape<'_>, Rect), InvalidShape> {
        self.shape.at(self.pose(index).into())
    }

    /// Notes that each rotation has been found to be a [plain turn](is_plain_turn).
    pub(crate) fn mark_rotations_checked(&self) {
        self.has_unchecked_rotations.store(false, Relaxed);
    }

    #[inline]
    pub(crate) fn has_unchecked_rotations(&self) -> bool {
        self.has_unchecked_rotations.load(Relaxed)
    }
}

impl Default for HitSwarm {
    fn default() -> Self {
        Self::new(Collider::default())
    }
}

impl Clone for HitSwarm {
    fn clone(&self) -> Self {
        Self {
            shape: Arc::clone(&self.shape),
            bounding_radius: self.bounding_radius,
            positions: self.positions.clone(),
            rotations: self.rotations.clone(),
            has_unchecked_rotations: self.has_unchecked_rotations().into(),
        }
    }

    /// Reuses the memory, as a rollback that saves every tick would want.
    fn clone_from(&mut self, source: &Self) {
        self.shape.clone_from(&source.shape);
        self.bounding_radius = source.bounding_radius;
        self.positions.clone_from(&source.positions);
        self.rotations.clone_from(&source.rotations);
        self.has_unchecked_rotations = source.has_unchecked_rotations().into();
    }
}

impl PartialEq for HitSwarm {
    fn eq(&self, other: &Self) -> bool {
        self.collider() == other.collider()
            && self.positions == other.positions
            && self.rotations == other.rotations
    }
}

impl fmt::Debug for HitSwarm {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("HitSwarm")
            .field("collider", self.collider())
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}
