//! The tables and targets of swarms.

use hitbox_scenes::{BarrageKind::*, grouped};

use super::{
    format::{megabytes, percent, ratio, rounded, table},
    target::{Goal, Target},
};
use crate::{
    contender::Contender::{self, *},
    measure::{results::Results, swarms::SwarmRun, timing::paired_ratio},
    scenes::{case::SwarmCase, swarms::game::SMALL_SWARM},
};

pub(super) const MILLION: SwarmCase = SwarmCase::new(Curtain, 1_000_000);

pub(super) fn find(results: &Results, case: SwarmCase, contender: Contender) -> Option<&SwarmRun> {
    (results.swarms.iter()).find(|run| (run.case, run.contender) == (case, contender))
}

pub(super) fn tables(results: &Results) -> String {
    frame_table(results) + &memory_table(results)
}

fn frame_table(results: &Results) -> String {
    let header = [
        "scene",
        "shots are",
        ">frame",
        ">noise",
        ">worst",
        ">× swarm",
        ">moving",
        ">pass",
        ">of it for swarms",
        ">candidates",
        ">hits",
        ">frames",
    ];
    let rows = results.swarms.iter().map(|run| {
        let times_swarm = find(results, run.case, Swarm)
            .and_then(|swarm| ratio(run.frame_ms.median, swarm.frame_ms.median));
        [
            run.case.to_string(),
            run.name(),
            rounded(run.frame_ms.median),
            percent(run.frame_ms.noise),
            rounded(run.timing.worst_ms),
            times_swarm.map(rounded).unwrap_or_default(),
            rounded(run.move_ms),
            rounded(run.pass_ms),
            rounded(run.swarm_ms),
            grouped(run.candidate_pairs),
            grouped(run.hits),
            grouped(run.timing.frames),
        ]
    });
    table("Swarms: whole frames, moving included", header, rows)
}

fn memory_table(results: &Results) -> String {
    let header = [
        "scene",
        ">peak MB",
        ">bytes a member",
        ">more with `Swept`",
        ">with `HitOnce`",
        ">with scales",
        ">steady serial passes",
        ">allocations in them",
    ];
    let rows = results.swarm_memory.iter().map(|run| {
        let added = |feature: usize| {
            (run.added_bytes).map_or_else(String::new, |it| {
                rounded(it[feature] as f64 / run.case.count as f64)
            })
        };
        [
            run.case.to_string(),
            megabytes(run.peak_bytes),
            rounded(run.bytes_per_member()),
            added(0),
            added(1),
            added(2),
            grouped(run.steady_passes),
            grouped(run.steady_allocations),
        ]
    });
    table("Swarms: memory, hits included", header, rows)
}

fn target(what: &str, case: SwarmCase, measured: Option<f64>, goal: Goal) -> Target {
    Target::named(what, (&case.scene.to_string(), case.count), measured, goal)
}

pub(super) fn targets(results: &Results) -> Vec<Target> {
    let mut targets = Vec::new();
    // A shot's cost in one run as a multiple of that in another, if both were run.
    let mut compare = |what: &str, sides: [(SwarmCase, Contender); 2], figure: Figure, goal| {
        if let [Some(a), Some(b)] = sides.map(|(case, contender)| find(results, case, contender)) {
            let shots = a.case.count as f64 / b.case.count as f64;
            targets.push(target(
                what,
                a.case,
                ratio(figure(a), figure(b) * shots),
                goal,
            ));
        }
    };
    type Figure = fn(&SwarmRun) -> f64;
    let (frame, pass): (Figure, Figure) = (|run| run.frame_ms.median, |run| run.pass_ms);
    for (case, factor) in [
        (MILLION, 20.0),
        (SwarmCase::new(Enemies, 200_000), 5.0),
        (SwarmCase::new(Cave, 200_000), 5.0),
    ] {
        let sides = [(case, Hitbox), (case, Swarm)];
        compare(
            "frame: entities / swarm",
            sides,
            frame,
            Goal::AtLeast(factor),
        );
    }
    for (name, figure) in [("frame", frame), ("pass", pass)] {
        let what = format!("{name}: a member / one among {}", grouped(MILLION.count));
        let sides = [
            (SwarmCase::new(Curtain, 10_000_000), Swarm),
            (MILLION, Swarm),
        ];
        compare(&what, sides, figure, Goal::AtMost(2.0));

        let what = format!("{name}: swarms of {SMALL_SWARM} / one swarm");
        let sides = [SmallSwarms, Swarm].map(|it| (SwarmCase::new(Curtain, 100_000), it));
        compare(&what, sides, figure, Goal::AtMost(5.0));
    }
    for case in [Sparse, Dense].map(|scene| SwarmCase::new(scene, 200_000)) {
        for (what, contenders, most) in [
            (
                "serial swarm / hand-written grid",
                [SwarmSerial, HandWritten],
                1.3,
            ),
            ("with `Swept` / without", [SweptSwarm, SwarmSerial], 2.5),
            ("with `HitOnce` / without", [HitOnceSwarm, SwarmSerial], 1.5),
            ("with scales / without", [ScaledSwarm, SwarmSerial], 1.5),
        ] {
            if let [Some(a), Some(b)] = contenders.map(|it| find(results, case, it)) {
                let multiple = paired_ratio(&a.swarm_turns_ms, &b.swarm_turns_ms);
                targets.push(target(
                    &format!("finding hits: {what}"),
                    case,
                    multiple,
                    Goal::AtMost(most),
                ));
            }
        }
    }
    targets.extend(find(results, MILLION, Swarm).map(|run| {
        let what = "swarm: pass / the loop that moves it";
        target(
            what,
            MILLION,
            ratio(run.pass_ms, run.move_ms),
            Goal::AtMost(2.0),
        )
    }));
    for run in &results.swarm_memory {
        // Elsewhere, hits and colliders take a share that does not depend on the members.
        let bytes = (run.case.scene == Curtain).then(|| run.bytes_per_member());
        targets.extend(
            bytes.map(|it| target("bytes a member", run.case, Some(it), Goal::AtMost(24.0))),
        );
        let what = format!(
            "swarm: allocations in {} steady serial passes",
            run.steady_passes
        );
        let allocations = Some(run.steady_allocations as f64);
        targets.push(target(&what, run.case, allocations, Goal::AtMost(0.0)));
    }
    targets
}
