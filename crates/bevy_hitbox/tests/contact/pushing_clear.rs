//! Moving by a contact brings two shapes clear.

use crate::contact::tools::cases::{Case, Kind, Numbers, nudges};
use crate::contact::*;

/// Whether the mover is clear after `push`, but for rounding. A slot that fits it exactly leaves no
/// room for a nudge, so the nearest round place counts too.
fn is_clear_after(trial: &Trial, push: Vec2) -> bool {
    let round = (push * 1024.0).round() / 1024.0;
    let mut pushes = nudges()
        .map(|nudge| push + nudge)
        .into_iter()
        .chain([push, round]);
    pushes.any(|motion| {
        !Trial {
            motion,
            ..trial.clone()
        }
        .overlaps_at(1.0)
    })
}

/// A line may be put just through the point where two cells meet, which `f32` cannot hit once they
/// are turned.
fn is_threaded(trial: &Trial, motion: Vec2) -> bool {
    let mut moved = Trial {
        motion,
        ..trial.clone()
    };
    moved.start = moved.pose_at(1.0);
    contact_of(&moved).is_none_or(|rest| rest.depth < 1e-5)
}

fn contact_of(trial: &Trial) -> Option<Contact> {
    (trial.mover).contact(trial.start, &trial.obstacle, trial.place)
}

#[test]
fn a_segment_that_runs_on_along_the_edge_of_a_hole_is_pushed_clear() {
    let ring = Drawing::new(&["####", "#..#", "#..#", "####"], Vec2::splat(4.0)).centered();
    for (form, (side, y)) in each_with(ring.forms(), Vec::from_iter(each_with(SIDES, [-4.0, 4.0])))
    {
        let ends = [vec2(-8.0, y), vec2(4.0, y)].map(|end| side.rotate(end));
        for line in [
            Collider::segment(ends[0], ends[1]),
            Collider::polyline(0.0, ends),
        ] {
            let trial = Trial::new(&line, Vec2::ZERO, Vec2::ZERO, &form.collider);
            for trial in [trial.clone(), trial.swapped()] {
                let contact = contact_of(&trial).unwrap();
                let is_right = is_clear_after(&trial, contact.normal * contact.depth)
                    && (contact.depth - 4.0).abs() < 1e-3;
                assert!(is_right, "{ends:?} in {}: {contact:?}", form.name);
            }
        }
    }
}

#[test]
fn moving_by_a_contact_brings_any_shapes_clear() {
    for numbers in [Numbers::Whole, Numbers::Random] {
        let (rng, mut tally) = (&mut Rng::with_seed(numbers as u64), Tally::default());
        for _ in 0..600 {
            let case = Case::random(rng, numbers);
            for (form, is_swapped) in each_with(case.area.forms(), [false, true]) {
                let trial = case.trial(&form.collider, 1.0);
                let trial = if is_swapped { trial.swapped() } else { trial };
                let contact = contact_of(&trial);
                let is_right = contact.is_some() == trial.overlaps_at(0.0)
                    && contact.is_none_or(|it| {
                        let push = it.normal * it.depth;
                        it.normal.is_normalized()
                            && (is_clear_after(&trial, push)
                                || case.area_angle != 0.0
                                    && case.is_thin()
                                    && is_threaded(&trial, push))
                    });
                tally.check(is_right, || {
                    format!(
                        "{case:?} as {}, swapped: {is_swapped}\n{contact:?}",
                        form.name
                    )
                });
                tally.count("deep", contact.is_some_and(|it| it.depth > 4.0));
                tally.count("thin", contact.is_some() && case.is_thin());
            }
        }
        tally.finish(&[("deep", 400), ("thin", 300)]);
    }
}

#[test]
fn a_box_or_a_circle_is_as_deep_in_a_rectangle_however_that_is_written() {
    let (rng, mut tally) = (&mut Rng::with_seed(3), Tally::default());
    for (numbers, kind) in each_with(
        [Numbers::Whole, Numbers::Random],
        [Kind::Rectangle, Kind::Circle],
    ) {
        for _ in 0..100 {
            let case = Case {
                area: Drawing::block(16.0, 12.0),
                kind,
                ..Case::random(rng, numbers)
            };
            let depth = |form: &Form| {
                contact_of(&case.trial(&form.collider, 1.0)).map_or(0.0, |it| it.depth)
            };
            let depths: Vec<_> = case
                .area
                .forms()
                .iter()
                .map(|it| (it.name, depth(it)))
                .collect();
            let is_same = depths.iter().all(|it| (it.1 - depths[0].1).abs() < 0.005);
            tally.check(is_same, || format!("{case:?}\n{depths:?}"));
            tally.count("overlapping", depths[0].1 > 0.0);
        }
    }
    tally.finish(&[("overlapping", 120)]);
}
