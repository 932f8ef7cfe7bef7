//! The heroes' sword: a blade that turns about its owner, and strikes each foe once a swing.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{effects::Lifetime, facing, turned_to};
use crate::art::Art;

/// The angle of a swing, in radians.
pub const ARC: f32 = 2.8;
/// So few that the tip skips over a small foe. The turning sweep finds it all the same.
const SWING_TICKS: u32 = 5;
/// From the start of a swing until the next can start.
pub const CYCLE_TICKS: u32 = 16;

/// Observe [`HitStarted`] on its entity to learn what it strikes.
#[derive(Component)]
pub struct Sword {
    reach: f32,
    targets: u32,
    /// The middle of the swing, in the owner's space.
    aim: Vec2,
    /// How long ago the swing started, unless it is over.
    ticks: Option<u32>,
}

impl Sword {
    pub fn is_ready(&self) -> bool {
        self.ticks.is_none()
    }

    /// Starts a swing, unless one is under way.
    pub fn swing(&mut self, aim: Vec2) {
        if self.is_ready() {
            (self.aim, self.ticks) = (aim, Some(0));
        }
    }
}

/// A sword that strikes the layers `targets`, up to `reach` from its owner's center.
pub fn sword(owner: Entity, reach: f32, targets: u32) -> impl Bundle {
    let blade = Vec2::new(0.12, 0.75) * reach;
    let middle = Vec2::Y * (reach - blade.y / 2.0);
    (
        Sword {
            reach,
            targets,
            aim: Vec2::Y,
            ticks: None,
        },
        Name::new("sword"),
        ChildOf(owner),
        HitOwner(owner),
        // The sweep turns about the entity, so that stays at the pivot and the shape is offset.
        Collider::from(Rectangle::from_size(blade)).with_offset(middle),
        Swept::turning(),
        HitOnce::default(),
        HitLayers::new(0, 0),
        Visibility::Hidden,
        children![(
            Art::Sword.sprite(blade * Vec2::new(3.0, 1.0)),
            Transform::from_translation(middle.extend(1.0)),
        )],
    )
}

/// Moves the swing on by a tick.
pub fn turn(
    mut commands: Commands,
    sword: Single<(
        &mut Sword,
        &ChildOf,
        &mut Collider,
        &mut HitLayers,
        &mut Transform,
        &mut Visibility,
    )>,
) {
    let (mut sword, owner, mut collider, mut layers, mut transform, mut visibility) =
        sword.into_inner();
    let Some(ticks) = sword.ticks else { return };
    if ticks == 0 {
        // It forgets whom it has struck, and does not sweep back from where the last swing ended.
        collider.restart();
        layers.detects = sword.targets;
        *visibility = Visibility::Inherited;
        commands.spawn((owner.clone(), trail(&sword)));
    }
    if ticks <= SWING_TICKS {
        // From the top down, on either side.
        let angle = (0.5 - ticks as f32 / SWING_TICKS as f32) * ARC.copysign(sword.aim.x);
        transform.rotation = turned_to(Vec2::from_angle(angle).rotate(sword.aim));
    } else {
        layers.detects = 0;
        *visibility = Visibility::Hidden;
    }
    sword.ticks = Some(ticks + 1).filter(|&ticks| ticks < CYCLE_TICKS);
}

fn trail(sword: &Sword) -> impl Bundle + use<> {
    let size = Vec2::new(1.9, 1.2) * sword.reach;
    (
        Lifetime(SWING_TICKS + 3),
        Art::Swipe.tinted(size, Color::WHITE.with_alpha(0.35)),
        facing(sword.aim * 0.52 * sword.reach, 0.5, sword.aim),
    )
}
