//! Projects as LDtk saves them, loaded by `bevy_ecs_ldtk`.

#[path = "../../../bevy_hitbox_tiled/tests/common/mod.rs"]
mod common;
mod project;

use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::*;
use bevy_hitbox::prelude::*;
use bevy_hitbox_ldtk::{LdtkCollidersPlugin, LdtkCollidersSpawned};
use serde_json::{Value, json};

use common::*;
use project::{ROOM, project, terrain, tile};

const SPIKES: HitLayers = HitLayers::new(1 << 2, 1);

fn walls() -> LdtkCollidersPlugin {
    LdtkCollidersPlugin::default().solid("terrain", LEVEL)
}

fn game(plugin: LdtkCollidersPlugin) -> Game {
    // Ours comes first, to show that the order does not matter.
    let mut game = Game::new((plugin, LdtkPlugin));
    game.insert_resource(LevelSelection::index(0));
    game.add_observer(
        |level: On<LdtkCollidersSpawned>, mut spawned: ResMut<Spawned>| {
            spawned.0.push(level.colliders.clone());
        },
    );
    game
}

/// The world's entity, and the colliders of its first level.
fn load(game: &mut Game, project: &Value) -> (Entity, Vec<Entity>) {
    game.write("cave.ldtk", &project.to_string());
    let ldtk_handle = game.world().load_asset::<LdtkProject>("cave.ldtk").into();
    let world = game
        .world_mut()
        .spawn(LdtkWorldBundle {
            ldtk_handle,
            ..default()
        })
        .id();
    (world, game.next_level())
}

fn drawing(game: &mut Game) -> String {
    game.drawing(vec2(0.0, 32.0), uvec2(3, 2), 16.0)
}

#[test]
fn values_choose_what_a_cell_holds_and_which_layers_it_is_on() {
    let slope = Triangle2d::new(vec2(-8.0, -8.0), vec2(8.0, -8.0), vec2(8.0, 8.0));
    let plugin = LdtkCollidersPlugin::default()
        .one_way(("Terrain", [4]), LEVEL)
        .solid(("Terrain", [3]), SPIKES)
        .shaped(("Terrain", [2]), slope, LEVEL)
        .solid("TERRAIN", LEVEL);
    let mut game = game(plugin);
    let (_, colliders) = load(&mut game, &project(&[["400", "213"]]));
    let maps = colliders
        .iter()
        .map(|&it| game.world().entity(it))
        .map(|it| {
            let ColliderShape::Tiles(map) = it.get::<Collider>().unwrap().shape() else {
                panic!()
            };
            assert!(
                it.contains::<StaticCollider>() && it.get::<Name>().unwrap().as_str() == "Terrain"
            );
            (
                *it.get::<HitLayers>().unwrap(),
                [(0, 1), (1, 0), (2, 0)].map(|cell| map.get(cell.into()).unwrap()),
            )
        });
    use HitTile::{Empty, OneWay, Solid};
    assert_eq!(
        Vec::from_iter(maps),
        [
            (LEVEL, [OneWay, Solid, Empty]),
            (SPIKES, [Empty, Empty, Solid])
        ]
    );
    assert!(game.covers(12.0, 4.0) && !game.covers(4.0, 12.0));
    assert_warnings(&[]);
}

#[test]
fn bundles_stacked_auto_tiles_and_exclusions_change_no_collider() {
    #[derive(Bundle)]
    struct Wall(Name);

    impl LdtkIntCell for Wall {
        fn bundle_int_cell(_: IntGridCell, _: &LayerInstance) -> Self {
            Self("wall".into())
        }
    }

    let mut project = project(&[["100", "011"]]);
    let layer = terrain(&mut project, 0);
    layer["__tilesetDefUid"] = json!(4);
    layer["autoLayerTiles"] = json!([tile(0, 0), tile(0, 0), tile(0, 0), tile(16, 0)]);
    for excluded in [vec![], vec!["Terrain".into(), "Route".into()]] {
        let mut game = game(walls());
        game.register_ldtk_int_cell::<Wall>(1);
        game.world_mut()
            .resource_mut::<LdtkSettings>()
            .exclusions
            .layer_identifiers = excluded;
        load(&mut game, &project);
        assert_eq!((game.colliders(), &*drawing(&mut game)), (1, "#.. .##"));
    }
}

#[test]
fn a_layer_of_tiles_is_solid_where_it_has_one_and_follows_its_offset() {
    for (kind, tiles) in [("Tiles", "gridTiles"), ("AutoLayer", "autoLayerTiles")] {
        let mut project = project(&[["000", "000"]]);
        let layer = terrain(&mut project, 0);
        layer["__type"] = json!(kind);
        layer["__tilesetDefUid"] = json!(4);
        (layer["__pxTotalOffsetX"], layer["__pxTotalOffsetY"]) = (json!(16), json!(-16));
        layer[tiles] = json!([tile(0, 16), tile(0, 16), tile(-16, 16), tile(48, 0)]);
        let mut game = game(walls());
        load(&mut game, &project);
        assert_eq!(drawing(&mut game), ".#. ...");
    }
}

