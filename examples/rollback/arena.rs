//! A closed room, with a lift and a stack of crates that shots break.

use bevy::prelude::*;
use bevy_ggrs::RollbackFrameCount;
use bevy_hitbox::prelude::*;

use crate::LEVEL;

const CELLS: UVec2 = uvec2(16, 10);
pub const CRATES: [UVec2; 4] = [uvec2(7, 1), uvec2(8, 1), uvec2(7, 2), uvec2(8, 2)];
const FRAMES_TO_RESTOCK: i32 = 90;
const FRAMES_A_LIFT_TRIP: i32 = 80;

#[derive(Component)]
pub struct Terrain;

#[derive(Component)]
pub struct Lift;

/// How far the lift moves in this frame.
pub fn lift_motion(frame: RollbackFrameCount) -> Vec2 {
    let is_rising = frame.0 / FRAMES_A_LIFT_TRIP % 2 == 0;
    vec2(0.25, 0.5) * if is_rising { 1.0 } else { -1.0 }
}

pub fn spawn(mut commands: Commands) {
    let mut map = HitTileMap::new(CELLS, Vec2::splat(16.0));
    for cell in (0..CELLS.y).flat_map(|y| (0..CELLS.x).map(move |x| uvec2(x, y))) {
        if cell.min_element() == 0 || (CELLS - cell).min_element() == 1 {
            map.set(cell, HitTile::Solid);
        }
    }
    let layers = HitLayers::new(LEVEL, 0);
    commands.spawn((Terrain, Collider::tiles(map), StaticCollider, layers));
    commands.spawn((
        Lift,
        Collider::rectangle(48.0, 4.0),
        OneWayCollider::default(),
        layers,
        Transform::from_xyz(48.0, 12.0, 0.0),
    ));
}

/// Moves the lift, and now and then puts back the crates.
pub fn change(
    frame: Res<RollbackFrameCount>,
    mut lift: Single<&mut Transform, With<Lift>>,
    mut terrain: Single<&mut Collider, With<Terrain>>,
) {
    lift.translation += lift_motion(*frame).extend(0.0);
    if frame.0 % FRAMES_TO_RESTOCK == 0
        && let Some(map) = terrain.tiles_mut()
    {
        for cell in CRATES {
            map.set(cell, HitTile::Solid);
        }
    }
}
