//! Gives a sprite the collider of its opaque pixels.

mod cache;
mod slices;

use bevy::asset::{AssetEventSystems, UntypedAssetId};
use bevy::ecs::{entity_disabling::Disabled, query::Allow};
use bevy::platform::collections::HashSet;
use bevy::{ecs::system::SystemParam, prelude::*, sprite::Anchor};
use bevy_hitbox::{Collider, CollisionSystems};

use cache::Outlines;
use slices::{flip, slices};

/// Keeps the entity's [`Collider`] in the shape of its `Sprite`'s opaque pixels.
///
/// It needs [`ColliderFromSpritePlugin`]. The collider follows the image, the atlas frame, `rect`, the
/// flips, `custom_size`, `image_mode` and the `Anchor`, in the frame in which they change. Each frame of an
/// atlas is traced once, when it is first shown, and all sprites share it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox_sprite::ColliderFromSprite;
/// fn spawn_boss(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn((Sprite::from_image(assets.load("boss.png")), ColliderFromSprite::default()));
/// }
/// # bevy::ecs::system::assert_is_system(spawn_boss);
/// ```
///
/// The collider is empty until the image and its atlas layout have loaded. It stays empty, and a warning
/// names the image, if the pixels cannot be read: if they are compressed for the GPU, or the image was
/// loaded without `RenderAssetUsages::MAIN_WORLD`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[require(Collider = Collider::empty())]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_sprite"]
#[non_exhaustive]
pub struct ColliderFromSprite {
    /// The least alpha of a solid pixel. The default is 0.5.
    pub alpha_threshold: f32,
    /// How far the outline may stray, in the image's pixels, as for [`Collider::from_mask`]. The default
    /// is 0, which is exact. 1 gives a large sprite far fewer corners.
    pub tolerance: f32,
}

impl Default for ColliderFromSprite {
    fn default() -> Self {
        Self {
            alpha_threshold: 0.5,
            tolerance: 0.0,
        }
    }
}

impl ColliderFromSprite {
    /// Sets the [`alpha_threshold`](Self::alpha_threshold).
    #[must_use]
    pub const fn with_alpha_threshold(mut self, alpha_threshold: f32) -> Self {
        self.alpha_threshold = alpha_threshold;
        self
    }

    /// Sets the [`tolerance`](Self::tolerance).
    #[must_use]
    pub const fn with_tolerance(mut self, tolerance: f32) -> Self {
        self.tolerance = tolerance;
        self
    }
}

/// Makes the collider of each [`ColliderFromSprite`]. It needs no renderer.
///
/// That happens before each pass in `PostUpdate` or `FixedPostUpdate`.
#[derive(Clone, Copy, Debug, Default)]
pub struct ColliderFromSpritePlugin;

impl Plugin for ColliderFromSpritePlugin {
    fn build(&self, app: &mut App) {
        let before_the_pass = || follow_sprites.before(CollisionSystems::Rebuild);
        app.register_type::<ColliderFromSprite>()
            .init_resource::<Outlines>()
            .add_systems(FixedPostUpdate, before_the_pass())
            .add_systems(
                PostUpdate,
                (notice_assets.after(AssetEventSystems), before_the_pass()).chain(),
            );
    }
}

/// Has the colliders made anew whose image or atlas layout has come, changed or gone.
fn notice_assets(
    mut image_events: MessageReader<AssetEvent<Image>>,
    layout_events: Option<MessageReader<AssetEvent<TextureAtlasLayout>>>,
    mut outlines: ResMut<Outlines>,
    mut sprites: Query<(&Sprite, &mut ColliderFromSprite), Allow<Disabled>>,
) {
    let mut changed = HashSet::new();
    for event in image_events.read() {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = event {
            outlines.forget(*id);
        }
        changed.insert(subject(event));
    }
    if let Some(mut events) = layout_events {
        changed.extend(events.read().map(subject));
    }
    if changed.is_empty() {
        return;
    }
    for (sprite, mut settings) in &mut sprites {
        let layout = sprite
            .texture_atlas
            .as_ref()
            .map(|it| it.layout.id().untyped());
        let mut assets = layout.into_iter().chain([sprite.image.id().untyped()]);
        if assets.any(|id| changed.contains(&id)) {
            settings.set_changed();
        }
    }
}

fn subject<A: Asset>(event: &AssetEvent<A>) -> UntypedAssetId {
    let (AssetEvent::Added { id }
    | AssetEvent::Modified { id }
    | AssetEvent::Removed { id }
    | AssetEvent::Unused { id }
    | AssetEvent::LoadedWithDependencies { id }) = event;
    id.untyped()
}

#[derive(SystemParam)]
struct Tracer<'w> {
    images: Res<'w, Assets<Image>>,
    layouts: Option<Res<'w, Assets<TextureAtlasLayout>>>,
    outlines: ResMut<'w, Outlines>,
}

impl Tracer<'_> {
    /// It is `None` while an asset is missing.
    fn collider(
        &mut self,
        sprite: &Sprite,
        anchor: Anchor,
        settings: ColliderFromSprite,
    ) -> Option<Collider> {
        let image = self.images.get(&sprite.image)?;
        let frame = match &sprite.texture_atlas {
            Some(atlas) => (self.layouts.as_ref()?.get(&atlas.layout)?.textures).get(atlas.index),
            None => None,
        };
        let mut parts = Vec::from_iter(slices(sprite, anchor, frame, image.size()).iter().map(
            |slice| {
                let size = slice.draw_size * flip(sprite);
                let outline =
                    self.outlines
                        .get((&sprite.image, image), slice.texture_rect, size, settings);
                outline.with_offset(slice.offset)
            },
        ));
        Some(match parts.len() {
            1 => parts.remove(0),
            _ => Collider::compound(parts.into_iter().map(|part| (Isometry2d::IDENTITY, part))),
        })
    }
}

/// A change to a disabled entity would be old news by the time that it is enabled.
type Outdated = (
    Or<(
        Changed<Sprite>,
        Changed<Anchor>,
        Changed<ColliderFromSprite>,
    )>,
    Allow<Disabled>,
);

fn follow_sprites(
    sprites: Query<(&Sprite, &Anchor, &ColliderFromSprite, &mut Collider), Outdated>,
    mut tracer: Tracer,
) {
    for (sprite, &anchor, &settings, mut collider) in sprites {
        let traced = tracer.collider(sprite, anchor, settings);
        let traced = traced.unwrap_or_else(Collider::empty);
        // In place, so that a pending `restart` stays.
        if *collider != traced {
            collider.shape_mut().clone_from(traced.shape());
            collider.set_offset(traced.offset());
        }
    }
}
