//! Every query, and every test of colliders that needs no `App`.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use super::FIELD;
use super::record::Record;
use super::rooms::any_space;
use super::shapes::{any_pose, every_shape};
use crate::support::{Pair, any_spot};

pub fn ask_the_space(space: &SpatialQuery, rng: &mut Rng, record: &mut Record) {
    let (shape, pose) = (every_shape(rng), any_pose(rng, FIELD));
    let (spot, way) = (any_spot(rng, FIELD), any_spot(rng, 1.0));
    let filter = [
        SpatialFilter::default(),
        SpatialFilter::layers(rng.u32(1..8)),
    ][usize::from(rng.bool())]
    .in_space(any_space(rng));

    record.add("at_point", space.at_point(spot, filter));
    for entity in space.overlapping(&shape, pose, filter) {
        record.add("overlapping", [entity]);
        record.add("parts", space.parts(entity, &shape, pose));
    }
    record.add("contacts", space.contacts(&shape, pose, filter));
    record.add("cast_ray", space.cast_ray(spot, way, f32::INFINITY, filter));
    record.add("ray_hits", space.ray_hits(spot, way, 90.0, filter));
    record.add(
        "cast_shape",
        space.cast_shape(&shape, pose, way, 90.0, filter),
    );
    for to in [DistanceTo::Surface, DistanceTo::Center] {
        record.add("nearest", space.nearest(spot, 50.0, to, filter));
        record.add("k_nearest", space.k_nearest(spot, 4, 50.0, to, filter));
    }
}

pub fn ask_about_a_hit(space: &SpatialQuery, (entity, other): Pair, record: &mut Record) {
    record.add("contact", space.contact(entity, other));
    record.add("hit_parts", space.hit_parts(entity, other));
}

pub fn ask_lone_colliders(rng: &mut Rng, record: &mut Record) {
    let [(a, a_pose), (b, b_pose)] = [(); 2].map(|()| (every_shape(rng), any_pose(rng, 9.0)));
    let spot = any_spot(rng, 30.0);
    let ray = a.cast_ray(a_pose, spot, a_pose.translation.xy() - spot, 99.0);
    let ray = ray.map(|hit| ((hit.distance, hit.point), (hit.normal, hit.part)));
    record.add("Collider::cast_ray", ray);
    record.add("Collider::closest_point", a.closest_point(a_pose, spot));
    record.add("Collider::bounds", a.bounds(a_pose));
    record.add("Collider::overlaps", [a.overlaps(a_pose, &b, b_pose)]);
    record.add("Collider::contact", a.contact(a_pose, &b, b_pose));
}
