//! Puts shapes into the world in vectors, eight at a time, however they are turned or scaled.
//!
//! It gives the same bits as its plain twins, [`Pose::from`](crate::pose::Pose) and
//! [`WorldShape::new`](super::world_shape::WorldShape::new), and leaves to them what is distorted or invalid, and segments.

use bevy::math::{Rect, Vec2};
use bevy::transform::components::Transform;
use fearless_simd::{Level, dispatch, f32x8, f64x8, mask32x8, prelude::*};
use hitbox_broadphase::Aabb;

use super::bounds::outline_bounds;
use super::frame::Frame;
use super::lanes::{LANES, gather, scatter};
use super::packed::{PackedShape, kind};
use super::world_shape::{are_in_range, is_in_range};
use crate::pose::{ROUNDING_SHIFT, TURN_ROUNDING};
use crate::shape::ColliderShape;
use crate::shape::flaw::MAX_MAGNITUDE;
use crate::shape::outline::PreparedOutline;

/// How many shapes are placed in one call. Each has one bit of a word.
pub(crate) const BATCH: usize = u64::BITS as usize;

/// What the kernel reads besides the transforms, and the widths that it finds.
pub(crate) struct Placement {
    /// Two sizes, and the offset.
    sizes: [[f32; 4]; BATCH],
    /// What the sizes are multiplied by to give a half width, a half height and a radius. The kind
    /// comes last.
    shares: [[f32; 4]; BATCH],
    /// The columns of each parent's pose, and padding.
    parents: [[f32; 8]; BATCH],
    /// About half of how wide each shape is where it is narrowest.
    pub(crate) half_widths: [f32; BATCH],
}

impl Default for Placement {
    fn default() -> Self {
        Self {
            sizes: [[0.0; 4]; BATCH],
            shares: [[0.0; 4]; BATCH],
            parents: [[0.0; 8]; BATCH],
            half_widths: [0.0; BATCH],
        }
    }
}

impl Placement {
    #[inline(always)]
    pub(crate) fn set_shape(&mut self, number: usize, shape: &ColliderShape, offset: Vec2) {
        use ColliderShape::*;
        const SHARES: [[f32; 4]; 4] = [
            [0.0, 0.0, 1.0, kind::ROUNDED_BOX],
            [0.5, 0.5, 0.0, kind::ROUNDED_BOX],
            [0.0, 0.5, 1.0, kind::ROUNDED_BOX],
            [1.0, 1.0, 0.0, kind::OVAL],
        ];
        // These four come in any order, so there must be no branch between them.
        let (x, y, shares) = match shape {
            Circle { radius } => (radius, radius, &SHARES[0]),
            Rectangle { width, height } => (width, height, &SHARES[1]),
            Capsule { radius, length } => (radius, length, &SHARES[2]),
            Ellipse {
                half_width,
                half_height,
            } => (half_width, half_height, &SHARES[3]),
            Point => (&0.0, &0.0, &SHARES[0]),
            Segment { .. } | ConvexPolygon { .. } | Polyline { .. } => {
                (&1.0, &1.0, &[1.0, 1.0, 0.0, kind::OUTLINE])
            }
        };
        (self.sizes[number], self.shares[number]) = ([*x, *y, offset.x, offset.y], *shares);
    }

    #[inline(always)]
    pub(crate) fn set_parent(&mut self, number: usize, pose: [f32; 6]) {
        self.parents[number][..6].copy_from_slice(&pose);
    }

    /// Places up to a batch of shapes, and returns those that are done. One with an outline gets
    /// only its frame, for [`add_outline`](Self::add_outline). `meanwhile` is told the first
    /// number of each vector, so that a caller can have memory fetched during the arithmetic.
    pub(crate) fn place(
        &mut self,
        simd: Level,
        (transforms, have_parents): (&[Transform], bool),
        (shapes, boxes): (&mut [PackedShape], &mut [Aabb]),
        meanwhile: impl Fn(usize) + Copy,
    ) -> u64 {
        dispatch!(simd, simd => self.place_all(simd, transforms, have_parents, (shapes, boxes), meanwhile))
    }

    /// Completes a shape that has its frame, and gives its box unless that is out of range.
    #[inline(always)]
    pub(crate) fn add_outline(
        &mut self,
        number: usize,
        shape: &mut PackedShape,
        (handle, prepared): (u32, &PreparedOutline),
    ) -> Option<Rect> {
        let (frame, outline) = (shape.frame(), prepared.outline());
        let bounds = outline_bounds(frame, &outline);
        shape.0[6] = f32::from_bits(handle);
        self.half_widths[number] *= outline.radius + prepared.annulus.inner_radius;
        (is_in_range(frame.origin) & are_in_range(bounds)).then_some(bounds)
    }

