//! The window that plots a [`Comparison`] and offers its winner.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, RichText, Ui};
use bevy_hitbox::prelude::*;
use egui_plot::{Bar, BarChart, Line, Plot, PlotPoint, Text};

use super::egui_color;
use crate::art;
use crate::compare::{Comparison, Method, Spread, Trial, Verdict};
use crate::timings::milliseconds;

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
        .default_pos([150.0, 200.0])
        .collapsible(false)
        .resizable(false);
    window.open(&mut open).show(contexts.ctx_mut()?, |ui| {
        ui.set_width(WIDTH);
        methods(ui, &comparison, &mut settings);
    });
    if !open {
        commands.remove_resource::<Comparison>();
    }
    Ok(())
}

fn methods(ui: &mut Ui, comparison: &Comparison, settings: &mut CollisionSettings) {
    ui.label(
        "Rebuild and pair search in ms, on a logarithmic scale. A bar is the median, and its \
         whisker spans the middle half of the passes. Numbers below are tree levels.",
    );
    let verdict = comparison.verdict();
    plot(ui, &comparison.trials, verdict.as_ref());
    let mut trials = comparison.trials.iter().rev();
    if let Some((method, refusal)) = trials.find_map(|trial| Some((trial.method, trial.refusal?))) {
        ui.weak(format!(
            "Methods that would hang the window are left out, such as {method}. {refusal}"
        ));
    }
    if comparison.current().is_some() {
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

fn plot(ui: &mut Ui, trials: &[Trial], verdict: Option<&Verdict>) {
    let lows = trials.iter().filter_map(|trial| Some(trial.spread()?.low));
    let floor = FLOOR * lows.min().map_or(1.0, milliseconds).max(1e-4);
    let heights = |Spread { low, median, high }| {
        [low, median, high].map(|time| (milliseconds(time) / floor).log10().max(0.0))
    };
    let plot = Plot::new("comparison")
        .width(WIDTH)
        .height(240.0)
        .show_axes(false)
        .show_grid(false);
    plot.show_x(false)
        .show_y(false)
        .sense(egui::Sense::hover())
        .allow_scroll(false)
        .show(ui, |plot| {
            let mut top = 1.0_f64;
            for (x, trial) in (0..).map(f64::from).zip(trials) {
                let (name, color) = match trial.method {
                    Method::BruteForce => ("brute".into(), art::RED),
                    Method::Quadtree(QuadtreeLevel::Fixed(level)) => (level.to_string(), art::BLUE),
                    Method::Quadtree(_) => ("auto".into(), art::CYAN),
                    Method::Grid => ("grid".into(), art::VIOLET),
                };
                let wins = verdict.is_some_and(|it| it.winners.contains(&trial.method));
                let color = egui_color(if wins { art::GREEN } else { color });
                let spread = trial.spread();
                let [low, median, high] = spread.map_or([0.0; 3], heights);
                let caption = match spread.map(|spread| milliseconds(spread.median)) {
                    Some(time @ ..10.0) => format!("{time:.3}"),
                    Some(time) => format!("{time:.1}"),
                    None if trial.refusal.is_some() => "left\nout".into(),
                    None => String::new(),
                };
                let text = |y, text| {
                    Text::new("", PlotPoint::new(x, y), RichText::new(text).size(12.0)).color(color)
                };
                plot.text(text(-0.03, name).anchor(Align2::CENTER_TOP));
                plot.text(text(high + 0.03, caption).anchor(Align2::CENTER_BOTTOM));
                let bar = Bar::new(x, median)
                    .width(0.8)
                    .fill(color.gamma_multiply(0.7));
                plot.bar_chart(BarChart::new("", vec![bar]).color(color));
                if spread.is_some() {
                    plot.line(whisker(x, low, high));
                }
                top = top.max(high);
            }
            plot.set_plot_bounds_x(-0.7..=trials.len() as f64 - 0.3);
            plot.set_plot_bounds_y(-0.11 * top..=1.12 * top);
        });
}

/// An upright line with a cap at each end.
fn whisker(x: f64, low: f64, high: f64) -> Line<'static> {
    let cap = |y| [[x - 0.15, y], [x + 0.15, y]];
    let points = [cap(low), [[x, low], [x, high]], cap(high)].concat();
    Line::new("", points).color(Color32::WHITE).width(1.2)
}
