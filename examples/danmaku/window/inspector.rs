//! What the panel tells about the collider that was clicked.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::{egui::Ui, input::EguiWantsInput};
use bevy_hitbox::prelude::*;

use super::{PANEL_WIDTH, grouped, panel::row};

/// The most entities that are named among the hits.
const NAMED_HITS: usize = 3;

#[derive(Resource, Default)]
struct Selection(Option<Entity>);

pub fn plugin(app: &mut App) {
    app.add_plugins(CollisionPickingPlugin)
        .init_resource::<Selection>()
        .add_observer(select)
        .add_systems(Update, frame_selection);
}

/// It takes the press, because a bullet is gone from under the pointer by the release. A press on no
/// collider goes to the window, and so clears the selection.
fn select(
    mut press: On<Pointer<Press>>,
    window: Single<&Window>,
    egui: Res<EguiWantsInput>,
    colliders: Query<&Collider>,
    mut selection: ResMut<Selection>,
) {
    press.propagate(false);
    let is_on_panel = press.pointer_location.position.x >= window.width() - PANEL_WIDTH;
    if !is_on_panel && !egui.is_pointer_over_area() {
        selection.0 = colliders.get(press.entity).ok().map(|collider| {
            debug!("selected a {}", in_words(collider.shape()));
            press.entity
        });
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

type Described<'a> = (&'a Collider, Option<&'a HitLayers>, Option<&'a HitOwner>);

#[derive(SystemParam)]
pub struct Inspector<'w, 's> {
    selection: Res<'w, Selection>,
    colliders: Query<'w, 's, Described<'static>>,
    hits: Res<'w, Hits>,
    swarm_hits: Res<'w, SwarmHits>,
}

impl Inspector<'_, '_> {
    pub fn show(&self, ui: &mut Ui) {
        let Some(lines) = self.selection.0.and_then(|entity| self.lines(entity)) else {
            return;
        };
        for (name, text) in lines {
            row(ui, name, |ui| ui.strong(text));
        }
        ui.separator();
    }

    fn lines(&self, entity: Entity) -> Option<[(&'static str, String); 4]> {
        let (collider, layers, owner) = self.colliders.get(entity).ok()?;
        let layers = layers.copied().unwrap_or_default();
        let [member_of, detects] = [layers.member_of, layers.detects].map(layer_numbers);
        let owner = owner.map_or("itself".into(), |owner| owner.0.to_string());

        let others = self.hits.of(entity).map(|hit| hit.other.to_string());
        let mut hits: Vec<_> = others.take(NAMED_HITS).collect();
        let count = self.hits.of(entity).count() + self.swarm_hits.on(entity).count();
        match (hits.len(), count - hits.len()) {
            (0, count) => hits.push(grouped(count)),
            (_, 0) => {}
            (_, more) => hits.push(format!("{} more", grouped(more))),
        }
        Some([
            ("Shape", in_words(collider.shape())),
            ("Layers", format!("on {member_of}; detects {detects}")),
            ("Entity", format!("{entity}, owned by {owner}")),
            ("Hits", hits.join(", ")),
        ])
    }
}

fn layer_numbers(mask: u32) -> String {
    let bits = (0..u32::BITS).filter(|bit| mask >> bit & 1 == 1);
    let numbers: Vec<_> = bits.map(|bit| bit.to_string()).collect();
    match mask {
        0 => "none".into(),
        u32::MAX => "all".into(),
        _ if mask.is_power_of_two() => format!("layer {}", numbers[0]),
        _ => format!("layers {}", numbers.join(", ")),
    }
}

fn in_words(shape: &ColliderShape) -> String {
    use ColliderShape::*;
    match shape {
        Point => "point".into(),
        Circle { radius } => format!("circle, radius {radius:.1}"),
        Rectangle { width, height } => format!("rectangle, {width:.1} × {height:.1}"),
        Capsule { radius, length } => format!("capsule, radius {radius:.1}, length {length:.1}"),
        Ellipse {
            half_width,
            half_height,
        } => format!("ellipse, radii {half_width:.1} and {half_height:.1}"),
        Segment { a, b } => format!("segment, length {:.1}", a.distance(*b)),
        Sector { radius, .. } => format!("sector, radius {radius:.1}"),
        ConvexPolygon { points } => format!("convex polygon, {} corners", points.len()),
        Polyline { points, .. } => format!("polyline, {} points", points.len()),
        Polygon(polygon) => format!("polygon, {} corners", polygon.outline().len()),
        Compound(compound) => format!("compound, {} parts", compound.parts().len()),
        Tiles(map) => format!("tile map, {} × {} cells", map.cells().x, map.cells().y),
        other => format!("{other:?}"),
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;

    use super::*;
    use crate::{scenes::Player, testing::Game};

    #[test]
    fn it_tells_the_shape_layers_owner_and_hits_of_the_graze_ring() {
        let mut game = Game::new("--actors 0");
        game.world().init_resource::<Selection>();
        game.hold(1, |_| {});
        let ship = game.all::<Player>()[0];
        let mut owned = game.all::<HitOwner>().into_iter();
        let ring = owned
            .find(|&it| game.get::<HitOwner>(it).0 == ship)
            .unwrap();
        let place = *game.get::<Transform>(ship);
        let bullet = (Collider::point(), HitLayers::new(1 << 3, 0), place);
        let [a, b, c, ..] = [(); 5].map(|()| game.world().spawn(bullet.clone()).id());
        game.play(1);

        let read = move |inspector: Inspector| inspector.lines(ring);
        let lines = game.world().run_system_once(read).unwrap().unwrap();
        let expected = [
            "circle, radius 22.0",
            "on layer 0; detects layers 3, 4",
            &format!("{ring}, owned by {ship}"),
            &format!("{a}, {b}, {c}, 2 more"),
        ];
        assert_eq!(lines.map(|line| line.1), expected);

        game.world().despawn(ship);
        assert_eq!(game.world().run_system_once(read).unwrap(), None);
    }
}
