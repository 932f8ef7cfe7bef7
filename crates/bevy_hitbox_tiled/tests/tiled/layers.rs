//! Which layers get colliders, and how those follow their map.

use bevy_ecs_tiled::prelude::{ObjectCreated, TiledEvent};

use super::*;

const SIZE: UVec2 = uvec2(3, 1);
const SPIKES: HitLayers = HitLayers::new(1 << 2, 1);

#[test]
fn only_the_named_layers_get_colliders_and_a_group_names_all_in_it() {
    let group = layer("Rock", SIZE, "1,0,0") + &layer("Ledges", SIZE, "0,1,0");
    let layers = layer("Sky", SIZE, "1,1,1")
        + &format!(r#"<group name="Mürs" offsety="16" visible="0">{group}</group>"#);
    let plugin = TiledCollidersPlugin::default()
        .one_way("LEDGES", SPIKES)
        .solid("mÜrs", LEVEL);
    let (mut game, colliders) = load(plugin, &map(ORTHOGONAL, SIZE, &layers));
    assert_eq!(game.drawing(Vec2::ZERO, uvec2(3, 2), 16.0), "... ##.");
    let traits = colliders.iter().map(|&it| game.world().entity(it));
    let traits = traits.map(|it| {
        (
            *it.get::<HitLayers>().unwrap(),
            it.contains::<OneWayCollider>(),
            it.contains::<StaticCollider>(),
        )
    });
    assert_eq!(
        Vec::from_iter(traits),
        [(LEVEL, false, true), (SPIKES, true, true)]
    );
    assert_warnings(&[]);
}

#[test]
fn a_name_that_matches_nothing_or_gives_nothing_is_reported() {
    let layers = layer("Walls", SIZE, "0,0,0")
        + &layer("Sky", SIZE, "1,1,1")
        + r#"<imagelayer name="Moon"/>"#;
    let plugin = walls().solid("Floor", LEVEL).solid("Moon", LEVEL);
    let (_, colliders) = load(plugin, &map(ORTHOGONAL, SIZE, &layers));
    assert_eq!(colliders, []);
    assert_warnings(&[
        &[
            "map.tmx",
            r#"no layer "Floor""#,
            r#"["Walls", "Sky", "Moon"]"#,
        ],
        &[r#"layer "Walls" of map.tmx gives no collider"#],
        &[r#"layer "Moon" of map.tmx gives no collider"#],
    ]);
}

#[test]
fn colliders_follow_the_map_as_it_moves_reloads_and_goes() {
    let text = |csv| {
        map(
            ORTHOGONAL,
            SIZE,
            &(layer("Walls", SIZE, csv) + &layer("Sky", SIZE, "1,1,1")),
        )
    };
    let mut game = game(walls());
    let map = spawn(&mut game, "map.tmx", &text("1,1,0"));
    // The loader's event then reaches two entities.
    game.world_mut().spawn(Transform::default()).add_child(map);
    game.next_level();
    assert_eq!(game.colliders(), 1);

    let moved = Transform::from_xyz(0.0, 100.0, 0.0).with_scale(Vec3::splat(2.0));
    game.world_mut().entity_mut(map).insert(moved);
    game.update();
    assert_eq!(game.drawing(vec2(0.0, 100.0), SIZE, 32.0), "##.");

    game.write("map.tmx", &text("0,0,1"));
    game.world().resource::<AssetServer>().reload("map.tmx");
    game.next_level();
    assert_eq!(game.drawing(vec2(0.0, 100.0), SIZE, 32.0), "..#");

    game.world_mut().entity_mut(map).insert(HitSpace(3));
    game.update();
    let in_its_space = SpatialFilter::default().in_space(HitSpace(3));
    assert!(game.covered(vec![vec2(80.0, 90.0)], in_its_space)[0] && !game.covers(80.0, 90.0));

    game.world_mut().despawn(map);
    assert_eq!(game.colliders(), 0);
}

#[test]
fn a_game_can_change_an_objects_collider_when_the_loader_announces_it() {
    let mut game = game(walls());
    game.add_observer(
        |object: On<TiledEvent<ObjectCreated>>, mut commands: Commands| {
            commands.entity(object.origin).remove::<StaticCollider>();
        },
    );
    let lift = r#"<objectgroup name="Walls"><object id="1" width="8" height="8"/></objectgroup>"#;
    spawn(&mut game, "map.tmx", &map(ORTHOGONAL, SIZE, lift));
    let lift = game.next_level()[0];
    assert!(game.covers(4.0, -4.0) && !game.world().entity(lift).contains::<StaticCollider>());
}

#[test]
fn the_plugin_says_so_if_the_loader_is_missing() {
    Game::new(walls()).update();
    assert_warnings(&[&["needs TiledPlugin"]]);
}
