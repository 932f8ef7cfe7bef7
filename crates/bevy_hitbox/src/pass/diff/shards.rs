//! Cuts the old and the new table into shards, so that threads can sort and compare them apart.

use hitbox_broadphase::take_front;

use super::sort::{SHARD_WIDTH, Sharded};
use crate::components::Order;
use crate::events::EndReason;
use crate::history::changes::Marks;
use crate::history::table::{RankPair, SweptHit, Table};

/// One thread's hits, by rank and shard.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct ThreadHits {
    pub pairs: Sharded<RankPair>,
    pub swept: Sharded<SweptHit>,
}

/// The hits that the entities of one range of ranks are told of.
pub(super) struct Shard<'a> {
    pub number: usize,
    pub old: &'a [RankPair],
    pub has_ended: &'a mut [bool],
    pub reasons: &'a mut [EndReason],
    pub new: &'a mut [RankPair],
    pub has_started: &'a mut [bool],
    pub swept: &'a mut [SweptHit],
    pub timeline: &'a mut [u32],
}

/// There is always one, for the old hits.
pub(super) fn count(ranks: usize) -> usize {
    ranks.div_ceil(SHARD_WIDTH).max(1)
}

/// Makes room for the `found` hits in `current`, which has its members, and in the `marks`.
pub(super) fn split<'a>(
    previous: &'a Table,
    current: &'a mut Table,
    marks: &'a mut Marks,
    found: &'a [ThreadHits],
) -> impl Iterator<Item = Shard<'a>> {
    current.refit_hits(
        found.iter().map(|hits| hits.pairs.len()).sum(),
        found.iter().map(|hits| hits.swept.len()).sum(),
    );
    marks.refit(previous.pairs.len(), current.pairs.len());
    let (members, keys) = (&current.members, &current.keys);
    let mut rest = Shard {
        number: 0,
        old: &previous.pairs,
        has_ended: &mut marks.has_ended,
        reasons: &mut marks.reasons,
        new: &mut current.pairs,
        has_started: &mut marks.has_started,
        swept: &mut current.swept,
        timeline: &mut current.timeline,
    };
    (0..count(members.len())).map(move |number| {
        let next = (number + 1) * SHARD_WIDTH;
        let end = (members.get(next)).map(|it| Order::new(keys.get(next).copied(), it.entity));
        let is_own =
            |pair: &RankPair| end.is_none_or(|end| previous.order(pair.entity().index()) < end);
        let old;
        (old, rest.old) = rest.old.split_at(rest.old.partition_point(is_own));
        let new_len = found.iter().map(|it| it.pairs.shard(number).len()).sum();
        let swept_len = found.iter().map(|it| it.swept.shard(number).len()).sum();
        Shard {
            number,
            old,
            has_ended: take_front(&mut rest.has_ended, old.len()),
            reasons: take_front(&mut rest.reasons, old.len()),
            new: take_front(&mut rest.new, new_len),
            has_started: take_front(&mut rest.has_started, new_len),
            swept: take_front(&mut rest.swept, swept_len),
            timeline: take_front(&mut rest.timeline, swept_len),
        }
    })
}
