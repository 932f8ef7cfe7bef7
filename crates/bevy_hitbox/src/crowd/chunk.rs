//! The stages of a tick for one run of slots, which is one task for a thread.

use bevy::math::Vec2;
use fearless_simd::{f32x8, prelude::*};

use super::grid::Grids;
use super::kernels::{self, Body, Contacts, Intent, Place};
use super::neighbors::{Candidates, Neighbors};
use super::pile;
use super::planes::WallPlanes;
use crate::bits::ones;
use crate::geometry::simd::lanes::{LANES, scatter};

/// How many slots a chunk has.
pub(super) const CHUNK: usize = 1024;

pub(super) struct Chunk {
    first_slot: usize,
    blocks: Vec<Block>,
    /// Those of each block in turn.
    contacts: Vec<Contacts>,
    pub planes: WallPlanes,
}

/// Eight agents in a row.
#[derive(Clone, Copy)]
struct Block {
    /// As many as the longest of their lists.
    contacts: u16,
    /// A bit for each that is in a pile.
    piled: u8,
}

impl Chunk {
    pub fn new(number: usize) -> Self {
        Self {
            first_slot: number * CHUNK,
            blocks: Vec::new(),
            contacts: Vec::new(),
            planes: WallPlanes::default(),
        }
    }

    /// Lists each agent's neighbors.
    #[inline(always)]
    pub fn list<S: Simd>(&mut self, simd: S, grids: &Grids, candidates: &Candidates) {
        let end = grids.indices.len().min(self.first_slot + CHUNK);
        let capacity = self.contacts.capacity();
        self.blocks.clear();
        self.contacts.clear();
        let mut lists = [Neighbors::EMPTY; LANES];
        let mut around = grids.around(self.first_slot);
        for first in (self.first_slot..end).step_by(LANES) {
            let (slots, mut piled) = (slots_from(first, end - first), 0);
            for (lane, list) in lists.iter_mut().enumerate() {
                let slot = slots[lane] as usize;
                if slot >= around.0.slots.end {
                    around = grids.around(slot);
                }
                piled |= u8::from(!list.find(simd, (grids, candidates), around, slot)) << lane;
            }
            let mut longest = 0;
            for list in &mut lists {
                longest = list.list(simd).max(longest);
            }
            for number in 0..longest {
                let mut contact = Contacts::default();
                for (lane, list) in lists.iter().enumerate() {
                    contact.slots[lane] = list.slot_or(number, slots[lane]);
                }
                self.contacts.push(contact);
            }
            let contacts = longest as u16;
            self.blocks.push(Block { contacts, piled });
        }
        // These take most of the memory, so they keep less room to spare than doubling leaves.
        let roomy = self.contacts.len() + self.contacts.len() / 4;
        if self.contacts.capacity() != capacity || capacity > 2 * roomy + CHUNK {
            self.contacts.shrink_to(roomy);
        }
    }

    /// Has each agent take its step.
    #[inline(always)]
    pub fn plan<S: Simd>(
        &mut self,
        simd: S,
        grids: &Grids,
        (bodies, intents): (&[Body], &[Intent]),
        places: &mut [Place],
    ) {
        let mut rest = &mut self.contacts[..];
        for (number, (places, block)) in places.chunks_mut(LANES).zip(&self.blocks).enumerate() {
            let (contacts, len) = (rest.split_off_mut(..block.contacts.into()), places.len());
            let contacts = contacts.expect("it has listed them");
            let slots = slots_from(self.first_slot + number * LANES, len);
            let (planned, coincide) = kernels::plan(simd, (bodies, intents), slots, contacts);
            store(planned, places);

            let piled = u64::from(block.piled);
            for lane in ones(piled | coincide.to_bitmask()).take_while(|&it| it < len) {
                let slot = slots[lane] as usize;
                let end = match bodies[slot] {
                    [.., 0.0] => continue,
                    body if piled >> lane & 1 == 1 => {
                        pile::escape(grids, slot, body, intents[slot])
                    }
                    _ => {
                        let neighbors = contacts.iter().map(|it| it.slots[lane] as usize);
                        Vec2::from_slice(&places[lane]) + pile::nudge(bodies, slot, neighbors)
                    }
                };
                end.write_to_slice(&mut places[lane]);
            }
        }
    }

    /// One round. Only the last is given the `starts`, and applies friction.
    #[inline(always)]
    pub fn push<S: Simd>(
        &self,
        simd: S,
        places: &[Place],
        starts: Option<&[Body]>,
        next: &mut [Place],
    ) {
        let mut rest = &self.contacts[..];
        for (number, (next, block)) in next.chunks_mut(LANES).zip(&self.blocks).enumerate() {
            let contacts = rest
                .split_off(..block.contacts.into())
                .expect("it has listed them");
            let slots = slots_from(self.first_slot + number * LANES, next.len());
            let mut pushed = kernels::push(simd, places, slots, contacts);
            if let Some(starts) = starts {
                pushed = kernels::drag(simd, starts, slots, pushed);
            }
            store(pushed, next);
        }
    }
}

/// The slots of a block with `len` agents or more. Lanes that are left over repeat the last.
#[inline(always)]
fn slots_from(first: usize, len: usize) -> [u32; LANES] {
    core::array::from_fn(|lane| (first + lane.min(len - 1)) as u32)
}

/// Writes as many lanes as there are `places`.
#[inline(always)]
fn store<S: Simd>(fields: [f32x8<S>; 4], places: &mut [Place]) {
    scatter(
        fields,
        #[inline(always)]
        |lane, fields| {
            if let Some(place) = places.get_mut(lane) {
                *place = fields;
            }
        },
    );
}
