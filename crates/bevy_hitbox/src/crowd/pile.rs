//! Moves the agents that pushes cannot part: those on one spot, and those in a pile too deep to list.

use bevy::math::Vec2;

use super::agent::midpoint;
use super::grid::Grids;
use super::kernels::{Body, Intent};

/// The share of its radius by which an agent leaves the spot of another.
const NUDGE: f32 = 1.0 / 64.0;

/// An agent in a pile looks 1, 2, 4 or more cells away: one of so many distances.
const LOOKS: u32 = 6;

/// Where an agent in a pile goes: one radius in a direction of its own, or in the opposite one if
/// that leads toward a fuller cell. So a pile runs downhill, at the cost of two looks for each agent.
#[cold]
pub(super) fn escape(grids: &Grids, slot: usize, body: Body, intent: Intent) -> Vec2 {
    let ((grid, _), position, radius) = (grids.around(slot), Vec2::from_slice(&body), body[2]);
    let center = midpoint(position, Vec2::from_slice(&intent));
    let here = grids.count_at(grid, center);
    let seeds = [(slot - grid.slots.start) as u32, here];
    let hash = seeds.into_iter().fold(0, mix);
    // The slope of a wide pile shows only from afar, so each looks a distance of its own.
    let (way, cells) = (direction(hash), 1 << ((hash >> 16) % LOOKS));
    let is_downhill = grids.count_at(grid, center + way * grid.cell_width() * cells as f32) < here;
    position + way * if is_downhill { radius } else { -radius }
}

/// A small move off the spot that an agent shares with some of its `neighbors`. Each pair parts in
/// opposite directions, so one of the two can leave even a corner.
#[cold]
pub(super) fn nudge(bodies: &[Body], slot: usize, neighbors: impl Iterator<Item = usize>) -> Vec2 {
    let position = |slot: usize| Vec2::from_slice(&bodies[slot]);
    let ways = neighbors
        .filter(|&other| other != slot && position(other).distance_squared(position(slot)) == 0.0)
        .map(|other| {
            direction(mix(0, slot.abs_diff(other) as u32)) * if slot < other { -1.0 } else { 1.0 }
        });
    ways.sum::<Vec2>().normalize_or_zero() * (bodies[slot][2] * NUDGE)
}

fn mix(hash: u32, value: u32) -> u32 {
    let hash = (hash ^ value).wrapping_mul(0x9e37_79b9);
    let hash = (hash ^ hash >> 15).wrapping_mul(0x85eb_ca6b);
    hash ^ hash >> 13
}

/// A unit vector. The parabola rounds the square, so that directions are about equally likely.
fn direction(hash: u32) -> Vec2 {
    let along = f32::from(hash as i16) / 32768.0;
    let side = if hash >> 31 == 0 { 1.0 } else { -1.0 };
    Vec2::new(along, side * (1.0 - along * along)).normalize()
}
