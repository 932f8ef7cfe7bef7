//! Sorts the hits of one shard.

use hitbox_broadphase::Buffer;

use super::SHARD_WIDTH;
use super::findings::Findings;
use crate::history::{RankPair, Timed};

/// Fewer links than this are sorted before the counts would be set up.
const WORTH_COUNTING: usize = 128;

/// An entity with more hits than this is too much for an insertion sort.
const LONG_RUN: u32 = 20;

/// Sorts the links that all threads found for one `shard` into `space`, which is as long as they
/// are many. Returns each of them once: a shape with several boxes may be found several times.
pub(super) fn links<'a>(
    findings: &[Findings],
    shard: usize,
    space: &'a mut [RankPair],
) -> &'a [RankPair] {
    let heaps = findings
        .iter()
        .map(|findings| &findings.heaps[shard].links[..]);
    if (WORTH_COUNTING..u32::MAX as usize).contains(&space.len()) {
        counting_sort(heaps, space);
    } else {
        space
            .iter_mut()
            .zip(heaps.flatten())
            .for_each(|(slot, &link)| *slot = link);
        space.sort_unstable();
    }
    let (mut len, mut last) = (0, RankPair::LEAST);
    for position in 0..space.len() {
        let link = space[position];
        space[len] = link;
        (len, last) = (len + usize::from(link != last), link);
    }
    &space[..len]
}

/// Refills `sorted` with the impacts that all threads found for one `shard`, each once.
pub(super) fn impacts(findings: &[Findings], shard: usize, sorted: &mut Vec<Timed>) {
    sorted.reuse();
    sorted.extend(
        findings
            .iter()
            .flat_map(|findings| &findings.heaps[shard].impacts),
    );
    sorted.sort_unstable_by_key(|timed| timed.link);
    sorted.dedup_by_key(|timed| timed.link);
}

/// Brings each entity's links together by counting, and then orders those few.
fn counting_sort<'a>(heaps: impl Iterator<Item = &'a [RankPair]> + Clone, sorted: &mut [RankPair]) {
    let bucket = |link: RankPair| link.entity() as usize % SHARD_WIDTH;
    let mut next = [0_u32; SHARD_WIDTH];
    for heap in heaps.clone() {
        heap.iter().for_each(|&link| next[bucket(link)] += 1);
    }
    let (mut total, mut longest) = (0, 0);
    for start in &mut next {
        longest = longest.max(*start);
        (*start, total) = (total, total + *start);
    }
    for heap in heaps {
        for &link in heap {
            let place = &mut next[bucket(link)];
            sorted[*place as usize] = link;
            *place += 1;
        }
    }

    if longest > LONG_RUN {
        let mut start = 0;
        for end in next {
            if end - start > LONG_RUN {
                sorted[start as usize..end as usize].sort_unstable();
            }
            start = end;
        }
    }
    finish_nearly_sorted(sorted);
}

/// An insertion sort that moves a link up to three places without a branch, which is as far as
/// most have to go.
fn finish_nearly_sorted(links: &mut [RankPair]) {
    let Some(first) = links.first_chunk_mut::<3>() else {
        return links.sort_unstable();
    };
    first.sort_unstable();
    let [mut a, mut b, mut c] = *first;
    for end in 3..links.len() {
        let link = links[end];
        let least = a.min(link);
        (a, b, c) = (b.min(a.max(link)), c.min(b.max(link)), c.max(link));
        let mut place = end - 3;
        while place > 0 && links[place - 1] > least {
            links[place] = links[place - 1];
            place -= 1;
        }
        links[place] = least;
    }
    let len = links.len();
    links[len - 3..].copy_from_slice(&[a, b, c]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counting_sorts_short_and_long_runs_as_the_standard_sort_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (len, entities) in [
            (0, 1),
            (2, 9),
            (3, 1),
            (19, 1),
            (500, 3),
            (500, 40),
            (5000, SHARD_WIDTH as u32),
        ] {
            let link = |_| RankPair::new(SHARD_WIDTH as u32 + rng.u32(..entities), rng.u32(..1000));
            let mut links: Vec<_> = (0..len).map(link).collect();
            let mut sorted = vec![RankPair::LEAST; len];
            counting_sort(links.chunks(100), &mut sorted);
            links.sort();
            assert_eq!(sorted, links);
        }
    }
}
