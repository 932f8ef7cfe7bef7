//! Loads members, each with a collider, for the narrow phase.

use bevy::ecs::entity::Entity;
use bevy::math::Vec2;
use fearless_simd::Level;
use hitbox_broadphase::{BoxId, Layers, Space};

use crate::bits::{BATCH, bits_of, first_bits, ones};
use crate::components::Order;
use crate::geometry::narrow_phase::{Loader, NarrowPhase, Operand, Sifted};
use crate::geometry::simd::filter::Approximation;
use crate::geometry::simd::packed::PackedShape;
use crate::geometry::simd::tile_probe::{Patch, TileProbe};
use crate::geometry::turning::Motion;
use crate::pass::narrow_phase::Tally;
use crate::space::proxies::shape_cache::ShapeId;
use crate::space::{LinearQuadtree, to_aabb};
use crate::swarm::HitSwarm;
use crate::swarm::filter_queue::{FilterBuffers, FilterQueue};
use crate::swarm::screen::{is_plain_turn, margin, square_around};

/// A valid swarm, and what it is tested against.
pub(super) struct SwarmContext<'a> {
    pub swarm: &'a HitSwarm,
    pub order: Order,
    pub owner: Entity,
    pub layers: Layers,
    pub bounding_radius: f32,
    pub tree: &'a LinearQuadtree,
    pub space: Space<'a>,
    pub simd: Level,
}

#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub member: u32,
    pub other: BoxId,
}

/// One thread's working memory.
pub(super) struct Tester {
    buffers: FilterBuffers,
    patches: [Patch; BATCH],
}

impl Default for Tester {
    fn default() -> Self {
        Self {
            buffers: FilterBuffers::default(),
            patches: [Patch::default(); BATCH],
        }
    }
}

/// The last tile map that was met, and a probe for the members at hand.
type LastMap<'a> = Option<(BoxId, TileProbe<'a>)>;

struct MemberLoader<'t, 'a> {
    context: &'t SwarmContext<'a>,
    tester: &'t mut Tester,
    last_map: LastMap<'a>,
    /// Whether the members may be too odd for the filter.
    are_odd: bool,
    may_share_owner: bool,
    /// How many pairs count toward the bound: not those in which a member is far from a collider's
    /// spine, since a search may or may not find these, nor those in empty cells.
    counted: usize,
}

impl Loader for MemberLoader<'_, '_> {
    type Pair = Pair;

    #[inline(always)]
    fn sift(&mut self, pairs: &[Pair], _: &[Pair]) -> Sifted {
        let (context, mut open) = (self.context, first_bits(pairs.len()));
        let mut sifted = Sifted {
            doubts: open,
            ..Sifted::default()
        };
        if !self.are_odd {
            let in_empty_cells;
            (sifted, in_empty_cells) = self.tester.filter(context, pairs, &mut self.last_map);
            open &= !in_empty_cells;
            if context.tree.index.has_spines() {
                open &= bits_of(pairs.iter().map(|pair| context.is_near_spine(pair)));
            }
        }
        self.counted += open.count_ones() as usize;
        if self.may_share_owner {
            open &= bits_of(pairs.iter().map(|pair| !context.shares_owner(pair)));
        }
        (sifted.hits, sifted.doubts) = (sifted.hits & open, sifted.doubts & open);
        if context.tree.proxies.has_motions() {
            for number in ones(sifted.doubts) {
                self.note_motion(number, pairs[number], &mut sifted);
            }
        }
        sifted
    }

    #[inline]
    fn operands(&self, Pair { member, other }: Pair) -> Option<[Operand<'_>; 2]> {
        let LinearQuadtree { index, proxies, .. } = self.context.tree;
        let (shape, bounds) = self.context.swarm.member(member as usize).ok()?;
        let others = (proxies.shape(other)?, proxies.motion(other));
        (to_aabb(bounds).overlaps(&index.contents(other.partition()).boxes[other.slot()]))
            .then_some([(shape, Motion::STILL), others])
    }

    #[inline(always)]
    fn is_swapped(&self, pair: Pair) -> bool {
        self.context.tree.proxies.order(pair.other) < self.context.order
    }
}

impl MemberLoader<'_, '_> {
    fn note_motion(&self, number: usize, pair: Pair, sifted: &mut Sifted) {
        let motion = self.context.tree.proxies.motion(pair.other);
        if !motion.is_still() {
            let are_circles = |operands: [Operand; 2]| operands.iter().all(|it| it.0.is_circle());
            let is_plain = motion.turn.is_none() && self.operands(pair).is_some_and(are_circles);
            sifted.moved |= 1 << number;
            sifted.turned |= u64::from(motion.turn.is_some()) << number;
            sifted.circles |= u64::from(is_plain) << number;
        }
    }
}

