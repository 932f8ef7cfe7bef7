//! Where each scene puts its actors. Every field is centered on the origin.

use std::f32::consts::TAU;

use bevy::prelude::{Rect, Vec2};
use fastrand::Rng;

use super::{Actor, Motion, Role, SceneKind, Shape, random_point};

/// The width of an actor, in the scenes that give no other.
pub const ACTOR_WIDTH: f32 = 10.0;

const BAND_WIDTH: f32 = 4.0 * ACTOR_WIDTH;
const PATCHES: usize = 16;
/// The size of the field in the danmaku scenes.
pub const SCREEN: Vec2 = Vec2::new(1920.0, 1080.0);
const TILE_WIDTH: f32 = 16.0;
/// It is 16 by 4, and has about the area of danmaku's bullets.
pub(super) const NEEDLE: Shape = Shape::Capsule {
    radius: 2.0,
    length: 12.0,
};
const LASERS: usize = 100;
const LASER_RADIUS: f32 = 4.0;
/// In radians a frame.
const MAX_LASER_SPIN: f32 = 0.02;

/// The size of the field on which `count` actors [`ACTOR_WIDTH`] wide make about as many
/// overlapping pairs.
pub fn bounce_field(count: usize) -> Vec2 {
    Vec2::new(512.0, 384.0) * (count as f32 / 1000.0).sqrt()
}

pub(super) fn actors(kind: SceneKind, count: usize, rng: &mut Rng) -> Vec<Actor> {
    match kind {
        SceneKind::Bounce => bounce(count, rng),
        SceneKind::Mixed => mixed(count, rng),
        SceneKind::Clustered => clustered(count, rng),
        SceneKind::Axes => axes(count, rng),
        SceneKind::Danmaku | SceneKind::Churn => {
            (0..count).map(|index| danmaku_actor(index, rng)).collect()
        }
        SceneKind::Needles => needles(count, rng),
        SceneKind::Tiles => tiles(count, rng),
        SceneKind::Lasers => lasers(count, rng),
        SceneKind::Horde => horde(count, rng),
    }
}

/// A field of this size round the origin.
pub fn centered(size: Vec2) -> Rect {
    Rect::from_center_size(Vec2::ZERO, size)
}

/// An actor that roams `area`: a circle at an even `index`, and a square at an odd one.
pub(super) fn roamer(index: usize, width: f32, area: Rect, rng: &mut Rng) -> Actor {
    let shape = if index.is_multiple_of(2) {
        Shape::Circle { width }
    } else {
        Shape::Square { width }
    };
    Actor::roaming(shape, area, rng)
}

fn bounce(count: usize, rng: &mut Rng) -> Vec<Actor> {
    let field = centered(bounce_field(count));
    (0..count)
        .map(|index| roamer(index, ACTOR_WIDTH, field, rng))
        .collect()
}

fn mixed(count: usize, rng: &mut Rng) -> Vec<Actor> {
    let field = centered(bounce_field(count) * 2.0);
    let mut widths = Vec::with_capacity(count);
    for (one_in, width) in [(1000, 400.0), (100, 100.0), (10, 30.0)] {
        widths.resize(widths.len() + count / one_in, width);
    }
    widths.resize_with(count, || 4.0 + 6.0 * rng.f32());
    rng.shuffle(&mut widths);
    (0..count)
        .map(|index| roamer(index, widths[index], field, rng))
        .collect()
}

/// A patch's actors turn round at its edge, or it would melt away in a few frames.
fn clustered(count: usize, rng: &mut Rng) -> Vec<Actor> {
    let field = centered(bounce_field(count) * 30.0);
    let patch_size = bounce_field(count) / 4.0;
    let centers = centered(field.size() - patch_size);
    let patches: [Rect; PATCHES] =
        std::array::from_fn(|_| Rect::from_center_size(random_point(centers, rng), patch_size));
    (0..count)
        .map(|index| {
            // Two in a row, so that the loners too are circles and squares.
            let is_loner = index % 20 < 2;
            let area = if is_loner {
                field
            } else {
                patches[rng.usize(..PATCHES)]
            };
            roamer(index, ACTOR_WIDTH, area, rng)
        })
        .collect()
}

/// The two bands together have the area of bounce's field, and so its density.
fn axes(count: usize, rng: &mut Rng) -> Vec<Actor> {
    let length = bounce_field(count).element_product() / (2.0 * BAND_WIDTH);
    let bands = [Vec2::new(length, BAND_WIDTH), Vec2::new(BAND_WIDTH, length)].map(centered);
    let mut actors: Vec<Actor> = (0..count)
        .map(|index| roamer(index, ACTOR_WIDTH, bands[index / 2 % 2], rng))
        .collect();
    if let Some(outlier) = actors.last_mut() {
        outlier.position = Vec2::splat(1e9);
        outlier.motion = Motion::still(outlier.position);
    }
    actors
}

/// The index of danmaku's first bullet: a player, 50 enemies and 200 shots come before it.
pub(super) const FIRST_BULLET: usize = 251;

pub(super) fn danmaku_actor(index: usize, rng: &mut Rng) -> Actor {
    let (role, width) = match index {
        0 => (Role::Player, 6.0),
        1..51 => (Role::Enemy, 32.0),
        51..FIRST_BULLET => (Role::Shot, 8.0),
        FIRST_BULLET.. => (Role::Bullet, 8.0),
    };
    Actor {
        role,
        ..roamer(index, width, centered(SCREEN), rng)
    }
}

fn needles(count: usize, rng: &mut Rng) -> Vec<Actor> {
    let mut actors = actors(SceneKind::Danmaku, count, rng);
    for bullet in actors.iter_mut().skip(FIRST_BULLET) {
        *bullet = bullet.facing_ahead();
        bullet.shape = NEEDLE;
    }
    actors
}

fn tiles(count: usize, rng: &mut Rng) -> Vec<Actor> {
    let columns = ((count as f32 * 4.0 / 3.0).sqrt().ceil() as usize).max(1);
    let rows = count.div_ceil(columns);
    let field = centered(Vec2::new(columns as f32, rows as f32) * TILE_WIDTH);
    let tiles = (0..count).map(|index| {
        let cell = Vec2::new((index % columns) as f32, (index / columns) as f32);
        let position = field.min + (cell + 0.5) * TILE_WIDTH;
        Actor {
            role: Role::Tile,
            ..Actor::still(Shape::Square { width: TILE_WIDTH }, position)
        }
    });
    let walkers = (0..count / 100).map(|index| roamer(index, ACTOR_WIDTH, field, rng));
    tiles.chain(walkers).collect()
}

fn lasers(count: usize, rng: &mut Rng) -> Vec<Actor> {
    let field = centered(bounce_field(count));
    let mut actors = bounce(count, rng);
    actors.extend((0..LASERS).map(|_| laser(field, rng)));
    actors
}

/// A turning capsule that roams `field`, and is as long as that is high.
pub fn laser(field: Rect, rng: &mut Rng) -> Actor {
    let shape = Shape::Capsule {
        radius: LASER_RADIUS,
        length: (field.height() - 2.0 * LASER_RADIUS).max(0.0),
    };
    Actor {
        angle: rng.f32() * TAU,
        spin: (rng.f32() * 2.0 - 1.0) * MAX_LASER_SPIN,
        ..Actor::roaming(shape, field, rng)
    }
}

fn horde(count: usize, rng: &mut Rng) -> Vec<Actor> {
    let mut actors = bounce(count, rng);
    for (index, actor) in actors.iter_mut().enumerate() {
        actor.role = [Role::Red, Role::Blue][index / 2 % 2];
    }
    actors
}
