//! The units: they march as a crowd, fight on a hit, and return when they fall.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::random_point;

use super::{Faction, IN_SCENE, War, bases::Base, layer};
use crate::art::{self, Art};
use crate::scenes::effects::flash;
use crate::scenes::{Crowd, Field, Random, Scene, SceneSettings, facing, move_to, turned_to};
use crate::timings::GameTimes;

pub const SPEED: f32 = 1.5;
/// A unit's collider is this many times as wide as its agent, so it hits the enemies that it is up against.
pub const ARMS_LENGTH: f32 = 1.1;
const CHAMPION_DAMAGE: u32 = 12;

#[derive(Component)]
pub struct Unit {
    /// Each enemy that the unit hits takes some away every tick.
    pub health: u32,
    full_health: u32,
}

impl Unit {
    pub fn new(health: u32) -> Self {
        Self {
            health,
            full_health: health,
        }
    }

    pub fn share_of_health(&self) -> f32 {
        self.health as f32 / self.full_health as f32
    }
}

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
        let (width, collider, art) = if random.f32() < settings.circle_share {
            (
                size,
                Collider::circle(size * ARMS_LENGTH / 2.0),
                Art::Soldier,
            )
        } else {
            // A square needs more room, for its corners.
            let width = 1.1 * size;
            (
                width,
                Collider::from(Rectangle::from_length(width * ARMS_LENGTH)),
                Art::Shieldman,
            )
        };
        (
            Crowd,
            Name::new(["blue unit", "red unit"][faction as usize]),
            Unit::new(random.u32(15..60)),
            CrowdAgent::new(width / 2.0, layer::FENCE),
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

pub fn time_the_crowd(stats: Res<CollisionStats>, mut times: ResMut<GameTimes>) {
    times.crowd = stats.crowd_time;
}

pub fn face_ahead(units: Query<(&CrowdAgent, &Collider, &mut Transform)>) {
    for (agent, collider, mut transform) in units {
        // Turning is free for a circle. A rectangle would leave the plugin's fastest path.
        if matches!(collider.shape(), ColliderShape::Circle { .. }) && agent.step != Vec2::ZERO {
            transform.rotation = turned_to(agent.step);
        }
    }
}

/// Units detect only the enemy, so every hit hurts.
pub fn fight(hits: Res<Hits>, mut units: Query<&mut Unit>) {
    for hit in hits.iter() {
        if let Ok(mut unit) = units.get_mut(hit.entity) {
            let by_champion = hit.other_layers.member_of & layer::CHAMPION != 0;
            let damage = if by_champion { CHAMPION_DAMAGE } else { 1 };
            unit.health = unit.health.saturating_sub(damage);
        }
    }
}

/// While there are reinforcements, the fallen return near a base of theirs, as the same entities.
pub fn respawn(
    mut commands: Commands,
    (field, settings): (Res<Field>, Res<SceneSettings>),
    mut random: ResMut<Random>,
    mut war: ResMut<War>,
    bases: Query<(&Transform, &Faction), With<Base>>,
    mut units: Query<(Entity, &Faction, &mut Unit, &mut Transform, &mut Collider), Without<Base>>,
) {
    for (entity, &faction, mut unit, mut transform, mut collider) in &mut units {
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
        if !war.has_reinforcements() {
            commands.entity(entity).despawn();
            continue;
        }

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
