//! The player's part in the battle: a large, strong unit that follows the keys and swings a sword.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::units::{ARMS_LENGTH, SPEED, Unit};
use super::{Faction, IN_SCENE, layer};
use crate::art::Art;
use crate::controls::Controls;
use crate::scenes::sword::{Sword, sword};
use crate::scenes::{Field, Player, STAGE};

const RADIUS: f32 = 18.0;
const HEALTH: u32 = 3000;
const MASS: f32 = 60.0;
const PACE: f32 = 2.5 * SPEED;
const REACH: f32 = 64.0;
const SWORD_DAMAGE: u32 = 40;

/// The primary button joins Blue and the secondary Red, also from the other side.
pub fn join(
    mut commands: Commands,
    controls: Res<Controls>,
    field: Res<Field>,
    champion: Option<Single<(Entity, &Faction), With<Player>>>,
) {
    let faction = match (controls.primary, controls.secondary) {
        (true, _) => Faction::Blue,
        (_, true) => Faction::Red,
        _ => return,
    };
    match champion.as_deref() {
        Some(&(_, &joined)) if joined == faction => return,
        Some(&(turncoat, _)) => commands.entity(turncoat).despawn(),
        None => {}
    }
    let mut agent = CrowdAgent::new(RADIUS, layer::FENCE);
    agent.mass = MASS;
    let champion = commands
        .spawn((
            Player,
            Name::new("champion"),
            Unit::new(HEALTH),
            agent,
            faction,
            Collider::circle(RADIUS * ARMS_LENGTH),
            faction.layers(layer::CHAMPION),
            Art::Champion.tinted(Vec2::splat(2.0 * RADIUS), faction.color()),
            Transform::from_xyz(faction.side() * field.max.x.min(STAGE.x) / 2.0, 0.0, 4.0),
            IN_SCENE,
        ))
        .id();
    commands
        .spawn(sword(champion, REACH, faction.enemy().layer()))
        .observe(wound);
}

/// The champion turns toward its step, so ahead is always its own up.
pub fn swing(controls: Res<Controls>, mut sword: Single<&mut Sword>) {
    if controls.slow {
        sword.swing(Vec2::Y);
    }
}

fn wound(hit: On<HitStarted>, mut units: Query<&mut Unit>) {
    if let Ok(mut unit) = units.get_mut(hit.other_owner) {
        unit.health = unit.health.saturating_sub(SWORD_DAMAGE);
    }
}

pub fn steer(controls: Res<Controls>, mut agent: Single<&mut CrowdAgent, With<Player>>) {
    agent.step = controls.movement * PACE;
}
