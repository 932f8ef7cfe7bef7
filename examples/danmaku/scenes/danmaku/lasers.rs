//! The boss's lasers. A straight one is a long capsule, and a curved one is a polyline.

use std::f32::consts::TAU;

use bevy::{prelude::*, sprite::Anchor};
use bevy_hitbox::prelude::*;

use super::{IN_SCENE, enemies::Boss, layer, z};
use crate::art::{self, Art};
use crate::scenes::{Field, effects::Lifetime, facing};

const LASER_LAYERS: HitLayers = HitLayers::new(layer::LASER, layer::NOTHING);
const LASERS: u32 = 6;
const RADIUS: f32 = 4.0;
const CAST_PERIOD: u32 = 260;
const WARNING_TICKS: u32 = 60;
const LINKS: usize = 40;
const CURVED_SPEED: f32 = 4.5;

#[derive(Clone, Copy)]
pub enum LaserKind {
    Straight,
    Curved,
}

/// A beam that turns about the boss. It starts as a harmless thread, with no collider.
#[derive(Component)]
pub struct StraightLaser {
    length: f32,
    age: u32,
}

/// A snake of light. Its entity stays at the origin, so its collider's points are world positions.
#[derive(Component)]
pub struct CurvedLaser {
    heading: f32,
    age: u32,
}

pub fn cast(mut commands: Commands, field: Res<Field>, boss: Single<(Entity, &Boss, &Transform)>) {
    let (entity, boss, transform) = *boss;
    let Some(kind) = boss
        .spell()
        .lasers
        .filter(|_| boss.spell_ticks % CAST_PERIOD == 30)
    else {
        return;
    };
    for index in 0..LASERS {
        let heading = (index as f32 + 0.5) / LASERS as f32 * TAU;
        let mut laser =
            commands.spawn((Name::new("laser"), LASER_LAYERS, Lifetime(CAST_PERIOD - 20)));
        match kind {
            LaserKind::Straight => {
                let length = field.width();
                laser.insert((
                    StraightLaser { length, age: 0 },
                    ChildOf(entity),
                    Art::Beam.tinted(Vec2::new(2.0, length), art::RED),
                    Anchor::BOTTOM_CENTER,
                    facing(Vec2::ZERO, z::LASER - z::BULLET, Vec2::from_angle(heading)),
                ));
            }
            LaserKind::Curved => {
                laser.insert((
                    CurvedLaser { heading, age: 0 },
                    Collider::polyline(RADIUS, [transform.translation.xy(); LINKS + 1]),
                    Visibility::default(),
                    IN_SCENE,
                ));
                for _ in 0..LINKS {
                    laser.with_child(Art::Beam.tinted(Vec2::ONE, art::GREEN));
                }
            }
        }
    }
}

pub fn sweep(
    mut commands: Commands,
    mut lasers: Query<(Entity, &mut StraightLaser, &mut Transform)>,
) {
    for (entity, mut laser, mut transform) in &mut lasers {
        transform.rotate_z(0.0022);
        laser.age += 1;
        if laser.age == WARNING_TICKS {
            // `Anchor` moves only the sprite. The offset does the same for the collider.
            let to_middle = Vec2::Y * laser.length / 2.0;
            commands.entity(entity).try_insert((
                Collider::capsule(RADIUS, laser.length).with_offset(to_middle),
                Art::Beam.tinted(Vec2::new(3.5 * RADIUS, laser.length), art::RED),
            ));
        }
    }
}

/// Changes the polyline in place: the tail's point becomes the new head.
pub fn slither(mut lasers: Query<(&mut CurvedLaser, &mut Collider)>) {
    for (mut laser, mut collider) in &mut lasers {
        laser.age += 1;
        let heading = laser.heading + (laser.age as f32 * 0.06).sin() * 0.9;
        if let ColliderShape::Polyline { points, .. } = collider.shape_mut() {
            let head = points[0] + Vec2::from_angle(heading) * CURVED_SPEED;
            points.rotate_right(1);
            points[0] = head;
        }
    }
}

/// Lays a sprite along each link of a curved laser.
pub fn draw_links(
    lasers: Query<(&Collider, &Children), With<CurvedLaser>>,
    mut links: Query<&mut Transform>,
) {
    for (collider, children) in &lasers {
        let ColliderShape::Polyline { points, .. } = collider.shape() else {
            continue;
        };
        for (index, (&[from, to], &child)) in points.array_windows().zip(children).enumerate() {
            let taper = ((index as f32 + 0.5) / LINKS as f32 * TAU / 2.0)
                .sin()
                .sqrt();
            let scale = Vec3::new(3.5 * RADIUS * taper, from.distance(to) * 1.15, 1.0);
            if let Ok(mut link) = links.get_mut(child) {
                *link = facing(from.midpoint(to), z::LASER, to - from).with_scale(scale);
            }
        }
    }
}
