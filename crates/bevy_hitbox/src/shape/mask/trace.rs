//! Follows the borders between solid and empty pixels. Here y points down, as in an image.

use bevy::math::{IVec2, UVec2};

use crate::shape::error::ShapeError;
use crate::shape::limits::MAX_PARTS;

/// Solid pixels that share an edge or a corner. Each ring is a list of its corners.
pub(super) struct Island {
    pub outline: Vec<IVec2>,
    pub holes: Vec<Vec<IVec2>>,
}

const UNTRACED: u32 = u32::MAX;

/// The pixels, with an empty one more on every side.
struct Mask {
    stride: usize,
    is_solid: Vec<bool>,
    /// The island whose border runs along each pixel's left edge.
    islands: Vec<u32>,
}

/// Finds the islands in one scan. It meets an outline first on entering solid, and a hole on leaving it.
pub(super) fn trace(size: UVec2, solid: impl Fn(UVec2) -> bool) -> Result<Vec<Island>, ShapeError> {
    let (mut mask, mut islands) = (Mask::new(size, solid), Vec::<Island>::new());
    let mut entered = UNTRACED;
    for y in 0..size.y as i32 {
        for x in 0..=size.x as i32 {
            let pixel = IVec2::new(x, y);
            let index = mask.index(pixel);
            let is_traced = mask.islands[index] != UNTRACED;
            match [mask.is_solid[index - 1], mask.is_solid[index]] {
                [false, true] if is_traced => entered = mask.islands[index],
                [false, true] if islands.len() == MAX_PARTS => {
                    return Err(ShapeError::TooManyIslands);
                }
                [false, true] => {
                    entered = islands.len() as u32;
                    islands.push(Island {
                        outline: mask.follow(pixel + IVec2::Y, IVec2::NEG_Y, entered),
                        holes: Vec::new(),
                    });
                }
                [true, false] if !is_traced => {
                    let hole = mask.follow(pixel, IVec2::Y, entered);
                    islands[entered as usize].holes.push(hole);
                }
                _ => {}
            }
        }
    }
    Ok(islands)
}

impl Mask {
    fn new(size: UVec2, solid: impl Fn(UVec2) -> bool) -> Self {
        let stride = size.x as usize + 2;
        let len = stride * (size.y as usize + 2);
        let mut is_solid = vec![false; len];
        for (y, row) in (0..size.y).zip(is_solid.chunks_mut(stride).skip(1)) {
            for (x, pixel) in (0..size.x).zip(&mut row[1..]) {
                *pixel = solid(UVec2::new(x, y));
            }
        }
        Self {
            stride,
            is_solid,
            islands: vec![UNTRACED; len],
        }
    }

    fn index(&self, pixel: IVec2) -> usize {
        (pixel.y + 1) as usize * self.stride + (pixel.x + 1) as usize
    }

    /// Walks once round a border, with solid on its right, and marks it as the `island`'s.
    fn follow(&mut self, start: IVec2, first_heading: IVec2, island: u32) -> Vec<IVec2> {
        let (mut corner, mut heading, mut ring) = (start, first_heading, Vec::new());
        loop {
            if heading.x == 0 {
                let edge = self.index(corner.min(corner + heading));
                self.islands[edge] = island;
            }
            corner += heading;
            let right = heading.perp();
            let is_solid_ahead =
                |side: IVec2| self.is_solid[self.index(corner + (heading + side - 1) / 2)];
            let next = match [is_solid_ahead(-right), is_solid_ahead(right)] {
                [true, _] => -right,
                [false, true] => heading,
                [false, false] => right,
            };
            if next != heading {
                ring.push(corner);
            }
            heading = next;
            if (corner, heading) == (start, first_heading) {
                return ring;
            }
        }
    }
}
