//! Takes out the hits that [`HitOnce`] rules out, on a swarm or on what it meets.
//!
//! The hits of members neither start nor end, so one that counts is listed in one pass only.

use core::{hint::select_unpredictable, ops::Range, ptr};

use bevy::ecs::prelude::*;
use hitbox_broadphase::{Buffer, prefetch};

use super::others::Others;
use super::roster::{Components, Entry};
use crate::components::{HitLayers, HitOnce};
use crate::history::clock::Clock;
use crate::history::strikes::Strikes;
use crate::history::targets::{Strike, Struck, Target};
use crate::pass::diff::Presence;
use crate::space::LinearQuadtree;
use crate::swarm::{hits::SwarmHits, member_targets::MemberTargets};

/// So many hits go through each step together, so that their cache misses overlap.
const BLOCK: usize = 256;

#[derive(Default)]
pub(super) struct OnceFilter {
    /// By hit.
    are_kept: Vec<bool>,
    /// By the number of a collider that is hit.
    rules: Vec<Option<HitOnce>>,
    /// The hits on such colliders: the number, the target, the time and the hit.
    of_colliders: Vec<(u32, Target, u32, usize)>,
    new_strikes: Vec<Strike>,
    new_strikes_of_member: Vec<Strike<Entity>>,
}

impl OnceFilter {
    /// Each of the `entries` is one that has hits, in their order.
    pub fn run<'a>(
        &mut self,
        (hits, entries): (&mut SwarmHits, impl Iterator<Item = &'a Entry> + Clone),
        (swarms, others, tree): (&mut Query<Components>, &Others, &LinearQuadtree),
        (strikes, presence): (&mut Strikes, &Presence),
    ) {
        if presence.hitting_once.is_empty() {
            return *self = Self::default();
        }
        self.are_kept.clear();
        self.are_kept.refit(hits.len(), true);
        let mut can_be_hit = presence.can_be_hit();
        for (entry, numbers) in entries.clone().zip(hits.numbers_by_swarm()) {
            let (Some(once), Ok((_, mut swarm, ..))) = (entry.once, swarms.get_mut(entry.entity))
            else {
                continue;
            };
            let lists = swarm.bypass_change_detection().targets_mut();
            self.judge_for_members(
                (hits, numbers),
                lists,
                (&strikes.clock, once),
                &mut can_be_hit,
            );
        }

        self.rules.clear();
        self.of_colliders.reuse();
        for (entity, &once) in &presence.hitting_once {
            if let Some(number) = tree
                .proxies
                .find(entity)
                .and_then(|id| others.number_of(id))
            {
                self.rules.refit(others.len(), None);
                self.rules[number as usize] = Some(once);
            }
        }
        if !self.rules.is_empty() {
            self.list_hits_on_colliders(hits, entries);
            let is_alive = |Target { entity, member }| match member {
                None => can_be_hit(entity),
                Some(id) => swarms
                    .get(entity)
                    .map_or_else(|_| can_be_hit(entity), |it| it.1.index_of(id).is_some()),
            };
            self.judge_for_colliders(hits, strikes, is_alive);
        }
        hits.retain(&self.are_kept);
    }

    /// The hits with these `numbers` are one swarm's, and the `lists` are its members'.
    #[inline(never)]
    fn judge_for_members(
        &mut self,
        (hits, numbers): (&SwarmHits, Range<usize>),
        lists: &mut [MemberTargets],
        (clock, once): (&Clock, HitOnce),
        mut can_be_hit: impl FnMut(Entity) -> bool,
    ) {
        let (records, new) = (
            &hits.records()[numbers.clone()],
            &mut self.new_strikes_of_member,
        );
        // The hits of a block that only a member's whole list can judge, with their targets.
        let mut doubts = [(0, Entity::PLACEHOLDER); BLOCK];
        let blocks = records
            .chunks(BLOCK)
            .zip(self.are_kept[numbers].chunks_mut(BLOCK));
        for (number, (block, are_kept)) in blocks.enumerate() {
            let (mut len, next) = (0, records.get((number + 1) * BLOCK..).unwrap_or_default());
            for (at, (record, is_kept)) in block.iter().zip(&mut *are_kept).enumerate() {
                if let Some(later) = next.get(at) {
                    prefetch(hits.other(later));
                    prefetch(lists.as_ptr().wrapping_add(later.index as usize));
                }
                let other = hits.other(record);
                if let Some(target) = once.target(other.layers, [other.entity, other.owner]) {
                    let targets = &lists[record.index as usize];
                    let goes_on = targets.is_latest(target) & clock.never_forgets(target, once);
                    prefetch(select_unpredictable(
                        goes_on,
                        ptr::from_ref(targets).cast(),
                        targets.all.end(),
                    ));
                    (*is_kept, doubts[len % BLOCK]) = (false, (at, target));
                    len += usize::from(!goes_on);
                }
            }
            for &(at, target) in &doubts[..len] {
                let targets = &mut lists[block[at].index as usize];
                are_kept[at] = targets.all.strike(target, (clock, once), new) != Struck::Already;
                (targets.all).add(new, |it| {
                    it.still_counts(clock, once) && can_be_hit(it.target)
                });
                targets.make_latest(target);
            }
        }
    }

    fn list_hits_on_colliders<'a>(
        &mut self,
        hits: &SwarmHits,
        entries: impl Iterator<Item = &'a Entry>,
    ) {
        for (entry, numbers) in entries.zip(hits.numbers_by_swarm()) {
            let layers = HitLayers::new(entry.layers.member_of, entry.layers.detects);
            for (number, record) in numbers.clone().zip(&hits.records()[numbers]) {
                let rule = self.rules[record.other as usize]
                    .filter(|_| hits.other(record).layers.detects(layers));
                let (entity, member) = (entry.entity, Some(record.member));
                // As a collider is, a member without an owner is its own.
                let itself = Target { entity, member };
                let owner = if entry.owner == entity {
                    itself
                } else {
                    entry.owner.into()
                };
                let target = rule.and_then(|once| once.target(layers, [itself, owner]));
                (self.of_colliders)
                    .extend(target.map(|it| (record.other, it, hits.time_key(number), number)));
            }
        }
        self.of_colliders.sort_unstable();
    }

    fn judge_for_colliders(
        &mut self,
        hits: &SwarmHits,
        strikes: &mut Strikes,
        mut is_alive: impl FnMut(Target) -> bool,
    ) {
        for own in self.of_colliders.chunk_by(|a, b| a.0 == b.0) {
            let ((lists, clock), once) = (
                strikes.lists_mut(),
                self.rules[own[0].0 as usize].unwrap_or_default(),
            );
            let targets = lists
                .entry(hits.other(&hits.records()[own[0].3]).entity)
                .or_default();
            for on_one_target in own.chunk_by(|a, b| a.1 == b.1) {
                let struck =
                    targets.strike(on_one_target[0].1, (clock, once), &mut self.new_strikes);
                let later = &on_one_target[usize::from(struck != Struck::Already)..];
                later.iter().for_each(|hit| self.are_kept[hit.3] = false);
            }
            targets.add(&mut self.new_strikes, |it| {
                it.still_counts(clock, once) && is_alive(it.target)
            });
        }
    }
}
