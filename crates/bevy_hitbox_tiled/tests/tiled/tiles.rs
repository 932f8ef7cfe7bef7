//! What a tile puts in its cell.

use super::*;

const HORIZONTAL: u32 = 1 << 31;
const VERTICAL: u32 = 1 << 30;
const DIAGONAL: u32 = 1 << 29;

fn row(tiles: &[u32]) -> String {
    let (size, csv) = (
        uvec2(tiles.len() as u32, 1),
        tiles.iter().map(u32::to_string),
    );
    map(
        ORTHOGONAL,
        size,
        &layer("Walls", size, &Vec::from_iter(csv).join(",")),
    )
}

#[test]
fn the_shapes_of_a_tile_flip_and_turn_with_it() {
    let cases = [
        (0, "##.. .... .... ...."),
        (HORIZONTAL, "..## .... .... ...."),
        (VERTICAL, ".... .... .... ##.."),
        (HORIZONTAL | VERTICAL, ".... .... .... ..##"),
        (DIAGONAL, "#... #... .... ...."),
        // A quarter turn clockwise, and one counterclockwise.
        (DIAGONAL | HORIZONTAL, "...# ...# .... ...."),
        (DIAGONAL | VERTICAL, ".... .... #... #..."),
        (DIAGONAL | HORIZONTAL | VERTICAL, ".... .... ...# ...#"),
    ];
    let (mut game, colliders) = load(walls(), &row(&cases.map(|(flips, _)| 2 | flips)));
    assert_eq!(colliders.len(), 1);
    for (cell, (_, expected)) in cases.into_iter().enumerate() {
        assert_eq!(
            game.drawing(vec2(16.0 * cell as f32, 0.0), uvec2(4, 4), 4.0),
            expected
        );
    }
}

#[test]
fn a_plain_tile_and_one_that_its_shape_fills_are_solid_cells() {
    let (game, colliders) = load(walls(), &row(&[1, 0, 4, 4 | DIAGONAL | VERTICAL]));
    let ColliderShape::Tiles(map) = shape(&game, colliders[0]) else {
        panic!()
    };
    let cells = [0, 1, 2, 3].map(|x| map.get(uvec2(x, 0)) == Some(HitTile::Solid));
    assert_eq!(cells, [true, false, true, true]);
}

#[test]
fn a_shape_that_overhangs_its_cell_is_kept_whole() {
    let (mut game, colliders) = load(walls(), &row(&[3, 1]));
    assert_eq!(colliders.len(), 2);
    let expected = "#.... #.... ....# ....# ..#.# ....#";
    assert_eq!(game.drawing(vec2(0.0, 8.0), uvec2(5, 6), 4.0), expected);
}

#[test]
fn a_tall_tile_stands_on_its_cell_and_its_shapes_follow_its_offset() {
    let text = row(&[1, 2]).replace(
        r#"tileheight="16" tilecount"#,
        r#"tileheight="32" tilecount"#,
    );
    let text = text.replace("<image", r#"<tileoffset x="8" y="0"/><image"#);
    let (mut game, _) = load(walls(), &text);
    assert_eq!(
        game.drawing(vec2(0.0, 2.0), uvec2(4, 4), 8.0),
        "...# .... ##.. ##.."
    );
}

#[test]
fn a_missing_tile_and_a_shape_that_crosses_itself_are_named() {
    let bow_tie = r#"x="0" y="0"><polygon points="0,0 4,4 4,0 0,4"/></object>"#;
    let text = row(&[9, 2]).replace(r#"x="0" y="0" width="8" height="4"/>"#, bow_tie);
    let (mut game, _) = load(walls(), &text);
    assert_eq!(game.drawing(Vec2::ZERO, uvec2(2, 1), 16.0), ".#");
    assert_warnings(&[
        &[r#""tiles" has no tile 8"#],
        &["tile 1", "whole tile", "crosses"],
    ]);
}

#[test]
fn images_of_mixed_sizes_share_one_grid() {
    let collection = r#"<tileset firstgid="1" name="props" tilewidth="64" tileheight="16" tilecount="2" columns="0">
 <tile id="0"><image source="tiles.png" width="16" height="16"/></tile>
 <tile id="1"><image source="tiles.png" width="64" height="16"/></tile>
</tileset>"#;
    let (mut game, colliders) = load(walls(), &row(&[1, 0, 2]).replace(TILESET, collection));
    assert_eq!(colliders.len(), 1);
    assert_eq!(game.drawing(Vec2::ZERO, uvec2(4, 1), 16.0), "#.#.");
    assert_warnings(&[&["props", "differ in size"]]);
}
