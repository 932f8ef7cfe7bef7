//! Huge, tiny and non-finite values cause no panic, no endless loop and no NaN in an answer.

use bevy::math::{DVec2, Quat, Vec2, Vec3};
use bevy::transform::components::Transform;
use fastrand::Rng;

use super::oracle::direction;
use super::{cast_ray, cast_shape};
use crate::geometry::bounds::swept_bounds;
use crate::geometry::cast::sweep::sweep;
use crate::geometry::composite::contact::contact;
use crate::geometry::world_shape::WorldShape;
use crate::shape::composite::Shared;
use crate::shape::error::InvalidShape;
use crate::{Collider, ColliderShape, Pose, ShapeError};

fn extreme(rng: &mut Rng) -> f32 {
    const VALID: [f32; 9] = [0.0, -0.0, 1e-45, 1e-38, 1e-20, 1e-7, 3.0, 1e7, 4e11];
    const WILD: [f32; 6] = [-1.0, -1e-45, 1e20, 3e38, f32::INFINITY, f32::NAN];
    match rng.u8(..20) {
        0 => rng.choice(WILD).unwrap(),
        1..10 => rng.choice(VALID).unwrap(),
        _ => 1.0,
    }
}

fn extreme_vector(rng: &mut Rng) -> Vec2 {
    Vec2::new(extreme(rng), extreme(rng)) * direction(rng).signum()
}

pub(super) fn extreme_body(rng: &mut Rng) -> (Collider, Pose) {
    let (collider, transform) = extreme_transformed_body(rng);
    (collider, transform.into())
}

pub(super) fn extreme_transformed_body(rng: &mut Rng) -> (Collider, Transform) {
    let [a, b] = [(); 2].map(|()| extreme(rng));
    let points: Vec<_> = (0..rng.u8(..5)).map(|_| extreme_vector(rng)).collect();
    let collider = match rng.u8(..8) {
        0 => Collider::point(),
        1 => Collider::circle(a),
        2 => Collider::rectangle(a, b),
        3 => Collider::capsule(a, b),
        4 => Collider::ellipse(a, b),
        5 => Collider::segment(extreme_vector(rng), extreme_vector(rng)),
        6 => Collider::new(ColliderShape::ConvexPolygon { points }),
        _ => Collider::polyline(a, points),
    };
    let transform = Transform {
        translation: extreme_vector(rng).extend(0.0),
        rotation: Quat::from_rotation_z(extreme(rng)),
        scale: extreme_vector(rng).extend(1.0),
    };
    (collider.with_offset(extreme_vector(rng)), transform)
}

#[test]
fn valid_shapes_give_finite_answers_at_every_magnitude() {
    let rng = &mut Rng::with_seed(12);
    let mut answers = 0;
    for _ in 0..60_000 {
        let bodies = [(); 2].map(|()| extreme_body(rng));
        let [Some(a), Some(b)] = bodies
            .each_ref()
            .map(|(collider, pose)| collider.world_shape(*pose))
        else {
            continue;
        };
        let (way, motion) = (
            direction(rng).as_dvec2().normalize(),
            b.center() - a.center(),
        );
        let found = [
            contact(&a, &b).map(|found| (found.depth, found.point, found.normal)),
            cast_ray(a.center(), way, f32::INFINITY, &b)
                .map(|hit| (hit.distance, hit.point, hit.normal)),
            cast_shape(&a, way, f32::INFINITY, &b).map(|hit| (hit.distance, hit.point, hit.normal)),
            sweep(&a, -motion, &b, Vec2::ZERO)
                .map(|impact| (impact.time, impact.point, impact.normal)),
            Some((b.distance_to(a.center()), Vec2::ZERO, Vec2::X)),
        ];
        for (length, point, normal) in found.into_iter().flatten() {
            let is_sound = (0.0..f32::INFINITY).contains(&length)
                && point.is_finite()
                && normal.is_normalized();
            assert!(is_sound, "{found:?}\n{a:?}\n{b:?}\n{way}");
            answers += 1;
        }
        let spine = a.spine(motion).map(|spine| spine.start);
        for rect in spine.into_iter().chain([swept_bounds(a.bounds(), motion)]) {
            assert!(
                rect.min.is_finite() && rect.max.is_finite() && rect.min.cmple(rect.max).all(),
                "{a:?}"
            );
        }
    }
    assert!(answers > 30_000, "{answers}");
}

