//! Sorts the pairs by counting: by their second ranks, and then by their first.

use hitbox_broadphase::{Buffer, counting_sort};

use super::ranks::Ranks;
use crate::geometry::cast::sweep::Impact;
use crate::history::pair::Pair;
use crate::pass::narrow_phase::overlaps::Overlaps;

#[derive(Default)]
pub(super) struct PairSort {
    by_second: Vec<Pair>,
    /// By rank.
    ends: Vec<u32>,
}

impl PairSort {
    /// Refills a table's pairs and impacts with what was `found`.
    pub fn run(
        &mut self,
        found: &mut [Overlaps],
        ranks: &Ranks,
        (pairs, impacts, impact_numbers): (&mut Vec<Pair>, &mut Vec<Impact>, &mut Vec<u32>),
    ) {
        let (len, by_number) = (
            found.iter().map(|it| it.pairs.len()).sum(),
            ranks.by_number(),
        );
        for pair in found.iter_mut().flat_map(|it| &mut it.pairs) {
            *pair = Pair::ordered(pair.ranks_in(by_number), pair.directions());
        }
        self.by_second.refit(len, Pair::LEAST);
        pairs.refit(len, Pair::LEAST);
        let unsorted = found.iter().flat_map(|it| &it.pairs);
        sort_by_side(1, unsorted, &mut self.by_second, (&mut self.ends, ranks));
        sort_by_side(0, self.by_second.iter(), pairs, (&mut self.ends, ranks));

        let swept = found.iter().map(|it| it.swept.len()).sum();
        impacts.clear();
        impacts.fit(swept);
        impact_numbers.clear();
        impact_numbers.refit(if swept > 0 { len } else { 0 }, u32::MAX);
        for (number, (pair, impact)) in (0..).zip(found.iter().flat_map(|it| &it.swept)) {
            let [a, b] = pair.ranks_in(by_number);
            impact_numbers[self.position_of(Pair::ordered([a, b], 0), pairs)] = number;
            impacts.push(impact.flipped_if(b < a));
        }
    }

    #[inline(always)]
    fn position_of(&self, pair: Pair, sorted: &[Pair]) -> usize {
        let first = pair.ranks()[0].index();
        let start = first.checked_sub(1).map_or(0, |before| self.ends[before]) as usize;
        // Most runs are short, and their lengths are unpredictable.
        match sorted[start..].first_chunk::<4>() {
            Some(near) if near[3] >= pair => start + near.iter().filter(|&&it| it < pair).count(),
            _ => start + sorted[start..self.ends[first] as usize].partition_point(|&it| it < pair),
        }
    }
}

#[inline(always)]
fn sort_by_side<'a>(
    side: usize,
    pairs: impl Iterator<Item = &'a Pair> + Clone,
    sorted: &mut [Pair],
    (ends, ranks): (&mut Vec<u32>, &Ranks),
) {
    ends.clear();
    ends.refit(ranks.len(), 0);
    let pairs = pairs.map(move |&pair| (pair.ranks()[side].index(), pair));
    counting_sort(pairs, ends, sorted);
}
