//! Hides the hits that [`HitOnce`] rules out.
//!
//! A hidden hit is in no table. So it seems to start in each pass, and is hidden each time.

use bevy::ecs::entity::Entity;
use hitbox_broadphase::Buffer;

use super::ranks::Ranks;
use super::{Causes, Step};
use crate::components::HitOnce;
use crate::events::EndReason;
use crate::history::pair::{Directions, HitId};
use crate::history::strikes::{Strike, Strikes, Struck};
use crate::history::table::Table;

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
    /// By rank.
    scopes: Vec<Scope>,
    /// By rank, where that has a scope.
    rules: Vec<HitOnce>,
    /// By pair: the directions to judge.
    marks: Vec<Directions>,
    /// Those hits in the order of events.
    hits: Vec<HitId>,
    ends: Vec<u32>,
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
        (ranks, has_new_labels): (&Ranks, bool),
        (strikes, causes): (&mut Strikes, &mut Causes),
    ) {
        let mut can_be_hit = step.presence.can_be_hit();
        let hits_once = |entity| step.presence.hits_once(entity);
        strikes.advance(
            (&causes.restarted, !step.presence.hitting_once.is_empty()),
            hits_once,
            &mut can_be_hit,
        );
        if step.presence.hitting_once.is_empty() {
            return *self = Self::default();
        }
        self.find_scopes(step, ranks, |entity| {
            has_new_labels || !strikes.has_list(entity)
        });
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

    fn find_scopes(
        &mut self,
        step: Step,
        ranks: &Ranks,
        may_lack_strikes: impl Fn(Entity) -> bool,
    ) {
        self.scopes.clear();
        self.scopes.refit(ranks.len(), Scope::None);
        self.rules.refit(ranks.len(), HitOnce::default());
        step.presence
            .hitting_once
            .iter()
            .for_each(|(entity, &once)| {
                let rank = step
                    .tree
                    .proxies
                    .find(entity)
                    .map(|id| ranks.of(id).index());
                if let Some(rank) = rank.filter(|&rank| rank < ranks.len()) {
                    let is_all = once.period().is_some() || may_lack_strikes(entity);
                    self.scopes[rank] = if is_all { Scope::All } else { Scope::Starts };
                    self.rules[rank] = once;
                }
            });
    }

    fn list_hits(&mut self, table: &Table, started: &[Directions]) {
        self.marks.refit(table.pairs.len(), 0);
        let mut len = 0;
        for ((mark, pair), started) in self.marks.iter_mut().zip(&table.pairs).zip(started) {
            let [first, second] = pair.ranks().map(|rank| self.scopes[rank.index()] as u8);
            let (any, all) = (first & 1 | (second & 1) << 1, first >> 1 | second & 2);
            *mark = any & started | all & pair.directions();
            len += mark.count_ones() as usize;
        }
        self.hits.refit(len, HitId::default());
        let hits = HitId::all_of(&self.marks, |&it| it);
        table.sort(
            hits,
            |hit| table.ranks_of(hit),
            (&mut self.hits, &mut self.ends),
        );
    }

    fn judge(
        &mut self,
        table: &mut Table,
        started: &mut [Directions],
        strikes: &mut Strikes,
        mut can_be_hit: impl FnMut(Entity) -> bool,
    ) {
        let ((lists, clock), mut rest, mut most_hits) = (strikes.lists_mut(), &self.hits[..], 0);
        while let Some(&first) = rest.first() {
            let rank = table.ranks_of(first)[0];
            let len = rest
                .iter()
                .take_while(|&&hit| table.ranks_of(hit)[0] == rank)
                .count();
            let (hits, once) = (
                rest.split_off(..len).unwrap_or_default(),
                self.rules[rank.index()],
            );
            let entity = table.colliders[rank.index()].entity;
            self.own_hits.clear();
            self.own_hits
                .extend(hits.iter().enumerate().filter_map(|(at, &hit)| {
                    let [_, other] = table.colliders_of(table.ranks_of(hit));
                    let is_start = started[hit.position()] & hit.direction() != 0;
                    let target = once.target(other.layers, [other.entity, other.owner])?;
                    Some((target, is_start.then(|| table.time_key(hit)), at))
                }));
            self.own_hits.sort_unstable();
            most_hits = most_hits.max(len);

            let targets = lists.entry(entity).or_default();
            for on_one_target in self.own_hits.chunk_by(|a, b| a.0 == b.0) {
                let (target, precedence, at) = on_one_target[0];
                let struck = targets.strike(target.into(), (clock, once), &mut self.new_strikes);
                if struck == Struck::Again && precedence.is_none() && once.period().is_some() {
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
                |it: Strike| clock.still_counts(it, once) && can_be_hit(it.target.entity);
            targets.add(&mut self.new_strikes, is_needed);
        }
        self.own_hits.fit(most_hits);
        self.new_strikes.fit(most_hits);
    }
}
