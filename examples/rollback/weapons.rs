//! Swords that sweep their turn, and shots that pierce. Each hits a body once.

use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use bevy_hitbox::prelude::*;

use crate::arena::{CRATES, Terrain};
use crate::bodies::{Body, Fighter};
use crate::tally::Tally;
use crate::{Config, HURTBOX, LEVEL};

/// About 74° a frame. It is written out, since `sin` and `cos` differ between platforms.
const TURN: Quat = Quat::from_xyzw(0.0, 0.0, 0.6, 0.8);
const FRAMES_A_SWING: u32 = 5;
const SHOT_SPEED: f32 = 30.0;

#[derive(Component, Clone)]
pub struct Sword {
    frames_left: u32,
}

/// Holds the shot's motion in a frame.
#[derive(Component)]
pub struct Shot(Vec3);

pub fn sword(fighter: Entity) -> impl Bundle {
    (
        Sword { frames_left: 0 },
        Collider::rectangle(30.0, 2.0).with_offset(vec2(19.0, 0.0)),
        Swept::turning(),
        HitOnce::default(),
        HitLayers::new(0, 0),
        HitOwner(fighter),
        ChildOf(fighter),
    )
}

pub fn swing(
    mut swords: Query<(
        &mut Sword,
        &mut Collider,
        &mut HitLayers,
        &mut Transform,
        &HitOwner,
    )>,
    fighters: Query<&Fighter>,
    inputs: Res<PlayerInputs<Config>>,
) -> Result {
    for (mut sword, mut collider, mut layers, mut transform, owner) in &mut swords {
        let (buttons, _) = inputs[fighters.get(owner.0)?.0];
        if sword.frames_left > 0 {
            sword.frames_left -= 1;
            transform.rotate(TURN);
        } else if buttons.swing {
            sword.frames_left = FRAMES_A_SWING;
            transform.rotation = Quat::IDENTITY;
            // `HitOnce` forgets the last swing.
            collider.restart();
        }
        layers.detects = if sword.frames_left > 0 { HURTBOX } else { 0 };
    }
    Ok(())
}

/// Moves the shots, and fires new ones.
pub fn shoot(
    mut shots: Query<(&Shot, &mut Transform), Without<Fighter>>,
    fighters: Query<(Entity, &Fighter, &Body, &Transform)>,
    inputs: Res<PlayerInputs<Config>>,
    mut commands: Commands,
) {
    for (shot, mut transform) in &mut shots {
        transform.translation += shot.0;
    }
    // The order of spawning is the order of hits, so it must not be left to the query.
    let in_order = fighters
        .iter()
        .sort_by_key::<&Fighter, _>(|fighter| fighter.0);
    for (entity, fighter, body, transform) in in_order {
        if inputs[fighter.0].0.shoot {
            let motion = Vec3::X * body.facing * SHOT_SPEED;
            commands.spawn((
                Shot(motion),
                Collider::circle(2.0),
                Swept::default().starting_from(transform.translation.xy()),
                HitOnce::default(),
                HitLayers::new(0, LEVEL | HURTBOX),
                HitOwner(entity),
                Transform::from_translation(transform.translation + motion),
            ));
        }
    }
}

/// The terrain stops a shot, which breaks the crate that it struck.
pub fn stop_shots(
    hits: Res<Hits>,
    terrain: Single<(Entity, &mut Collider), With<Terrain>>,
    mut tally: ResMut<Tally>,
    mut commands: Commands,
) {
    let (terrain, mut collider) = terrain.into_inner();
    for hit in hits.started().filter(|hit| hit.other == terrain) {
        commands.entity(hit.entity).despawn_rollback();
        if let Some(impact) = hit.impact
            && let Some(map) = collider.tiles_mut()
            && let Some(cell) = map.cell_at(impact.point - impact.normal)
            && CRATES.contains(&cell)
        {
            map.set(cell, HitTile::Empty);
            tally.broken_crates += 1;
        }
    }
}
