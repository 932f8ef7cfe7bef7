//! The vector filter never contradicts its plain twins, on any instruction set.

use bevy::math::Vec2;
use fastrand::Rng;
use fearless_simd::dispatch;
use hitbox_broadphase::InstructionSet;

use super::extremes::extreme_body;
use super::oracle::{Body, KINDS, direction, point_within};
use super::{bisect, prepare};
use crate::geometry::cast::sweep::sweep;
use crate::geometry::composite::overlap::overlaps;
use crate::geometry::simd::filter::{Approximation, filter};
use crate::geometry::simd::lanes::LANES;
use crate::geometry::simd::packed::PackedShape;
use crate::geometry::world_shape::WorldShape;
use crate::shape::composite::Shared;

fn approximation(shape: &WorldShape) -> Approximation {
    let mut approximation = Approximation::fetch(&PackedShape::new(shape, shape.center(), 0));
    approximation.complete(|_| match *shape {
        WorldShape::Outline { outline, .. } => Shared::Outline(outline),
        _ => panic!("only an outline has a handle"),
    });
    approximation
}

/// Checks the verdict in one lane, and returns whether there is one.
fn is_decided_rightly(rng: &mut Rng, a: &WorldShape, motion: Vec2, b: &WorldShape) -> bool {
    let lane = rng.usize(..LANES);
    let mut sides = [[Approximation::NONE; LANES]; 2];
    [sides[0][lane], sides[1][lane]] = [a, b].map(|shape| approximation(shape));
    let is_hit = if motion == Vec2::ZERO {
        overlaps(a, b)
    } else {
        sides[0][lane].sweep(motion, 0.0);
        sweep(a, motion, b, Vec2::ZERO).is_some()
    };
    InstructionSet::available().fold(true, |is_decided, set| {
        let verdicts = dispatch!(set.level(), simd => filter(simd, &sides[0], &sides[1]));
        let [right, wrong] = match is_hit {
            true => [verdicts.hits, verdicts.misses],
            false => [verdicts.misses, verdicts.hits],
        };
        assert_eq!(
            (right & !(1 << lane), wrong),
            (0, 0),
            "{set} {motion}\n{a:?}\n{b:?}"
        );
        is_decided && right != 0
    })
}

#[test]
fn the_filter_decides_most_pairs_and_is_right_up_to_the_border() {
    let (rng, mut decided) = (&mut Rng::with_seed(1), [0; KINDS]);
    const ROUNDS: usize = 150;
    for case in 0..ROUNDS * KINDS * KINDS {
        let reach = [0.0, 100.0, 1e5][rng.usize(..3)];
        let place = point_within(rng, reach);
        let [a, b] = [case % KINDS, case / KINDS % KINDS].map(|kind| {
            let position = place + point_within(rng, 4.0);
            Body::random(rng, kind, position)
        });
        let prepared = [&a, &b].map(|body| prepare(&body.collider));
        let (way, b_shape) = (direction(rng) * 40.0, b.prepared_shape(&prepared[1]));
        let moved = |share: f32| a.moved(way * share);
        let [inside, outside] = bisect(|share| overlaps(&moved(share).world_shape(), &b_shape));
        for share in [
            0.0,
            inside - 1e-5,
            inside,
            outside,
            outside + 1e-5,
            outside + 0.02,
        ] {
            let (a, motion) = (
                moved(share),
                direction(rng) * [0.0, 0.0, 1.0][rng.usize(..3)],
            );
            let is_decided =
                is_decided_rightly(rng, &a.prepared_shape(&prepared[0]), motion, &b_shape);
            decided[case % KINDS] += usize::from(is_decided && share == 0.0);
        }
    }
    // Only polylines and distorted shapes are always left in doubt.
    let often = decided.iter().filter(|&&count| count > ROUNDS * KINDS / 5);
    assert_eq!(often.count(), KINDS - 1, "{decided:?}");
}

#[test]
fn the_filter_is_right_at_every_magnitude() {
    let (rng, mut decided) = (&mut Rng::with_seed(2), 0);
    for _ in 0..60_000 {
        let bodies = [(); 2].map(|()| extreme_body(rng));
        if let [Some(a), Some(b)] = bodies
            .each_ref()
            .map(|(shape, pose)| shape.world_shape(*pose))
        {
            let motion = (a.center() - b.center()) * [0.0, 1e-3, 2.0][rng.usize(..3)];
            decided += usize::from(is_decided_rightly(rng, &a, motion, &b));
        }
    }
    assert!(decided > 2000, "{decided}");
}
