//! bevy_hitbox's `move_and_slide`, on a tile map.

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_hitbox::prelude::*;
use hitbox_scenes::Cave;

use crate::scenes::{
    actors::collider,
    bodies::{Mover, SHAPES},
    caves::tile_map,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    TopDown,
    Platformer,
    /// A platformer with `snap` and `step_height`.
    Stepping,
}

pub const STYLES: [(&str, Style); 3] = [
    ("top-down", Style::TopDown),
    ("platformer", Style::Platformer),
    ("platformer, snap and steps", Style::Stepping),
];

/// The bodies have their outlines moved outward by `margin`.
pub fn mover(cave: &Cave, style: Style, margin: f32) -> Mover {
    let mut settings = match style {
        Style::TopDown => SlideSettings::top_down(),
        Style::Platformer | Style::Stepping => SlideSettings::platformer(),
    };
    if style == Style::Stepping {
        settings.snap = Cave::CELL / 4.0;
        settings.step_height = Cave::CELL / 4.0;
    }
    let shapes = SHAPES.map(|shape| collider(shape, margin));

    let mut app = App::new();
    app.add_plugins(CollisionPlugin::default());
    let world = app.world_mut();
    world.resource_mut::<CollisionSettings>().parallel = false;
    world.spawn((Collider::tiles(tile_map(cave)), StaticCollider));
    app.update();

    let mut state = SystemState::<SpatialQuery>::new(app.world_mut());
    Box::new(move |bodies| {
        let space = state.get(app.world()).expect("the plugin is there");
        for body in bodies {
            let shape = &shapes[body.shape];
            let slide = space.move_and_slide(shape, body.position, body.wish, &settings, default());
            body.position += slide.motion;
            body.wish = slide.clip(body.wish);
            body.on_floor = slide.floor.is_some();
        }
    })
}
