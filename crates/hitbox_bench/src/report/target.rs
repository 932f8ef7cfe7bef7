//! A goal, held against a figure. A target is left out if the run lacks one of its figures.

use hitbox_scenes::grouped;
use serde::Serialize;
use std::fmt;

use super::format::{ratio, rounded, table};
use crate::{
    measure::{
        results::Results,
        run::{Run, Runs},
    },
    scenes::case::Case,
};

#[derive(Debug, Serialize)]
pub struct Target {
    pub what: String,
    /// The name of a scene or of a variant.
    pub scene: String,
    pub count: usize,
    pub measured: Option<f64>,
    pub goal: Goal,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    AtLeast(f64),
    AtMost(f64),
    Under(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Met,
    Missed,
    /// A cost came out as zero or less.
    LostInNoise,
}

impl Goal {
    fn verdict(self, measured: Option<f64>) -> Verdict {
        let is_met = measured.map(|measured| match self {
            Self::AtLeast(least) => measured >= least,
            Self::AtMost(most) => measured <= most,
            Self::Under(limit) => measured < limit,
        });
        match is_met {
            Some(true) => Verdict::Met,
            Some(false) => Verdict::Missed,
            None => Verdict::LostInNoise,
        }
    }
}

impl Target {
    pub fn new(what: impl Into<String>, case: Case, measured: Option<f64>, goal: Goal) -> Self {
        Self::named(what, (&case.scene.to_string(), case.count), measured, goal)
    }

    /// For a scene that is no [`Case`].
    pub fn named(
        what: impl Into<String>,
        (scene, count): (&str, usize),
        measured: Option<f64>,
        goal: Goal,
    ) -> Self {
        Self {
            what: what.into(),
            scene: scene.to_owned(),
            count,
            measured,
            goal,
            verdict: goal.verdict(measured),
        }
    }

    /// That `rival` costs at least `factor` times what `ours` does.
    pub fn lead(task: &str, ours: &Run, rival: &Run, factor: f64) -> Self {
        let what = format!("{task}: {} / ours", rival.contender);
        let measured = ratio(rival.cost_ms, ours.cost_ms);
        Self::new(what, ours.case, measured, Goal::AtLeast(factor))
    }
}

/// A target of one case, if the case has it.
pub type Check = fn(&Results, Case) -> Option<Target>;

/// Applies each of `checks` to each case of `runs`.
pub fn check_all(results: &Results, runs: &Runs, checks: &[Check]) -> Vec<Target> {
    let on_cases = |check: &Check| {
        let check = *check;
        runs.cases().filter_map(move |case| check(results, case))
    };
    checks.iter().flat_map(on_cases).collect()
}

/// The case that a million actors are scaled up from.
pub fn a_tenth_of(case: Case) -> Option<Case> {
    (case.count == 1_000_000).then_some(Case::new(case.scene, 100_000))
}

pub fn target_table(targets: &[Target]) -> String {
    let header = ["what", "scene", ">measured", "target", "verdict"];
    let rows = targets.iter().map(|target| {
        [
            target.what.clone(),
            format!("{} {}", target.scene, grouped(target.count)),
            target.measured.map(rounded).unwrap_or_default(),
            target.goal.to_string(),
            target.verdict.to_string(),
        ]
    });
    table("Targets", header, rows)
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtLeast(least) => write!(f, "≥ {least}"),
            Self::AtMost(most) => write!(f, "≤ {most}"),
            Self::Under(limit) => write!(f, "< {limit}"),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Met => "met",
            Self::Missed => "MISSED",
            Self::LostInNoise => "lost in noise",
        })
    }
}
