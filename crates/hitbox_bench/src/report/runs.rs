//! What the tables of [`Runs`] have in common.

use super::format::{ratio, rounded};
use crate::{
    contender::Contender,
    measure::run::{Run, Runs},
};

/// Leaves out the settings that lost, but for our fixed levels, where the trend is of interest.
pub fn at_their_best(runs: &Runs) -> impl Iterator<Item = &Run> {
    runs.0.iter().filter(|run| {
        let best = runs.best(run.case, &[run.contender]);
        run.contender == Contender::FixedLevels
            || best.is_some_and(|best| best.setting == run.setting)
    })
}

pub fn times_ours(run: &Run, runs: &Runs, ours: Contender) -> String {
    let ours = runs.best(run.case, &[ours]);
    let ratio = ours.and_then(|ours| ratio(run.cost_ms, ours.cost_ms));
    ratio.map(rounded).unwrap_or_default()
}
