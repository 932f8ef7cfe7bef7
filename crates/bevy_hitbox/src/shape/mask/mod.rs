//! A collider from the solid pixels of an image.

mod simplify;
mod trace;

use bevy::math::{IVec2, Isometry2d, UVec2, Vec2};

use super::collider::Collider;
use super::error::ShapeError;
use super::limits::{MAX_PIXELS, MAX_SIDE};
use simplify::simplify;
use trace::{Island, trace};

/// No corner of a pixel's outline can be cut by less.
const LEAST_TOLERANCE: f32 = 0.5;

impl Collider {
    /// The area of the pixels that are `solid`, with its islands and holes.
    ///
    /// Pixels are 1 × 1, row 0 is on top, and the image is centered on the entity, as a sprite is.
    /// `solid` is called once for each. The border strays from the pixels' by at most `tolerance`, so 0 is
    /// exact, and 1 turns stairs into slopes. No island or hole is left out, however small.
    ///
    /// Pixels that touch at a corner are one island. One island gives a [`polygon`](Self::polygon),
    /// several a [`compound`](Self::compound), and none an [`empty`](Self::empty) collider.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hitbox::prelude::*;
    /// let rows = [b"###", b"#.#", b"##."];
    /// let ring = Collider::from_mask(uvec2(3, 3), |at| rows[at.y as usize][at.x as usize] == b'#', 0.0)?;
    ///
    /// let covers = |x, y| ring.overlaps(Vec2::ZERO, &Collider::point(), vec2(x, y));
    /// assert!(covers(1.0, 1.0) && !covers(0.0, 0.0) && !covers(1.0, -1.0));
    /// # Ok::<(), ShapeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `tolerance` is negative or NaN, or there are more than 2²⁶ pixels, 2²⁰ on a side, or 2¹⁸ islands.
    pub fn from_mask(
        size: UVec2,
        solid: impl Fn(UVec2) -> bool,
        tolerance: f32,
    ) -> Result<Self, ShapeError> {
        if tolerance.is_nan() || tolerance < 0.0 {
            return Err(ShapeError::InvalidTolerance);
        } else if size.as_u64vec2().element_product() > MAX_PIXELS || size.max_element() > MAX_SIDE
        {
            return Err(ShapeError::TooManyPixels);
        }
        let tolerance = tolerance.min(size.max_element() as f32);
        let mut parts = (trace(size, solid)?.iter())
            .map(|island| polygon(island, size, tolerance))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(match parts.len() {
            1 => parts.remove(0),
            _ => Self::compound(parts.into_iter().map(|part| (Isometry2d::IDENTITY, part))),
        })
    }
}

/// Simplified rings may cross where an island is thin. It then gets a smaller tolerance.
fn polygon(island: &Island, size: UVec2, mut tolerance: f32) -> Result<Collider, ShapeError> {
    let centered = |corner: IVec2| (corner.as_vec2() - size.as_vec2() / 2.0) * Vec2::new(1.0, -1.0);
    loop {
        let is_exact = tolerance < LEAST_TOLERANCE;
        let ring = |corners: &Vec<IVec2>| match is_exact {
            true => corners.clone().into_iter().map(centered),
            false => simplify(corners, tolerance).into_iter().map(centered),
        };
        match Collider::polygon_with_holes(ring(&island.outline), island.holes.iter().map(ring)) {
            Err(_) if !is_exact => tolerance /= 2.0,
            polygon => return polygon,
        }
    }
}
