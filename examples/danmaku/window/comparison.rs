//! The window that plots a [`Comparison`] and offers its winner.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, RichText, Ui};
use bevy_hitbox::prelude::*;
use egui_plot::{Bar, BarChart, Plot, PlotPoint, Text};

use super::egui_color;
use crate::art;
use crate::compare::{Comparison, Method};
use crate::timings::milliseconds;

/// The time at the foot of the logarithmic bars, as a share of the fastest.
const FLOOR: f64 = 0.4;

pub fn show(
    mut commands: Commands,
    mut contexts: EguiContexts,
    comparison: If<Res<Comparison>>,
    mut settings: ResMut<CollisionSettings>,
) -> Result {
    let mut open = true;
    let window = egui::Window::new("Compare")
        .default_pos([150.0, 300.0])
        .collapsible(false);
    window.resizable(false).open(&mut open).show(contexts.ctx_mut()?, |ui| {
        ui.label("Rebuild and pair search in ms, on a logarithmic scale. Numbers below are tree levels.");
        plot(ui, &comparison);
        let refused = comparison.trials.iter().filter(|trial| trial.refusal.is_some());
        if let Some(trial) = refused.into_iter().next_back()
            && let Some(refusal) = trial.refusal
        {
            ui.weak(format!("Methods that would hang the window are left out, such as {}. {refusal}", trial.method));
        }
        if let Some(method) = comparison.current() {
            ui.label(format!("Timing {method}…"));
        } else if let Some((method, time)) = comparison.fastest() {
            ui.horizontal(|ui| {
                let verdict = format!("Fastest: {method}, {:.3} ms", milliseconds(time));
                ui.colored_label(egui_color(art::GREEN), verdict);
                let in_use = Method::of(&settings) == method;
                let offer = egui::Button::new(if in_use { "In use" } else { "Use it" });
                if ui.add_enabled(!in_use, offer).clicked() {
                    *settings = method.applied_to(&settings);
                }
            });
        }
    });
    if !open {
        commands.remove_resource::<Comparison>();
    }
    Ok(())
}

fn plot(ui: &mut Ui, comparison: &Comparison) {
    let fastest = comparison.fastest().map(|(method, _)| method);
    let times = comparison.trials.iter().filter_map(|trial| trial.time());
    let floor = FLOOR * times.min().map_or(1.0, milliseconds).max(1e-6);
    let plot = Plot::new("comparison")
        .width(620.0)
        .height(260.0)
        .show_axes(false)
        .show_grid(false);
    plot.show_x(false)
        .show_y(false)
        .sense(egui::Sense::hover())
        .allow_scroll(false)
        .show(ui, |plot| {
            let (mut bars, mut top) = (Vec::new(), 1.0_f64);
            for (x, trial) in (0..).map(f64::from).zip(&comparison.trials) {
                let (name, color) = match trial.method {
                    Method::BruteForce => ("brute".into(), art::RED),
                    Method::Quadtree(QuadtreeLevel::Fixed(level)) => (level.to_string(), art::BLUE),
                    Method::Quadtree(_) => ("auto".into(), art::CYAN),
                    Method::Grid => ("grid".into(), art::VIOLET),
                };
                let color = egui_color(if Some(trial.method) == fastest {
                    art::GREEN
                } else {
                    color
                });
                let time = trial.time().map(milliseconds);
                let height = time.map_or(0.0, |time| (time / floor).log10().max(0.0));
                let caption = match time {
                    Some(time @ ..10.0) => format!("{time:.3}"),
                    Some(time) => format!("{time:.1}"),
                    None if trial.refusal.is_some() => "left\nout".into(),
                    None => String::new(),
                };
                let text = |y, text| {
                    Text::new("", PlotPoint::new(x, y), RichText::new(text).size(12.0)).color(color)
                };
                plot.text(text(-0.03, name).anchor(Align2::CENTER_TOP));
                plot.text(text(height + 0.03, caption).anchor(Align2::CENTER_BOTTOM));
                bars.push(
                    Bar::new(x, height)
                        .width(0.8)
                        .fill(color)
                        .stroke(egui::Stroke::NONE),
                );
                top = top.max(height);
            }
            plot.set_plot_bounds_x(-0.7..=bars.len() as f64 - 0.3);
            plot.set_plot_bounds_y(-0.11 * top..=1.12 * top);
            plot.bar_chart(BarChart::new("", bars));
        });
}
