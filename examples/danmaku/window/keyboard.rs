//! Turns keys into [`Controls`].

use bevy::{input::InputSystems, prelude::*};
use bevy_egui::input::egui_wants_any_keyboard_input;

use crate::controls::{Autopilot, Controls};
use crate::{compare, scenes::Scene, simulation::Playback};

pub fn plugin(app: &mut App) {
    let read_keys = (steer, restart_or_pause.run_if(not(compare::is_running)));
    // While the panel has the keyboard, the game gets none of it.
    app.add_systems(
        PreUpdate,
        read_keys
            .after(InputSystems)
            .run_if(not(egui_wants_any_keyboard_input)),
    );
}

fn steer(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>, mut controls: ResMut<Controls>) {
    use KeyCode::*;
    // On a slow frame, a key may have come down and gone up again.
    let held = |choices: [KeyCode; 2]| keys.any_pressed(choices) || keys.any_just_pressed(choices);
    let axis = |less, more| f32::from(held(more)) - f32::from(held(less));
    let x = axis([ArrowLeft, KeyA], [ArrowRight, KeyD]);
    let y = axis([ArrowDown, KeyS], [ArrowUp, KeyW]);

    controls.movement = Vec2::new(x, y).normalize_or(controls.movement);
    controls.slow |= held([ShiftLeft, ShiftRight]);
    controls.primary |= held([KeyZ, Space]);
    controls.secondary |= keys.just_pressed(KeyX);
    if keys.get_just_pressed().any(|&key| key != KeyP) {
        commands.remove_resource::<Autopilot>();
    }
}

fn restart_or_pause(
    keys: Res<ButtonInput<KeyCode>>,
    scene: Res<State<Scene>>,
    mut next_scene: ResMut<NextState<Scene>>,
    mut playback: ResMut<Playback>,
) {
    if keys.just_pressed(KeyCode::KeyR) {
        next_scene.set(**scene);
    }
    playback.paused ^= keys.just_pressed(KeyCode::KeyP);
}
