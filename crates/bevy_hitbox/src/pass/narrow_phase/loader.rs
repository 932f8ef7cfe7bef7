//! Loads pairs of colliders for the narrow phase.

use bevy::math::Vec2;
use fearless_simd::{Level, dispatch, prelude::*};
use hitbox_broadphase::{BoxId, Layers, Partition, prefetch};

use crate::bits::{BATCH, first_bits, ones};
use crate::geometry::narrow_phase::{Loader, Sifted};
use crate::geometry::simd::circles::Circle;
use crate::geometry::simd::filter::{Approximation, Verdicts, filter};
use crate::geometry::simd::lanes::LANES;
use crate::geometry::simd::packed::PackedShape;
use crate::geometry::simd::upright::UprightPairs;
use crate::geometry::turning::Operand;
use crate::space::LinearQuadtree;
use crate::space::proxies::{Proxies, shape_cache::ShapeId};

pub(super) struct ColliderLoader<'a> {
    proxies: &'a Proxies,
    /// By partition.
    columns: [(&'a [PackedShape], &'a [Layers]); 3],
    simd: Level,
    has_owners: bool,
    is_any_swept: bool,
    has_any_turned: bool,
    upright: UprightPairs,
    /// Of the first of each pair, and of the second.
    shapes: [[Approximation; BATCH]; 2],
    travels: [[Vec2; BATCH]; 2],
    /// The pairs whose first detects the second, and the other way round.
    detecting: [u64; 2],
}

impl Loader for ColliderLoader<'_> {
    type Pair = [BoxId; 2];

    fn simd(&self) -> Level {
        self.simd
    }

    #[inline(always)]
    fn sift(&mut self, pairs: &[Self::Pair], later: &[Self::Pair]) -> Sifted {
        let mut sifted = Sifted::default();
        if self.is_any_swept {
            sifted.moved = self.fetch_travels(pairs);
        }
        let verdicts = (self.filter_upright(pairs, later, sifted.moved))
            .unwrap_or_else(|| self.filter_any(pairs, later, &mut sifted));
        let mut open = first_bits(pairs.len()) & !verdicts.misses;
        if self.has_owners {
            open &= (pairs.iter().rev()).fold(0, |bits, &pair| {
                bits << 1 | u64::from(!self.proxies.have_one_owner(pair))
            });
        }
        Sifted {
            hits: open & verdicts.hits,
            doubts: open & !verdicts.hits,
            ..sifted
        }
    }

    #[inline(always)]
    fn operands(&self, [a, b]: Self::Pair) -> Option<[Operand<'_>; 2]> {
        let proxies = self.proxies;
        Some([
            (proxies.shape(a)?, proxies.motion(a)),
            (proxies.shape(b)?, proxies.motion(b)),
        ])
    }

    #[inline(always)]
    fn circles(&self, number: usize, [a, b]: Self::Pair) -> Option<[Circle; 2]> {
        let circle =
            |id: BoxId, side: usize| self.proxy(id).0.circle(self.travels[side][number % BATCH]);
        Some([circle(a, 0)?, circle(b, 1)?])
    }

    #[inline(always)]
    fn is_swapped(&self, [a, b]: Self::Pair) -> bool {
        self.proxies.precedes(b, a)
    }
}

impl<'a> ColliderLoader<'a> {
    pub fn new(tree: &'a LinearQuadtree, simd: Level) -> Self {
        let columns = Partition::ALL.map(|partition| {
            let shapes = &tree.proxies.sets[partition as usize].shapes[..];
            (shapes, &tree.index.contents(partition).layers[..])
        });
        Self {
            proxies: &tree.proxies,
            columns,
            simd,
            has_owners: tree.proxies.has_owners(),
            is_any_swept: tree.proxies.has_motions(),
            has_any_turned: tree.proxies.has_turns(),
            upright: UprightPairs::default(),
            shapes: [[Approximation::NONE; BATCH]; 2],
            travels: [[Vec2::ZERO; BATCH]; 2],
            detecting: [0; 2],
        }
    }

    /// Of the last batch.
    #[inline(always)]
    pub fn detecting(&self) -> [u64; 2] {
        self.detecting
    }

    #[inline(always)]
    fn proxy(&self, id: BoxId) -> (&'a PackedShape, Layers) {
        let (shapes, layers) = self.columns[id.partition() as usize];
        (&shapes[id.slot()], layers[id.slot()])
    }

    #[inline(always)]
    fn prefetch(&self, pairs: &[[BoxId; 2]]) {
        for id in pairs.as_flattened() {
            let (shapes, layers) = self.columns[id.partition() as usize];
            prefetch(shapes.as_ptr().wrapping_add(id.slot()));
            prefetch(layers.as_ptr().wrapping_add(id.slot()));
        }
    }

