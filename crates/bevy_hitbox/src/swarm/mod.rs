//! Many bullets with no entity each. The pass tests them in `pass::swarms`.

mod entity_list;
mod extras;
pub(crate) mod filter_queue;
pub(crate) mod hits;
mod indices;
pub(crate) mod member_targets;
mod overlapping;
pub(crate) mod screen;
pub(crate) mod shape;
mod stored;
mod strike_log;
pub(crate) mod sweeps;

use core::fmt;
use std::sync::Arc;

use bevy::ecs::entity::{EntityMapper, MapEntities};
use bevy::ecs::{component::Component, reflect::ReflectComponent};
use bevy::math::{Isometry2d, Rect, Rot2, Vec2};
use bevy::reflect::{Reflect, ReflectDeserialize, ReflectSerialize, std_traits::ReflectDefault};
use hitbox_broadphase::{Buffer, Lazy};

use crate::geometry::frame::Frame;
use crate::geometry::simd::circles::Circle;
use crate::geometry::world_shape::WorldShape;
use crate::member_id::MemberId;
use crate::pose::Pose;
use crate::shape::ColliderShape;
use crate::shape::collider::Collider;
use crate::shape::error::InvalidShape;
use extras::{Extras, Tracking, push};
use indices::Indices;
use member_targets::MemberTargets;
use shape::{MemberShape, is_plain_turn};

/// Many bullets of one shape, with no entity each. [`SwarmHits`](crate::SwarmHits) tells what they
/// hit, and the [manual](crate::manual::swarms) shows a whole bullet pool.
///
/// A member is a position, a rotation and a scale in world space: the entity's `Transform` plays no part.
/// All members have the entity's [`HitLayers`](crate::HitLayers), [`HitOwner`](crate::HitOwner) and
/// [`HitSpace`](crate::HitSpace), and its [`Swept`](crate::Swept) and [`HitOnce`](crate::HitOnce) hold
/// for each. Keep their velocities and all else in arrays of your own, in step by index.
///
/// A member whose pose or scale is not finite, or that reaches past 10¹², is skipped with a warning and
/// counted in [`CollisionStats::skipped`](crate::CollisionStats::skipped). If the shape is invalid, all
/// are. A rotation that is not of unit length scales the shape too, as it does in an `Isometry2d`.
///
/// A scene stores the shape and every member with its id and scale, with or without the `serialize`
/// feature. A swarm for each emitter is fine: small swarms share their common work.
///
/// | what | bytes, besides spare capacity |
/// | --- | --- |
/// | a member | 22 |
/// | with scales, once one is set | 4 more, or 12 if a few are over twice the usual |
/// | with `Swept`; with `Swept::turning` | 24 more; 40 more |
/// | with `HitOnce` | 72 more, 16 for each collider that it overlaps, and 16 to 64 for each target that it has hit |
/// | once [`index_of`](Self::index_of) is called | 6 to 12 more |
/// | a hit; with impacts | 28; 84 |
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
#[component(map_entities)]
#[reflect(opaque, Component, Clone, Debug, Default, PartialEq)]
#[reflect(Serialize, Deserialize)]
#[type_path = "bevy_hitbox"]
pub struct HitSwarm {
    shape: Arc<MemberShape>,
    /// The shape's. Most passes need no more of it, and so are spared a pointer to follow.
    bounding_radius: Result<f32, InvalidShape>,
    /// As long as `rotations` and `ids`.
    positions: Vec<Vec2>,
    rotations: Vec<Rot2>,
    ids: Vec<MemberId>,
    next_id: MemberId,
    indices: Lazy<Indices>,
    extras: Extras,
    tracking: Tracking,
    /// Whether some rotation may be no [plain turn](is_plain_turn). Until one may, a pass reads only
    /// the rotations of the few members that are near something.
    has_unchecked_rotations: bool,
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
            ids: Vec::new(),
            next_id: MemberId::default(),
            indices: Lazy::default(),
            extras: Extras::default(),
            tracking: Tracking::default(),
            has_unchecked_rotations: false,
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

