//! Which members one shape overlaps, with no pass.

use hitbox_broadphase::InstructionSet;

use super::batch::Batch;
use super::screen::Screen;
use super::shape::MemberShape;
use super::{HitSwarm, MAX_MEMBERS};
use crate::bits::{BATCH, ones};
use crate::geometry::filter::Approximation;
use crate::geometry::overlap::overlaps;
use crate::linear_quadtree::to_aabb;
use crate::pose::Pose;
use crate::shape::collider::Collider;

impl HitSwarm {
    /// The indices of the members that `shape` overlaps at `pose`, lowest first. Reverse them to
    /// [`swap_remove`](Self::swap_remove) as you go: the iterator borrows nothing.
    ///
    /// It tests the members as they are now, whatever the layers, and needs no pass. A member or a
    /// shape that a pass would skip overlaps nothing.
    pub fn overlapping<P: Into<Pose>>(
        &self,
        shape: &Collider,
        pose: P,
    ) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + Clone + use<P> {
        let found = self.find_overlapping(shape, pose.into());
        (found.unwrap_or_default().into_iter()).map(|index| index as usize)
    }

    /// `None` if either shape is invalid.
    fn find_overlapping(&self, shape: &Collider, pose: Pose) -> Option<Vec<u32>> {
        let (simd, prepared) = (
            InstructionSet::Auto.level(),
            MemberShape::new(shape.clone()),
        );
        let (other, bounds) = prepared.at(pose).ok()?;
        let (mut members, all) = (Vec::new(), 0..self.len().min(MAX_MEMBERS));
        let screen = Screen::around(bounds, self.shape.reach.ok()?);
        screen.for_each(simd, self, all, |index, _| members.push(index as u32));

        let (approximation, bounds) = (Approximation::of(other), to_aabb(bounds));
        let (mut batch, mut kept) = (Batch::default(), 0);
        for first in (0..members.len()).step_by(BATCH) {
            let valid = batch.place(
                simd,
                self,
                &members[first..members.len().min(first + BATCH)],
            );
            let near = ones(valid).filter(|&number| batch.boxes()[number].overlaps(&bounds));
            let open = near.fold(0, |bits, number| bits | 1 << number);
            let verdicts = batch.filter(simd, self, open, |_| approximation);
            for number in ones(open & !verdicts.misses) {
                let is_hit = verdicts.hits >> number & 1 == 1
                    || (batch.shape(self, number)).is_some_and(|it| overlaps(&it, &other));
                members[kept] = members[first + number];
                kept += usize::from(is_hit);
            }
        }
        members.truncate(kept);
        Some(members)
    }
}
