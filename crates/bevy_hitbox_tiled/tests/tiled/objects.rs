//! The shapes of objects.

use super::*;

/// Negative inside a shape, for a point relative to its center.
type Gap = fn(Vec2) -> f32;

fn objects(kind: &str, objects: &str) -> (Game, Vec<Entity>) {
    let layer = format!(r#"<objectgroup name="Walls">{objects}</objectgroup>"#);
    load(walls(), &map(kind, uvec2(4, 4), &layer))
}

#[test]
fn each_kind_of_object_has_its_exact_shape_and_text_has_none() {
    let (mut game, colliders) = objects(
        ORTHOGONAL,
        r#"
        <object x="0" y="0" width="16" height="8"/>
        <object x="16" y="0" width="8" height="8"><ellipse/></object>
        <object x="0" y="0" width="64" height="64"><text>Welcome</text></object>
        <object x="24" y="0" width="8" height="24"><ellipse/></object>
        <object x="0" y="24" width="24" height="8" visible="0"><capsule/></object>
        <object x="0" y="0"><polyline points="0,0 9,1 9,5"/></object>
        <object x="40" y="0"><polygon points="0,0 16,0 16,16 8,16 8,8 0,8"/></object>
        <object x="64" y="16" width="16" height="8" rotation="90"/>
        <object x="7" y="9"><point/></object>"#,
    );
    let shapes = Vec::from_iter(colliders.iter().map(|&it| shape(&game, it)));
    assert_eq!(shapes.len(), 8);
    assert_eq!(shapes[1], Collider::circle(4.0).shape());
    assert_eq!(shapes[2], Collider::ellipse(4.0, 12.0).shape());
    let line = [Vec2::ZERO, vec2(9.0, -1.0), vec2(9.0, -5.0)];
    assert_eq!(shapes[4], Collider::polyline(0.0, line).shape());
    assert_eq!(shapes[7], Collider::point().shape());
    let expected = "####.##. ...#..#. ...#...# ###....#";
    assert_eq!(game.drawing(Vec2::ZERO, uvec2(8, 4), 8.0), expected);
    assert!(game.covers(0.5, -28.0) && !game.covers(0.5, -25.0));
    assert_warnings(&[]);
}

#[test]
fn a_tile_object_has_its_tiles_shapes_at_its_own_size_and_flips() {
    let (mut game, _) = objects(
        ORTHOGONAL,
        r#"
        <object gid="2147483650" x="0" y="32" width="32" height="32"/>
        <object gid="1" x="0" y="32" width="24" height="8"/>
        <object gid="3" x="100" y="16" width="64" height="16"/>"#,
    );
    assert_eq!(
        game.drawing(Vec2::ZERO, uvec2(4, 4), 8.0),
        "..## .... .... ###."
    );
    // The circle is now an ellipse of 16 × 4.
    assert!(game.covers(147.5, -10.0) && !game.covers(147.5, -11.0));
}

#[test]
fn objects_of_an_isometric_map_are_projected() {
    let kind = r#"orientation="isometric" tilewidth="32" tileheight="16""#;
    let shapes: [(_, Gap); 3] = [
        ("", |it| (it.abs() - vec2(20.0, 8.0)).max_element()),
        ("<ellipse/>", |it| (it / vec2(20.0, 8.0)).length() - 1.0),
        ("<capsule/>", |it| {
            (it - Vec2::X * it.x.clamp(-12.0, 12.0)).length() - 8.0
        }),
    ];
    for (tag, gap) in shapes {
        let object = format!(r#"<object x="0" y="0" width="40" height="16">{tag}</object>"#);
        let (mut game, colliders) = objects(kind, &object);
        let origin = game
            .world()
            .get::<Transform>(colliders[0])
            .unwrap()
            .translation
            .xy();
        let samples = (0..50 * 24).map(|it| vec2((it % 50) as f32 - 4.7, (it / 50) as f32 - 3.6));
        let projected = samples
            .clone()
            .map(|it| origin + vec2(it.x - it.y, -(it.x + it.y) / 2.0));
        let expected = Vec::from_iter(samples.map(|it| gap(it - vec2(20.0, 8.0)) < 0.0));
        assert_eq!(
            game.covered(projected.collect(), default()),
            expected,
            "{tag}"
        );
    }
}

#[test]
fn a_polygon_that_crosses_itself_is_named_and_harms_no_other() {
    let (_, colliders) = objects(
        ORTHOGONAL,
        r#"
        <object id="7" name="Bow tie" x="0" y="0"><polygon points="0,0 9,9 9,0 0,9"/></object>
        <object id="8" x="0" y="0" width="4" height="4"/>"#,
    );
    assert_eq!(colliders.len(), 1);
    assert_warnings(&[&["7", "Bow tie", "map.tmx", "crosses"]]);
}
