//! Walks two sorted lists of hits side by side.

use core::hint::select_unpredictable;

use hitbox_broadphase::Buffer;

use super::sort::counts_to_starts;
use crate::history::table::{Rank, RankPair, Table};

/// How many old hits are given their new ranks at a time.
const CHUNK: usize = 256;

/// Marks the hits that are only `old`, and those that are only `new`. `new_ranks` gives the new
/// rank for each old one. Both follow one order, so the old list stays sorted.
pub(super) fn mark_differences(
    (old, has_ended): (&[RankPair], &mut [bool]),
    new_ranks: &[Rank],
    (new, has_started): (&[RankPair], &mut [bool]),
) {
    let (mut carried, mut news) = ([RankPair::LEAST; CHUNK], 0);
    let has_started = &mut has_started[..new.len()];
    for (old, has_ended) in old.chunks(CHUNK).zip(has_ended.chunks_mut(CHUNK)) {
        let (carried, has_ended) = (&mut carried[..old.len()], &mut has_ended[..old.len()]);
        for (carried, &pair) in carried.iter_mut().zip(old) {
            // A hit that cannot go on sorts before all new ones, so the walk ends it at once.
            let pair = pair.reranked(new_ranks);
            let is_lost = pair.entity().max(pair.other()) == Rank::NONE;
            *carried = select_unpredictable(is_lost, RankPair::LEAST, pair);
        }
        let mut olds = 0;
        while olds < carried.len() && news < new.len() {
            // Which list is ahead is unpredictable, so both marks are written. The last one stands.
            let (before, now) = (carried[olds], new[news]);
            (has_ended[olds], has_started[news]) = (before != now, before != now);
            olds += usize::from(before <= now);
            news += usize::from(now <= before);
        }
        has_ended[olds..].fill(true);
    }
    has_started[news..].fill(true);
}

/// The same for ranks that have changed their order. Each old hit is sought in its entity's run.
pub(super) fn mark_by_search(
    (old, has_ended): (&[RankPair], &mut [bool]),
    new_ranks: &[Rank],
    (new, has_started): (&Table, &mut [bool]),
    run_starts: &mut Vec<u32>,
) {
    run_starts.clear();
    run_starts.refit(new.members.len() + 1, 0);
    (new.pairs.iter()).for_each(|pair| run_starts[pair.entity().index()] += 1);
    counts_to_starts(run_starts);

    let position_of = |pair: RankPair| {
        let &[start, end] = run_starts.get(pair.entity().index()..)?.first_chunk()?;
        let offset = new.pairs[start as usize..end as usize].binary_search(&pair);
        Some(start as usize + offset.ok()?)
    };
    has_started.fill(true);
    for (pair, has_ended) in old.iter().zip(has_ended) {
        let position = position_of(pair.reranked(new_ranks));
        *has_ended = position.is_none();
        position.inspect(|&at| has_started[at] = false);
    }
}
