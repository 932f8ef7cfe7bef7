//! The swarms of one pass, in order, and the grids that they share.

use core::ops::Range;

use bevy::ecs::prelude::*;
use bevy::math::Vec2;
use bevy::platform::collections::HashMap;
use fearless_simd::Level;
use hitbox_broadphase::{Buffer, Index, Layers, prefetch};

use super::grid::{Grid, SwarmGroup};
use super::loader::SwarmContext;
use crate::components::{HitLayers, HitOrder, HitOwner, HitSpace, Order};
use crate::hierarchy::{KnownSpaces, Spaces};
use crate::pass::piles::budget::{Bound, Budget};
use crate::space::LinearQuadtree;
use crate::space::proxies::{Fault, Skipped};
use crate::swarm::HitSwarm;

pub(super) type Components = (
    Entity,
    &'static HitSwarm,
    Option<&'static HitLayers>,
    Option<&'static HitOwner>,
    Option<&'static HitOrder>,
);

/// A swarm that has members and a valid shape.
pub(super) struct Entry {
    pub entity: Entity,
    pub order: Order,
    pub owner: Entity,
    pub layers: Layers,
    pub bounding_radius: f32,
    pub space: HitSpace,
    pub grid: usize,
    /// Its members, when those of all swarms are numbered in one run.
    pub members: Range<usize>,
    /// The address of its positions.
    address: usize,
    /// Whether its rotations are still to be found plain.
    pub is_unchecked: bool,
}

impl Entry {
    pub fn context<'a>(
        &self,
        swarms: &'a Query<Components>,
        tree: &'a LinearQuadtree,
        simd: Level,
    ) -> SwarmContext<'a> {
        SwarmContext {
            swarm: swarms.get(self.entity).expect("it was just listed").1,
            order: self.order,
            owner: self.owner,
            layers: self.layers,
            bounding_radius: self.bounding_radius,
            tree,
            space: tree.space(self.space),
            simd,
        }
    }

    /// Asks for its first positions. A small swarm ends before the processor would think of that.
    #[inline]
    pub fn prefetch(&self) {
        const LINE: usize = 64;
        let bytes = (self.members.len() * size_of::<Vec2>()).min(16 * LINE);
        for address in (self.address..self.address + bytes + LINE - 1).step_by(LINE) {
            prefetch(core::ptr::without_provenance::<u8>(address));
        }
    }
}

#[derive(Default)]
pub(super) struct Roster {
    pub entries: Vec<Entry>,
    pub grids: Vec<Grid>,
    /// By grid.
    groups: Vec<SwarmGroup>,
    /// Swarms share a grid if they have the same space and layers, and about the same bounding radius.
    grid_numbers: HashMap<(HitSpace, Layers, u32), usize>,
    known_spaces: KnownSpaces,
    /// Of the spaces that have members, in order.
    pub budgets: Vec<(HitSpace, Budget)>,
}

impl Roster {
    /// Lists the swarms, and adds those with an invalid shape to `skipped`. Returns how many members
    /// it leaves out.
    pub fn refill(
        &mut self,
        swarms: &Query<Components>,
        spaces: &Spaces,
        skipped: &mut Vec<Skipped>,
    ) -> usize {
        self.entries.reuse();
        self.groups.reuse();
        self.grid_numbers.clear();
        self.known_spaces.clear(spaces);
        let (mut left_out, mut last) = (0, None);
        for (entity, swarm, layers, owner, key) in swarms {
            let bounding_radius = swarm.bounding_radius().inspect_err(|&error| {
                let fault = Fault::Shape(error);
                skipped.push(Skipped { entity, fault });
            });
            let len = bounding_radius.map_or(0, |_| swarm.numbered_len());
            left_out += swarm.len() - len;
            let (Ok(bounding_radius), 1..) = (bounding_radius, len) else {
                continue;
            };
            let layers = layers.copied().unwrap_or_default().for_index();
            let exponent = bounding_radius.to_bits() >> (f32::MANTISSA_DIGITS - 1);
            let space = self.known_spaces.of(spaces, entity);
            // Neighbors in a table tend to have the same.
            last.take_if(|(key, _)| *key != (space, layers, exponent));
            let (_, grid) = *last.get_or_insert_with(|| {
                let key = (space, layers, exponent);
                (
                    key,
                    *self.grid_numbers.entry(key).or_insert(self.groups.len()),
                )
            });
            if grid == self.groups.len() {
                self.groups.push(SwarmGroup {
                    space: space.for_index(),
                    layers,
                    bounding_radius,
                    members: 0,
                });
            }
            let group = &mut self.groups[grid];
            (group.bounding_radius, group.members) = (
                group.bounding_radius.max(bounding_radius),
                group.members + len,
            );
            self.entries.push(Entry {
                entity,
                order: Order::new(key.copied(), entity),
                owner: owner.map_or(entity, |owner| owner.of(entity)),
                layers,
                bounding_radius,
                space,
                grid,
                members: 0..len,
                address: swarm.positions().as_ptr().addr(),
                is_unchecked: swarm.has_unchecked_rotations(),
            });
        }
        (self.entries).sort_unstable_by_key(|entry| entry.order);
        self.entries.iter_mut().fold(0, |first, entry| {
            entry.members = first..first + entry.members.len();
            entry.members.end
        });
        left_out
    }

    pub fn build_grids(&mut self, index: &Index) {
        self.grids.resize_with(self.groups.len(), Grid::default);
        for (grid, &group) in self.grids.iter_mut().zip(&self.groups) {
            grid.rebuild(index, group);
        }
    }

    pub fn reset_budgets(&mut self, index: &Index, max_hits: usize) {
        self.budgets.reuse();
        let budget = |group: &SwarmGroup| {
            (
                HitSpace(group.space.0),
                Budget::new(Bound::new(max_hits, group.members)),
            )
        };
        self.budgets.extend(self.groups.iter().map(budget));
        self.budgets.sort_unstable_by_key(|it| it.0);
        self.budgets.dedup_by(|next, kept| {
            kept.1.bound.len += usize::from(next.0 == kept.0) * next.1.bound.len;
            next.0 == kept.0
        });
        for (space, budget) in &mut self.budgets {
            budget.bound.len += index.space(space.for_index()).len();
        }
    }

    pub fn budget(&self, space: HitSpace) -> &Budget {
        &self.budgets[self.budgets.partition_point(|it| it.0 < space)].1
    }

    /// How many members all its swarms have.
    pub fn members(&self) -> usize {
        self.entries.last().map_or(0, |last| last.members.end)
    }

    /// The place of each swarm that has some of these `members`, and their indices in it.
    pub fn split(&self, members: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
        let first = (self.entries).partition_point(|entry| entry.members.end <= members.start);
        (first..)
            .zip(&self.entries[first..])
            .map_while(move |(place, entry)| {
                let Range { start, end } = entry.members;
                let own = || members.start.max(start) - start..members.end.min(end) - start;
                (start < members.end).then(|| (place, own()))
            })
    }
}
