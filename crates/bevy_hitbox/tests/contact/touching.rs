//! Shapes that only touch do not hit, and a seam inside one collider is solid.

use crate::contact::tools::drawing::compound;
use crate::contact::*;

/// The forms of a square, less the one that has other cells too.
fn squares(side: f32) -> Vec<Form> {
    let mut forms = Drawing::block(side, side).forms();
    forms.pop();
    forms
}

/// The four sides, each with a direction along it.
fn corners() -> impl Iterator<Item = (Vec2, Vec2)> {
    each_with(SIDES, [1.0, -1.0]).map(|(side, sign)| (side, side.perp() * sign))
}

/// A pass, a query and the call that needs no `App` must each say `expected`, of either operand.
#[track_caller]
fn assert_hit(game: &mut Game, shape: &Collider, form: &Form, side: Vec2, expected: bool) {
    let trial = Trial {
        start: facing(side),
        place: facing(side),
        ..Trial::new(shape, Vec2::ZERO, Vec2::ZERO, &form.collider)
    };
    let answers = game.stage(&[trial.clone(), trial.swapped()], |it| {
        let found = (it.space).overlapping(&it.trial.mover, it.trial.start, it.filter);
        [
            it.hit.is_some(),
            found.len() == 1,
            it.trial.overlaps_at(0.0),
        ]
    });
    assert_eq!(
        answers, [[expected; 3]; 2],
        "{shape:?} and {}, facing {side}",
        form.name
    );
}

#[test]
fn a_square_slides_level_onto_the_corner_of_a_block() {
    let mut game = Game::of([]);
    for (square, block) in each_with(squares(12.0), Drawing::block(16.0, 16.0).forms()) {
        let level = |(side, along): (Vec2, Vec2)| {
            Trial::new(
                &square.collider,
                side * 14.0 - along * 20.0,
                along * 40.0,
                &block.collider,
            )
        };
        game.stage(&Vec::from_iter(corners().map(level)), |it| {
            let what = format!("{} by {} on {}", square.name, it.trial.motion, block.name);
            assert_eq!((it.cast(1.0), it.hit), (None, None), "{what}");
            let moved = it.slide(&SlideSettings::top_down()).motion;
            assert!(moved.abs_diff_eq(it.trial.motion, 1e-3), "{what}: {moved}");
        });
    }
}

#[test]
fn a_square_that_rests_on_a_line_is_stopped_by_it_at_once() {
    let mut game = Game::of([]);
    for (square, side) in each_with(squares(12.0), SIDES) {
        // Longer than the square's side, as long, shorter, and under only half of it.
        for [from, to] in [[-20.0, 20.0], [-6.0, 6.0], [-2.0, 2.0], [0.0, 20.0]] {
            let ends = [from, (from + to) / 2.0, to].map(|end| side.perp() * end);
            let lines = [
                Collider::segment(ends[0], ends[2]),
                Collider::polyline(0.0, ends),
            ];
            let press = |line| Trial::new(&square.collider, side * 6.0, side * -30.0, &line);
            game.stage(&lines.map(press), |it| {
                let what = format!("{} on {:?}", square.name, it.trial.obstacle);
                let cast = it.cast(1.0).map(|hit| (hit.distance, hit.normal));
                let impact = it.impact().map(|impact| (impact.time, impact.normal));
                assert_eq!([cast, impact], [Some((0.0, side)); 2], "{what}");
                let moved = it.slide(&SlideSettings::top_down()).motion;
                assert!(moved.length() < 1e-3, "{what}: {moved}");
            });
        }
    }
}

