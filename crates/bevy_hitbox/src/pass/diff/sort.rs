//! Sorts the pairs by counting: by their second ranks, and then by their first.

use hitbox_broadphase::{Buffer, counting_sort, prefetch};

use super::ranks::Ranks;
use crate::geometry::cast::sweep::Impact;
use crate::history::pair::Pair;
use crate::pass::narrow_phase::overlaps::Overlaps;

/// So many impacts are placed together, so that their cache misses overlap.
const BLOCK: usize = 64;

/// Refills a table's pairs and impacts with what was `found`, which it uses up. `ends` is working memory.
pub(super) fn sort_pairs(
    found: &mut [Overlaps],
    (ranks, ends): (&Ranks, &mut Vec<u32>),
    (pairs, impacts, impact_numbers): (&mut Vec<Pair>, &mut Vec<Impact>, &mut Vec<u32>),
) {
    let (len, by_number) = (
        found.iter().map(|it| it.pairs.len()).sum(),
        ranks.by_number(),
    );
    pairs.clear();
    pairs.fit(len);
    for found in &*found {
        pairs.extend(
            found
                .pairs
                .iter()
                .map(|it| Pair::ordered(it.ranks_in(by_number), it.directions())),
        );
    }
    let by_second = &mut found[0].pairs;
    by_second.refit(len, Pair::LEAST);
    sort_by_side(1, pairs, by_second, (ends, ranks));
    sort_by_side(0, by_second, pairs, (ends, ranks));

    let swept = found.iter().map(|it| it.swept.len()).sum();
    impacts.clear();
    impacts.fit(swept);
    impact_numbers.clear();
    impact_numbers.refit(if swept > 0 { len } else { 0 }, u32::MAX);
    for block in found.iter().flat_map(|it| it.swept.chunks(BLOCK)) {
        let (mut runs, first_number) = ([(Pair::LEAST, 0); BLOCK], impacts.len() as u32);
        impacts.extend(block.iter().zip(&mut runs).map(|((pair, impact), run)| {
            let [a, b] = pair.ranks_in(by_number);
            let start = a.min(b).index().checked_sub(1).map_or(0, |it| ends[it]) as usize;
            prefetch(pairs.as_ptr().wrapping_add(start));
            prefetch(impact_numbers.as_ptr().wrapping_add(start));
            *run = (Pair::ordered([a, b], 0), start);
            impact.flipped_if(b < a)
        }));
        for (number, &(pair, start)) in (first_number..).zip(&runs[..block.len()]) {
            // Most runs are short, and their lengths are unpredictable.
            let before = match pairs[start..].first_chunk::<4>() {
                Some(near) if near[3] >= pair => near.iter().filter(|&&it| it < pair).count(),
                _ => pairs[start..ends[pair.ranks()[0].index()] as usize]
                    .partition_point(|&it| it < pair),
            };
            impact_numbers[start + before] = number;
        }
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
    let pairs = pairs
        .iter()
        .map(move |&pair| (pair.ranks()[side].index(), pair));
    counting_sort(pairs, ends, sorted);
}
