//! Sprites for `bevy_hitbox`. [`ColliderFromSprite`] gives a sprite the collider of its opaque pixels, and
//! [`SwarmSprite`] draws a [`HitSwarm`](bevy_hitbox::HitSwarm) in one instanced draw call.
//!
//! # Drawing a swarm
//!
//! Add [`SwarmSpritePlugin`], and put a [`SwarmSprite`] beside the swarm. Each member then looks as
//! an entity with that `Sprite` would, at the member's position, rotation and scale.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_hitbox::prelude::*;
//! use bevy_hitbox_sprite::{SwarmSprite, SwarmSpritePlugin};
//!
//! fn main() {
//!     App::new()
//!         .add_plugins((DefaultPlugins, CollisionPlugin::default(), SwarmSpritePlugin))
//!         .add_systems(Startup, setup)
//!         .add_systems(FixedUpdate, (fire, fly))
//!         .run();
//! }
//!
//! fn setup(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn(Camera2d);
//!     commands.spawn((
//!         HitSwarm::new(Collider::circle(4.0)),
//!         SwarmSprite::new(assets.load("bullet.png")),
//!     ));
//! }
//!
//! fn fire(bullets: Single<(&mut HitSwarm, &mut SwarmSprite)>, time: Res<Time>) {
//!     let (mut swarm, mut sprite) = bullets.into_inner();
//!     let degrees = 500.0 * time.elapsed_secs() % 360.0;
//!     swarm.push(Vec2::from_angle(degrees.to_radians()), Rot2::IDENTITY);
//!     let member = swarm.ids()[swarm.len() - 1];
//!     sprite.set_color(member, Color::hsl(degrees, 1.0, 0.6));
//! }
//!
//! /// Each member keeps its color as others are removed.
//! fn fly(mut swarm: Single<&mut HitSwarm>) {
//!     for position in swarm.positions_mut() {
//!         *position += 3.0 * position.normalize();
//!     }
//!     swarm.retain(|_, position, _| position.length() < 500.0);
//! }
//! ```
//!
//! ## Where the look comes from
//!
//! | what | for the whole swarm | for one member |
//! | --- | --- | --- |
//! | Image, `rect` and flips | [`SwarmSprite::sprite`] | |
//! | Size | the sprite's `custom_size`, or else that of the frame | [`HitSwarm::set_scale`](bevy_hitbox::HitSwarm::set_scale), which scales its collider too |
//! | Color | the sprite's `color` | [`SwarmSprite::set_color`] |
//! | Atlas frame | the index of the sprite's `texture_atlas` | [`SwarmSprite::set_frame`] |
//! | Anchor | the entity's `Anchor` | |
//! | Z order | the entity's z. At equal z, a swarm is in front of sprites | a higher index is in front |
//! | Which cameras draw it | the entity's `Visibility` and `RenderLayers` | |
//!
//! Members are in world space, so of the entity's transform only z counts. A camera's MSAA, HDR, tone
//! mapping and compositing space apply as they do to sprites.
//!
//! ## Cost
//!
//! Every frame sends 16 bytes a member to the GPU, on screen or not. Scales add 4, colors 16 and frames
//! 16, each only if some member has one. A hidden swarm sends nothing.
//!
//! Each color or frame that is set also costs up to two calls of
//! [`HitSwarm::index_of`](bevy_hitbox::HitSwarm::index_of) in every frame. For a million bullets in a few
//! colors, a swarm for each color is cheaper.
//!
//! ## Limits
//!
//! | case | outcome |
//! | --- | --- |
//! | The image is missing, or still loading | Nothing is drawn. |
//! | The atlas layout is missing, or lacks the frame | The whole image is drawn, as for a `Sprite`. |
//! | A member's pose or scale is not finite | The others are not affected. |
//! | There are more members than a GPU buffer holds, which is 16 million on WebGL2 | The rest are not drawn, and a warning says so. |
//! | The sprite has an `image_mode` | It is ignored: the image is stretched to the size. |
//! | The app has no renderer | The plugin draws nothing, so a server can run the same code. |
#![forbid(unsafe_code)]

mod collider;
mod overrides;
mod plugin;
mod render;
mod shown_rect;
mod swarm_sprite;

pub use collider::{ColliderFromSprite, ColliderFromSpritePlugin};
pub use plugin::SwarmSpritePlugin;
pub use swarm_sprite::SwarmSprite;
