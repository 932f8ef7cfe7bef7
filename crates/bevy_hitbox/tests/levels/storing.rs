//! Levels in scenes.

use crate::levels::*;
use crate::reflection::reloaded;

#[test]
fn each_shape_comes_back_from_a_scene() {
    let game = &Game::new();
    let (map, dart) = (
        tiles(&["/#.-", "..o_"], vec2(8.0, 4.0)),
        polygon(&[(0.0, 0.0), (8.0, 4.0), (0.0, 8.0), (3.0, 4.0)]),
    );
    let askew = Isometry2d::new(Vec2::ONE, Rot2::radians(0.3));
    let both = Collider::compound([(askew, map.clone()), (default(), dart.clone())]);
    for collider in [map, dart, both.with_offset(Vec2::X)] {
        assert_eq!(reloaded(game, &collider), collider);
    }
    assert_eq!(reloaded(game, &OneWayCollider::default()), default());
}
