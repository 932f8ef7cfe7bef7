//! The side panel's controls.

use std::ops::RangeInclusive;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Slider, Ui};
use bevy_hitbox::prelude::*;
use clap::ValueEnum;

use super::view::View;
use super::{PANEL_WIDTH, history::History, inspector::Inspector, level_note::level_note};
use crate::compare::Comparison;
use crate::flags::MAX_LEVEL;
use crate::scenes::{
    Scene, SceneSettings, battle::Search, cavern::MAX_SLIME_SIZE, danmaku::Storage,
};
use crate::simulation::Playback;

const MAX_SIZE: f32 = 100.0;

#[derive(SystemParam)]
pub struct Panel<'w, 's> {
    commands: Commands<'w, 's>,
    scene: Res<'w, State<Scene>>,
    next_scene: ResMut<'w, NextState<Scene>>,
    settings: ResMut<'w, SceneSettings>,
    playback: ResMut<'w, Playback>,
    collision: ResMut<'w, CollisionSettings>,
    tree: Res<'w, LinearQuadtree>,

    comparison: Option<Res<'w, Comparison>>,
    view: ResMut<'w, View>,
    gizmos: ResMut<'w, CollisionDebug>,
}

pub fn show(
    mut contexts: EguiContexts,
    mut panel: Panel,
    inspector: Inspector,
    history: Res<History>,
) -> Result {
    let context = contexts.ctx_mut()?;
    context.set_theme(egui::Theme::Dark);
    // Or else, in slow frames, the click that would lighten the load counts as a long press.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background());
    let mut window = Ui::new(
        context.clone(),
        "window".into(),
        builder.max_rect(context.viewport_rect()),
    );
    window.spacing_mut().slider_width = 112.0;
    window.spacing_mut().interact_size.x = 54.0;
    window.visuals_mut().slider_trailing_fill = true;
    window.visuals_mut().widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(180);

    let is_comparing = panel.comparison.as_ref().is_some_and(|it| it.is_running());
    let side = egui::Panel::right("panel")
        .exact_size(PANEL_WIDTH)
        .resizable(false);
    side.show(&mut window, |ui| {
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.add_space(4.0);
                ui.add_enabled_ui(!is_comparing, |ui| {
                    panel.scene_choice(ui);
                    panel.crowd(ui);
                    ui.separator();
                    panel.broad_phase(ui);
                    panel.actions(ui);
                });
                ui.separator();
                panel.drawing(ui);
                ui.separator();
                inspector.show(ui);
                history.show(ui, **panel.scene);
            });
    });
    Ok(())
}

