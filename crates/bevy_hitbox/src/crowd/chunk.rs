//! The stages of a tick for one run of slots, which is one task for a thread.

use core::ops::Range;

use bevy::math::Vec2;
use fearless_simd::{f32x8, prelude::*};
use hitbox_broadphase::Buffer;

use super::grid::Grids;
use super::kernels::{self, Body, Contacts, Intent, Place};
use super::neighbors::{Candidates, Neighbors, interleave};
use super::pile;
use super::planes::WallPlanes;
use crate::bits::ones;
use crate::geometry::simd::lanes::{LANES, scatter};

#[derive(Default)]
pub(super) struct Chunk {
    slots: Range<usize>,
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
    /// Lists the neighbors of each agent in these `slots`, which become its own.
    #[inline(always)]
    pub fn list<S: Simd>(
        &mut self,
        simd: S,
        slots: Range<usize>,
        grids: &Grids,
        candidates: &Candidates,
    ) {
        self.slots = slots;
        self.blocks.reuse();
        self.contacts.reuse();
        let mut lists = [Neighbors::EMPTY; LANES];
        let mut around = grids.around(self.slots.start);
        for first in self.slots.clone().step_by(LANES) {
            let mut piled = 0;
            for (lane, list) in lists.iter_mut().enumerate() {
                // Lanes that are left over repeat the last agent's search, and nobody reads their places.
                let slot = (first + lane).min(self.slots.end - 1);
                if slot >= around.0.slots.end {
                    around = grids.around(slot);
                }
                piled |= u8::from(!list.find(simd, (grids, candidates), around, slot)) << lane;
            }
            let mut longest = 0;
            for list in &mut lists {
                longest = list.list(simd).max(longest);
            }
            // These take much of the memory, so they must not grow by doubling.
            if self.contacts.capacity() < self.contacts.len() + longest {
                self.contacts.fit(self.contacts.len() + longest);
            }
            interleave(simd, &lists, (first as u32, longest), |slots| {
                self.contacts.push(Contacts {
                    slots,
                    ..Contacts::default()
                });
            });
            let contacts = longest as u16;
            self.blocks.push(Block { contacts, piled });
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
        for (number, (places, block)) in places
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(&self.blocks)
            .enumerate()
        {
            let contacts = rest
                .split_off_mut(..block.contacts.into())
                .expect("it has listed them");
            let first = self.slots.start + number * LANES;
            let (planned, coincide) = kernels::plan(simd, (bodies, intents), first, contacts);
            store(planned, places);

            let piled = u64::from(block.piled);
            for lane in ones(piled | coincide.to_bitmask()) {
                let slot = first + lane;
                let [.., inverse_mass] = bodies[slot];
                let end = if slot >= self.slots.end || inverse_mass == 0.0 {
                    continue;
                } else if piled >> lane & 1 == 1 {
                    pile::escape(grids, slot, bodies[slot], intents[slot])
                } else {
                    let neighbors = contacts.iter().map(|it| it.slots[lane] as usize);
                    Vec2::from_slice(&places[lane]) + pile::nudge(bodies, slot, neighbors)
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
        for (number, (next, block)) in next
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(&self.blocks)
            .enumerate()
        {
            let contacts = rest
                .split_off(..block.contacts.into())
                .expect("it has listed them");
            let first = self.slots.start + number * LANES;
            let mut pushed = kernels::push(simd, places, first, contacts);
            if let Some(starts) = starts {
                pushed = kernels::drag(simd, starts, first, pushed);
            }
            store(pushed, next);
        }
    }
}

#[inline(always)]
fn store<S: Simd>(fields: [f32x8<S>; 4], places: &mut [Place; LANES]) {
    scatter(
        fields,
        #[inline(always)]
        |lane, place| places[lane] = place,
    );
}
