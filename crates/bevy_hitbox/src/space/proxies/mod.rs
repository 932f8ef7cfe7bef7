//! The proxies: what a pass knows of each collider.
//!
//! A proxy is one slot of a [`ProxySet`], and has the [`BoxId`] of its box in the broad phase,
//! which holds its layers too.

pub(crate) mod directory;
pub(crate) mod numbering;
pub(crate) mod partial_column;
mod pose_column;
pub(crate) mod shape_cache;
mod tie_breaks;

use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bevy::ecs::entity::Entity;
use bevy::math::Vec2;
use hitbox_broadphase::{BoxId, Lazy, prefetch};

use crate::components::{HitOrder, Order};
use crate::geometry::simd::packed::PackedShape;
use crate::geometry::turning::{Motion, Turn};
use crate::geometry::world_shape::WorldShape;
use crate::history::one_way_poses::Poses;
use crate::shape::error::InvalidShape;
use directory::Directory;
use partial_column::PartialColumn;
use pose_column::PoseColumn;
use shape_cache::{ShapeCache, ShapeId};
use tie_breaks::TieBreaks;

/// The proxies of one partition of the broad phase, in columns.
#[derive(Default)]
pub(crate) struct ProxySet {
    /// The slot of scenery that is gone holds a placeholder.
    pub entities: Vec<Entity>,
    pub shapes: Vec<PackedShape>,
    pub owners: PartialColumn<Entity>,
    /// It covers all that have a key, and whatever lies between them.
    pub keys: PartialColumn<Option<HitOrder>>,
    pub tie_breaks: Lazy<TieBreaks>,
    /// How far each swept collider has come since the last pass.
    pub motions: PartialColumn<Vec2>,
    /// It covers all that have turned since, and whatever lies between them.
    pub turns: PartialColumn<Option<Turn>>,
    /// The slot and the +Y side of each one-way collider, in order.
    pub one_ways: Vec<(usize, Vec2)>,
    pub one_way_poses: PoseColumn,
    pub cache: ShapeCache,
    /// In no order.
    pub skipped: Vec<Skipped>,
    /// How many slots hold a placeholder.
    pub vacancies: usize,
}

impl ProxySet {
    #[inline(always)]
    pub fn key(&self, slot: usize) -> Option<HitOrder> {
        *self.keys.get(slot)?
    }

    /// A number that sorts the colliders of this set in the order of events.
    #[inline(always)]
    pub fn tie_break(&self, slot: usize) -> u32 {
        if self.keys.len() == 0 {
            return self.entities[slot].index_u32();
        }
        let tie_breaks =
            (self.tie_breaks).get_or_build(|it| it.rebuild(&self.keys, &self.entities));
        tie_breaks.of(slot, self.entities[slot])
    }
}

/// A collider that the pass leaves out.
#[derive(Clone, Copy)]
pub(crate) struct Skipped {
    pub entity: Entity,
    pub fault: Fault,
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error(transparent)]
    Shape(#[from] InvalidShape),
    #[error("it has no `Transform`")]
    NoTransform,
    #[error("its parents form a loop")]
    ParentLoop,
    #[error("member {0} of its swarm, and perhaps later ones: {1}")]
    Member(u32, InvalidShape),
}

/// The proxies of the last pass.
#[derive(Default)]
pub(crate) struct Proxies {
    /// By [`Partition`](hitbox_broadphase::Partition).
    pub sets: [ProxySet; 3],
    /// The bits of each entity's id.
    pub directory: Directory,
    /// It is atomic, since the diff only reads the tree.
    is_roster_known: AtomicBool,
}

impl Proxies {
    /// A slot has come or gone, or has another entity, owner, space, key or layers.
    pub fn note_roster_change(&mut self) {
        *self.is_roster_known.get_mut() = false;
    }

    /// Whether one was noted since the last call, or there was no call yet.
    pub fn take_roster_change(&self) -> bool {
        !self.is_roster_known.swap(true, Relaxed)
    }

    #[inline(always)]
    pub fn set_of(&self, id: BoxId) -> &ProxySet {
        &self.sets[id.partition() as usize]
    }

    #[inline(always)]
    pub fn entity(&self, id: BoxId) -> Entity {
        self.set_of(id).entities[id.slot()]
    }

    /// Whether any collider may have a [`HitOrder`].
    #[inline(always)]
    pub fn has_keys(&self) -> bool {
        self.sets.iter().fold(0, |len, set| len | set.keys.len()) > 0
    }

    /// Whether any collider is swept.
    #[inline(always)]
    pub fn has_motions(&self) -> bool {
        self.sets.iter().any(|set| set.motions.len() > 0)
    }

