//! Whether two contenders found enemies that are equally near.

use hitbox_broadphase::Aabb;
use hitbox_scenes::Role;

use super::factions::center;
use crate::{contender::Contender, measure::race::Checker, pair::Pair};

/// Two enemies whose distances differ by less than this are both the nearest.
const TIE: f32 = 1e-3;

/// Demands an enemy for every actor, and the same distance to it. Ties may break either way.
pub struct SameDistances<'a> {
    pub roles: &'a [Role],
}

impl Checker for SameDistances<'_> {
    fn normalize(
        &self,
        boxes: &[Aabb],
        _: Contender,
        answer: &mut Vec<Pair>,
    ) -> Result<(), String> {
        answer.sort_unstable_by_key(|&[actor, _]| actor);
        if !(answer.iter().map(|&[actor, _]| actor)).eq(0..boxes.len() as u32) {
            return Err(String::from("does not answer once for each actor"));
        }
        let are_allies = |&&[a, b]: &&Pair| self.roles[a as usize] == self.roles[b as usize];
        match answer.iter().find(are_allies) {
            Some([actor, ally]) => Err(format!("sends {actor} to its ally {ally}")),
            None => Ok(()),
        }
    }

    fn compare(&self, boxes: &[Aabb], expected: &[Pair], found: &[Pair]) -> Result<(), String> {
        let distance = |pair: &Pair| {
            let [from, to] = pair.map(|index| center(&boxes[index as usize]));
            from.distance(to)
        };
        let mut both = expected.iter().zip(found);
        match both.find(|(a, b)| a != b && (distance(a) - distance(b)).abs() > TIE) {
            Some(([actor, a], [_, b])) => Err(format!("sends {actor} to {b}, not to {a}")),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tie_passes_but_a_farther_enemy_an_ally_or_no_answer_fails() {
        let boxes = [0.0, -1.0, 1.0, 1.1].map(|x| Aabb {
            min: [x, 0.0],
            max: [x, 0.0],
        });
        let roles = &[Role::Red, Role::Blue, Role::Blue, Role::Blue];
        let checker = SameDistances { roles };
        let answer = |enemy| vec![[0, enemy], [1, 0], [2, 0], [3, 0]];
        let normalize = |mut answer| checker.normalize(&boxes, Contender::Quadtree, &mut answer);
        assert_eq!(normalize(answer(1)), Ok(()));
        assert!(normalize(answer(0)).is_err());
        assert!(normalize(answer(1)[..3].to_vec()).is_err());
        assert_eq!(checker.compare(&boxes, &answer(1), &answer(2)), Ok(()));
        assert!(checker.compare(&boxes, &answer(1), &answer(3)).is_err());
    }
}
