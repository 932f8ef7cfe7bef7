//! Puts shapes into the world in vectors, eight at a time, however they are turned or scaled.
//!
//! It gives the same bits as its plain twins, [`Pose::from`](crate::pose::Pose) and
//! [`WorldShape::new`](crate::geometry::world_shape::WorldShape::new), and leaves to them segments,
//! composites, and what is distorted or invalid.

use bevy::math::{Rect, Vec2};
use bevy::transform::components::Transform;
use fearless_simd::{Level, dispatch, f32x8, f32x16, mask32x8, prelude::*, u32x8};
use hitbox_broadphase::Aabb;

use super::lanes::{LANES, scatter, scatter_eight};
use super::packed::{PackedShape, kind};
use super::poses::{Poses, hypot};
use crate::geometry::bounds::{WORTHWHILE_RATIO, outline_bounds};
use crate::geometry::world_shape::{are_in_range, is_in_range};
use crate::shape::ColliderShape;
use crate::shape::limits::MAX_MAGNITUDE;
use crate::shape::outline::{Outline, PreparedOutline};

/// How many shapes are placed in one call. Each has one bit of a word.
pub(crate) const BATCH: usize = u64::BITS as usize;

/// The variants of [`ColliderShape`]. In its order, they cost nothing to work out.
#[derive(Clone, Copy)]
enum Variant {
    Point,
    Circle,
    Rectangle,
    Capsule,
    Ellipse,
    Segment,
    ConvexPolygon,
    Polyline,
    Polygon,
    Compound,
    Tiles,
    Sector,
}

/// The shapes of a batch that are done, and those of them that [may have a
/// spine](crate::geometry::bounds::may_have_spine).
#[derive(Clone, Copy, Default)]
pub(crate) struct Placed {
    pub(crate) done: u64,
    pub(crate) thin: u64,
}

/// What the kernel reads besides the transforms, and the widths that it finds.
pub(crate) struct Placement {
    sizes: [[f32; BATCH]; 2],
    offsets: [[f32; 2]; BATCH],
    variants: [u32; BATCH],
    /// The columns of each parent's pose, and padding.
    parents: [[f32; 8]; BATCH],
    /// About half of how wide each shape is where it is narrowest.
    pub(crate) half_widths: [f32; BATCH],
}

impl Default for Placement {
    fn default() -> Self {
        Self {
            sizes: [[0.0; BATCH]; 2],
            offsets: [[0.0; 2]; BATCH],
            variants: [0; BATCH],
            parents: [[0.0; 8]; BATCH],
            half_widths: [0.0; BATCH],
        }
    }
}

impl Placement {
    #[inline(always)]
    pub(crate) fn set_shape(&mut self, number: usize, shape: &ColliderShape, offset: Vec2) {
        use ColliderShape::*;
        self.variants[number] = match shape {
            Point => Variant::Point,
            Circle { .. } => Variant::Circle,
            Rectangle { .. } => Variant::Rectangle,
            Capsule { .. } => Variant::Capsule,
            Ellipse { .. } => Variant::Ellipse,
            Segment { .. } => Variant::Segment,
            ConvexPolygon { .. } => Variant::ConvexPolygon,
            Polyline { .. } => Variant::Polyline,
            Polygon(_) => Variant::Polygon,
            Compound(_) => Variant::Compound,
            Tiles(_) => Variant::Tiles,
            Sector { .. } => Variant::Sector,
        } as u32;
        // Shapes come in any order. One arm lets the compiler pick an address where it would branch.
        (self.sizes[0][number], self.sizes[1][number]) = match shape {
            Circle { radius: x @ y }
            | Rectangle {
                width: x,
                height: y,
            }
            | Capsule {
                radius: x,
                length: y,
            }
            | Ellipse {
                half_width: x,
                half_height: y,
            } => (*x, *y),
            _ => (1.0, 1.0),
        };
        self.offsets[number] = offset.into();
    }

    #[inline(always)]
    pub(crate) fn set_parent(&mut self, number: usize, pose: [f32; 6]) {
        self.parents[number][..6].copy_from_slice(&pose);
    }

