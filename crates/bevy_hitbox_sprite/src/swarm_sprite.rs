//! The component that says how a swarm looks.

use bevy::{prelude::*, sprite::Anchor};
use bevy_hitbox::{HitSwarm, MemberId};

use crate::overrides::Overrides;

/// The picture of every member of the [`HitSwarm`] on the same entity.
///
/// A member may have a color and an atlas frame of its own. They go by [`MemberId`], so they stay
/// with it whatever its index, and are forgotten at the end of the frame in which it is removed.
/// An id means something only in its own swarm, so replace, clone and roll back the two together.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// # use bevy_hitbox_sprite::SwarmSprite;
/// let mut swarm = HitSwarm::new(Collider::circle(4.0));
/// let mut sprite = SwarmSprite::new(Sprite::from_color(Color::WHITE, Vec2::splat(8.0)));
///
/// swarm.push(Vec2::ZERO, Rot2::IDENTITY);
/// swarm.push(Vec2::X, Rot2::IDENTITY);
/// let (plain, dark) = (swarm.ids()[0], swarm.ids()[1]);
/// sprite.set_color(dark, Color::BLACK);
/// assert_eq!([sprite.color(plain), sprite.color(dark)], [Color::WHITE, Color::BLACK]);
/// ```
#[derive(Component, Clone, Debug, Default, Reflect)]
#[require(Transform, Visibility, Anchor)]
#[reflect(Component, Clone, Debug, Default)]
#[type_path = "bevy_hitbox_sprite"]
pub struct SwarmSprite {
    /// How a member looks, unless it has a color or a frame of its own.
    pub sprite: Sprite,
    pub(crate) colors: Overrides<LinearRgba>,
    pub(crate) frames: Overrides<usize>,
}

impl SwarmSprite {
    /// Draws every member as `sprite`, which may be just the handle of an image.
    #[must_use]
    pub fn new(sprite: impl Into<Sprite>) -> Self {
        Self {
            sprite: sprite.into(),
            ..default()
        }
    }

    /// The member's own color, in linear space, or else the sprite's.
    #[must_use]
    pub fn color(&self, member: MemberId) -> Color {
        (self.colors.get(member)).map_or(self.sprite.color, Color::from)
    }

    /// Tints a member with `color`, in place of the sprite's.
    pub fn set_color(&mut self, member: MemberId, color: impl Into<Color>) {
        self.colors.set(member, color.into().to_linear());
    }

    /// Lets a member follow the sprite's color again.
    pub fn reset_color(&mut self, member: MemberId) {
        self.colors.reset(member);
    }

    /// The member's own index into the sprite's `texture_atlas`, or else the sprite's. With neither,
    /// it is 0.
    #[must_use]
    pub fn frame(&self, member: MemberId) -> usize {
        (self.frames.get(member)).unwrap_or(self.shared_frame())
    }

    /// Shows the frame at `index` of the sprite's `texture_atlas` for a member. It has no effect
    /// while the sprite has no atlas.
    pub fn set_frame(&mut self, member: MemberId, index: usize) {
        self.frames.set(member, index);
    }

    /// Lets a member follow the sprite's frame again.
    pub fn reset_frame(&mut self, member: MemberId) {
        self.frames.reset(member);
    }

    pub(crate) fn shared_frame(&self) -> usize {
        (self.sprite.texture_atlas.as_ref()).map_or(0, |atlas| atlas.index)
    }
}

/// It runs with no renderer too, or else a server's memory would grow with every shot.
pub(crate) fn forget_removed_members(swarms: Query<(Ref<HitSwarm>, &mut SwarmSprite)>) {
    for (swarm, mut sprite) in swarms {
        if swarm.is_changed() || sprite.is_changed() {
            let sprite = sprite.bypass_change_detection();
            sprite.colors.keep_members_of(&swarm);
            sprite.frames.keep_members_of(&swarm);
        }
    }
}
