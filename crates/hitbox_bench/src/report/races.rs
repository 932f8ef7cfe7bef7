//! The tables and targets of boxes and of nearest enemies.

use hitbox_scenes::{SceneKind::*, grouped};

use super::{
    format::{megabytes, percent, ratio, rounded, table},
    runs::{at_their_best, times_ours},
    target::{Check, Goal, Target, check_all},
};
use crate::{
    contender::Contender::{self, *},
    measure::{results::Results, run::Runs},
    scenes::case::Case,
};

pub(super) fn tables(results: &Results) -> String {
    race("Boxes: rebuild and all pairs, one core", &results.boxes)
        + &race(
            "Nearest: rebuild and all queries, one core",
            &results.nearest,
        )
}

fn race(title: &str, runs: &Runs) -> String {
    let header = [
        "scene",
        "contender",
        ">median",
        ">noise",
        ">worst",
        ">× ours",
        ">peak MB",
        ">pairs",
        ">frames",
    ];
    let rows = at_their_best(runs).map(|run| {
        [
            run.case.to_string(),
            run.name(),
            rounded(run.timing.median_ms),
            percent(run.noise),
            rounded(run.timing.worst_ms),
            times_ours(run, runs, Contender::Quadtree),
            megabytes(run.peak_bytes),
            grouped(run.pairs),
            grouped(run.timing.frames),
        ]
    });
    table(title, header, rows)
}

pub(super) fn targets(results: &Results) -> Vec<Target> {
    let checks: [Check; _] = [
        against_libraries,
        against_brute_force,
        against_our_brute_force,
        against_textbook,
        against_fixed_levels,
    ];
    let mut targets = check_all(results, &results.boxes, &checks);
    targets.extend(check_all(results, &results.nearest, &[against_kiddo]));
    targets
}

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
    boxes_lead(results, case, &[Textbook], 10.0).filter(|_| case == Case::new(Bounce, 100_000))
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
