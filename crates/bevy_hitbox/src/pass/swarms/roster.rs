//! The swarms of one pass, in order, and the grids that they share.

use core::ops::Range;
use std::sync::Arc;

use bevy::ecs::prelude::*;
use bevy::math::Vec2;
use bevy::platform::collections::HashMap;
use fearless_simd::Level;
use hitbox_broadphase::{Buffer, Index, Layers, prefetch};

use super::context::SwarmContext;
use super::grid::{Grid, SwarmGroup};
use super::ways::{Spans, Ways};
use crate::components::{HitLayers, HitOnce, HitOrder, HitOwner, HitSpace, Order, Swept};
use crate::hierarchy::{KnownSpaces, Spaces};
use crate::history::overwrite;
use crate::pass::piles::budget::{Bound, Budget};
use crate::space::LinearQuadtree;
use crate::space::proxies::{Fault, Skipped};
use crate::swarm::HitSwarm;
use crate::swarm::sweeps::Sweepers;

pub(super) type Components = (
    Entity,
    &'static mut HitSwarm,
    Option<&'static HitLayers>,
    Option<&'static HitOwner>,
    Option<&'static HitOrder>,
    Option<&'static HitOnce>,
    Option<&'static Swept>,
);

/// The swarms that a pass has swept, each with its space, by entity.
type SweptSwarms = Arc<Vec<(Entity, HitSpace)>>;

/// A swarm that has members and a valid shape.
pub(super) struct Entry {
    pub entity: Entity,
    pub order: Order,
    pub owner: Entity,
    pub layers: Layers,
    pub once: Option<HitOnce>,
    extent: f32,
    spans: Spans,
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
    /// Swarms share a grid if they have the same space and layers, and about the same extent.
    grid_numbers: HashMap<(HitSpace, Layers, u32), usize>,
    ways: Ways,
    /// Memory for the next list.
    swept: SweptSwarms,
    known_spaces: KnownSpaces,
    /// Of the spaces that have members, in order.
    pub budgets: Vec<(HitSpace, Budget)>,
}

impl Roster {
    /// Lists the swarms, moves their sweeps on, and adds those with an invalid shape to `skipped`.
    /// Returns how many members it leaves out.
    pub fn refill(
        &mut self,
        (swarms, spaces): (&mut Query<Components>, &Spaces),
        last_swept: &mut SweptSwarms,
        skipped: &mut Vec<Skipped>,
    ) -> usize {
        self.entries.reuse();
        self.groups.reuse();
        self.grid_numbers.clear();
        self.ways.clear();
        self.known_spaces.clear(spaces);
        let all_swept = overwrite(&mut self.swept);
        all_swept.reuse();
        let (mut left_out, mut last) = (0, None);
        for (entity, mut swarm, layers, owner, key, once, swept) in swarms {
            // What a pass keeps in a swarm is no change that a game has made.
            let (swarm, space) = (
                swarm.bypass_change_detection(),
                self.known_spaces.of(spaces, entity),
            );
            let mut spans = Spans::default();
            if let Some(swept) = swept {
                let sweepers = match last_swept.binary_search(&(entity, space)) {
                    _ if swept.request().notice() && swept.request().take() => Sweepers::None,
                    Ok(_) => Sweepers::All,
                    Err(_) => Sweepers::NewMembers,
                };
                spans = self.ways.add_travels(swarm, swept.is_turning(), sweepers);
                all_swept.push((entity, space));
            } else {
                swarm.stop_tracking();
            }
            if once.is_none() {
                swarm.forget_targets();
            }

            let bounding_radius = swarm.bounding_radius().inspect_err(|&error| {
                let fault = Fault::Shape(error);
                skipped.push(Skipped { entity, fault });
            });
            let len = bounding_radius.map_or(0, |_| swarm.numbered_len());
            left_out += swarm.len() - len;
            let (Ok(bounding_radius), 1..) = (bounding_radius, len) else {
                continue;
            };
            let extent = match swept.is_some() || swarm.scales().is_some() {
                true => self.ways.add_centers(swarm, bounding_radius, &mut spans),
                false => bounding_radius,
            };
            let layers = layers.copied().unwrap_or_default().for_index();
            let exponent = extent.to_bits() >> (f32::MANTISSA_DIGITS - 1);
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
                    extent,
                    members: 0,
                });
            }
            let group = &mut self.groups[grid];
            (group.extent, group.members) = (group.extent.max(extent), group.members + len);
            self.entries.push(Entry {
                entity,
                order: Order::new(key.copied(), entity),
                owner: owner.map_or(entity, |owner| owner.of(entity)),
                layers,
                once: once.copied(),
                extent,
                spans,
                space,
                grid,
                members: 0..len,
                address: swarm.positions().as_ptr().addr(),
                is_unchecked: swarm.has_unchecked_rotations(),
            });
        }
        all_swept.sort_unstable();
        core::mem::swap(last_swept, &mut self.swept);
        (self.entries).sort_unstable_by_key(|entry| entry.order);
        self.entries.iter_mut().fold(0, |first, entry| {
            entry.members = first..first + entry.members.len();
            entry.members.end
        });
        left_out
    }

    pub fn context<'a>(
        &'a self,
        entry: &Entry,
        swarms: &'a Query<Components>,
        (tree, simd): (&'a LinearQuadtree, Level),
    ) -> SwarmContext<'a> {
        let (swarm, spans) = (
            swarms.get(entry.entity).expect("it was just listed").1,
            entry.spans.clone(),
        );
        SwarmContext {
            swarm,
            order: entry.order,
            owner: entry.owner,
            layers: entry.layers,
            centers: Some(&self.ways.centers[spans.centers])
                .filter(|it| !it.is_empty())
                .unwrap_or(swarm.positions()),
            extent: entry.extent,
            travels: &self.ways.travels[spans.travels],
            turns: &self.ways.turns[spans.turns],
            tree,
            space: tree.space(entry.space),
            simd,
        }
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
