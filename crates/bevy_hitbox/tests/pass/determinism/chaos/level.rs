//! A tile map that is dug away, one-way lifts, and bodies that the mover takes through them.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use super::record::Record;
use super::shapes::{any_map, any_pose, every_shape};
use super::{Chaos, FIELD};
use crate::support::{any_spot, at};

const LEVEL: u32 = 1 << 4;
const EXTENT: UVec2 = UVec2::splat(25);
const BODIES: u8 = 16;

#[derive(Default)]
pub struct Level {
    map: Option<Entity>,
    lifts: Vec<Entity>,
    bodies: Vec<Body>,
}

struct Body {
    shape: Collider,
    pose: Transform,
    velocity: Vec2,
    settings: SlideSettings,
    /// The layers that stop it. The actors are on some, and push it about.
    walls: u32,
}

impl Chaos {
    pub(super) fn build_level(&mut self) {
        let layers = HitLayers::new(LEVEL, 1);
        let map = any_map(&mut self.rng, EXTENT, Vec2::splat(16.0), 15);
        self.level.map = Some(self.spawn((map, at(0.3, -3.3), layers, StaticCollider)));

        let mut cells = HitTileMap::new(uvec2(12, 1), vec2(16.0, 4.0));
        (0..12).for_each(|x| _ = cells.set(uvec2(x, 0), HitTile::OneWay));
        let plank = (Collider::rectangle(190.0, 4.0), OneWayCollider::default());
        self.level.lifts = vec![
            self.spawn((Collider::tiles(cells), at(0.0, -150.0), layers)),
            self.spawn((plank, at(-100.0, -190.0), layers)),
        ];
        self.level.bodies = (0..BODIES).map(|_| Body::new(&mut self.rng)).collect();
    }

    pub(super) fn change_level(&mut self) {
        for &lift in &self.level.lifts {
            self.game.transform(lift).translation.y += 1.7;
        }
        let cell = uvec2(self.rng.u32(..EXTENT.x), self.rng.u32(..EXTENT.y));
        let mut map = self.game.collider(self.level.map.unwrap());
        map.tiles_mut().unwrap().set(cell, HitTile::Empty);
    }
}

impl Level {
    pub fn move_bodies(&mut self, space: &SpatialQuery, rng: &mut Rng, record: &mut Record) {
        for body in &mut self.bodies {
            body.step(space, record);
            if body.pose.translation.abs().max_element() > FIELD || rng.u8(..30) == 0 {
                *body = Body::new(rng);
            }
        }
    }
}

impl Body {
    fn new(rng: &mut Rng) -> Self {
        let mut stepping = SlideSettings::platformer();
        (stepping.snap, stepping.step_height, stepping.max_slope) = (6.0, 17.0, 0.9);
        stepping.drop_through = rng.u8(..4) == 0;
        let all = [
            SlideSettings::top_down(),
            SlideSettings::projectile(),
            SlideSettings::platformer(),
            stepping,
        ];
        // Upright boxes, circles and capsules have a path of their own.
        let spot = any_spot(rng, FIELD);
        let (shape, pose) = match rng.u8(..6) {
            0 => (Collider::rectangle(12.0, 22.0), at(spot.x, spot.y)),
            1 => (Collider::circle(6.0), at(spot.x, spot.y)),
            2 => (Collider::capsule(6.0, 10.0), at(spot.x, spot.y)),
            _ => (every_shape(rng), any_pose(rng, FIELD)),
        };
        Self {
            shape,
            pose,
            velocity: any_spot(rng, 6.0),
            settings: all[usize::from(rng.u8(..4))],
            walls: [LEVEL, LEVEL, LEVEL | 1][usize::from(rng.u8(..3))],
        }
    }

    fn step(&mut self, space: &SpatialQuery, record: &mut Record) {
        let (motion, walls) = (
            self.velocity - self.settings.up * 0.4,
            SpatialFilter::layers(self.walls),
        );
        let result = space.move_and_slide(&self.shape, self.pose, motion, &self.settings, walls);
        record.add("move_and_slide", [result]);
        record.add("floors", result.floor);
        record.add("walls", result.wall);
        record.add("velocities", [result.clip(motion), result.bounce(motion)]);
        self.pose.translation += result.motion.extend(0.0);
        self.velocity = match self.settings == SlideSettings::projectile() {
            true => result.bounce(motion),
            false => result.clip(motion).with_x(motion.x),
        };
    }
}
