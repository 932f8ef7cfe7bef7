//! The actors, which bounce about and are green while they hit something.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::{Motion, random_point};

use super::{IN_SCENE, layer};
use crate::art::{self, Art};
use crate::scenes::{Crowd, Field, Player, Random, SceneSettings, move_to};

/// The benchmark's actors are too quick for the eye.
const PACE: f32 = 0.35;
const BATTED_SPEED: f32 = 5.0;

/// How many things an actor is hitting.
#[derive(Component, Default)]
pub struct HitCount(u32);

pub fn spawn(
    mut commands: Commands,
    settings: Res<SceneSettings>,
    field: Res<Field>,
    mut random: ResMut<Random>,
) {
    let actor = |_| {
        let mut motion = Motion::random(field.0, &mut random);
        motion.velocity *= PACE;
        let mut transform =
            Transform::from_translation(random_point(field.0, &mut random).extend(1.0));
        let size = settings.actor_size;
        let (collider, art, drawn) = if settings.every_shape && random.f32() < 0.75 {
            transform.rotate_z(random.f32() * TAU);
            unusual_shape(size, &mut random)
        } else if random.f32() < settings.circle_share {
            (Collider::circle(size / 2.0), Art::Disc, Vec2::splat(size))
        } else {
            (
                Collider::rectangle(size, size),
                Art::Square,
                Vec2::splat(size),
            )
        };
        let layers = HitLayers::new(layer::ACTOR, layer::ACTOR | layer::HERO);
        let sprite = art.tinted(drawn, art::GRAY);
        (
            Crowd,
            Name::new("actor"),
            HitCount::default(),
            collider,
            layers,
            motion,
            sprite,
            transform,
            IN_SCENE,
        )
    };
    commands.spawn_batch((0..settings.actors).map(actor).collect::<Vec<_>>());
}

/// A collider that is neither a circle nor a rectangle, its picture, and the picture's size.
fn unusual_shape(size: f32, random: &mut Random) -> (Collider, Art, Vec2) {
    let half = size / 2.0;
    let (square, line) = (Vec2::splat(size), (size / 8.0).max(1.0));
    match random.u8(..6) {
        0 => (Collider::point(), Art::Disc, Vec2::splat(2.0 * line)),
        1 => (
            Collider::segment(Vec2::NEG_Y * half, Vec2::Y * half),
            Art::Square,
            Vec2::new(line, size),
        ),
        2 => (Collider::capsule(size / 4.0, half), Art::Capsule, square),
        3 => (
            Collider::ellipse(size / 4.0, half),
            Art::Disc,
            Vec2::new(half, size),
        ),
        4 => {
            let corners = [Vec2::Y, Vec2::NEG_ONE, Vec2::new(1.0, -1.0)];
            let [a, b, c] = corners.map(|corner| corner * half);
            (Triangle2d::new(a, b, c).into(), Art::Triangle, square)
        }
        _ => {
            let joints = [(-10.0, -6.0), (-4.0, 6.0), (4.0, -6.0), (10.0, 6.0)];
            let joints = joints.map(|joint| Vec2::from(joint) * size / 24.0);
            (Collider::polyline(size / 12.0, joints), Art::Zigzag, square)
        }
    }
}

pub fn roam(mut actors: Query<(&mut Transform, &mut Motion)>) {
    for (mut transform, mut motion) in &mut actors {
        let position = motion.advance(transform.translation.xy());
        move_to(&mut transform, position);
    }
}

/// The solids detect the actors, so this looks only at the few actors that touch one.
pub fn bounce_off_solids(
    hits: Res<Hits>,
    space: SpatialQuery,
    solids: Query<Entity, With<StaticCollider>>,
    mut actors: Query<(&mut Transform, &mut Motion)>,
) {
    for hit in solids.iter().flat_map(|solid| hits.of(solid)) {
        if let Ok((mut transform, mut motion)) = actors.get_mut(hit.other)
            && let Some(contact) = space.contact(hit.other, hit.entity)
        {
            transform.translation += (contact.normal * contact.depth).extend(0.0);
            if motion.velocity.dot(contact.normal) < 0.0 {
                motion.velocity = motion.velocity.reflect(contact.normal);
            }
        }
    }
}

/// Observes the hero's sword, which sends an actor straight away from the hero.
pub fn bat_away(
    hit: On<HitStarted>,
    hero: Single<&Transform, With<Player>>,
    mut actors: Query<(&Transform, &mut Motion)>,
) {
    if let Ok((transform, mut motion)) = actors.get_mut(hit.other) {
        let away = (transform.translation - hero.translation).xy();
        motion.velocity = away.normalize_or(Vec2::X) * BATTED_SPEED;
    }
}

/// Every start is followed by exactly one end, so counting them never drifts.
pub fn show_hits(
    mut ended: MessageReader<HitEnded>,
    mut started: MessageReader<HitStarted>,
    mut actors: Query<(&mut HitCount, &mut Sprite)>,
) {
    let (calm, hitting) = (art::tint(art::GRAY), art::tint(art::GREEN));
    for hit in started.read() {
        if let Ok((mut count, mut sprite)) = actors.get_mut(hit.entity) {
            count.0 += 1;
            if count.0 == 1 {
                sprite.color = hitting;
            }
        }
    }
    for hit in ended.read() {
        if let Ok((mut count, mut sprite)) = actors.get_mut(hit.entity) {
            count.0 -= 1;
            if count.0 == 0 {
                sprite.color = calm;
            }
        }
    }
}
