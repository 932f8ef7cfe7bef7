//! Random rings against winding numbers that are counted edge by edge.

use bevy::math::DVec2;
use fastrand::Rng;

use super::*;

const SIZE: i32 = 4;

fn edges_of(ring: &[Vec2]) -> Vec<[Vec2; 2]> {
    let edge = |index| [ring[index], ring[(index + 1) % ring.len()]];
    (0..ring.len()).map(edge).collect()
}

fn side([a, b]: [Vec2; 2], point: DVec2) -> f64 {
    (b - a).as_dvec2().perp_dot(point - a.as_dvec2())
}

fn winding(edges: &[[Vec2; 2]], point: DVec2) -> i32 {
    let is_below = |end: Vec2| f64::from(end.y) <= point.y;
    let count = |&edge: &[Vec2; 2]| match (edge.map(is_below), side(edge, point) > 0.0) {
        ([true, false], true) => 1,
        ([false, true], false) => -1,
        _ => 0,
    };
    edges.iter().map(count).sum()
}

fn any_cross(edges: &[[Vec2; 2]]) -> bool {
    let parts = |a, [p, q]: [Vec2; 2]| side(a, p.as_dvec2()) * side(a, q.as_dvec2()) < 0.0;
    let crosses_any = |&a: &[Vec2; 2]| edges.iter().any(|&b| parts(a, b) && parts(b, a));
    edges.iter().any(crosses_any)
}

/// Points on both sides of every stretch between two points of the lattice.
fn samples(edges: &[[Vec2; 2]]) -> Vec<DVec2> {
    let beside = |&[a, b]: &[Vec2; 2]| {
        let (a, step) = (a.as_dvec2(), (b - a).as_dvec2());
        let along = [0.1234, 0.4123, 0.6345, 0.8765].map(|t| a + step * t);
        along.map(|point| [1e-6, -1e-6].map(|gap| point + step.perp() * gap))
    };
    let proper = edges.iter().filter(|[a, b]| a != b);
    proper.flat_map(beside).flatten().collect()
}

/// The winding number that the border must have at each sample, if the rings are sound.
fn expected(rings: &[Vec<[Vec2; 2]>], samples: &[DVec2]) -> Option<Vec<i32>> {
    let is_area = |windings: &[i32]| {
        windings.contains(&1) && windings.iter().all(|winding| matches!(winding, 0 | 1))
    };
    let mut total = vec![0; samples.len()];
    for (index, ring) in rings.iter().enumerate() {
        let sign = area(ring).signum() as i32;
        let own: Vec<_> = samples.iter().map(|&at| sign * winding(ring, at)).collect();
        is_area(&own).then_some(())?;
        for (total, own) in total.iter_mut().zip(own) {
            *total += if index == 0 { own } else { -own };
        }
    }
    is_area(&total).then_some(total)
}

fn random_rings(rng: &mut Rng) -> Vec<Vec<Vec2>> {
    let mut rings = Vec::from_iter(rng.bool().then(|| rectangle(0, 0, SIZE, SIZE)));
    let count = rng.usize(1..=3);
    for _ in 0..count {
        let len = rng.usize(3..=[8, 4, 3][count - 1]);
        let point = |_| (rng.i32(0..=SIZE), rng.i32(0..=SIZE));
        rings.push(ring(&(0..len).map(point).collect::<Vec<_>>()));
    }
    rings
}

#[test]
fn rings_on_a_small_lattice_agree_with_their_winding_numbers() {
    let mut rng = Rng::with_seed(2);
    let mut accepted = 0;
    for _ in 0..20_000 {
        let rings = random_rings(&mut rng);
        let given: Vec<_> = rings.iter().map(|ring| edges_of(ring)).collect();
        let samples = samples(&given.concat());
        let expected = expected(&given, &samples);
        let Ok(edges) = boundary(&rings) else {
            assert!(
                expected.is_none() || any_cross(&given.concat()),
                "{rings:?}"
            );
            continue;
        };
        accepted += 1;
        let found = samples.iter().map(|&at| winding(&edges, at)).collect();
        assert_eq!(Some(found), expected, "{rings:?}");
        for &[a, b] in &edges {
            for pair in self::samples(&[[a, b]]).chunks(2) {
                let sides = [winding(&edges, pair[0]), winding(&edges, pair[1])];
                assert_eq!(sides, [1, 0], "{rings:?}");
            }
            let goes_on = |&[c, d]: &[Vec2; 2]| c == b && side([a, b], d.as_dvec2()) == 0.0;
            assert!(a != b && !edges.iter().any(goes_on), "{rings:?}");
        }
    }
    assert!(accepted > 2000, "{accepted}");
}

#[test]
fn whatever_the_numbers_a_border_is_closed() {
    let mut rng = Rng::with_seed(3);
    let mut accepted = 0;
    for round in 0..6000 {
        let mut number = || match round % 3 {
            0 => f32::from_bits(1f32.to_bits() + rng.u32(0..12)),
            1 => [0.0, 1e-45, 1e-20, 1.0, 1e20, f32::MAX][rng.usize(..6)] * rng.i8(-1..=1) as f32,
            _ => rng.i8(0..8) as f32 * 0.1,
        };
        let len = if round % 50 == 0 { 300 } else { 3 + round % 7 };
        let points = (0..len).map(|_| Vec2::new(number(), number())).collect();
        let Ok(edges) = boundary(&[points]) else {
            continue;
        };
        accepted += 1;
        let [starts, ends] = [0, 1].map(|end| {
            let bits = |edge: &[Vec2; 2]| edge[end].to_array().map(f32::to_bits);
            let mut points: Vec<_> = edges.iter().map(bits).collect();
            points.sort_unstable();
            points
        });
        assert_eq!(starts, ends);
    }
    assert!(accepted > 500, "{accepted}");
}

#[test]
fn turning_and_rounding_sound_rings_leaves_their_border_as_long() {
    let length = |edges: &[[Vec2; 2]]| edges.iter().map(|[a, b]| a.distance(*b)).sum::<f32>();
    let mut rng = Rng::with_seed(4);
    for _ in 0..20_000 {
        let mut rings = random_rings(&mut rng);
        let given: Vec<_> = rings.iter().flat_map(|ring| edges_of(ring)).collect();
        let (Ok(upright), false) = (boundary(&rings), any_cross(&given)) else {
            continue;
        };
        let turn = DVec2::from_angle(rng.f64() * 7.0);
        let offset = DVec2::new(rng.f64(), -rng.f64()) * [0.0, 10.0, 1000.0][rng.usize(..3)];
        for point in rings.iter_mut().flatten() {
            *point = (turn.rotate(point.as_dvec2()) + offset).as_vec2();
        }
        let change = boundary(&rings).map(|turned| length(&turned) - length(&upright));
        assert!(change.is_ok_and(|c| c.abs() < 0.01), "{rings:?} {change:?}");
    }
}
