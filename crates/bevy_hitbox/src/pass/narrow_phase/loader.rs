//! Loads pairs of colliders for the narrow phase.

use bevy::ecs::entity::Entity;
use bevy::math::{Vec2, Vec4};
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

/// Where the shapes and the layers of a batch's pairs lie.
type Addresses<'a> = [[(&'a PackedShape, &'a Layers); 2]; BATCH];

/// The same for their travels and their entities, which only sweeps need.
type SweepAddresses<'a> = [[(&'a Vec2, &'a Entity); 2]; BATCH];

pub(super) struct ColliderLoader<'a> {
    proxies: &'a Proxies,
    /// By partition.
    columns: [(&'a [PackedShape], &'a [Layers]); 3],
    simd: Level,
    has_owners: bool,
    has_keys: bool,
    is_any_swept: bool,
    has_any_turned: bool,
    /// This batch's are at `turn`. The others are the next one's, if that `is_next_located`.
    addresses: [Addresses<'a>; 2],
    sweep_addresses: [SweepAddresses<'a>; 2],
    turn: usize,
    is_next_located: bool,
    upright: UprightPairs,
    /// Of the first of each pair, and of the second.
    shapes: [[Approximation; BATCH]; 2],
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
        self.turn ^= 1;
        if !self.is_next_located {
            self.locate(pairs, self.turn);
        }
        if self.is_any_swept {
            sifted.moved = self.fetch_travels(pairs.len());
        }
        let verdicts = (self.filter_upright(pairs.len(), sifted.moved))
            .unwrap_or_else(|| self.filter_any(pairs, &mut sifted));
        self.locate(later, self.turn ^ 1);
        self.is_next_located = !later.is_empty();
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
    fn circles(&self, number: usize, pair: Self::Pair) -> Option<([Circle; 2], bool)> {
        let [(a, _), (b, _)] = self.addresses[self.turn % 2][number % BATCH];
        let [own, other] = self.sweep_addresses[self.turn % 2][number % BATCH];
        let is_swapped = if self.has_keys {
            self.is_swapped(pair)
        } else {
            other.1.index_u32() < own.1.index_u32()
        };
        Some(([a.circle(*own.0)?, b.circle(*other.0)?], is_swapped))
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
            has_keys: tree.proxies.has_keys(),
            is_any_swept: tree.proxies.has_motions(),
            has_any_turned: tree.proxies.has_turns(),
            addresses: [[[(&PackedShape::NONE, &Layers::NONE); 2]; BATCH]; 2],
            sweep_addresses: [[[(&Vec2::ZERO, &Entity::PLACEHOLDER); 2]; BATCH]; 2],
            turn: 0,
            is_next_located: false,
            upright: UprightPairs::default(),
            shapes: [[Approximation::NONE; BATCH]; 2],
            detecting: [0; 2],
        }
    }

    /// Of the last batch.
    #[inline(always)]
    pub fn detecting(&self) -> [u64; 2] {
        self.detecting
    }

    /// Notes where up to a batch of `pairs` lie, and prefetches them.
    #[inline(never)]
    fn locate(&mut self, pairs: &[[BoxId; 2]], turn: usize) {
        let ids = pairs[..pairs.len().min(BATCH)].as_flattened();
        if ids
            .iter()
            .fold(true, |all, id| all & (id.partition() == Partition::Moving))
        {
            self.locate_in(|_| Partition::Moving, ids, turn);
        } else {
            self.locate_in(BoxId::partition, ids, turn);
        }
    }

    #[inline(always)]
    fn locate_in(&mut self, partition: impl Fn(BoxId) -> Partition, ids: &[BoxId], turn: usize) {
        let (columns, sets) = (self.columns, &self.proxies.sets);
        for (address, &id) in self.addresses[turn % 2]
            .as_flattened_mut()
            .iter_mut()
            .zip(ids)
        {
            let (shapes, layers) = columns[partition(id) as usize];
            *address = (&shapes[id.slot()], &layers[id.slot()]);
            prefetch(address.0);
            prefetch(address.1);
        }
        if self.is_any_swept {
            let addresses = self.sweep_addresses[turn % 2].as_flattened_mut();
            for (address, &id) in addresses.iter_mut().zip(ids) {
                let set = &sets[partition(id) as usize];
                let travel = set.motions.get(id.slot()).unwrap_or(&Vec2::ZERO);
                *address = (travel, &set.entities[id.slot()]);
                prefetch(address.0);
                prefetch(address.1);
            }
        }
    }

    /// Gives the shapes of the first `len` pairs, and notes who detects whom.
    #[inline(always)]
    fn fetch(&mut self, len: usize, mut put: impl FnMut(&mut Self, usize, [&PackedShape; 2])) {
        let mut detecting = [0; 2];
        for number in (0..len.min(BATCH)).rev() {
            let [(a, own), (b, other)] = self.addresses[self.turn % 2][number];
            put(self, number, [a, b]);
            detecting[0] = detecting[0] * 2 + u64::from(own.detects & other.member_of != 0);
            detecting[1] = detecting[1] * 2 + u64::from(other.detects & own.member_of != 0);
        }
        self.detecting = detecting;
    }

    /// Returns those of the first `len` pairs in which something has moved.
    fn fetch_travels(&mut self, len: usize) -> u64 {
        let (turn, mut moved) = (self.turn % 2, 0);
        for number in (0..len.min(BATCH)).rev() {
            let [(&own, _), (&other, _)] = self.sweep_addresses[turn][number];
            let place = self.addresses[turn][number][0].0.origin();
            self.upright.set_motion(number, own - other, place);
            moved = 2 * moved + u64::from(Vec4::from((own, other)) != Vec4::ZERO);
        }
        moved
    }

    /// The quick filter, unless some pair is not for it.
    #[inline(never)]
    fn filter_upright(&mut self, len: usize, moved: u64) -> Option<Verdicts> {
        if self.has_any_turned || !self.upright.is_worth_trying() {
            return None;
        }
        dispatch!(self.simd, simd => {
            self.fetch(len, #[inline(always)] |it, number, shapes| it.upright.set(simd, number, shapes));
            self.upright.filter(simd, len, moved)
        })
    }

    #[inline(never)]
    fn filter_any(&mut self, pairs: &[[BoxId; 2]], sifted: &mut Sifted) -> Verdicts {
        let mut kinds = 0;
        self.fetch(
            pairs.len(),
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
        dispatch!(self.simd, simd => self.compare(simd, pairs.len()))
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
            let [(own, _), (other, _)] = self.sweep_addresses[self.turn % 2][number];
            let motion = own - other;
            self.shapes[0][number].sweep(motion, displacements[number]);
        }
    }

    /// Filters the first `len` pairs.
    #[inline(always)]
    fn compare<S: Simd>(&self, simd: S, len: usize) -> Verdicts {
        let [a, b] = &self.shapes;
        let mut all = Verdicts { hits: 0, misses: 0 };
        for (first, (a, b)) in (0..len)
            .step_by(LANES)
            .zip(a.as_chunks().0.iter().zip(b.as_chunks().0))
        {
            let verdicts = filter(simd, a, b);
            all.hits |= verdicts.hits << first;
            all.misses |= verdicts.misses << first;
        }
        all
    }
}
