//! The panel's timings, rolling plot and counts.

use std::{collections::VecDeque, time::Duration};

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, RichText, Ui};
use bevy_hitbox::prelude::*;
use egui_plot::{AxisHints, HLine, Line, LineStyle, Plot, PlotPoints, uniform_grid_spacer};

use super::{egui_color, grouped};
use crate::simulation::TICKS_PER_SECOND;
use crate::timings::{self, GameTimes, Row, Sample, median, milliseconds};
use crate::{art, guard, scenes::Scene};

const BUDGET_MS: f64 = 1000.0 / TICKS_PER_SECOND as f64;
const PLOTTED_FRAMES: usize = 240;
/// The numbers are medians of this many frames, so that they hold still enough to be read.
const STEADIED_FRAMES: usize = 15;

/// The latest frames, oldest first.
#[derive(Resource, Default)]
pub struct Meters(VecDeque<Sample>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Meters>()
        .add_systems(Update, record.run_if(guard::allows));
}

fn record(
    stats: Res<CollisionStats>,
    game: Res<GameTimes>,
    time: Res<Time<Real>>,
    mut meters: ResMut<Meters>,
) {
    if meters.0.len() == PLOTTED_FRAMES {
        meters.0.pop_front();
    }
    meters.0.push_back(Sample {
        stats: stats.clone(),
        game: *game,
        frame: time.delta(),
    });
}

impl Meters {
    pub fn show(&self, ui: &mut Ui, scene: Scene) {
        let mut totals = vec![(&timings::PASS, art::GREEN)];
        totals.extend((scene == Scene::Battle).then_some((&timings::SEARCH, art::GOLD)));
        totals.extend([(&timings::GAME, art::VIOLET), (&timings::FRAME, art::BLUE)]);

        ui.spacing_mut().interact_size.y = 14.0;
        egui::Grid::new("times")
            .spacing([8.0, 2.0])
            .min_col_width(84.0)
            .show(ui, |ui| {
                ui.label("");
                figure(ui, "ms");
                ui.weak(format!("of a {BUDGET_MS:.1} ms budget"));
                ui.end_row();
                for stage in &timings::STAGES {
                    self.time(ui, stage, art::GRAY);
                }
                for &(total, color) in &totals {
                    self.time(ui, total, color);
                }
                self.time(ui, &timings::QUERY_TREES, art::GRAY);
            });
        self.plot(ui, &totals);
        let Some(latest) = self.0.back() else { return };
        egui::Grid::new("counts")
            .spacing([8.0, 2.0])
            .min_col_width(84.0)
            .show(ui, |ui| {
                for count in &timings::COUNTS {
                    ui.label(count.name);
                    figure(ui, &grouped((count.read)(latest)));
                    ui.end_row();
                }
                ui.label("instruction set");
                figure(ui, &latest.stats.instruction_set.to_string());
            });
        if latest.stats.overflowed {
            ui.colored_label(
                egui_color(art::RED),
                "Too many hits: the last pass gave up.",
            );
        }
    }

    fn time(&self, ui: &mut Ui, row: &Row<Duration>, color: Color) {
        let time = milliseconds(median(
            self.0.iter().rev().take(STEADIED_FRAMES).map(row.read),
        ));
        ui.colored_label(egui_color(color), row.name);
        figure(ui, &format!("{time:.3}"));
        // A frame that keeps up with a 60 Hz screen jitters around the budget.
        let fill = egui_color(if time > 1.05 * BUDGET_MS {
            art::RED
        } else {
            color
        });
        let (track, _) = ui.allocate_exact_size(egui::vec2(112.0, 8.0), egui::Sense::hover());
        let filled = track.width() * (time / BUDGET_MS).min(1.0) as f32;
        ui.painter()
            .rect_filled(track, 2, ui.visuals().extreme_bg_color);
        ui.painter()
            .rect_filled(track.with_max_x(track.left() + filled.max(1.0)), 2, fill);
        ui.end_row();
    }

    fn plot(&self, ui: &mut Ui, totals: &[(&Row<Duration>, Color)]) {
        let start = PLOTTED_FRAMES - self.0.len();
        // One hitch should not flatten the plot for seconds.
        let usual_frame = milliseconds(median(self.0.iter().map(timings::FRAME.read)));
        let top = 1.5 * usual_frame.max(BUDGET_MS);
        let step = 10.0 * (top / 50.0).ceil();
        let plot = Plot::new("history")
            .y_grid_spacer(uniform_grid_spacer(move |_| [step; 3]))
            .height(110.0)
            .show_axes([false, true])
            .show_grid([false, true]);
        plot.show_x(false)
            .sense(egui::Sense::hover())
            .allow_scroll(false)
            .custom_y_axes(vec![
                AxisHints::new_y()
                    .min_thickness(22.0)
                    .label_spacing(8.0..=14.0),
            ])
            .show(ui, |plot| {
                plot.set_plot_bounds_x(0.0..=PLOTTED_FRAMES as f64);
                plot.set_plot_bounds_y(0.0..=top);
                plot.hline(
                    HLine::new("budget", BUDGET_MS)
                        .color(Color32::GRAY)
                        .style(LineStyle::dashed_dense()),
                );
                for &(row, color) in totals {
                    let times = self.0.iter().map(|sample| milliseconds((row.read)(sample)));
                    let points: PlotPoints =
                        (start..).zip(times).map(|(x, y)| [x as f64, y]).collect();
                    plot.line(Line::new(row.name, points).color(egui_color(color)));
                }
            });
    }
}

/// A number, set so that those of a column line up.
fn figure(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(format!("{text:>10}")).monospace().strong());
}
