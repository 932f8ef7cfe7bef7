//! Tile maps that are drawn as text.

use crate::levels::*;

/// The cells of a drawing, whose last row is the lowest.
pub fn cells(rows: &[impl AsRef<str>]) -> impl Iterator<Item = (UVec2, char)> {
    let rows = rows.iter().rev().zip(0..);
    let cells = rows.flat_map(|(row, y)| {
        let signs = row.as_ref().chars().zip(0..);
        signs.map(move |(sign, x)| (uvec2(x, y), sign))
    });
    cells.filter(|&(_, sign)| sign != '.')
}

/// What a sign stands for, centered on its cell.
///
/// `#` is solid and `-` one-way. `/` and `L` are slopes, `7` and `F` hang from a ceiling, and `a` and `b`
/// are the halves of a gentle slope. `_` is a half tile, `|` a thin wall and `o` a ball.
pub fn shape_of(sign: char, size: Vec2) -> Collider {
    let corners: &[(i8, i8)] = match sign {
        '#' | '-' => return Collider::rectangle(size.x, size.y),
        'o' => return Collider::circle(size.min_element() * 0.4),
        '|' => return Collider::segment(size * vec2(0.0, -0.5), size * vec2(0.0, 0.5)),
        '_' => {
            let half = Collider::rectangle(size.x, size.y / 2.0);
            return half.with_offset(size * vec2(0.0, -0.25));
        }
        '/' => &[(-1, -1), (1, -1), (1, 1)],
        'L' => &[(-1, -1), (1, -1), (-1, 1)],
        '7' => &[(-1, 1), (1, -1), (1, 1)],
        'F' => &[(-1, 1), (-1, -1), (1, 1)],
        'a' => &[(-1, -1), (1, -1), (1, 0)],
        'b' => &[(-1, -1), (1, -1), (1, 1), (-1, 0)],
        _ => panic!("{sign} is no tile"),
    };
    let corner = |&(x, y): &(i8, i8)| vec2(x.into(), y.into()) * size / 2.0;
    Collider::convex_polygon(corners.iter().map(corner)).unwrap()
}

pub fn center_of(cell: UVec2, size: Vec2) -> Vec2 {
    (cell.as_vec2() + 0.5) * size
}

/// A drawing as one collider.
pub fn tiles(rows: &[impl AsRef<str>], size: Vec2) -> Collider {
    let extent = uvec2(rows[0].as_ref().len() as u32, rows.len() as u32);
    let mut map = HitTileMap::new(extent, size);
    for (cell, sign) in cells(rows) {
        let tile = match sign {
            '#' => HitTile::Solid,
            '-' => HitTile::OneWay,
            _ => map.add_shape(shape_of(sign, size)).unwrap(),
        };
        assert_eq!(map.set(cell, tile), Some(HitTile::Empty));
    }
    Collider::tiles(map)
}

/// A drawing with cells of 16 as a map, as a compound, and as a collider for each cell.
pub fn in_each_form(rows: &[&str]) -> impl Iterator<Item = Game> {
    let size = Vec2::splat(16.0);
    let parts = || cells(rows).map(|(cell, sign)| (center_of(cell, size), shape_of(sign, size)));
    let compound = Collider::compound(parts().map(|(center, shape)| (center.into(), shape)));
    let separate = parts().map(|(center, shape)| (shape, turned(center, 0.0)));
    let forms = [
        ("a map", vec![(tiles(rows, size), default())]),
        ("a compound", vec![(compound, default())]),
        ("separate tiles", separate.collect()),
    ];
    forms.into_iter().map(|(name, scenery)| {
        println!("as {name}");
        Game::of(scenery)
    })
}

/// A drawing in which `share` of the cells have one of the `signs`.
pub fn random_rows(rng: &mut Rng, extent: UVec2, share: f32, signs: &str) -> Vec<String> {
    let mut sign = || match rng.f32() < share {
        true => char::from(*rng.choice(signs.as_bytes()).unwrap()),
        false => '.',
    };
    let row = |_| (0..extent.x).map(|_| sign()).collect();
    (0..extent.y).map(row).collect()
}
