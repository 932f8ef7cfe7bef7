//! Shares the window between the game and the panel.

use bevy::prelude::*;
use bevy_egui::EguiContext;

use crate::scenes::STAGE;

/// The width of the panel beside the game.
pub const PANEL_WIDTH: f32 = 320.0;

/// A smaller game has no room for Compare's window, nor for the list of keys.
const ROOMY: Vec2 = Vec2::new(720.0, 620.0);

/// Where the game is. The panel has the rest of the window.
#[derive(Resource, Clone, Copy)]
pub struct Layout {
    /// From the window's top left corner, in egui's points.
    pub game: Rect,
    pub is_panel_below: bool,
    /// The logical pixels in a point. Ctrl with + or - changes it.
    pub zoom: f32,
}

pub fn plugin(app: &mut App) {
    app.insert_resource(Layout::of(STAGE))
        .add_systems(PreUpdate, follow_window);
}

fn follow_window(
    window: Single<&Window>,
    mut context: Single<&mut EguiContext>,
    mut layout: ResMut<Layout>,
) {
    let zoom = context.get_mut().zoom_factor();
    *layout = Layout {
        zoom,
        ..Layout::of(window.size() / zoom)
    };
}

impl Layout {
    /// Puts the panel beside the game or below it, whichever shows the game larger.
    pub fn of(window: Vec2) -> Self {
        let beside = window - Vec2::X * PANEL_WIDTH;
        let above = window.with_y((window.x * STAGE.y / STAGE.x).min(window.y / 2.0));
        let scale = |game: Vec2| (game / STAGE).min_element();
        let is_panel_below = scale(above) > scale(beside);
        let game = if is_panel_below { above } else { beside };
        Self {
            game: Rect::from_corners(Vec2::ZERO, game.round().max(Vec2::ONE)),
            is_panel_below,
            zoom: 1.0,
        }
    }

    pub fn is_roomy(&self) -> bool {
        self.game.size().cmpge(ROOMY).all()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tall_window_has_the_panel_below_and_a_wide_one_beside() {
        for (window, game, is_panel_below) in [
            ([1280, 720], [960, 720], false),
            ([844, 390], [524, 390], false),
            ([390, 720], [390, 293], true),
            ([768, 1024], [768, 512], true),
        ] {
            let layout = Layout::of(IVec2::from(window).as_vec2());
            assert_eq!(layout.game.size(), IVec2::from(game).as_vec2());
            assert_eq!(layout.is_panel_below, is_panel_below);
        }
    }

    #[test]
    fn from_a_phone_up_both_the_game_and_the_panel_have_room() {
        let sizes = || (320..2000).step_by(7).map(|size| size as f32);
        for window in sizes().flat_map(|x| sizes().map(move |y| Vec2::new(x, y))) {
            let layout = Layout::of(window);
            let axis = [Vec2::X, Vec2::Y][usize::from(layout.is_panel_below)];
            let panel = window - layout.game.size() * axis;
            assert!(panel.x >= PANEL_WIDTH && panel.y >= 160.0, "{window}");
            assert!(
                layout.game.width() >= 210.0 && layout.game.height() >= 160.0,
                "{window}"
            );
        }
    }
}
