//! Decides most pairs of shapes in vectors of `f32`, eight at a time.
//!
//! It is a floating-point filter: it answers only where rounding cannot matter, and leaves the rest
//! to its plain twins, [`overlaps`](crate::geometry::composite::overlap::overlaps) and [`sweep`](crate::geometry::cast::sweep::sweep).
//! So it changes no result, on any processor.

use core::hint::select_unpredictable;

use bevy::math::{Vec2, Vec4};
use fearless_simd::{f32x8, mask32x8, prelude::*};

use super::lanes::{LANES, gather};
use super::packed::PackedShape;
use crate::geometry::frame::{Frame, even_scale};
use crate::geometry::world_shape::{RoundedBox, WorldShape};
use crate::pose::TURN_ROUNDING;
use crate::shape::composite::Shared;
use crate::shape::outline::{Outline, OutlineKind};

/// The filter's error is far less than this share of a pair's size.
pub(super) const DOUBT: f32 = 1e-5;

/// The squares of smaller lengths lose their precision.
pub(super) const LEAST_LENGTH: f32 = 1e-15;

/// A sweep with no width hits what it misses by a rounding error: this share of its coordinates.
pub(super) const SWEEP_ERROR: f32 = 4.0 * f32::EPSILON;

/// A shape that holds a rounded box, and lies within a `slack` of it. As numbers, it is the box's
/// two half axes, its center, its radius and the slack.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct Approximation([f32; 8]);

impl Approximation {
    /// It leaves each of its pairs in doubt.
    pub(crate) const NONE: Self = Self([f32::NAN; 8]);

    #[inline(always)]
    fn new(
        Frame {
            axes: [u, v],
            origin,
        }: Frame,
        radius: f32,
        slack: f32,
    ) -> Self {
        Self([u.x, u.y, v.x, v.y, origin.x, origin.y, radius, slack])
    }

    /// A copy of the numbers. They are a rounded box's approximation as they are, and
    /// [`complete`](Self::complete) sees to other shapes. So fetching has no branch to wait at.
    #[inline(always)]
    pub(crate) fn fetch(shape: &PackedShape) -> Self {
        Self(shape.0)
    }

    /// `shared` looks a handle up.
    #[inline(always)]
    pub(crate) fn complete<'a>(&mut self, shared: impl FnOnce(u32) -> Shared<'a>) {
        let shape = PackedShape(self.0);
        if shape.kind_bits() != PackedShape::ROUNDED_BOX_BITS {
            *self = shape.unpack(shared).map_or(Self::NONE, Self::of);
        }
    }

    #[inline(always)]
    pub(crate) fn of(shape: WorldShape) -> Self {
        match shape {
            WorldShape::RoundedBox(RoundedBox { core, radius }) => Self::new(core, radius, 0.0),
            WorldShape::Segment([a, b]) => {
                let (origin, axes) = (a.midpoint(b), [Vec2::ZERO, (b - a) / 2.0]);
                Self::off_by(Frame { axes, origin }, 0.0, 0.0, rounding_of(origin))
            }
            WorldShape::Oval {
                frame,
                roundness: 1.0,
            } => Self::of_ellipse(frame),
            WorldShape::Oval { .. } | WorldShape::Composite { .. } => Self::NONE,
            WorldShape::Outline { frame, outline } => {
                Self::of_polygon(&frame, outline).unwrap_or(Self::NONE)
            }
        }
    }

    /// Itself, or else one for a shape that is not empty and lies within `bounding_radius` of the origin.
    pub(crate) fn or_within(self, bounding_radius: f32) -> Self {
        if self.0[0].is_nan() {
            Self::off_by(Frame::default(), 0.0, 0.0, bounding_radius)
        } else {
            self
        }
    }

    /// For a box whose center may be off by `error`.
    #[inline(always)]
    pub(crate) fn off_by(core: Frame, radius: f32, slack: f32, error: f32) -> Self {
        Self::new(core, radius - error, slack + 2.0 * error)
    }

    /// An ellipse lies in the capsule that is as long and as wide, and comes close to its border.
    #[inline]
    fn of_ellipse(
        Frame {
            axes: [u, v],
            origin,
        }: Frame,
    ) -> Self {
        let (u_length, v_length) = (u.length(), v.length());
        let (major, long, short) = if u_length > v_length {
            (u, u_length, v_length)
        } else {
            (v, v_length, u_length)
        };
        if short < LEAST_LENGTH || u.dot(v).abs() > 0.1 * DOUBT * long * short {
            return Self::NONE;
        }
        let slack = short * (long - short) / (long + 3.0 * short);
        let axes = [Vec2::ZERO, major * (1.0 - short / long)];
        Self::new(Frame { axes, origin }, short - slack, slack)
    }

    #[inline]
    fn of_polygon(frame: &Frame, outline: Outline) -> Option<Self> {
        let prepared = outline
            .prepared
            .filter(|_| outline.kind == OutlineKind::ConvexPolygon)?;
        let (annulus, scale) = (prepared.annulus, even_scale(frame.matrix())?);
        let offset = frame.vector_to_world(annulus.center);
        let core = Frame {
            origin: frame.origin + offset,
            ..Frame::default()
        };
        let error = rounding_of(core.origin) + DOUBT * offset.abs().element_sum();
        let slack = (annulus.outer_radius - annulus.inner_radius) * scale;
        Some(Self::off_by(
            core,
            annulus.inner_radius * scale,
            slack,
            error,
        ))
    }

    /// Makes it stand for a shape that came by `motion` to where it is, relative to the other, while
    /// turns of either may have brought them `max_displacement` closer.
    #[inline(always)]
    pub(crate) fn sweep(&mut self, motion: Vec2, max_displacement: f32) {
        let [ux, uy, vx, vy, x, y, radius, slack] = self.0;
        let error = (Vec2::new(x, y).abs() + motion.abs()).element_sum() * SWEEP_ERROR;
        if max_displacement > 0.0 {
            self.0[7] += motion.abs().element_sum() + max_displacement + error;
            return;
        }
        // A circle covers a capsule. Any other shape is taken where it was half way.
        let (half, has_core) = (motion / 2.0, Vec4::new(ux, uy, vx, vy) != Vec4::ZERO);
        let v = select_unpredictable(has_core, Vec2::new(vx, vy), half);
        let slack = slack + 2.0 * error + f32::from(has_core) * half.abs().element_sum();
        self.0 = [
            ux,
            uy,
            v.x,
            v.y,
            x - half.x,
            y - half.y,
            radius - error,
            slack,
        ];
    }
}

