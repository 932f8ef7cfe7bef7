//! Rebuild and every actor's nearest enemy, by the distance between centers, on one core.
//!
//! An answer is one pair of an actor and its enemy for each actor.

#[cfg(feature = "peers")]
mod kiddo;

use bevy::prelude::Vec2;
use hitbox_broadphase::{Aabb, Anchor, BoxId, Measure, NearestQuery, Shapes};
use hitbox_scenes::{Actor, Role};

use super::{
    boxes::ours::SceneIndex,
    options::{Case, Options},
    race::{
        Checker, Pair, race,
        settings::{Entry, Setting},
    },
};
use crate::{contender::Contender, report::Run};

/// Two enemies whose distances differ by less than this are both the nearest.
const TIE: f32 = 1e-3;

pub fn run(case: Case, options: &Options) -> Result<Vec<Run>, String> {
    let scene = case.first_frame(options);
    let roles: Vec<Role> = scene.actors().iter().map(|actor| actor.role).collect();
    let entries = vec![
        Entry::new(Contender::Quadtree, [quadtree(scene.actors(), &roles)]),
        Entry::new(Contender::DoubleLoop, [double_loop(&roles)]),
        #[cfg(feature = "peers")]
        kiddo::entry(&roles),
    ];
    race(case, entries, &SameDistances { roles: &roles }, options)
}

fn center(aabb: &Aabb) -> Vec2 {
    Vec2::from(aabb.min).midpoint(Vec2::from(aabb.max))
}

/// The boxes of a scene that has no tiles, as points.
struct Centers<'a>(&'a [Aabb]);

impl Shapes for Centers<'_> {
    fn anchor(&self, id: BoxId) -> Anchor {
        Anchor {
            center: center(&self.0[id.position()]).to_array(),
            reach: 0.0,
            rank: id.to_bits(),
        }
    }

    fn distance(&self, _: BoxId, _: [f32; 2]) -> Option<f32> {
        None
    }
}

fn quadtree<'a>(actors: &'a [Actor], roles: &'a [Role]) -> Setting<'a> {
    Setting::new("Auto", move || {
        let mut scene = SceneIndex::new(actors);
        let mut neighbors = Default::default();
        move |boxes, pairs| {
            scene.refill(boxes);
            for (actor, (aabb, role)) in (0..).zip(boxes.iter().zip(roles)) {
                let query = NearestQuery {
                    point: center(aabb).to_array(),
                    range: f32::INFINITY,
                    mask: !role.member_of(),
                    count: 1,
                    measure: Measure::Center,
                };
                (scene.index).nearest(&query, &Centers(boxes), |_| true, &mut neighbors);
                pairs.extend(
                    neighbors
                        .first()
                        .map(|enemy| [actor, scene.actor(enemy.id)]),
                );
            }
        }
    })
}

/// The red and the blue actors, each with its center.
#[derive(Default)]
struct Factions([Vec<(u32, [f32; 2])>; 2]);

impl Factions {
    fn refill(&mut self, boxes: &[Aabb], roles: &[Role]) {
        self.0.iter_mut().for_each(Vec::clear);
        for (actor, (aabb, &role)) in (0..).zip(boxes.iter().zip(roles)) {
            self.0[usize::from(role == Role::Blue)].push((actor, center(aabb).to_array()));
        }
    }
}

fn double_loop(roles: &[Role]) -> Setting<'_> {
    Setting::new("", move || {
        let mut factions = Factions::default();
        move |boxes, pairs| {
            factions.refill(boxes, roles);
            for (seekers, enemies) in factions.0.iter().zip(factions.0.iter().rev()) {
                pairs.extend(seekers.iter().filter_map(|&(actor, from)| {
                    // Floats that are not negative sort as their bits do.
                    let distance = |to| Vec2::from(from).distance_squared(Vec2::from(to)).to_bits();
                    let &(enemy, _) = enemies.iter().min_by_key(|&&(_, to)| distance(to))?;
                    Some([actor, enemy])
                }));
            }
        }
    })
}

/// Demands an enemy for every actor, and the same distance to it. Ties may break either way.
struct SameDistances<'a> {
    roles: &'a [Role],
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
    use hitbox_scenes::SceneKind;

    use super::*;
    use crate::measure::options::tests::options;

    #[test]
    fn the_quadtree_and_the_double_loop_agree() {
        let flags = options("--frames 1 --contenders quadtree,double-loop");
        let runs = run(Case::new(SceneKind::Horde, 40), &flags).unwrap();
        assert_eq!(
            runs.iter().map(|run| run.pairs).collect::<Vec<_>>(),
            [40, 40]
        );
    }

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