    /// Places up to a batch of shapes. One with an outline gets
    /// only its frame, for [`add_outline`](Self::add_outline). `meanwhile` is told the first
    /// number of each vector, so that a caller can have memory fetched during the arithmetic.
    pub(crate) fn place(
        &mut self,
        simd: Level,
        (transforms, have_parents): (&[Transform], bool),
        (shapes, boxes): (&mut [PackedShape], &mut [Aabb]),
        meanwhile: impl Fn(usize) + Copy,
    ) -> Placed {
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
        // Its points have just been read, and its hull may never be needed.
        let bounds = outline_bounds(
            frame,
            &Outline {
                prepared: None,
                ..outline
            },
        );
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
    ) -> Placed {
        let (whole, rest) = transforms.as_chunks();
        let (shapes, rest_shapes) = shapes[..transforms.len()].as_chunks_mut();
        let (boxes, rest_boxes) = boxes[..transforms.len()].as_chunks_mut();
        // The last few are padded to a whole vector.
        let mut padded = (rest.last()).map(|&last| {
            let transforms = core::array::from_fn(|lane| *rest.get(lane).unwrap_or(&last));
            (
                transforms,
                [PackedShape::NONE; LANES],
                [Aabb::default(); LANES],
            )
        });
        let mut placed = Placed::default();
        for number in 0..BATCH / LANES {
            let (transforms, shapes, boxes) = match (whole.get(number), &mut padded) {
                (Some(transforms), _) => (transforms, &mut shapes[number], &mut boxes[number]),
                (None, Some((transforms, shapes, boxes))) if number == whole.len() => {
                    (&*transforms, shapes, boxes)
                }
                _ => break,
            };
            let first = number * LANES;
            meanwhile(first);
            let mut poses = Poses::of(simd, transforms);
            if have_parents {
                poses = poses.under(simd, &self.parents[first..][..LANES]);
            }
            let Placed { done, thin } = self.place_vector(first, &poses, shapes, boxes);
            placed.done |= done << first;
            placed.thin |= thin << first;
        }
        if let Some((_, shapes, boxes)) = &padded {
            rest_shapes.copy_from_slice(&shapes[..rest.len()]);
            rest_boxes.copy_from_slice(&boxes[..rest.len()]);
        }
        placed
    }

    #[inline(always)]
    fn place_vector<S: Simd>(
        &mut self,
        first: usize,
        poses: &Poses<S>,
        shapes: &mut [PackedShape; LANES],
        boxes: &mut [Aabb; LANES],
    ) -> Placed {
        let (simd, [ux, uy, vx, vy]) = (poses.axes[0].simd, poses.axes);
        let width = f32x8::from_slice(simd, &self.sizes[0][first..][..LANES]);
        let height = f32x8::from_slice(simd, &self.sizes[1][first..][..LANES]);
        let offsets =
            f32x16::from_slice(simd, self.offsets[first..][..LANES].as_flattened()).split();
        let [x, y] = poses.to_world(offsets.0.deinterleave(offsets.1).into());

        let variants = u32x8::from_slice(simd, &self.variants[first..][..LANES]);
        let (is_circle, is_capsule) = (
            variants.simd_eq(Variant::Circle as u32),
            variants.simd_eq(Variant::Capsule as u32),
        );
        let is_ellipse = variants.simd_eq(Variant::Ellipse as u32);
        let has_own_points = variants.simd_gt(Variant::Ellipse as u32);
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let has_no_core = is_circle | variants.simd_eq(Variant::Point as u32);
        let share = (is_ellipse | has_own_points).select(one, f32x8::splat(simd, 0.5));
        let half_width = (has_no_core | is_capsule).select(zero, width * share);
        let half_height = has_no_core.select(zero, height * share);
        let kinds = is_ellipse.select(
            f32x8::splat(simd, kind::OVAL),
            f32x8::splat(simd, kind::ROUNDED_BOX),
        );
        let kinds = has_own_points.select(f32x8::splat(simd, kind::SHARED), kinds);
        let axes @ [ux, uy, vx, vy] = [
            ux * half_width,
            uy * half_width,
            vx * half_height,
            vy * half_height,
        ];

        let mut radius = (is_circle | is_capsule).select(width, zero);
        let mut is_undistorted = radius.simd_eq(0.0);
        if (is_undistorted | poses.clearly_only_turn()).all_true() {
            is_undistorted = mask32x8::splat(simd, true);
        } else {
            let (is_even, scale) = poses.even_scales();
            radius = is_undistorted.select(radius, radius * scale);
            is_undistorted |= is_even;
        }
        let mut extent = [ux.abs() + vx.abs() + radius, uy.abs() + vy.abs() + radius];
        if is_ellipse.any_true() {
            extent = [
                is_ellipse.select(hypot(ux, vx), extent[0]),
                is_ellipse.select(hypot(uy, vy), extent[1]),
            ];
        }
        let corners = [x - extent[0], y - extent[1], x + extent[0], y + extent[1]];
        let parameter = is_ellipse.select(one, radius);

        scatter_eight(axes, [x, y, parameter, kinds], |lane, numbers| {
            shapes[lane].0 = numbers
        });
        scatter(corners, |lane, [left, bottom, right, top]| {
            boxes[lane] = Aabb {
                min: [left, bottom],
                max: [right, top],
            };
        });
        let thinnest = (ux.abs() + uy.abs()).min(vx.abs() + vy.abs());
        let half_widths = radius + thinnest * 0.5;
        half_widths.store_slice(&mut self.half_widths[first..][..LANES]);

        // NaN fails these comparisons too.
        let is_valid = width.simd_ge(0.0)
            & height.simd_ge(0.0)
            & (x.abs() + extent[0]).simd_le(MAX_MAGNITUDE)
            & (y.abs() + extent[1]).simd_le(MAX_MAGNITUDE);
        Placed {
            done: (is_valid & is_undistorted & !has_own_points).to_bitmask(),
            thin: extent[0]
                .min(extent[1])
                .simd_gt(half_widths * WORTHWHILE_RATIO)
                .to_bitmask(),
        }
    }
}
