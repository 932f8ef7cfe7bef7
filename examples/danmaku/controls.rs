//! What the player asks for, whether through the keyboard or an autopilot.

use bevy::prelude::*;

/// The wishes for the coming tick. Each scene gives the buttons a meaning of its own.
#[derive(Resource, Default)]
pub struct Controls {
    /// A unit vector, or zero.
    pub movement: Vec2,
    /// Shift is held.
    pub slow: bool,
    /// Z or Space is held.
    pub primary: bool,
    /// X was pressed.
    pub secondary: bool,
}

/// Exists until the first key press.
#[derive(Resource, Default)]
pub struct Autopilot;

pub fn plugin(app: &mut App) {
    app.init_resource::<Controls>()
        .init_resource::<Autopilot>()
        .add_systems(FixedLast, release);
}

/// Only a tick clears the controls, so a tap in a frame without one is not lost.
fn release(mut controls: ResMut<Controls>) {
    *controls = Controls::default();
}
