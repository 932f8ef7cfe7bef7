use hitbox_scenes::{
    BarrageKind,
    SceneKind::{self, *},
};

use super::{
    format::rounded,
    target::Verdict::{self, *},
    *,
};
use crate::{
    contender::Contender::{self, *},
    measure::{
        movers::MoverRun,
        polygons::PolygonRun,
        run::{Run, Runs},
        swarms::SwarmRun,
        tile_memory::TileMemoryRun,
        timing::{Estimate, Timing},
        variants::{PassRun, VariantRun},
    },
    scenes::{
        bodies::Conduct,
        case::{Case, SwarmCase},
    },
};

fn runs(rows: &[(SceneKind, usize, Contender, f64)]) -> Runs {
    let runs = rows.iter().map(|&(scene, count, contender, cost_ms)| Run {
        cost_ms,
        ..Run::new(
            Case::new(scene, count),
            contender,
            &format!("set to {cost_ms}"),
        )
    });
    Runs(runs.collect())
}

fn verdicts(results: &Results) -> Vec<(Option<f64>, Verdict)> {
    let targets = Report::new(results).targets.into_iter();
    targets
        .map(|target| (target.measured, target.verdict))
        .collect()
}

fn boxes_against_two_peers() -> Results {
    let boxes = runs(&[
        (Bounce, 100_000, Quadtree, 2.0),
        (Bounce, 100_000, Broccoli, 9.0),
        (Bounce, 100_000, Broccoli, 5.0),
        (Bounce, 100_000, Parry, 20.0),
    ]);
    Results {
        boxes,
        ..Default::default()
    }
}

#[test]
fn we_are_held_to_the_fastest_peer_at_its_best_setting() {
    let results = boxes_against_two_peers();
    assert_eq!(verdicts(&results), [(Some(2.5), Missed)]);
    let tables = Report::new(&results).to_string();
    assert!(tables.contains("broccoli (set to 5)") && !tables.contains("set to 9"));
}

#[test]
fn costs_are_held_to_those_of_other_cases() {
    let frames = runs(&[
        (Bounce, 100_000, Hitbox, 4.0),
        (Bounce, 1_000_000, Hitbox, 60.0),
        (Tiles, 100_000, Hitbox, -0.1),
        (Lasers, 100_000, Hitbox, 8.0),
    ]);
    assert_eq!(
        verdicts(&Results {
            frames,
            ..Default::default()
        }),
        [(None, LostInNoise), (Some(2.0), Met), (Some(15.0), Missed)]
    );
}

#[test]
fn our_serial_pass_is_held_to_the_hand_written_one() {
    let frames = runs(&[
        (Bounce, 10_000, Hitbox, 1.0),
        (Bounce, 10_000, HandWritten, 2.0),
        (Bounce, 10_000, HitboxSerial, 3.0),
    ]);
    let results = Results {
        frames,
        ..Default::default()
    };
    assert_eq!(verdicts(&results)[0], (Some(1.5), Missed));
}

#[test]
fn a_variant_is_held_to_its_multiple_of_the_twin_and_a_pile_to_its_bounds() {
    let run = |median, at_most| VariantRun {
        name: "chains",
        count: 10,
        beside: "chains of 2",
        ratio: Some(Estimate {
            median,
            noise: None,
        }),
        at_most,
        own: PassRun::default(),
        twin: None,
    };
    let mut pile = run(9.0, None);
    (pile.own.overflowed, pile.own.warm_up_ms) = (true, 600.0);
    pile.own.peak_bytes = 900_000_000;
    let results = Results {
        variants: vec![run(1.4, Some(1.5)), run(1.6, Some(1.5)), pile],
        ..Default::default()
    };
    let expected = [(1.4, Met), (1.6, Missed), (600.0, Missed), (900.0, Met)];
    assert_eq!(
        verdicts(&results),
        expected.map(|(figure, verdict)| (Some(figure), verdict))
    );
}

