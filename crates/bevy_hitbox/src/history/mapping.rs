//! The same history between other entities. Entities that are mapped to one become one.

use std::sync::Arc;

use bevy::ecs::entity::{Entity, EntityMapper};

use super::changes::{Changes, Marks};
use super::strikes::Strike;
use super::table::{ColliderSnapshot, Rank, RankPair, SweptHit, Table, entity_order};
use crate::bits::trues;
use crate::components::Order;

/// A table after mapping, and the way into it from the `original`.
struct Mapped<'a> {
    original: &'a Table,
    table: Table,
    /// By rank in the original.
    ranks: Vec<Rank>,
}

impl Changes {
    /// New ids may sort otherwise, so each mark follows its hit.
    pub fn mapped(&self, mapper: &mut impl EntityMapper) -> Self {
        let previous = Mapped::new(&self.previous, mapper);
        let current = Mapped::new(&self.current, mapper);
        let mut marks = Marks::default();
        marks.refit(previous.table.pairs.len(), current.table.pairs.len());

        for at in trues(&self.marks.has_ended).flatten() {
            if let Some(new) = previous.position_of(self.previous.pairs[at]) {
                (marks.has_ended[new], marks.reasons[new]) = (true, self.marks.reasons[at]);
            }
        }
        let timed = (self.marks.timed_starts.iter()).map(|&key| self.timed_start(key).pair);
        let untimed = (trues(&self.marks.has_started).flatten()).map(|at| self.current.pairs[at]);
        for new in (timed.chain(untimed)).filter_map(|pair| current.position_of(pair)) {
            marks.has_started[new] = true;
        }
        marks.count();
        marks.set_timed_starts_apart(&current.table);
        marks.timed_starts.sort_unstable();
        Self {
            previous: Arc::new(previous.table),
            current: Arc::new(current.table),
            marks: Arc::new(marks),
        }
    }
}

impl<'a> Mapped<'a> {
    fn new(original: &'a Table, mapper: &mut impl EntityMapper) -> Self {
        let mut map = |entity: Entity| mapper.get_mapped(entity);
        let map_member = |member: &ColliderSnapshot| ColliderSnapshot {
            entity: map(member.entity),
            owner: map(member.owner),
            ..*member
        };
        let members: Vec<_> = original.members.iter().map(map_member).collect();
        let table = rank_anew(&members, original);
        let ranks = members.iter().filter_map(|it| table.rank_of(it.entity));
        let mut mapped = Self {
            original,
            ranks: ranks.collect(),
            table,
        };
        mapped.fill_in_hits();

        let strikes = &mut mapped.table.strikes;
        strikes.extend(original.strikes.iter().map(|strike| Strike {
            entity: map(strike.entity),
            other_owner: map(strike.other_owner),
            ..*strike
        }));
        strikes.sort_by_key(Strike::key);
        strikes.dedup_by_key(|strike| strike.key());
        mapped
    }

    fn fill_in_hits(&mut self) {
        let rerank = |pair: RankPair| {
            Some(pair.reranked(&self.ranks)).filter(|it| it.entity() != it.other())
        };
        let (original, table) = (self.original, &mut self.table);
        (table.pairs).extend(original.pairs.iter().filter_map(|&pair| rerank(pair)));
        table.pairs.sort_unstable();
        table.pairs.dedup();
        table.hides_hits = original.hides_hits;

        let rerank_hit = |hit: &SweptHit| {
            Some(SweptHit {
                pair: rerank(hit.pair)?,
                ..*hit
            })
        };
        (table.swept).extend(original.swept.iter().filter_map(rerank_hit));
        table.swept.sort_by_key(|hit| hit.pair);
        table.swept.dedup_by_key(|hit| hit.pair);
        table.timeline.resize(table.swept.len(), 0);
        SweptHit::order_by_time(&table.swept, &mut table.timeline);
    }

    /// Where a hit of the original now is.
    fn position_of(&self, pair: RankPair) -> Option<usize> {
        let pair = pair.reranked(&self.ranks);
        self.table.pairs.binary_search(&pair).ok()
    }
}

/// A table with no hits yet, of `members` that have the keys of those of the `original`.
fn rank_anew(members: &[ColliderSnapshot], original: &Table) -> Table {
    let keys = (0..).map(|rank| original.keys.get(rank).copied());
    let mut keyed: Vec<_> = members.iter().copied().zip(keys).collect();
    keyed.sort_by_key(|(member, _)| entity_order(member.entity));
    keyed.dedup_by_key(|(member, _)| member.entity);
    keyed.sort_by_key(|&(member, key)| Order::new(key, member.entity));

    let mut table = Table::default();
    table.members.extend(keyed.iter().map(|it| it.0));
    table.keys.extend(keyed.iter().filter_map(|it| it.1));
    if !table.keys.is_empty() {
        table.by_entity.extend((0..keyed.len() as u32).map(Rank));
        (table.by_entity).sort_by_key(|rank| entity_order(keyed[rank.index()].0.entity));
    }
    table
}
