//! Which members one shape overlaps, with no pass.

use bevy::math::Rect;
use fearless_simd::{Level, Simd, dispatch};
use hitbox_broadphase::InstructionSet;

use super::HitSwarm;
use super::filter_queue::{FilterBuffers, FilterQueue};
use super::screen::Screen;
use super::shape::MemberShape;
use crate::bits::{BATCH, first_bits, ones};
use crate::geometry::composite::overlap::boxes_overlap;
use crate::geometry::narrow_phase::{Loader, NarrowPhase, Sifted};
use crate::geometry::simd::filter::Approximation;
use crate::geometry::turning::Motion;
use crate::geometry::turning::Operand;
use crate::geometry::world_shape::WorldShape;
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
        let scales = self
            .scales()
            .unwrap_or(&[1.0])
            .iter()
            .filter(|it| it.is_finite());
        let largest = scales.fold(0.0, |most: f32, it| most.max(it.abs()));
        let screen = Screen::around(bounds, self.bounding_radius.ok()? * largest);
        let [near, odd] = dispatch!(simd, simd => self.screened(simd, &screen));
        let mut loader = ShapeLoader {
            swarm: self,
            other: (other, bounds),
            approximation: Some(Approximation::of(other)),
            simd,
            buffers: FilterBuffers::default(),
        };
        let (mut narrow_phase, mut found) = (NarrowPhase::default(), Vec::new());
        for members in [near, odd] {
            for batch in members.chunks(BATCH) {
                found.extend(ones(narrow_phase.hits(&mut loader, batch)).map(|at| batch[at]));
            }
            loader.approximation = None;
        }
        found.sort_unstable();
        Some(found)
    }

    /// The members that pass a screen as near, and those that pass as odd.
    #[inline(always)]
    fn screened<S: Simd>(&self, simd: S, screen: &Screen) -> [Vec<u32>; 2] {
        let (mut lists, len) = (<[Vec<u32>; 2]>::default(), self.numbered_len());
        for first in (0..len).step_by(BATCH) {
            let passed = screen.apply(
                simd,
                (self, self.positions()),
                first..len.min(first + BATCH),
            );
            for (list, lanes) in lists.iter_mut().zip([passed.near, passed.odd]) {
                list.extend(ones(lanes).map(|lane| (first + lane) as u32));
            }
        }
        lists
    }
}

/// Pairs each member with one shape.
struct ShapeLoader<'a> {
    swarm: &'a HitSwarm,
    other: (WorldShape<'a>, Rect),
    /// There is none for members that are too odd for the filter.
    approximation: Option<Approximation>,
    simd: Level,
    buffers: FilterBuffers,
}

impl Loader for ShapeLoader<'_> {
    type Pair = u32;

    fn simd(&self) -> Level {
        self.simd
    }

    fn sift(&mut self, members: &[u32], _: &[u32]) -> Sifted {
        let Some(other) = self.approximation else {
            let doubts = first_bits(members.len());
            return Sifted {
                doubts,
                ..Sifted::default()
            };
        };
        let mut queue = FilterQueue::new(self.simd, self.swarm, &mut self.buffers);
        for (number, &member) in members.iter().enumerate() {
            queue.push(number, member, other);
        }
        queue.finish()
    }

    fn operands(&self, member: u32) -> Option<[Operand<'_>; 2]> {
        let ((shape, bounds), (other, others)) =
            (self.swarm.member(member as usize).ok()?, self.other);
        boxes_overlap(bounds, others).then_some([shape, other].map(|it| (it, Motion::STILL)))
    }

    fn is_swapped(&self, _: u32) -> bool {
        false
    }
}
