//! What `CollisionDebugPlugin` draws of an agent.

use crate::crowds::*;

#[test]
fn valid_agents_of_the_chosen_space_are_drawn_where_they_are_in_the_world_up_to_the_cap() {
    let mut game = Game::with_gizmos();
    let parent = game.add(at(100.0, 0.0).with_scale(Vec3::splat(2.0)));
    game.add((grunt(), at(0.0, 5.0), ChildOf(parent)));
    game.add(CrowdAgent::new(f32::NAN, 0));
    game.add((grunt(), HitSpace(1)));
    let drawn = game.draw();
    let is_on_the_rim = |it: &Vec2| (it.distance(vec2(100.0, 10.0)) - RADIUS).abs() < 0.01;
    assert!(drawn.len() > 8 && drawn.iter().all(is_on_the_rim));

    game.resource_mut::<CollisionDebug>().max_lines = 400;
    game.horde([Vec2::ZERO; 1000]);
    assert!((400..700).contains(&game.draw().len()));
}
