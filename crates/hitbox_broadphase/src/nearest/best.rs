//! The nearest shapes found so far.

use super::query::{Anchor, Measure, NearestQuery, Neighbor, Score, Shapes};
use crate::{id::BoxId, work};

/// A list of up to this many is kept sorted. A longer one is sorted only now and then, so that it
/// takes k log k steps.
const SHORT: usize = 64;

fn score_of(neighbor: &Neighbor) -> Score {
    Score::new(neighbor.score, neighbor.rank)
}

/// A distance to a center stays squared until the search is finished.
#[inline(always)]
fn neighbor(id: BoxId, score: Score) -> Neighbor {
    Neighbor {
        id,
        distance: score.distance(),
        score: score.distance(),
        rank: score.rank(),
    }
}

pub(crate) struct BestSoFar<'a> {
    pub query: &'a NearestQuery,
    /// The worst score that still gets on the list.
    pub limit: Score,
    shapes: &'a dyn Shapes,
    accept: &'a mut dyn FnMut(BoxId) -> bool,
    found: &'a mut Vec<Neighbor>,
    /// Takes the place of `found` in a search for one. Its score is the limit.
    only: Option<BoxId>,
    /// The length at which a long list is next pruned.
    prune_at: usize,
}

impl<'a> BestSoFar<'a> {
    /// Empties `found`. Returns `None` if the query can find nothing.
    #[inline]
    pub fn new(
        query: &'a NearestQuery,
        shapes: &'a dyn Shapes,
        accept: &'a mut dyn FnMut(BoxId) -> bool,
        found: &'a mut Vec<Neighbor>,
    ) -> Option<Self> {
        found.clear();
        let range = match query.measure {
            Measure::Surface => query.range.abs(),
            Measure::Center => greatest_square(query.range),
        };
        let is_sound =
            query.count > 0 && query.range >= 0.0 && query.point.iter().all(|x| x.is_finite());
        is_sound.then_some(Self {
            query,
            limit: Score::new(range.min(f32::MAX), u32::MAX),
            shapes,
            accept,
            found,
            only: None,
            prune_at: query.count,
        })
    }

    /// Considers a box at the distance `to_box`. It rounds just as the search of a tree does.
    #[inline(always)]
    pub fn offer_anchored(&mut self, id: BoxId, anchor: Anchor, to_box: f32) {
        let [x, y] = [0, 1].map(|axis| anchor.center[axis] - self.query.point[axis]);
        let mut bound = x * x + y * y;
        if self.query.measure == Measure::Surface && !bound.is_nan() {
            let by_radius = bound.sqrt() - anchor.bounding_radius;
            bound = if by_radius > to_box {
                by_radius
            } else {
                to_box
            };
        }
        let bound = Score::new(bound, anchor.rank);
        if bound <= self.limit {
            self.offer(id, bound);
        }
    }

    /// Considers a box whose score is `bound` at best, which is within the limit.
    #[inline(always)]
    pub(super) fn offer(&mut self, id: BoxId, bound: Score) {
        if !(self.accept)(id) {
            return;
        }
        let (mut distance, rank) = (bound.distance(), bound.rank());
        if self.query.measure == Measure::Surface
            && let Some(exact) = self.shapes.distance(id, self.query.point)
        {
            // Never less than the bound, or the result could depend on what was passed over.
            distance = if exact > distance { exact } else { distance };
        }
        self.insert(id, Score::new(distance, rank));
    }

    #[inline(always)]
    fn insert(&mut self, id: BoxId, score: Score) {
        if score > self.limit {
            return;
        }
        if self.query.count == 1 {
            (self.limit, self.only) = (score, Some(id));
        } else if self.query.count > SHORT {
            self.found.push(neighbor(id, score));
            if self.found.len() >= self.prune_at {
                self.prune();
            }
        } else {
            let place = self.found.partition_point(|other| score_of(other) < score);
            work::add(self.found.len() - place);
            self.found.insert(place, neighbor(id, score));
            self.keep_the_first();
        }
    }

    /// Cuts a long list down to the best, in order.
    #[inline(never)]
    fn prune(&mut self) {
        work::add(self.found.len() * self.found.len().max(1).ilog2() as usize);
        self.found.sort_unstable_by_key(score_of);
        self.keep_the_first();
        self.prune_at = self.found.len().saturating_add(self.query.count);
    }

    /// Cuts a sorted list down to the count. Once it is full, its last sets the limit.
    #[inline(always)]
    fn keep_the_first(&mut self) {
        self.found.truncate(self.query.count);
        if let Some(last) = self.found.get(self.query.count - 1) {
            self.limit = score_of(last);
        }
    }

    #[inline]
    pub fn finish(&mut self) {
        if self.query.count > SHORT {
            self.prune();
        }
        self.found
            .extend(self.only.map(|id| neighbor(id, self.limit)));
        if self.query.measure == Measure::Center {
            for neighbor in &mut *self.found {
                neighbor.distance = neighbor.score.sqrt();
            }
        }
    }
}

/// The greatest number whose root is `range`. Rounding gives up to three the same root.
#[inline]
fn greatest_square(range: f32) -> f32 {
    let mut square = range * range;
    while square < f32::MAX && square.next_up().sqrt() <= range {
        square = square.next_up();
    }
    square
}
