use hitbox_scenes::SceneKind::{self, *};

use super::{targets::Verdict::*, *};
use crate::contender::Contender::*;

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

fn verdicts(results: &Results) -> Vec<(Option<f64>, targets::Verdict)> {
    let targets = targets::check(results).into_iter();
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
    let tables = tables::render(&results);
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
fn a_variant_is_held_to_its_multiple_of_the_twin() {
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
    let results = Results {
        variants: vec![run(1.4, Some(1.5)), run(1.6, Some(1.5)), run(9.0, None)],
        ..Default::default()
    };
    assert_eq!(verdicts(&results), [(Some(1.4), Met), (Some(1.6), Missed)]);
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
fn numbers_are_rounded() {
    assert_eq!(
        [0.0, 0.012_345, -1.234, 1234.6].map(rounded),
        ["0", "0.0123", "-1.23", "1235"]
    );
}
