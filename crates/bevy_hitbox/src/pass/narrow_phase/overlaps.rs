//! What the narrow phase leaves for the diff: the overlaps that one thread found, in no order.

use hitbox_broadphase::{BoxId, Buffer};

use crate::bits::ones;
use crate::geometry::cast::sweep::Impact;
use crate::geometry::narrow_phase::Outcome;
use crate::history::pair::{Pair, Rank};
use crate::space::proxies::numbering::{Numbering, ProxyNumber};
use crate::stream::prefetch_ahead;

/// Until the diff ranks them, a pair holds the [numbers](ProxyNumber) of its proxies.
#[derive(Default)]
// Each thread writes its own, so two must not share a cache line.
#[repr(align(128))]
pub(crate) struct Overlaps {
    pub pairs: Vec<Pair>,
    /// Those in which something moved.
    pub timed: Vec<Pair>,
    /// Beside those, as the first sees them.
    pub impacts: Vec<Impact>,
    /// More of those, whose impacts wait until they are known not to be shed.
    pub deferred: Vec<Pair>,
    pub numbering: Numbering,
}

impl Overlaps {
    pub fn clear(&mut self, numbering: Numbering) {
        self.pairs.reuse();
        self.timed.reuse();
        self.impacts.reuse();
        self.deferred.reuse();
        self.numbering = numbering;
    }

    /// Adds the hits of a batch. `detecting` has the pairs whose first detects, and whose second.
    #[inline(always)]
    pub fn add(
        &mut self,
        pairs: &[[BoxId; 2]],
        [first, second]: [u64; 2],
        (outcome, impacts): (Outcome, &[Impact]),
    ) {
        let numbering = self.numbering;
        let pair = |at: usize| {
            let [a, b] = pairs[at];
            let directions = (first >> at & 1) | (second >> at & 1) << 1;
            Pair::new(
                [Rank(numbering.number(a).0), Rank(numbering.number(b).0)],
                directions as u8,
            )
        };
        let len = self.pairs.len();
        self.pairs.extend(ones(outcome.hits).map(pair));
        if outcome.moved != 0 {
            if outcome.timed == outcome.hits {
                self.timed.extend(&self.pairs[len..]);
            } else {
                self.timed.extend(ones(outcome.timed).map(pair));
            }
            let len = self.impacts.len();
            (self.impacts).extend(ones(outcome.timed).map(|at| impacts[at]));
            self.impacts[len..]
                .iter()
                .step_by(2)
                .for_each(prefetch_ahead);
            (self.deferred).extend(ones(outcome.hits & outcome.moved & !outcome.timed).map(pair));
        }
    }

    #[inline]
    pub fn ids_of(numbering: Numbering, pair: Pair) -> [BoxId; 2] {
        pair.ranks()
            .map(|number| numbering.id(ProxyNumber(number.0)))
    }

    /// Keeps the overlaps of the colliders that `keep` accepts. It is asked about one of each pair.
    pub fn retain(&mut self, keep: impl Fn(BoxId) -> bool) {
        let keep = |pair: Pair| keep(Self::ids_of(self.numbering, pair)[0]);
        self.pairs.retain(|&pair| keep(pair));
        let mut timed = self.timed.iter();
        self.impacts
            .retain(|_| timed.next().is_some_and(|&pair| keep(pair)));
        self.timed.retain(|&pair| keep(pair));
        self.deferred.retain(|&pair| keep(pair));
    }
}
