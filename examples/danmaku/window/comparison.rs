//! The window that plots a [`Comparison`] and offers its winner.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, RichText, Ui};
use bevy_hitbox::prelude::*;
use egui_plot::{Bar, BarChart, Line, Plot, PlotPoint, Text};

use super::{egui_color, grouped};
use crate::art;
use crate::compare::storage::{self, STORAGES, StorageTrials};
use crate::compare::{Comparison, Method, Spread, Trial, Verdict};
use crate::timings::{self, milliseconds};

const WIDTH: f32 = 620.0;

/// The time at the foot of the logarithmic bars, as a share of the least.
const FLOOR: f64 = 0.4;

pub fn show(
    mut commands: Commands,
    mut contexts: EguiContexts,
    comparison: If<Res<Comparison>>,
    mut settings: ResMut<CollisionSettings>,
) -> Result {
    let mut open = true;
    let window = egui::Window::new("Compare")
        .default_pos([150.0, 60.0])
        .collapsible(false)
        .resizable(false);
    window.open(&mut open).show(contexts.ctx_mut()?, |ui| {
        ui.set_width(WIDTH);
        ui.label(
            "In ms, on a logarithmic scale. A bar is the median, and its whisker the middle half.",
        );
        if let Some(trials) = &comparison.storages {
            storages(ui, trials);
            ui.separator();
        }
        methods(ui, &comparison, &mut settings);
    });
    if !open {
        commands.remove_resource::<Comparison>();
    }
    Ok(())
}

fn storages(ui: &mut Ui, trials: &StorageTrials) {
    let count = grouped(trials.settings.actors);
    ui.strong(format!(
        "{count} flying bullets, as entities and as a swarm"
    ));
    ui.columns(3, |columns| {
        let rows = [timings::PASS, timings::GAME, timings::FRAME];
        for (ui, row) in columns.iter_mut().zip(rows) {
            let spreads = trials.spreads(&row);
            let both = spreads[0]
                .zip(spreads[1])
                .filter(|_| trials.current().is_none());
            let wins = both.map_or([false; 2], |(a, b)| [!b.beats(a), !a.beats(b)]);
            let bars = [0, 1].map(|side| Timing {
                name: STORAGES[side].to_string(),
                color: if wins[side] { art::GREEN } else { art::BLUE },
                spread: spreads[side],
                is_left_out: false,
            });
            ui.vertical_centered(|ui| {
                ui.label(row.name);
                plot(ui, row.name, 130.0, &bars);
                let outcome = both.map(|both| storage::outcome(both.into()));
                ui.colored_label(egui_color(art::GREEN), outcome.unwrap_or_default());
            });
        }
    });
}

fn methods(ui: &mut Ui, comparison: &Comparison, settings: &mut CollisionSettings) {
    ui.strong("Rebuild and search, by broad phase and tree level");
    let verdict = comparison.verdict();
    let bars = (comparison.trials.iter()).map(|trial| Timing::of(trial, verdict.as_ref()));
    plot(ui, "methods", 220.0, &bars.collect::<Vec<_>>());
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

/// One bar of a plot.
struct Timing {
    name: String,
    color: Color,
    spread: Option<Spread>,
    is_left_out: bool,
}

impl Timing {
    fn of(trial: &Trial, verdict: Option<&Verdict>) -> Self {
        let (name, color) = match trial.method {
            Method::BruteForce => ("brute".into(), art::RED),
            Method::Quadtree(QuadtreeLevel::Fixed(level)) => (level.to_string(), art::BLUE),
            Method::Quadtree(_) => ("auto".into(), art::CYAN),
            Method::Grid => ("grid".into(), art::VIOLET),
        };
        let wins = verdict.is_some_and(|it| it.winners.contains(&trial.method));
        Self {
            name,
            color: if wins { art::GREEN } else { color },
            spread: trial.spread(),
            is_left_out: trial.refusal.is_some(),
        }
    }

    fn caption(&self) -> String {
        match self.spread.map(|spread| milliseconds(spread.median)) {
            Some(time @ ..10.0) => format!("{time:.3}"),
            Some(time) => format!("{time:.1}"),
            None if self.is_left_out => "left\nout".into(),
            None => String::new(),
        }
    }
}

fn plot(ui: &mut Ui, id: &str, height: f32, timings: &[Timing]) {
    let lows = timings.iter().filter_map(|it| Some(it.spread?.low));
    let floor = FLOOR * lows.min().map_or(1.0, milliseconds).max(1e-4);
    let heights = |Spread { low, median, high }| {
        [low, median, high].map(|time| (milliseconds(time) / floor).log10().max(0.0))
    };
    let plot = Plot::new(id)
        .width(ui.available_width())
        .height(height)
        .show_axes(false)
        .show_grid(false);
    plot.show_x(false)
        .show_y(false)
        .sense(egui::Sense::hover())
        .allow_scroll(false)
        .show(ui, |plot| {
            let mut top = 0.6_f64;
            for (x, timing) in (0..).map(f64::from).zip(timings) {
                let color = egui_color(timing.color);
                let [low, median, high] = timing.spread.map_or([0.0; 3], heights);
                let text = |y, text| {
                    Text::new("", PlotPoint::new(x, y), RichText::new(text).size(12.0)).color(color)
                };
                plot.text(text(-0.02, timing.name.clone()).anchor(Align2::CENTER_TOP));
                plot.text(text(high + 0.02, timing.caption()).anchor(Align2::CENTER_BOTTOM));
                let bar = Bar::new(x, median)
                    .width(0.8)
                    .fill(color.gamma_multiply(0.7));
                plot.bar_chart(BarChart::new("", vec![bar]).color(color));
                if timing.spread.is_some() {
                    plot.line(whisker(x, low, high));
                }
                top = top.max(high);
            }
            let line_of_text = top * f64::from(20.0 / (height - 40.0));
            plot.set_plot_bounds_x(-0.7..=timings.len() as f64 - 0.3);
            plot.set_plot_bounds_y(-line_of_text..=top + line_of_text);
        });
}

/// An upright line with a cap at each end.
fn whisker(x: f64, low: f64, high: f64) -> Line<'static> {
    let cap = |y| [[x - 0.15, y], [x + 0.15, y]];
    let points = [cap(low), [[x, low], [x, high]], cap(high)].concat();
    Line::new("", points).color(Color32::WHITE).width(1.2)
}
