//! Hides the hits that [`HitOnce`](crate::HitOnce) rules out.
//!
//! A hidden hit is in no table. So it seems to start in each pass, and is hidden each time.

use std::sync::Arc;

use bevy::ecs::entity::Entity;
use hitbox_broadphase::Buffer;

use super::causes::Causes;
use super::step::Step;
use crate::components::HitOnce;
use crate::events::EndReason;
use crate::history::order::HitSort;
use crate::history::overwrite;
use crate::history::pair::{Directions, HitRef};
use crate::history::strikes::Strikes;
use crate::history::table::Table;
use crate::history::targets::{Strike, Struck};

/// The lists of so many hits are looked up together, so that their cache misses overlap.
const BLOCK: usize = 64;

/// Which of a collider's hits are judged.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
enum Scope {
    None = 0,
    Starts = 0b01,
    /// Those that go on may be due again, or may not have been noted yet.
    All = 0b11,
}

/// Which of a collider's hits on one target counts: the least. It is `None` for one that goes on, and
/// else its [time key](crate::Impact::time_key).
type Precedence = Option<u32>;

#[derive(Default)]
pub(super) struct OnceFilter {
    holders: Arc<Vec<Entity>>,
    /// By entity index.
    scopes: Vec<Scope>,
    /// The same by rank.
    ranked_scopes: Vec<Scope>,
    /// By entity index: which of the `rules` it has. A query would take three cache misses to tell.
    rule_numbers: Vec<u32>,
    rules: Vec<HitOnce>,
    /// By pair: the directions to judge.
    marks: Vec<Directions>,
    /// Those hits in the order of events.
    hits: Vec<HitRef>,
    sort: HitSort,
    /// One collider's: each with its target, and its place among them.
    own_hits: Vec<(Entity, Precedence, usize)>,
    new_strikes: Vec<Strike>,
    renewed: Vec<[Entity; 2]>,
}

impl OnceFilter {
    /// Takes hits out of the `current` table and of those that have `started`, and has others start anew.
    pub fn run(
        &mut self,
        step: Step,
        (previous, current): (&Table, &mut Table),
        [ended, started]: [&mut [Directions]; 2],
        has_new_labels: bool,
        (strikes, causes): (&mut Strikes, &mut Causes),
    ) {
        let mut can_be_hit = step.presence.can_be_hit();
        let may_lack_strikes = has_new_labels
            || (!step.presence.hitting_once.is_empty()
                && has_restarted_owner(current, &mut causes.restarted));
        let has_holders = self.find_scopes(step, strikes, may_lack_strikes);
        strikes.advance(&causes.restarted, &mut can_be_hit);
        if !has_holders {
            return;
        }
        self.list_hits(current, started);
        self.renewed.reuse();
        if !self.hits.is_empty() {
            self.judge(current, started, strikes, &mut can_be_hit);
        }
        for hit in self.renewed.iter().filter_map(|&hit| previous.find(hit)) {
            ended[hit.position()] |= hit.direction();
        }
        causes.add(self.renewed.iter().copied(), EndReason::Restarted);
    }

    /// Returns whether any entity has `HitOnce`.
    fn find_scopes(&mut self, step: Step, strikes: &mut Strikes, may_lack_strikes: bool) -> bool {
        let (holders, scopes) = (overwrite(&mut self.holders), &mut self.scopes);
        holders.reuse();
        self.rules.reuse();
        scopes.fill(Scope::None);
        step.presence
            .all_hitting_once
            .iter()
            .for_each(|(entity, once)| {
                let index = entity.index_u32() as usize;
                if scopes.len() <= index {
                    scopes.resize(index + 1, Scope::None);
                    self.rule_numbers.resize(index + 1, 0);
                }
                if self.rules.last() != Some(once) {
                    self.rules.push(*once);
                }
                self.rule_numbers[index] = self.rules.len() as u32 - 1;
                scopes[index] = if may_lack_strikes || once.period().is_some() {
                    Scope::All
                } else {
                    Scope::Starts
                };
                holders.push(entity);
            });
        let has_holders = !holders.is_empty();
        let hits_once = |entity| step.presence.hits_once(entity);
        strikes.set_holders(&mut self.holders, hits_once, |new| {
            scopes[new.index_u32() as usize] = Scope::All
        });
        if !has_holders && !scopes.is_empty() {
            *self = Self::default();
        }
        has_holders
    }