#[inline(always)]
fn rounding_of(point: Vec2) -> f32 {
    point.abs().element_sum() * f32::EPSILON
}

/// One bit for each pair. A pair that is in neither set is in doubt.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdicts {
    pub(crate) hits: u64,
    pub(crate) misses: u64,
}

#[inline(always)]
pub(crate) fn filter<S: Simd>(
    simd: S,
    a: &[Approximation; LANES],
    b: &[Approximation; LANES],
) -> Verdicts {
    compare(&Boxes::load(simd, a), &Boxes::load(simd, b))
}

/// The filter for many copies of one shape, which need not be put into the world first.
pub(crate) struct PosedFilter<S: Simd> {
    /// In its own space.
    shape: Boxes<S>,
    /// How far it may be moved as a pose takes the rounding out of its quarter turns.
    snapping: f32x8<S>,
}

impl<S: Simd> PosedFilter<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, shape: &Approximation) -> Self {
        let shape = Boxes::load(simd, &[*shape; LANES]);
        let magnitude = shape.center[0].abs() + shape.center[1].abs() + shape.size;
        let snapping = magnitude * (4.0 * TURN_ROUNDING);
        Self { shape, snapping }
    }

    /// Each pose is a cosine and a sine, times the scale, and x and y. A clear hit is so deep that the boxes overlap too.
    #[inline(always)]
    pub(crate) fn apply(
        &self,
        poses: &[[f32; 4]; LANES],
        others: &[Approximation; LANES],
    ) -> Verdicts {
        let (shape, simd) = (&self.shape, self.snapping.simd);
        let [cos, sin, x, y] = gather(simd, |lane| poses[lane]);
        let scale = (cos * cos + sin * sin).sqrt();
        let error = (x.abs() + y.abs()) * (4.0 * f32::EPSILON) + self.snapping * scale.max(1.0);
        let ([center_x, center_y], [axis_x, axis_y]) = (shape.center, shape.axis);
        let posed = Boxes {
            center: [
                cos * center_x - sin * center_y + x,
                sin * center_x + cos * center_y + y,
            ],
            axis: [
                (cos * axis_x - sin * axis_y) / scale,
                (sin * axis_x + cos * axis_y) / scale,
            ],
            half_size: [shape.half_size[0] * scale, shape.half_size[1] * scale],
            radius: shape.radius * scale - error,
            slack: shape.slack * scale + error * 2.0,
            size: shape.size * scale + error * 3.0,
            is_square: shape.is_square & scale.simd_gt(1e-3) & scale.simd_lt(1e3),
        };
        compare(&posed, &Boxes::load(simd, others))
    }
}

