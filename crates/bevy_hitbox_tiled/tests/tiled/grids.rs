//! Isometric and hexagonal maps.

use bevy_ecs_tiled::prelude::{
    TilePos, TileStorage, TilemapGridSize, TilemapSize, TilemapTileSize, TilemapType,
};

use super::*;

fn kinds() -> Vec<String> {
    let hexagonal = ["x", "y"].into_iter().flat_map(|axis| {
        ["odd", "even"].map(|index| {
            format!(r#""hexagonal" hexsidelength="8" staggeraxis="{axis}" staggerindex="{index}""#)
        })
    });
    let kinds = hexagonal.chain([r#""isometric""#.into(), r#""orthogonal""#.into()]);
    kinds
        .map(|kind| ORTHOGONAL.replace(r#""orthogonal""#, &kind))
        .collect()
}

type Drawn<'a> = (
    &'a TileStorage,
    &'a TilemapSize,
    &'a TilemapGridSize,
    &'a TilemapTileSize,
    &'a TilemapType,
);

#[test]
fn cells_are_solid_where_the_loader_draws_them() {
    let size = uvec2(4, 3);
    for (kind, anchor) in kinds()
        .iter()
        .flat_map(|it| [(it, TilemapAnchor::None), (it, TilemapAnchor::Center)])
    {
        let mut game = game(walls());
        let text = map(
            kind,
            size,
            &layer("Walls", size, "1,1,0,1, 0,1,0,0, 1,0,1,1"),
        );
        let map = spawn(&mut game, "map.tmx", &text);
        game.world_mut().entity_mut(map).insert(anchor);
        assert_eq!(game.next_level().len(), 1);

        let world = game.world_mut();
        let (tiles, size, grid, tile, grid_kind) = world.query::<Drawn>().single(world).unwrap();
        let points =
            (0..3600).map(|it| vec2((it % 60) as f32, (it / 60) as f32) * 2.3 - vec2(50.13, 50.37));
        let is_drawn = |point| {
            let cell = TilePos::from_world_pos(&point, size, grid, tile, grid_kind, &anchor);
            cell.is_some_and(|cell| tiles.get(&cell).is_some())
        };
        let expected = Vec::from_iter(points.clone().map(is_drawn));
        assert!(expected.iter().filter(|&&it| it).count() > 150);
        assert_eq!(
            game.covered(points.collect(), default()),
            expected,
            "{kind}"
        );
    }
}

#[test]
fn there_is_no_crack_between_cells() {
    let size = uvec2(40, 40);
    for kind in kinds() {
        let mut game = game(walls());
        let map = spawn(
            &mut game,
            "map.tmx",
            &map(&kind, size, &layer("Walls", size, &["1"; 1600].join(","))),
        );
        game.world_mut()
            .entity_mut(map)
            .insert(TilemapAnchor::Center);
        game.next_level();
        // Many of these lie on an edge or a corner.
        let points = (0..1600).map(|it| ivec2(it % 40, it / 40).as_vec2() * 2.0 + 20.0);
        assert!(
            game.covered(points.collect(), default())
                .iter()
                .all(|&it| it),
            "{kind}"
        );
    }
}

/// A tile of 16 × 16 with one `shape`, drawn on a `grid`.
fn tileset(name: &str, grid: &str, shape: &str) -> String {
    format!(
        r#"<tileset name="{name}" tilewidth="16" tileheight="16" tilecount="4" columns="4">
 {grid}
 <image source="tiles.png" width="64" height="16"/>
 <tile id="0"><objectgroup><object id="1" {shape}/></objectgroup></tile>
</tileset>"#
    )
}

const ISOMETRIC_GRID: &str = r#"<grid orientation="isometric" width="16" height="8"/>"#;

/// Its cell is 16 × 8.
fn isometric_map(tilesets: &str, layers: &str) -> String {
    let kind = r#"orientation="isometric" tilewidth="16" tileheight="8""#;
    map(kind, UVec2::ONE, layers).replace(TILESET, tilesets)
}

/// The corners of the last collider, a convex polygon, in whole pixels from the origin of its entity.
fn corners(game: &Game, colliders: &[Entity]) -> Vec<[i32; 2]> {
    let mut shape = shape(game, *colliders.last().unwrap());
    if let ColliderShape::Compound(cells) = shape {
        shape = cells.parts().next().unwrap().1;
    }
    let ColliderShape::ConvexPolygon { points } = shape else {
        panic!("{shape:?}")
    };
    let mut corners = Vec::from_iter(points.iter().map(|it| it.as_ivec2().to_array()));
    corners.sort();
    corners
}

#[test]
fn shapes_that_are_drawn_on_an_isometric_grid_lie_on_it() {
    let whole = r#"x="0" y="0" width="8" height="8""#;
    let quarter = r#"x="4" y="0" width="4" height="4""#;
    let turned = &format!(r#"{quarter} rotation="90""#);
    for (shape, expected) in [
        (whole, [[-8, 0], [0, -4], [0, 4], [8, 0]]),
        (quarter, [[0, 0], [4, -2], [4, 2], [8, 0]]),
        // Tiled turns it on the screen, about its top.
        (turned, [[0, 2], [2, -2], [2, 6], [4, 2]]),
    ] {
        let tilesets = tileset("flat", "", whole).replace("name", r#"firstgid="1" name"#)
            + &tileset("iso", ISOMETRIC_GRID, shape).replace("name", r#"firstgid="5" name"#);
        let text = isometric_map(&tilesets, &layer("Walls", UVec2::ONE, "5"));
        let (game, colliders) = load(walls(), &text);
        assert_eq!(corners(&game, &colliders), expected);

        let (game, colliders) = load(walls(), &text.replace(">5<", ">1<"));
        let ColliderShape::Compound(cells) = self::shape(&game, colliders[0]) else {
            panic!()
        };
        let square = Collider::rectangle(8.0, 8.0);
        assert_eq!(cells.parts().next().unwrap().1, square.shape());
        assert_warnings(&[]);
    }
}

#[test]
fn an_isometric_tileset_may_be_in_a_file_that_only_a_template_names() {
    let mut game = game(walls());
    let whole = r#"x="0" y="0" width="8" height="8""#;
    game.write("iso.tsx", &tileset("iso", ISOMETRIC_GRID, whole));
    game.write(
        "rock.tx",
        r#"<template><tileset firstgid="1" source="iso.tsx"/><object gid="1" width="16" height="16"/></template>"#,
    );
    let rock = r#"<objectgroup name="Walls"><object id="1" template="rock.tx"/></objectgroup>"#;
    spawn(&mut game, "map.tmx", &isometric_map("", rock));
    let colliders = game.next_level();
    assert_eq!(
        corners(&game, &colliders),
        [[0, 4], [8, 0], [8, 8], [16, 4]]
    );
}

/// Those of a square of 4 at the origin of a `grid`, in a tileset of its own file.
fn corners_on(grid: &str) -> Vec<[i32; 2]> {
    let mut game = game(walls());
    game.write("iso.tsx", &tileset("iso", grid, r#"width="4" height="4""#));
    let link = r#"<tileset firstgid="1" source="iso.tsx"/>"#;
    let text = isometric_map(link, &layer("Walls", UVec2::ONE, "1"));
    spawn(&mut game, "map.tmx", &text);
    let colliders = game.next_level();
    corners(&game, &colliders)
}

#[test]
fn an_isometric_grid_may_have_a_size_of_its_own() {
    let grid = "<!-- <grid/> --><grid height = '4' width='16' orientation='isometric'></grid>";
    assert_eq!(corners_on(grid), [[-8, -2], [0, -4], [0, 0], [8, -2]]);
    assert_warnings(&[]);
}

#[test]
fn an_isometric_grid_with_no_height_is_named_and_leaves_the_whole_cell_solid() {
    let corners = corners_on(&ISOMETRIC_GRID.replace('8', "0"));
    assert_eq!(corners, [[-8, 0], [0, -4], [0, 4], [8, 0]]);
    assert_warnings(&[&["iso.tsx", "height of its grid"]]);
}
