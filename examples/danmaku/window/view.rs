//! The camera, the backdrop, and what is drawn of the scene.

use bevy::asset::{RenderAssetUsages, uuid_handle};
use bevy::image::{
    CompressedImageFormats, ImageAddressMode, ImageSampler, ImageSamplerDescriptor, ImageType,
};
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{layout::Layout, tiles::TILESET};
use crate::art;
use crate::scenes::{Crowd, Field, Player, STAGE, Scene, SceneSettings, danmaku::Firefly};

const SKY: Handle<Image> = uuid_handle!("5d0b6f0e-7a41-4c0b-9b55-2f4f1c7e8a11");
const GROUND: Handle<Image> = uuid_handle!("5d0b6f0e-7a41-4c0b-9b55-2f4f1c7e8a12");
const CAVE: Handle<Image> = uuid_handle!("5d0b6f0e-7a41-4c0b-9b55-2f4f1c7e8a13");

/// Zooming follows shrinking bullets down to this share of the stage.
const CLOSEST_ZOOM: f32 = 0.2;

/// The panel's choices of what to see.
#[derive(Resource)]
pub struct View {
    pub actors: bool,
    /// Shows the player's surroundings at full size, instead of the whole field.
    pub follow_player: bool,
}

/// The part of the world that the player can reach.
#[derive(Component, Default)]
pub struct Backdrop(pub Rect);

pub fn plugin(app: &mut App) {
    let mut gizmos = CollisionDebug::default();
    (gizmos.colliders, gizmos.hits, gizmos.cells) = (false, false, false);
    app.insert_resource(gizmos)
        .insert_resource(View {
            actors: true,
            follow_player: false,
        })
        .add_systems(Startup, (load_images, spawn))
        .add_systems(Update, ((fit_backdrop, aim_camera).chain(), hide_actors));
}

/// The images are part of the binary, so it runs from any folder.
fn load_images(mut images: ResMut<Assets<Image>>) -> Result {
    use ImageAddressMode::{ClampToEdge, Repeat};
    let files: [(_, &[u8], _); 5] = [
        (
            art::SHEET,
            include_bytes!("../../../assets/sprites.png"),
            ClampToEdge,
        ),
        (SKY, include_bytes!("../../../assets/sky.png"), ClampToEdge),
        (GROUND, include_bytes!("../../../assets/ground.png"), Repeat),
        (CAVE, include_bytes!("../../../assets/cave.png"), Repeat),
        (
            TILESET,
            include_bytes!("../../../assets/tiles.png"),
            ClampToEdge,
        ),
    ];
    for (handle, bytes, edge) in files {
        let mut sampler = ImageSamplerDescriptor::linear();
        sampler.set_address_mode(edge);
        let mut image = Image::from_buffer(
            bytes,
            ImageType::Extension("png"),
            CompressedImageFormats::NONE,
            true,
            ImageSampler::Descriptor(sampler),
            RenderAssetUsages::default(),
        )?;
        if handle == TILESET {
            image.reinterpret_stacked_2d_as_array(image.height() / image.width())?;
        }
        images.insert(&handle, image)?;
    }
    Ok(())
}

fn spawn(mut commands: Commands) {
    commands.spawn((Camera2d, Msaa::Off));
    commands.spawn((
        Backdrop::default(),
        Sprite::default(),
        Transform::from_xyz(0.0, 0.0, -1.0),
    ));
}

fn fit_backdrop(
    scene: Res<State<Scene>>,
    field: Res<Field>,
    backdrop: Single<(&mut Backdrop, &mut Sprite)>,
) {
    let (mut backdrop, mut sprite) = backdrop.into_inner();
    backdrop.0 = match **scene {
        // The village does not shrink with the field.
        Scene::Actors => field.union(Rect::from_center_size(Vec2::ZERO, STAGE)),
        _ => field.0,
    };
    let ground = |color| Sprite {
        image: GROUND,
        color,
        rect: Some(backdrop.0),
        ..default()
    };
    *sprite = match **scene {
        Scene::Danmaku => Sprite::from_image(SKY),
        Scene::Actors => ground(Color::srgb(0.2, 0.23, 0.31)),
        Scene::Battle => ground(Color::srgb(0.19, 0.24, 0.19)),
        // Once behind each chamber.
        Scene::Cavern => Sprite {
            rect: Some(Rect::from_corners(Vec2::ZERO, field.size())),
            ..Sprite::from_image(CAVE)
        },
    };
    sprite.custom_size = Some(backdrop.0.size());
}

/// Fits the picture into the space that the panel leaves.
fn aim_camera(
    view: Res<View>,
    (scene, settings): (Res<State<Scene>>, Res<SceneSettings>),
    (window, layout): (Single<&Window>, Res<Layout>),
    backdrop: Single<&Backdrop>,
    player: Option<Single<&Transform, With<Player>>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Player>)>,
) {
    let world = backdrop.0;
    let shown = if view.follow_player {
        world
            .size()
            .min(STAGE * settings.scale(**scene).max(CLOSEST_ZOOM))
    } else {
        world.size()
    };
    let leeway = (world.size() - shown) / 2.0;
    let center = player
        .map_or(Vec2::ZERO, |player| player.translation.xy())
        .clamp(-leeway, leeway);
    let space = layout.game.size() * layout.zoom;
    let scale = (shown / space).max_element();
    // The window's y points down.
    let to_middle = (window.size() - space) / 2.0 * Vec2::new(scale, -scale);
    camera.translation = (center + to_middle).extend(0.0);
    camera.scale = Vec3::new(scale, scale, 1.0);
}

type InCrowd = Or<(With<Crowd>, With<Firefly>)>;

fn hide_actors(view: Res<View>, mut crowd: Query<&mut Visibility, InCrowd>) {
    let wanted = if view.actors {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    };
    for mut visibility in &mut crowd {
        visibility.set_if_neq(wanted);
    }
}
