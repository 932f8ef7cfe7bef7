//! What `CollisionDebugPlugin` draws of a swing.

use crate::melee::*;

#[test]
fn the_arc_of_the_tip_is_drawn() {
    let mut game = Game::with_gizmos();
    let sword = game.add((
        Collider::segment(Vec2::ZERO, Vec2::X * 60.0),
        Swept::turning(),
    ));
    game.pass();
    game.transform(sword).rotate_z(2.0);

    let drawn = game.draw();
    let is_drawn = |tenths: i8| {
        let spot = Vec2::from_angle(f32::from(tenths) / 10.0) * 60.0;
        drawn.iter().any(|point| point.distance(spot) < 3.5)
    };
    assert!((-9..30).filter(|&tenths| is_drawn(tenths)).eq(0..=20));
}
