//! Up to 64 pairs, with what their tests read copied side by side. A set of them is one word.

use bevy::math::Vec2;
use fearless_simd::{prelude::*, u32x8};
use hitbox_broadphase::{BoxId, Layers, Partition, prefetch};

use crate::bits::{BATCH, ones};
use crate::geometry::cast::sweep::{Impact, sweep_circles};
use crate::geometry::simd::filter::{Approximation, Verdicts, filter};
use crate::geometry::simd::lanes::LANES;
use crate::geometry::simd::packed::PackedShape;
use crate::space::LinearQuadtree;
use crate::space::proxies::{Proxies, shape_cache::ShapeId};

pub(super) struct Batch<'a> {
    proxies: &'a Proxies,
    /// By partition.
    columns: [(&'a [PackedShape], &'a [Layers]); 3],
    is_any_swept: bool,
    has_any_turned: bool,
    /// The first of each pair, and the second.
    sides: [Side; 2],
}

struct Side {
    shapes: [Approximation; BATCH],
    member_of: [u32; BATCH],
    detects: [u32; BATCH],
    motions: [Vec2; BATCH],
}

/// The pairs in which something has moved, and those of them that are two circles.
#[derive(Clone, Copy, Default)]
pub(super) struct Sweeps {
    pub all: u64,
    pub of_circles: u64,
    /// Those in which something has turned.
    pub turned: u64,
    /// Those of two circles whose second comes first in the order of events.
    swapped: u64,
}

impl<'a> Batch<'a> {
    pub fn new(tree: &'a LinearQuadtree) -> Self {
        const EMPTY: Side = Side {
            shapes: [Approximation::NONE; BATCH],
            member_of: [0; BATCH],
            detects: [0; BATCH],
            motions: [Vec2::ZERO; BATCH],
        };
        let columns = Partition::ALL.map(|partition| {
            let shapes = &tree.proxies.sets[partition as usize].shapes[..];
            (
                shapes,
                &tree.index.contents(partition).layers[..shapes.len()],
            )
        });
        Self {
            proxies: &tree.proxies,
            columns,
            is_any_swept: tree.proxies.sets.iter().any(|set| set.motions.len() > 0),
            has_any_turned: tree.proxies.sets.iter().any(|set| set.turns.len() > 0),
            sides: [EMPTY; 2],
        }
    }

    /// The first loop is short, and so has many lines on their way from memory at once.
    pub fn fetch(&mut self, pairs: &[[BoxId; 2]]) -> Sweeps {
        let mut kinds = 0;
        for (number, pair) in (0..BATCH).zip(pairs) {
            for (side, id) in self.sides.iter_mut().zip(pair) {
                let (shapes, layers) = self.columns[id.partition() as usize];
                side.shapes[number] = Approximation::fetch(&shapes[id.slot()]);
                side.member_of[number] = layers[id.slot()].member_of;
                side.detects[number] = layers[id.slot()].detects;
                kinds |= shapes[id.slot()].kind_bits();
            }
        }
        let mut sweeps = if self.is_any_swept {
            self.fetch_motions(pairs)
        } else {
            Sweeps::default()
        };
        if kinds != PackedShape::ROUNDED_BOX_BITS {
            for (number, pair) in (0..BATCH).zip(pairs) {
                for (side, &id) in self.sides.iter_mut().zip(pair) {
                    let cache = &self.proxies.set_of(id).cache;
                    side.shapes[number].complete(|handle| cache.get(ShapeId(handle)));
                }
            }
        }
        if self.has_any_turned {
            sweeps.turned = self.allow_for_turns(pairs);
            sweeps.all |= sweeps.turned;
            sweeps.of_circles &= !sweeps.turned;
        }
        let [a, b] = &mut self.sides;
        for number in ones(sweeps.all) {
            a.shapes[number].sweep(a.motions[number] - b.motions[number]);
        }
        sweeps
    }

    /// Returns the pairs in which something has turned.
    fn allow_for_turns(&mut self, pairs: &[[BoxId; 2]]) -> u64 {
        let mut turned = 0;
        for (number, pair) in (0..BATCH).zip(pairs) {
            let [a, b] = pair.map(|id| {
                self.proxies
                    .turn(id)
                    .map_or(0.0, |turn| turn.max_displacement)
            });
            self.sides[0].shapes[number].displace(a + b);
            turned |= u64::from(a + b > 0.0) << number;
        }
        turned
    }

