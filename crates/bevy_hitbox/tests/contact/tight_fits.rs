//! Bodies that fit a passage exactly, or not quite.

use crate::contact::*;

/// A square in several forms, and a circle.
fn bodies(size: f32) -> Vec<Collider> {
    let names = ["a rectangle", "a polygon", "a compound of cells"];
    let forms = Drawing::block(size, size).forms().into_iter();
    let squares = forms.filter(|form| names.contains(&form.name));
    (squares
        .map(|form| form.collider)
        .chain([Collider::circle(size / 2.0)]))
    .collect()
}

/// A tunnel that is open to the right, with `above` cells of rock over it and `below` under it.
fn tunnel(above: usize, below: usize, cell: f32) -> Drawing {
    let rock = "############";
    let rows = [vec![rock; above], vec!["#..........."], vec![rock; below]];
    Drawing::new(&rows.concat(), Vec2::splat(cell))
}

#[test]
fn a_body_that_is_off_center_in_a_shaft_of_its_own_width_is_pushed_back() {
    for (rock, side) in each_with([1, 3], SIDES) {
        let shaft = tunnel(rock, rock, 16.0).centered();
        for mut game in shaft.levels(facing(side)) {
            for (body, off_center) in each_with(bodies(16.0), [0.01, -0.01, 0.5, -3.0]) {
                for new in [Walker::top_down, Walker::platformer] {
                    let mut walker = new(&body, side.rotate(vec2(3.0, off_center)));
                    let result = game.ask(|space| walker.step(space, Vec2::ZERO));
                    let is_back = walker.position.abs_diff_eq(side * 3.0, 1e-3);
                    assert!(
                        is_back && !result.crushed,
                        "{off_center} off: {walker:?} {result:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_body_that_is_too_tall_for_its_tunnel_is_crushed_where_it_is() {
    for ((above, below), side) in [(20, 20), (20, 1), (1, 1), (1, 3)].into_iter().zip(SIDES) {
        let middle = vec2(88.0, below as f32 * 16.0 + 8.0);
        for mut game in tunnel(above, below, 16.0)
            .moved(-middle)
            .levels(facing(side))
        {
            for excess in [0.01, 0.5, 4.0] {
                for (body, new) in each_with(
                    bodies(16.0 + excess),
                    [Walker::top_down, Walker::platformer],
                ) {
                    let mut walker = new(&body, Vec2::ZERO);
                    for _ in 0..3 {
                        let result = game.ask(|space| walker.step(space, Vec2::ZERO));
                        let stays = walker.position.length() <= excess;
                        assert!(stays && result.crushed, "{walker:?} {result:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn a_body_as_wide_as_its_corridor_fits_at_any_size_and_place() {
    let settings = [
        (0.1, Vec2::ZERO),
        (0.1, vec2(0.7, 12.3)),
        (0.3, vec2(-1.1, 0.2)),
        (16.0, vec2(0.0, -3.3)),
        (16.0, vec2(1000.1, -77.7)),
    ];
    for ((cell, origin), (below, side)) in
        each_with(settings, [(1, Vec2::X), (3, Vec2::X), (6, Vec2::Y)])
    {
        let pose = facing(side).with_translation(origin.extend(0.0));
        let start = origin + side.rotate(vec2(2.5, below as f32 + 0.5) * cell);
        for mut game in tunnel(1, below, cell).levels(pose) {
            // Straight along it, and pressing on a wall as well.
            for (body, press) in each_with(bodies(cell), [0.0, -0.05]) {
                let mut walker = Walker::top_down(&body, start);
                game.ask(|space| {
                    for _ in 0..12 {
                        let result = walker.step(space, side.rotate(vec2(0.25, press)) * cell);
                        assert!(!result.crushed, "in cells of {cell}: {walker:?} {result:?}");
                    }
                });
                assert_near(walker.position, start + side * 3.0 * cell, 1e-3 * cell);
            }
        }
    }
}

#[test]
fn only_a_body_that_is_wholly_buried_takes_the_shortest_way_out() {
    for side in SIDES {
        for mut game in Drawing::new(&["######"; 6], CELL)
            .centered()
            .levels(facing(side))
        {
            for body in bodies(12.0) {
                let mut walker = Walker::top_down(&body, side.rotate(vec2(20.0, 3.0)));
                assert!(!game.ask(|space| walker.step(space, Vec2::ZERO)).crushed);
                assert_near(walker.position, side.rotate(vec2(54.0, 3.0)), 0.01);
            }
        }
        // Its edge is in a slit that is too narrow for it, and the way out leads through solid.
        let slit = Drawing::new(&["####", "#.##", "#.##", "#.##", "####"], vec2(8.0, 16.0));
        for mut game in slit.centered().levels(facing(side)) {
            for body in bodies(12.0) {
                let mut walker = Walker::top_down(&body, side * 5.0);
                let result = game.ask(|space| walker.step(space, Vec2::ZERO));
                let stays = (-8.0..=5.01).contains(&walker.position.dot(side));
                assert!(stays && result.crushed, "{walker:?} {result:?}");
            }
        }
    }
}
