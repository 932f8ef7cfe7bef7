//! Takes out the hits that [`HitOnce`] rules out: on a swarm, or on a collider such as a graze ring.
//!
//! The hits of members neither start nor end, so one that counts is listed in one pass only.

use bevy::ecs::prelude::*;
use hitbox_broadphase::Buffer;

use super::others::Others;
use super::roster::{Components, Entry};
use super::tester::Found;
use super::worker::{Run, Worker};
use crate::components::{HitLayers, HitOnce};
use crate::history::clock::Clock;
use crate::history::strikes::Strikes;
use crate::history::targets::{Strike, Struck, Target};
use crate::pass::diff::Presence;
use crate::settings::CollisionSettings;
use crate::space::LinearQuadtree;
use crate::swarm::hits::SwarmHits;

#[derive(Default)]
pub(super) struct OnceFilter {
    /// For [`judge_members`](Self::judge_members).
    open: Vec<u32>,
    /// By hit.
    are_kept: Vec<bool>,
    /// By the number of a collider that is hit.
    rules: Vec<Option<HitOnce>>,
    /// The hits on such colliders: the number, the target, the time and the hit.
    of_colliders: Vec<(u32, Target, u32, usize)>,
    new_strikes: Vec<Strike>,
}

impl OnceFilter {
    /// Takes out the hits that `HitOnce` on a swarm rules out.
    pub fn judge_members(
        &mut self,
        (runs, workers): (&mut [Run], &mut [Worker]),
        (swarms, entries): (&mut Query<Components>, &[Entry]),
        (tree, settings): (&LinearQuadtree, &CollisionSettings),
        (clock, presence): (&Clock, &Presence),
    ) {
        let (columns, mut can_be_hit) = (tree.snapshots(), presence.can_be_hit());
        self.open.reuse();
        for runs in runs.chunk_by_mut(|a, b| a.start.0 == b.start.0) {
            let entry = &entries[runs[0].start.0];
            let Some(once) = entry.once else { continue };
            let (_, mut swarm, ..) = swarms.get_mut(entry.entity).expect("it was just listed");
            let targets = swarm.bypass_change_detection().targets_mut();
            let target = |hit: &Found| {
                let other = columns.get(hit.other);
                once.target(other.layers, [other.entity, other.owner])
            };
            for run in runs {
                let hits = &mut workers[run.worker].tester.hits[run.hits.clone()];
                let rule = (clock, once, settings.simd());
                let kept = targets.retain(
                    (hits, &mut self.open),
                    (|hit| hit.member, target),
                    rule,
                    &mut can_be_hit,
                );
                run.hits.end = run.hits.start + kept;
            }
            targets.finish(clock.now);
        }
    }

    /// The same for `HitOnce` on a collider. The `entries` are those that have hits, in their order.
    pub fn judge_colliders<'a>(
        &mut self,
        (hits, entries): (&mut SwarmHits, impl Iterator<Item = &'a Entry>),
        (swarms, others, tree): (&Query<Components>, &Others, &LinearQuadtree),
        (strikes, presence): (&mut Strikes, &Presence),
    ) {
        if presence.hitting_once.is_empty() {
            return *self = Self::default();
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
            let mut can_be_hit = presence.can_be_hit();
            self.are_kept.clear();
            self.are_kept.refit(hits.len(), true);
            self.list_hits_on_colliders(hits, entries);
            let is_alive = |Target { entity, member }| match member {
                None => can_be_hit(entity),
                Some(id) => swarms
                    .get(entity)
                    .map_or_else(|_| can_be_hit(entity), |it| it.1.index_of(id).is_some()),
            };
            self.judge_for_colliders(hits, strikes, is_alive);
            hits.retain(&self.are_kept);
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
