//! What the panel tells about the collider that was clicked.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::{self, Ui};
use bevy_hitbox::prelude::*;

use super::{grouped, selection::Selection, widgets::row};
use crate::scenes::Scene;

type Described<'a> = (&'a Collider, Option<&'a HitLayers>, Option<&'a HitOwner>);

#[derive(SystemParam)]
pub struct Inspector<'w, 's> {
    selection: Res<'w, Selection>,
    scene: Res<'w, State<Scene>>,
    colliders: Query<'w, 's, Described<'static>>,
    names: Query<'w, 's, &'static Name>,
    hits: Res<'w, Hits>,
    swarm_hits: Res<'w, SwarmHits>,
}

impl Inspector<'_, '_> {
    pub fn show(&self, ui: &mut Ui) {
        let Some(lines) = self.selection.0.and_then(|entity| self.lines(entity)) else {
            return row(ui, "Inspect", |ui| {
                ui.label("Click any collider in the game.")
            });
        };
        for (name, text) in lines {
            let text = egui::Label::new(egui::RichText::new(text).strong());
            // A list that wrapped would shake all below it as the hits come and go.
            row(ui, name, |ui| ui.add(text.truncate()));
        }
    }

    fn lines(&self, entity: Entity) -> Option<[(&'static str, String); 5]> {
        let (collider, layers, owner) = self.colliders.get(entity).ok()?;
        let layers = layers.copied().unwrap_or_default();
        let name = match owner {
            Some(owner) => format!("{} of the {}", self.name(entity), self.name(owner.0)),
            None => self.name(entity).into(),
        };
        Some([
            ("Inspect", name),
            ("Shape", in_words(collider.shape())),
            ("Layers", self.layer_names(layers.member_of)),
            ("Detects", self.layer_names(layers.detects)),
            ("Hits", self.hit_names(entity)),
        ])
    }

    fn name(&self, entity: Entity) -> &str {
        // A hit outlasts its entity until the next pass.
        self.names.get(entity).map_or("gone", Name::as_str)
    }

    fn layer_names(&self, mask: u32) -> String {
        let layers = self.scene.layer_names().iter();
        list(
            layers
                .filter(|(bit, _)| mask & bit != 0)
                .map(|(_, name)| name.to_string()),
        )
    }

    fn hit_names(&self, entity: Entity) -> String {
        let colliders = self.hits.of(entity).map(|hit| hit.other);
        let others = colliders.chain(self.swarm_hits.on(entity).map(|hit| hit.swarm));
        let mut names: Vec<_> = others.map(|other| self.name(other)).collect();
        names.sort_unstable();
        list(names.chunk_by(|a, b| a == b).map(|same| match same {
            [name] => name.to_string(),
            _ => format!("{} × {}", grouped(same.len()), same[0]),
        }))
    }
}

fn list(names: impl Iterator<Item = String>) -> String {
    (names.reduce(|list, name| format!("{list}, {name}"))).unwrap_or_else(|| "none".into())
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
        let mut game = Game::new("--actors 0 --fireflies 0");
        game.world().init_resource::<Selection>();
        game.hold(1, |_| {});
        let ship = game.all::<Player>()[0];
        let mut owned = game.all::<HitOwner>().into_iter();
        let ring = owned
            .find(|&it| game.get::<HitOwner>(it).0 == ship)
            .unwrap();
        let place = *game.get::<Transform>(ship);
        for name in ["bullet", "laser", "bullet"] {
            let layers = HitLayers::new(1 << 3, 0);
            game.world()
                .spawn((Name::new(name), Collider::point(), layers, place));
        }
        game.play(1);

        let read = move |inspector: Inspector| inspector.lines(ring);
        let lines = game.world().run_system_once(read).unwrap().unwrap();
        let expected = [
            "graze ring of the ship",
            "circle, radius 22.0",
            "player",
            "bullets, lasers",
            "2 × bullet, laser",
        ];
        assert_eq!(lines.map(|line| line.1), expected);

        game.world().despawn(ship);
        assert_eq!(game.world().run_system_once(read).unwrap(), None);
    }

    #[test]
    fn every_collider_and_layer_of_every_scene_has_a_name() {
        for scene in [
            "danmaku",
            "danmaku --bullets swarm",
            "actors",
            "battle",
            "cavern",
        ] {
            let mut game = Game::new(&format!("--scene {scene} --actors 20 --fireflies 20"));
            // Long enough for shots, a drone, lasers and a champion.
            game.hold(52, |controls| controls.primary = true);
            let layers = game.resource::<State<Scene>>().layer_names().iter();
            let named: u32 = layers.map(|(bit, _)| bit).sum();
            for entity in [game.all::<Collider>(), game.all::<HitSwarm>()].concat() {
                let layers = *game.get::<HitLayers>(entity);
                assert_eq!((layers.member_of | layers.detects) & !named, 0, "{scene}");
                assert!(
                    game.world().get::<Name>(entity).is_some(),
                    "{scene}: {layers:?}"
                );
            }
        }
    }
}