    pub fn has_turns(&self) -> bool {
        self.sets.iter().any(|set| set.turns.len() > 0)
    }

    pub fn has_owners(&self) -> bool {
        self.sets.iter().any(|set| set.owners.len() > 0)
    }

    #[inline(always)]
    pub fn order(&self, id: BoxId) -> Order {
        Order::new(self.set_of(id).key(id.slot()), self.entity(id))
    }

    /// That of any entity. One that the pass has not seen has no key.
    #[inline]
    pub fn order_of(&self, entity: Entity) -> Order {
        let id = self.has_keys().then(|| self.find(entity)).flatten();
        id.map_or(Order::new(None, entity), |id| self.order(id))
    }

    /// Whether `a` comes before `b` in the order of events.
    #[inline(always)]
    pub fn precedes(&self, a: BoxId, b: BoxId) -> bool {
        if self.has_keys() {
            self.order(a) < self.order(b)
        } else {
            self.entity(a).index_u32() < self.entity(b).index_u32()
        }
    }

    #[inline]
    pub fn owner(&self, id: BoxId) -> Entity {
        (self.set_of(id).owners.get(id.slot()).copied()).unwrap_or_else(|| self.entity(id))
    }

    #[inline(always)]
    pub fn have_one_owner(&self, [a, b]: [BoxId; 2]) -> bool {
        match [a, b].map(|id| self.set_of(id).owners.get(id.slot()).copied()) {
            [None, None] => false,
            [of_a, of_b] => {
                of_a.unwrap_or_else(|| self.entity(a)) == of_b.unwrap_or_else(|| self.entity(b))
            }
        }
    }

    #[inline(always)]
    pub fn motion(&self, id: BoxId) -> Motion {
        Motion {
            travel: self.travel(id),
            turn: self.turn(id),
        }
    }

    #[inline(always)]
    pub fn travel(&self, id: BoxId) -> Vec2 {
        (self.set_of(id).motions.get(id.slot()).copied()).unwrap_or_default()
    }

    #[inline(always)]
    pub fn turn(&self, id: BoxId) -> Option<Turn> {
        *self.set_of(id).turns.get(id.slot())?
    }

    /// The side from which a mover meets it, if it is one-way.
    #[inline]
    pub fn one_way(&self, id: BoxId) -> Option<Vec2> {
        let one_ways = &self.set_of(id).one_ways;
        let found = one_ways.binary_search_by_key(&id.slot(), |&(slot, _)| slot);
        Some(one_ways[found.ok()?].1)
    }

    pub fn one_way_poses(&self) -> Poses {
        self.sets
            .each_ref()
            .map(|set| set.one_way_poses.list.clone())
    }

    #[inline(always)]
    pub fn packed_shape(&self, id: BoxId) -> &PackedShape {
        &self.set_of(id).shapes[id.slot()]
    }

    /// Asks for what a sweep reads of a collider besides its shape.
    #[inline(always)]
    pub fn prefetch_motion(&self, id: BoxId) {
        let set = self.set_of(id);
        prefetch(set.motions.address_of(id.slot()));
        prefetch(set.entities.as_ptr().wrapping_add(id.slot()));
    }

    /// The shape, unless the collider is skipped.
    #[inline(always)]
    pub fn shape(&self, id: BoxId) -> Option<WorldShape<'_>> {
        let cache = &self.set_of(id).cache;
        self.packed_shape(id)
            .unpack(|handle| cache.get(ShapeId(handle)))
    }

    /// The proxy of `entity`, if the pass saw its collider, even one that it skipped.
    #[inline(always)]
    pub fn find(&self, entity: Entity) -> Option<BoxId> {
        let id = BoxId::from_bits(self.directory.get(entity)?);
        (self.set_of(id).entities.get(id.slot()) == Some(&entity)).then_some(id)
    }

    /// How many colliders the pass saw, skipped or not.
    pub fn len(&self) -> usize {
        let lens = self
            .sets
            .iter()
            .map(|set| set.entities.len() - set.vacancies);
        lens.sum()
    }

    pub fn skipped(&self) -> impl Iterator<Item = &Skipped> {
        self.sets.iter().flat_map(|set| &set.skipped)
    }

    /// Every slot, with or without a shape.
    #[cfg(feature = "debug")]
    pub fn ids(&self) -> impl Iterator<Item = BoxId> {
        (hitbox_broadphase::Partition::ALL.into_iter()).flat_map(|partition| {
            let slots = 0..self.sets[partition as usize].entities.len();
            slots.map(move |slot| BoxId::new(partition, slot))
        })
    }
}