    /// Gives the shapes of each pair, and notes who detects whom. The loop is short, so that its cache
    /// misses overlap.
    #[inline(always)]
    fn fetch(
        &mut self,
        pairs: &[[BoxId; 2]],
        mut put: impl FnMut(&mut Self, usize, [&PackedShape; 2]),
    ) {
        let mut detecting = [0; 2];
        for (number, &[a, b]) in pairs.iter().enumerate().rev() {
            let [(a, own), (b, other)] = [self.proxy(a), self.proxy(b)];
            put(self, number % BATCH, [a, b]);
            detecting[0] = detecting[0] << 1 | u64::from(own.detects & other.member_of != 0);
            detecting[1] = detecting[1] << 1 | u64::from(other.detects & own.member_of != 0);
        }
        self.detecting = detecting;
    }

    /// Returns the pairs in which something has moved.
    fn fetch_travels(&mut self, pairs: &[[BoxId; 2]]) -> u64 {
        let mut moved = 0;
        for (number, &[a, b]) in (0..BATCH).zip(pairs) {
            let [own, other] = [self.proxies.travel(a), self.proxies.travel(b)];
            (self.travels[0][number], self.travels[1][number]) = (own, other);
            self.upright
                .set_motion(number, own - other, self.proxy(a).0.origin());
            moved |= u64::from((own.cmpne(Vec2::ZERO) | other.cmpne(Vec2::ZERO)).any()) << number;
        }
        moved
    }

    /// The quick filter, unless some pair is not for it.
    #[inline(never)]
    fn filter_upright(
        &mut self,
        pairs: &[[BoxId; 2]],
        later: &[[BoxId; 2]],
        moved: u64,
    ) -> Option<Verdicts> {
        if self.has_any_turned || !self.upright.is_worth_trying() {
            return None;
        }
        dispatch!(self.simd, simd => {
            self.fetch(pairs, #[inline(always)] |it, number, shapes| it.upright.set(simd, number, shapes));
            self.prefetch(&later[..later.len().min(BATCH)]);
            self.upright.filter(simd, pairs.len(), moved)
        })
    }

    #[inline(never)]
    fn filter_any(
        &mut self,
        pairs: &[[BoxId; 2]],
        later: &[[BoxId; 2]],
        sifted: &mut Sifted,
    ) -> Verdicts {
        let mut kinds = 0;
        self.fetch(
            pairs,
            #[inline(always)]
            |it, number, [a, b]| {
                (it.shapes[0][number], it.shapes[1][number]) =
                    (Approximation::fetch(a), Approximation::fetch(b));
                kinds |= a.kind_bits() | b.kind_bits();
            },
        );
        if kinds != PackedShape::ROUNDED_BOX_BITS {
            for (number, pair) in (0..BATCH).zip(pairs) {
                for (shapes, &id) in self.shapes.iter_mut().zip(pair) {
                    let cache = &self.proxies.set_of(id).cache;
                    shapes[number].complete(|handle| cache.get(ShapeId(handle)));
                }
            }
        }
        if self.is_any_swept {
            self.allow_for_motions(pairs, sifted);
        }
        dispatch!(self.simd, simd => self.compare(simd, pairs.len(), later))
    }

    fn allow_for_motions(&mut self, pairs: &[[BoxId; 2]], sifted: &mut Sifted) {
        let mut displacements = [0.0; BATCH];
        if self.has_any_turned {
            let displacement = |&id| self.proxies.turn(id).map_or(0.0, |it| it.max_displacement);
            for (number, [a, b]) in (0..BATCH).zip(pairs) {
                displacements[number] = displacement(a) + displacement(b);
                sifted.turned |= u64::from(displacements[number] > 0.0) << number;
            }
            sifted.moved |= sifted.turned;
        }
        for number in ones(sifted.moved) {
            let motion = self.travels[0][number] - self.travels[1][number];
            self.shapes[0][number].sweep(motion, displacements[number]);
        }
    }

    /// Filters the first `len` pairs. Meanwhile it prefetches the `next` batch.
    #[inline(always)]
    fn compare<S: Simd>(&self, simd: S, len: usize, next: &[[BoxId; 2]]) -> Verdicts {
        let ([a, b], mut next) = (&self.shapes, next.chunks(LANES));
        let mut all = Verdicts { hits: 0, misses: 0 };
        for (first, (a, b)) in (0..len)
            .step_by(LANES)
            .zip(a.as_chunks().0.iter().zip(b.as_chunks().0))
        {
            self.prefetch(next.next().unwrap_or_default());
            let verdicts = filter(simd, a, b);
            all.hits |= verdicts.hits << first;
            all.misses |= verdicts.misses << first;
        }
        all
    }
}
