//! Tests members against colliders, as colliders are tested among themselves.

use bevy::ecs::entity::Entity;
use fearless_simd::Level;
use hitbox_broadphase::{BoxId, Layers};

use crate::bits::{BATCH, ones};
use crate::geometry::filter::Approximation;
use crate::geometry::overlap::overlaps;
use crate::geometry::tile_probe::TileProbe;
use crate::geometry::turn::{Motion, sweep::sweep_turning};
use crate::geometry::world_shape::WorldShape;
use crate::linear_quadtree::{LinearQuadtree, to_rect};
use crate::order::Order;
use crate::proxies::shape_cache::ShapeId;
use crate::swarm::{HitSwarm, batch::Batch};

/// A valid swarm, and what it is tested against.
pub(super) struct Subject<'a> {
    pub swarm: &'a HitSwarm,
    pub order: Order,
    pub owner: Entity,
    pub layers: Layers,
    pub reach: f32,
    pub tree: &'a LinearQuadtree,
    pub simd: Level,
}

#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub member: u32,
    pub other: BoxId,
}

impl Subject<'_> {
    /// Tests each of the `members` against its counterpart among the `others`, and adds the `hits`.
    ///
    /// It returns how many pairs count toward the pass's bound: those whose boxes touch. Any search
    /// finds all of these, so their number does not depend on which was used.
    pub fn test(
        &self,
        batch: &mut Batch,
        (members, others): (&[u32], &[BoxId]),
        hits: &mut Vec<Pair>,
    ) -> usize {
        let mut pairs = 0;
        for (members, others) in members.chunks(BATCH).zip(others.chunks(BATCH)) {
            let valid = batch.place(self.simd, self.swarm, members);
            let (touching, open) = self.compare_boxes(batch, others);
            pairs += (valid & touching).count_ones() as usize;
            let found = self.decide(batch, others, valid & open);
            hits.extend(ones(found).map(|number| Pair {
                member: members[number],
                other: others[number],
            }));
        }
        pairs
    }

    /// Returns the pairs whose boxes touch, and those of them that can be hits.
    fn compare_boxes(&self, batch: &Batch, others: &[BoxId]) -> (u64, u64) {
        let LinearQuadtree { index, proxies, .. } = self.tree;
        let (mut touching, mut open) = (0, 0);
        for (number, (own, &id)) in batch.boxes().iter().zip(others).enumerate() {
            let contents = index.contents(id.partition());
            let bounds = &contents.boxes[id.slot()];
            let is_near_spine = contents.spines.is_empty() || index.spine_touches(id, own);
            touching |= u64::from(is_near_spine & own.touches(bounds)) << number;
            open |= u64::from(own.overlaps(bounds) & (proxies.owner(id) != self.owner)) << number;
        }
        (touching, touching & open)
    }

    /// Returns the hits among the `open` pairs. The vector filter decides most, a look at the cells
    /// most of those with a tile map, and exact tests the rest.
    fn decide(&self, batch: &mut Batch, others: &[BoxId], open: u64) -> u64 {
        let proxies = &self.tree.proxies;
        let verdicts = batch.filter(self.simd, self.swarm, open, |it| {
            self.approximate(others[it])
        });
        let mut hits = verdicts.hits;
        let mut last_map: Option<(BoxId, Option<TileProbe>)> = None;
        for number in ones(open & !verdicts.hits & !verdicts.misses) {
            let id = others[number];
            let Some((member, other)) = batch.shape(self.swarm, number).zip(proxies.shape(id))
            else {
                continue;
            };
            last_map.take_if(|(last, _)| *last != id);
            let (_, probe) = last_map.get_or_insert_with(|| {
                let probe = TileProbe::of(&other);
                (id, probe.filter(|_| proxies.motion(id).is_still()))
            });
            let bounds = to_rect(batch.boxes()[number]);
            let verdict = probe.as_ref().and_then(|it| it.overlaps(&member, bounds));
            hits |=
                u64::from(verdict.unwrap_or_else(|| self.meet(&member, (&other, id)))) << number;
        }
        hits
    }

    /// One that holds for a collider all along its way.
    #[inline(always)]
    fn approximate(&self, id: BoxId) -> Approximation {
        let (proxies, set) = (&self.tree.proxies, self.tree.proxies.set_of(id));
        let mut approximation = Approximation::fetch(proxies.packed_shape(id));
        approximation.complete(|handle| set.cache.get(ShapeId(handle)));
        if let Some(&travel) = set.motions.get(id.slot()) {
            approximation.stray(proxies.turn(id).map_or(0.0, |turn| turn.stray));
            approximation.sweep(travel);
        }
        approximation
    }

    /// The exact test. Rounding may tell its two orders apart, so it has the one of an entity.
    fn meet(&self, member: &WorldShape, (other, id): (&WorldShape, BoxId)) -> bool {
        let proxies = &self.tree.proxies;
        let motion = proxies.motion(id);
        let mut sides = [(member, Motion::STILL), (other, motion)];
        if proxies.order(id) < self.order {
            sides.reverse();
        }
        let [a, b] = sides;
        if motion.is_still() {
            overlaps(a.0, b.0)
        } else {
            sweep_turning(a, b).is_some()
        }
    }
}
