//! Hides the hits that [`HitOnce`](crate::HitOnce) rules out.
//!
//! A hidden hit is in no table. So it seems to start in each pass, and is hidden each time.

use bevy::ecs::entity::Entity;
use hitbox_broadphase::Buffer;

use super::remap::{HittingOnce, Presence};
use crate::history::changes::Marks;
use crate::history::sorted::merge;
use crate::history::strikes::Strike;
use crate::history::table::{Rank, SweptHit, Table};
use crate::space::proxies::Proxies;

/// Which of a collider's hits on one owner counts: the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Ongoing,
    /// It holds the [time key](SweptHit::time_key).
    Timed(u64),
    Untimed,
}

#[derive(Default)]
pub(super) struct OnceFilter {
    ranks: Vec<Rank>,
    /// One collider's hits: the other's owner, the precedence and the position in the table.
    own_hits: Vec<(Entity, Precedence, usize)>,
    new_strikes: Vec<Strike>,
    /// Positions in the table.
    hidden: Vec<usize>,
}

/// Refills the `kept` strikes with those of the last pass that still hold.
pub(super) fn carry_over(
    last: &[Strike],
    kept: &mut Vec<Strike>,
    proxies: &Proxies,
    presence: &Presence,
) {
    kept.reuse();
    for own in last.chunk_by(|a, b| a.entity == b.entity) {
        let Strike {
            entity, restart, ..
        } = own[0];
        // A collider that is disabled has no proxy, and its restart shows when it is back.
        let now = (proxies.find(entity)).map_or(restart, |id| proxies.restart(id));
        if presence.hits_once(entity) && !now.supersedes(restart) {
            let alive = own.iter().filter(|it| presence.exists(it.other_owner));
            kept.extend(alive.map(|&it| Strike { restart: now, ..it }));
        }
    }
}

impl OnceFilter {
    /// Takes hits out of the `table` and its `marks`, and adds to its strikes. Starts with an impact
    /// must still be among the others.
    pub fn run(&mut self, table: &mut Table, marks: &mut Marks, colliders: &HittingOnce) {
        self.ranks.reuse();
        self.new_strikes.reuse();
        self.hidden.reuse();
        if colliders.iter().len() < table.members.len() {
            (self.ranks).extend(colliders.iter().filter_map(|entity| table.rank_of(entity)));
        } else {
            let members = (0..).map(Rank).zip(&table.members);
            let hitting_once = members.filter(|(_, member)| colliders.contains(member.entity));
            self.ranks.extend(hitting_once.map(|(rank, _)| rank));
        }
        let mut most_hits = 0;
        for number in 0..self.ranks.len() {
            self.judge(self.ranks[number], table, &marks.has_started);
            most_hits = most_hits.max(self.own_hits.len());
        }
        self.own_hits.fit(most_hits);

        self.new_strikes.sort_unstable_by_key(Strike::key);
        merge(&mut table.strikes, &self.new_strikes, Strike::key);
        table.hides_hits = !self.hidden.is_empty();
        if table.hides_hits {
            self.hidden.sort_unstable();
            hide(&self.hidden, table, marks);
        }
    }

    /// Notes which of one member's hits strike a new owner, and which are to be hidden.
    fn judge(&mut self, rank: Rank, table: &Table, has_started: &[bool]) {
        let (member, (pairs, swept)) = (&table.members[rank.index()], table.runs_of(rank));
        let mut swept = table.swept[swept].iter().peekable();
        self.own_hits.clear();
        self.own_hits.extend(pairs.map(|at| {
            let pair = table.pairs[at];
            let precedence = match (has_started[at], swept.next_if(|hit| hit.pair == pair)) {
                (false, _) => Precedence::Ongoing,
                (true, Some(hit)) => Precedence::Timed(hit.time_key(0)),
                (true, None) => Precedence::Untimed,
            };
            (table.members_of(pair)[1].owner, precedence, at)
        }));
        self.own_hits.sort_unstable();

        for on_one_owner in self.own_hits.chunk_by(|a, b| a.0 == b.0) {
            let strike = Strike {
                entity: member.entity,
                other_owner: on_one_owner[0].0,
                restart: member.restart,
            };
            let is_new = (table.strikes)
                .binary_search_by_key(&strike.key(), Strike::key)
                .is_err();
            self.new_strikes.extend(is_new.then_some(strike));
            let later = on_one_owner[usize::from(is_new)..].iter();
            let starts = later.filter(|hit| hit.1 != Precedence::Ongoing);
            self.hidden.extend(starts.map(|hit| hit.2));
        }
    }
}

/// Removes the hits at the sorted `positions`.
fn hide(positions: &[usize], table: &mut Table, marks: &mut Marks) {
    let mut pairs = positions.iter().map(|&at| table.pairs[at]).peekable();
    table.swept.retain(|hit| {
        while pairs.next_if(|&pair| pair < hit.pair).is_some() {}
        pairs.peek() != Some(&hit.pair)
    });
    table.timeline.truncate(table.swept.len());
    SweptHit::order_by_time(&table.swept, &mut table.timeline);
    remove(positions, &mut table.pairs);
    remove(positions, &mut marks.has_started);
}

fn remove<T: Copy>(positions: &[usize], items: &mut Vec<T>) {
    for (number, &position) in positions.iter().enumerate() {
        let next = positions.get(number + 1).map_or(items.len(), |&next| next);
        items.copy_within(position + 1..next, position - number);
    }
    items.truncate(items.len() - positions.len());
}
