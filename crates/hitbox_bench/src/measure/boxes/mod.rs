//! Rebuild and all overlapping pairs of boxes, on one core.

mod baselines;
pub mod ours;
#[cfg(feature = "peers")]
mod peers;
#[cfg(test)]
mod tests;
mod textbook;

use bevy::prelude::Rect;
use hitbox_broadphase::Aabb;
use hitbox_scenes::{Actor, Role};

use super::{
    options::{Case, Options},
    race::{Checker, Pair, race, sort},
};
use crate::{contender::Contender, report::Run};

pub fn run(case: Case, options: &Options) -> Result<Vec<Run>, String> {
    let scene = case.first_frame(options);
    let actors = scene.actors();
    let mut entries = ours::entries(actors);
    // The others know nothing of layers or static boxes, and would do work that nobody asked for.
    if actors.iter().all(|actor| actor.role == Role::Plain) {
        entries.extend(baselines::entries(actors));
        #[cfg(feature = "peers")]
        entries.extend(peers::entries(actors.len()));
    }
    race(case, entries, &SamePairs, options)
}

/// Where the actors roam, which leaves out an outlier that stands still.
fn field(actors: &[Actor]) -> Rect {
    let areas = actors.iter().map(|actor| actor.motion.area);
    (areas.filter(|area| !area.is_empty())).fold(Rect::default(), |field, area| field.union(area))
}

/// The quadtree level at which the field's cells are about `width` wide.
fn level_for(width: f32, field: Rect) -> usize {
    (field.size().max_element() / width).log2().round() as usize
}

/// Whether the boxes share more than a border. It has no branches, as those would be mispredicted.
#[inline]
fn overlap(a: &Aabb, b: &Aabb) -> bool {
    (a.min[0] < b.max[0]) & (b.min[0] < a.max[0]) & (a.min[1] < b.max[1]) & (b.min[1] < a.max[1])
}

fn touch(a: &Aabb, b: &Aabb) -> bool {
    (0..2).all(|axis| a.min[axis] <= b.max[axis] && b.min[axis] <= a.max[axis])
}

/// Demands exactly the same pairs, each once. A peer may also report boxes that only touch.
struct SamePairs;

impl Checker for SamePairs {
    fn normalize(
        &self,
        boxes: &[Aabb],
        by: Contender,
        answer: &mut Vec<Pair>,
    ) -> Result<(), String> {
        let mut wrong = None;
        answer.retain_mut(|pair| {
            *pair = [pair[0].min(pair[1]), pair[0].max(pair[1])];
            let [a, b] = pair.map(|index| &boxes[index as usize]);
            let is_pair = overlap(a, b);
            if !(is_pair || by.is_peer() && touch(a, b)) {
                wrong = Some(*pair);
            }
            is_pair
        });
        if let Some(pair) = wrong {
            return Err(format!("reports {pair:?}, which do not overlap"));
        }
        sort(answer);
        match answer.windows(2).find(|two| two[0] == two[1]) {
            Some(two) => Err(format!("reports {:?} twice", two[0])),
            None => Ok(()),
        }
    }

    fn compare(&self, _: &[Aabb], expected: &[Pair], found: &[Pair]) -> Result<(), String> {
        if expected == found {
            return Ok(());
        }
        let first_not_in = |pairs: &[Pair], others: &[Pair]| {
            (pairs.iter().copied()).find(|pair| others.binary_search(pair).is_err())
        };
        let missing = first_not_in(expected, found).map(|pair| format!("misses {pair:?}"));
        let extra = first_not_in(found, expected).map(|pair| format!("also finds {pair:?}"));
        missing.or(extra).map_or(Ok(()), Err)
    }
}
