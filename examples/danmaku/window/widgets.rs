//! The look of the panel, and the widgets that it is made of.

use std::{ops::RangeInclusive, sync::Arc};

use bevy::prelude::*;
use bevy_egui::egui::{self, Slider, Ui, emath::Numeric};
use bevy_egui::{EguiContext, EguiPreUpdateSet};

use super::grouped;
use crate::numbers;

/// The width of a row's name.
const NAME_WIDTH: f32 = 70.0;

pub fn plugin(app: &mut App) {
    let set_up = set_up.after(EguiPreUpdateSet::InitContexts);
    app.add_systems(PreUpdate, set_up.before(EguiPreUpdateSet::BeginPass));
}

fn set_up(mut context: Single<&mut EguiContext, Added<EguiContext>>) {
    let context = context.get_mut();
    context.set_fonts(fonts());
    context.set_theme(egui::Theme::Dark);
    // Or else, in slow frames, the click that would lighten the load counts as a long press.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.all_styles_mut(|style| {
        // On a touch screen, a drag that starts on a label must scroll.
        style.interaction.selectable_labels = false;
        style.spacing.interact_size.x = 54.0;
        // Always in sight, to show that there is more.
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.visuals.slider_trailing_fill = true;
        style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(180);
    });
}

/// One of egui's four fonts. The others would add half a megabyte to the page's download.
fn fonts() -> egui::FontDefinitions {
    let mut fonts = egui::FontDefinitions::empty();
    let font = egui::FontData::from_static(epaint_default_fonts::UBUNTU_LIGHT);
    fonts.font_data.insert("text".into(), Arc::new(font));
    for family in fonts.families.values_mut() {
        family.push("text".into());
    }
    fonts
}

/// A name, and some widgets that line up with those of the other rows.
pub fn row<R>(ui: &mut Ui, name: &str, widgets: impl FnOnce(&mut Ui) -> R) {
    ui.horizontal(|ui| {
        let width = ui.label(name).rect.width();
        ui.add_space(NAME_WIDTH - width);
        widgets(ui);
    });
}

/// A button that stays lit while it is on. When off, egui's own looks like a label.
pub fn switch(ui: &mut Ui, is_on: bool, text: impl Into<egui::WidgetText>) -> egui::Response {
    ui.add(egui::Button::new(text.into()).selected(is_on))
}

/// A [`switch`] for each of a setting's values.
pub fn choice<T: Copy + PartialEq>(ui: &mut Ui, setting: &mut T, values: &[(T, &str)]) {
    for &(value, name) in values {
        if switch(ui, *setting == value, name).clicked() {
            *setting = value;
        }
    }
}

/// A typed number counts once it is complete.
pub fn slider<T: Numeric>(value: &mut T, range: RangeInclusive<T>) -> Slider<'_> {
    Slider::new(value, range)
        .custom_parser(numbers::parse)
        .update_while_editing(false)
}

/// A slider of whole numbers.
pub fn logarithmic<T: Numeric>(value: &mut T, range: RangeInclusive<T>) -> Slider<'_> {
    slider(value, range)
        .logarithmic(true)
        .smallest_positive(1.0)
        .fixed_decimals(0)
        .custom_formatter(|value, _| grouped(value.round() as usize))
}

/// A slider and an Auto switch, for `None`. Meanwhile the slider rests at the automatic value, or
/// shows a dash if that is not known.
pub fn auto_or<T: Copy + Default>(
    ui: &mut Ui,
    setting: &mut Option<T>,
    automatic: impl FnOnce() -> Option<T>,
    slider: fn(&mut T) -> Slider,
) {
    let known = setting.or_else(automatic);
    let mut value = known.unwrap_or_default();
    let mut slider = slider(&mut value).clamping(egui::SliderClamping::Edits);
    if known.is_none() {
        slider = slider.custom_formatter(|_, _| "–".into());
    }
    let response = ui.add(slider);
    if response.changed() || response.dragged() {
        *setting = Some(value);
    }
    if switch(ui, setting.is_none(), "Auto").clicked() {
        *setting = setting.is_none().then_some(value);
    }
}
