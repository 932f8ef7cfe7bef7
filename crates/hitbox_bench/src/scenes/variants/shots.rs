//! Small shapes in a tile map, beside the look at the cells that a game would write for itself.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::Cave;

use super::game::{Answers, Game, Queries, Side};
use crate::scenes::caves::{tile_map, tunnels};

pub const RADIUS: f32 = 2.0;
/// In a frame. The fastest goes half a cell, so a look at where it ends misses no rock.
const SPEEDS: [f32; 2] = [2.0, 8.0];
/// 30,000 shots get a level of about 350 × 350.
const CELLS_PER_SHOT: usize = 4;

/// How far a shot moves in a frame.
#[derive(Component)]
pub struct Velocity(pub Vec2);

/// Until a shot first bounces, both twins fly it alike.
#[derive(Component)]
struct FirstLeg {
    velocity: Vec2,
    frames: f32,
    is_over: bool,
}

/// Shots that bounce in the tunnels of a cave. The answer for each is the frame of its first bounce.
pub fn bouncing(game: &mut Game) {
    let cave = spawn_cave(game);
    for _ in 0..game.count {
        let (position, velocity) = any_shot(&cave, game);
        let first_leg = FirstLeg {
            velocity,
            frames: 0.0,
            is_over: false,
        };
        game.world()
            .spawn((placed(position), Velocity(velocity), first_leg));
    }
    let by_hand = move |shots: Query<(&mut Transform, &mut Velocity)>| {
        for (mut transform, mut velocity) in shots {
            let position = bounce_by_hand(&cave, transform.translation.xy(), &mut velocity.0);
            transform.translation = position.extend(0.0);
        }
    };
    match game.side {
        Side::Variant => game.app.add_systems(Queries, bounce),
        Side::Twin => game.app.add_systems(Queries, by_hand),
    };
    game.app.add_systems(Update, note_first_bounces);
}

/// A frame's way of each shot is cast, and none comes near the rock.
pub fn short_casts(game: &mut Game) {
    let ball = Collider::circle(RADIUS);
    over_empty_cells(game, RADIUS, move |space, start, way| {
        space.cast_shape(&ball, start, way, way.length(), default())
    });
}

/// The same with rays.
pub fn short_rays(game: &mut Game) {
    over_empty_cells(game, 0.0, |space, start, way| {
        space.cast_ray(start, way, way.length(), default())
    });
}

fn over_empty_cells(
    game: &mut Game,
    radius: f32,
    cast: impl Fn(&SpatialQuery, Vec2, Vec2) -> Option<CastHit> + Send + Sync + 'static,
) {
    let cave = spawn_cave(game);
    let covered = |start: Vec2, way: Vec2| Rect::from_corners(start, start + way);
    let mut left = game.count;
    while left > 0 {
        let (start, way) = any_shot(&cave, game);
        if !has_rock(&cave, covered(start, way).inflate(radius + 0.1)) {
            game.world().spawn((placed(start), Velocity(way)));
            left -= 1;
        }
    }
    type Shots<'w, 's> = Query<'w, 's, (&'static Transform, &'static Velocity)>;
    let cast_all = move |space: SpatialQuery, shots: Shots, mut answers: ResMut<Answers>| {
        let hits = (shots.iter()).map(|(start, way)| cast(&space, start.translation.xy(), way.0));
        answers.rays.clear();
        answers.rays.extend(hits.map(|hit| Some(hit?.distance)));
    };
    let look = move |shots: Shots, mut answers: ResMut<Answers>| {
        let boxes = (shots.iter()).map(|(start, way)| covered(start.translation.xy(), way.0));
        answers.rays.clear();
        (answers.rays).extend(boxes.map(|it| has_rock(&cave, it.inflate(radius)).then_some(0.0)));
    };
    match game.side {
        Side::Variant => game.app.add_systems(Queries, cast_all),
        Side::Twin => game.app.add_systems(Queries, look),
    };
}

/// The twin has the same collider and pass, but does not ask the plugin.
fn spawn_cave(game: &mut Game) -> Cave {
    let cave = tunnels(CELLS_PER_SHOT * game.count, &mut game.rng);
    game.spawn((Collider::tiles(tile_map(&cave)), StaticCollider));
    cave
}

/// A position in the air, and a velocity.
fn any_shot(cave: &Cave, game: &mut Game) -> (Vec2, Vec2) {
    let speed = SPEEDS[0].lerp(SPEEDS[1], game.rng.f32());
    let velocity = speed * Vec2::from_angle(TAU * game.rng.f32());
    (cave.open_point(RADIUS + 0.1, &mut game.rng), velocity)
}

fn placed(position: Vec2) -> Transform {
    Transform::from_translation(position.extend(0.0))
}

/// The manual's recipe.
fn bounce(space: SpatialQuery, shots: Query<(&mut Transform, &mut Velocity)>) {
    let (ball, settings) = (Collider::circle(RADIUS), SlideSettings::projectile());
    for (mut transform, mut velocity) in shots {
        let slide = space.move_and_slide(&ball, *transform, velocity.0, &settings, default());
        transform.translation += slide.motion.extend(0.0);
        velocity.0 = slide.bounce(velocity.0);
    }
}

/// Moves the box round the shot along one axis and then the other, and turns back where there is rock.
fn bounce_by_hand(cave: &Cave, mut position: Vec2, velocity: &mut Vec2) -> Vec2 {
    for axis in 0..2 {
        let mut next = position;
        next[axis] += velocity[axis];
        let (min, max) = (next - RADIUS, next + RADIUS);
        if has_rock(cave, Rect { min, max }) {
            velocity[axis] = -velocity[axis];
        } else {
            position = next;
        }
    }
    position
}

/// For a box that is smaller than a cell, so that its corners find every cell under it. The rim of rock
/// keeps it in the grid.
fn has_rock(cave: &Cave, bounds: Rect) -> bool {
    let [low, high] = [bounds.min, bounds.max].map(|corner| (corner / Cave::CELL).as_uvec2());
    let is_rock = |x: u32, y: u32| cave.rows()[(y * cave.side() + x) as usize];
    is_rock(low.x, low.y)
        || is_rock(high.x, low.y)
        || is_rock(low.x, high.y)
        || is_rock(high.x, high.y)
}

fn note_first_bounces(shots: Query<(&Velocity, &mut FirstLeg)>, mut answers: ResMut<Answers>) {
    answers.rays.clear();
    for (velocity, mut leg) in shots {
        leg.is_over |= velocity.0 != leg.velocity;
        leg.frames += f32::from(!leg.is_over);
        answers.rays.push(leg.is_over.then_some(leg.frames));
    }
}
