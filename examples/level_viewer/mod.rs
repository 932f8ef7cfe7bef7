//! What the `tiled` and `ldtk` examples share: their flags, their table of colliders, and their window.

#[path = "../common/display.rs"]
mod display;
mod headless;
mod window;

use std::path::{Path, PathBuf};

use bevy::app::Plugins;
use bevy::asset::{AssetMetaCheck, AssetPath, UntypedAssetLoadFailedEvent};
use bevy::{log::LogPlugin, prelude::*, reflect::enums::Enum};
use bevy_hitbox::prelude::*;
use clap::Parser;

/// The level is on a layer of its own, and detects nothing.
pub const LEVEL: HitLayers = HitLayers::new(1 << 1, 0);

/// It holds any level.
const EVERYWHERE: f32 = 1e7;

/// Shows the colliders of a level file. With no display, it only prints a row for each.
#[derive(Parser)]
pub struct Flags {
    /// The level file. Without one, a small room is shown.
    pub path: Option<PathBuf>,
    /// A layer that is solid. Repeat the flag for more.
    #[arg(long, value_name = "LAYER")]
    pub solid: Vec<String>,
    /// A layer of one-way platforms.
    #[arg(long, value_name = "LAYER")]
    pub one_way: Vec<String>,
    /// Open no window, even if there is a display.
    #[arg(long)]
    headless: bool,
    /// Whether no path was given, and so the small room is shown.
    #[arg(skip)]
    pub is_our_room: bool,
}

/// A level's name and its colliders.
pub type Level = (String, Vec<Row>);

#[derive(Clone)]
pub struct Row {
    pub layer: String,
    pub collider: Entity,
    /// If not, each of its parts is a cell.
    pub is_object: bool,
}

/// The example inserts it once all of the file is spawned.
#[derive(Resource)]
pub struct Spawned(pub Vec<Level>);

impl Flags {
    /// With no path, these are the flags for a `room` among the assets.
    pub fn parse_or(room: &str, solid: &[&str], one_way: &[&str]) -> Self {
        let mut flags = Self::parse();
        flags.is_our_room = flags.path.is_none();
        if flags.is_our_room {
            flags.path = Some(
                Path::new(env!("CARGO_MANIFEST_DIR"))
                    .join("assets/levels")
                    .join(room),
            );
            if flags.solid.is_empty() && flags.one_way.is_empty() {
                flags.solid.extend(solid.iter().map(ToString::to_string));
                flags
                    .one_way
                    .extend(one_way.iter().map(ToString::to_string));
            }
        }
        flags
    }

    /// An app with a level `loader`, and the path by which it finds the level.
    pub fn app<Marker>(
        &self,
        loader: impl Plugins<Marker>,
    ) -> Result<(App, AssetPath<'static>), String> {
        if self.solid.is_empty() && self.one_way.is_empty() {
            return Err("name a layer with --solid or --one-way".into());
        }
        let path = self.path.clone().unwrap_or_default();
        let path = (path.canonicalize()).map_err(|cause| format!("{}: {cause}", path.display()))?;
        // A level may name tilesets anywhere on its disk.
        let root = path.ancestors().last().unwrap_or(&path);
        let assets = AssetPlugin {
            file_path: root.to_string_lossy().into(),
            meta_check: AssetMetaCheck::Never,
            ..default()
        };

        let mut app = App::new();
        let report = print_rows
            .after(CollisionSystems::Notify)
            .run_if(resource_added::<Spawned>);
        if self.headless || display::is_missing() {
            app.add_plugins(LogPlugin::default());
            headless::add_loader(&mut app, assets, loader);
            app.add_systems(Last, exit.run_if(resource_exists::<Spawned>));
        } else {
            let engine = DefaultPlugins
                .set(assets)
                .set(ImagePlugin::default_nearest());
            app.add_plugins(engine)
                .add_plugins(loader)
                .add_plugins(window::plugin);
        }
        app.add_plugins(CollisionPlugin::default())
            .add_systems(PostUpdate, (report, exit_on_failure));
        Ok((
            app,
            path.strip_prefix(root).unwrap_or(&path).to_owned().into(),
        ))
    }
}

/// Runs the app, or says why there is none.
pub fn run(app: Result<App, String>) -> AppExit {
    app.map_or_else(
        |cause| {
            eprintln!("error: {cause}");
            AppExit::error()
        },
        |mut app| app.run(),
    )
}

fn print_rows(
    spawned: Res<Spawned>,
    colliders: Query<(&Collider, Has<OneWayCollider>)>,
    space: SpatialQuery,
) {
    let everywhere = Collider::rectangle(EVERYWHERE, EVERYWHERE);
    let print = |layer: &str, level: &str, kind: &str, cells: &str| {
        println!("{layer:<20} {level:<30} {kind:<22} {cells:>8}");
    };
    print("layer", "level", "collider", "cells");
    for (level, rows) in &spawned.0 {
        for row in rows {
            let Ok((collider, is_one_way)) = colliders.get(row.collider) else {
                continue;
            };
            let shape = collider.shape().variant_name().to_lowercase();
            let kind = if is_one_way {
                format!("one-way {shape}")
            } else {
                shape
            };
            let parts = || space.parts(row.collider, &everywhere, Vec2::ZERO).len();
            let cells = if row.is_object { 0 } else { parts() };
            print(&row.layer, level, &kind, &cells.to_string());
        }
    }
}

fn exit(spawned: Res<Spawned>, mut exit: MessageWriter<AppExit>) {
    let has_none = spawned.0.iter().all(|(_, colliders)| colliders.is_empty());
    exit.write(if has_none {
        AppExit::error()
    } else {
        AppExit::Success
    });
}

fn exit_on_failure(
    mut failures: MessageReader<UntypedAssetLoadFailedEvent>,
    mut exit: MessageWriter<AppExit>,
) {
    for failure in failures.read() {
        eprintln!("error: {}", failure.error);
        exit.write(AppExit::error());
    }
}