    fn list_hits(&mut self, table: &Table, started: &[Directions]) {
        let scope = |entity: Entity| self.scopes.get(entity.index_u32() as usize).copied();
        self.ranked_scopes.reuse();
        (self.ranked_scopes).extend(
            table
                .colliders
                .iter()
                .map(|it| scope(it.entity).unwrap_or(Scope::None)),
        );
        self.marks.refit(table.pairs.len(), 0);
        for ((mark, pair), started) in self.marks.iter_mut().zip(&table.pairs).zip(started) {
            let [first, second] = pair
                .ranks()
                .map(|rank| self.ranked_scopes[rank.index()] as u8);
            let (any, all) = (first & 1 | (second & 1) << 1, first >> 1 | second & 2);
            *mark = any & started | all & pair.directions();
        }
        table.list(&self.marks, &mut self.sort, &mut self.hits);
    }

    fn judge(
        &mut self,
        table: &mut Table,
        started: &mut [Directions],
        strikes: &mut Strikes,
        mut can_be_hit: impl FnMut(Entity) -> bool,
    ) {
        let ((lists, clock), mut most_hits) = (strikes.lists_mut(), 0);
        let (mut judged, mut fetched) = (0, 0);
        for hits in self.hits.chunk_by(|a, b| a.own == b.own) {
            if judged >= fetched {
                fetched = self.hits.len().min(judged + BLOCK);
                for hit in &self.hits[judged..fetched] {
                    table.colliders.prefetch(hit.other);
                    (lists.get(&table.colliders.get(hit.own).entity)).inspect(|it| it.prefetch());
                }
            }
            judged += hits.len();
            let entity = table.colliders.get(hits[0].own).entity;
            let once = self.rules[self.rule_numbers[entity.index_u32() as usize] as usize];
            self.own_hits.clear();
            self.own_hits
                .extend(hits.iter().enumerate().filter_map(|(at, &hit)| {
                    let other = table.colliders.get(hit.other);
                    let is_start = started[hit.position()] & hit.direction() != 0;
                    let target = once.target(other.layers, [other.entity, other.owner])?;
                    Some((target, is_start.then(|| table.impacts.time_key(hit)), at))
                }));
            self.own_hits.sort_unstable();
            most_hits = most_hits.max(hits.len());

            let targets = lists.entry(entity).or_default();
            for on_one_target in self.own_hits.chunk_by(|a, b| a.0 == b.0) {
                let (target, precedence, at) = on_one_target[0];
                let struck = targets.strike(target.into(), (clock, once), &mut self.new_strikes);
                if struck != Struck::Already && precedence.is_none() && once.period().is_some() {
                    started[hits[at].position()] |= hits[at].direction();
                    self.renewed.push([entity, table.hit(hits[at]).other]);
                }
                let later = on_one_target[usize::from(struck != Struck::Already)..].iter();
                for hit in later.filter(|it| it.1.is_some()).map(|it| hits[it.2]) {
                    started[hit.position()] &= !hit.direction();
                    table.pairs[hit.position()].hide(hit);
                }
            }
            let is_needed =
                |it: Strike| it.still_counts(clock, once) && can_be_hit(it.target.entity);
            targets.add(&mut self.new_strikes, is_needed);
        }
        self.own_hits.fit(most_hits);
        self.new_strikes.fit(most_hits);
    }
}

/// A hit on a hurtbox outlasts a restart of its owner, and must then strike that anew.
fn has_restarted_owner(table: &Table, restarted: &mut [Entity]) -> bool {
    restarted.sort_unstable();
    let mut owned = table.colliders.iter().filter(|it| it.owner != it.entity);
    !restarted.is_empty() && owned.any(|it| restarted.binary_search(&it.owner).is_ok())
}
