//! Rebuild and every actor's nearest enemy, by the distance between centers, on one core.
//!
//! An answer is one pair of an actor and its enemy for each actor.

mod agreement;
mod baseline;
mod factions;
#[cfg(feature = "peers")]
mod kiddo;
mod ours;

use hitbox_scenes::Role;

use super::{
    options::Options,
    race::{race, settings::Entry},
    run::Run,
};
use crate::{contender::Contender, scenes::case::Case};
use agreement::SameDistances;
use baseline::double_loop;
use ours::quadtree;

pub fn run(case: Case, options: &Options) -> Result<Vec<Run>, String> {
    let scene = case.first_frame(options.seed);
    let roles: Vec<Role> = scene.actors().iter().map(|actor| actor.role).collect();
    let entries = vec![
        Entry::new(Contender::Quadtree, [quadtree(scene.actors(), &roles)]),
        Entry::new(Contender::DoubleLoop, [double_loop(&roles)]),
        #[cfg(feature = "peers")]
        kiddo::entry(&roles),
    ];
    race(case, entries, &SameDistances { roles: &roles }, options)
}

#[cfg(test)]
mod tests {
    use hitbox_scenes::SceneKind;

    use super::*;
    use crate::measure::options::options;

    #[test]
    fn the_quadtree_and_the_double_loop_agree() {
        let flags = options("--frames 1 --contenders quadtree,double-loop");
        let runs = run(Case::new(SceneKind::Horde, 40), &flags).unwrap();
        assert_eq!(
            runs.iter().map(|run| run.pairs).collect::<Vec<_>>(),
            [40, 40]
        );
    }
}
