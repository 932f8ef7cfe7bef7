//! What only a window has: the picture, the keyboard and the panel.

mod comparison;
mod history;
mod hud;
mod inspector;
mod keyboard;
mod level_note;
mod meters;
mod panel;
mod screenshot;
mod tiles;
mod view;

use std::{env, mem, panic};

use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::{log::LogPlugin, prelude::*, render::RenderPlugin};
use bevy_egui::{EguiPlugin, EguiPrimaryContextPass, egui, input::EguiWantsInput};
use bevy_hitbox::prelude::*;
use hitbox_scenes::grouped;

use crate::compare::{Comparison, Method};
use crate::scenes::{Player, STAGE, SceneSettings};
use crate::{flags::Flags, simulation, swarm_sprite};

/// The panel takes this much of the window's right side.
const PANEL_WIDTH: f32 = 320.0;

/// The app with its window, or why there can be none.
pub fn app(flags: &Flags) -> Result<App, String> {
    let needs_x11 = cfg!(all(unix, not(target_os = "macos")));
    if needs_x11 && env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        return Err("there is no display (DISPLAY is not set)".into());
    }
    let mut app =
        catch_panic(engine).map_err(|cause| format!("no window can be opened ({cause})"))?;
    simulation::add_to(&mut app, flags);
    screenshot::add_to(&mut app, flags);
    app.add_plugins((CollisionDebugPlugin, EguiPlugin::default()))
        .add_plugins((
            history::plugin,
            inspector::plugin,
            keyboard::plugin,
            swarm_sprite::plugin,
            tiles::plugin,
            view::plugin,
        ))
        .add_systems(
            EguiPrimaryContextPass,
            (hud::show, panel::show, comparison::show).chain(),
        )
        .add_systems(Last, (log_changes, log_verdict));
    Ok(app)
}

fn engine() -> App {
    let window = Window {
        title: "bevy_hitbox".into(),
        resolution: (STAGE + Vec2::X * PANEL_WIDTH).as_uvec2().into(),
        resize_constraints: WindowResizeConstraints {
            min_width: 2.0 * PANEL_WIDTH,
            min_height: 360.0,
            ..default()
        },
        ..default()
    };
    let plugins = DefaultPlugins
        .set(simulation::task_pools())
        .set(WindowPlugin {
            primary_window: Some(window),
            ..default()
        })
        // Otherwise the first frames are blank, and so is an early screenshot.
        .set(RenderPlugin {
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .disable::<LogPlugin>()
        // It would swallow Ctrl+C in the headless run that follows a failure here.
        .disable::<TerminalCtrlCHandlerPlugin>();
    let mut app = App::new();
    app.add_plugins(plugins);
    app
}

/// Bevy reports a dead display, a missing library or a missing GPU only by panicking.
fn catch_panic(build: fn() -> App) -> Result<App, String> {
    let printing_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let result = panic::catch_unwind(build);
    panic::set_hook(printing_hook);
    result.map_err(|payload| match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => payload
            .downcast_ref::<&str>()
            .unwrap_or(&"no cause given")
            .to_string(),
    })
}

/// With `RUST_LOG=danmaku=debug`, tells what the keys and the panel did. `.ci/window-test` reads it.
fn log_changes(
    settings: Res<SceneSettings>,
    collision: Res<CollisionSettings>,
    player: Option<Single<&Transform, With<Player>>>,
    panel: Res<EguiWantsInput>,
    mut was_typing: Local<bool>,
    mut last_settings: Local<String>,
    mut last_position: Local<Option<Vec2>>,
) {
    if !mem::replace(&mut *was_typing, panel.wants_keyboard_input()) && *was_typing {
        debug!("the panel has the keyboard");
    }
    let (actors, method) = (settings.actors, Method::of(&collision));
    let settings = format!("{actors} actors, {method}, {}", settings.storage);
    if *last_settings != settings {
        debug!("settings: {settings}");
        *last_settings = settings;
    }
    if let Some(position) = player.map(|player| player.translation.xy())
        && last_position.replace(position) != Some(position)
    {
        debug!("player at {:.0} {:.0}", position.x, position.y);
    }
}

fn log_verdict(comparison: If<Res<Comparison>>) {
    if comparison.is_changed()
        && let Some(verdict) = comparison.verdict()
    {
        debug!("compared. {verdict}");
    }
}

fn egui_color(color: Color) -> egui::Color32 {
    let [red, green, blue, alpha] = color.to_srgba().to_u8_array();
    egui::Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}
