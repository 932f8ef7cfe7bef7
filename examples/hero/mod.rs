//! What the `tiled` and `ldtk` examples share: an app with no window, and a hero who runs and jumps
//! along a route that is drawn in the level. The run fails unless it stands on every waypoint.

use std::time::Duration;

use bevy::{
    asset::UntypedAssetLoadFailedEvent,
    image::{CompressedImageFormats, ImageLoader, TextureAtlasPlugin},
    log::LogPlugin,
    prelude::*,
};
use bevy_hitbox::prelude::*;

// In pixels and frames.
const SPEED: f32 = 2.0;
const JUMP_SPEED: f32 = 6.0;
const GRAVITY: f32 = 0.3;
const TOLERANCE: f32 = 0.1;
const FRAMES_A_WAYPOINT: u32 = 200;

const LOAD_TIMEOUT: Duration = Duration::from_secs(60);

/// Marks the layer whose children are the waypoints. The hero starts on the first.
#[derive(Component)]
pub struct Route;

#[derive(Component, Default)]
struct Hero {
    velocity: Vec2,
    is_on_floor: bool,
    /// The waypoints ahead, the next one last.
    ahead: Vec<Vec2>,
    frames_since_waypoint: u32,
}

/// An app that can load levels. A game has `DefaultPlugins` in place of Bevy's plugins here.
pub fn app() -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        LogPlugin::default(),
        TransformPlugin,
        AssetPlugin::default(),
        ImagePlugin::default(),
        TextureAtlasPlugin,
        CollisionPlugin::default(),
    ))
    .register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE))
    .add_systems(Update, (watch_loading, steer, walk, follow_route).chain())
    .add_systems(PostUpdate, spawn.after(TransformSystems::Propagate));
    app
}

fn spawn(
    route: Single<&Children, Added<Route>>,
    transforms: Query<&GlobalTransform>,
    mut commands: Commands,
) {
    let waypoints = transforms.iter_many(*route);
    let ahead: Vec<_> = waypoints.rev().map(|at| at.translation().xy()).collect();
    if let Some(start) = ahead.last() {
        commands.spawn((
            Collider::rectangle(8.0, 16.0),
            Transform::from_translation(start.extend(0.0)),
            Hero { ahead, ..default() },
        ));
    }
}

/// Stands in for the keyboard: runs at the next waypoint, and jumps if that is overhead.
fn steer(hero: Single<(&mut Hero, &Transform)>) {
    let (mut hero, transform) = hero.into_inner();
    let Some(&next) = hero.ahead.last() else {
        return;
    };
    let way = next - transform.translation.xy();
    hero.velocity.x = way.x.clamp(-SPEED, SPEED);
    if hero.is_on_floor && way.x.abs() < TOLERANCE && way.y > SPEED {
        hero.velocity.y = JUMP_SPEED;
    }
}

fn walk(hero: Single<(Entity, &mut Hero, &Collider, &mut Transform)>, space: SpatialQuery) {
    let (entity, mut hero, collider, mut transform) = hero.into_inner();
    hero.velocity.y -= GRAVITY;
    let result = space.move_and_slide(
        collider,
        transform.translation.xy(),
        hero.velocity,
        &SlideSettings::platformer(),
        SpatialFilter::default().excluding(&[entity]),
    );
    transform.translation += result.motion.extend(0.0);
    hero.velocity = result.clip(hero.velocity);
    hero.is_on_floor = result.floor.is_some();
}

fn follow_route(hero: Single<(&mut Hero, &Transform)>, mut exit: MessageWriter<AppExit>) {
    let (mut hero, transform) = hero.into_inner();
    let position = transform.translation.xy();
    hero.frames_since_waypoint += 1;
    match hero.ahead.last() {
        None => {
            info!("The hero has stood on every waypoint.");
            exit.write(AppExit::Success);
        }
        Some(&next) if hero.is_on_floor && position.distance(next) < TOLERANCE => {
            info!("The hero stands at {position:.1}.");
            hero.ahead.pop();
            hero.frames_since_waypoint = 0;
        }
        Some(next) if hero.frames_since_waypoint > FRAMES_A_WAYPOINT => {
            error!("The hero cannot get from {position:.1} to stand at {next:.1}.");
            exit.write(AppExit::error());
        }
        Some(_) => {}
    }
}

fn watch_loading(
    mut failures: MessageReader<UntypedAssetLoadFailedEvent>,
    heroes: Query<(), With<Hero>>,
    time: Res<Time<Real>>,
    mut exit: MessageWriter<AppExit>,
) {
    if let Some(failure) = failures.read().next() {
        error!("The level needs {}, which did not load.", failure.path);
        exit.write(AppExit::error());
    } else if heroes.is_empty() && time.elapsed() > LOAD_TIMEOUT {
        error!("No route with a waypoint has been spawned after {LOAD_TIMEOUT:?}.");
        exit.write(AppExit::error());
    }
}