#[test]
fn our_mover_is_held_to_the_fastest_of_avians_that_moves_soundly() {
    let run = |contender, median, covered, buried| MoverRun {
        bodies: 10_000,
        cost_ms: Estimate {
            median,
            noise: None,
        },
        conduct: Conduct {
            hindered: 0.5,
            covered,
            buried,
        },
        ..MoverRun::new(contender, "")
    };
    let platformer = MoverRun {
        top_down: false,
        ..run(HitboxSerial, 1.0, 0.7, 0)
    };
    let movers = vec![
        run(HitboxSerial, 2.0, 0.7, 0),
        platformer,
        run(Avian, 30.0, 0.7, 0),
        run(Avian, 9.0, 0.7, 3),
        run(Avian, 5.0, 0.1, 0),
        run(Avian, 4.0, 0.9, 500),
    ];
    let results = Results {
        movers,
        ..Default::default()
    };
    assert_eq!(verdicts(&results), [(Some(4.5), Missed)]);
}

#[test]
fn a_second_copy_of_a_map_or_a_quadratic_polygon_misses_its_target() {
    let polygon = |points: usize| PolygonRun {
        points,
        time_ms: Estimate::of([(points * points) as f64]),
    };
    let map = TileMemoryRun {
        cells: 1 << 24,
        map_bytes: 1 << 24,
        other_bytes: 1 << 24,
    };
    let results = Results {
        tile_memory: vec![map],
        polygons: vec![polygon(1000), polygon(100_000)],
        ..Default::default()
    };
    let verdicts = verdicts(&results);
    assert_eq!(verdicts[..2], [(Some(1.0), Met), (Some(1.0), Missed)]);
    assert_eq!(
        (verdicts[2].0.unwrap().round(), verdicts[2].1),
        (60.0, Missed)
    );
}

#[test]
fn one_frame_of_different_events_misses_the_target() {
    let mut frames = runs(&[(Churn, 50, Hitbox, 1.0), (Churn, 50, HitboxSerial, 1.0)]);
    frames.0[0].event_hashes = vec![1, 2, 3, 4];
    frames.0[1].event_hashes = vec![1, 5, 3];
    let results = Results {
        frames,
        ..Default::default()
    };
    assert_eq!(verdicts(&results), [(Some(1.0), Missed)]);
}

#[test]
fn bars_are_in_proportion_and_need_a_rival() {
    let mut results = boxes_against_two_peers();
    let svg = chart::draw(&results).unwrap();
    for width in ["42.0", "105.0", "420.0"] {
        assert!(svg.contains(&format!(r#"width="{width}""#)), "{svg}");
    }
    results.boxes.0.truncate(1);
    assert_eq!(chart::draw(&results), None);
}

#[test]
fn a_swarm_is_held_to_entities_to_a_grid_to_its_own_moving_and_to_other_sizes() {
    let run = |count, contender, frame_ms, pass_ms| SwarmRun {
        case: SwarmCase::new(BarrageKind::Curtain, count),
        contender,
        timing: Timing::default(),
        frame_ms: Estimate::of([frame_ms]),
        move_ms: 0.25,
        pass_ms,
        swarm_ms: pass_ms,
        swarm_turns_ms: Vec::new(),
        candidate_pairs: 0,
        hits: 0,
    };
    let horde = |contender, swarm_ms| SwarmRun {
        case: SwarmCase::new(BarrageKind::Dense, 200_000),
        swarm_ms,
        swarm_turns_ms: vec![swarm_ms],
        ..run(0, contender, 50.0, 20.0)
    };
    let results = Results {
        swarms: vec![
            run(1_000_000, Swarm, 2.0, 1.0),
            run(1_000_000, Hitbox, 50.0, 9.0),
            run(10_000_000, Swarm, 30.0, 25.0),
            horde(SwarmSerial, 4.0),
            horde(HandWritten, 2.0),
            horde(SweptSwarm, 9.0),
        ],
        ..Default::default()
    };
    let expected = [
        (25.0, Met),
        (1.5, Met),
        (2.5, Missed),
        (2.0, Missed),
        (2.25, Met),
        (4.0, Missed),
    ];
    assert_eq!(
        verdicts(&results),
        expected.map(|(measured, verdict)| (Some(measured), verdict))
    );
    let svg = chart::draw(&results).unwrap();
    assert!(
        svg.contains("bevy_hitbox, swarm") && svg.contains("25.0×"),
        "{svg}"
    );
}

#[test]
fn numbers_are_rounded() {
    assert_eq!(
        [0.0, 0.012_345, -1.234, 1234.6].map(rounded),
        ["0", "0.0123", "-1.23", "1235"]
    );
}
