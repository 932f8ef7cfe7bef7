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
