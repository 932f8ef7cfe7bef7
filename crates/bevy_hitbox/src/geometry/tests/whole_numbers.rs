//! At whole numbers, overlaps are exact: the oracle here works in integers.

use bevy::math::{IVec2, Quat, Vec2, Vec3};
use bevy::transform::components::Transform;
use fastrand::Rng;

use crate::Collider;

/// Coordinates are doubled, since half of a whole width need not be whole.
type Doubled = [i128; 2];

/// A collider, and the same shape as all that lies within `radius` of the hull of `corners`.
#[derive(Debug)]
struct Exact {
    collider: Collider,
    corners: Vec<IVec2>,
    radius: i32,
}

fn random_shape(rng: &mut Rng, size: i32) -> Exact {
    let [a, b, c] = [(); 3].map(|()| IVec2::new(rng.i32(-size..=size), rng.i32(-size..=size)));
    let IVec2 { x, y } = a.abs();
    let (collider, corners, radius) = match rng.u8(..6) {
        0 => (Collider::point(), vec![IVec2::ZERO], 0),
        1 => (Collider::circle(x as f32), vec![IVec2::ZERO], 2 * x),
        2 => (
            Collider::rectangle(x as f32, y as f32),
            vec![a, -a, a * IVec2::new(1, -1), a * IVec2::new(-1, 1)],
            0,
        ),
        3 => (
            Collider::capsule(x as f32, y as f32),
            vec![IVec2::Y * y, IVec2::NEG_Y * y],
            2 * x,
        ),
        4 if let Ok(triangle) =
            Collider::convex_polygon([a, b, c].map(|corner| corner.as_vec2())) =>
        {
            (triangle, vec![2 * a, 2 * b, 2 * c], 0)
        }
        _ => (
            Collider::segment(a.as_vec2(), b.as_vec2()),
            vec![2 * a, 2 * b],
            0,
        ),
    };
    Exact {
        collider,
        corners,
        radius,
    }
}

/// The sign of the gap between `point` and all that lies within `radius` of the hull of `cloud`.
fn gap_sign(point: Doubled, cloud: &[Doubled], radius: i128) -> i128 {
    let minus = |a: Doubled, b: Doubled| [a[0] - b[0], a[1] - b[1]];
    let dot = |a: Doubled, b: Doubled| a[0] * b[0] + a[1] * b[1];
    let cross = |a: Doubled, b: Doubled| a[0] * b[1] - a[1] * b[0];
    let spokes: Vec<_> = cloud.iter().map(|&corner| minus(corner, point)).collect();

    // A point is strictly inside a hull if every line through it has corners on both sides.
    let mut lines = spokes.iter().filter(|&&spoke| spoke != [0, 0]).peekable();
    let straddles = |&line: &Doubled| {
        [1, -1]
            .iter()
            .all(|side| spokes.iter().any(|&spoke| side * cross(line, spoke) > 0))
    };
    if lines.peek().is_some() && lines.all(straddles) {
        return -1;
    }
    let chords = spokes
        .iter()
        .flat_map(|&a| spokes.iter().map(move |&b| (a, minus(b, a))));
    let signs = chords.map(|(start, chord)| {
        if (1..dot(chord, chord)).contains(&-dot(start, chord)) {
            cross(start, chord).pow(2) - radius.pow(2) * dot(chord, chord)
        } else {
            dot(start, start) - radius.pow(2)
        }
    });
    signs.map(i128::signum).min().unwrap()
}

/// Checks one pair with `a` at `shift` from `b`, and returns the sign of their gap.
fn check(a: &Exact, shift: IVec2, b: &Exact, place: IVec2) -> i128 {
    let doubled = |point: IVec2| point.to_array().map(i128::from);
    let cloud: Vec<_> = (b.corners.iter())
        .flat_map(|b| a.corners.iter().map(move |a| doubled(b - a)))
        .collect();
    let sign = gap_sign(doubled(2 * shift), &cloud, (a.radius + b.radius).into());
    let (a_place, b_place) = ((place + shift).as_vec2(), place.as_vec2());
    assert_eq!(
        a.collider.overlaps(a_place, &b.collider, b_place),
        sign < 0,
        "{a:?} {a_place} {b:?} {b_place}"
    );

    // Turning and mirroring the whole scene changes nothing.
    let turned = |place: Vec2| Transform {
        translation: Vec3::new(-place.y, -place.x, 0.0),
        rotation: Quat::from_rotation_z(core::f32::consts::FRAC_PI_2),
        scale: Vec3::new(-1.0, 1.0, 1.0),
    };
    assert_eq!(
        b.collider
            .overlaps(turned(b_place), &a.collider, turned(a_place)),
        sign < 0,
        "{a:?} {a_place} {b:?} {b_place}"
    );
    sign
}

#[test]
fn small_shapes_overlap_exactly_up_to_four_million_from_the_origin() {
    let rng = &mut Rng::with_seed(10);
    let mut counts = [0; 3];
    for _ in 0..60_000 {
        let [a, b] = [(); 2].map(|()| random_shape(rng, 5));
        let reach = [0, 1000, 4_000_000][rng.usize(..3)];
        let [shift, place] =
            [6, reach].map(|reach| IVec2::new(rng.i32(-reach..=reach), rng.i32(-reach..=reach)));
        counts[(check(&a, shift, &b, place) + 1) as usize] += 1;
    }
    assert!(counts.iter().all(|&count| count > 2000), "{counts:?}");
}

#[test]
fn large_shapes_overlap_exactly_on_both_sides_of_their_border() {
    let rng = &mut Rng::with_seed(11);
    let mut borders = 0;
    for _ in 0..3000 {
        let [a, b] = [(); 2].map(|()| random_shape(rng, 4000));
        let (row, place) = (
            rng.i32(-2000..2000),
            IVec2::new(rng.i32(0..1_000_000), -1_000_000),
        );
        let overlaps_at = |x| check(&a, IVec2::new(x, row), &b, place) < 0;
        let (mut inside, mut outside) = (0, 20_000);
        if overlaps_at(inside) {
            while outside - inside > 1 {
                let middle = i32::midpoint(inside, outside);
                if overlaps_at(middle) {
                    inside = middle
                } else {
                    outside = middle
                }
            }
            borders += 1;
        }
    }
    assert!(borders > 500, "{borders}");
}