#[test]
fn an_entity_gets_its_rectangle_at_its_own_size() {
    let mut project: Value = serde_json::from_str(ROOM).unwrap();
    let entity = &mut project["levels"][0]["layerInstances"][0]["entityInstances"][0];
    (entity["px"], entity["width"]) = (json!([0, 176]), json!(32));
    let mut game = game(LdtkCollidersPlugin::default().one_way("Route", LEVEL));
    let (_, colliders) = load(&mut game, &project);
    assert_eq!(drawing(&mut game), "... ##.");
    let mut ledges = game.world_mut().query::<(&EntityIid, &OneWayCollider)>();
    assert_eq!(ledges.iter_many(game.world(), colliders).count(), 8);
}

#[test]
fn levels_in_files_of_their_own_come_and_go() {
    let mut project = project(&[["100", "011"], ["011", "100"]]);
    let mut game = game(walls());
    project["externalLevels"] = json!(true);
    for (number, level) in project["levels"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .enumerate()
    {
        let path = format!("cave/{number}.ldtkl");
        game.write(&path, &level.to_string());
        (level["layerInstances"], level["externalRelPath"]) = (Value::Null, json!(path));
    }
    load(&mut game, &project);
    assert_eq!(drawing(&mut game), "#.. .##");
    game.insert_resource(LevelSelection::index(1));
    game.next_level();
    assert_eq!((game.colliders(), &*drawing(&mut game)), (1, ".## #.."));
}

#[test]
fn colliders_follow_the_level_as_it_moves_respawns_reloads_and_goes() {
    let mut game = game(walls());
    let (world, _) = load(&mut game, &project(&[["100", "100"]]));
    game.world_mut()
        .entity_mut(world)
        .insert(Transform::from_xyz(16.0, 0.0, 0.0));
    game.update();
    assert_eq!(drawing(&mut game), ".#. .#.");

    let level = game.world().get::<Children>(world).unwrap()[0];
    game.world_mut().entity_mut(level).insert(Respawn);
    game.next_level();
    game.update();
    assert_eq!((game.colliders(), &*drawing(&mut game)), (1, ".#. .#."));

    game.write("cave.ldtk", &project(&[["010", "000"]]).to_string());
    game.world().resource::<AssetServer>().reload("cave.ldtk");
    game.next_level();
    assert_eq!((game.colliders(), &*drawing(&mut game)), (1, "..# ..."));

    game.world_mut().despawn(world);
    assert_eq!(game.colliders(), 0);
}

#[test]
fn two_worlds_with_one_level_get_a_collider_each() {
    let (mut game, project) = (game(walls()), project(&[["100", "100"]]));
    let [(_, first), (_, second)] = [(); 2].map(|()| load(&mut game, &project));
    assert_ne!(first, second);
    assert_eq!(game.colliders(), 2);
}

#[test]
fn a_mistaken_name_value_or_shape_is_reported_but_not_a_level_that_leaves_a_layer_empty() {
    let plugin = LdtkCollidersPlugin::default()
        .solid("Walls", LEVEL)
        .solid(("Terrain", [7]), LEVEL)
        .solid(("Terrain", [2]), LEVEL)
        .shaped(("Terrain", [1]), Circle::new(9.0), LEVEL);
    let mut game = game(plugin);
    load(&mut game, &project(&[["100", "003"], ["200", "000"]]));
    assert_eq!(drawing(&mut game), "#.. ...");
    assert_warnings(&[
        &[
            "cave.ldtk",
            r#"no layer "Walls""#,
            r#"["Route", "Terrain"]"#,
        ],
        &["cave.ldtk", "values [7]", "gives no collider"],
        &["values [1]", "sticks out of its cell"],
    ]);
    game.insert_resource(LevelSelection::index(1));
    game.next_level();
    assert_warnings(&[]);
}

#[test]
fn the_plugin_says_so_if_the_loader_is_missing() {
    Game::new(walls()).update();
    assert_warnings(&[&["needs LdtkPlugin"]]);
}

#[test]
fn a_hero_walks_the_room_of_the_example() {
    let slope = |side| Triangle2d::new(vec2(-8.0, -8.0), vec2(8.0, -8.0), vec2(side, 8.0));
    let plugin = walls().shaped(("Terrain", [2]), slope(8.0), LEVEL).shaped(
        ("Terrain", [3]),
        slope(-8.0),
        LEVEL,
    );
    let mut game = game(plugin.one_way(("Terrain", [4]), LEVEL));
    load(&mut game, &serde_json::from_str(ROOM).unwrap());
    let mut waypoints = game
        .world_mut()
        .query_filtered::<&ChildOf, With<EntityIid>>();
    let route = waypoints.iter(game.world()).next().unwrap().parent();
    hero::walk(&mut game, route);
}
