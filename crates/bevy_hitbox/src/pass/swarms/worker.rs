//! One thread's search for what some members may touch.

use core::ops::Range;

use bevy::math::Rect;
use fearless_simd::{Simd, dispatch};
use hitbox_broadphase::Buffer;

use super::candidates::Candidates;
use super::context::SwarmContext;
use super::grid::Grid;
use super::loader::Pair;
use super::tester::Tester;
use crate::bits::{BATCH, ones};
use crate::pass::piles::budget::Budget;
use crate::shape::error::InvalidShape;
use crate::space::to_aabb;
use crate::swarm::screen::Screen;

/// About so many pairs go through each step together, which keeps them in the first cache.
const BLOCK: usize = 512;

/// What was found among some members of one swarm, if anything.
#[derive(Clone)]
pub(super) struct Run {
    /// The swarm's place in the roster, and the first of the members.
    pub start: (usize, usize),
    pub worker: usize,
    /// Among that worker's.
    pub hits: Range<usize>,
    pub invalid: Option<Invalid>,
    pub has_odd_members: bool,
}

impl Run {
    pub fn new(start: (usize, usize), hits: Range<usize>) -> Self {
        Self {
            start,
            worker: 0,
            hits,
            invalid: None,
            has_odd_members: false,
        }
    }
}

/// Members that are skipped.
#[derive(Clone, Copy)]
pub(super) struct Invalid {
    pub count: usize,
    pub first: u32,
    /// That of the first.
    pub error: InvalidShape,
}

#[derive(Default)]
// Each thread writes its own, so two must not share a cache line.
#[repr(align(128))]
pub(super) struct Worker {
    pub runs: Vec<Run>,
    /// How many have passed the first steps, as a measure of its work.
    pub pairs: usize,
    /// With the colliders that the grid has near them.
    listed: Candidates,
    /// Those, and the ones that the trees have.
    near: Vec<Pair>,
    /// Members whose cell has no list.
    unlisted: Vec<u32>,
    /// Members that may be anywhere, or invalid.
    odd: Vec<u32>,
    pub tester: Tester,
}

impl Worker {
    pub fn clear(&mut self) {
        self.tester.clear();
        self.runs.reuse();
        self.pairs = 0;
        // One member can touch any number of colliders.
        self.near.shrink_to(64 * BLOCK);
        // So no pass is the first to need more.
        self.near.reserve(2 * BLOCK);
        self.unlisted.reserve(BLOCK + BATCH);
        self.odd.reserve(BLOCK + BATCH);
    }

    /// Tests some `members` of the swarm that is at `place` in the roster.
    pub fn test(
        &mut self,
        context: &SwarmContext,
        (place, mut members): (usize, Range<usize>),
        grid: &Grid,
        budget: &Budget,
    ) {
        let mut run = Run::new(
            (place, members.start),
            self.tester.hits.len()..self.tester.hits.len(),
        );
        while !members.is_empty() {
            // A search that has stopped only goes on counting the invalid ones.
            let region = if budget.is_spent() {
                Rect::EMPTY
            } else {
                grid.region
            };
            let screen = Screen::new(region, context.extent);
            dispatch!(context.simd, simd => self.list(simd, context, (&screen, grid), &mut members));
            if self.waiting() > 0 {
                self.pairs += self.waiting();
                self.test_waiting(context, grid, budget);
            }
            if !self.odd.is_empty() {
                run.has_odd_members = true;
                self.test_odd(context, budget, &mut run.invalid);
            }
        }
        run.hits.end = self.tester.hits.len();
        if run.has_odd_members || !run.hits.is_empty() {
            self.tester.sort(run.hits.clone(), context);
            self.runs.push(run);
        }
    }

    #[inline(always)]
    fn waiting(&self) -> usize {
        self.listed.len() + self.unlisted.len() + self.odd.len()
    }

    /// Screens `members` and looks up their cells, until a block is waiting or none are left.
    #[inline(always)]
    fn list<S: Simd>(
        &mut self,
        simd: S,
        context: &SwarmContext,
        (screen, grid): (&Screen, &Grid),
        members: &mut Range<usize>,
    ) {
        let Range { mut start, end } = *members;
        while start < end {
            let (first, batch) = (start as u32, start..end.min(start + BATCH));
            start = batch.end;
            let passed = screen.apply(simd, (context.swarm, context.centers), batch.clone());
            if passed.near | passed.odd == 0 {
                continue;
            }
            let unlisted =
                (self.listed).add(simd, grid, (first, passed.near), &context.centers[batch]);
            if unlisted | passed.odd != 0 {
                let member = |lane| first + lane as u32;
                self.unlisted.extend(ones(unlisted).map(member));
                self.odd.extend(ones(passed.odd).map(member));
            }
            if self.waiting() >= BLOCK {
                break;
            }
        }
        members.start = start;
    }

    #[inline(never)]
    fn test_waiting(&mut self, context: &SwarmContext, grid: &Grid, budget: &Budget) {
        self.near.extend(self.listed.take());
        for number in 0..self.unlisted.len() {
            let member = self.unlisted[number];
            if !budget.is_spent() {
                let visit = |other| self.near.push(Pair { member, other });
                grid.search_trees(
                    (&context.tree.index, context.space),
                    context.centers[member as usize],
                    visit,
                );
            }
            if self.near.len() >= BLOCK {
                self.test_near(context, budget, false);
            }
        }
        self.unlisted.clear();
        self.test_near(context, budget, false);
    }

    /// Tests the pairs that are near, and forgets them.
    fn test_near(&mut self, context: &SwarmContext, budget: &Budget, are_odd: bool) {
        if !self.near.is_empty() && !budget.is_spent() {
            let _ = budget.spend(self.tester.test(context, &self.near, are_odd));
        }
        self.near.clear();
    }

    /// Tests the odd members one by one, with their true boxes.
    #[cold]
    fn test_odd(&mut self, context: &SwarmContext, budget: &Budget, invalid: &mut Option<Invalid>) {
        for number in 0..self.odd.len() {
            let member = self.odd[number];
            match context.member(member) {
                Ok(_) if budget.is_spent() => {}
                Ok((_, bounds)) => {
                    let visit = |other| self.near.push(Pair { member, other });
                    (context.space).touching_partners(to_aabb(bounds), context.layers, visit);
                    self.test_near(context, budget, true);
                }
                Err(error) => {
                    let (count, first) = (0, member);
                    invalid
                        .get_or_insert(Invalid {
                            count,
                            first,
                            error,
                        })
                        .count += 1;
                }
            }
        }
        self.odd.clear();
    }
}