#[test]
fn a_thin_part_of_a_compound_hits_along_a_seam() {
    // Each reaches from outside the block to 40 inside it, on the line at `y`.
    let pins = |y: f32| {
        let (head, tip) = (vec2(50.0, y), vec2(-8.0, y));
        let (ball, line) = (
            Collider::circle(3.0).with_offset(head),
            Collider::segment(head, tip),
        );
        [
            line.clone(),
            compound([ball.clone(), line.clone()]),
            compound([
                line.clone(),
                Collider::rectangle(4.0, 4.0).with_offset(head),
            ]),
            compound([ball.clone(), compound([line])]),
            compound([
                ball.clone(),
                Collider::polyline(0.0, [head, head.midpoint(tip), tip]),
            ]),
            compound([ball, Collider::point().with_offset(tip)]),
        ]
    };
    let (mut game, block) = (Game::of([]), Drawing::new(&["####"; 4], CELL).centered());
    for (form, side) in each_with(block.forms(), SIDES) {
        for (y, is_inside) in [(0.0, true), (-16.0, true), (32.0, false)] {
            for pin in pins(y) {
                assert_hit(&mut game, &pin, &form, side, is_inside);
            }
        }
    }
}

#[test]
fn a_segment_that_spans_a_corridor_exactly_does_not_hit() {
    let spans = |x: f32, top: f32| {
        let [low, middle, high] = [16.0, 24.0, top].map(|y| vec2(x, y));
        [
            Collider::segment(low, high),
            Collider::segment(low - Vec2::X * 4.0, high + Vec2::X * 4.0),
            Collider::polyline(0.0, [low, middle, high]),
            Collider::rectangle(0.0, top - 16.0).with_offset(low.midpoint(high)),
            compound([
                Collider::segment(low, middle),
                Collider::segment(middle, high),
            ]),
        ]
    };
    let (mut game, walls) = (Game::of([]), Drawing::new(&["####", "#...", "####"], CELL));
    for (form, side) in each_with(walls.forms(), SIDES) {
        // At a seam, and between two.
        for (x, top) in each_with([32.0, 40.0], [32.0, 33.0]) {
            for span in spans(x, top) {
                assert_hit(&mut game, &span, &form, side, top > 32.0);
            }
        }
    }
}

#[test]
fn a_swept_shape_that_touches_a_square_hits_it_only_if_it_moves_in() {
    let mut game = Game::of([]);
    let mut bodies = squares(8.0);
    bodies.push(Form {
        name: "a circle",
        collider: Collider::circle(4.0),
    });
    for (body, square) in each_with(bodies, Drawing::block(16.0, 16.0).forms()) {
        for (away, along) in [(8.0, -4.0), (8.0, 4.0), (0.0, -12.0), (-8.0, -4.0)] {
            let trials = corners().flat_map(|(side, ahead)| {
                let (start, motion) = (side * 12.0 + ahead * 8.0, side * away + ahead * along);
                let trial = Trial::new(&body.collider, start, motion, &square.collider);
                [trial.clone(), trial.swapped()]
            });
            let times = game.stage(&Vec::from_iter(trials), |it| it.impact().map(|it| it.time));
            let expected = [(away < 0.0).then_some(0.0); 16];
            assert_eq!(
                times, expected,
                "{} by ({away}, {along}) at {}",
                body.name, square.name
            );
        }
    }
}

#[test]
fn a_cast_gives_the_middle_of_all_that_touches() {
    let mut game = Game::of([]);
    for (square, block) in each_with(squares(12.0), Drawing::block(16.0, 16.0).forms()) {
        for (off_center, middle) in [(0.0, 0.0), (1.0, 1.0), (6.0, 4.0), (12.0, 7.0)] {
            let drop = |(side, along): (Vec2, Vec2)| {
                let start = side * 24.0 + along * off_center;
                Trial::new(&square.collider, start, side * -20.0, &block.collider)
            };
            let trials = Vec::from_iter(corners().map(drop));
            let hits = game.stage(&trials, |it| it.cast(1.0).unwrap());
            for (hit, (side, along)) in hits.iter().zip(corners()) {
                let is_right = hit.point.abs_diff_eq(side * 8.0 + along * middle, 1e-3);
                assert!(
                    is_right,
                    "{} {off_center} off {}: {hit:?}",
                    square.name, block.name
                );
            }
        }
    }
}
