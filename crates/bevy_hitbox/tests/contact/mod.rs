//! One rule of contact: a collider is the set of its points, for hits, rays, casts, sweeps and moves
//! alike, however that set is written.

mod tools;

mod any_form;
mod bouncing;
mod containment;
mod empty;
mod floors;
mod lone_colliders;
mod one_way;
mod over_time;
mod parts;
mod pushing_clear;
mod regular_polygons;
mod ricochets;
mod riding;
mod tight_fits;
mod touching;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use crate::levels::harness::*;
use crate::levels::models;
use crate::oracle::{between, direction, point_within};
use crate::support::{Game, InsertIf, at};
use models::maps::tiles;
use tools::drawing::{Drawing, Form};
use tools::tally::Tally;
use tools::trial::Trial;

const CELL: Vec2 = Vec2::splat(16.0);
const SIDES: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];

fn placed(position: Vec2) -> Transform {
    at(position.x, position.y)
}

/// The turn that takes +x to `side`.
fn facing(side: Vec2) -> Transform {
    turned(Vec2::ZERO, side.to_angle())
}

/// Each of the first with each of the second.
fn each_with<A: Clone, B>(
    first: impl IntoIterator<Item = A>,
    second: impl IntoIterator<Item = B> + Clone,
) -> impl Iterator<Item = (A, B)> {
    let with_each = move |a: A| second.clone().into_iter().map(move |b| (a.clone(), b));
    first.into_iter().flat_map(with_each)
}
