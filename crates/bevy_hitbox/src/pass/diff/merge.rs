//! Walks two sorted lists of pairs side by side.

use core::hint::select_unpredictable;

use hitbox_broadphase::Executor;

use crate::history::pair::{Directions, Pair, Rank};
use crate::pass::threads;

/// How many old pairs are given their new ranks at a time.
const CHUNK: usize = 256;

/// Marks the directions that only an `old` pair has, and those that only a `new` one has. `new_ranks`
/// gives the new rank for each old one, unless it is empty. Both follow the order of entities, so the old list stays sorted.
pub(super) fn mark_differences(
    (old, ended): (&[Pair], &mut [Directions]),
    (new_ranks, executor): (&[Rank], &dyn Executor),
    (new, started): (&[Pair], &mut [Directions]),
) {
    // Both lists are cut at one key, so that two threads can take a half each.
    let mut later = old[old.len() / 2..]
        .iter()
        .map(|&pair| carry(pair, new_ranks).key());
    let cut = (later.find(|&key| key != Pair::LEAST.key()))
        .map_or(new.len(), |key| new.partition_point(|it| it.key() < key));
    let (ended, old) = (
        ended.split_at_mut(old.len() / 2),
        old.split_at(old.len() / 2),
    );
    let (started, new) = (started.split_at_mut(cut), new.split_at(cut));
    threads::join(
        executor,
        [
            &mut || walk((old.0, ended.0), new_ranks, (new.0, started.0)),
            &mut || walk((old.1, ended.1), new_ranks, (new.1, started.1)),
        ],
    );
}

/// An old pair with its new ranks. One that cannot go on sorts before all new ones, so the walk ends it at once.
#[inline(always)]
fn carry(pair: Pair, new_ranks: &[Rank]) -> Pair {
    if new_ranks.is_empty() {
        return pair;
    }
    let [a, b] = pair.ranks_in(new_ranks);
    let ranks = select_unpredictable(a.max(b) == Rank::NONE, [Rank(0); 2], [a, b]);
    Pair::new(ranks, pair.directions())
}

#[inline(never)]
fn walk(
    (old, ended): (&[Pair], &mut [Directions]),
    new_ranks: &[Rank],
    (new, started): (&[Pair], &mut [Directions]),
) {
    let (mut carried, mut news) = ([Pair::LEAST; CHUNK], 0);
    let started = &mut started[..new.len()];
    for (old, ended) in old.chunks(CHUNK).zip(ended.chunks_mut(CHUNK)) {
        let (carried, ended) = (&mut carried[..old.len()], &mut ended[..old.len()]);
        for (carried, &pair) in carried.iter_mut().zip(old) {
            *carried = carry(pair, new_ranks);
        }
        let mut olds = 0;
        while olds < carried.len() && news < new.len() {
            // Which list is ahead is unpredictable, so both marks are written. The last one stands.
            let (before, now) = (carried[olds], new[news]);
            let kept = select_unpredictable(
                before.key() == now.key(),
                before.directions() & now.directions(),
                0,
            );
            (ended[olds], started[news]) = (before.directions() ^ kept, now.directions() ^ kept);
            olds += usize::from(before.key() <= now.key());
            news += usize::from(now.key() <= before.key());
        }
        mark_all(&carried[olds..], &mut ended[olds..]);
    }
    mark_all(&new[news..], &mut started[news..]);
}

fn mark_all(pairs: &[Pair], marks: &mut [Directions]) {
    (marks.iter_mut().zip(pairs)).for_each(|(mark, pair)| *mark = pair.directions());
}
