//! What the tests of the Tiled and the LDtk crate share: a game whose files are in memory.

#[path = "../../../../examples/level_viewer/headless.rs"]
mod headless;
pub mod hero;
#[path = "../../../bevy_hitbox/tests/support/log.rs"]
mod log;

use std::path::Path;
use std::time::{Duration, Instant};

use bevy::app::Plugins;
use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::ecs::{schedule::SingleThreadedExecutor, system::RunSystemOnce};
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

pub const LEVEL: HitLayers = HitLayers::new(1 << 1, 0);

/// Only a broken test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// The colliders of each level that has been spawned and not yet asked for.
#[derive(Resource, Default)]
pub struct Spawned(pub Vec<Vec<Entity>>);

#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    app: App,
    files: Dir,
}

impl Game {
    pub fn new<Marker>(loader: impl Plugins<Marker>) -> Self {
        log::capture();
        let (mut app, files) = (App::new(), Dir::default());
        files.insert_asset(
            Path::new("tiles.png"),
            include_bytes!("../../../../assets/levels/tiles.png"),
        );
        let root = files.clone();
        let source =
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
        app.register_asset_source(AssetSourceId::Default, source);
        headless::add_loader(&mut app, AssetPlugin::default(), loader);
        app.add_plugins(CollisionPlugin::default())
            .init_resource::<Spawned>();
        app.finish();
        // The warnings that a test sees are those of its own thread.
        app.edit_schedule(PreUpdate, |it| {
            _ = it.set_executor(SingleThreadedExecutor::new())
        });
        Self { app, files }
    }

    pub fn write(&self, path: &str, text: &str) {
        self.files.insert_asset_text(Path::new(path), text);
    }

    pub fn update_until(&mut self, mut is_done: impl FnMut(&mut World) -> bool) {
        let start = Instant::now();
        while !is_done(self.world_mut()) {
            assert!(start.elapsed() < PATIENCE, "{:?}", warnings());
            self.update();
        }
    }

    /// Waits for a level, and gives its colliders.
    pub fn next_level(&mut self) -> Vec<Entity> {
        self.update_until(|world| !world.resource::<Spawned>().0.is_empty());
        self.world_mut().resource_mut::<Spawned>().0.remove(0)
    }

    pub fn colliders(&mut self) -> usize {
        self.world_mut()
            .query::<&Collider>()
            .iter(self.app.world())
            .count()
    }

    /// Which of the points lie in a collider that the filter lets through.
    pub fn covered(&mut self, points: Vec<Vec2>, filter: SpatialFilter<'static>) -> Vec<bool> {
        let ask = move |space: SpatialQuery| {
            let is_covered = |&point: &Vec2| space.at_point(point, filter).next().is_some();
            Vec::from_iter(points.iter().map(is_covered))
        };
        self.world_mut().run_system_once(ask).unwrap()
    }

    pub fn covers(&mut self, x: f32, y: f32) -> bool {
        self.covered(vec![vec2(x, y)], default())[0]
    }

    /// The middles of so many squares, row by row, to the right of and below a `corner`.
    pub fn drawing(&mut self, corner: Vec2, squares: UVec2, side: f32) -> String {
        let middle = |x, y| corner + (uvec2(x, y).as_vec2() + 0.5) * vec2(side, -side);
        let rows = (0..squares.y).map(|y| {
            let covered = self.covered((0..squares.x).map(|x| middle(x, y)).collect(), default());
            String::from_iter(covered.iter().map(|&it| if it { '#' } else { '.' }))
        });
        Vec::from_iter(rows).join(" ")
    }
}

pub fn warnings() -> Vec<String> {
    log::take_warnings()
}

/// There has been one warning for each of the lists, with all of its words.
#[track_caller]
pub fn assert_warnings(expected: &[&[&str]]) {
    let warnings = warnings();
    assert_eq!(warnings.len(), expected.len(), "{warnings:?}");
    for words in expected {
        let has_all = |warning: &String| words.iter().all(|word| warning.contains(word));
        assert!(warnings.iter().any(has_all), "{words:?} in {warnings:?}");
    }
}
