//! The player's ship: its tiny hit area, its graze ring and its bombs.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{IN_SCENE, Score, layer, shots::Trigger, z};
use crate::art::{self, Art};
use crate::controls::Controls;
use crate::scenes::effects::{Lifetime, flash};
use crate::scenes::{Field, Player, STAGE, Scene, move_to};

pub const SPEED: f32 = 4.5;
pub const FOCUSED_SPEED: f32 = 2.0;
pub const HIT_RADIUS: f32 = 2.5;
pub const GRAZE_RADIUS: f32 = 22.0;
const SHIELD_TICKS: u32 = 120;
const BLAST_GROWTH: f32 = 9.0;

/// The ticks for which the ship cannot be hurt.
#[derive(Component)]
pub struct Shield(pub u32);

/// Bullets that touch it score.
#[derive(Component)]
pub struct GrazeRing;

/// A widening circle that clears bullets.
#[derive(Component)]
pub struct Blast {
    radius: f32,
}

impl Blast {
    pub fn area(&self) -> Collider {
        Collider::circle(self.radius)
    }
}

pub fn spawn(mut commands: Commands) {
    let ship = commands
        .spawn((
            Player,
            Name::new("ship"),
            Trigger::default(),
            Shield(SHIELD_TICKS),
            Collider::circle(HIT_RADIUS),
            HitLayers::new(layer::PLAYER, layer::HAZARDS),
            Art::Ship.sprite(Vec2::splat(38.0)),
            Transform::from_xyz(0.0, -0.36 * STAGE.y, z::SHIP),
            IN_SCENE,
        ))
        .with_child((
            Art::Orb.tinted(Vec2::splat(3.0 * HIT_RADIUS), art::RED),
            Transform::from_xyz(0.0, 0.0, z::BULLET),
        ))
        .id();

    // A child's collider follows its parent, and has layers and observers of its own.
    commands
        .spawn((
            GrazeRing,
            Name::new("graze ring"),
            ChildOf(ship),
            HitOwner(ship),
            Collider::circle(GRAZE_RADIUS),
            HitLayers::new(layer::PLAYER, layer::BULLET | layer::LASER),
            Art::Ring.tinted(Vec2::splat(2.0 * GRAZE_RADIUS), art::CYAN.with_alpha(0.5)),
        ))
        .observe(graze);
}

/// A hit starts only once, so a bullet scores once however long it stays in the ring.
fn graze(_: On<HitStarted>, mut score: ResMut<Score>) {
    score.add_graze();
}

/// Polls [`Hits`], because a laser that outlasts the shield sends no new [`HitStarted`].
pub fn take_hits(
    mut commands: Commands,
    (hits, swarm_hits): (Res<Hits>, Res<SwarmHits>),
    mut score: ResMut<Score>,
    ship: Single<(Entity, &Transform, &mut Shield, &mut Sprite)>,
) {
    let (ship, transform, mut shield, mut sprite) = ship.into_inner();
    shield.0 = shield.0.saturating_sub(1);
    sprite
        .color
        .set_alpha(if shield.0 % 10 < 5 { 1.0 } else { 0.35 });
    let is_hit = hits.of(ship).next().is_some() || swarm_hits.on(ship).next().is_some();
    if shield.0 > 0 || !is_hit {
        return;
    }
    let position = transform.translation.xy();
    commands.spawn(flash(Scene::Danmaku, Art::Spark, position, 90.0, art::RED));
    commands.spawn(blast(position, 130.0, art::RED));
    shield.0 = SHIELD_TICKS;
    score.lives -= 1;
    if score.lives == 0 {
        commands.entity(ship).despawn();
    }
}

pub fn steer(
    controls: Res<Controls>,
    field: Res<Field>,
    mut ship: Single<&mut Transform, With<Player>>,
) {
    let speed = if controls.slow { FOCUSED_SPEED } else { SPEED };
    move_within(&field, &mut ship, controls.movement * speed);
}

/// The player could not see a new layout coming, so it raises the shield. The field may be new too.
pub fn shelter(field: Res<Field>, ship: Single<(&mut Transform, &mut Shield)>) {
    let (mut transform, mut shield) = ship.into_inner();
    move_within(&field, &mut transform, Vec2::ZERO);
    shield.0 = SHIELD_TICKS;
}

fn move_within(field: &Field, ship: &mut Transform, step: Vec2) {
    let room = field.inflate(-GRAZE_RADIUS);
    move_to(
        ship,
        (ship.translation.xy() + step).clamp(room.min, room.max),
    );
}

pub fn bomb(
    mut commands: Commands,
    controls: Res<Controls>,
    mut score: ResMut<Score>,
    ship: Single<(&Transform, &mut Shield)>,
) {
    let (transform, mut shield) = ship.into_inner();
    if controls.secondary && score.bombs > 0 {
        score.bombs -= 1;
        shield.0 = SHIELD_TICKS;
        commands.spawn(blast(transform.translation.xy(), 320.0, art::CYAN));
    }
}

pub fn blast(center: Vec2, reach: f32, color: Color) -> impl Bundle {
    (
        Blast { radius: 0.0 },
        Lifetime((reach / BLAST_GROWTH) as u32),
        Art::Ring.tinted(Vec2::splat(2.0), color),
        Transform::from_translation(center.extend(z::BULLET + 1.0)).with_scale(Vec3::ZERO),
        IN_SCENE,
    )
}

/// A blast needs no collider: it asks what lies in its circle.
pub fn spread_blasts(
    mut commands: Commands,
    space: SpatialQuery,
    mut score: ResMut<Score>,
    mut blasts: Query<(&mut Blast, &mut Transform)>,
) {
    for (mut blast, mut transform) in &mut blasts {
        blast.radius += BLAST_GROWTH;
        transform.scale = Vec2::splat(blast.radius).extend(1.0);
        let (circle, center) = (blast.area(), transform.translation.xy());
        let bullets = SpatialFilter::layers(layer::BULLET);
        for bullet in space.overlapping(&circle, center, bullets) {
            commands.entity(bullet).try_despawn();
            score.points += 1;
        }
    }
}
