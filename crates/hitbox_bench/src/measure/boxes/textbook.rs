//! The textbook linear quadtree.
//!
//! Each box is filed in the smallest cell that holds it whole, and is tested against the boxes of
//! that cell and of its ancestors. A small box on a major border so rises to the root.

use bevy::prelude::{Rect, Vec2};
use hitbox_broadphase::Aabb;

use super::geometry::overlap;
use crate::pair::Pair;

/// It is told the field, so that an outlier cannot flatten it, and allocates nothing once warm.
pub struct TextbookQuadtree {
    origin: Vec2,
    cells_per_unit: Vec2,
    last_column: f32,
    /// Every box, in depth-first order of the cells.
    filed: Vec<Filed>,
    /// The boxes of the cells from the root to the current one, side by side for a fast scan.
    path_boxes: Vec<Aabb>,
    path: Vec<Filed>,
}

/// A box in a cell. The cell is the range of Morton codes of the deepest cells inside it.
#[derive(Clone, Copy)]
struct Filed {
    first_code: u32,
    last_code: u32,
    index: u32,
}

impl TextbookQuadtree {
    pub const MAX_LEVEL: u32 = 15;

    pub fn new(field: Rect, level: u32) -> Self {
        let columns = (1 << level) as f32;
        Self {
            origin: field.min,
            cells_per_unit: columns / field.size(),
            last_column: columns - 1.0,
            filed: Vec::new(),
            path_boxes: Vec::new(),
            path: Vec::new(),
        }
    }

    pub fn find_pairs(&mut self, boxes: &[Aabb], pairs: &mut Vec<Pair>) {
        self.rebuild(boxes);
        self.path.clear();
        for &filed in &self.filed {
            let is_behind = |above: &mut Filed| above.last_code < filed.first_code;
            while self.path.pop_if(is_behind).is_some() {}
            self.path_boxes.truncate(self.path.len());

            let aabb = boxes[filed.index as usize];
            for (other, above) in self.path_boxes.iter().zip(&self.path) {
                if overlap(&aabb, other) {
                    pairs.push([above.index, filed.index]);
                }
            }
            self.path.push(filed);
            self.path_boxes.push(aabb);
        }
    }

    fn rebuild(&mut self, boxes: &[Aabb]) {
        self.filed.clear();
        for (index, aabb) in (0..).zip(boxes) {
            let (low, high) = (self.morton_code(aabb.min), self.morton_code(aabb.max));
            // The corners share a cell above the highest base-4 digit in which their codes differ.
            let differing_bits = (u32::BITS - (low ^ high).leading_zeros()).next_multiple_of(2);
            let within_cell = (1 << differing_bits) - 1;
            self.filed.push(Filed {
                first_code: low & !within_cell,
                last_code: low | within_cell,
                index,
            });
        }
        // A cell starts where its first child does, but ends later.
        self.filed.sort_unstable_by_key(|filed| {
            u64::from(filed.first_code) << 32 | u64::from(!filed.last_code)
        });
    }

    fn morton_code(&self, point: [f32; 2]) -> u32 {
        let cell = (Vec2::from(point) - self.origin) * self.cells_per_unit;
        let cell = cell.min(Vec2::splat(self.last_column)).as_uvec2();
        spread_bits(cell.x) | spread_bits(cell.y) << 1
    }
}

/// Puts a zero above each of the 16 low bits.
fn spread_bits(mut bits: u32) -> u32 {
    bits = (bits | bits << 8) & 0x00ff_00ff;
    bits = (bits | bits << 4) & 0x0f0f_0f0f;
    bits = (bits | bits << 2) & 0x3333_3333;
    (bits | bits << 1) & 0x5555_5555
}
