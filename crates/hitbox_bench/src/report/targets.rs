//! The project's targets, each held against the figures of one run.
//!
//! A target is left out if the run lacks one of its figures.

use std::fmt;

use hitbox_scenes::SceneKind::*;
use serde::Serialize;

use super::{Results, Run, VariantRun, levels, memory, ratio, swarms};
use crate::{
    contender::Contender::{self, *},
    measure::options::Case,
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
    pub(super) fn new(
        what: impl Into<String>,
        case: Case,
        measured: Option<f64>,
        goal: Goal,
    ) -> Self {
        Self::named(what, (&case.scene.to_string(), case.count), measured, goal)
    }

    /// For a scene that is no [`Case`].
    pub(super) fn named(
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
    fn lead(task: &str, ours: &Run, rival: &Run, factor: f64) -> Self {
        let what = format!("{task}: {} / ours", rival.contender);
        let measured = ratio(rival.cost_ms, ours.cost_ms);
        Self::new(what, ours.case, measured, Goal::AtLeast(factor))
    }
}

type Check = fn(&Results, Case) -> Option<Target>;

pub fn check(results: &Results) -> Vec<Target> {
    let suites: [(Vec<Case>, &[Check]); 3] = [
        (
            results.boxes.cases().collect(),
            &[
                against_libraries,
                against_brute_force,
                against_our_brute_force,
                against_textbook,
                against_fixed_levels,
            ],
        ),
        (results.nearest.cases().collect(), &[against_kiddo]),
        (
            results.frames.cases().collect(),
            &[
                against_plugins,
                against_bare_frame,
                against_bounce,
                cost_scaling,
                against_serial,
                same_events,
            ],
        ),
    ];
    let mut targets: Vec<Target> = results.variants.iter().filter_map(against_twin).collect();
    targets.extend(levels::targets(results));
    targets.extend(swarms::targets(results));
    for (cases, checks) in suites {
        for check in checks {
            targets.extend(cases.iter().filter_map(|&case| check(results, case)));
        }
    }
    targets.extend(memory::targets(results));
    targets
}

fn against_twin(run: &VariantRun) -> Option<Target> {
    let (measured, goal) = (Some(run.ratio?.median), Goal::AtMost(run.at_most?));
    let what = format!("pass: variant / {}", run.beside);
    Some(Target::named(what, (run.name, run.count), measured, goal))
}

const BOUNCE: Case = Case::new(Bounce, 100_000);

fn boxes_lead(results: &Results, case: Case, rivals: &[Contender], factor: f64) -> Option<Target> {
    let ours = results.boxes.best(case, &[Quadtree])?;
    Some(Target::lead(
        "boxes",
        ours,
        results.boxes.best(case, rivals)?,
        factor,
    ))
}

fn against_libraries(results: &Results, case: Case) -> Option<Target> {
    let (Bounce | Mixed | Clustered | Axes, 1000..=1_000_000) = (case.scene, case.count) else {
        return None;
    };
    boxes_lead(results, case, &[Broccoli, PackedSpatialIndex, Parry], 3.0)
}

fn against_brute_force(results: &Results, case: Case) -> Option<Target> {
    let (Bounce | Mixed | Clustered | Axes, 100) = (case.scene, case.count) else {
        return None;
    };
    boxes_lead(results, case, &[DoubleLoop], 1.0)
}

/// So few boxes get no tree, so both run the same code, and only noise can part them.
fn against_our_brute_force(results: &Results, case: Case) -> Option<Target> {
    against_brute_force(results, case)?;
    boxes_lead(results, case, &[BruteForce], 0.95)
}

fn against_textbook(results: &Results, case: Case) -> Option<Target> {
    boxes_lead(results, case, &[Textbook], 10.0).filter(|_| case == BOUNCE)
}

fn against_fixed_levels(results: &Results, case: Case) -> Option<Target> {
    let auto = results.boxes.best(case, &[Quadtree])?;
    let fixed = results.boxes.best(case, &[FixedLevels])?;
    let what = format!("boxes: Auto / {}", fixed.setting);
    Some(Target::new(
        what,
        case,
        ratio(auto.cost_ms, fixed.cost_ms),
        Goal::AtMost(1.15),
    ))
}

fn against_kiddo(results: &Results, case: Case) -> Option<Target> {
    let ours = results.nearest.best(case, &[Quadtree])?;
    let kiddo = results.nearest.best(case, &[Kiddo])?;
    matches!(case.count, 10_000 | 100_000).then(|| Target::lead("nearest", ours, kiddo, 1.5))
}

fn against_plugins(results: &Results, case: Case) -> Option<Target> {
    let factor = match (case.scene, case.count) {
        (Bounce, 10_000) => 15.0,
        (Bounce, 100_000) => 25.0,
        (Needles, 30_000) => 30.0,
        (Churn, 30_000) => 40.0,
        (Danmaku, 30_000) => 45.0,
        _ => return None,
    };
    let ours = results.frames.best(case, &[Hitbox])?;
    Some(Target::lead(
        "cost",
        ours,
        results.frames.best(case, &[Rapier, Avian])?,
        factor,
    ))
}

fn our_cost(results: &Results, case: Case) -> Option<f64> {
    Some(results.frames.best(case, &[Hitbox])?.cost_ms)
}

fn against_bare_frame(results: &Results, case: Case) -> Option<Target> {
    let bare = results.frames.best(case, &[Bare])?;
    let measured = ratio(our_cost(results, case)?, bare.timing.median_ms);
    matches!((case.scene, case.count), (Danmaku | Needles, 1_000_000))
        .then(|| Target::new("cost: ours / bare frame", case, measured, Goal::AtMost(1.0)))
}

fn against_bounce(results: &Results, case: Case) -> Option<Target> {
    let most = match (case.scene, case.count) {
        (Tiles, 100_000) => 0.25,
        (Lasers, 100_000) => 2.0,
        _ => return None,
    };
    let measured = ratio(our_cost(results, case)?, our_cost(results, BOUNCE)?);
    let what = format!("cost: ours / ours on {BOUNCE}");
    Some(Target::new(what, case, measured, Goal::AtMost(most)))
}

/// The case that a million actors are scaled up from.
pub(super) fn a_tenth_of(case: Case) -> Option<Case> {
    (case.count == 1_000_000).then_some(Case::new(case.scene, 100_000))
}

fn cost_scaling(results: &Results, case: Case) -> Option<Target> {
    let measured = ratio(
        our_cost(results, case)?,
        our_cost(results, a_tenth_of(case)?)?,
    );
    Some(Target::new(
        "cost: ours / ours at 100,000",
        case,
        measured,
        Goal::AtMost(14.0),
    ))
}

fn against_serial(results: &Results, case: Case) -> Option<Target> {
    let serial = results.frames.best(case, &[HitboxSerial])?;
    let measured = ratio(serial.cost_ms, our_cost(results, case)?);
    let what = format!("cost: serial / on {} cores", results.machine.cores);
    (case == BOUNCE).then(|| Target::new(what, case, measured, Goal::AtLeast(1.4)))
}

fn same_events(results: &Results, case: Case) -> Option<Target> {
    let parallel = &results.frames.best(case, &[Hitbox])?.event_hashes;
    let serial = &results.frames.best(case, &[HitboxSerial])?.event_hashes;
    let frames = parallel.iter().zip(serial);
    let what = format!("frames, of {}, whose serial events differ", frames.len());
    let differing = frames.filter(|(a, b)| a != b).count();
    Some(Target::new(
        what,
        case,
        Some(differing as f64),
        Goal::AtMost(0.0),
    ))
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
