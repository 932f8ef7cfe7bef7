//! Agents that have parents.

use crate::crowds::*;

fn world_position(game: &Game, entity: Entity) -> Vec2 {
    let above = |&it: &Entity| game.get::<ChildOf>(it).map(ChildOf::parent);
    let transforms =
        std::iter::successors(Some(entity), above).filter_map(|it| game.get::<Transform>(it));
    transforms
        .fold(Vec3::ZERO, |point, it| it.transform_point(point))
        .xy()
}

#[test]
fn agents_under_any_parents_move_in_the_world_as_those_without() {
    let turned = at(40.0, -7.0).with_rotation(any_rotation(&mut Rng::with_seed(1)));
    let tilted = Transform::from_rotation(Quat::from_rotation_x(0.5));
    let play = |ancestors: &[Transform]| {
        let mut game = Game::with_crowds();
        game.wall(Collider::rectangle(10.0, 500.0), at(45.0, 0.0));
        let (mut parent, mut to_world) = (game.add(()), GlobalTransform::IDENTITY);
        for &ancestor in ancestors {
            (parent, to_world) = (game.add((ancestor, ChildOf(parent))), to_world * ancestor);
        }
        let [x_axis, y_axis, _, origin] = to_world
            .affine()
            .to_cols_array_2d()
            .map(|it| Vec2::from_slice(&it));
        let to_local = bevy::math::Affine2::from_cols(x_axis, y_axis, origin).inverse();
        let agents = [vec2(0.0, 0.0), vec2(-13.0, 2.0), vec2(-9.0, -11.0)].map(|it| {
            let local = to_local.transform_point2(it);
            game.add((
                walking(Vec2::X * SPEED),
                at(local.x, local.y),
                ChildOf(parent),
            ))
        });
        let rootless = game.agent(walking(Vec2::X * SPEED), vec2(-25.0, -3.0));
        game.ticks(30);
        [agents[0], agents[1], agents[2], rootless].map(|it| world_position(&game, it))
    };
    let expected = play(&[]);
    assert!((expected[0].x - (40.0 - RADIUS)).abs() < 0.01);
    for ancestors in [
        &[turned][..],
        &[turned.with_scale(vec3(-3.0, 0.5, 1.0)), turned],
        &[turned, tilted],
    ] {
        let found = play(ancestors);
        assert!(
            found
                .iter()
                .zip(expected)
                .all(|(a, b)| a.distance(b) < 0.01),
            "{found:?}"
        );
    }
}

#[test]
fn an_agent_does_not_carry_another_into_a_wall() {
    let mut game = Game::with_crowds();
    game.wall(Collider::rectangle(10.0, 50.0), at(45.0, 100.0));
    let leader = game.agent(walking(Vec2::X * 2.0), Vec2::ZERO);
    let rig = game.add((at(0.0, 100.0), ChildOf(leader)));
    let follower = game.add((walking(Vec2::X * 2.0), ChildOf(rig)));
    let last = game.add((walking(Vec2::NEG_Y), at(0.0, 200.0), ChildOf(follower)));
    game.ticks(50);
    let found = [leader, follower, last].map(|it| world_position(&game, it));
    let expected = [
        vec2(100.0, 0.0),
        vec2(40.0 - RADIUS, 100.0),
        vec2(0.0, 250.0),
    ];
    assert!(
        found
            .iter()
            .zip(expected)
            .all(|(a, b)| a.distance(b) < 0.01),
        "{found:?}"
    );
}