impl Panel<'_, '_> {
    fn scene_choice(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for &scene in Scene::value_variants() {
                let name = egui::RichText::new(format!("{scene:?}")).size(15.0);
                if ui.selectable_label(scene == **self.scene, name).clicked() {
                    self.next_scene.set(scene);
                    *self.settings = SceneSettings::of(scene);
                    self.commands.remove_resource::<Comparison>();
                }
            }
        });
        ui.separator();
    }

    fn crowd(&mut self, ui: &mut Ui) {
        let (scene, settings) = (**self.scene, &mut *self.settings);
        let (crowd, largest) = match scene {
            Scene::Danmaku => ("Live bullets", MAX_SIZE),
            Scene::Actors => ("Actors", MAX_SIZE),
            Scene::Battle => ("Units", MAX_SIZE),
            Scene::Cavern => ("Slimes", MAX_SLIME_SIZE),
        };
        let most = settings.max_actors(scene);
        row(ui, crowd, |ui| {
            ui.add(logarithmic(&mut settings.actors, 0..=most))
        });
        row(ui, "Size", |ui| {
            ui.add(logarithmic(&mut settings.actor_size, 2.0..=largest))
        });
        row(ui, "Circles", |ui| {
            ui.add(Slider::new(&mut settings.circle_share, 0.0..=1.0).fixed_decimals(2))
        });
        let width = settings.field(scene).width();
        row(ui, "Field width", |ui| {
            auto_or(ui, &mut settings.field_width, width, |value| {
                logarithmic(value, 400.0..=30_000.0)
            })
        });
        match scene {
            Scene::Danmaku => row(ui, "Bullets", |ui| {
                ui.selectable_value(&mut settings.storage, Storage::Entities, "Entities");
                ui.selectable_value(&mut settings.storage, Storage::Swarm, "Swarm");
                settings.actors = settings.actors.min(settings.max_actors(scene));
            }),
            Scene::Cavern => {}
            Scene::Actors => row(ui, "Shapes", |ui| {
                ui.checkbox(&mut settings.every_shape, "Mix in every kind")
            }),
            Scene::Battle => row(ui, "Search", |ui| {
                let choice = egui::ComboBox::from_id_salt("search").width(174.0);
                choice
                    .selected_text(settings.search.to_string())
                    .show_ui(ui, |ui| {
                        for &search in Search::value_variants() {
                            ui.selectable_value(&mut settings.search, search, search.to_string());
                        }
                    })
            }),
        }
    }

    fn broad_phase(&mut self, ui: &mut Ui) {
        let collision = &mut *self.collision;
        row(ui, "Broad phase", |ui| {
            ui.selectable_value(&mut collision.broad_phase, BroadPhase::Quadtree, "Quadtree");
            ui.selectable_value(&mut collision.broad_phase, BroadPhase::Grid, "Grid");
            ui.selectable_value(
                &mut collision.broad_phase,
                BroadPhase::BruteForce,
                "Brute force",
            );
        });

        let mut level = match collision.level {
            QuadtreeLevel::Fixed(level) => Some(level),
            _ => None,
        };
        let deepest = self.tree.level().min(MAX_LEVEL);
        row(ui, "Tree level", |ui| {
            auto_or(ui, &mut level, deepest, |value| {
                Slider::new(value, 0..=MAX_LEVEL).update_while_editing(false)
            });
        });
        collision.level = level.map_or(QuadtreeLevel::Auto, QuadtreeLevel::Fixed);
        if let Some(note) = level_note(**self.scene, &self.settings, collision) {
            ui.label(egui::RichText::new(note).size(11.0).italics());
        }

        let usual_cell = 4.0 * self.settings.size(**self.scene);
        row(ui, "Grid cell", |ui| {
            if collision.broad_phase != BroadPhase::Grid {
                ui.disable();
            }
            auto_or(ui, &mut collision.grid_cell_size, usual_cell, |value| {
                logarithmic(value, 2.0..=10_000.0)
            });
        });
    }

    fn actions(&mut self, ui: &mut Ui) {
        row(ui, "", |ui| {
            ui.toggle_value(&mut self.playback.paused, "Pause");
            if ui.button("Step").clicked() {
                *self.playback = Playback {
                    paused: true,
                    step: true,
                };
            }
            let button = egui::Button::new("Compare").min_size(egui::vec2(120.0, 22.0));
            let hint = "Times every level, the grid and brute force on this scene";
            if ui.add(button).on_hover_text(hint).clicked() {
                self.commands.insert_resource(Comparison::new(
                    **self.scene,
                    &self.settings,
                    &self.collision,
                ));
            }
        });
    }

    fn drawing(&mut self, ui: &mut Ui) {
        row(ui, "Draw", |ui| {
            ui.checkbox(&mut self.view.actors, "Actors");
            ui.checkbox(&mut self.view.follow_player, "Zoom to player");
        });
        row(ui, "Outline", |ui| {
            ui.checkbox(&mut self.gizmos.colliders, "Colliders");
            ui.checkbox(&mut self.gizmos.hits, "Hits");
            ui.checkbox(&mut self.gizmos.cells, "Tree cells");
        });
    }
}

/// A name, and some widgets that line up with those of the other rows.
pub fn row<R>(ui: &mut Ui, name: &str, widgets: impl FnOnce(&mut Ui) -> R) {
    ui.horizontal(|ui| {
        let width = ui.label(name).rect.width();
        ui.add_space(66.0 - width);
        widgets(ui);
    });
}

/// A slider of whole numbers. A typed number counts once it is complete.
fn logarithmic<T: egui::emath::Numeric>(value: &mut T, range: RangeInclusive<T>) -> Slider<'_> {
    Slider::new(value, range)
        .logarithmic(true)
        .smallest_positive(1.0)
        .fixed_decimals(0)
        .update_while_editing(false)
}

/// A slider and an Auto switch, for `None`. Meanwhile the slider rests at `automatic`.
fn auto_or<T: Copy + PartialEq>(
    ui: &mut Ui,
    setting: &mut Option<T>,
    automatic: T,
    slider: fn(&mut T) -> Slider,
) {
    let mut value = setting.unwrap_or(automatic);
    let response = ui.add(slider(&mut value).clamping(egui::SliderClamping::Edits));
    if response.changed() || response.dragged() {
        *setting = Some(value);
    }
    if ui.selectable_label(setting.is_none(), "Auto").clicked() {
        *setting = setting.is_none().then_some(value);
    }
}
