//! A sweep, a cast and the mover are the test of a hit, made over time.

use crate::contact::tools::cases::{Case, Kind, Numbers};
use crate::contact::tools::trial::Staged;
use crate::contact::*;

const CASES: usize = 2500;
/// Both are powers of two, so that whole numbers stay exact at each step.
const STEPS: u16 = 64;
const FINE_STEPS: f32 = 4096.0;
const SLACK: f32 = 0.005;

/// Puts random cases, each in a random form, to `judge`.
fn judge_cases(numbers: Numbers, judge: impl Fn(&Case, &Staged, &mut Tally) -> bool) -> Tally {
    let (rng, mut tally) = (&mut Rng::with_seed(7 + numbers as u64), Tally::default());
    let draw = |_| {
        let case = Case::random(rng, numbers);
        let form = rng.choice(case.area.forms()).unwrap();
        let trial = case.trial(&form.collider, 1.0);
        ((case, form.name), trial)
    };
    let (cases, trials): (Vec<_>, Vec<_>) = (0..CASES).map(draw).unzip();
    let mut cases = cases.iter();
    Game::of([]).stage(&trials, |it| {
        let (case, form) = cases.next().unwrap();
        let holds = judge(case, it, &mut tally);
        tally.check(holds, || {
            let (impact, cast) = (it.impact(), it.cast(1.0));
            let slide = it.slide(&SlideSettings::projectile());
            format!("{case:?} as {form}\n{impact:?}\n{cast:?}\n{slide:?}")
        });
    });
    tally
}

fn agrees_with_steps(case: &Case, it: &Staged, tally: &mut Tally) -> bool {
    let trial = it.trial;
    let mut times = (0..=STEPS).map(|step| f32::from(step) / f32::from(STEPS));
    let first = times.find(|&time| trial.overlaps_at(time));
    tally.count("missed", it.hit.is_none());
    let Some(impact) = it.impact() else {
        return first.is_none();
    };
    tally.count("on the way", impact.time > 0.0);
    tally.count("passed through", !trial.overlaps_at(1.0));
    tally.count("a ray", case.is_ray());
    let is_in_time = first.is_none_or(|first| impact.time <= first + 1e-5);
    let is_real = if case.is_ray() {
        let half = case.size * f32::from(case.kind == Kind::Segment);
        let thick = Collider::polyline(SLACK, [-half, half]);
        thick.overlaps(trial.pose_at(impact.time), &trial.obstacle, trial.place)
    } else {
        let step = (impact.time * FINE_STEPS).floor();
        let soon = [0.0, 1.0, 2.0, 8.0].map(|more| ((step + more) / FINE_STEPS).min(1.0));
        soon.into_iter().any(|time| trial.overlaps_at(time))
    };
    is_in_time && is_real
}

#[test]
fn a_sweep_agrees_with_many_small_steps() {
    for numbers in [Numbers::Whole, Numbers::Random] {
        judge_cases(numbers, agrees_with_steps).finish(&[
            ("missed", 150),
            ("on the way", 500),
            ("passed through", 100),
            ("a ray", 80),
        ]);
    }
}

#[test]
fn a_cast_stops_where_a_sweep_has_its_impact() {
    let agrees = |_: &Case, it: &Staged, tally: &mut Tally| {
        let (length, cast) = (it.trial.motion.length(), it.cast(1.0));
        tally.count("met", it.hit.is_some() && !it.trial.overlaps_at(0.0));
        tally.count("missed", it.hit.is_none());
        let Some(impact) = it.impact() else {
            return cast.is_none_or(|hit| hit.distance > length - SLACK);
        };
        it.cast(1.01).is_some_and(|hit| {
            // Within its skin, a curve turns by this much.
            let is_same_face = hit.normal.abs_diff_eq(impact.normal, 0.03);
            (hit.distance - impact.time * length).abs() < SLACK
                && (is_same_face || it.trial.overlaps_at(0.0))
        })
    };
    for numbers in [Numbers::Whole, Numbers::Random] {
        judge_cases(numbers, agrees).finish(&[("met", 500), ("missed", 150)]);
    }
}

#[test]
fn a_projectile_stops_where_a_cast_does() {
    let agrees = |case: &Case, it: &Staged, tally: &mut Tally| {
        // To the mover a line is a little thick.
        if it.trial.overlaps_at(0.0) || case.is_thin() {
            return true;
        }
        let (way, length) = case.motion.normalize_and_length();
        let distance = it.cast(1.0).map_or(length, |hit| hit.distance);
        tally.count("stopped", distance < length);
        tally.count("free", distance == length);
        let result = it.slide(&SlideSettings::projectile());
        result.motion.abs_diff_eq(way * distance, SLACK) && !result.crushed
    };
    for numbers in [Numbers::Whole, Numbers::Random] {
        judge_cases(numbers, agrees).finish(&[("stopped", 300), ("free", 80)]);
    }
}

#[test]
fn a_point_that_is_cast_is_a_ray() {
    let agrees = |case: &Case, it: &Staged, tally: &mut Tally| {
        let (point, reach) = (Collider::point(), case.motion.length() * 1.013);
        let ray = it.space.cast_ray(case.start, case.motion, reach, it.filter);
        let cast = (it.space).cast_shape(&point, case.start, case.motion, reach, it.filter);
        tally.count("met", ray.is_some_and(|ray| ray.distance > 0.0));
        tally.count("missed", ray.is_none());
        let (Some(ray), Some(cast)) = (ray, cast) else {
            return ray.is_none() && cast.is_none();
        };
        let is_same_face = ray.normal.abs_diff_eq(cast.normal, SLACK);
        (ray.distance - cast.distance).abs() < SLACK && (is_same_face || ray.distance == 0.0)
    };
    for numbers in [Numbers::Whole, Numbers::Random] {
        judge_cases(numbers, agrees).finish(&[("met", 500), ("missed", 300)]);
    }
}
