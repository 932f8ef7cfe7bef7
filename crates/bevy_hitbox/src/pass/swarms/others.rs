//! Numbers the colliders that members have hit, in the order of their proxies.

use hitbox_broadphase::{BoxId, Buffer};

use crate::bits::{first_bits, ones};
use crate::space::proxies::numbering::{Numbering, ProxyNumber};

/// A bit set that counts. It is small enough for the nearest cache, as a number for each would not be.
#[derive(Default)]
pub(super) struct Others {
    numbering: Numbering,
    words: Vec<u64>,
    /// By word: how many bits the earlier ones have.
    before: Vec<u32>,
    len: usize,
}

impl Others {
    pub fn rebuild(&mut self, numbering: Numbering, ids: impl Iterator<Item = BoxId>) {
        self.numbering = numbering;
        self.words.clear();
        self.words.refit(numbering.len() / 64, 0);
        let words = &mut self.words[..];
        ids.map(|id| numbering.number(id).index())
            .for_each(|at| words[at / 64] |= 1 << (at % 64));
        self.before.refit(self.words.len(), 0);
        self.len = (self.before.iter_mut().zip(&self.words)).fold(0, |len, (before, word)| {
            *before = len as u32;
            len + word.count_ones() as usize
        });
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn number_of(&self, id: BoxId) -> Option<u32> {
        let at = self.numbering.number(id).index();
        let word = self.words[at / 64];
        (word >> (at % 64) & 1 == 1)
            .then(|| self.before[at / 64] + (word & first_bits(at % 64)).count_ones())
    }

    /// By number.
    #[inline(always)]
    pub fn ids(&self) -> impl Iterator<Item = BoxId> {
        let words = (0..).step_by(64).zip(&self.words);
        let numbers =
            words.flat_map(|(first, &word)| ones(word).map(move |bit| first + bit as u32));
        numbers.map(|number| self.numbering.id(ProxyNumber(number)))
    }
}
