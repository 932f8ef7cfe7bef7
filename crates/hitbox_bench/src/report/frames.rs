//! The tables and targets of whole frames.

use hitbox_scenes::{SceneKind::*, grouped};

use super::{
    format::{megabytes, percent, ratio, rounded, table},
    runs::{at_their_best, times_ours},
    target::{Check, Goal, Target, a_tenth_of, check_all},
};
use crate::{
    contender::Contender::{self, *},
    measure::{results::Results, run::Runs},
    scenes::case::Case,
};

const BOUNCE: Case = Case::new(Bounce, 100_000);

pub(super) fn tables(results: &Results) -> String {
    frames(&results.frames) + &stages(&results.frames)
}

fn frames(runs: &Runs) -> String {
    let header = [
        "scene",
        "contender",
        ">median",
        ">worst",
        ">cost",
        ">noise",
        ">× ours",
        ">peak MB",
        ">pairs",
        ">frames",
    ];
    let rows = at_their_best(runs).map(|run| {
        let unless_bare = |cell| match run.contender {
            Contender::Bare => String::new(),
            _ => cell,
        };
        [
            run.case.to_string(),
            run.name(),
            rounded(run.timing.median_ms),
            rounded(run.timing.worst_ms),
            unless_bare(rounded(run.cost_ms)),
            percent(run.noise),
            unless_bare(times_ours(run, runs, Contender::Hitbox)),
            unless_bare(megabytes(run.peak_bytes)),
            unless_bare(grouped(run.pairs)),
            grouped(run.timing.frames),
        ]
    });
    table(
        "Whole frames: cost and memory are over the bare frame's",
        header,
        rows,
    )
}

fn stages(runs: &Runs) -> String {
    let header = [
        "scene",
        "contender",
        ">pose",
        ">rebuild",
        ">pair",
        ">merge",
        ">notify",
        ">total",
        ">candidates",
        ">events",
    ];
    let rows = runs.0.iter().filter_map(|run| {
        let stages = run.stages?;
        Some([
            run.case.to_string(),
            run.name(),
            rounded(stages.pose_ms),
            rounded(stages.rebuild_ms),
            rounded(stages.pair_ms),
            rounded(stages.merge_ms),
            rounded(stages.notify_ms),
            rounded(stages.total_ms),
            grouped(stages.candidate_pairs),
            grouped(stages.events),
        ])
    });
    table("Our stages: medians of `CollisionStats`", header, rows)
}

pub(super) fn targets(results: &Results) -> Vec<Target> {
    let checks: [Check; _] = [
        against_plugins,
        against_hand_written,
        against_bare_frame,
        against_bounce,
        cost_scaling,
        against_serial,
        same_events,
    ];
    check_all(results, &results.frames, &checks)
}

fn against_plugins(results: &Results, case: Case) -> Option<Target> {
    let factor = match (case.scene, case.count) {
        (Bounce, 10_000) => 15.0,
        (Bounce, 100_000) => 20.0,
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

fn against_hand_written(results: &Results, case: Case) -> Option<Target> {
    let (Bounce, 10_000 | 100_000) = (case.scene, case.count) else {
        return None;
    };
    let cost = |contender| Some(results.frames.best(case, &[contender])?.cost_ms);
    let measured = ratio(cost(HitboxSerial)?, cost(HandWritten)?);
    let what = "cost: ours, serial / the hand-written pass";
    Some(Target::new(what, case, measured, Goal::AtMost(1.4)))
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
