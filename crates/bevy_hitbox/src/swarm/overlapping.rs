//! Which members one shape overlaps, with no pass.

use fearless_simd::{Simd, dispatch};
use hitbox_broadphase::InstructionSet;

use super::HitSwarm;
use super::filter_queue::{FilterBuffers, FilterQueue, Outcome};
use super::screen::Screen;
use super::shape::MemberShape;
use crate::bits::{BATCH, ones};
use crate::geometry::composite::overlap::overlaps;
use crate::geometry::simd::filter::Approximation;
use crate::pose::Pose;
use crate::shape::collider::Collider;
use crate::space::to_aabb;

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
        let screen = Screen::around(bounds, self.bounding_radius.ok()?);
        let [mut near, odd] = dispatch!(simd, simd => self.screened(simd, &screen));
        let is_hit = |member: u32| {
            let is_hit =
                |(shape, own)| to_aabb(own).overlaps(&to_aabb(bounds)) && overlaps(&shape, &other);
            self.member(member as usize).is_ok_and(is_hit)
        };

        let approximation = Approximation::of(other);
        let (mut buffers, mut kept) = (FilterBuffers::default(), 0);
        for first in (0..near.len()).step_by(BATCH) {
            let mut queue = FilterQueue::new(simd, self, &mut buffers);
            for (number, &member) in (0..BATCH).zip(&near[first..]) {
                queue.push(number, member, approximation);
            }
            let Outcome { hits, doubts } = queue.finish();
            for number in ones(hits | doubts) {
                near[kept] = near[first + number];
                kept += usize::from(hits >> number & 1 == 1 || is_hit(near[kept]));
            }
        }
        near.truncate(kept);
        near.extend(odd.into_iter().filter(|&member| is_hit(member)));
        near.sort_unstable();
        Some(near)
    }

    /// The members that pass a screen as near, and those that pass as odd.
    #[inline(always)]
    fn screened<S: Simd>(&self, simd: S, screen: &Screen) -> [Vec<u32>; 2] {
        let (mut lists, len) = (<[Vec<u32>; 2]>::default(), self.numbered_len());
        for first in (0..len).step_by(BATCH) {
            let passed = screen.apply(simd, self, first..len.min(first + BATCH));
            for (list, lanes) in lists.iter_mut().zip([passed.near, passed.odd]) {
                list.extend(ones(lanes).map(|lane| (first + lane) as u32));
            }
        }
        lists
    }
}
