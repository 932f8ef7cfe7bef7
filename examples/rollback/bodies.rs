//! The fighters and the slimes: they walk with the mover. A fighter has two hurtboxes.

use bevy::prelude::*;
use bevy_ggrs::{RollbackFrameCount, prelude::*};
use bevy_hitbox::prelude::*;

use crate::arena::{self, Lift};
use crate::tally::Tally;
use crate::weapons;
use crate::{Config, HURTBOX, LEVEL, PLAYERS};

// In pixels and frames.
const RUN_SPEED: f32 = 2.5;
const CRAWL_SPEED: f32 = 0.8;
const JUMP_SPEED: f32 = 5.0;
const GRAVITY: f32 = 0.3;
const FRAMES_A_SLIME: i32 = 20;

const MAX_SLIMES: usize = 8;
const FLESH: HitLayers = HitLayers::new(HURTBOX, 0);

#[derive(Component, Clone)]
pub struct Body {
    /// -1 or 1.
    pub facing: f32,
    velocity: Vec2,
    floor: Option<Entity>,
    wounds: u32,
}

/// Holds the player's handle.
#[derive(Component)]
pub struct Fighter(pub usize);

#[derive(Component)]
pub struct Slime;

fn spawn_body(commands: &mut Commands, kind: impl Bundle, position: Vec2) -> Entity {
    let body = Body {
        facing: 1.0,
        velocity: Vec2::ZERO,
        floor: None,
        wounds: 0,
    };
    let trunk = Collider::rectangle(10.0, 14.0);
    let transform = Transform::from_translation(position.extend(0.0));
    commands.spawn((kind, body, trunk, FLESH, transform)).id()
}

pub fn spawn_fighters(mut commands: Commands) {
    for player in 0..PLAYERS {
        let position = vec2(64.0 + 128.0 * player as f32, 64.0);
        let fighter = spawn_body(&mut commands, Fighter(player), position);
        let head = Collider::circle(5.0).with_offset(vec2(0.0, 4.0));
        commands.spawn((head, FLESH, HitOwner(fighter), ChildOf(fighter)));
        commands.spawn(weapons::sword(fighter));
    }
}

pub fn spawn_slimes(
    frame: Res<RollbackFrameCount>,
    slimes: Query<(), With<Slime>>,
    mut commands: Commands,
) {
    if frame.0 % FRAMES_A_SLIME == 0 && slimes.count() < MAX_SLIMES {
        let x = 32 + frame.0 * 7 % 192;
        spawn_body(&mut commands, Slime, vec2(x as f32, 120.0));
    }
}

pub fn steer(mut bodies: Query<(&mut Body, Option<&Fighter>)>, inputs: Res<PlayerInputs<Config>>) {
    for (mut body, fighter) in &mut bodies {
        let Some(&Fighter(player)) = fighter else {
            body.velocity.x = body.facing * CRAWL_SPEED;
            continue;
        };
        let (buttons, _) = inputs[player];
        body.velocity.x = f32::from(buttons.run) * RUN_SPEED;
        if buttons.run != 0 {
            body.facing = f32::from(buttons.run);
        }
        if buttons.jump && body.floor.is_some() {
            body.velocity.y = JUMP_SPEED;
        }
    }
}

pub fn walk(
    mut bodies: Query<(&mut Body, &Collider, &mut Transform)>,
    lift: Single<Entity, With<Lift>>,
    frame: Res<RollbackFrameCount>,
    space: SpatialQuery,
    mut tally: ResMut<Tally>,
) {
    let (settings, level) = (SlideSettings::platformer(), SpatialFilter::layers(LEVEL));
    for (mut body, collider, mut transform) in &mut bodies {
        let mut slide = |motion| {
            let result = space.move_and_slide(collider, *transform, motion, &settings, level);
            transform.translation += result.motion.extend(0.0);
            result
        };
        if body.floor == Some(*lift) {
            slide(arena::lift_motion(*frame));
            tally.lift_rides += 1;
        }
        body.velocity.y -= GRAVITY;
        let result = slide(body.velocity);
        body.velocity = result.clip(body.velocity);
        body.floor = result.floor.map(|floor| floor.entity);
        if let Some(wall) = result.wall {
            body.facing = wall.normal.x.signum();
        }
    }
}

/// A hit throws a body up and turns it away. A second one kills a slime.
pub fn take_hits(
    hits: Res<Hits>,
    mut bodies: Query<(&mut Body, Has<Slime>)>,
    mut tally: ResMut<Tally>,
    mut commands: Commands,
) {
    for hit in hits.started() {
        let Ok((mut body, is_slime)) = bodies.get_mut(hit.other_owner) else {
            continue;
        };
        body.velocity.y = JUMP_SPEED / 2.0;
        if let Some(impact) = hit.impact {
            body.facing = -impact.normal.x.signum();
        }
        body.wounds += 1;
        if is_slime && body.wounds == 2 {
            commands.entity(hit.other_owner).despawn_rollback();
            tally.kills += 1;
        }
    }
}
