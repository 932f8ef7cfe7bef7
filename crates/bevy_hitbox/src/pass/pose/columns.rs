//! The memory that posing writes, cut up so that threads can share it.

use bevy::ecs::entity::Entity;
use bevy::math::Vec2;
use hitbox_broadphase::{Aabb, Buffer, Contents, Layers, take_front};

use super::rows::Tier;
use crate::geometry::packed::PackedShape;
use crate::history::sweep_start::SweepStart;
use crate::proxies::ProxySet;
use crate::stamp::Stamp;

/// A run of slots. The columns that only some colliders have may be shorter than the rest.
pub(super) struct Columns<'a> {
    pub first_slot: usize,
    pub entities: &'a mut [Entity],
    pub shapes: &'a mut [PackedShape],
    pub restarts: &'a mut [Stamp],
    pub boxes: &'a mut [Aabb],
    pub layers: &'a mut [Layers],
    pub owners: &'a mut [Entity],
    pub motions: &'a mut [Vec2],
    /// Where `starts` begins in the pass's list of them.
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
        counts: [usize; 3],
    ) -> Self {
        let [swept, owned, plain] = Tier::ALL.map(|tier| counts[tier as usize]);
        let len = swept + owned + plain;
        set.entities.refit(len, Entity::PLACEHOLDER);
        set.shapes.refit(len, PackedShape::NONE);
        set.restarts.refit(len, Stamp::default());
        contents.boxes.refit(len, Aabb::default());
        contents.layers.refit(len, Layers::NONE);
        set.owners.refit(swept + owned, Entity::PLACEHOLDER);
        set.motions.refit(swept, Vec2::ZERO);
        if starts.len() < first_start + swept {
            starts.refit(first_start + swept, SweepStart::default());
        }
        Self {
            first_slot: 0,
            entities: &mut set.entities,
            shapes: &mut set.shapes,
            restarts: &mut set.restarts,
            boxes: &mut contents.boxes,
            layers: &mut contents.layers,
            owners: &mut set.owners,
            motions: &mut set.motions,
            first_start,
            starts: &mut starts[first_start..first_start + swept],
        }
    }

    /// Takes `len` slots off the front.
    pub fn split_off(&mut self, len: usize) -> Self {
        (self.first_slot, self.first_start) = (self.first_slot + len, self.first_start + len);
        Self {
            first_slot: self.first_slot - len,
            entities: take_front(&mut self.entities, len),
            shapes: take_front(&mut self.shapes, len),
            restarts: take_front(&mut self.restarts, len),
            boxes: take_front(&mut self.boxes, len),
            layers: take_front(&mut self.layers, len),
            owners: take_front(&mut self.owners, len),
            motions: take_front(&mut self.motions, len),
            first_start: self.first_start - len,
            starts: take_front(&mut self.starts, len),
        }
    }
}
