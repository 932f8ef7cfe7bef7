//! A renderer with the limits of WebGL2 and no window, whose pictures the tests read.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use bevy::app::PluginsState;
use bevy::asset::{RenderAssetUsages, uuid_handle};
use bevy::camera::{CameraPlugin, RenderTarget};
use bevy::material::descriptor::PipelineDescriptor::RenderPipelineDescriptor;
use bevy::render::render_resource::{
    CachedPipelineState, Extent3d, PipelineCache, TextureDimension, TextureFormat,
};
use bevy::render::settings::{WgpuLimits, WgpuSettings, WgpuSettingsPriority};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::{core_pipeline::CorePipelinePlugin, log::LogPlugin, mesh::MeshPlugin, prelude::*};
use bevy::{sprite::SpritePlugin, sprite_render::SpriteRenderPlugin};
use bevy_hitbox_sprite::{ColliderFromSpritePlugin, SwarmSpritePlugin};

/// The picture's width and height. A pixel is a unit, and the origin is in the middle.
pub const SIDE: u32 = 64;

pub type Pixel = [u8; 3];
pub const BLACK: Pixel = [0, 0, 0];
pub const WHITE: Pixel = [255, 255, 255];
pub const RED: Pixel = [255, 0, 0];
pub const GREEN: Pixel = [0, 255, 0];
pub const BLUE: Pixel = [0, 0, 255];

const TARGET: Handle<Image> = uuid_handle!("7c0e5a52-3f1d-4b7e-9c64-0a8d2e51b001");
const SHEET: Handle<Image> = uuid_handle!("7c0e5a52-3f1d-4b7e-9c64-0a8d2e51b002");
const LAYOUT: Handle<TextureAtlasLayout> = uuid_handle!("7c0e5a52-3f1d-4b7e-9c64-0a8d2e51b003");

/// The sheet's frames: a white square of 8; one whose quarters are red, green, blue and a translucent
/// gray, as a page is read; and a green bar of 4 × 8.
pub const PLAIN: usize = 0;
pub const QUARTERS: usize = 1;
pub const BAR: usize = 2;

/// A software renderer on a busy machine is slow.
const PATIENCE: Duration = Duration::from_secs(120);

pub fn frame(index: usize) -> Sprite {
    let layout = LAYOUT;
    Sprite::from_atlas_image(SHEET, TextureAtlas { layout, index })
}

pub fn color([red, green, blue]: Pixel) -> Color {
    Color::srgb_u8(red, green, blue)
}

fn sheet() -> Image {
    let texel = |x, y| match (x, y) {
        (..8, _) => [255; 4],
        (8..12, ..4) => [255, 0, 0, 255],
        (8..12, _) => [0, 0, 255, 255],
        (12..16, 4..) => [180, 180, 180, 128],
        _ => [0, 255, 0, 255],
    };
    let data = (0..8_u32).flat_map(|y| (0..20_u32).flat_map(move |x| texel(x, y)));
    let size = Extent3d {
        width: 20,
        height: 8,
        ..default()
    };
    // The main world soon forgets such an image, and its size with it.
    let usage = RenderAssetUsages::RENDER_WORLD;
    let format = TextureFormat::Rgba8UnormSrgb;
    Image::new(size, TextureDimension::D2, data.collect(), format, usage)
}

/// Marks what [`Stage::clear`] despawns.
#[derive(Component)]
struct Prop;

pub struct Stage(App);

