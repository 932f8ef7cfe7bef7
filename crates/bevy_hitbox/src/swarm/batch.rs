//! Up to 64 members in world space, placed and filtered by the kernels that colliders have.

use bevy::math::Isometry2d;
use fearless_simd::{Level, dispatch, prelude::*};
use hitbox_broadphase::Aabb;

use super::HitSwarm;
use crate::bits::{BATCH, first_bits, ones};
use crate::geometry::filter::{Approximation, Verdicts, filter};
use crate::geometry::lanes::LANES;
use crate::geometry::packed::PackedShape;
use crate::geometry::placement::Placement;
use crate::geometry::world_shape::WorldShape;
use crate::linear_quadtree::to_aabb;
use crate::pose::Pose;

pub(crate) struct Batch {
    placement: Placement,
    poses: [Isometry2d; BATCH],
    shapes: [PackedShape; BATCH],
    boxes: [Aabb; BATCH],
    /// Of the members, and of what each is tested against.
    approximations: [[Approximation; BATCH]; 2],
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            placement: Placement::default(),
            poses: [Isometry2d::IDENTITY; BATCH],
            shapes: [PackedShape::NONE; BATCH],
            boxes: [Aabb::default(); BATCH],
            approximations: [[Approximation::NONE; BATCH]; 2],
        }
    }
}

impl Batch {
    /// Puts some `members` of a swarm into the world, and returns those that are valid there.
    pub fn place(&mut self, simd: Level, swarm: &HitSwarm, members: &[u32]) -> u64 {
        let (shape, collider, len) = (swarm.shape(), swarm.collider(), members.len());
        (self.placement).set_shapes(len, collider.shape(), collider.offset());
        for (pose, &member) in self.poses.iter_mut().zip(members) {
            *pose = swarm.pose(member as usize);
        }
        let outputs = (&mut self.shapes[..], &mut self.boxes[..]);
        let placed = (self.placement).place(simd, (&self.poses[..len], false), outputs, |_| {});

        let outline = (collider.shape().outline()).map(|_| (0, &shape.prepared.outline));
        let mut valid = first_bits(len);
        for number in ones(valid & !placed.done) {
            let packed = &mut self.shapes[number];
            let bounds = outline.and_then(|it| self.placement.add_outline(number, packed, it));
            let bounds = bounds.or_else(|| {
                let pose = Pose::from(self.poses[number]);
                let (placed, bounds) = shape.at(pose).ok()?;
                *packed = PackedShape::new(&placed, pose.0.transform_point2(collider.offset()), 0);
                Some(bounds)
            });
            self.boxes[number] = to_aabb(bounds.unwrap_or_default());
            valid ^= u64::from(bounds.is_none()) << number;
        }
        valid
    }

    /// Those of the members come first.
    #[inline(always)]
    pub fn boxes(&self) -> &[Aabb; BATCH] {
        &self.boxes
    }

    #[inline(always)]
    pub fn shape<'a>(&self, swarm: &'a HitSwarm, number: usize) -> Option<WorldShape<'a>> {
        self.shapes[number].unpack(|_| swarm.shape().prepared.get())
    }

    /// Filters each of the `open` members against what `other` gives for its number.
    #[inline(always)]
    pub fn filter(
        &mut self,
        simd: Level,
        swarm: &HitSwarm,
        open: u64,
        other: impl Fn(usize) -> Approximation,
    ) -> Verdicts {
        let [own, theirs] = &mut self.approximations;
        for number in ones(open) {
            own[number] = Approximation::fetch(&self.shapes[number]);
            own[number].complete(|_| swarm.shape().prepared.get());
            theirs[number] = other(number);
        }
        dispatch!(simd, simd => self.filter_vectors(simd, open))
    }

    #[inline(always)]
    fn filter_vectors<S: Simd>(&self, simd: S, open: u64) -> Verdicts {
        let mut all = Verdicts { hits: 0, misses: 0 };
        let [own, theirs] = (self.approximations.each_ref()).map(|side| side.as_chunks().0);
        for (first, (own, theirs)) in (0..BATCH).step_by(LANES).zip(own.iter().zip(theirs)) {
            if open >> first & first_bits(LANES) != 0 {
                let verdicts = filter(simd, own, theirs);
                all.hits |= (verdicts.hits << first) & open;
                all.misses |= (verdicts.misses << first) & open;
            }
        }
        all
    }
}
