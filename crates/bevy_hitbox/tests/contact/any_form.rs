//! One area gives the same answers in every form, as either operand, and at any size.

use crate::contact::tools::cases::{Case, Kind, Numbers};
use crate::contact::tools::trial::Staged;
use crate::contact::*;

/// Whole numbers stay exact at each of these sizes but the last.
const UNITS: [f32; 4] = [1.0, 0.125, 1000.0, 0.1];
const TOLERANCE: f32 = 0.02;
const CASES: usize = 220;

/// How a case is written.
#[derive(Clone, Copy, Debug)]
struct Writing {
    form: &'static str,
    unit: f32,
    /// Whether the area moves, and the body stands.
    is_swapped: bool,
}

impl Writing {
    fn sign(self) -> f32 {
        if self.is_swapped { -1.0 } else { 1.0 }
    }

    /// Where and how the two met after this share of the motion, as if the body had moved.
    fn meeting(self, trial: &Trial, time: f32, point: Vec2, normal: Vec2) -> Vec<f32> {
        let distance = time * trial.motion.length() / self.unit;
        let drift = trial.motion * time * f32::from(self.is_swapped);
        let (point, normal) = ((point - drift) / self.unit, normal * self.sign());
        vec![distance, point.x, point.y, normal.x, normal.y]
    }
}

/// What is asked of each writing of a case.
struct Question {
    /// Changes a random case to suit the question, or turns it down.
    prepare: fn(Case) -> Option<Case>,
    /// Numbers that must not depend on the writing. There are none for a miss.
    answer: fn(&Staged, Writing) -> Vec<f32>,
    /// Whether shapes that touch but for rounding count as touching.
    has_skin: bool,
    /// Whether the body is what moves, until it is swapped.
    moves_the_body: bool,
    finds_floors: bool,
}

impl Question {
    fn ask_all(&self, numbers: Numbers) -> Tally {
        let (mut game, mut tally) = (Game::of([]), Tally::default());
        let rng = &mut Rng::with_seed(numbers as u64);
        let cases = core::iter::repeat_with(|| Case::random(rng, numbers));
        for case in cases.filter_map(self.prepare).take(CASES) {
            let (writings, trials): (Vec<_>, Vec<_>) = writings_of(&case).unzip();
            let answers = self.ask(&mut game, &writings, &trials);
            let nudged = case.nudged().map(|it| it.trial(&trials[0].obstacle, 1.0));
            let nudged = self.ask(&mut game, &[writings[0]; 8], &nudged);
            let expected = &answers[0];
            let is_borderline = nudged.iter().any(|answer| !agree(answer, expected));

            let is_held = |writing: &Writing| {
                let is_whole = numbers == Numbers::Whole;
                // The cells of a larger map are rounded by more than a skin allows for.
                let is_large = writing.form.contains("larger");
                let is_rounded = is_whole && writing.unit == 0.1 && (!self.has_skin || is_large);
                // Rounding leaves cracks between the parts of a compound, and a line fits in one.
                // On a seam of the larger map, it may start a hair inside.
                let is_cracked =
                    is_rounded && case.is_thin() && (is_large || writing.form.contains("compound"));
                // A line that moves is a ray, or a little thick to the mover. One that stands is not.
                let stands = case.is_thin() && writing.is_swapped && self.moves_the_body;
                // A body's skin is a share of its own size. A point that stands has no thickness,
                // and so lets a mover pass where two of its cells meet at a corner.
                let has_own_skin = is_large && self.has_skin && self.moves_the_body;
                let is_passed = case.kind == Kind::Point && self.finds_floors;
                let is_other_body = writing.is_swapped && (has_own_skin || is_passed);
                !is_other_body
                    && (is_whole && !is_rounded && !stands || !is_borderline && !is_cracked)
            };
            // Where two cells meet at a corner alone, a line that ends there may get the face of either.
            let is_pinched = case.kind == Kind::Segment && is_borderline && !self.finds_floors;
            let agree = |a: &[f32], b: &[f32]| match is_pinched {
                true => agree(&a[..a.len().min(1)], &b[..b.len().min(1)]),
                false => agree(a, b),
            };
            let odd: Vec<_> = (writings.iter().zip(&answers))
                .filter(|(writing, answer)| is_held(writing) && !agree(answer, expected))
                .collect();
            tally.check(odd.is_empty(), || {
                let (first, (writing, answer), count) = (writings[0], odd[0], odd.len());
                format!(
                    "{case:?}\n{expected:?} for {first:?}\n{answer:?} for {writing:?}, one of {count}"
                )
            });
            tally.count("met", !expected.is_empty());
            tally.count("missed", expected.is_empty());
            tally.count("borderline", is_borderline);
            tally.count("clear-cut", !is_borderline);
            tally.count("a rectangle", writings[0].form == "a rectangle");
        }
        tally
    }

    fn ask(&self, game: &mut Game, writings: &[Writing], trials: &[Trial]) -> Vec<Vec<f32>> {
        let mut writings = writings.iter();
        game.stage(trials, |it| (self.answer)(it, *writings.next().unwrap()))
    }

    #[track_caller]
    fn holds_on_whole_numbers(&self) {
        let least = [("met", 40), ("missed", 15), ("a rectangle", 40)];
        (self.ask_all(Numbers::Whole)).finish(&[&least[..], &[("borderline", 8)]].concat());
    }

    #[track_caller]
    fn holds_on_random_numbers(&self) {
        let least = [("met", 40), ("missed", 15), ("clear-cut", 200)];
        self.ask_all(Numbers::Random).finish(&least);
    }
}