#[test]
fn answers_scale_with_the_scene() {
    let shapes = [
        Collider::ellipse(3.0, 1.0),
        Collider::capsule(1.0, 2.0),
        Collider::rectangle(3.0, 2.0),
    ];
    let depth_at = |scale: f32, a: &Collider, b: &Collider| {
        let pose = Transform::from_scale(Vec3::splat(scale));
        let beside = pose
            .with_translation(Vec3::new(1.0, 0.5, 0.0) * scale)
            .with_rotation(Quat::from_rotation_z(1.0));
        a.contact(pose, b, beside).unwrap().depth / scale
    };
    for (a, b) in shapes
        .iter()
        .flat_map(|a| shapes.iter().map(move |b| (a, b)))
    {
        for scale in [1e-30, 1e-6, 1e11] {
            assert!(
                (depth_at(scale, a, b) - depth_at(1.0, a, b)).abs() < 1e-5,
                "{scale} {a:?} {b:?}"
            );
        }
    }
}

#[test]
fn near_circles_on_one_spot_have_a_depth() {
    let [wide, tall] = [
        Collider::ellipse(5.00001, 5.0),
        Collider::ellipse(5.0, 5.00001),
    ];
    let found = wide.contact(Vec2::ZERO, &tall, Vec2::ZERO).unwrap();
    assert!((found.depth - 10.0).abs() < 1e-4, "{found:?}");
}

#[test]
fn a_ray_from_far_away_finds_a_small_shape() {
    let needle = Collider::ellipse(1.0, 0.1);
    let needle = needle.world_shape(Vec2::ZERO.into()).unwrap();
    let hit_at =
        |y| cast_ray(Vec2::new(-1e6, y), DVec2::X, f32::INFINITY, &needle).map(|hit| hit.point);
    assert!(
        hit_at(0.06)
            .unwrap()
            .abs_diff_eq(Vec2::new(-0.8, 0.06), 1e-4)
    );
    assert_eq!(hit_at(0.1001), None);
}

#[test]
fn each_error_is_named() {
    let error = |collider: Collider, place: Vec2| {
        WorldShape::new(
            collider.shape(),
            collider.offset(),
            &Pose::from(place).0,
            Shared::validated,
        )
        .err()
    };
    let flat = Collider::new(ColliderShape::ConvexPolygon {
        points: vec![Vec2::ZERO, Vec2::X],
    });
    let cases = [
        (
            Collider::point().with_offset(Vec2::INFINITY),
            InvalidShape::NonFiniteOffset,
        ),
        (
            Collider::rectangle(1.0, f32::NAN),
            InvalidShape::NonFiniteSize,
        ),
        (
            Collider::segment(Vec2::NAN, Vec2::X),
            InvalidShape::NonFiniteSize,
        ),
        (Collider::capsule(-1.0, 1.0), InvalidShape::NegativeSize),
        (Collider::circle(2e12), InvalidShape::TooFar),
        (Collider::polyline(1.0, []), InvalidShape::EmptyPolyline),
        (flat, InvalidShape::Polygon(ShapeError::NoArea)),
    ];
    for (collider, expected) in cases {
        assert_eq!(error(collider, Vec2::ZERO), Some(expected));
    }
    assert_eq!(
        error(Collider::point(), Vec2::NAN),
        Some(InvalidShape::NonFinitePose)
    );
    assert_eq!(
        error(Collider::point(), Vec2::splat(1e30)),
        Some(InvalidShape::TooFar)
    );
}
