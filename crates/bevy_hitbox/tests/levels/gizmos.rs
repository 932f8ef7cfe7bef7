//! What `CollisionDebugPlugin` draws of a level.

use crate::levels::*;

#[test]
fn each_corner_of_a_level_is_drawn_and_nothing_else() {
    let ramp = [(0.0, 0.0), (8.0, 0.0), (8.0, 8.0)];
    let dart = [(0.0, 0.0), (8.0, 4.0), (0.0, 8.0), (3.0, 4.0)];
    let cells = [&ramp[..], &[(16.0, 0.0), (16.0, 8.0)]].concat();
    let flipped = Isometry2d::new(vec2(8.0, 8.0), Rot2::PI);
    let cases = [
        (polygon(&dart), dart.to_vec()),
        (tiles(&["/#."], Vec2::splat(8.0)), cells),
        (
            Collider::compound([(flipped, polygon(&ramp))]),
            vec![(8.0, 8.0), (0.0, 8.0), (0.0, 0.0)],
        ),
    ];
    for (collider, corners) in cases {
        let (mut game, pose) = (Game::with_gizmos(), turned(vec2(50.0, -20.0), 0.7));
        game.add((collider, pose));
        let place = |&(x, y): &(f32, f32)| pose.transform_point(vec3(x, y, 0.0)).xy();
        let (drawn, corners) = (game.draw(), Vec::from_iter(corners.iter().map(place)));
        let covers = |a: &[Vec2], b: &[Vec2]| {
            (b.iter()).all(|point| a.iter().any(|other| other.distance(*point) < 1e-3))
        };
        assert!(
            covers(&drawn, &corners) && covers(&corners, &drawn),
            "{drawn:?} {corners:?}"
        );
    }
}

#[test]
fn a_huge_map_is_drawn_only_up_to_the_cap() {
    let mut game = Game::with_gizmos();
    game.resource_mut::<CollisionDebug>().max_lines = 400;
    game.add(tiles(&vec!["#".repeat(200); 200], Vec2::ONE));
    assert!((400..700).contains(&game.draw().len()));
}