    /// Adds a member after the last, so its id is the last of the [`ids`](Self::ids). If the swarm is
    /// [`Swept`](crate::Swept), it sweeps from here.
    #[inline]
    pub fn push(&mut self, position: Vec2, rotation: Rot2) {
        push(&mut self.positions, position);
        push(&mut self.rotations, rotation);
        push(&mut self.ids, self.next_id);
        self.extras.push(position, rotation);
        self.next_id = self.next_id.next();
        self.has_unchecked_rotations |= !is_plain_turn(rotation);
        if let Some(indices) = self.indices.get_mut() {
            indices.add(&self.ids, self.ids.len() - 1);
        }
    }

    /// Removes a member and returns its pose. The last member takes its index, as in
    /// [`Vec::swap_remove`]. Past the end, it changes nothing and returns `None`.
    #[inline]
    pub fn swap_remove(&mut self, index: usize) -> Option<(Vec2, Rot2)> {
        self.positions.get(index)?;
        if let Some(indices) = self.indices.get_mut() {
            indices.swap_remove(&self.ids, index);
        }
        let pose = (
            self.positions.swap_remove(index),
            self.rotations.swap_remove(index),
        );
        self.ids.swap_remove(index);
        self.extras.swap_remove(index);
        if self.len().is_power_of_two() {
            self.truncate(self.len());
        }
        Some(pose)
    }

    /// The same for the member that has this `id`. If it is gone, this returns `None`.
    #[inline]
    pub fn remove(&mut self, id: MemberId) -> Option<(Vec2, Rot2)> {
        self.swap_remove(self.index_of(id)?)
    }

    /// Removes all members. It keeps the memory for as many new ones.
    pub fn clear(&mut self) {
        self.truncate(self.len());
        self.positions.clear();
        self.rotations.clear();
        self.ids.clear();
        self.extras.clear();
        self.indices.invalidate();
    }

    /// Keeps the members for which `keep` holds, in their order. It is called once for each, in
    /// order, with the index that the member had before the call.
    ///
    /// It moves every member. If few leave in a frame, [`swap_remove`](Self::swap_remove) is cheaper.
    pub fn retain(&mut self, mut keep: impl FnMut(usize, Vec2, Rot2) -> bool) {
        let (len, has_extras, mut kept) = (self.len(), !self.extras.is_empty(), 0);
        let (positions, rotations) = (&mut self.positions[..len], &mut self.rotations[..len]);
        let ids = &mut self.ids[..len];
        for index in 0..len {
            let (position, rotation) = (positions[index], rotations[index]);
            (positions[kept], rotations[kept], ids[kept]) = (position, rotation, ids[index]);
            if has_extras {
                self.extras.swap(kept, index);
            }
            kept += usize::from(keep(index, position, rotation));
        }
        if kept < len {
            self.indices.invalidate();
        }
        self.truncate(kept);
    }

    /// Gives back the memory of a spike, too.
    fn truncate(&mut self, len: usize) {
        let capacity = self.ids.capacity();
        self.positions.fit(len);
        self.rotations.fit(len);
        self.ids.fit(len);
        self.extras.fit(len);
        if self.ids.capacity() < capacity {
            self.indices = Lazy::default();
        }
    }

    /// The id of each member.
    #[inline]
    #[must_use]
    pub fn ids(&self) -> &[MemberId] {
        &self.ids
    }

    /// Where a member now is in the swarm, or `None` once it is gone.
    ///
    /// The first call makes a table of all members, and so does the first after a
    /// [`retain`](Self::retain) that removed any. The others take constant time.
    #[inline]
    #[must_use]
    pub fn index_of(&self, id: MemberId) -> Option<usize> {
        let indices = self
            .indices
            .get_or_build(|it| it.rebuild(&self.ids[..self.numbered_len()]));
        indices.find(&self.ids, id)
    }

    /// How many times as large as the [`collider`](Self::collider) a member is, offset and all. It is 1
    /// unless it was set, and `None` past the end.
    #[inline]
    #[must_use]
    pub fn scale(&self, index: usize) -> Option<f32> {
        self.scales()
            .map_or((index < self.len()).then_some(1.0), |it| {
                it.get(index).copied()
            })
    }

