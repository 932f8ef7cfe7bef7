//! Where most of the boxes are, and how large they tend to be.

use core::hint::select_unpredictable;

use fearless_simd::{Simd, dispatch};

use crate::{
    Aabb, BoxId,
    kernels::{Block, Hull, LANES},
};

const SAMPLES: usize = 32;

/// How many samples at each end of an axis may be strays.
const DOUBTFUL_SAMPLES: usize = 3;

/// How far beyond the trusted samples a box counts as a stray, in multiples of their range.
const FENCE_RANGES: f32 = 1.5;

/// The measure of a crowd of boxes, which a few strays or giants do not change.
pub(crate) struct Bulk {
    /// Holds the centers of all boxes but strays.
    pub bounds: Aabb,
    /// About three in four boxes are no larger.
    pub usual_extent: f32,
}

impl Bulk {
    /// Measures the boxes that `items` name, of which there must be some.
    pub fn of<T: Copy + Into<BoxId>>(
        simd: fearless_simd::Level,
        boxes: &[Aabb],
        items: &[T],
    ) -> Self {
        let samples: [Aabb; SAMPLES] = core::array::from_fn(|sample| {
            // Steps of the golden ratio fall in with no pattern in the order of the boxes.
            let fraction = (sample as u32).wrapping_mul(0x9E37_79B9);
            let item = (u64::from(fraction) * items.len() as u64) >> 32;
            boxes[items[item as usize].into().position()]
        });

        let mut fence = Aabb::default();
        for axis in 0..2 {
            let centers = samples.map(|sample| sample.center()[axis]);
            [fence.min[axis], fence.max[axis]] =
                ranked(centers, [DOUBTFUL_SAMPLES, SAMPLES - 1 - DOUBTFUL_SAMPLES]);
        }
        let margin = fence.extent() * FENCE_RANGES;
        fence.min = fence.min.map(|low| low - margin);
        fence.max = fence.max.map(|high| high + margin);

        Self {
            bounds: centers_within(simd, boxes, items, &fence),
            usual_extent: ranked(samples.map(|sample| sample.extent()), [SAMPLES * 3 / 4])[0],
        }
    }
}

/// The values that would be at these `places` if all were sorted. Counting the lesser ones of each
/// is done in vectors, and is several times as fast as a sort.
fn ranked<const N: usize>(values: [f32; SAMPLES], places: [usize; N]) -> [f32; N] {
    let mut lesser = [0_u32; SAMPLES];
    for other in values {
        for (lesser, value) in lesser.iter_mut().zip(values) {
            *lesser += u32::from(other < value);
        }
    }
    places.map(|place| {
        let early = |(value, lesser)| select_unpredictable(lesser <= place as u32, value, f32::MIN);
        let early = values.into_iter().zip(lesser).map(early);
        early.fold(
            f32::MIN,
            |most, value| if value > most { value } else { most },
        )
    })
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
        let mut hull = Hull::new(simd);
        for items in items.chunks(LANES) {
            let block = Block::gather(simd, boxes, items);
            hull.add_within(&block.boxes.load(simd).centers(), fence);
        }
        hull.finish()
    }
    dispatch!(simd, simd => kernel(simd, boxes, items, fence))
}
