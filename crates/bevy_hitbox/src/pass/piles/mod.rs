//! Finds the hits of a space whose [`Budget`] is spent, in time that is linear in its colliders.
//!
//! A *class* is the bodies that have the same layers. One *crowds* a body if very many of it hit that.
//! A hit is shed only if each of its two is crowded by the other's class: else the search of one of
//! them comes to its end, and finds it.

pub(super) mod budget;
mod search;
#[cfg(test)]
mod tests;
mod tree;

use hitbox_broadphase::Executor;

use crate::bits::{BATCH, ones};
use budget::Budget;
pub(super) use search::{BodyPair, Test};
use search::{Findings, Search};
pub(super) use tree::{Body, Side};

/// The most hits that a body is given with a class that crowds it.
const MAX_SHARE: usize = 16;

#[derive(Default)]
pub(super) struct Selection {
    /// The hits that stay, each once.
    pub kept: Vec<BodyPair>,
    /// Those of the last pass that would have gone on.
    pub shed: Vec<BodyPair>,
    /// Whether a hit is left out, or too many pairs are left untested to tell.
    pub is_shedding: bool,
    /// How many pairs were tested.
    pub tests: usize,
}

/// The `bodies` must be in the order of events. `last_hits` gives those of the last pass, which are
/// kept first, so that a steady pile sends few events.
pub(super) fn select<T: Test>(
    bodies: &[Body],
    budget: &Budget,
    last_hits: impl FnOnce() -> Vec<BodyPair>,
    new_test: impl Fn() -> T,
    executor: &dyn Executor,
) -> Selection {
    let (search, bound) = (Search::new(bodies, executor), budget.bound);
    // The budget may only have been spent on boxes that are never in one place at one time.
    if !budget.has_too_many_hits()
        && let Some(Findings { exact, tests, .. }) = search.all_hits(bound, weight, &new_test)
    {
        return Selection {
            kept: exact,
            tests,
            ..Selection::default()
        };
    }

    let found = search.some_hits(bound, MAX_SHARE / 2, &new_test);
    let crowds = Crowds::new(&search.classes, &found.crowded);
    let mut kept = found.exact;
    kept.retain(|&[own, other]| own < other || crowds.is_crowded([other, own]));
    let exact_hits: usize = kept
        .iter()
        .map(|pair| weight(pair.map(|it| &bodies[it as usize])))
        .sum();
    let room = bound.max_hits.saturating_sub(exact_hits) / 2;
    let share = (room / found.crowded.len().max(1)).clamp(1, MAX_SHARE);

    let mut last_hits = last_hits();
    last_hits.retain(|&pair| crowds.is_in_pile(pair));
    last_hits.iter_mut().for_each(|pair| pair.sort_unstable());
    last_hits.sort_unstable();
    let (mut shares, mut shed, mut test) = (Shares::new(&search.classes), Vec::new(), new_test());
    for pairs in last_hits.chunks(BATCH) {
        for [a, b] in ones(test(pairs)).map(|at| pairs[at]) {
            if shares.of([a, b]).min(shares.of([b, a])) < share {
                shares.add([a, b]);
            } else {
                shed.push([a, b]);
            }
        }
    }
    // Filling a share only by half leaves all of it to be kept in the next pass.
    for pair in found.offers {
        if crowds.is_in_pile(pair) && shares.of(pair) < share.div_ceil(2) {
            shares.add(pair);
        }
    }
    shares.pairs.sort_unstable();
    shares.pairs.dedup();

    let is_left_out = |pair| crowds.is_in_pile(pair) && shares.pairs.binary_search(&pair).is_err();
    let mut tests = found.tests;
    let is_shedding =
        !shed.is_empty() || search.may_have_hit(&found.crowded, is_left_out, &mut test, &mut tests);
    kept.append(&mut shares.pairs);
    Selection {
        kept,
        shed,
        is_shedding,
        tests: tests + last_hits.len(),
    }
}

/// How many hits a pair makes. That of a member has no direction.
fn weight([a, b]: [&Body; 2]) -> usize {
    let detects = |a: &Body, b: &Body| a.layers.detects & b.layers.member_of != 0;
    1 + usize::from(detects(a, b) && detects(b, a) && a.side.max(b.side) != Side::Members)
}

/// Which classes crowd which bodies.
struct Crowds<'a> {
    classes: &'a [u8],
    /// A bit for each class, by body.
    of_bodies: Vec<u64>,
}

impl<'a> Crowds<'a> {
    fn new(classes: &'a [u8], crowded: &[(u32, u8)]) -> Self {
        let mut of_bodies = vec![0; classes.len()];
        for &(body, class) in crowded {
            of_bodies[body as usize] |= 1 << class;
        }
        Self { classes, of_bodies }
    }

    /// Whether the first is crowded by the class of the second.
    fn is_crowded(&self, [own, other]: BodyPair) -> bool {
        self.of_bodies[own as usize] >> self.classes[other as usize] & 1 == 1
    }

    fn is_in_pile(&self, [a, b]: BodyPair) -> bool {
        self.is_crowded([a, b]) && self.is_crowded([b, a])
    }
}

/// The hits that are kept inside the piles.
struct Shares<'a> {
    classes: &'a [u8],
    /// By class, and then by body.
    counts: Vec<u8>,
    pairs: Vec<BodyPair>,
}

impl<'a> Shares<'a> {
    fn new(classes: &'a [u8]) -> Self {
        let class_count = classes
            .iter()
            .max()
            .map_or(0, |&last| usize::from(last) + 1);
        Self {
            classes,
            counts: vec![0; class_count * classes.len()],
            pairs: Vec::new(),
        }
    }

    fn position(&self, [own, other]: BodyPair) -> usize {
        usize::from(self.classes[other as usize]) * self.classes.len() + own as usize
    }

    /// How many the first has with the class of the second.
    fn of(&self, pair: BodyPair) -> usize {
        self.counts[self.position(pair)].into()
    }

    fn add(&mut self, [a, b]: BodyPair) {
        for position in [[a, b], [b, a]].map(|pair| self.position(pair)) {
            self.counts[position] = self.counts[position].saturating_add(1);
        }
        self.pairs.push([a.min(b), a.max(b)]);
    }
}
