//! Sorts the hits of one shard.

use hitbox_broadphase::Buffer;

use super::SHARD_WIDTH;
use super::findings::{Findings, Heap};
use crate::hits::Link;

/// Fewer links than this are sorted before the counts would be set up.
const WORTH_COUNTING: usize = 128;

/// An entity with more hits than this is too much for an insertion sort.
const LONG_RUN: usize = 20;

/// Refills `sorted` with what all threads found for one `shard`, each hit once.
pub(super) fn sort_shard(findings: &[Findings], shard: usize, sorted: &mut Heap) {
    let heaps = findings.iter().map(|findings| &findings.heaps[shard]);
    let unsorted = heaps.clone().flat_map(|heap| &heap.links).copied();
    let len = heaps.clone().map(|heap| heap.links.len()).sum();
    if len < WORTH_COUNTING {
        sorted.links.clear();
        sorted.links.fit(len);
        sorted.links.extend(unsorted);
        sorted.links.sort_unstable();
    } else {
        sorted.links.refit(len, Link::LEAST);
        counting_sort(unsorted, &mut sorted.links);
    }
    // A shape with several boxes may be found several times.
    sorted.links.dedup();

    sorted.impacts.reuse();
    sorted.impacts.extend(heaps.flat_map(|heap| &heap.impacts));
    sorted.impacts.sort_unstable_by_key(|timed| timed.link);
    sorted.impacts.dedup_by_key(|timed| timed.link);
}

/// Brings each entity's links together by counting, and then orders those few.
fn counting_sort(unsorted: impl Iterator<Item = Link> + Clone, sorted: &mut [Link]) {
    let bucket = |link: Link| link.entity() as usize % SHARD_WIDTH;
    let mut next = [0; SHARD_WIDTH];
    unsorted.clone().for_each(|link| next[bucket(link)] += 1);
    let (mut total, mut longest) = (0, 0);
    for start in &mut next {
        longest = longest.max(*start);
        (*start, total) = (total, total + *start);
    }
    unsorted.for_each(|link| {
        sorted[next[bucket(link)]] = link;
        next[bucket(link)] += 1;
    });

    if longest > LONG_RUN {
        let mut start = 0;
        for end in next {
            if end - start > LONG_RUN {
                sorted[start..end].sort_unstable();
            }
            start = end;
        }
    }
    finish_nearly_sorted(sorted);
}

/// An insertion sort that moves a link up to three places without a branch, which is as far as
/// most have to go.
fn finish_nearly_sorted(links: &mut [Link]) {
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
            (5000, 2048),
        ] {
            let link = |_| Link::new(SHARD_WIDTH as u32 + rng.u32(..entities), rng.u32(..1000));
            let mut links: Vec<_> = (0..len).map(link).collect();
            let mut sorted = vec![Link::LEAST; len];
            counting_sort(links.iter().copied(), &mut sorted);
            links.sort();
            assert_eq!(sorted, links);
        }
    }
}
