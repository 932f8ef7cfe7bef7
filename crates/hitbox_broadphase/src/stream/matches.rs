//! Turns the lane masks of vector comparisons into single matches, with few branches.

/// How many comparisons can wait.
const WAITING: usize = 256;

/// The most matches that are handed out at once.
pub(crate) const MOST_MATCHES: usize = 256;

/// How many lanes are taken from a mask before it is asked whether there are more. Few masks have.
const STRIDE: usize = 3;

/// One lane that a comparison matched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(align(8))]
pub(crate) struct Match {
    /// Whatever tells the caller which comparison it was.
    pub tag: u32,
    pub lane: u32,
}

/// The memory of a [`Matches`].
pub(crate) struct MatchSpace {
    tags: [u32; WAITING],
    masks: [u64; WAITING],
    matches: [Match; MOST_MATCHES + STRIDE],
}

impl Default for MatchSpace {
    fn default() -> Self {
        Self {
            tags: [0; WAITING],
            masks: [0; WAITING],
            matches: [Match::default(); MOST_MATCHES + STRIDE],
        }
    }
}

/// A queue of comparisons that matched some lanes.
pub(crate) struct Matches<'a> {
    space: &'a mut MatchSpace,
    taken: usize,
    len: usize,
}

impl<'a> Matches<'a> {
    #[inline(always)]
    pub fn new(space: &'a mut MatchSpace) -> Self {
        Self {
            space,
            taken: 0,
            len: 0,
        }
    }

    /// How many more comparisons may be pushed.
    #[inline(always)]
    pub fn free_entries(&self) -> usize {
        WAITING - self.len
    }

    /// Whether any lane matched is unpredictable, so the mask is written, and then kept or not.
    #[inline(always)]
    pub fn push(&mut self, tag: u32, mask: u64) {
        // Each caller takes the matches out before its free entries run out.
        assert!(self.len < WAITING, "the queue of matches is full");
        self.space.tags[self.len] = tag;
        self.space.masks[self.len] = mask;
        self.len += usize::from(mask != 0);
    }

    /// Takes out some of the matches. Once it gives `None`, there is room again.
    #[inline(always)]
    pub fn take(&mut self) -> Option<&[Match]> {
        if self.taken == self.len {
            (self.taken, self.len) = (0, 0);
            return None;
        }
        let MatchSpace {
            tags,
            masks,
            matches,
        } = self.space;
        let mut len = 0;
        while self.taken < self.len && len + u64::BITS as usize <= MOST_MATCHES {
            let (tag, mut mask) = (tags[self.taken], masks[self.taken]);
            let mut next = len;
            len += mask.count_ones() as usize;
            self.taken += 1;
            // What is written past the last lane is overwritten by the next mask's.
            loop {
                for slot in &mut matches[next..next + STRIDE] {
                    let lane = mask.trailing_zeros();
                    *slot = Match { tag, lane };
                    mask &= mask.wrapping_sub(1);
                }
                if mask == 0 {
                    break;
                }
                next += STRIDE;
            }
        }
        Some(&matches[..len])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_lane_comes_out_once_and_in_order() {
        let (mut rng, mut space) = (fastrand::Rng::with_seed(1), MatchSpace::default());
        let mut matches = Matches::new(&mut space);
        let (mut expected, mut found) = (Vec::new(), Vec::new());
        for tag in 0..2000 {
            let mask = [0, 1 << 63, u64::MAX, rng.u64(..)][rng.usize(..4)];
            let lanes = (0..64).filter(|lane| mask >> lane & 1 == 1);
            expected.extend(lanes.map(|lane| Match { tag, lane }));
            matches.push(tag, mask);
            if matches.free_entries() == 0 || tag == 1999 {
                while let Some(some) = matches.take() {
                    found.extend_from_slice(some);
                }
            }
        }
        assert_eq!(found, expected);
    }
}
