//! Finds the hits of a space body by body and class by class, so that each search can stop early.

use core::cmp::Reverse;
use core::ops::ControlFlow;

use bevy::platform::collections::HashMap;
use hitbox_broadphase::Executor;

use super::budget::{Bound, Budget};
use super::tree::{Body, Side, Tree};
use crate::bits::{BATCH, first_bits, ones};
use crate::pass::narrow_phase::Tally;

/// So many values of `HitLayers` have a class each. The rarer ones share one for each side.
const MAX_CLASSES: usize = 32;

const BODIES_PER_TASK: usize = 256;

/// The numbers of two bodies.
pub(crate) type BodyPair = [u32; 2];

/// Tells which of up to a batch of pairs hit. Each thread has its own.
pub(crate) trait Test: FnMut(&[BodyPair]) -> u64 + Send {}
impl<T: FnMut(&[BodyPair]) -> u64 + Send> Test for T {}

pub(super) struct Search<'a> {
    bodies: &'a [Body],
    /// By class.
    trees: Vec<Tree>,
    /// By body.
    pub classes: Vec<u8>,
    executor: &'a dyn Executor,
}

/// What the searches of some bodies found.
#[derive(Default)]
pub(super) struct Findings {
    /// All hits of each search that came to its end. The body that searched is first.
    pub exact: Vec<BodyPair>,
    /// The first few of each that did not.
    pub offers: Vec<BodyPair>,
    /// The body and the class of each of those.
    pub crowded: Vec<(u32, u8)>,
    pub tests: usize,
}

impl<'a> Search<'a> {
    pub fn new(bodies: &'a [Body], executor: &'a dyn Executor) -> Self {
        let key_of = |body: &Body| {
            (
                body.side,
                Some((body.layers.member_of, body.layers.detects)),
            )
        };
        let mut counts = HashMap::<_, usize>::new();
        bodies
            .iter()
            .for_each(|body| *counts.entry(key_of(body)).or_default() += 1);
        let mut keys: Vec<_> = counts.keys().copied().collect();
        keys.sort_unstable_by_key(|key| (Reverse(counts[key]), *key));
        keys.truncate(MAX_CLASSES);
        keys.extend([Side::Any, Side::Passive, Side::Members].map(|side| (side, None)));

        let mut members = vec![Vec::new(); keys.len()];
        for (number, body) in (0..).zip(bodies) {
            let is_own = |key: &_| *key == key_of(body) || *key == (body.side, None);
            members[keys.iter().position(is_own).expect("each side has a class")].push(number);
        }
        members.retain(|numbers| !numbers.is_empty());
        let mut classes = vec![0; bodies.len()];
        for (class, numbers) in (0..).zip(&members) {
            numbers
                .iter()
                .for_each(|&number| classes[number as usize] = class);
        }
        Self {
            bodies,
            trees: members
                .into_iter()
                .map(|it| Tree::new(bodies, it))
                .collect(),
            classes,
            executor,
        }
    }

    /// Every hit once, unless there are more than the `bound` allows. `weight` is what a pair counts as.
    pub fn all_hits<T: Test>(
        &self,
        bound: Bound,
        weight: impl Fn([&Body; 2]) -> usize + Sync,
        new_test: &impl Fn() -> T,
    ) -> Option<Findings> {
        let budget = Budget::new(bound);
        let is_past = || budget.has_too_many_hits() || budget.has_too_many_misses();
        let findings = self.for_each_search(new_test, |(own, tree, start), test, found| {
            if is_past() {
                return;
            }
            let (tests, hits) = (found.tests, found.exact.len());
            let is_wanted = |other| other > own;
            self.search((own, tree, start), is_wanted, [usize::MAX; 2], test, found);
            let hits = &found.exact[hits..];
            let weights = hits
                .iter()
                .map(|pair| weight(pair.map(|it| &self.bodies[it as usize])));
            let _ = budget.spend(Tally {
                hits: weights.sum(),
                misses: found.tests - tests - hits.len(),
                ..Tally::default()
            });
        });
        (!is_past()).then_some(findings)
    }

