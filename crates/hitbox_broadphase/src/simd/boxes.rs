//! Boxes stored by coordinate, and the tests of 4 or 16 of them against one.

use fearless_simd::{dispatch, f32x4, f32x16, prelude::*};

use super::lanes::{LANES, LaneSet, lanes};
use crate::{aabb::Aabb, work};

/// `N` boxes in memory, stored by coordinate. Unused lanes hold [`Aabb::NOWHERE`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packed<const N: usize> {
    min: [[f32; N]; 2],
    max: [[f32; N]; 2],
}

impl<const N: usize> Packed<N> {
    pub const EMPTY: Self = Self {
        min: [[f32::NAN; N]; 2],
        max: [[f32::NAN; N]; 2],
    };

    #[inline(always)]
    pub fn splat(bounds: Aabb) -> Self {
        Self {
            min: bounds.min.map(|low| [low; N]),
            max: bounds.max.map(|high| [high; N]),
        }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Aabb {
        Aabb {
            min: [self.min[0][lane], self.min[1][lane]],
            max: [self.max[0][lane], self.max[1][lane]],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, bounds: Aabb) {
        [self.min[0][lane], self.min[1][lane]] = bounds.min;
        [self.max[0][lane], self.max[1][lane]] = bounds.max;
    }

    /// The smallest box around all of them.
    pub fn union(&self) -> Aabb {
        (0..N)
            .map(|lane| self.get(lane))
            .fold(Aabb::NOWHERE, Aabb::union)
    }

    #[inline(always)]
    fn load_as<S: Simd, V: Floats<S>>(&self, simd: S) -> Wide<V> {
        Wide {
            min: [
                V::from_slice(simd, &self.min[0]),
                V::from_slice(simd, &self.min[1]),
            ],
            max: [
                V::from_slice(simd, &self.max[0]),
                V::from_slice(simd, &self.max[1]),
            ],
        }
    }
}

impl Packed<4> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Wide<f32x4<S>> {
        self.load_as(simd)
    }
}

impl Packed<LANES> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Wide<f32x16<S>> {
        self.load_as(simd)
    }

    #[inline(always)]
    pub fn store<S: Simd>(boxes: Wide<f32x16<S>>) -> Self {
        Self {
            min: [boxes.min[0].into(), boxes.min[1].into()],
            max: [boxes.max[0].into(), boxes.max[1].into()],
        }
    }
}

/// [`Aabb::overlaps`], in one comparison.
#[inline(always)]
pub(crate) fn overlap(a: &Aabb, b: &Aabb) -> bool {
    #[inline(always)]
    fn kernel<S: Simd>(simd: S, a: &Aabb, b: &Aabb) -> bool {
        let lows = f32x4::simd_from(simd, [a.min[0], a.min[1], b.min[0], b.min[1]]);
        let highs = f32x4::simd_from(simd, [b.max[0], b.max[1], a.max[0], a.max[1]]);
        lows.simd_lt(highs).all_true()
    }
    dispatch!(fearless_simd::Level::baseline(), simd => kernel(simd, a, b))
}

/// A vector of `f32` of any width.
pub(crate) trait Floats<S: Simd>: SimdFloat<S, Element = f32> {}

impl<S: Simd, V: SimdFloat<S, Element = f32>> Floats<S> for V {}

/// Several boxes in vector registers.
#[derive(Clone, Copy)]
pub(crate) struct Wide<V> {
    pub min: [V; 2],
    pub max: [V; 2],
}

impl<V: Copy> Wide<V> {
    /// The boxes that overlap `other`.
    #[inline(always)]
    pub fn overlapping<S: Simd>(&self, other: &Aabb) -> LaneSet
    where
        V: Floats<S>,
    {
        LaneSet::of(self.overlap_mask(other))
    }

    /// Whether any of the boxes overlaps any of the `others`. It asks for lanes only once.
    #[inline(always)]
    pub fn overlap_any<'a, S: Simd>(&self, others: impl Iterator<Item = &'a Aabb>) -> bool
    where
        V: Floats<S>,
    {
        let mut any = self.overlap_mask(&Aabb::NOWHERE);
        for other in others {
            work::add(1);
            any |= self.overlap_mask(other);
        }
        any.any_true()
    }

    #[inline(always)]
    fn overlap_mask<S: Simd>(&self, other: &Aabb) -> V::Mask
    where
        V: Floats<S>,
    {
        self.min[0].simd_lt(other.max[0])
            & self.max[0].simd_gt(other.min[0])
            & self.min[1].simd_lt(other.max[1])
            & self.max[1].simd_gt(other.min[1])
    }

    /// The boxes that overlap or touch `other`.
    #[inline(always)]
    pub fn touching<S: Simd>(&self, other: &Aabb) -> LaneSet
    where
        V: Floats<S>,
    {
        LaneSet::of(
            self.min[0].simd_le(other.max[0])
                & self.max[0].simd_ge(other.min[0])
                & self.min[1].simd_le(other.max[1])
                & self.max[1].simd_ge(other.min[1]),
        )
    }

    /// Each box's center, as a box of no size.
    #[inline(always)]
    pub fn centers<S: Simd>(&self) -> Self
    where
        V: Floats<S>,
    {
        let center = [
            (self.min[0] + self.max[0]) * 0.5,
            (self.min[1] + self.max[1]) * 0.5,
        ];
        Self {
            min: center,
            max: center,
        }
    }

    /// The longer of each box's width and height.
    #[inline(always)]
    pub fn extents<S: Simd>(&self) -> V
    where
        V: Floats<S>,
    {
        (self.max[0] - self.min[0]).max(self.max[1] - self.min[1])
    }

    /// The squared distance from `point` to each box, and anything at all for an unused lane.
    #[inline(always)]
    pub fn distances_squared<S: Simd>(&self, point: [f32; 2]) -> V
    where
        V: Floats<S>,
    {
        let x = (self.min[0] - point[0])
            .max(-(self.max[0] - point[0]))
            .max(0.0);
        let y = (self.min[1] - point[1])
            .max(-(self.max[1] - point[1]))
            .max(0.0);
        x * x + y * y
    }
}

