//! Numbers the colliders that members have hit, in the order of their proxies.

use hitbox_broadphase::{BoxId, Buffer};

use crate::bits::all_ones;
use crate::space::proxies::numbering::{Numbering, ProxyNumber};

#[derive(Default)]
pub(super) struct Others {
    numbering: Numbering,
    /// A bit for each proxy: whether it is hit.
    words: Vec<u64>,
    /// By proxy. Those of the others are left over from earlier passes.
    numbers: Vec<u32>,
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
        self.numbers.refit(numbering.len(), 0);
        self.len = 0;
        for at in all_ones(&self.words) {
            self.numbers[at] = self.len as u32;
            self.len += 1;
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn number_of(&self, id: BoxId) -> Option<u32> {
        let at = self.numbering.number(id).index();
        (self.words[at / 64] >> (at % 64) & 1 == 1).then(|| self.numbers[at])
    }

    /// The same for one that is known to be hit.
    #[inline(always)]
    pub fn number_of_hit(&self, id: BoxId) -> u32 {
        self.numbers[self.numbering.number(id).index()]
    }

    /// By number.
    #[inline(always)]
    pub fn ids(&self) -> impl Iterator<Item = BoxId> {
        all_ones(&self.words).map(|at| self.numbering.id(ProxyNumber(at as u32)))
    }
}
