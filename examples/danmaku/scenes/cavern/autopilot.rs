//! Tours the first chamber with the player's own controls, until a key is pressed.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::plan::{self, CELL};
use super::{body::Body, hero, hero::Hero, layer, lift::Lift};
use crate::{controls::Controls, scenes::Field, simulation::TICKS_PER_SECOND};

/// After this long on one leg, it has fallen off the route, and goes back to the start.
const PATIENCE: u32 = 15 * TICKS_PER_SECOND;

#[derive(Clone, Copy)]
enum Leg {
    /// Goes to the column of this cell, and then up or down to the cell.
    To(u32, u32),
    /// Waits for the lift, and rides it to its far stop.
    Ride,
}

/// It passes every gem.
const ROUTE: [Leg; 11] = [
    Leg::To(3, 2),
    Leg::To(29, 2),
    Leg::To(29, 17),
    Leg::To(29, 14),
    Leg::To(24, 14),
    Leg::Ride,
    Leg::To(6, 17),
    Leg::To(8, 9),
    Leg::To(17, 11),
    Leg::To(11, 5),
    Leg::To(12, 5),
];

#[derive(Resource, Default)]
pub struct Progress {
    leg: usize,
    ticks: u32,
}

pub fn explore(
    field: Res<Field>,
    space: SpatialQuery,
    mut progress: ResMut<Progress>,
    mut controls: ResMut<Controls>,
    hero: Single<(&Body, &Transform), With<Hero>>,
    lifts: Query<(&Lift, &Transform)>,
) {
    let (body, position) = (hero.0, hero.1.translation.xy());
    let (way, has_arrived) = match ROUTE[progress.leg] {
        Leg::To(x, y) => {
            let way = plan::home(field.0) + plan::center(UVec2::new(x, y)) - position;
            (way, way.length() < CELL / 4.0 && body.floor.is_some())
        }
        Leg::Ride => (lifts.iter())
            .map(|(lift, transform)| (lift, transform.translation.xy()))
            .find(|(_, center)| (*center - position).abs().max_element() < 2.3 * CELL)
            .map_or((Vec2::ZERO, false), |(lift, center)| {
                let way = Vec2::X * (center.x - position.x);
                (way, center.distance(lift.stops[1]) < 1.0)
            }),
    };
    progress.ticks += 1;
    if has_arrived {
        *progress = Progress {
            leg: (progress.leg + 1) % ROUTE.len(),
            ticks: 0,
        };
    } else if progress.ticks > PATIENCE {
        *progress = Progress::default();
    }

    let is_in_column = way.x.abs() < 2.0 * hero::SPEED;
    let (climbs, descends) = (way.y > CELL / 2.0, way.y < -CELL / 2.0);
    let is_blocked = body.wall.is_some() || is_in_column && descends && body.floor.is_some();
    let slimes = SpatialFilter::layers(layer::SLIME);
    let foe = space.nearest(position, hero::SWORD_REACH, DistanceTo::Surface, slimes);
    *controls = Controls {
        movement: match (is_in_column, descends) {
            (false, _) => Vec2::X * way.x.signum(),
            (true, true) => Vec2::NEG_Y,
            (true, false) => Vec2::ZERO,
        },
        primary: is_in_column && climbs && body.floor.is_some() || body.velocity.y > 0.0,
        secondary: foe.is_some() || is_blocked && progress.ticks.is_multiple_of(12),
        slow: false,
    };
}