impl Tester {
    /// Adds the `hits` among some `pairs`, whose members either [are odd](crate::swarm::screen::Passed)
    /// or have passed as near.
    pub fn test(
        &mut self,
        context: &SwarmContext,
        (pairs, are_odd): (&[Pair], bool),
        hits: &mut Vec<Pair>,
    ) -> Tally {
        let (mut loader, before) = (self.loader(context, are_odd), hits.len());
        let mut narrow_phase = NarrowPhase::new(context.simd);
        for pairs in pairs.chunks(BATCH) {
            let found = narrow_phase.hits(&mut loader, pairs);
            if hits.capacity() - hits.len() < found.count_ones() as usize {
                // Doubling would waste much of what a member is allowed to take.
                hits.reserve_exact(hits.len() / 8 + 4 * BATCH);
            }
            hits.extend(ones(found).map(|number| pairs[number]));
        }
        let (pairs, hits) = (loader.counted, hits.len() - before);
        Tally {
            pairs,
            hits,
            misses: pairs - hits,
            swept_misses: 0,
        }
    }

    /// Which of up to a batch of `pairs` hit. Their members must be valid.
    pub fn hits(&mut self, context: &SwarmContext, pairs: &[Pair]) -> u64 {
        let is_odd = |pair: &Pair| !is_plain_turn(context.swarm.rotations()[pair.member as usize]);
        let mut loader = self.loader(context, pairs.iter().any(is_odd));
        NarrowPhase::new(context.simd).hits(&mut loader, pairs)
    }

    fn loader<'t, 'a>(
        &'t mut self,
        context: &'t SwarmContext<'a>,
        are_odd: bool,
    ) -> MemberLoader<'t, 'a> {
        MemberLoader {
            context,
            tester: self,
            last_map: None,
            are_odd,
            may_share_owner: context.may_share_owner(),
            counted: 0,
        }
    }

    /// Besides the filter's outcome, returns the pairs with a tile map that is empty there.
    #[inline(never)]
    fn filter<'a>(
        &mut self,
        context: &SwarmContext<'a>,
        pairs: &[Pair],
        last_map: &mut LastMap<'a>,
    ) -> (Sifted, u64) {
        let mut queue = FilterQueue::new(context.simd, context.swarm, &mut self.buffers);
        let (positions, mut number, mut in_empty_cells) = (context.swarm.positions(), 0, 0);
        while let Some(&Pair { member, other }) = pairs.get(number) {
            let Some(probe) = context.probe(other, last_map) else {
                queue.push(number, member, context.approximate(other));
                number += 1;
                continue;
            };
            // Most cells are empty, and which are not is unpredictable.
            let (first, mut occupied) = (number, 0);
            while let Some(pair) = pairs.get(number).filter(|pair| pair.other == other) {
                let patch = probe.patch_at(positions[pair.member as usize]);
                occupied |= u64::from(!patch.is_empty()) << number;
                self.patches[number % BATCH] = patch;
                number += 1;
            }
            in_empty_cells |= first_bits(number) & !first_bits(first) & !occupied;
            for number in ones(occupied) {
                for cell in probe.approximate(self.patches[number]) {
                    queue.push(number, pairs[number].member, cell);
                }
            }
        }
        (queue.finish(), in_empty_cells)
    }
}

impl<'a> SwarmContext<'a> {
    /// Whether any collider can have the swarm's owner.
    fn may_share_owner(&self) -> bool {
        let proxies = &self.tree.proxies;
        proxies.sets.iter().any(|set| set.owners.len() > 0) || proxies.find(self.owner).is_some()
    }

    #[inline(always)]
    fn shares_owner(&self, pair: &Pair) -> bool {
        self.tree.proxies.owner(pair.other) == self.owner
    }

    #[inline(always)]
    fn is_near_spine(&self, pair: &Pair) -> bool {
        let square = square_around(
            self.swarm.positions()[pair.member as usize],
            self.bounding_radius,
        );
        self.tree.index.spine_touches(pair.other, &to_aabb(square))
    }

    /// `None` unless the collider is a tile map that has not swept.
    #[inline(always)]
    fn probe(&self, id: BoxId, last_map: &mut LastMap<'a>) -> Option<TileProbe<'a>> {
        if self.tree.proxies.packed_shape(id).kind_bits() == PackedShape::ROUNDED_BOX_BITS {
            return None;
        }
        if last_map.is_none_or(|(last, _)| last != id) {
            *last_map = Some((id, self.new_probe(id)?));
        }
        last_map.map(|(_, probe)| probe)
    }

    #[inline(never)]
    fn new_probe(&self, id: BoxId) -> Option<TileProbe<'a>> {
        let proxies = &self.tree.proxies;
        TileProbe::new(
            &proxies.shape(id)?,
            margin(self.bounding_radius, Vec2::ZERO),
        )
        .filter(|_| proxies.motion(id).is_still())
    }

    /// One that holds for a collider all along its way.
    #[inline(always)]
    fn approximate(&self, id: BoxId) -> Approximation {
        let (proxies, set) = (&self.tree.proxies, self.tree.proxies.set_of(id));
        let mut approximation = Approximation::fetch(proxies.packed_shape(id));
        approximation.complete(|handle| set.cache.get(ShapeId(handle)));
        if let Some(&travel) = set.motions.get(id.slot()) {
            approximation.displace(proxies.turn(id).map_or(0.0, |turn| turn.max_displacement));
            approximation.sweep(travel);
        }
        approximation
    }
}
