//! No argument causes a panic, or a NaN in a result.

use crate::queries::*;

const ODD: [f32; 11] = [
    f32::NAN,
    FAR,
    -FAR,
    0.0,
    -0.0,
    1e-45,
    -1e-40,
    -1.0,
    1e11,
    1e38,
    -3e38,
];

/// The names of the queries that find a collider at the origin.
fn finders(question: &Question) -> Vec<&'static str> {
    let mut level = Level::new();
    level.spawn(Vec2::ZERO, Collider::circle(2.0));
    let answers = level.pass_and_ask(|space| question.answers(space, ALL));
    let mut names: Vec<_> = answers.into_iter().map(|(name, _)| name).collect();
    names.sort_unstable();
    names.dedup();
    names
}

#[test]
fn a_bad_argument_gives_no_result() {
    let with = |change: &dyn Fn(&mut Question)| {
        let mut question = Question::default();
        change(&mut question);
        finders(&question)
    };
    let all_but = |left_out: &[&str]| {
        let mut names = with(&|_| {});
        names.retain(|name| !left_out.contains(name));
        assert_eq!(names.len() + left_out.len(), 8);
        names
    };
    let casts = ["cast_ray", "ray_hits", "cast_shape"];
    let by_shape = ["overlapping", "contacts", "cast_shape"];
    for bad in [f32::NAN, FAR, -1e38] {
        assert_eq!(
            with(&|question| question.point.y = bad),
            ["cast_shape", "contacts", "overlapping"]
        );
        assert_eq!(
            with(&|question| question.pose.translation.x = bad),
            all_but(&by_shape)
        );
        assert_eq!(
            with(&|question| question.shape = Collider::circle(bad)),
            all_but(&by_shape)
        );
    }
    for bad in [Vec2::ZERO, Vec2::NAN, vec2(FAR, 1.0)] {
        assert_eq!(with(&|question| question.direction = bad), all_but(&casts));
    }
    for bad in [f32::NAN, -1.0] {
        assert_eq!(
            with(&|question| question.range = bad),
            ["at_point", "contacts", "overlapping"]
        );
    }
    assert_eq!(with(&|question| question.range = 0.0), all_but(&casts));
    assert_eq!(with(&|question| question.k = 0), all_but(&["k_nearest"]));
}

#[test]
fn a_direction_may_have_any_length() {
    let mut level = Level::new();
    level.spawn(vec2(10.0, 0.0), Collider::circle(2.0));
    for length in [1e-45, 1e-30, 7.0, 3e38] {
        let hit =
            level.pass_and_ask(|space| space.cast_ray(Vec2::ZERO, vec2(length, 0.0), FAR, ALL));
        assert_eq!(hit.map(|hit| hit.distance), Some(8.0));
    }
}

#[test]
fn odd_values_in_any_arguments_give_sound_results() {
    let (rng, mut level) = (&mut Rng::with_seed(10), Level::new());
    level.scatter(rng, 40, 8.0);
    let mut answers = 0;
    level.ask(|space| {
        for _ in 0..3000 {
            let mut question = Question::random(rng, 8.0);
            let mut offset = question.shape.offset();
            for _ in 0..rng.u8(1..4) {
                let Question {
                    pose,
                    point,
                    direction,
                    range,
                    ..
                } = &mut question;
                let (mut size, mut turn) = (1.0, pose.rotation.z);
                let fields = [
                    &mut point.x,
                    &mut point.y,
                    &mut direction.x,
                    &mut direction.y,
                    range,
                    &mut offset.x,
                    &mut pose.translation.y,
                    &mut pose.scale.x,
                    &mut pose.scale.y,
                    &mut size,
                    &mut turn,
                ];
                *rng.choice(fields).unwrap() = rng.choice(ODD).unwrap();
                pose.rotation.z = turn;
                if size != 1.0 {
                    question.shape = rng
                        .choice([Collider::capsule, Collider::ellipse, Collider::rectangle])
                        .unwrap()(size, 1.0);
                }
            }
            question.shape.set_offset(offset);
            question.k = rng.choice([0, 1, 5, usize::MAX]).unwrap();
            question.put(space, ALL, |name, (_, length, point, normal)| {
                let is_sound =
                    (0.0..FAR).contains(&length) && point.is_finite() && normal.is_normalized();
                assert!(
                    is_sound,
                    "{name} gave {length} {point} {normal} for {question:?}"
                );
                answers += 1;
            });
        }
    });
    assert!(answers > 10_000, "{answers}");
}
