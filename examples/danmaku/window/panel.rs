//! The panel's controls.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Ui};
use bevy_hitbox::prelude::*;
use clap::ValueEnum;

use super::widgets::{auto_or, choice, logarithmic, row, slider, switch};
use super::{comparison, egui_rect, history::History, inspector::Inspector, keyboard};
use super::{layout::Layout, level_note::level_note, view::View};
use crate::scenes::{MAX_FIREFLIES, Scene, SceneSettings};
use crate::scenes::{battle::Search, cavern::MAX_SLIME_SIZE, danmaku::Storage};
use crate::{compare::Comparison, flags::MAX_LEVEL, guard::Guard, simulation::Playback};

/// What a row needs beside its slider: a name, a number and an Auto switch.
const BESIDE_SLIDER: f32 = 186.0;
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
    guard: Res<'w, Guard>,
    comparison: Option<Res<'w, Comparison>>,
    view: ResMut<'w, View>,
    gizmos: ResMut<'w, CollisionDebug>,
}

pub fn show(
    mut contexts: EguiContexts,
    mut panel: Panel,
    inspector: Inspector,
    history: Res<History>,
    layout: Res<Layout>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background());
    let builder = builder.max_rect(context.viewport_rect());
    let mut root = Ui::new(context.clone(), "window".into(), builder);
    let rest = context.viewport_rect().max - egui_rect(layout.game).max;
    let side = match layout.is_panel_below {
        true => egui::Panel::bottom("panel").exact_size(rest.y),
        false => egui::Panel::right("panel").exact_size(rest.x),
    };
    side.resizable(false).show(&mut root, |ui| {
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.spacing_mut().slider_width =
                    (ui.available_width() - BESIDE_SLIDER).clamp(40.0, 320.0);
                ui.add_space(4.0);
                ui.add_enabled_ui(!panel.is_comparing(), |ui| {
                    panel.scene_choice(ui);
                    panel.crowd(ui);
                    ui.separator();
                    panel.broad_phase(ui);
                    panel.actions(ui);
                });
                panel.comparison(ui, *layout);
                ui.separator();
                panel.drawing(ui);
                if !panel.is_stopped() {
                    inspector.show(ui);
                }
                ui.separator();
                history.show(ui, **panel.scene);
                if !layout.is_roomy() {
                    ui.separator();
                    ui.label(keyboard::keys(**panel.scene).collect::<Vec<_>>().join("\n"));
                }
            });
    });
    Ok(())
}

impl Panel<'_, '_> {
    fn is_comparing(&self) -> bool {
        self.comparison.as_ref().is_some_and(|it| it.is_running())
    }

    fn is_stopped(&self) -> bool {
        self.guard.refusal.is_some()
    }

    fn scene_choice(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for &scene in Scene::value_variants() {
                let name = egui::RichText::new(format!("{scene:?}")).size(15.0);
                let is_current = scene == **self.scene;
                if switch(ui, is_current, name).clicked() && !is_current {
                    self.next_scene.set(scene);
                    *self.settings = SceneSettings::of(scene);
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
        if scene == Scene::Danmaku {
            row(ui, "Fireflies", |ui| {
                ui.add(logarithmic(&mut settings.fireflies, 0..=MAX_FIREFLIES))
            });
        }
        row(ui, "Size", |ui| {
            ui.add(logarithmic(&mut settings.actor_size, 2.0..=largest))
        });
        row(ui, "Circles", |ui| {
            ui.add(slider(&mut settings.circle_share, 0.0..=1.0).fixed_decimals(2))
        });
        let width = settings.field(scene).width();
        row(ui, "Field width", |ui| {
            auto_or(
                ui,
                &mut settings.field_width,
                || Some(width),
                |value| logarithmic(value, 400.0..=30_000.0),
            )
        });
        match scene {
            Scene::Danmaku => row(ui, "Bullets", |ui| {
                let storages = [(Storage::Entities, "Entities"), (Storage::Swarm, "Swarm")];
                choice(ui, &mut settings.storage, &storages);
                settings.actors = settings.actors.min(settings.max_actors(scene));
            }),
            Scene::Cavern => {}
            Scene::Actors => row(ui, "Shapes", |ui| {
                ui.checkbox(&mut settings.every_shape, "Mix in every kind")
            }),
            Scene::Battle => row(ui, "Search", |ui| {
                let menu = egui::ComboBox::from_id_salt("search").width(174.0);
                menu.selected_text(settings.search.to_string())
                    .show_ui(ui, |ui| {
                        for &search in Search::value_variants() {
                            ui.selectable_value(&mut settings.search, search, search.to_string());
                        }
                    })
            }),
        }
    }

    fn broad_phase(&mut self, ui: &mut Ui) {
        let is_tree_current = !self.is_stopped() && !self.is_comparing();
        let collision = &mut *self.collision;
        let broad_phases = [
            (BroadPhase::Quadtree, "Quadtree"),
            (BroadPhase::Grid, "Grid"),
            (BroadPhase::BruteForce, "Brute force"),
        ];
        row(ui, "Broad phase", |ui| {
            choice(ui, &mut collision.broad_phase, &broad_phases)
        });

        let mut level = match collision.level {
            QuadtreeLevel::Fixed(level) => Some(level),
            _ => None,
        };
        let deepest = || is_tree_current.then(|| self.tree.level().min(MAX_LEVEL));
        row(ui, "Tree level", |ui| {
            auto_or(ui, &mut level, deepest, |value| {
                slider(value, 0..=MAX_LEVEL)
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
            auto_or(
                ui,
                &mut collision.grid_cell_size,
                || Some(usual_cell),
                |value| logarithmic(value, 2.0..=10_000.0),
            );
        });
    }

    fn actions(&mut self, ui: &mut Ui) {
        row(ui, "", |ui| {
            self.playback.paused ^= switch(ui, self.playback.paused, "Pause").clicked();
            if ui.button("Step").clicked() {
                *self.playback = Playback {
                    paused: true,
                    step: true,
                };
            }
            let button = egui::Button::new("Compare").min_size(egui::vec2(110.0, 0.0));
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

    fn comparison(&mut self, ui: &mut Ui, layout: Layout) {
        if let Some(comparison) = &self.comparison
            && !comparison::show(ui, layout, comparison, &mut self.collision)
        {
            self.commands.remove_resource::<Comparison>();
        }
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
