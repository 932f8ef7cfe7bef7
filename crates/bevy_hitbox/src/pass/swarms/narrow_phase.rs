//! Tests members against colliders, as colliders are tested among themselves.

use bevy::ecs::entity::Entity;
use bevy::math::Vec2;
use fearless_simd::Level;
use hitbox_broadphase::{BoxId, Layers};

use crate::bits::{BATCH, bits_of, first_bits, ones};
use crate::components::Order;
use crate::geometry::composite::overlap::overlaps;
use crate::geometry::simd::filter::Approximation;
use crate::geometry::simd::packed::PackedShape;
use crate::geometry::simd::tile_probe::{Patch, TileProbe};
use crate::geometry::turning::Motion;
use crate::geometry::turning::sweep::sweep_turning;
use crate::space::proxies::shape_cache::ShapeId;
use crate::space::{LinearQuadtree, to_aabb};
use crate::swarm::HitSwarm;
use crate::swarm::filter_queue::{FilterBuffers, FilterQueue, Outcome};
use crate::swarm::screen::{margin, square_around};

/// A valid swarm, and what it is tested against.
pub(super) struct SwarmContext<'a> {
    pub swarm: &'a HitSwarm,
    pub order: Order,
    pub owner: Entity,
    pub layers: Layers,
    pub bounding_radius: f32,
    pub tree: &'a LinearQuadtree,
    pub simd: Level,
}

#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub member: u32,
    pub other: BoxId,
}

pub(super) struct NarrowPhase {
    buffers: FilterBuffers,
    patches: [Patch; BATCH],
}

impl Default for NarrowPhase {
    fn default() -> Self {
        Self {
            buffers: FilterBuffers::default(),
            patches: [Patch::default(); BATCH],
        }
    }
}

/// The last tile map that was met, and a probe for the members at hand.
type LastMap<'a> = Option<(BoxId, TileProbe<'a>)>;

impl NarrowPhase {
    /// Tests `pairs` of members that are not odd, and adds the `hits` among them. The vector filter
    /// decides most, a tile map's cell by cell, and exact tests the rest.
    ///
    /// It returns how many count toward the pass's bound: not those in which a member is far from
    /// a collider's spine, since a search may or may not find these, nor those in empty cells.
    pub fn test(&mut self, context: &SwarmContext, pairs: &[Pair], hits: &mut Vec<Pair>) -> usize {
        let (mut counted, mut last_map) = (0, None);
        let may_share_owner = context.may_share_owner();
        for pairs in pairs.chunks(BATCH) {
            let (outcome, in_empty_cells) = self.filter(context, pairs, &mut last_map);
            let mut open = first_bits(pairs.len()) & !in_empty_cells;
            if context.tree.index.has_spines() {
                open &= bits_of(pairs.iter().map(|pair| context.is_near_spine(pair)));
            }
            counted += open.count_ones() as usize;
            if may_share_owner {
                open &= bits_of(pairs.iter().map(|pair| !context.shares_owner(pair)));
            }
            let found = ones(open & outcome.doubts).fold(open & outcome.hits, |found, number| {
                found | u64::from(context.meets(&pairs[number])) << number
            });
            if hits.capacity() - hits.len() < found.count_ones() as usize {
                // Doubling would waste much of what a member is allowed to take.
                hits.reserve_exact(hits.len() / 8 + 4 * BATCH);
            }
            hits.extend(ones(found).map(|number| pairs[number]));
        }
        counted
    }

    /// Besides the filter's outcome, returns the pairs with a tile map that is empty there.
    #[inline(never)]
    fn filter<'a>(
        &mut self,
        context: &SwarmContext<'a>,
        pairs: &[Pair],
        last_map: &mut LastMap<'a>,
    ) -> (Outcome, u64) {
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
    pub fn shares_owner(&self, pair: &Pair) -> bool {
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

    /// The exact test, just as an entity would have it: rounding may tell its two orders apart.
    #[inline(never)]
    pub fn meets(&self, &Pair { member, other: id }: &Pair) -> bool {
        let LinearQuadtree { index, proxies, .. } = self.tree;
        let (Ok((member, bounds)), Some(other)) =
            (self.swarm.member(member as usize), proxies.shape(id))
        else {
            return false;
        };
        let motion = proxies.motion(id);
        let mut sides = [(&member, Motion::STILL), (&other, motion)];
        if proxies.order(id) < self.order {
            sides.reverse();
        }
        let [a, b] = sides;
        to_aabb(bounds).overlaps(&index.contents(id.partition()).boxes[id.slot()])
            && if motion.is_still() {
                overlaps(a.0, b.0)
            } else {
                sweep_turning(a, b).is_some()
            }
    }
}
