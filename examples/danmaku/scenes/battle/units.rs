//! The units: they march, fight on a hit, push each other apart, and return when they fall.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::random_point;

use super::{Faction, IN_SCENE, War, bases::Base, layer};
use crate::art::{self, Art};
use crate::scenes::effects::flash;
use crate::scenes::{Crowd, Field, Random, Scene, SceneSettings, facing, move_to, turned_to};

const SPEED: f32 = 1.5;
const CHAMPION_DAMAGE: u32 = 12;

#[derive(Component)]
#[require(Course)]
pub struct Unit {
    /// Each enemy that the unit hits takes some away every tick.
    pub health: u32,
    full_health: u32,
    /// The share of an overlap by which it gives way.
    pliancy: f32,
}

impl Unit {
    pub fn new(health: u32, pliancy: f32) -> Self {
        Self {
            health,
            full_health: health,
            pliancy,
        }
    }
}

/// Where a unit wants to go, as a multiple of the marching speed.
#[derive(Component, Default)]
pub struct Course(pub Vec2);

pub fn spawn(
    mut commands: Commands,
    settings: Res<SceneSettings>,
    field: Res<Field>,
    mut random: ResMut<Random>,
) {
    let size = settings.actor_size;
    let unit = |index: usize| {
        let faction = Faction::BOTH[index % 2];
        let camp = Rect::new(0.3 * field.max.x, field.min.y, field.max.x, field.max.y);
        let position = random_point(camp, &mut random) * Vec2::new(faction.side(), 1.0);
        let (collider, art) = if random.f32() < settings.circle_share {
            (Collider::circle(size / 2.0), Art::Soldier)
        } else {
            (Collider::rectangle(0.9 * size, 0.9 * size), Art::Shieldman)
        };
        (
            Crowd,
            Name::new(["blue unit", "red unit"][faction as usize]),
            Unit::new(random.u32(15..60), 0.5),
            faction,
            collider,
            faction.layers(0),
            art.tinted(Vec2::splat(size), faction.color()),
            facing(position, 2.0, Vec2::NEG_X * faction.side()),
            IN_SCENE,
        )
    };
    commands.spawn_batch((0..settings.actors).map(unit).collect::<Vec<_>>());
}

/// Each unit reads its own hits and changes only itself, so all can run in parallel.
pub fn fight_and_march(
    hits: Res<Hits>,
    space: SpatialQuery,
    field: Res<Field>,
    mut units: Query<(
        Entity,
        &Faction,
        &Course,
        &Collider,
        &mut Unit,
        &mut Transform,
    )>,
) {
    units.par_iter_mut().for_each(
        |(entity, faction, course, collider, mut unit, mut transform)| {
            let (mut stride, mut push) = (course.0 * SPEED, Vec2::ZERO);
            for hit in hits.of(entity) {
                if faction.is_hostile(&hit) {
                    let by_champion = hit.other_layers.member_of & layer::CHAMPION != 0;
                    let damage = if by_champion { CHAMPION_DAMAGE } else { 1 };
                    unit.health = unit.health.saturating_sub(damage);
                }
                if let Some(contact) = space.contact(entity, hit.other) {
                    push += contact.normal * contact.depth;
                    // Walk around whoever is in the way, not into them.
                    stride -=
                        contact.normal * stride.dot(contact.normal).min(0.0) * 2.0 * unit.pliancy;
                }
            }
            let position = transform.translation.xy() + stride + push * unit.pliancy;
            move_to(&mut transform, position.clamp(field.min, field.max));
            // Turning is free for a circle. A rectangle would leave the plugin's fastest path.
            if matches!(collider.shape(), ColliderShape::Circle { .. }) && course.0 != Vec2::ZERO {
                transform.rotation = turned_to(course.0);
            }
        },
    );
}

/// Sends the fallen back into the fight from near a base of theirs, as the same entities.
pub fn respawn(
    mut commands: Commands,
    (field, settings): (Res<Field>, Res<SceneSettings>),
    mut random: ResMut<Random>,
    mut war: ResMut<War>,
    bases: Query<(&Transform, &Faction), With<Base>>,
    mut units: Query<(&Faction, &mut Unit, &mut Transform, &mut Collider), Without<Base>>,
) {
    for (&faction, mut unit, mut transform, mut collider) in &mut units {
        if unit.health > 0 {
            continue;
        }
        let grave = transform.translation.xy();
        commands.spawn(flash(
            Scene::Battle,
            Art::Spark,
            grave,
            settings.actor_size,
            art::GOLD,
        ));
        war.kills[faction.enemy() as usize] += 1;

        let own_bases = || bases.iter().filter(|&(_, &holder)| holder == faction);
        let choice = random.usize(..own_bases().count().max(1));
        let edge = Vec2::X * faction.side() * field.max.x;
        let home = own_bases()
            .nth(choice)
            .map_or(edge, |(base, _)| base.translation.xy());
        let outskirts = Rect::from_center_size(home, field.size() * 0.25);
        move_to(
            &mut transform,
            random_point(outskirts, &mut random).clamp(field.min, field.max),
        );
        unit.health = unit.full_health;
        collider.restart();
    }
}