    fn fetch_motions(&mut self, pairs: &[[BoxId; 2]]) -> Sweeps {
        let columns = (self.proxies.sets.each_ref()).map(|set| &set.motions);
        let motion_of = |id: &BoxId| columns[id.partition() as usize].get(id.slot());
        let is_swept = |id: &BoxId| motion_of(id).is_some();
        let mut sweeps = Sweeps::default();
        for (number, pair) in (0..BATCH)
            .zip(pairs)
            .filter(|(_, pair)| pair.iter().any(is_swept))
        {
            let (mut has_moved, mut are_circles) = (false, true);
            for (side, id) in self.sides.iter_mut().zip(pair) {
                let motion = motion_of(id).copied().unwrap_or_default();
                side.motions[number] = motion;
                has_moved |= motion.cmpne(Vec2::ZERO).any();
                are_circles &= side.shapes[number].is_circle();
            }
            sweeps.all |= u64::from(has_moved) << number;
            sweeps.of_circles |= u64::from(has_moved & are_circles) << number;
        }
        for number in ones(sweeps.of_circles) {
            let [first, second] = pairs[number];
            sweeps.swapped |= u64::from(self.proxies.precedes(second, first)) << number;
        }
        sweeps
    }

    /// Filters the first `len` pairs, and tells which have a first and a second that is told.
    /// Meanwhile the memory of the `next` batch is on its way.
    #[inline(always)]
    pub fn filter<S: Simd>(
        &self,
        simd: S,
        len: usize,
        next: &[[BoxId; 2]],
    ) -> (Verdicts, [u64; 2]) {
        let ([a, b], mut next) = (&self.sides, next.chunks(LANES));
        let (mut all, mut told) = (Verdicts { hits: 0, misses: 0 }, [0; 2]);
        let vectors = a.shapes.as_chunks().0.iter().zip(b.shapes.as_chunks().0);
        for (first, (a_shapes, b_shapes)) in (0..len).step_by(LANES).zip(vectors) {
            for id in next.next().unwrap_or_default().as_flattened() {
                let (shapes, layers) = self.columns[id.partition() as usize];
                prefetch(shapes.as_ptr().wrapping_add(id.slot()));
                prefetch(layers.as_ptr().wrapping_add(id.slot()));
                if self.is_any_swept {
                    let set = self.proxies.set_of(*id);
                    set.motions
                        .get(id.slot())
                        .inspect(|&motion| prefetch(motion));
                    prefetch(set.entities.as_ptr().wrapping_add(id.slot()));
                }
            }
            let verdicts = filter(simd, a_shapes, b_shapes);
            all.hits |= verdicts.hits << first;
            all.misses |= verdicts.misses << first;
            told[0] |= a.is_told(simd, b, first) << first;
            told[1] |= b.is_told(simd, a, first) << first;
        }
        (all, told)
    }

    /// Whether two swept circles met, and the impact that the first then sees.
    #[inline(always)]
    pub fn sweep_circles(&self, number: usize, sweeps: Sweeps) -> (bool, Impact) {
        let is_swapped = sweeps.swapped >> number & 1 == 1;
        let (a, b) = (
            &self.sides[usize::from(is_swapped)],
            &self.sides[usize::from(!is_swapped)],
        );
        let (is_hit, impact) = sweep_circles(
            &a.shapes[number].circle(),
            a.motions[number],
            &b.shapes[number].circle(),
            b.motions[number],
        );
        (is_hit, impact.flipped_if(is_swapped))
    }
}

impl Side {
    /// Those of the eight from `first` on that detect their counterparts on the `other` side.
    #[inline(always)]
    fn is_told<S: Simd>(&self, simd: S, other: &Self, first: usize) -> u64 {
        let detects = u32x8::from_slice(simd, &self.detects[first..][..LANES]);
        let member_of = u32x8::from_slice(simd, &other.member_of[first..][..LANES]);
        (detects & member_of).simd_ne(0).to_bitmask()
    }
}
