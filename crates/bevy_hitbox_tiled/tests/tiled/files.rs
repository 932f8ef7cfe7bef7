//! The ways in which Tiled saves a map.

use super::*;

const SIZE: UVec2 = uvec2(3, 2);

#[test]
fn every_encoding_gives_the_same_tile_map() {
    let packed = [
        ("", "AQAAAAAAAAABAAAAAAAAAAEAAAABAAAA"),
        ("zlib", "eJxjZIAARiQahAEATAAF"),
        ("gzip", "H4sIAAAAAAACA2NkgABGJBqEAW1ZmvgYAAAA"),
        ("zstd", "KLUv/SAYpQAAYAEAAQABAAAAAQAAAAIAYOABYAE="),
    ];
    let packed = packed.map(|(compression, data)| {
        let tag = format!(r#"encoding="base64" compression="{compression}""#);
        layer("Walls", SIZE, data)
            .replace(r#"encoding="csv""#, &tag)
            .replace(r#" compression="""#, "")
    });
    for layer in packed
        .into_iter()
        .chain([layer("Walls", SIZE, "\r\n1,0,1,\r\n0,1,1\r\n")])
    {
        let (mut game, colliders) = load(walls(), &map(ORTHOGONAL, SIZE, &layer));
        assert!(
            matches!(colliders[..], [one] if matches!(shape(&game, one), ColliderShape::Tiles(_)))
        );
        assert_eq!(game.drawing(Vec2::ZERO, SIZE, 16.0), "#.# .##", "{layer}");
        assert_warnings(&[]);
    }
}

/// A chunk whose first cell holds the tile 1.
fn chunk(x: i32, y: i32) -> String {
    let cells = ",0".repeat(255);
    format!(r#"<chunk x="{x}" y="{y}" width="16" height="16">1{cells}</chunk>"#)
}

fn infinite(layers: &str) -> String {
    map(&format!(r#"{ORTHOGONAL} infinite="1""#), SIZE, layers)
}

#[test]
fn an_infinite_map_has_tiles_and_objects_on_all_sides_of_its_origin() {
    let tiles = layer("Walls", SIZE, &(chunk(-16, -32) + &chunk(16, 0)));
    let objects = r#"<objectgroup name="Walls"><object x="-240" y="-496" width="16" height="16"/></objectgroup>"#;
    let (mut game, colliders) = load(walls(), &infinite(&(tiles + objects)));
    assert_eq!(colliders.len(), 2);
    assert_eq!(game.drawing(Vec2::ZERO, SIZE, 16.0), "#.. .#.");
    assert_eq!(game.drawing(vec2(496.0, -496.0), SIZE, 16.0), "... .#.");
}

#[test]
fn a_grouped_layer_that_the_loader_cannot_place_is_named() {
    let grouped = |x| format!("<group>{}</group>", layer("Walls", SIZE, &chunk(x, 0)));
    let ground = layer("Ground", SIZE, &(chunk(0, 0) + &chunk(16, 0)));
    let (mut game, _) = load(walls(), &infinite(&(ground.clone() + &grouped(16))));
    assert!(game.covers(264.0, -8.0));

    for layers in [
        grouped(16),
        ground.clone() + &grouped(32),
        ground + &grouped(-16),
    ] {
        let mut game = self::game(walls());
        let map = spawn(&mut game, "deep.tmx", &infinite(&layers));
        game.update_until(|world| !world.entity(map).contains::<TiledMap>());
        assert_warnings(&[&["deep.tmx", "Walls", "no group"]]);
    }
}

/// With overflow checks the loader panics, and without them it takes the map to be endless.
#[test]
fn an_infinite_map_with_no_tile_is_refused_with_the_cause() {
    let mut game = game(walls());
    let map = spawn(&mut game, "new.tmx", &infinite(&layer("Walls", SIZE, "")));
    game.update_until(|world| world.get::<TiledMap>(map).is_none());
    game.update();
    assert_warnings(&[&["new.tmx", "infinite map", "empty"]]);
}

#[test]
fn a_map_that_the_loader_does_not_support_is_named_with_the_cause() {
    let staggered = map(&ORTHOGONAL.replace("orthogonal", "staggered"), SIZE, "");
    let old = map(ORTHOGONAL, SIZE, "").replace(r#"tilecount="4""#, "");
    for (path, text, cause) in [
        ("old.tmx", &*old, "save it again"),
        ("a.tmx", &*staggered, "staggered"),
        ("b.tmj", "{}", "JSON"),
    ] {
        let mut game = game(walls());
        let map = spawn(&mut game, path, text);
        game.update_until(|world| world.get_entity(map).is_err());
        game.update();
        assert_warnings(&[&[path, cause]]);
    }
}

#[test]
fn tilesets_and_templates_may_be_in_other_files() {
    let mut game = game(walls());
    game.write("tiles.tsx", TILESET);
    game.write(
        "crate.tx",
        r#"<template><object width="16" height="8"/></template>"#,
    );
    let objects = r#"
<objectgroup name="Walls"><object id="1" template="crate.tx" x="16" y="8"/></objectgroup>"#;
    let size = uvec2(2, 1);
    let text = map(ORTHOGONAL, size, &(layer("Walls", size, "2,0") + objects));
    let text = text.replace(TILESET, r#"<tileset firstgid="1" source="tiles.tsx"/>"#);
    spawn(&mut game, "cave.tmx", &text);
    game.next_level();
    assert_eq!(game.drawing(vec2(0.0, 2.0), uvec2(4, 2), 8.0), "#... ..##");
}

#[test]
fn a_hero_walks_the_room_of_the_example() {
    let plugin = TiledCollidersPlugin::default()
        .solid("Terrain", LEVEL)
        .solid("Props", LEVEL);
    let mut game = game(plugin.one_way("Ledges", LEVEL));
    game.write(
        "tiles.tsx",
        include_str!("../../../../assets/levels/tiles.tsx"),
    );
    let map = spawn(
        &mut game,
        "room.tmx",
        include_str!("../../../../assets/levels/room.tmx"),
    );
    game.next_level();
    let route = *game.world().get::<Children>(map).unwrap().last().unwrap();
    hero::walk(&mut game, route);
}
