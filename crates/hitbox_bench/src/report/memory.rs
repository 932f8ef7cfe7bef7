//! The table and targets of the plugin's memory.

use hitbox_scenes::{SceneKind::*, grouped};

use super::{
    format::{megabytes, ratio, rounded, table},
    target::{Goal, Target, a_tenth_of},
};
use crate::{
    measure::{memory::MemoryRun, results::Results},
    scenes::case::Case,
};

pub(super) fn tables(results: &Results) -> String {
    let header = [
        "scene",
        ">peak MB",
        ">bytes a collider",
        ">without message buffers",
        ">`write_messages` off",
        ">steady serial passes",
        ">allocations in them",
    ];
    let rows = results.memory.iter().map(|run| {
        let [with_messages, without, off] = run.bytes_per_collider().map(rounded);
        [
            run.case.to_string(),
            megabytes(run.peak_bytes),
            with_messages,
            without,
            off,
            grouped(run.steady_passes),
            grouped(run.steady_allocations),
        ]
    });
    table("Our memory, components included", header, rows)
}

pub(super) fn targets(results: &Results) -> impl Iterator<Item = Target> {
    let checks = [
        scaling_with_messages,
        scaling_without_messages,
        bytes_with_messages,
        bytes_without_messages,
        buffers_with_messages_off,
        steady_allocations,
    ];
    let cases = || results.memory.iter().map(|run| run.case);
    (checks.into_iter()).flat_map(move |check| cases().filter_map(move |case| check(results, case)))
}

fn memory_of(results: &Results, case: Case) -> Option<&MemoryRun> {
    results.memory.iter().find(|run| run.case == case)
}

fn memory_scaling(
    results: &Results,
    case: Case,
    what: &str,
    bytes: fn(&MemoryRun) -> isize,
) -> Option<Target> {
    let peak = |case| Some(bytes(memory_of(results, case)?) as f64);
    let measured = ratio(peak(case)?, peak(a_tenth_of(case)?)?);
    Some(Target::new(what, case, measured, Goal::AtMost(11.0)))
}

fn scaling_with_messages(results: &Results, case: Case) -> Option<Target> {
    let what = "memory: ours / ours at 100,000, with Bevy's message buffers";
    memory_scaling(results, case, what, |run| run.peak_bytes)
}

fn scaling_without_messages(results: &Results, case: Case) -> Option<Target> {
    let what = "memory: ours / ours at 100,000, without them";
    memory_scaling(results, case, what, |run| run.peak_bytes_without_messages)
}

fn bytes_with_messages(results: &Results, case: Case) -> Option<Target> {
    let [bytes, ..] = memory_of(results, case)?.bytes_per_collider();
    let what = "bytes a collider, with Bevy's message buffers";
    (case.scene == Bounce).then(|| Target::new(what, case, Some(bytes), Goal::Under(400.0)))
}

fn bytes_without_messages(results: &Results, case: Case) -> Option<Target> {
    let [_, bytes, _] = memory_of(results, case)?.bytes_per_collider();
    let what = "bytes a collider, without them";
    let limit = match (case.scene, case.count) {
        (Bounce, _) => 400.0,
        (Danmaku, 100_000..) => 175.0,
        _ => return None,
    };
    Some(Target::new(what, case, Some(bytes), Goal::Under(limit)))
}

fn buffers_with_messages_off(results: &Results, case: Case) -> Option<Target> {
    let measured = Some(memory_of(results, case)?.buffer_bytes_messages_off as f64);
    let what = "bytes in Bevy's message buffers, with `write_messages` off";
    (case.scene == Bounce).then(|| Target::new(what, case, measured, Goal::AtMost(0.0)))
}

fn steady_allocations(results: &Results, case: Case) -> Option<Target> {
    let run = memory_of(results, case)?;
    let what = format!("allocations in {} steady serial passes", run.steady_passes);
    let measured = Some(run.steady_allocations as f64);
    (case.scene == Bounce).then(|| Target::new(what, case, measured, Goal::AtMost(0.0)))
}
