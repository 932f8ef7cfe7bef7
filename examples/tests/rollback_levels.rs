//! Follows "Loading a level", of the manual's page on rollback, with a level of each editor.

#[path = "../level_viewer/headless.rs"]
mod headless;

use std::hash::{Hash, Hasher};
use std::time::Duration;

use bevy::asset::UntypedAssetLoadFailedEvent as LoadFailure;
use bevy::{app::Plugins, prelude::*, time::TimeUpdateStrategy};
use bevy_ecs_ldtk::prelude::{LdtkPlugin, LdtkWorldBundle, LevelSelection};
use bevy_ecs_tiled::prelude::{TiledMap, TiledPlugin};
use bevy_ggrs::{LocalInputs, RollbackFrameCount, RollbackOrdered, prelude::*};
use bevy_hitbox::prelude::*;
use bevy_hitbox_ldtk::{LdtkCollidersPlugin, LdtkCollidersSpawned};
use bevy_hitbox_tiled::{TiledCollidersPlugin, TiledCollidersSpawned};

const FRAMES: i32 = 120;
const LEVEL: HitLayers = HitLayers::new(1, 0);

type Config = GgrsConfig<u8>;

#[derive(Component)]
struct Ball(Vec2);

#[derive(Resource, Clone, Debug, Default, PartialEq, Hash)]
struct Tally {
    checksum: u64,
    starts: u32,
    broken_tiles: u32,
}

/// The page's setup, less `require_rollback`, and a game in which balls dig through the level.
fn peer<Marker>(loader: impl Plugins<Marker>) -> App {
    let mut app = App::new();
    headless::add_loader(&mut app, AssetPlugin::default(), loader);
    let before = (refresh_spatial_query, fly).chain();
    let tick = (
        before.before(CollisionSystems::Rebuild),
        dig.after(CollisionSystems::Notify),
    );
    app.add_plugins(GgrsPlugin::<Config>::default())
        .add_plugins(CollisionPlugin::new(GgrsSchedule))
        .rollback_resource_with_clone::<Hits>()
        .rollback_component_with_clone::<Collider>()
        .rollback_component_with_clone::<HitLayers>()
        .rollback_component_with_clone::<Swept>()
        .rollback_component_with_clone::<Transform>()
        .add_observer(
            |add: On<Add, RollbackId>,
             ids: Query<&RollbackId>,
             spawned: Res<RollbackOrdered>,
             mut commands: Commands| {
                let order = spawned.order(*ids.get(add.entity).unwrap());
                commands.entity(add.entity).insert(HitOrder(order));
            },
        )
        .init_resource::<Tally>()
        .rollback_resource_with_clone::<Tally>()
        .checksum_resource_with_hash::<Tally>()
        .add_observer(|_: On<SyncTestMismatch>| -> () { panic!("a replay differs") })
        .add_systems(ReadInputs, |mut commands: Commands| {
            commands.insert_resource(LocalInputs::<Config>([(0, 0)].into()));
        })
        .add_systems(GgrsSchedule, tick)
        .insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / 60,
        ))
        .finish();
    app
}

/// The colliders that the level's event has listed.
#[derive(Resource)]
struct Level(Vec<Entity>);

fn fly(balls: Query<(&Ball, &mut Transform)>) {
    for (ball, mut transform) in balls {
        transform.translation += ball.0.extend(0.0);
    }
}

fn dig(
    hits: Res<Hits>,
    mut colliders: Query<(&HitOrder, &mut Collider, Has<Rollback>)>,
    mut tally: ResMut<Tally>,
) {
    let mut hasher = bevy_ggrs::checksum_hasher();
    for hit in hits.started() {
        let ball = colliders.get(hit.entity).unwrap().0.0;
        let (order, mut collider, can_break) = colliders.get_mut(hit.other).unwrap();
        let impact = hit.impact.map(|it| (it.time.to_bits(), it.other_part));
        (tally.checksum, ball, order.0, impact).hash(&mut hasher);
        (tally.checksum, tally.starts) = (hasher.finish(), tally.starts + 1);
        if can_break && let Some(((_, part), map)) = impact.zip(collider.tiles_mut()) {
            map.set(map.cell_of_part(part).unwrap(), HitTile::Empty);
            tally.broken_tiles += 1;
        }
    }
}

