//! The moving platforms.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::plan::{self, CELL};
use super::{InLevel, layer, z};
use crate::art::Art;
use crate::scenes::{Field, move_to};

const SIZE: Vec2 = Vec2::new(3.0 * CELL, 12.0);
const TRIP_TICKS: u32 = 190;
const STOP_TICKS: u32 = 50;

#[derive(Component)]
pub struct Lift {
    pub stops: [Vec2; 2],
    /// How far it has just moved, which is how far it carries its riders.
    pub motion: Vec2,
    ticks: u32,
}

pub fn spawn(mut commands: Commands, field: Res<Field>) {
    // At each stop, its top is level with the floor beside it.
    let stops = [b'A', b'B'].map(|mark| plan::place(mark) + Vec2::Y * (CELL - SIZE.y) / 2.0);
    for corner in plan::corners(field.0) {
        let stops = stops.map(|stop| corner + stop);
        commands.spawn((
            Lift {
                stops,
                motion: Vec2::ZERO,
                ticks: 0,
            },
            Name::new("lift"),
            Collider::from(Rectangle::from_size(SIZE)),
            HitLayers::new(layer::SOLID, layer::NOTHING),
            Art::Lift.sprite(Vec2::splat(SIZE.x)),
            Transform::from_translation(stops[0].extend(z::TERRAIN)),
            InLevel,
        ));
    }
}

/// Waits, travels, waits and returns.
pub fn travel(mut lifts: Query<(&mut Lift, &mut Transform)>) {
    const LEG_TICKS: u32 = STOP_TICKS + TRIP_TICKS;
    for (mut lift, mut transform) in &mut lifts {
        lift.ticks = (lift.ticks + 1) % (2 * LEG_TICKS);
        let (leg, ticks) = ((lift.ticks / LEG_TICKS) as usize, lift.ticks % LEG_TICKS);
        let share = ticks.saturating_sub(STOP_TICKS) as f32 / TRIP_TICKS as f32;
        let eased = EaseFunction::SmoothStep.sample_clamped(share);
        let position = lift.stops[leg].lerp(lift.stops[1 - leg], eased);
        lift.motion = position - transform.translation.xy();
        move_to(&mut transform, position);
    }
}
