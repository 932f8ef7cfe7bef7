//! The slimes, which crawl, hop and drop all over the level, and go for a hero who is near.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use super::plan::{self, CELL};
use super::{Expedition, IN_SCENE, body::Body, hero::Hero, layer, terrain::Terrain, z};
use crate::art::{self, Art};
use crate::scenes::{Crowd, Field, Random, Scene, SceneSettings, effects::flash, move_to};

/// A slime must fit the cell in which it appears.
pub const MAX_SLIME_SIZE: f32 = CELL - 2.0;

const COLORS: [Color; 4] = [art::GREEN, art::CYAN, art::VIOLET, art::PINK];
/// A slime sees the hero from this far, and never appears nearer.
const SIGHT: f32 = 6.0 * CELL;
/// On a floor, a slime has a new idea once in this many ticks.
const WHIM_TICKS: u32 = 70;

#[derive(Component)]
pub struct Slime {
    pub squashed: bool,
    /// Its speed along x.
    pace: f32,
    /// With numbers of its own, it does the same on whichever thread it runs.
    random: Rng,
}

pub fn spawn(
    mut commands: Commands,
    (settings, field): (Res<SceneSettings>, Res<Field>),
    mut random: ResMut<Random>,
    terrain: Single<&Terrain>,
    hero: Single<&Transform, With<Hero>>,
) {
    let size = settings.actor_size.min(MAX_SLIME_SIZE);
    let slime = |index: usize| {
        let position = lair(&terrain, &field, Some(hero.translation.xy()), &mut random);
        let (collider, art) = if random.f32() < settings.circle_share {
            (Collider::circle(size / 2.0), Art::Slime)
        } else {
            (Collider::rectangle(size, size), Art::Jelly)
        };
        (
            Crowd,
            Name::new("slime"),
            Slime {
                squashed: false,
                pace: (0.5 + 0.7 * random.f32()).copysign(random.f32() - 0.5),
                random: random.fork(),
            },
            Body::default(),
            collider,
            HitLayers::new(layer::SLIME, layer::SLIME),
            art.tinted(Vec2::splat(size), COLORS[index % COLORS.len()]),
            Transform::from_translation(position.extend(z::SLIME)),
            IN_SCENE,
        )
    };
    commands.spawn_batch((0..settings.actors).map(slime).collect::<Vec<_>>());
}

/// A random place in the open, out of the hero's sight.
fn lair(terrain: &Terrain, field: &Field, hero: Option<Vec2>, random: &mut Rng) -> Vec2 {
    (terrain.random_air(random))
        .map(|cell| field.min + plan::center(cell))
        .find(|&place| hero.is_none_or(|hero| hero.distance(place) > SIGHT))
        .unwrap_or_default()
}

/// Only sets the velocity. [`move_bodies`](super::body::move_bodies) does the rest.
pub fn roam(
    hits: Res<Hits>,
    space: SpatialQuery,
    hero: Option<Single<&Transform, With<Hero>>>,
    mut slimes: Query<(Entity, &mut Slime, &mut Body, &Transform, &mut Sprite)>,
) {
    let hero = hero.map(|hero| hero.translation.xy());
    slimes
        .par_iter_mut()
        .for_each(|(entity, mut slime, mut body, transform, mut sprite)| {
            body.drop_through = false;
            if let Some(wall) = body.wall {
                slime.pace = slime.pace.copysign(wall.normal.x);
            }
            if body.floor.is_some() && slime.random.u32(..WHIM_TICKS) == 0 {
                let to_hero = hero.map(|hero| hero - transform.translation.xy());
                if let Some(to_hero) = to_hero.filter(|way| way.length() < SIGHT) {
                    slime.pace = slime.pace.copysign(to_hero.x);
                }
                match slime.random.u8(..8) {
                    0 => body.drop_through = true,
                    // High enough for the next ledge.
                    1..4 => body.velocity.y = 9.8,
                    _ => body.velocity.y = 4.0,
                }
            }
            // The push goes through the mover too, so a crowd presses nobody into the rock.
            let push: f32 = (hits.of(entity))
                .filter_map(|hit| space.contact(entity, hit.other))
                .map(|contact| contact.normal.x * contact.depth)
                .sum();
            body.velocity.x = slime.pace + (0.1 * push).clamp(-1.0, 1.0);
            sprite.flip_x = slime.pace < 0.0;
        });
}

/// Observes the hero's sword.
pub fn squash(hit: On<HitStarted>, mut slimes: Query<&mut Slime>) {
    if let Ok(mut slime) = slimes.get_mut(hit.other) {
        slime.squashed = true;
    }
}

/// Sends the squashed and the crushed back from elsewhere, as the same entities.
pub fn respawn(
    mut commands: Commands,
    (field, settings): (Res<Field>, Res<SceneSettings>),
    (mut random, mut expedition): (ResMut<Random>, ResMut<Expedition>),
    terrain: Single<&Terrain>,
    hero: Option<Single<&Transform, With<Hero>>>,
    mut slimes: Query<(&mut Slime, &mut Body, &mut Transform), Without<Hero>>,
) {
    let hero = hero.map(|hero| hero.translation.xy());
    for (mut slime, mut body, mut transform) in &mut slimes {
        if !slime.squashed && !body.crushed {
            continue;
        }
        expedition.slimes_squashed += usize::from(slime.squashed);
        let (grave, size) = (transform.translation.xy(), 1.5 * settings.actor_size);
        commands.spawn(flash(Scene::Cavern, Art::Rubble, grave, size, art::GREEN));
        move_to(&mut transform, lair(&terrain, &field, hero, &mut random));
        (slime.squashed, *body) = (false, Body::default());
    }
}
