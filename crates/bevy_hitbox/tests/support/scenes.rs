//! Seeded parts for scenes, and an oracle for them. Nothing here uses the platform's trigonometry.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use super::{Pair, in_order};

/// A spot that is at most `reach` from the origin on each axis.
pub fn any_spot(rng: &mut Rng, reach: f32) -> Vec2 {
    let mut coordinate = || (rng.u32(..=1 << 16) as f32 / 32_768.0 - 1.0) * reach;
    Vec2::new(coordinate(), coordinate())
}

/// A turn about z, from a rational point on the unit circle.
pub fn any_rotation(rng: &mut Rng) -> Quat {
    let slope = any_spot(rng, 1.0).x;
    let norm = 1.0 + slope * slope;
    Quat::from_xyzw(0.0, 0.0, 2.0 * slope / norm, (1.0 - slope * slope) / norm)
}

/// A shape of any kind, about 4 to 30 across.
pub fn any_shape(rng: &mut Rng) -> Collider {
    let Vec2 { x, y } = any_spot(rng, 4.0) + 6.0;
    let corners = [Vec2::new(-x, -y), Vec2::new(x, -1.0), Vec2::new(0.0, y)];
    match rng.u8(..8) {
        0 => Collider::point(),
        1 => Collider::circle(x),
        2 => Collider::rectangle(2.0 * x, 2.0 * y),
        3 => Collider::capsule(x / 2.0, 2.0 * y),
        4 => Collider::ellipse(x, y),
        5 => Collider::segment(corners[0], corners[1]),
        6 => Collider::polyline(1.5, corners),
        _ => Collider::convex_polygon(corners).unwrap(),
    }
}

/// The default settings, and then other ways to search for pairs. All must find the same.
pub fn each_search() -> impl Iterator<Item = CollisionSettings> {
    use {BroadPhase::*, QuadtreeLevel::*};
    let searches = [
        (Quadtree, Auto, None),
        (Quadtree, Fixed(0), None),
        (Quadtree, Fixed(3), None),
        (Quadtree, Fixed(7), None),
        (Quadtree, Fixed(QuadtreeLevel::MAX), None),
        (Grid, Auto, None),
        (Grid, Auto, Some(16.0)),
        (BruteForce, Auto, None),
    ];
    searches.into_iter().map(|search| {
        println!("with {search:?}");
        let mut settings = CollisionSettings::default();
        (
            settings.broad_phase,
            settings.level,
            settings.grid_cell_size,
        ) = search;
        settings
    })
}

/// The hits among colliders that have no parent and no owner, found with no broad phase.
pub fn overlaps_one_by_one(world: &mut World) -> Vec<Pair> {
    type Parts<'a> = (Entity, &'a Collider, &'a Transform, Option<&'a HitLayers>);
    let mut query = world.query::<(Parts, Has<StaticCollider>)>();
    let all: Vec<_> = query.iter(world).collect();
    let mut pairs = Vec::new();
    for &((a, a_shape, a_pose, a_layers), a_is_static) in &all {
        for &((b, b_shape, b_pose, b_layers), b_is_static) in &all {
            let [a_layers, b_layers] =
                [a_layers, b_layers].map(|it| it.copied().unwrap_or_default());
            let may_hit = a != b && a_layers.detects & b_layers.member_of != 0;
            if may_hit && !(a_is_static && b_is_static) && a_shape.overlaps(a_pose, b_shape, b_pose)
            {
                pairs.push((a, b));
            }
        }
    }
    in_order(pairs)
}