/// The plainest comes first.
fn writings_of(case: &Case) -> impl Iterator<Item = (Writing, Trial)> {
    let forms = |unit| each_with([unit], case.area.scaled(unit).forms());
    let forms = UNITS.into_iter().flat_map(forms);
    each_with(forms, [false, true]).map(|((unit, form), is_swapped)| {
        let writing = Writing {
            form: form.name,
            unit,
            is_swapped,
        };
        let trial = case.trial(&form.collider, unit);
        (writing, if is_swapped { trial.swapped() } else { trial })
    })
}

fn agree(a: &[f32], b: &[f32]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() <= TOLERANCE)
}

fn starts_clear(case: &Case) -> bool {
    !case.trial(&case.area.map(), 1.0).overlaps_at(0.0)
}

/// A cast goes a little past the motion, so that it does not end just where shapes touch.
const CAST_SHARE: f32 = 1.013;

const HITS: Question = Question {
    prepare: |case| {
        let motion = Vec2::ZERO;
        Some(Case { motion, ..case })
    },
    answer: |it, _| {
        let Trial { mover, start, .. } = it.trial;
        let found = it.space.overlapping(mover, start, it.filter).len() == 1;
        match [it.hit.is_some(), it.trial.overlaps_at(0.0), found] {
            [false, false, false] => vec![],
            [true, true, true] => vec![1.0],
            mixed => panic!("{mixed:?} for {:?}", it.trial),
        }
    },
    has_skin: false,
    moves_the_body: false,
    finds_floors: false,
};

const RAYS: Question = Question {
    prepare: |case| {
        let kind = Kind::Point;
        Some(Case { kind, ..case })
    },
    answer: |it, writing| {
        let trial = match writing.is_swapped {
            true => it.trial.clone().swapped(),
            false => it.trial.clone(),
        };
        let (origin, length) = (trial.start.translation.xy(), trial.motion.length());
        let reach = length * CAST_SHARE;
        // A ray has no other operand, so those writings go to the call that needs no `App`.
        let hit = match writing.is_swapped {
            true => (trial
                .obstacle
                .cast_ray(trial.place, origin, trial.motion, reach))
            .map(|hit| (hit.distance, hit.point, hit.normal)),
            false => (it.space.cast_ray(origin, trial.motion, reach, it.filter))
                .map(|hit| (hit.distance, hit.point, hit.normal)),
        };
        let writing = Writing {
            is_swapped: false,
            ..writing
        };
        hit.map_or(vec![], |(distance, point, normal)| {
            writing.meeting(&trial, distance / length, point, normal)
        })
    },
    has_skin: true,
    moves_the_body: false,
    finds_floors: false,
};

const CASTS: Question = Question {
    prepare: |case| starts_clear(&case).then_some(case),
    answer: |it, writing| {
        it.cast(CAST_SHARE).map_or(vec![], |hit| {
            let time = hit.distance / it.trial.motion.length();
            writing.meeting(it.trial, time, hit.point, hit.normal)
        })
    },
    has_skin: true,
    moves_the_body: true,
    finds_floors: false,
};

const SWEEPS: Question = Question {
    prepare: Some,
    answer: |it, writing| match it.impact() {
        None => vec![],
        // The rest of this impact comes from the deepest pair of parts.
        Some(impact) if it.trial.overlaps_at(0.0) => vec![impact.time],
        Some(impact) => writing.meeting(it.trial, impact.time, impact.point, impact.normal),
    },
    has_skin: false,
    moves_the_body: true,
    finds_floors: false,
};

const MOVES: Question = Question {
    // To the mover a line is a little thick, so one that lies on a border does not start clear.
    prepare: |case| {
        let is_in_the_open = !case.is_thin() || case.nudged().iter().all(starts_clear);
        (starts_clear(&case) && is_in_the_open).then_some(case)
    },
    answer: |it, writing| {
        let mut platformer = SlideSettings::platformer();
        platformer.up *= writing.sign();
        let losses = [
            SlideSettings::top_down(),
            platformer,
            SlideSettings::projectile(),
        ]
        .map(|settings| {
            let result = it.slide(&settings);
            let loss = (it.trial.motion - result.motion) * writing.sign() / writing.unit;
            [loss.x, loss.y, result.crushed.into()]
        });
        let losses = losses.as_flattened();
        if agree(losses, &[0.0; 9]) {
            vec![]
        } else {
            losses.into()
        }
    },
    has_skin: true,
    moves_the_body: true,
    finds_floors: true,
};

#[test]
fn hits_agree_on_whole_numbers() {
    HITS.holds_on_whole_numbers();
}

#[test]
fn hits_agree_on_random_numbers() {
    HITS.holds_on_random_numbers();
}

#[test]
fn rays_agree_on_whole_numbers() {
    RAYS.holds_on_whole_numbers();
}

#[test]
fn rays_agree_on_random_numbers() {
    RAYS.holds_on_random_numbers();
}

#[test]
fn casts_agree_on_whole_numbers() {
    CASTS.holds_on_whole_numbers();
}

#[test]
fn casts_agree_on_random_numbers() {
    CASTS.holds_on_random_numbers();
}

#[test]
fn sweeps_agree_on_whole_numbers() {
    SWEEPS.holds_on_whole_numbers();
}

#[test]
fn sweeps_agree_on_random_numbers() {
    SWEEPS.holds_on_random_numbers();
}

#[test]
fn moves_agree_on_whole_numbers() {
    MOVES.holds_on_whole_numbers();
}

#[test]
fn moves_agree_on_random_numbers() {
    MOVES.holds_on_random_numbers();
}