    /// Sets a member's [`scale`](Self::scale). Past the end, it does nothing.
    #[inline]
    pub fn set_scale(&mut self, index: usize, scale: f32) {
        if self.scale(index).is_some_and(|old| old != scale) {
            let len = self.len();
            self.extras.scales.get_or_insert_with(|| vec![1.0; len])[index] = scale;
        }
    }

    /// The [`scale`](Self::scale) of each member. Until one is set there are none, and they take no memory.
    #[inline]
    #[must_use]
    pub fn scales(&self) -> Option<&[f32]> {
        self.extras.scales.as_deref()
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
        self.note_starts();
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
        self.note_starts();
        self.has_unchecked_rotations = true;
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
    pub(crate) fn pose(&self, index: usize) -> Pose {
        let mut pose = Pose::from(Isometry2d::new(
            self.positions[index],
            self.rotations[index],
        ));
        if let Some(scales) = self.scales() {
            pose.0.matrix2 *= scales[index];
        }
        pose
    }

    /// A member in world space, and its box.
    #[inline]
    pub(crate) fn member(&self, index: usize) -> Result<(WorldShape<'_>, Rect), InvalidShape> {
        self.shape.at(self.pose(index))
    }

    /// A valid member, if it is a circle.
    #[inline(always)]
    pub(crate) fn circle(&self, index: usize, travel: Vec2) -> Option<Circle> {
        let &ColliderShape::Circle { radius } = self.collider().shape() else {
            return None;
        };
        // Most only turn about their centers, and need no matrix.
        let only_turns = Frame::clearly_only_turns(self.rotations[index]);
        if only_turns
            & (radius > 0.0)
            & (self.collider().offset() == Vec2::ZERO)
            & self.scales().is_none()
        {
            let center = self.positions[index];
            return Some(Circle {
                center,
                radius,
                travel,
            });
        }
        Circle::posed(
            radius,
            self.collider().offset(),
            &self.pose(index).0,
            travel,
        )
    }

    /// Notes that each rotation has been found to be a [plain turn](is_plain_turn).
    pub(crate) fn mark_rotations_checked(&mut self) {
        self.has_unchecked_rotations = false;
    }

    #[inline]
    pub(crate) fn has_unchecked_rotations(&self) -> bool {
        self.has_unchecked_rotations
    }

    /// What each member has hit once.
    pub(crate) fn targets_mut(&mut self) -> &mut MemberTargets {
        let len = self.len();
        self.extras
            .targets
            .get_or_insert_with(|| MemberTargets::new(len))
    }

    #[inline]
    pub(crate) fn forget_targets(&mut self) {
        self.extras.targets = None;
    }
}

impl MapEntities for HitSwarm {
    /// Maps what its members have [hit once](crate::HitOnce).
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        (self.extras.targets.iter_mut()).for_each(|targets| targets.map_entities(mapper));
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
            positions: self.positions.clone(),
            rotations: self.rotations.clone(),
            ids: self.ids.clone(),
            indices: Lazy::default(),
            extras: self.extras.clone(),
            ..*self
        }
    }

    /// Reuses the memory, as a rollback that saves every tick would want.
    fn clone_from(&mut self, source: &Self) {
        self.shape.clone_from(&source.shape);
        self.bounding_radius = source.bounding_radius;
        self.positions.clone_from(&source.positions);
        self.rotations.clone_from(&source.rotations);
        self.ids.clone_from(&source.ids);
        self.indices.invalidate();
        self.extras.clone_from(&source.extras);
        (self.next_id, self.tracking) = (source.next_id, source.tracking);
        self.has_unchecked_rotations = source.has_unchecked_rotations;
    }
}

impl PartialEq for HitSwarm {
    /// Compares shapes and poses, whatever the ids.
    fn eq(&self, other: &Self) -> bool {
        self.collider() == other.collider()
            && self.positions == other.positions
            && self.rotations == other.rotations
            && (0..self.len()).all(|index| self.scale(index) == other.scale(index))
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
