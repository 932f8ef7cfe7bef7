//! What only a window has: the picture, the keyboard and the panel.

mod chart;
mod comparison;
mod history;
mod hud;
mod inspector;
mod keyboard;
mod layout;
mod level_note;
mod meters;
mod overlay;
mod panel;
mod screenshot;
mod selection;
mod tiles;
mod view;
mod widgets;

use std::mem;

use bevy::app::PluginGroupBuilder;
use bevy::{log::LogPlugin, prelude::*, render::RenderPlugin};
use bevy_egui::{EguiPlugin, EguiPrimaryContextPass, egui, input::EguiWantsInput};
use bevy_hitbox::prelude::*;
use bevy_hitbox_sprite::SwarmSpritePlugin;
use hitbox_scenes::grouped;

use crate::compare::{Comparison, Method};
use crate::scenes::{Player, STAGE, SceneSettings};
use crate::{flags::Flags, simulation, timings::milliseconds};
use layout::PANEL_WIDTH;

/// Adds the example to an app that has the [`engine`].
pub fn app(mut app: App, flags: &Flags) -> App {
    simulation::add_to(&mut app, flags);
    screenshot::add_to(&mut app, flags);
    app.add_plugins((
        CollisionDebugPlugin,
        SwarmSpritePlugin,
        EguiPlugin::default(),
    ))
    .add_plugins((
        history::plugin,
        keyboard::plugin,
        layout::plugin,
        selection::plugin,
        tiles::plugin,
        view::plugin,
        widgets::plugin,
    ))
    .add_systems(EguiPrimaryContextPass, (hud::show, panel::show).chain())
    .add_systems(Last, (log_changes, log_verdict));
    app
}

/// Bevy, with the example's window. In a browser, that is the page's canvas.
pub fn engine() -> PluginGroupBuilder {
    let window = Window {
        title: "bevy_hitbox".into(),
        resolution: (STAGE + Vec2::X * PANEL_WIDTH).as_uvec2().into(),
        canvas: Some("canvas".into()),
        fit_canvas_to_parent: true,
        resize_constraints: WindowResizeConstraints {
            min_width: PANEL_WIDTH,
            min_height: 240.0,
            ..default()
        },
        ..default()
    };
    DefaultPlugins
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
}

/// With `--verbose`, tells what the keys and the panel did. The tests in a window and a browser read it.
fn log_changes(
    settings: Res<SceneSettings>,
    collision: Res<CollisionSettings>,
    player: Option<Single<&Transform, With<Player>>>,
    panel: Res<EguiWantsInput>,
    mut was_typing: Local<bool>,
    mut last_settings: Local<String>,
    mut last_position: Local<Option<Vec2>>,
) {
    if mem::replace(&mut *was_typing, panel.wants_keyboard_input()) != *was_typing {
        let owner = if *was_typing { "panel" } else { "game" };
        debug!("the {owner} has the keyboard");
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
        for trial in &comparison.trials {
            if let Some(spread) = trial.spread() {
                debug!(
                    "timed {}: {:.4} ms",
                    trial.method,
                    milliseconds(spread.median)
                );
            }
        }
        debug!("compared {}. {verdict}", comparison.subject());
    }
}

fn egui_color(color: Color) -> egui::Color32 {
    let [red, green, blue, alpha] = color.to_srgba().to_u8_array();
    egui::Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

fn egui_rect(Rect { min, max }: Rect) -> egui::Rect {
    egui::Rect::from_x_y_ranges(min.x..=max.x, min.y..=max.y)
}
