//! Tells the bulk of the boxes from outliers: where most are, and how large they tend to be.

use std::sync::{Mutex, PoisonError};

use fearless_simd::{dispatch, f32x16, i32x16, prelude::*};

use crate::{
    aabb::Aabb,
    executor::Executor,
    id::{BoxId, Members},
    sample::sample,
    simd::{Block, LANES, Union},
};

const SAMPLES: usize = 2 * LANES;

/// How many samples at each end of an axis may be outliers.
const DOUBTFUL_SAMPLES: usize = 3;

/// How far beyond the trusted samples a box counts as an outlier, in multiples of their range.
const FENCE_RANGES: f32 = 1.5;

/// The measure of a crowd of boxes, which a few outliers or huge boxes do not change.
pub(crate) struct Bulk {
    /// Holds the centers of all boxes but outliers.
    pub bounds: Aabb,
    /// About three in four boxes are no larger.
    pub usual_extent: f32,
}

impl Bulk {
    /// Measures a group, which must not be empty.
    pub fn of(simd: fearless_simd::Level, group: Members, executor: &dyn Executor) -> Self {
        let samples = sample(group.ids);
        let (fence, usual_extent) = dispatch!(simd, simd => survey(simd, group.boxes, &samples));
        let bounds = Mutex::new(Aabb::NOWHERE);
        let share = group.ids.len().div_ceil(executor.threads().max(1));
        executor.for_each(group.ids.chunks(share), |ids| {
            let own = centers_within(simd, group.boxes, ids, &fence);
            let mut all = bounds.lock().unwrap_or_else(PoisonError::into_inner);
            *all = all.union(own);
        });
        Self {
            bounds: bounds.into_inner().unwrap_or_else(PoisonError::into_inner),
            usual_extent,
        }
    }
}

/// Returns the fence beyond which a center is an outlier's, and the usual extent.
#[inline(always)]
fn survey<S: Simd>(simd: S, boxes: &[Aabb], samples: &[BoxId; SAMPLES]) -> (Aabb, f32) {
    let a = Block::gather(simd, boxes, &samples[..LANES])
        .boxes
        .load(simd);
    let b = Block::gather(simd, boxes, &samples[LANES..])
        .boxes
        .load(simd);
    let mut fence = Aabb::default();
    for axis in 0..2 {
        let centers = Ranking::of([a.centers().min[axis], b.centers().min[axis]]);
        fence.min[axis] = centers.at(DOUBTFUL_SAMPLES);
        fence.max[axis] = centers.at(SAMPLES - 1 - DOUBTFUL_SAMPLES);
    }
    let margin = fence.extent() * FENCE_RANGES;
    fence.min = fence.min.map(|low| low - margin);
    fence.max = fence.max.map(|high| high + margin);
    (
        fence,
        Ranking::of([a.extents(), b.extents()]).at(SAMPLES * 3 / 4),
    )
}

/// One measure of each sample, and how many have less. Counting those is far faster than a sort.
struct Ranking<S: Simd> {
    values: [f32x16<S>; 2],
    lesser: [i32x16<S>; 2],
}

impl<S: Simd> Ranking<S> {
    #[inline(always)]
    fn of(values: [f32x16<S>; 2]) -> Self {
        let mut lesser = [i32x16::splat(values[0].simd, 0); 2];
        for &other in [*values[0], *values[1]].as_flattened() {
            // A lane that is true holds -1.
            lesser[0] -= values[0].simd_gt(other).to_vector();
            lesser[1] -= values[1].simd_gt(other).to_vector();
        }
        Self { values, lesser }
    }

    /// The value that would be at `place` if all were sorted. NaN never is.
    #[inline(always)]
    fn at(&self, place: usize) -> f32 {
        let mut greatest = f32x16::splat(self.values[0].simd, f32::MIN);
        for (values, lesser) in self.values.into_iter().zip(self.lesser) {
            greatest =
                (lesser.simd_le(place as i32) & values.simd_gt(greatest)).select(values, greatest);
        }
        greatest.reduce_max()
    }
}

/// The bounds of the boxes' centers, leaving out coordinates beyond `fence`.
pub(crate) fn centers_within<T: Copy + Into<BoxId>>(
    simd: fearless_simd::Level,
    boxes: &[Aabb],
    items: &[T],
    fence: &Aabb,
) -> Aabb {
    #[inline(always)]
    fn kernel<S: Simd, T: Copy + Into<BoxId>>(
        simd: S,
        boxes: &[Aabb],
        items: &[T],
        fence: &Aabb,
    ) -> Aabb {
        let mut bounds = Union::new(simd);
        for items in items.chunks(LANES) {
            let block = Block::gather(simd, boxes, items);
            bounds.add_within(&block.boxes.load(simd).centers(), fence);
        }
        bounds.finish()
    }
    dispatch!(simd, simd => kernel(simd, boxes, items, fence))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::instruction_set::InstructionSet;

    #[test]
    fn a_ranking_equals_a_sort() {
        fn check<S: Simd>(simd: S, values: [[f32; LANES]; 2]) {
            let ranking = Ranking::of(values.map(|values| f32x16::simd_from(simd, values)));
            let mut sorted = values.concat();
            sorted.sort_by(f32::total_cmp);
            assert!((0..SAMPLES).map(|place| ranking.at(place)).eq(sorted));
        }
        let mut rng = fastrand::Rng::with_seed(1);
        for set in InstructionSet::available() {
            let values = [[0; LANES]; 2].map(|half| half.map(|_| f32::from(rng.i8(-9..9))));
            dispatch!(set.level(), simd => check(simd, values));
        }
    }
}