    #[inline(always)]
    fn place_all<S: Simd>(
        &mut self,
        simd: S,
        transforms: &[Transform],
        have_parents: bool,
        (shapes, boxes): (&mut [PackedShape], &mut [Aabb]),
        meanwhile: impl Fn(usize),
    ) -> u64 {
        let (mut done, mut spare) = (0, None);
        for first in (0..transforms.len().min(BATCH)).step_by(LANES) {
            meanwhile(first);
            let (transforms, shapes, boxes) = (
                &transforms[first..],
                &mut shapes[first..],
                &mut boxes[first..],
            );
            let whole = (
                transforms.first_chunk(),
                shapes.first_chunk_mut(),
                boxes.first_chunk_mut(),
            );
            let (own, own_shapes, own_boxes) = match whole {
                (Some(transforms), Some(shapes), Some(boxes)) => (transforms, shapes, boxes),
                _ => {
                    let padded =
                        core::array::from_fn(|lane| transforms[lane.min(transforms.len() - 1)]);
                    let spare = spare.insert((
                        padded,
                        [PackedShape::NONE; LANES],
                        [Aabb::default(); LANES],
                    ));
                    (&spare.0, &mut spare.1, &mut spare.2)
                }
            };
            let mut poses = Poses::of(simd, own);
            if have_parents {
                poses = poses.under(simd, &self.parents[first..][..LANES]);
            }
            done |= self.place_vector(first, &poses, own_shapes, own_boxes) << first;
            if let Some((_, spare_shapes, spare_boxes)) = &spare {
                shapes.copy_from_slice(&spare_shapes[..transforms.len()]);
                boxes.copy_from_slice(&spare_boxes[..transforms.len()]);
            }
        }
        done
    }

    #[inline(always)]
    fn place_vector<S: Simd>(
        &mut self,
        first: usize,
        poses: &Poses<S>,
        shapes: &mut [PackedShape; LANES],
        boxes: &mut [Aabb; LANES],
    ) -> u64 {
        let (simd, [ux, uy, vx, vy]) = (poses.axes[0].simd, poses.axes);
        let (sizes, shares) = (
            &self.sizes[first..][..LANES],
            &self.shares[first..][..LANES],
        );
        let [width, height, offset_x, offset_y] = gather(simd, |lane| sizes[lane]);
        let [of_width, of_height, of_radius, kinds] = gather(simd, |lane| shares[lane]);
        let [x, y] = poses.to_world([offset_x, offset_y]);
        let (half_width, half_height) = (width * of_width, height * of_height);
        let axes @ [ux, uy, vx, vy] = [
            ux * half_width,
            uy * half_width,
            vx * half_height,
            vy * half_height,
        ];

        let mut radius = width * of_radius;
        let mut is_undistorted = radius.simd_eq(0.0);
        if !is_undistorted.all_true() {
            let (is_even, scale) = poses.even_scales();
            radius = is_undistorted.select(radius, radius * scale);
            is_undistorted |= is_even;
        }
        let mut reach = [ux.abs() + vx.abs() + radius, uy.abs() + vy.abs() + radius];
        let is_ellipse = kinds.simd_eq(kind::OVAL);
        if is_ellipse.any_true() {
            reach = [
                is_ellipse.select(hypot(ux, vx), reach[0]),
                is_ellipse.select(hypot(uy, vy), reach[1]),
            ];
        }
        let corners = [x - reach[0], y - reach[1], x + reach[0], y + reach[1]];
        let parameter = is_ellipse.select(f32x8::splat(simd, 1.0), radius);

        scatter(axes, |lane, axes| {
            shapes[lane].0[..4].copy_from_slice(&axes)
        });
        scatter([x, y, parameter, kinds], |lane, rest| {
            shapes[lane].0[4..].copy_from_slice(&rest)
        });
        scatter(corners, |lane, [left, bottom, right, top]| {
            boxes[lane] = Aabb {
                min: [left, bottom],
                max: [right, top],
            };
        });
        let thinnest = (ux.abs() + uy.abs()).min(vx.abs() + vy.abs());
        (radius + thinnest * 0.5).store_slice(&mut self.half_widths[first..][..LANES]);

        // NaN fails these comparisons too.
        let is_valid = width.simd_ge(0.0)
            & height.simd_ge(0.0)
            & (x.abs() + reach[0]).simd_le(MAX_MAGNITUDE)
            & (y.abs() + reach[1]).simd_le(MAX_MAGNITUDE);
        (is_valid & is_undistorted & kinds.simd_le(kind::OVAL)).to_bitmask()
    }
}

