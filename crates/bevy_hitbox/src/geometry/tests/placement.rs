//! The vector placement gives the bits of its plain twins, on every instruction set.

use bevy::math::{Affine2, Quat, Vec3};
use bevy::transform::components::Transform;
use fastrand::Rng;
use hitbox_broadphase::{Aabb, InstructionSet};

use super::extremes::extreme_transformed_body;
use super::oracle::{Body, KINDS, point_within};
use super::prepare;
use crate::geometry::simd::packed::PackedShape;
use crate::geometry::simd::placement::{BATCH, Placement};
use crate::geometry::world_shape::WorldShape;
use crate::pose::Pose;
use crate::shape::{ColliderShape, collider::Collider, composite::Shared};
use crate::space::to_aabb;

fn any_body(rng: &mut Rng) -> (Collider, Transform) {
    if rng.u8(..4) == 0 {
        return extreme_transformed_body(rng);
    }
    let (kind, position) = (rng.usize(..KINDS), point_within(rng, 1000.0));
    let body = Body::random(rng, kind, position);
    let tilt = Quat::from_rotation_x([0.0, 0.0, 0.0, 0.4][rng.usize(..4)]);
    let transform = body.transform();
    (
        body.collider,
        transform.with_rotation(tilt * transform.rotation),
    )
}

#[test]
fn placing_in_vectors_equals_placing_one_by_one() {
    let (rng, mut placement, mut compared) = (&mut Rng::with_seed(1), Placement::default(), 0);
    for set in InstructionSet::available().flat_map(|set| [set; 150]) {
        let bodies: Vec<_> = (0..rng.usize(1..=BATCH)).map(|_| any_body(rng)).collect();
        let transforms: Vec<_> = bodies.iter().map(|body| body.1).collect();
        let turned = Transform::from_rotation(Quat::from_rotation_z(rng.f32()));
        let parent = rng.bool().then(|| {
            Pose::from(
                turned
                    .with_scale(Vec3::splat(2.5))
                    .with_translation(Vec3::ONE),
            )
            .0
        });
        for (number, (collider, _)) in bodies.iter().enumerate() {
            placement.set_shape(number, collider.shape(), collider.offset());
            placement.set_parent(number, parent.unwrap_or(Affine2::NAN).to_cols_array());
        }
        let (mut shapes, mut boxes) = (
            vec![PackedShape::NONE; bodies.len()],
            vec![Aabb::default(); bodies.len()],
        );
        let placed = placement.place(
            set.level(),
            (&transforms, parent.is_some()),
            (&mut shapes, &mut boxes),
            |_| {},
        );

        for (number, (collider, transform)) in bodies.iter().enumerate() {
            let own = Pose::from(transform).0;
            let pose = parent.map_or(own, |parent| parent * own);
            let plain = WorldShape::new(
                collider.shape(),
                collider.offset(),
                &pose,
                Shared::validated,
            );
            let prepared = prepare(collider);
            let bounds = if collider.shape().outline().is_some() && prepared.error().is_none() {
                (placement.add_outline(number, &mut shapes[number], (7, &prepared))).map(to_aabb)
            } else {
                (placed.done >> number & 1 == 1).then_some(boxes[number])
            };
            let context = format!("{set} {collider:?} {transform:?} {parent:?}");
            match (bounds, plain) {
                (Some(bounds), Ok((shape, expected))) => {
                    let packed =
                        PackedShape::new(&shape, pose.transform_point2(collider.offset()), 7);
                    assert_eq!(
                        (shapes[number], bounds),
                        (packed, to_aabb(expected)),
                        "{context}"
                    );
                    compared += 1;
                }
                (None, Ok((WorldShape::Segment(_), _)) | Err(_)) => {}
                (None, Ok((WorldShape::Oval { .. }, _))) => {
                    assert!(
                        !matches!(collider.shape(), ColliderShape::Ellipse { .. }),
                        "{context}"
                    );
                }
                (None, Ok(_)) | (Some(_), Err(_)) => panic!("only one placed {context}"),
            }
        }
    }
    assert!(compared > 2000, "{compared}");
}
