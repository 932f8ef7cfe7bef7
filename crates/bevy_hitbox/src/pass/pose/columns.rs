//! The memory that posing writes, cut up so that threads can share it.

use bevy::ecs::entity::Entity;
use bevy::math::Vec2;
use hitbox_broadphase::{Aabb, Buffer, Contents, Layers, SpaceId, take_front};

use super::rows::{Census, Tier};
use crate::components::HitOrder;
use crate::geometry::simd::packed::PackedShape;
use crate::history::sweep_start::SweepStart;
use crate::space::proxies::{ProxySet, partial_column::PartialSlice};

/// A run of slots.
pub(super) struct Columns<'a> {
    pub first_slot: usize,
    pub entities: &'a mut [Entity],
    pub shapes: &'a mut [PackedShape],
    pub boxes: &'a mut [Aabb],
    pub layers: &'a mut [Layers],
    /// It is empty unless the world has spaces.
    pub spaces: &'a mut [SpaceId],
    pub owners: PartialSlice<'a, Entity>,
    pub keys: PartialSlice<'a, Option<HitOrder>>,
    pub motions: PartialSlice<'a, Vec2>,
    /// `starts` lies beside `motions`. This is where it begins in the pass's list of them.
    pub first_start: usize,
    pub starts: &'a mut [SweepStart],
}

impl<'a> Columns<'a> {
    /// Sizes the columns for so many colliders of each [`Tier`]. Their sweep starts are to follow
    /// `first_start` others.
    pub fn of(
        set: &'a mut ProxySet,
        contents: &'a mut Contents,
        (starts, first_start): (&'a mut Vec<SweepStart>, usize),
        census: Census,
    ) -> Self {
        let swept = census.slots(Tier::Swept, Tier::SweptAndOwned);
        let (owned, len) = (census.slots(Tier::SweptAndOwned, Tier::Owned), census.len());
        let end_of_starts = first_start + swept.len();
        set.entities.refit(len, Entity::PLACEHOLDER);
        set.shapes.refit(len, PackedShape::NONE);
        (contents.spaces).refit(if census.has_spaces { len } else { 0 }, SpaceId::default());
        contents.boxes.refit(len, Aabb::default());
        contents.layers.refit(len, Layers::NONE);
        if starts.len() < end_of_starts {
            starts.refit(end_of_starts, SweepStart::default());
        }
        Self {
            first_slot: 0,
            entities: &mut set.entities,
            shapes: &mut set.shapes,
            spaces: &mut contents.spaces,
            boxes: &mut contents.boxes,
            layers: &mut contents.layers,
            owners: set.owners.refit(owned, Entity::PLACEHOLDER),
            keys: set.keys.refit(census.keyed_slots(), None),
            motions: set.motions.refit(swept, Vec2::ZERO),
            first_start,
            starts: &mut starts[first_start..end_of_starts],
        }
    }

    /// Takes `len` slots off the front.
    pub fn split_off(&mut self, len: usize) -> Self {
        let motions = self.motions.split_off(len);
        let swept = motions.values.len();
        (self.first_slot, self.first_start) = (self.first_slot + len, self.first_start + swept);
        Self {
            first_slot: self.first_slot - len,
            entities: take_front(&mut self.entities, len),
            shapes: take_front(&mut self.shapes, len),
            spaces: take_front(&mut self.spaces, len),
            boxes: take_front(&mut self.boxes, len),
            layers: take_front(&mut self.layers, len),
            owners: self.owners.split_off(len),
            keys: self.keys.split_off(len),
            motions,
            first_start: self.first_start - swept,
            starts: take_front(&mut self.starts, swept),
        }
    }
}
