//! Rays in a tile map, beside the grid walk that a game would write for itself.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::Cave;

use super::game::{Answers, Game, Queries, Side};
use crate::scenes::caves::tile_map;

/// 10,000 rays get a level of 1,000 × 1,000.
const CELLS_PER_RAY: usize = 100;
const LONGEST_SIGHT: f32 = 12.0 * Cave::CELL;
/// In radians a frame, so that no frame repeats the last.
const TURN: f32 = 0.05;

#[derive(Component)]
struct Ray {
    origin: Vec2,
    direction: Vec2,
    length: f32,
}

/// Each ray goes on until it meets rock.
pub fn across_halls(game: &mut Game) {
    cast_in_cave(game, Cave::HALLS, |_| f32::MAX);
}

pub fn lines_of_sight(game: &mut Game) {
    cast_in_cave(game, Cave::TUNNELS, |rng| LONGEST_SIGHT * (1.0 - rng.f32()));
}

/// Turning rays from all over the air of a cave. The twin has the same collider and pass, but does
/// not ask the plugin.
fn cast_in_cave(game: &mut Game, scale: f32, length: fn(&mut fastrand::Rng) -> f32) {
    let side = (CELLS_PER_RAY * game.count).isqrt().min(4096) as u32;
    let cave = Cave::new(side, scale, game.rng.u64(..));
    game.spawn((Collider::tiles(tile_map(&cave)), StaticCollider));
    for _ in 0..game.count {
        let ray = Ray {
            origin: cave.open_point(1.0, &mut game.rng),
            direction: Vec2::from_angle(TAU * game.rng.f32()),
            length: length(&mut game.rng),
        };
        game.world().spawn(ray);
    }
    let walk_all = move |rays: Query<&Ray>, mut answers: ResMut<Answers>| {
        answers.rays.clear();
        answers.rays.extend(rays.iter().map(|ray| walk(&cave, ray)));
    };
    match game.side {
        Side::Variant => game.app.add_systems(Queries, cast_all),
        Side::Twin => game.app.add_systems(Queries, walk_all),
    };
    game.app.add_systems(Update, turn);
}

fn turn(rays: Query<&mut Ray>) {
    for mut ray in rays {
        ray.direction = Vec2::from_angle(TURN).rotate(ray.direction).normalize();
    }
}

fn cast_all(space: SpatialQuery, rays: Query<&Ray>, mut answers: ResMut<Answers>) {
    let cast = |ray: &Ray| {
        let hit = space.cast_ray(ray.origin, ray.direction, ray.length, default());
        hit.map(|hit| hit.distance)
    };
    answers.rays.clear();
    answers.rays.extend(rays.iter().map(cast));
}

/// The voxel traversal of Amanatides and Woo, over a byte for each cell. The ray starts in the air,
/// and the rim of rock keeps it in the grid. The sums are in `f64`, since in `f32` they drift.
fn walk(cave: &Cave, ray: &Ray) -> Option<f32> {
    let (rock, row) = (cave.rows(), cave.side() as isize);
    let origin = (ray.origin / Cave::CELL).as_dvec2();
    let cell = origin.as_ivec2();
    // How far along the ray the next grid line is, how far apart the lines are, and what crossing
    // one adds to the index.
    let axis = |within: f64, direction: f32, stride: isize| {
        let apart = f64::from(Cave::CELL) / f64::from(direction.abs());
        match direction < 0.0 {
            true => (within * apart, apart, -stride),
            false => ((1.0 - within) * apart, apart, stride),
        }
    };
    let within = origin - cell.as_dvec2();
    let (mut next_x, apart_x, step_x) = axis(within.x, ray.direction.x, 1);
    let (mut next_y, apart_y, step_y) = axis(within.y, ray.direction.y, row);
    let mut index = cell.y as isize * row + cell.x as isize;
    let length = f64::from(ray.length);
    // An `if` on the axis would be compiled to selects, which are slower here than branches.
    loop {
        while next_x < next_y {
            index += step_x;
            if next_x > length || rock[index as usize] {
                return (next_x <= length).then_some(next_x as f32);
            }
            next_x += apart_x;
        }
        index += step_y;
        if next_y > length || rock[index as usize] {
            return (next_y <= length).then_some(next_y as f32);
        }
        next_y += apart_y;
    }
}
