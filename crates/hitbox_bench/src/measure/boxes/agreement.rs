//! Whether two contenders found the same pairs of boxes.

use hitbox_broadphase::Aabb;

use super::geometry::overlap;
use crate::{
    contender::Contender,
    measure::race::Checker,
    pair::{Pair, differences, sort},
};

fn touch(a: &Aabb, b: &Aabb) -> bool {
    (0..2).all(|axis| a.min[axis] <= b.max[axis] && b.min[axis] <= a.max[axis])
}

/// Demands exactly the same pairs, each once. A peer may also report boxes that only touch.
pub struct SamePairs;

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
        match differences(expected, found).next() {
            Some((pair, fault)) => Err(format!("{fault} {pair:?}")),
            None => Ok(()),
        }
    }
}