impl Stage {
    pub fn new() -> Self {
        let settings = WgpuSettings {
            priority: WgpuSettingsPriority::WebGL2,
            limits: WgpuLimits::downlevel_webgl2_defaults(),
            ..default()
        };
        let mut app = App::new();
        // They come first, to show that the order does not matter.
        app.add_plugins((ColliderFromSpritePlugin, SwarmSpritePlugin))
            .add_plugins((
                MinimalPlugins,
                LogPlugin::default(),
                TransformPlugin,
                WindowPlugin {
                    primary_window: None,
                    exit_condition: bevy::window::ExitCondition::DontExit,
                    ..default()
                },
                AssetPlugin::default(),
                RenderPlugin {
                    render_creation: settings.into(),
                    synchronous_pipeline_compilation: true,
                    ..default()
                },
                ImagePlugin::default_nearest(),
                MeshPlugin,
                CameraPlugin,
                CorePipelinePlugin,
                SpritePlugin,
                SpriteRenderPlugin,
            ));
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        app.insert_resource(ClearColor(Color::BLACK));

        let mut images = app.world_mut().resource_mut::<Assets<Image>>();
        let target = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
        images.insert(&TARGET, target).unwrap();
        images.insert(&SHEET, sheet()).unwrap();
        let mut layout = TextureAtlasLayout::from_grid(UVec2::splat(8), 2, 1, None, None);
        layout.add_texture(URect::new(16, 0, 20, 8));
        let mut layouts = app.world_mut().resource_mut::<Assets<_>>();
        layouts.insert(&LAYOUT, layout).unwrap();
        Self(app)
    }

    pub fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn((Prop, bundle)).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world().entity_mut(entity).insert(bundle);
    }

    pub fn spawn_camera(&mut self) -> Entity {
        self.spawn((Camera2d, RenderTarget::from(TARGET), Msaa::Off))
    }

    /// Leaves nothing but a new camera.
    pub fn clear(&mut self) -> Entity {
        let mut props = self.world().query_filtered::<Entity, With<Prop>>();
        for prop in props.iter(self.world()).collect::<Vec<_>>() {
            // A child has gone with its parent.
            _ = self.world().try_despawn(prop);
        }
        self.spawn_camera()
    }

    /// Waits for every shader, and takes a screenshot.
    pub fn picture(&mut self) -> Picture {
        let start = Instant::now();
        let mut calm_frames = 0;
        while calm_frames < 2 {
            self.update(start);
            calm_frames = if self.is_compiling() {
                0
            } else {
                calm_frames + 1
            };
        }
        let (sender, receiver) = mpsc::channel();
        let send =
            move |shot: On<ScreenshotCaptured>| sender.send(shot.image.data.clone()).unwrap();
        self.world().spawn(Screenshot::image(TARGET)).observe(send);
        loop {
            self.update(start);
            if let Ok(bytes) = receiver.try_recv() {
                let rgb = |rgba: &[u8]| [rgba[0], rgba[1], rgba[2]];
                return Picture(bytes.unwrap().chunks(4).map(rgb).collect());
            }
        }
    }

    /// Within these limits one of Bevy's compute pipelines waits for good, so those do not count.
    fn is_compiling(&self) -> bool {
        let cache = self
            .0
            .sub_app(RenderApp)
            .world()
            .resource::<PipelineCache>();
        cache.pipelines().any(|it| {
            matches!(it.descriptor, RenderPipelineDescriptor(_))
                && !matches!(it.state, CachedPipelineState::Ok(_))
        })
    }

    fn update(&mut self, start: Instant) {
        self.0.update();
        assert_eq!(self.0.should_exit(), None, "the renderer met an error");
        assert!(start.elapsed() < PATIENCE, "the renderer gave no picture");
    }
}

/// Row by row, from the top.
pub struct Picture(Vec<Pixel>);

impl Picture {
    /// The pixel to the upper right of a point in the world.
    pub fn at(&self, x: i32, y: i32) -> Pixel {
        let side = SIDE as i32;
        self.0[((side / 2 - 1 - y) * side + side / 2 + x) as usize]
    }

    pub fn count(&self, pixel: Pixel) -> usize {
        self.0.iter().filter(|&&it| it == pixel).count()
    }

    /// How many pixels are not the background's.
    pub fn covered(&self) -> usize {
        self.0.len() - self.count(self.0[0])
    }

    /// How many pixels differ by more than rounding.
    pub fn differences(&self, other: &Self) -> usize {
        let differ = |(a, b): &(&Pixel, &Pixel)| (0..3).any(|at| a[at].abs_diff(b[at]) > 1);
        self.0.iter().zip(&other.0).filter(differ).count()
    }
}
