//! Turns a frame's pairs into the hits that ended and started, in the order of the plugin's events.

use std::mem::swap;

use super::keys::{Key, Sorter, join, split};

#[derive(Default)]
pub struct Diff {
    /// The last frame's pairs, sorted.
    pub pairs: Vec<Key>,
    /// Both directions of each pair, sorted, as is `started`.
    pub ended: Vec<Key>,
    pub started: Vec<Key>,
    sorter: Sorter,
}

impl Diff {
    /// Takes `pairs`, whose ids are below `ids`, and leaves a buffer to reuse in their place.
    #[inline(always)]
    pub fn update(&mut self, pairs: &mut Vec<Key>, ids: usize) {
        let bits = ids.next_power_of_two().ilog2();
        self.sorter.radix_sort(pairs, 2 * bits, |pair| {
            let [first, second] = split(pair).map(u64::from);
            first << bits | second
        });
        let (old, new) = (&self.pairs[..], &pairs[..]);
        self.ended.resize(old.len(), 0);
        self.started.resize(new.len(), 0);
        let (ended, started) = (&mut self.ended[..], &mut self.started[..]);
        let (mut i, mut j, mut ends, mut starts) = (0, 0, 0, 0);
        // Branchless, because which list is behind is unpredictable.
        while i < old.len() && j < new.len() {
            let (a, b) = (old[i], new[j]);
            (ended[ends], started[starts]) = (a, b);
            ends += usize::from(a < b);
            starts += usize::from(b < a);
            i += usize::from(a <= b);
            j += usize::from(b <= a);
        }
        for (changes, count, rest) in [
            (&mut self.ended, ends, &old[i..]),
            (&mut self.started, starts, &new[j..]),
        ] {
            changes.truncate(count);
            changes.extend_from_slice(rest);
            // The mirrored pairs go first, since their second ids are the lower. A stable sort by
            // the first id then orders the second too.
            let count = changes.len();
            changes.extend_from_within(..);
            for pair in &mut changes[..count] {
                let [first, second] = split(*pair);
                *pair = join(second, first);
            }
            (self.sorter).radix_sort(changes, bits, |pair| u64::from(split(pair)[0]));
        }
        swap(&mut self.pairs, pairs);
    }
}
