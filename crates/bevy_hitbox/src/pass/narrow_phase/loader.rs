//! Loads pairs of colliders for the narrow phase, with what their tests read copied side by side.

use bevy::math::Vec2;
use fearless_simd::{Level, dispatch, prelude::*, u32x8};
use hitbox_broadphase::{BoxId, Layers, Partition, prefetch};

use crate::bits::{BATCH, first_bits, ones};
use crate::geometry::convex::AxisAligned;
use crate::geometry::narrow_phase::{Loader, Operand, Sifted};
use crate::geometry::simd::filter::{Approximation, Verdicts, filter};
use crate::geometry::simd::lanes::LANES;
use crate::geometry::simd::packed::PackedShape;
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
    /// The first of each pair, and the second.
    sides: [Side; 2],
    /// The first of each pair that has moved, where it is now.
    unswept: [Approximation; BATCH],
    /// The pairs whose first detects the second, and the other way round.
    detecting: [u64; 2],
}

struct Side {
    shapes: [Approximation; BATCH],
    member_of: [u32; BATCH],
    detects: [u32; BATCH],
    motions: [Vec2; BATCH],
}

impl Loader for ColliderLoader<'_> {
    type Pair = [BoxId; 2];

    #[inline(always)]
    fn sift(&mut self, pairs: &[Self::Pair], later: &[Self::Pair]) -> Sifted {
        let sifted = self.fetch(pairs);
        let verdicts = dispatch!(self.simd, simd => self.filter(simd, pairs.len(), later));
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
    fn circles(&self, number: usize) -> [(AxisAligned, Vec2); 2] {
        let [a, b] = &self.sides;
        [
            (self.unswept[number].circle(), a.motions[number]),
            (b.shapes[number].circle(), b.motions[number]),
        ]
    }

    #[inline(always)]
    fn is_swapped(&self, [a, b]: Self::Pair) -> bool {
        self.proxies.precedes(b, a)
    }
}

impl<'a> ColliderLoader<'a> {
    pub fn new(tree: &'a LinearQuadtree, simd: Level) -> Self {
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
            simd,
            has_owners: tree.proxies.sets.iter().any(|set| set.owners.len() > 0),
            is_any_swept: tree.proxies.has_motions(),
            has_any_turned: tree.proxies.sets.iter().any(|set| set.turns.len() > 0),
            sides: [EMPTY; 2],
            unswept: [Approximation::NONE; BATCH],
            detecting: [0; 2],
        }
    }

    /// Of the last batch.
    #[inline(always)]
    pub fn detecting(&self) -> [u64; 2] {
        self.detecting
    }

    /// It gathers first, so that cache misses overlap.
    fn fetch(&mut self, pairs: &[[BoxId; 2]]) -> Sifted {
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
        let mut sifted = if self.is_any_swept {
            self.fetch_motions(pairs)
        } else {
            Sifted::default()
        };
        if kinds != PackedShape::ROUNDED_BOX_BITS {
            for (number, pair) in (0..BATCH).zip(pairs) {
                for (side, &id) in self.sides.iter_mut().zip(pair) {
                    let cache = &self.proxies.set_of(id).cache;
                    side.shapes[number].complete(|handle| cache.get(ShapeId(handle)));
                }
            }
        }
        if self.is_any_swept {
            self.allow_for_motions(pairs, &mut sifted);
        }
        sifted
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
            sifted.circles &= !sifted.turned;
        }
        let [a, b] = &mut self.sides;
        for number in ones(sifted.moved) {
            self.unswept[number] = a.shapes[number];
            a.shapes[number].sweep(a.motions[number] - b.motions[number], displacements[number]);
        }
    }

    fn fetch_motions(&mut self, pairs: &[[BoxId; 2]]) -> Sifted {
        let columns = (self.proxies.sets.each_ref()).map(|set| &set.motions);
        let motion_of = |id: &BoxId| columns[id.partition() as usize].get(id.slot());
        let is_swept = |id: &BoxId| motion_of(id).is_some();
        let mut sifted = Sifted::default();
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
            sifted.moved |= u64::from(has_moved) << number;
            sifted.circles |= u64::from(has_moved & are_circles) << number;
        }
        sifted
    }

    /// Filters the first `len` pairs, and notes who detects whom. Meanwhile it prefetches the `next` batch.
    #[inline(always)]
    fn filter<S: Simd>(&mut self, simd: S, len: usize, next: &[[BoxId; 2]]) -> Verdicts {
        let ([a, b], mut next) = (&self.sides, next.chunks(LANES));
        let mut all = Verdicts { hits: 0, misses: 0 };
        self.detecting = [0; 2];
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
            self.detecting[0] |= a.detects(simd, b, first) << first;
            self.detecting[1] |= b.detects(simd, a, first) << first;
        }
        all
    }
}

impl Side {
    /// Those of the eight from `first` on that detect their counterparts on the `other` side.
    #[inline(always)]
    fn detects<S: Simd>(&self, simd: S, other: &Self, first: usize) -> u64 {
        let detects = u32x8::from_slice(simd, &self.detects[first..][..LANES]);
        let member_of = u32x8::from_slice(simd, &other.member_of[first..][..LANES]);
        (detects & member_of).simd_ne(0).to_bitmask()
    }
}
