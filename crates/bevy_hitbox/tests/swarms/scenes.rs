//! Seeded shapes, poses and colliders.

use crate::swarms::*;

/// How many kinds of shape there are.
pub const KINDS: usize = 12;

/// A shape that is about 4 to 30 across, and may have an offset.
pub fn shape(rng: &mut Rng, kind: usize) -> Collider {
    let Vec2 { x, y } = any_spot(rng, 4.0) + 6.0;
    let corners = [vec2(-x, -y), vec2(x, -1.0), vec2(0.0, y)];
    let collider = match kind % KINDS {
        0 => Collider::point(),
        1 => Collider::circle(x),
        2 => Collider::rectangle(2.0 * x, y),
        3 => Collider::capsule(x / 3.0, 2.0 * y),
        4 => Collider::ellipse(x, y),
        5 => Collider::segment(corners[0], corners[1]),
        6 => Collider::polyline(1.5, corners),
        7 => Collider::convex_polygon(corners).unwrap(),
        8 => Collider::sector(x + y, x / 3.0),
        9 => Collider::polygon([corners[0], Vec2::ZERO, corners[1], corners[2]]).unwrap(),
        10 => Collider::compound(corners.map(|corner| (corner.into(), any_shape(rng)))),
        _ => tiles(rng, uvec2(3, 2), vec2(x, y)),
    };
    let offsets = [Vec2::ZERO, any_spot(rng, 10.0)];
    collider.with_offset(offsets[rng.usize(..2)])
}

/// A map of which about a third is solid, one-way or a slope.
pub fn tiles(rng: &mut Rng, cells: UVec2, cell_size: Vec2) -> Collider {
    let mut map = HitTileMap::new(cells, cell_size);
    let corners = [vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5)];
    let slope = Collider::convex_polygon(corners.map(|corner| corner * cell_size)).unwrap();
    let tiles = [
        HitTile::Solid,
        HitTile::OneWay,
        map.add_shape(slope).unwrap(),
    ];
    for part in 0..cells.element_product() {
        let tile = tiles.get(rng.usize(..9)).copied().unwrap_or_default();
        map.set(map.cell_of_part(part).unwrap(), tile);
    }
    map.set(UVec2::ZERO, HitTile::Solid);
    Collider::tiles(map)
}

/// A third are upright and on whole numbers, where shapes often just touch.
pub fn pose(rng: &mut Rng, reach: f32) -> Transform {
    let spot = any_spot(rng, reach).extend(0.0);
    match rng.u8(..3) {
        0 => Transform::from_translation(spot.round()),
        _ => Transform::from_translation(spot).with_rotation(any_rotation(rng)),
    }
}

/// The pose of a member that has the very matrix of an unscaled `transform`.
pub fn isometry(transform: &Transform) -> Isometry2d {
    let [_, _, z, w] = transform.rotation.to_array();
    let (cos, sin) = (z * z * -2.0 + 1.0, w * z * 2.0);
    Isometry2d::new(transform.translation.xy(), Rot2 { cos, sin })
}

pub fn swarm_at<'a>(shape: Collider, poses: impl IntoIterator<Item = &'a Transform>) -> HitSwarm {
    let mut swarm = HitSwarm::new(shape);
    for pose in poses.into_iter().map(isometry) {
        swarm.push(pose.translation, pose.rotation);
    }
    swarm
}

/// Colliders of every shape on the layers 1 and 4: moving, static, scaled, children, swept, long
/// and far away.
pub fn spawn_colliders(game: &mut Game, rng: &mut Rng, count: usize, reach: f32) -> Vec<Entity> {
    let parent = game.add(at(3.0, -2.0).with_rotation(any_rotation(rng)));
    let spawn = |number: usize| {
        let layers = HitLayers::new([1, 4][rng.usize(..2)], [0, 2][rng.usize(..2)]);
        let (mut collider, mut pose) = (shape(rng, number), pose(rng, reach));
        match rng.u8(..30) {
            0 => collider = Collider::capsule(1.0, reach),
            1 => collider = tiles(rng, uvec2(40, 9), vec2(4.0, 8.0)),
            2 => pose.translation *= 1e4,
            3..7 => pose.scale = any_spot(rng, 2.0).extend(1.0),
            _ => {}
        }
        let mut entity = game.spawn((collider, pose, layers));
        match rng.u8(..10) {
            0 | 1 => entity.insert(StaticCollider),
            2 => entity.insert(ChildOf(parent)),
            3 => entity.insert(Swept::default()),
            4 => entity.insert(Swept::turning()),
            5 => entity.insert(OneWayCollider::default()),
            _ => &mut entity,
        };
        entity.id()
    };
    (0..count).map(spawn).collect()
}

/// Moves and turns about half of them a little.
pub fn stir(game: &mut Game, rng: &mut Rng, colliders: &[Entity]) {
    for &collider in colliders {
        if rng.bool() {
            let mut transform = game.transform(collider);
            transform.translation += any_spot(rng, 20.0).extend(0.0);
            transform.rotate(Quat::from_xyzw(0.0, 0.0, 0.28, 0.96));
        }
    }
}
