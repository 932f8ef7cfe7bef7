//! The quadtree of `hitbox_broadphase`.

use hitbox_broadphase::{Aabb, Anchor, BoxId, Measure, NearestQuery, Shapes, SpaceId};
use hitbox_scenes::{Actor, Role};

use super::factions::center;
use crate::measure::{boxes::ours::SceneIndex, race::settings::Setting};

/// The boxes of a scene that has no tiles, as points.
struct Centers<'a>(&'a [Aabb]);

impl Shapes for Centers<'_> {
    fn anchor(&self, id: BoxId) -> Anchor {
        Anchor {
            center: center(&self.0[id.slot()]).to_array(),
            bounding_radius: 0.0,
            rank: id.to_bits(),
        }
    }

    fn distance(&self, _: BoxId, _: [f32; 2]) -> Option<f32> {
        None
    }
}

pub fn quadtree<'a>(actors: &'a [Actor], roles: &'a [Role]) -> Setting<'a> {
    Setting::new("Auto", move || {
        let mut scene = SceneIndex::new(actors);
        let mut neighbors = Default::default();
        move |boxes, pairs| {
            scene.refill(boxes);
            let space = scene.index.space(SpaceId::default());
            for (actor, (aabb, role)) in (0..).zip(boxes.iter().zip(roles)) {
                let query = NearestQuery {
                    point: center(aabb).to_array(),
                    range: f32::INFINITY,
                    mask: !role.member_of(),
                    count: 1,
                    measure: Measure::Center,
                    partition: None,
                };
                space.nearest(&query, &Centers(boxes), |_| true, &mut neighbors);
                pairs.extend(
                    neighbors
                        .first()
                        .map(|enemy| [actor, scene.actor(enemy.id)]),
                );
            }
        }
    })
}
