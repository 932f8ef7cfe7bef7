//! Every kind of shape. A draw of a `usize` would differ on 32-bit targets, so there is none.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use crate::support::{any_rotation, any_shape, any_spot};

pub fn any_turn(rng: &mut Rng) -> Rot2 {
    let rotation = any_rotation(rng);
    Rot2::from_sin_cos(rotation.z, rotation.w)
}

/// Half are plain shapes, and most others have many corners or parts.
pub fn every_shape(rng: &mut Rng) -> Collider {
    let Vec2 { x, y } = any_spot(rng, 4.0) + 9.0;
    match rng.u8(..17) {
        0 => Collider::sector(x, y / 4.0 - 1.0),
        1 => RegularPolygon::new(x, rng.u32(3..40)).into(),
        2 => Ring::new(RegularPolygon::new(x + y, 19), RegularPolygon::new(x, 5)).into(),
        3 => {
            let notched = [(-x, -y), (x, -y), (x, y), (1.0, -1.0), (-x, y)];
            Collider::polygon(notched.map(Vec2::from)).unwrap()
        }
        4 => {
            let point = |index: u8| vec2(f32::from(index) - 15.0, any_spot(rng, 3.0).y);
            Collider::polyline(0.5, (0..30).map(point))
        }
        5 | 6 => {
            let part = |_| {
                (
                    Isometry2d::new(any_spot(rng, 8.0), any_turn(rng)),
                    any_shape(rng),
                )
            };
            Collider::compound((0..3).map(part))
        }
        7 => any_map(rng, uvec2(5, 4), vec2(x, y) / 2.0, 60),
        8 if rng.u8(..4) == 0 => Collider::empty(),
        _ => any_shape(rng),
    }
}

/// A centered map in which `percent` of the cells are solid, one-way, sloped or round.
pub fn any_map(rng: &mut Rng, extent: UVec2, cell: Vec2, percent: u8) -> Collider {
    let (mut map, half) = (HitTileMap::new(extent, cell), cell / 2.0);
    let slope = Triangle2d::new(-half, vec2(half.x, -half.y), half);
    let [slope, ball] = [slope.into(), Collider::circle(half.min_element())]
        .map(|shape| map.add_shape(shape).unwrap());
    for index in 0..extent.element_product() {
        let tile = match rng.u8(..8) {
            0 => ball,
            1 => slope,
            2 => HitTile::OneWay,
            _ => HitTile::Solid,
        };
        if rng.u8(..100) < percent {
            map.set(uvec2(index % extent.x, index / extent.x), tile);
        }
    }
    Collider::tiles(map).with_offset(-half * extent.as_vec2())
}

/// Upright or turned, and now and then stretched or mirrored.
pub fn any_pose(rng: &mut Rng, reach: f32) -> Transform {
    Transform {
        translation: any_spot(rng, reach).extend(0.0),
        rotation: [Quat::IDENTITY, any_rotation(rng)][usize::from(rng.bool())],
        scale: [Vec3::ONE, any_spot(rng, 2.0).extend(1.0)][usize::from(rng.u8(..4) == 0)],
    }
}
