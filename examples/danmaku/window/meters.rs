//! The panel's timings, rolling plots and counts.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, RichText, Ui};
use egui_plot::{
    AxisHints, HLine, Line, LineStyle, Plot, PlotPoint, PlotPoints, PlotUi, Text, VLine,
    uniform_grid_spacer,
};

use super::history::{self, History};
use super::{egui_color, grouped};
use crate::simulation::TICKS_PER_SECOND;
use crate::timings::{self, Row, median, milliseconds};
use crate::{art, scenes::Scene};

const BUDGET_MS: f64 = 1000.0 / TICKS_PER_SECOND as f64;
/// The numbers are medians of this many frames, so that they hold still enough to be read.
const STEADIED_FRAMES: usize = 15;
/// The width of a mark's name, in frames.
const LABEL_FRAMES: usize = 70;

impl History {
    pub fn show(&self, ui: &mut Ui, scene: Scene) {
        let Some(latest) = self.samples().next_back() else {
            ui.weak("The scene is stopped, so there is nothing to time.");
            return;
        };
        let mut totals = vec![(&timings::PASS, art::GREEN)];
        if scene == Scene::Battle {
            totals.extend([(&timings::SEARCH, art::GOLD), (&timings::CROWD, art::PINK)]);
        }
        totals.extend([(&timings::GAME, art::VIOLET), (&timings::FRAME, art::BLUE)]);

        ui.spacing_mut().interact_size.y = 14.0;
        egui::Grid::new("times")
            .spacing([8.0, 2.0])
            .min_col_width(84.0)
            .show(ui, |ui| {
                ui.label("");
                figure(ui, "ms");
                ui.weak(format!("budget: {BUDGET_MS:.1} ms"));
                ui.end_row();
                for stage in &timings::STAGES {
                    self.time(ui, stage, art::GRAY);
                }
                for &(total, color) in &totals {
                    self.time(ui, total, color);
                }
                self.time(ui, &timings::QUERY_TREES, art::GRAY);
            });
        // The pass is often a hundredth of the frame, and would lie flat on the frame's scale.
        self.plot(ui, &totals[..1], 0.0, |plot, top| {
            self.name_marks(plot, top)
        });
        self.plot(ui, &totals[1..], BUDGET_MS, |plot, _| {
            let budget = HLine::new("budget", BUDGET_MS).color(Color32::GRAY);
            plot.hline(budget.style(LineStyle::dashed_dense()));
        });
        let has_swarms = latest.stats.swarm_members > 0;
        let mut swarm_counts = timings::SWARM_COUNTS.iter().filter(|_| has_swarms);
        egui::Grid::new("counts")
            .spacing([8.0, 2.0])
            .min_col_width(84.0)
            .show(ui, |ui| {
                for count in &timings::COUNTS {
                    ui.label(count.name);
                    figure(ui, &grouped((count.read)(latest)));
                    if let Some(count) = swarm_counts.next() {
                        ui.label(format!("{} {}", count.name, grouped((count.read)(latest))));
                    }
                    ui.end_row();
                }
                ui.label("instruction set");
                figure(ui, &latest.stats.instruction_set.to_string());
            });
        if latest.stats.overflowed {
            ui.colored_label(
                egui_color(art::RED),
                "Too many hits: the last pass shed some in a pile.",
            );
        }
    }

    fn time(&self, ui: &mut Ui, row: &Row<Duration>, color: Color) {
        let time = milliseconds(median(
            self.samples().rev().take(STEADIED_FRAMES).map(row.read),
        ));
        ui.colored_label(egui_color(color), row.name);
        figure(ui, &format!("{time:.3}"));
        // A frame that keeps up with a 60 Hz screen jitters around the budget.
        let fill = egui_color(if time > 1.05 * BUDGET_MS {
            art::RED
        } else {
            color
        });
        let (track, _) = ui.allocate_exact_size(egui::vec2(104.0, 8.0), egui::Sense::hover());
        let filled = track.width() * (time / BUDGET_MS).min(1.0) as f32;
        ui.painter()
            .rect_filled(track, 2, ui.visuals().extreme_bg_color);
        ui.painter()
            .rect_filled(track.with_max_x(track.left() + filled.max(1.0)), 2, fill);
        ui.end_row();
    }

    /// Plots `rows` on a scale that fits them, and reaches at least to `least_top`.
    fn plot(
        &self,
        ui: &mut Ui,
        rows: &[(&Row<Duration>, Color)],
        least_top: f64,
        annotate: impl FnOnce(&mut PlotUi, f64),
    ) {
        let peaks = rows.iter().map(|(row, _)| self.peak(row));
        let step = history::axis_step(peaks.fold(least_top, f64::max));
        let top = 2.6 * step;
        let axis = AxisHints::new_y()
            .formatter(|mark, _| (mark.value as f32).to_string())
            .min_thickness(36.0)
            .label_spacing(8.0..=14.0);
        let plot = Plot::new(rows[0].0.name)
            .y_grid_spacer(uniform_grid_spacer(move |_| [step; 3]))
            .custom_y_axes(vec![axis])
            .height(56.0)
            .show_axes([false, true])
            .show_grid([false, true]);
        plot.show_x(false)
            .sense(egui::Sense::hover())
            .allow_scroll(false)
            .show(ui, |plot| {
                plot.set_plot_bounds_x(0.0..=history::FRAMES as f64);
                plot.set_plot_bounds_y(0.0..=top);
                for (x, name) in self.marks() {
                    plot.vline(VLine::new(name, x as f64).color(Color32::GRAY));
                }
                for &(row, color) in rows {
                    let times = self.samples().map(|it| milliseconds((row.read)(it)));
                    let places = (self.start()..).zip(times);
                    let points: PlotPoints = places.map(|(x, y)| [x as f64, y]).collect();
                    plot.line(Line::new(row.name, points).color(egui_color(color)));
                }
                annotate(plot, top);
            });
        ui.add_space(3.0);
    }

    /// Writes to the left of each mark what changed there. Where names would collide, the newest stays.
    fn name_marks(&self, plot: &mut PlotUi, top: f64) {
        let mut free_to = history::FRAMES;
        for (x, name) in self.marks().rev() {
            if x <= free_to {
                free_to = x.saturating_sub(LABEL_FRAMES);
                let (place, name) = (PlotPoint::new(x as f64 - 2.0, top), RichText::new(name));
                let name = name.size(11.0).background_color(Color32::BLACK);
                let text = Text::new("", place, name).color(Color32::WHITE);
                plot.text(text.anchor(Align2::RIGHT_TOP));
            }
        }
    }
}

/// A number, set so that those of a column line up.
fn figure(ui: &mut Ui, text: &str) {
    let (cell, _) = ui.allocate_exact_size(egui::vec2(72.0, 14.0), egui::Sense::hover());
    let (font, color) = (egui::FontId::proportional(13.0), Color32::WHITE);
    (ui.painter()).text(cell.right_center(), Align2::RIGHT_CENTER, text, font, color);
}