/// Waits for the level, prepares it as the page says, and plays a session.
fn play(mut app: App, rollback: usize, tiles_break: bool) -> Tally {
    while !app.world().contains_resource::<Level>() {
        app.update();
        let failures = app.world().resource::<Messages<LoadFailure>>();
        assert!(failures.is_empty(), "the level does not load");
    }
    let world = app.world_mut();
    let Level(colliders) = world.remove_resource().unwrap();
    for (index, collider) in colliders.into_iter().enumerate() {
        let mut collider = world.entity_mut(collider);
        collider.insert(HitOrder(1 << 63 | index as u64));
        let shape = collider.get::<Collider>().unwrap().shape();
        if tiles_break && matches!(shape, ColliderShape::Tiles(_)) {
            let mut next = Some(collider.id());
            while let Some(entity) = next {
                world.entity_mut(entity).insert(Rollback);
                next = world.get(entity).map(ChildOf::parent);
            }
        }
    }
    for number in 0..40_u8 {
        let ball = Ball(Vec2::from_angle(number.into()) * (2.0 + f32::from(number % 4)));
        let body = (Collider::circle(3.0), Swept::default());
        let place = Transform::from_xyz(180.0, 100.0, 0.0);
        world.spawn((Rollback, ball, body, HitLayers::new(0, 1), place));
    }
    let session = SessionBuilder::<Config>::new().with_num_players(1).unwrap();
    let session = session.with_check_distance(rollback);
    world.insert_resource(Session::SyncTest(session.start_synctest_session().unwrap()));
    while app.world().resource::<RollbackFrameCount>().0 < FRAMES {
        app.update();
    }
    let world = app.world_mut();
    // `bevy_ggrs` warns of any other parent in each rollback.
    let mut children = world.query_filtered::<&ChildOf, With<Rollback>>();
    assert!((children.iter(world)).all(|it| world.entity(it.parent()).contains::<Rollback>()));
    world.resource::<Tally>().clone()
}

/// One peer loads the level late, gets its entity ids in another order, and rolls back in every frame.
fn assert_peers_agree(new_peer: fn() -> App, load: fn(&mut World)) {
    for tiles_break in [false, true] {
        let [early, late] = [0, 5].map(|lag| {
            let mut app = new_peer();
            let spare = Vec::from_iter(app.world_mut().spawn_batch(vec![(); 400 * lag]));
            (spare.into_iter()).for_each(|it| _ = app.world_mut().despawn(it));
            (0..lag).for_each(|_| app.update());
            load(app.world_mut());
            play(app, lag, tiles_break)
        });
        assert_eq!(early, late);
        assert!(early.starts >= 40 && (early.broken_tiles >= 20) == tiles_break);
    }
}

#[test]
fn peers_agree_on_a_tiled_map() {
    let new_peer = || {
        let colliders = TiledCollidersPlugin::default()
            .solid("Terrain", LEVEL)
            .solid("Props", LEVEL)
            .one_way("Ledges", LEVEL);
        peer((TiledPlugin::default(), colliders))
    };
    assert_peers_agree(new_peer, |world| {
        let map = TiledMap(world.load_asset("levels/room.tmx"));
        let note = |level: On<TiledCollidersSpawned>, mut commands: Commands| {
            commands.insert_resource(Level(level.colliders.clone()));
        };
        world.spawn(map).observe(note);
    });
}

#[test]
fn peers_agree_on_an_ldtk_level() {
    let new_peer = || {
        let colliders = LdtkCollidersPlugin::default().solid("Terrain", LEVEL);
        peer((LdtkPlugin, colliders))
    };
    assert_peers_agree(new_peer, |world| {
        world.add_observer(|level: On<LdtkCollidersSpawned>, mut commands: Commands| {
            commands.insert_resource(Level(level.colliders.clone()));
        });
        world.insert_resource(LevelSelection::index(0));
        world.spawn(LdtkWorldBundle {
            ldtk_handle: world.load_asset("levels/room.ldtk").into(),
            ..default()
        });
    });
}