impl<S: Simd> Wide<f32x16<S>> {
    /// The boxes in the `kept` lanes, and [`Aabb::NOWHERE`] in the others.
    #[inline(always)]
    pub fn only(mut self, kept: LaneSet) -> Self {
        let simd = self.min[0].simd;
        let (kept, nowhere) = (lanes(simd, kept.0.into()), f32x16::splat(simd, f32::NAN));
        for axis in 0..2 {
            self.min[axis] = kept.select(self.min[axis], nowhere);
            self.max[axis] = kept.select(self.max[axis], nowhere);
        }
        self
    }
}

/// The smallest box around many, gathered lane by lane.
pub(crate) struct Union<S: Simd>(Wide<f32x16<S>>);

impl<S: Simd> Union<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self(Wide {
            min: [f32x16::splat(simd, f32::INFINITY); 2],
            max: [f32x16::splat(simd, f32::NEG_INFINITY); 2],
        })
    }

    /// Takes in each coordinate that lies within `fence`. NaN never does.
    #[inline(always)]
    pub fn add_within(&mut self, boxes: &Wide<f32x16<S>>, fence: &Aabb) {
        for axis in 0..2 {
            let (min, max) = (boxes.min[axis], boxes.max[axis]);
            let lower = min.simd_lt(self.0.min[axis]) & min.simd_ge(fence.min[axis]);
            let higher = max.simd_gt(self.0.max[axis]) & max.simd_le(fence.max[axis]);
            self.0.min[axis] = lower.select(min, self.0.min[axis]);
            self.0.max[axis] = higher.select(max, self.0.max[axis]);
        }
    }

    /// Takes in every box but NaN.
    #[inline(always)]
    pub fn add(&mut self, boxes: &Wide<f32x16<S>>) {
        for axis in 0..2 {
            let (min, max) = (boxes.min[axis], boxes.max[axis]);
            self.0.min[axis] = min.simd_lt(self.0.min[axis]).select(min, self.0.min[axis]);
            self.0.max[axis] = max.simd_gt(self.0.max[axis]).select(max, self.0.max[axis]);
        }
    }

    #[inline(always)]
    pub fn finish(&self) -> Aabb {
        Aabb {
            min: [self.0.min[0].reduce_min(), self.0.min[1].reduce_min()],
            max: [self.0.max[0].reduce_max(), self.0.max[1].reduce_max()],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::twin::{random_box, twin_test};

    fn check<S: Simd>(simd: S, rng: &mut fastrand::Rng) {
        let all = [0; LANES].map(|_| random_box(rng));
        let boxes = &all[..rng.usize(1..=LANES)];
        let mut packed = Packed::<LANES>::EMPTY;
        (0..LANES).for_each(|lane| packed.set(lane, all[lane]));
        let lanes_where = |test: &dyn Fn(&Aabb) -> bool| {
            LaneSet(
                (0..boxes.len())
                    .map(|lane| u32::from(test(&boxes[lane])) << lane)
                    .sum(),
            )
        };

        let wide = packed.load(simd).only(LaneSet::below(boxes.len()));
        let other = random_box(rng);
        assert_eq!(
            wide.overlapping(&other),
            lanes_where(&|b| b.overlaps(&other))
        );
        let others = [other, random_box(rng)];
        let overlaps_one = |b: &Aabb| others.iter().any(|other| b.overlaps(other));
        assert_eq!(
            wide.overlap_any(others.iter()),
            boxes.iter().any(overlaps_one)
        );
        assert_eq!(wide.touching(&other), lanes_where(&|b| b.touches(&other)));
        assert_eq!(
            LaneSet::of(wide.extents().simd_gt(3.0)),
            lanes_where(&|b| b.extent() > 3.0)
        );

        for (lane, b) in boxes.iter().enumerate() {
            assert_eq!(packed.get(lane), *b);
            assert_eq!(overlap(b, &other), b.overlaps(&other));
            assert_eq!(wide.centers().min.map(|axis| axis[lane]), b.center());
            let [x, y] = [0, 1].map(|i| other.min[i] - other.min[i].clamp(b.min[i], b.max[i]));
            assert_eq!(wide.distances_squared(other.min)[lane], x * x + y * y);
        }

        let (mut bounds, mut fenced) = (Union::new(simd), Union::new(simd));
        bounds.add(&wide);
        fenced.add_within(&wide, &other);
        assert_eq!(
            Some(bounds.finish()),
            boxes.iter().copied().reduce(Aabb::union)
        );
        let inside = boxes
            .iter()
            .map(|b| b.min[0])
            .filter(|&x| x >= other.min[0]);
        assert_eq!(fenced.finish().min[0], inside.fold(f32::INFINITY, f32::min));
    }

    twin_test!(each_kernel_equals_its_plain_twin, check);
}
