//! Which collider was clicked, as `CollisionPickingPlugin` tells.

use bevy::picking::PickingSystems;
use bevy::picking::pointer::{PointerAction, PointerInput};
use bevy::prelude::*;
use bevy_egui::input::EguiWantsInput;
use bevy_hitbox::prelude::*;

use super::layout::Layout;
use crate::compare;

#[derive(Resource, Default)]
pub struct Selection(pub Option<Entity>);

pub fn plugin(app: &mut App) {
    app.add_plugins((CollisionPickingPlugin, pick_only_on_press))
        .init_resource::<Selection>()
        .add_observer(select)
        .add_systems(Update, frame_selection);
}

/// Picking is a spatial query, which may build a tree. If it ran whenever the pointer is over the
/// window, the panel would time the pointer.
fn pick_only_on_press(app: &mut App) {
    let picking = PickingSystems::Backend.run_if(is_game_pressed);
    app.configure_sets(PreUpdate, picking.run_if(not(compare::is_running)));
}

fn is_game_pressed(mut inputs: MessageReader<PointerInput>, layout: Res<Layout>) -> bool {
    let is_on_game = |place: Vec2| layout.game.contains(place / layout.zoom);
    let presses = inputs.read().filter(|input| {
        matches!(input.action, PointerAction::Press(_)) && is_on_game(input.location.position)
    });
    // Counting reads them all, and leaves none for the next frame.
    presses.count() > 0
}

/// It takes the press, because a bullet is gone from under the pointer by the release. A press on no
/// collider goes to the window, and so clears the selection.
fn select(
    mut press: On<Pointer<Press>>,
    egui: Res<EguiWantsInput>,
    colliders: Query<NameOrEntity, With<Collider>>,
    mut selection: ResMut<Selection>,
) {
    press.propagate(false);
    if !egui.is_pointer_over_area() {
        let collider = colliders.get(press.entity).ok();
        selection.0 = collider
            .inspect(|name| debug!("selected: {name}"))
            .map(|it| it.entity);
    }
}

fn frame_selection(
    selection: Res<Selection>,
    colliders: Query<(&Collider, &GlobalTransform)>,
    mut gizmos: Gizmos,
) {
    let selected = selection.0.and_then(|entity| colliders.get(entity).ok());
    if let Some(bounds) = selected.and_then(|(collider, pose)| collider.bounds(pose)) {
        gizmos.rect_2d(bounds.center(), bounds.size() + 8.0, Color::WHITE);
    }
}

#[cfg(test)]
mod tests {
    use bevy::camera::NormalizedRenderTarget;
    use bevy::picking::pointer::{Location, PointerId};

    use super::*;

    #[test]
    fn only_a_press_on_the_game_picks() {
        #[derive(Resource, Default)]
        struct Picks(u32);

        let mut app = App::new();
        let pick = |mut picks: ResMut<Picks>| picks.0 += 1;
        app.add_plugins(pick_only_on_press)
            .add_message::<PointerInput>()
            .init_resource::<Picks>()
            .add_systems(PreUpdate, pick.in_set(PickingSystems::Backend));
        app.insert_resource(Layout::of(Vec2::new(1280.0, 720.0)));

        let hover = PointerAction::Move { delta: Vec2::ONE };
        let press = PointerAction::Press(PointerButton::Primary);
        for (action, x, picks) in [(hover, 500.0, 0), (press, 1100.0, 0), (press, 500.0, 1)] {
            let target = NormalizedRenderTarget::None {
                width: 1280,
                height: 720,
            };
            let position = Vec2::new(x, 300.0);
            let input = PointerInput::new(PointerId::Mouse, Location { target, position }, action);
            app.world_mut().write_message(input);
            app.update();
            app.update();
            assert_eq!(app.world().resource::<Picks>().0, picks);
        }
    }
}