#[inline(always)]
fn compare<S: Simd>(a: &Boxes<S>, b: &Boxes<S>) -> Verdicts {
    let between = [b.center[0] - a.center[0], b.center[1] - a.center[1]];
    let turn = a.to_local(b.axis);
    // A box is its own mirror image through its center, so the sign of `between` does not matter.
    let (a_gap, a_squared) = a.distance_to(a.to_local(between), turn, b.half_size);
    let (b_gap, b_squared) = b.distance_to(b.to_local(between), [turn[0], -turn[1]], a.half_size);

    // The cores overlap if no axis separates them. If one does, some corner is the nearest point.
    let gap = a_gap.max(b_gap);
    let distance = (gap.simd_lt(0.0)).select(gap, a_squared.min(b_squared).sqrt());
    let clearance = distance - (a.radius + b.radius);
    let doubt = (between[0].abs() + between[1].abs() + a.size + b.size) * DOUBT + LEAST_LENGTH;
    let are_square = a.is_square & b.is_square;
    Verdicts {
        hits: (are_square & clearance.simd_lt(-doubt)).to_bitmask(),
        misses: (are_square & clearance.simd_gt(doubt + a.slack + b.slack)).to_bitmask(),
    }
}

type Points<S> = [f32x8<S>; 2];

/// Eight approximations, as oriented boxes.
struct Boxes<S: Simd> {
    center: Points<S>,
    /// The unit vector along the first side.
    axis: Points<S>,
    half_size: Points<S>,
    radius: f32x8<S>,
    slack: f32x8<S>,
    size: f32x8<S>,
    /// A sheared box is left in doubt.
    is_square: mask32x8<S>,
}

impl<S: Simd> Boxes<S> {
    #[inline(always)]
    fn load(simd: S, shapes: &[Approximation; LANES]) -> Self {
        let [ux, uy, vx, vy] = gather(simd, |lane| shapes[lane].0.as_chunks().0[0]);
        let [x, y, radius, slack] = gather(simd, |lane| shapes[lane].0.as_chunks().0[1]);
        let (width, height) = ((ux * ux + uy * uy).sqrt(), (vx * vx + vy * vy).sqrt());
        // The longer side tells the direction best. A circle has none, and any will do.
        let (is_wide, longer) = (width.simd_gt(height), width.max(height));
        let (has_sides, scale) = (
            longer.simd_gt(0.1 * LEAST_LENGTH),
            f32x8::splat(simd, 1.0) / longer,
        );
        Self {
            center: [x, y],
            axis: [
                has_sides.select(is_wide.select(ux, vy) * scale, f32x8::splat(simd, 1.0)),
                has_sides.select(is_wide.select(uy, -vx) * scale, f32x8::splat(simd, 0.0)),
            ],
            half_size: [width, height],
            radius,
            slack,
            size: longer + radius.abs() + slack,
            is_square: (ux * vx + uy * vy)
                .abs()
                .simd_le(width * height * (0.1 * DOUBT)),
        }
    }

    #[inline(always)]
    fn to_local(&self, [x, y]: Points<S>) -> Points<S> {
        let [cos, sin] = self.axis;
        [cos * x + sin * y, cos * y - sin * x]
    }

    /// For another box, given in this one's space: the wider gap along this one's axes, and the
    /// squared distance to its nearest corner.
    #[inline(always)]
    fn distance_to(
        &self,
        [x, y]: Points<S>,
        [cos, sin]: Points<S>,
        [width, height]: Points<S>,
    ) -> (f32x8<S>, f32x8<S>) {
        let ([ux, uy], [vx, vy]) = ([cos * width, sin * width], [-sin * height, cos * height]);
        let gap = (x.abs() - self.half_size[0] - ux.abs() - vx.abs())
            .max(y.abs() - self.half_size[1] - uy.abs() - vy.abs());
        let mut least = f32x8::splat(x.simd, f32::INFINITY);
        for [dx, dy] in [[ux + vx, uy + vy], [ux - vx, uy - vy]] {
            for [x, y] in [[x + dx, y + dy], [x - dx, y - dy]] {
                let x = (x.abs() - self.half_size[0]).max(0.0);
                let y = (y.abs() - self.half_size[1]).max(0.0);
                least = least.min(x * x + y * y);
            }
        }
        (gap, least)
    }
}
