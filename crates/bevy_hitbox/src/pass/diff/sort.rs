//! Sorts the pairs by counting: by their second ranks, and then by their first.

use core::mem::swap;

use hitbox_broadphase::{Buffer, counting_sort};

use super::ranks::Ranks;
use crate::history::impacts::{ImpactId, Impacts};
use crate::history::pair::Pair;
use crate::pass::narrow_phase::overlaps::Overlaps;

/// Refills a table's pairs and impacts with what was `found`, which it uses up. `ends` is working memory.
pub(super) fn sort_pairs(
    found: &mut [Overlaps],
    (ranks, ends): (&Ranks, &mut Vec<u32>),
    pairs: &mut Vec<Pair>,
    impacts: &mut Impacts,
) {
    let by_number = ranks.by_number();
    let ranked = |it: &Pair| Pair::ordered(it.ranks_in(by_number), it.directions());
    let (first, others) = found.split_first_mut().expect("there is a thread");
    (first.pairs.iter_mut()).for_each(|it| *it = ranked(it));
    (others.iter()).for_each(|it| first.pairs.extend(it.pairs.iter().map(ranked)));
    pairs.refit(first.pairs.len(), Pair::LEAST);
    sort_by_side(1, &first.pairs, pairs, (ends, ranks));
    sort_by_side(0, pairs, &mut first.pairs, (ends, ranks));
    swap(pairs, &mut first.pairs);

    swap(&mut impacts.list, &mut first.impacts);
    (others.iter()).for_each(|it| impacts.list.extend(&it.impacts));
    let len = if impacts.list.is_empty() {
        0
    } else {
        pairs.len()
    };
    impacts.ids.clear();
    impacts.ids.refit(len, ImpactId::NONE);
    for (index, pair) in found.iter().flat_map(|it| &it.timed).enumerate() {
        let [a, b] = pair.ranks_in(by_number);
        let (pair, first) = (Pair::ordered([a, b], 0), a.min(b).index());
        let start = first.checked_sub(1).map_or(0, |it| ends[it]) as usize;
        // Most runs are short, and their lengths are unpredictable.
        let before = match pairs[start..].first_chunk::<4>() {
            Some(near) if near[3] >= pair => near.iter().filter(|&&it| it < pair).count(),
            _ => pairs[start..ends[first] as usize].partition_point(|&it| it < pair),
        };
        impacts.ids[start + before] = ImpactId::new(index, b < a);
    }
}

#[inline(always)]
fn sort_by_side(
    side: usize,
    pairs: &[Pair],
    sorted: &mut [Pair],
    (ends, ranks): (&mut Vec<u32>, &Ranks),
) {
    ends.clear();
    ends.refit(ranks.len(), 0);
    let pairs = pairs.iter().map(move |&it| (it.ranks()[side].index(), it));
    counting_sort(pairs, ends, sorted);
}
