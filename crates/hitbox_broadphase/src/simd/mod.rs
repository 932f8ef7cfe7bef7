//! The vector kernels: one operation on 4, 16 or 64 boxes at once.
//!
//! Every function is inlined into a caller that `dispatch!` compiled for one instruction set.
//! The tests hold each to a plain twin.

mod coarse;
pub(crate) mod layers;
pub(crate) mod transpose;

use fearless_simd::{dispatch, f32x4, f32x16, i32x16, mask32x16, prelude::*, u32x16};

use crate::{Aabb, BoxId, work};
pub(crate) use coarse::{COARSE_LANES, Coarse, Ruler};

/// How many boxes a [`Block`] holds.
pub(crate) const LANES: usize = 16;

/// A set of lanes, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LaneSet(pub u32);

impl LaneSet {
    pub const ALL: Self = Self(u32::MAX);

    /// The lanes before `lane`.
    #[inline(always)]
    pub fn below(lane: usize) -> Self {
        Self((1 << lane) - 1)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn of<S: Simd>(mask: impl SimdMask<S>) -> Self {
        work::add(1);
        Self(mask.to_bitmask() as u32)
    }
}

impl core::ops::BitAnd for LaneSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Iterator for LaneSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then_some(self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        lane
    }
}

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
    pub fn hull(&self) -> Aabb {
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
    pub fn unpack<S: Simd>(&self, simd: S, boxes: &mut [Aabb; LANES]) {
        transpose::to_boxes(self.load(simd), boxes);
    }

    #[inline(always)]
    pub fn store<S: Simd>(boxes: Wide<f32x16<S>>) -> Self {
        Self {
            min: [boxes.min[0].into(), boxes.min[1].into()],
            max: [boxes.max[0].into(), boxes.max[1].into()],
        }
    }
}

/// Up to sixteen boxes and their ids.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Block {
    pub boxes: Packed<LANES>,
    pub ids: [BoxId; LANES],
}

impl Block {
    pub const EMPTY: Self = Self {
        boxes: Packed::EMPTY,
        ids: [BoxId::from_bits(0); LANES],
    };

    /// Packs the sixteen boxes from the `first` on. Lanes past the last box repeat it.
    #[inline(always)]
    pub fn in_a_row<S: Simd>(simd: S, boxes: &[Aabb], first: BoxId) -> Self {
        let rest = &boxes[first.slot()..];
        let padded: [Aabb; LANES];
        let row = match rest.first_chunk() {
            Some(row) => row,
            None => {
                padded = core::array::from_fn(|lane| rest[lane.min(rest.len() - 1)]);
                &padded
            }
        };
        Self {
            boxes: Packed::store(transpose::from_boxes(simd, |lane| row[lane])),
            ids: core::array::from_fn(|lane| BoxId::from_bits(first.to_bits() + lane as u32)),
        }
    }

    /// Packs the boxes that one to sixteen `items` name.
    #[inline(always)]
    pub fn gather<S: Simd, T: Copy + Into<BoxId>>(simd: S, boxes: &[Aabb], items: &[T]) -> Self {
        if let Some(items) = items.first_chunk::<LANES>() {
            let ids = items.map(T::into);
            let boxes = match run_of(boxes, &ids) {
                Some(run) => transpose::from_boxes(simd, |lane| run[lane]),
                None => transpose::from_boxes(simd, |lane| boxes[ids[lane].slot()]),
            };
            let boxes = Packed::store(boxes);
            return Self { boxes, ids };
        }
        // Repeating the last item fills the spare lanes without a branch on their number.
        let last = items.len() - 1;
        let ids: [BoxId; LANES] = core::array::from_fn(|lane| items[lane.min(last)].into());
        let wide = transpose::from_boxes(simd, |lane| boxes[ids[lane].slot()]);
        let boxes = Packed::store(wide.only(LaneSet::below(items.len())));
        Self { boxes, ids }
    }
}

/// The boxes that `ids` name, if they lie side by side.
#[inline(always)]
fn run_of<'a>(boxes: &'a [Aabb], ids: &[BoxId; LANES]) -> Option<&'a [Aabb; LANES]> {
    let first = ids[0].to_bits();
    let misfit = |lane: usize| ids[lane].to_bits() ^ first.wrapping_add(lane as u32);
    if misfit(LANES - 1) != 0 || (0..LANES).fold(0, |bits, lane| bits | misfit(lane)) != 0 {
        return None;
    }
    boxes.get(ids[0].slot()..)?.first_chunk()
}

/// The mask of the lanes whose `bits` are set.
#[inline(always)]
pub(crate) fn lanes<S: Simd>(simd: S, bits: u64) -> mask32x16<S> {
    mask32x16::from_bitmask(simd, bits)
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
        LaneSet::of(
            self.min[0].simd_lt(other.max[0])
                & self.max[0].simd_gt(other.min[0])
                & self.min[1].simd_lt(other.max[1])
                & self.max[1].simd_gt(other.min[1]),
        )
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
pub(crate) struct Hull<S: Simd>(Wide<f32x16<S>>);

impl<S: Simd> Hull<S> {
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

/// Which of the cells `0..=last` holds each coordinate. Strays get the first or the last.
#[inline(always)]
pub(crate) fn cell_numbers<S: Simd>(
    coordinates: f32x16<S>,
    origin: f32,
    cells_per_unit: f32,
    last: u32,
) -> u32x16<S> {
    let cells = (coordinates - origin) * cells_per_unit;
    let zero = f32x16::splat(cells.simd, 0.0);
    cells
        .simd_gt(0.0)
        .select(cells, zero)
        .min(last as f32)
        .to_int::<i32x16<S>>()
        .bitcast()
}

/// Interleaves the bits of 16-bit columns and rows, the column's first.
#[inline(always)]
pub(crate) fn morton_codes<S: Simd>(columns: u32x16<S>, rows: u32x16<S>) -> u32x16<S> {
    spread_bits(columns) | spread_bits(rows) << 1
}

#[inline(always)]
fn spread_bits<S: Simd>(bits: u32x16<S>) -> u32x16<S> {
    let bits = (bits | bits << 8) & 0x00FF_00FF;
    let bits = (bits | bits << 4) & 0x0F0F_0F0F;
    let bits = (bits | bits << 2) & 0x3333_3333;
    (bits | bits << 1) & 0x5555_5555
}

#[cfg(test)]
mod tests;
