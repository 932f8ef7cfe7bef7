//! Sorts the pairs by counting: by their second ranks, and then by their first.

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
    pairs.clear();
    pairs.fit(found.iter().map(|it| it.pairs.len()).sum());
    (found.iter()).for_each(|it| pairs.extend(it.pairs.iter().map(ranked)));
    let by_second = &mut found[0].pairs;
    by_second.refit(pairs.len(), Pair::LEAST);
    sort_by_side(1, pairs, by_second, (ends, ranks));
    sort_by_side(0, by_second, pairs, (ends, ranks));

    core::mem::swap(&mut impacts.list, &mut found[0].impacts);
    (found[1..].iter()).for_each(|it| impacts.list.extend(&it.impacts));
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
