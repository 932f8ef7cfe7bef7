//! A bar chart of timings on a logarithmic scale, with upright bars where it is wide enough.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, Pos2, Ui, pos2, vec2};

use super::egui_color;
use crate::compare::Spread;
use crate::timings::milliseconds;

/// The time at the foot of the bars, as a share of the least.
const FLOOR: f64 = 0.5;
/// The scale spans at least this many decades, so that a small difference looks small.
const LEAST_DECADES: f64 = 0.6;

const TEXT_SIZE: f32 = 12.0;
const TEXT_HEIGHT: f32 = 16.0;
const TEXT_WIDTH: f32 = 50.0;

pub struct Bar {
    pub name: String,
    pub color: Color,
    pub spread: Option<Spread>,
    pub is_left_out: bool,
}

impl Bar {
    fn caption(&self) -> String {
        match self.spread.map(|spread| milliseconds(spread.median)) {
            Some(time @ ..10.0) => format!("{time:.3}"),
            Some(time) => format!("{time:.1}"),
            None if self.is_left_out => "left out".into(),
            None => String::new(),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Orientation {
    /// Side by side, in a chart of this height.
    Upright(f32),
    /// A line for each.
    Horizontal,
}

pub fn show(ui: &mut Ui, orientation: Orientation, bars: &[Bar]) {
    let (height, margin, [name_anchor, caption_anchor]) = match orientation {
        Orientation::Upright(height) => (
            height,
            vec2(4.0, TEXT_HEIGHT + 2.0),
            [Align2::CENTER_TOP, Align2::CENTER_BOTTOM],
        ),
        Orientation::Horizontal => (
            TEXT_HEIGHT * bars.len() as f32 + 4.0,
            vec2(TEXT_WIDTH, 2.0),
            [Align2::RIGHT_CENTER, Align2::LEFT_CENTER],
        ),
    };
    let (frame, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), egui::Sense::hover());
    let (painter, plot) = (ui.painter(), frame.shrink2(margin));
    painter.rect_filled(frame, 3, ui.visuals().extreme_bg_color);

    // `slot` counts bars. `length` runs from 0 to 1, and `gap` is in pixels beyond it.
    let point = |slot: f32, length: f32, gap: f32| -> Pos2 {
        let slot = (slot + 0.5) / bars.len() as f32;
        let (share, gap) = match orientation {
            Orientation::Upright(_) => (pos2(slot, 1.0 - length), vec2(0.0, -gap)),
            Orientation::Horizontal => (pos2(length, slot), vec2(gap, 0.0)),
        };
        plot.lerp_inside(share.to_vec2()) + gap
    };
    let lengths = scale(bars);
    for (slot, bar) in (0_u8..).map(f32::from).zip(bars) {
        let (color, font) = (egui_color(bar.color), FontId::proportional(TEXT_SIZE));
        let [low, median, high] = bar.spread.map_or([0.0; 3], &lengths);
        painter.text(
            point(slot, 0.0, -3.0),
            name_anchor,
            &bar.name,
            font.clone(),
            color,
        );
        painter.text(
            point(slot, high, 3.0),
            caption_anchor,
            bar.caption(),
            font,
            color,
        );
        if bar.spread.is_some() {
            let body = egui::Rect::from_two_pos(
                point(slot - 0.4, 0.0, 0.0),
                point(slot + 0.4, median, 0.0),
            );
            painter.rect_filled(body, 1, color.gamma_multiply(0.8));
            let cap = |length| [-0.15, 0.15].map(|side| point(slot + side, length, 0.0));
            let whisker = [low, high].map(|length| point(slot, length, 0.0));
            for line in [cap(low), whisker, cap(high)] {
                painter.line_segment(line, (1.2, Color32::WHITE));
            }
        }
    }
}

/// Turns the quartiles of any of the bars into lengths from 0 to 1.
fn scale(bars: &[Bar]) -> impl Fn(Spread) -> [f32; 3] {
    let spreads = || bars.iter().filter_map(|bar| bar.spread);
    let least = spreads().map(|it| it.low).min().unwrap_or_default();
    let floor = FLOOR * milliseconds(least).max(1e-4);
    let decades = move |time| (milliseconds(time) / floor).log10().max(0.0);
    let top = spreads()
        .map(|it| decades(it.high))
        .fold(LEAST_DECADES, f64::max);
    move |Spread { low, median, high }| [low, median, high].map(|time| (decades(time) / top) as f32)
}