/// Eight affine maps.
struct Poses<S: Simd> {
    axes: [f32x8<S>; 4],
    translation: [f32x8<S>; 2],
}

impl<S: Simd> Poses<S> {
    #[inline(always)]
    fn of(simd: S, transforms: &[Transform; LANES]) -> Self {
        let [x, y, z, w] = gather(simd, |lane| transforms[lane].rotation.to_array());
        let [place_x, place_y, scale_x, scale_y] = gather(simd, |lane| {
            let Transform {
                translation, scale, ..
            } = &transforms[lane];
            [translation.x, translation.y, scale.x, scale.y]
        });
        let mut turn = [
            (y * y + z * z) * -2.0 + 1.0,
            (x * y + w * z) * 2.0 + 0.0,
            (x * y - w * z) * 2.0 + 0.0,
            (x * x + z * z) * -2.0 + 1.0,
        ];
        let (mut whole, mut is_quarter_turn) = (turn, mask32x8::splat(simd, true));
        for entry in 0..4 {
            whole[entry] = (turn[entry] + ROUNDING_SHIFT) - ROUNDING_SHIFT;
            is_quarter_turn &= (turn[entry] - whole[entry]).abs().simd_le(TURN_ROUNDING);
        }
        for (entry, scale) in [scale_x, scale_x, scale_y, scale_y].into_iter().enumerate() {
            turn[entry] = is_quarter_turn.select(whole[entry], turn[entry]) * scale;
        }
        Self {
            axes: turn,
            translation: [place_x, place_y],
        }
    }

    #[inline(always)]
    fn under(self, simd: S, parents: &[[f32; 8]]) -> Self {
        let [x, y, ..] = gather(simd, |lane| parents[lane].as_chunks().0[1]);
        let parents = Self {
            axes: gather(simd, |lane| parents[lane].as_chunks().0[0]),
            translation: [x, y],
        };
        let [ux, uy] = parents.vector_to_world([self.axes[0], self.axes[1]]);
        let [vx, vy] = parents.vector_to_world([self.axes[2], self.axes[3]]);
        Self {
            axes: [ux, uy, vx, vy],
            translation: parents.to_world(self.translation),
        }
    }

    #[inline(always)]
    fn vector_to_world(&self, [x, y]: [f32x8<S>; 2]) -> [f32x8<S>; 2] {
        let [ux, uy, vx, vy] = self.axes;
        [ux * x + vx * y, uy * x + vy * y]
    }

    #[inline(always)]
    fn to_world(&self, point: [f32x8<S>; 2]) -> [f32x8<S>; 2] {
        let [x, y] = self.vector_to_world(point);
        [x + self.translation[0], y + self.translation[1]]
    }

    /// Where there is a [`Frame::even_scale`], and what it is.
    #[inline(always)]
    fn even_scales(&self) -> (mask32x8<S>, f32x8<S>) {
        let ([ux, uy, vx, vy], simd) = (self.axes, self.axes[0].simd);
        let [ux, uy, vx, vy] = [widened(ux), widened(uy), widened(vx), widened(vy)];
        let squared = ux * ux + uy * uy;
        let distortion = (squared - (vx * vx + vy * vy)).abs() + (ux * vx + uy * vy).abs() * 2.0;
        let is_even = distortion.simd_le(squared * (2.0 * Frame::ROUNDING));
        let only_turns = (squared - 1.0).abs().simd_le(2.0 * Frame::ROUNDING);
        let mut scales = f64x8::splat(simd, 1.0);
        if !only_turns.all_true() {
            scales = only_turns.select(scales, squared.sqrt());
        }
        (
            mask32x8::from_bitmask(simd, is_even.to_bitmask()),
            narrowed(scales),
        )
    }
}

#[inline(always)]
fn hypot<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    let (a, b) = (widened(a), widened(b));
    narrowed((a * a + b * b).sqrt())
}

#[inline(always)]
fn widened<S: Simd>(values: f32x8<S>) -> f64x8<S> {
    let (low, high) = values.widen();
    low.combine(high)
}

#[inline(always)]
fn narrowed<S: Simd>(values: f64x8<S>) -> f32x8<S> {
    let (low, high) = values.split();
    low.narrow(high)
}
