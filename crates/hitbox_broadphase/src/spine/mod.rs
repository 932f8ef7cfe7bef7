//! Long, slanted shapes, whose one box is mostly empty.

pub(crate) mod band;
pub(crate) mod table;

use crate::aabb::Aabb;

/// Says that the shape in a slot lies wholly within a box as that moves along a line.
///
/// The slot's box then pairs only with boxes that the spine touches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spine {
    /// The slot of the shape. It has one spine at most.
    pub slot: u32,
    /// The box at one end.
    pub start: Aabb,
    /// How far it moves to the other end.
    pub travel: [f32; 2],
}

/// The most pieces that a spine counts as.
const MAX_PIECES: f32 = 64.0;

impl Spine {
    /// The longer side of the box around its line.
    #[inline]
    pub(crate) fn length(&self) -> f32 {
        let [x, y] = self.travel.map(f32::abs);
        if x > y { x } else { y }
    }

    /// Were it cut into equal pieces, each at least twice as long as it is wide, how many beyond
    /// the first would have a box that overlaps `other`.
    pub(crate) fn extra_pieces(&self, other: &Aabb) -> usize {
        let [x, y] = self.travel;
        let fitting = (x * x + y * y).sqrt() / (2.0 * self.start.extent());
        let pieces = f32::from(fitting.min(MAX_PIECES) as u8);
        // The shares of the way after which the moving box has reached `other` on both axes, and
        // has left it on one. A piece's box overlaps if it ends after that and starts before this.
        let (mut enter, mut leave) = (0.0_f32, 1.0_f32);
        for axis in 0..2 {
            let near = (other.min[axis] - self.start.max[axis]) / self.travel[axis];
            let far = (other.max[axis] - self.start.min[axis]) / self.travel[axis];
            (enter, leave) = (enter.max(near.min(far)), leave.min(near.max(far)));
        }
        let [first, last] = [enter * pieces, (leave * pieces).next_down()].map(|at| at as u8);
        last.saturating_sub(first).into()
    }
}
