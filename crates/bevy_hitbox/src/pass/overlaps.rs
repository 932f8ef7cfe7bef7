//! What the narrow phase leaves for the diff: the overlaps that one thread found, in no order.

use hitbox_broadphase::{BoxId, Buffer};

use super::bits::ones;
use crate::geometry::sweep::Impact;
use crate::proxies::Proxies;

#[derive(Default)]
// Each thread writes its own, so two must not share a cache line.
#[repr(align(128))]
pub(super) struct Overlaps {
    /// Each is told of the other.
    pub mutual: Vec<[BoxId; 2]>,
    /// The first is told of the second.
    pub one_way: Vec<[BoxId; 2]>,
    /// More on those of the above in which something moved.
    pub swept: Vec<SweptOverlap>,
    /// By partition, one bit for each slot: whether it is in an overlap.
    pub involved: [Vec<u64>; 3],
}

#[derive(Clone, Copy)]
pub(super) struct SweptOverlap {
    /// The first is told of the second.
    pub ids: [BoxId; 2],
    pub is_mutual: bool,
    /// As the first sees it, if it has been worked out.
    pub impact: Option<Impact>,
}

impl Overlaps {
    pub fn clear(&mut self, proxies: &Proxies) {
        self.mutual.reuse();
        self.one_way.reuse();
        self.swept.reuse();
        for (involved, set) in self.involved.iter_mut().zip(&proxies.sets) {
            involved.clear();
            involved.refit(set.entities.len().div_ceil(64), 0);
        }
    }

    /// How many hits they make.
    pub fn hits(&self) -> usize {
        2 * self.mutual.len() + self.one_way.len()
    }

    /// Adds those of up to 64 `pairs` whose first or second is `told` of the other.
    #[inline(always)]
    pub fn add(&mut self, pairs: &[[BoxId; 2]], [first, second]: [u64; 2]) {
        self.mutual
            .extend(ones(first & second).map(|number| pairs[number]));
        self.one_way
            .extend(ones(first & !second).map(|number| pairs[number]));
        (self.one_way)
            .extend(ones(second & !first).map(|number| [pairs[number][1], pairs[number][0]]));
        for id in ones(first | second).flat_map(|number| pairs[number]) {
            self.involved[id.partition() as usize][id.slot() / 64] |= 1 << (id.slot() % 64);
        }
    }

    /// Notes that a pair has moved. It must be [added](Self::add) too.
    #[inline(always)]
    pub fn add_swept(&mut self, [a, b]: [BoxId; 2], told: [bool; 2], impact: Option<Impact>) {
        self.swept.push(SweptOverlap {
            ids: if told[0] { [a, b] } else { [b, a] },
            is_mutual: told[0] & told[1],
            impact: if told[0] {
                impact
            } else {
                impact.map(Impact::flipped)
            },
        });
    }
}