    /// The hits of each body with each class that does not crowd it, and up to so many `offers` with
    /// each that does.
    pub fn some_hits<T: Test>(
        &self,
        bound: Bound,
        offers: usize,
        new_test: &impl Fn() -> T,
    ) -> Findings {
        self.for_each_search(new_test, |(own, tree, start), test, found| {
            let (first, limits) = (found.exact.len(), [bound.crowd(), bound.crowd_of_boxes()]);
            if !self.search(
                (own, tree, start),
                |other| other != own,
                limits,
                test,
                found,
            ) {
                found.offers.extend(found.exact.drain(first..).take(offers));
                found
                    .crowded
                    .push((own, self.classes[tree.numbers[0] as usize]));
            }
        })
    }

    /// Whether a body hits one of a class that has `crowded` it, among the pairs that are wanted. It adds
    /// to the `tests` so far, and says yes rather than more than double them.
    pub fn may_have_hit(
        &self,
        crowded: &[(u32, u8)],
        is_wanted: impl Fn(BodyPair) -> bool,
        test: &mut impl Test,
        tests: &mut usize,
    ) -> bool {
        let mut found = Findings::default();
        let has_none = crowded.iter().all(|&(own, class)| {
            let is_wanted = |other| other > own && is_wanted([own, other]);
            let (tree, limits) = (&self.trees[usize::from(class)], [1, *tests - found.tests]);
            self.search((own, tree, 0), is_wanted, limits, test, &mut found)
        });
        *tests += found.tests;
        !has_none
    }

    /// Gives each body with each tree, and a place in it to start from. Bodies of one class start all
    /// over, so that they do not all choose the same few.
    fn for_each_search<T: Test>(
        &self,
        new_test: &impl Fn() -> T,
        search: impl Fn((u32, &Tree, usize), &mut T, &mut Findings) + Sync,
    ) -> Findings {
        let tasks = self.trees.iter().flat_map(|own| {
            let firsts = (0..own.numbers.len()).step_by(BODIES_PER_TASK);
            firsts.map(move |first| (&own.numbers, first))
        });
        let tasks: Vec<_> = tasks.collect();
        let mut results: Vec<_> = tasks.iter().map(|_| Findings::default()).collect();
        let mut tests: Vec<_> = (0..self.executor.threads()).map(|_| new_test()).collect();
        let tasks = tasks.into_iter().zip(&mut results);
        self.executor
            .for_each_with(&mut tests, tasks, |test, ((numbers, first), found)| {
                for (position, &own) in (first as u64..)
                    .zip(&numbers[first..])
                    .take(BODIES_PER_TASK)
                {
                    for tree in &self.trees {
                        let start = position * tree.numbers.len() as u64 / numbers.len() as u64;
                        search((own, tree, start as usize), test, found);
                    }
                }
            });
        let mut all = Findings::default();
        for found in results {
            all.exact.extend(found.exact);
            all.offers.extend(found.offers);
            all.crowded.extend(found.crowded);
            all.tests += found.tests;
        }
        all
    }

    /// Adds one body's hits in one tree to the exact ones, and returns whether they are fewer than
    /// `max_hits`, among fewer than `max_tests` boxes.
    fn search(
        &self,
        (own, tree, start): (u32, &Tree, usize),
        is_wanted: impl Fn(u32) -> bool,
        [max_hits, max_tests]: [usize; 2],
        test: &mut impl Test,
        found: &mut Findings,
    ) -> bool {
        let (hits_before, tests_before) = (found.exact.len(), found.tests);
        let mut flush = |pairs: &[BodyPair]| {
            if !pairs.is_empty() {
                found.tests += pairs.len();
                let hits = test(pairs) & first_bits(pairs.len());
                found.exact.extend(ones(hits).map(|at| pairs[at]));
            }
            found.exact.len() - hits_before < max_hits && found.tests - tests_before <= max_tests
        };
        let mut pairs = arrayvec::ArrayVec::<BodyPair, BATCH>::new();
        let flow = tree.search(&self.bodies[own as usize], start, &mut |other| {
            if is_wanted(other) {
                pairs.push([own, other]);
            }
            if pairs.is_full() && !flush(&core::mem::take(&mut pairs)) {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        flow.is_continue() && flush(&pairs)
    }
}
