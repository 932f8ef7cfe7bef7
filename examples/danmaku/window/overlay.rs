//! Paints labels and notices over the game. They shrink with it, and keep clear of each other.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Align2, Color32, FontId, Pos2, Shape, vec2};

use super::egui_color;
use crate::scenes::STAGE;

const SHADE: Color32 = Color32::from_rgba_premultiplied(7, 7, 14, 215);
const MARGIN: f32 = 14.0;
/// Text shrinks no further than this share of its size.
const LEAST_SCALE: f32 = 0.65;

/// What the font lacks.
#[derive(Clone, Copy)]
pub enum Icon {
    Heart,
    Star,
}

impl Icon {
    /// A filled outline of the given radius.
    fn shape(self, center: Pos2, radius: f32, color: Color32) -> Shape {
        const CORNERS: u32 = 30;
        let corner = |index: u32| {
            let angle = index as f32 / CORNERS as f32 * TAU;
            let cos = |times: f32| (times * angle).cos();
            match self {
                Self::Heart => {
                    let up = 13.0 * cos(1.0) - 5.0 * cos(2.0) - 2.0 * cos(3.0) - cos(4.0);
                    vec2(angle.sin().powi(3), -(up + 2.0) / 16.0)
                }
                // Each of its ten sides gets three of the corners.
                Self::Star => {
                    let side = index / 3;
                    let length = if side.is_multiple_of(2) { 1.1 } else { 0.45 };
                    egui::Vec2::angled((side as f32 / 10.0 - 0.25) * TAU) * length
                }
            }
        };
        // Neither is convex, but each can be seen whole from its center.
        let mut fan = egui::Mesh::default();
        for index in 0..CORNERS {
            fan.colored_vertex(center + corner(index) * radius, color);
            fan.add_triangle(index, (index + 1) % CORNERS, CORNERS);
        }
        fan.colored_vertex(center, color);
        fan.into()
    }
}

pub struct Overlay {
    painter: egui::Painter,
    area: egui::Rect,
    scale: f32,
    /// Where the labels are so far.
    taken: Vec<egui::Rect>,
}

impl Overlay {
    pub fn new(painter: egui::Painter, area: egui::Rect) -> Self {
        Self {
            painter,
            area,
            scale: (area.width() / STAGE.x).clamp(LEAST_SCALE, 1.0),
            taken: Vec::new(),
        }
    }

    /// A gauge along the top edge, filled from 0 to 1.
    pub fn gauge(&self, share: f32, color: Color) {
        let track = self.inner().with_min_y(self.area.top() + 4.0 * self.scale);
        let track = track.with_max_y(track.top() + 4.0 * self.scale);
        self.painter.rect_filled(track, 2, SHADE);
        let filled = track.with_max_x(track.left() + track.width() * share);
        self.painter.rect_filled(filled, 2, egui_color(color));
    }

    /// Shaded text at a corner or an edge's middle, or as near as earlier labels let it.
    pub fn label(&mut self, anchor: Align2, text: &str, size: f32, color: Color) {
        self.label_with_icons(anchor, text, size, color, &[]);
    }

    pub fn label_with_icons(
        &mut self,
        anchor: Align2,
        text: &str,
        size: f32,
        color: Color,
        icons: &[Icon],
    ) {
        let (size, color, area) = (size * self.scale, egui_color(color), self.inner());
        let text =
            (self.painter).layout(text.into(), FontId::proportional(size), color, area.width());
        let padding = vec2(7.0, 3.0) * self.scale;
        let content = text.size() + vec2(size * icons.len() as f32, 0.0);
        let mut place = anchor
            .align_size_within_rect(content, area)
            .expand2(padding);
        while let Some(other) = self.taken.iter().find(|other| other.intersects(place)) {
            let shift = match anchor.y() {
                Align::Max => other.top() - place.bottom() - 2.0,
                _ => other.bottom() - place.top() + 2.0,
            };
            place = place.translate(vec2(0.0, shift));
        }
        self.taken.push(place);
        self.painter.rect_filled(place, 4, SHADE);
        let mut center = place.left_center() + vec2(padding.x + text.size().x + size / 2.0, 0.0);
        for icon in icons {
            self.painter.add(icon.shape(center, 0.42 * size, color));
            center.x += size;
        }
        self.painter.galley(place.min + padding, text, color);
    }

    /// A framed box, `depth` of the way down.
    pub fn notice(&self, depth: f32, title: &str, color: Color, body: &str) {
        let (color, margin) = (egui_color(color), MARGIN * self.scale);
        let room = self.inner().shrink(margin);
        let lay_out = |text: &str, size: f32, color| {
            let font = FontId::proportional(size * self.scale);
            (self.painter).layout(text.into(), font, color, room.width().min(560.0))
        };
        let (title, body) = (
            lay_out(title, 22.0, color),
            lay_out(body, 17.0, Color32::WHITE),
        );
        let to_body = vec2(0.0, title.size().y + 6.0 * self.scale);
        let size = title.size().max(to_body + body.size());
        let corner = room.min + (room.size() - size) * vec2(0.5, depth);
        let frame = egui::Rect::from_min_size(corner, size).expand(margin);
        (self.painter).rect(frame, 8, SHADE, (1.5, color), egui::StrokeKind::Outside);
        self.painter.galley(corner, title, color);
        self.painter.galley(corner + to_body, body, color);
    }

    fn inner(&self) -> egui::Rect {
        self.area.shrink(MARGIN * self.scale)
    }
}
