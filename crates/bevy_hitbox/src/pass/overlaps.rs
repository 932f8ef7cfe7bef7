//! What the narrow phase leaves for the diff: the overlaps that one thread found, in no order.

use hitbox_broadphase::{BoxId, Buffer};

use crate::bits::ones;
use crate::geometry::cast::sweep::Impact;
use crate::space::proxies::numbering::{Numbering, ProxyNumber};

#[derive(Default)]
// Each thread writes its own, so two must not share a cache line.
#[repr(align(128))]
pub(super) struct Overlaps {
    /// Each is told of the other.
    pub mutual: Vec<[ProxyNumber; 2]>,
    /// The first is told of the second.
    pub one_way: Vec<[ProxyNumber; 2]>,
    /// More on those of the above in which something moved.
    pub swept: Vec<SweptOverlap>,
    /// One bit for each proxy: whether it is in an overlap.
    pub involved: Vec<u64>,
    numbering: Numbering,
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
    pub fn clear(&mut self, numbering: Numbering) {
        self.mutual.reuse();
        self.one_way.reuse();
        self.swept.reuse();
        self.involved.clear();
        self.involved.refit(numbering.len() / 64, 0);
        self.numbering = numbering;
    }

    /// How many hits they make.
    pub fn hits(&self) -> usize {
        2 * self.mutual.len() + self.one_way.len()
    }

    /// Adds those of up to 64 `pairs` whose first or second is `told` of the other.
    #[inline(always)]
    pub fn add(&mut self, pairs: &[[BoxId; 2]], [first, second]: [u64; 2]) {
        let (numbering, involved) = (self.numbering, &mut self.involved[..]);
        let mut enter = |a: BoxId, b: BoxId| {
            let numbers = [numbering.number(a), numbering.number(b)];
            for number in numbers {
                involved[number.index() / 64] |= 1 << (number.index() % 64);
            }
            numbers
        };
        (self.mutual).extend(ones(first & second).map(|at| enter(pairs[at][0], pairs[at][1])));
        self.one_way.extend(ones(first ^ second).map(|at| {
            let told = (second >> at & 1) as usize;
            enter(pairs[at][told], pairs[at][1 - told])
        }));
    }

    /// Notes that a pair has moved, if it is a hit. It must be [added](Self::add) too.
    #[inline(always)]
    pub fn add_swept_if(
        &mut self,
        is_hit: bool,
        pair: [BoxId; 2],
        told: [bool; 2],
        impact: Option<Impact>,
    ) {
        // Whether it is a hit is unpredictable, so it is written, and then kept or not.
        self.swept.push(SweptOverlap {
            ids: [pair[usize::from(!told[0])], pair[usize::from(told[0])]],
            is_mutual: told[0] & told[1],
            impact: impact.map(|impact| impact.flipped_if(!told[0])),
        });
        self.swept.truncate(self.swept.len() - usize::from(!is_hit));
    }
}
