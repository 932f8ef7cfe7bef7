//! Plots a [`Comparison`] and offers its winner: over the game if there is room, or in the panel.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use bevy_hitbox::prelude::*;

use super::chart::{self, Bar, Orientation};
use super::{egui_color, egui_rect, grouped, layout::Layout};
use crate::compare::storage::{self, STORAGES, StorageTrials};
use crate::compare::{Comparison, Method, Trial, Verdict};
use crate::{art, timings};

const WINDOW_WIDTH: f32 = 640.0;

/// Returns whether it stays open.
pub fn show(
    ui: &mut Ui,
    layout: Layout,
    comparison: &Res<Comparison>,
    settings: &mut CollisionSettings,
) -> bool {
    let mut is_open = true;
    if layout.is_roomy() {
        let game = egui_rect(layout.game);
        egui::Window::new("Compare")
            .pivot(egui::Align2::CENTER_TOP)
            .default_pos(game.center_top() + egui::vec2(0.0, 60.0))
            .constrain_to(game)
            .collapsible(false)
            .resizable(false)
            .open(&mut is_open)
            .show(ui.ctx(), |ui| {
                ui.set_width(WINDOW_WIDTH);
                results(ui, true, comparison, settings);
            });
    } else {
        let line = ui.separator();
        if comparison.is_added() {
            line.scroll_to_me(Some(egui::Align::TOP));
        }
        results(ui, false, comparison, settings);
        is_open = !ui.button("Close the comparison").clicked();
    }
    is_open
}

fn results(ui: &mut Ui, is_wide: bool, comparison: &Comparison, settings: &mut CollisionSettings) {
    methods(ui, is_wide, comparison, settings);
    if let Some(trials) = &comparison.storages {
        ui.separator();
        storages(ui, is_wide, trials);
    }
    ui.weak("In ms, on a logarithmic scale. A bar is the median, and its whisker the middle half.");
}

fn methods(ui: &mut Ui, is_wide: bool, comparison: &Comparison, settings: &mut CollisionSettings) {
    ui.strong(comparison.subject());
    ui.label("Rebuild and search, by broad phase and tree level");
    let verdict = comparison.verdict();
    let bars = (comparison.trials.iter()).map(|trial| method_bar(trial, verdict.as_ref()));
    chart::show(ui, orientation(is_wide, 200.0), &bars.collect::<Vec<_>>());
    let mut trials = comparison.trials.iter().rev();
    if let Some((method, refusal)) = trials.find_map(|trial| Some((trial.method, trial.refusal?))) {
        ui.weak(format!(
            "Methods that would hang the window are left out, such as {method}. {refusal}"
        ));
    }
    if comparison.is_running() {
        ui.add(egui::ProgressBar::new(comparison.progress()).text("Timing each in turn…"));
    } else if let Some(verdict) = verdict {
        ui.colored_label(egui_color(art::GREEN), verdict.to_string());
        let in_use = Method::of(settings);
        let choice = verdict.choice(in_use);
        if choice == in_use {
            ui.label(format!("Nothing beats what is in use: {in_use}."));
        } else if ui.button(format!("Use {choice}")).clicked() {
            *settings = choice.applied_to(settings);
        }
    }
}

fn method_bar(trial: &Trial, verdict: Option<&Verdict>) -> Bar {
    let (name, color) = match trial.method {
        Method::BruteForce => ("brute".into(), art::RED),
        Method::Quadtree(QuadtreeLevel::Fixed(level)) => (level.to_string(), art::BLUE),
        Method::Quadtree(_) => ("auto".into(), art::CYAN),
        Method::Grid => ("grid".into(), art::VIOLET),
    };
    let wins = verdict.is_some_and(|it| it.winners.contains(&trial.method));
    Bar {
        name,
        color: if wins { art::GREEN } else { color },
        spread: trial.spread(),
        is_left_out: trial.refusal.is_some(),
    }
}

fn storages(ui: &mut Ui, is_wide: bool, trials: &StorageTrials) {
    let count = grouped(trials.settings.actors);
    ui.strong(format!("{count} bullets alone, as entities and as a swarm"));
    let show = |ui: &mut Ui, row: &timings::Row<_>| {
        let spreads = trials.spreads(row);
        let both = (spreads[0].zip(spreads[1])).filter(|_| trials.current().is_none());
        let wins = both.map_or([false; 2], |(a, b)| [!b.beats(a), !a.beats(b)]);
        let bars = [0, 1].map(|side| Bar {
            name: STORAGES[side].to_string(),
            color: if wins[side] { art::GREEN } else { art::BLUE },
            spread: spreads[side],
            is_left_out: false,
        });
        ui.label(row.name);
        chart::show(ui, orientation(is_wide, 90.0), &bars);
        let outcome = both.map(|both| storage::outcome(both.into()));
        ui.colored_label(egui_color(art::GREEN), outcome.unwrap_or_default());
    };
    let rows = [timings::PASS, timings::GAME, timings::FRAME];
    if is_wide {
        ui.columns(rows.len(), |columns| {
            for (ui, row) in columns.iter_mut().zip(&rows) {
                ui.vertical_centered(|ui| show(ui, row));
            }
        });
    } else {
        rows.iter().for_each(|row| show(ui, row));
    }
}

fn orientation(is_wide: bool, height: f32) -> Orientation {
    match is_wide {
        true => Orientation::Upright(height),
        false => Orientation::Horizontal,
    }
}
