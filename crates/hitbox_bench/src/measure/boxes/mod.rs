//! Rebuild and all overlapping pairs of boxes, on one core.

mod agreement;
mod baselines;
mod geometry;
pub mod ours;
#[cfg(feature = "peers")]
mod peers;
#[cfg(test)]
mod tests;
mod textbook;

use hitbox_scenes::Role;

use super::{options::Options, race::race, run::Run};
use crate::scenes::case::Case;
use agreement::SamePairs;

pub fn run(case: Case, options: &Options) -> Result<Vec<Run>, String> {
    let scene = case.first_frame(options.seed);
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
