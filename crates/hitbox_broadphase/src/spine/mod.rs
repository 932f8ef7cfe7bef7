//! Long, slanted shapes, whose one box is mostly empty.

pub(crate) mod band;
pub(crate) mod table;
pub(crate) mod wide;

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

impl Spine {
    /// The longer side of the box around its line.
    #[inline]
    pub(crate) fn length(&self) -> f32 {
        let [x, y] = self.travel.map(f32::abs);
        if x > y { x } else { y }
    }
}
