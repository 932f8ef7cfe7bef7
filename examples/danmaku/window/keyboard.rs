//! Turns keys into [`Controls`], and shares the keyboard with the panel.

use bevy::input::{InputSystems, keyboard::KeyCode::*};
use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiPreUpdateSet, egui};

use crate::controls::{Autopilot, Controls};
use crate::{compare, scenes::Scene, simulation::Playback};

/// The game's keys that are of no use in a number.
const LETTERS: [KeyCode; 8] = [KeyW, KeyA, KeyS, KeyD, KeyZ, KeyX, KeyR, KeyP];
/// Those that also edit one.
const EDITING_KEYS: [KeyCode; 5] = [ArrowLeft, ArrowRight, ArrowUp, ArrowDown, Space];

/// Whether a number is being typed. Meanwhile the game gets no keys.
#[derive(Resource, Default, PartialEq)]
struct IsTyping(bool);

pub fn plugin(app: &mut App) {
    let read_keys = (steer, restart_or_pause.run_if(not(compare::is_running)));
    app.init_resource::<IsTyping>().add_systems(
        PreUpdate,
        (share, read_keys.run_if(resource_equals(IsTyping(false))))
            .chain()
            .after(InputSystems)
            .before(EguiPreUpdateSet::BeginPass),
    );
}

/// What each key does.
pub fn keys(scene: Scene) -> impl Iterator<Item = &'static str> {
    let own: &[_] = match scene {
        Scene::Danmaku => &[
            "Arrows or WASD: move",
            "Z: shoot",
            "Shift: focus and pierce",
            "X: bomb",
        ],
        Scene::Actors => &[
            "Arrows or WASD: walk",
            "Z: swing the sword, and villagers answer",
        ],
        Scene::Battle => &[
            "Z: join Blue",
            "X: join Red",
            "Arrows or WASD: move",
            "Shift: swing",
        ],
        Scene::Cavern => &[
            "Arrows or WASD: run",
            "Z: jump",
            "Down: drop",
            "X: swing and dig",
        ],
    };
    own.iter().copied().chain(["R: restart", "P: pause"])
}

fn share(
    mut context: Single<&mut EguiContext>,
    keys: Res<ButtonInput<KeyCode>>,
    mut is_typing: ResMut<IsTyping>,
) {
    take_focus_back(context.get_mut(), &keys);
    is_typing.0 = context.get_mut().text_edit_focused();
}

/// Tab gives a widget the focus. The next of the game's keys ends that, before the widget sees it.
fn take_focus_back(context: &egui::Context, keys: &ButtonInput<KeyCode>) {
    let is_shortcut = keys.any_pressed([ControlLeft, ControlRight, SuperLeft, SuperRight]);
    let is_for_game = keys.any_just_pressed(LETTERS) && !is_shortcut
        || keys.any_just_pressed(EDITING_KEYS) && !context.text_edit_focused();
    if is_for_game {
        context.memory_mut(|memory| memory.stop_text_input());
    }
}

fn steer(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>, mut controls: ResMut<Controls>) {
    // On a slow frame, a key may have come down and gone up again.
    let held = |choices: [KeyCode; 2]| keys.any_pressed(choices) || keys.any_just_pressed(choices);
    let axis = |less, more| f32::from(held(more)) - f32::from(held(less));
    let x = axis([ArrowLeft, KeyA], [ArrowRight, KeyD]);
    let y = axis([ArrowDown, KeyS], [ArrowUp, KeyW]);

    controls.movement = Vec2::new(x, y).normalize_or(controls.movement);
    controls.slow |= held([ShiftLeft, ShiftRight]);
    controls.primary |= held([KeyZ, Space]);
    controls.secondary |= keys.just_pressed(KeyX);
    if keys
        .get_just_pressed()
        .any(|key| ![KeyP, Tab].contains(key))
    {
        commands.remove_resource::<Autopilot>();
    }
}

fn restart_or_pause(
    keys: Res<ButtonInput<KeyCode>>,
    scene: Res<State<Scene>>,
    mut next_scene: ResMut<NextState<Scene>>,
    mut playback: ResMut<Playback>,
) {
    if keys.just_pressed(KeyR) {
        next_scene.set(**scene);
    }
    playback.paused ^= keys.just_pressed(KeyP);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a button, or with `is_number` a number's field, keeps the focus after these keys.
    fn keeps_focus(is_number: bool, pressed: &[KeyCode]) -> bool {
        let context = egui::Context::default();
        for _ in 0..2 {
            let output = context.run_ui(default(), |ui| match is_number {
                true => ui.add(egui::DragValue::new(&mut 5)).request_focus(),
                false => ui.button("").request_focus(),
            });
            output.drop_without_applying_deltas();
        }
        assert_eq!(context.text_edit_focused(), is_number);
        let mut keys = ButtonInput::default();
        pressed.iter().for_each(|&key| keys.press(key));
        take_focus_back(&context, &keys);
        context.egui_wants_keyboard_input()
    }

    #[test]
    fn a_key_of_the_game_takes_the_focus_back_unless_it_edits_a_number() {
        for (keys, by_button, by_number) in [
            (&[KeyZ][..], false, false),
            (&[ArrowLeft], false, true),
            (&[Space], false, true),
            (&[ControlLeft, KeyA], true, true),
            (&[Tab], true, true),
            (&[Digit3], true, true),
        ] {
            let kept = [false, true].map(|is_number| keeps_focus(is_number, keys));
            assert_eq!(kept, [by_button, by_number], "{keys:?}");
        }
    }
}
