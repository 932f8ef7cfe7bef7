//! What steps, masses and groups do to one agent or two.

use bevy::ecs::entity_disabling::Disabled;

use crate::crowds::*;

#[test]
fn a_free_agent_takes_its_step_in_every_tick_and_keeps_the_rest_of_its_transform() {
    let mut game = Game::with_crowds();
    let start = Transform::from_xyz(1.0, 2.0, 3.0).with_scale(Vec3::splat(4.0));
    let agent = game.add((walking(vec2(1.5, -0.5)), start));
    game.ticks(4);
    assert_eq!(
        *game.transform(agent),
        start.with_translation(vec3(7.0, 0.0, 3.0))
    );
    assert_eq!((game.stats().crowd_agents, game.stats().colliders), (1, 0));
}

#[test]
fn an_agent_that_stays_is_not_marked_as_changed() {
    let mut game = Game::with_crowds();
    let agents = [
        game.agent(grunt(), Vec2::ZERO),
        game.agent(walking(Vec2::X), Vec2::Y * 50.0),
    ];
    let stamps = |game: &Game| {
        agents.map(|it| {
            game.entity(it)
                .get_ref::<Transform>()
                .unwrap()
                .last_changed()
        })
    };
    let before = stamps(&game);
    game.ticks(2);
    assert_eq!(
        [0, 1].map(|it| stamps(&game)[it] == before[it]),
        [true, false]
    );
}

#[test]
fn two_who_walk_head_on_exactly_in_line_pass() {
    let pairs = [
        (6.0, 1.0, SPEED),
        (6.0, 1.0, 0.3),
        (40.0, 100.0, SPEED),
        (6.0, 1.0, 0.0),
        (6.0, f32::INFINITY, 0.0),
    ];
    for way in [Vec2::X, Vec2::NEG_Y, Vec2::ONE.normalize(), vec2(-0.6, 0.8)] {
        for (radius, mass, speed) in pairs {
            let mut game = Game::with_crowds();
            let walker = game.agent(walking(way * SPEED), way * -30.0);
            let other = game.agent(weighing(mass, walking(way * -speed)), way * 30.0);
            game.agent_mut(other).radius = radius;
            for _ in 0..200 {
                game.ticks(1);
                assert!(game.worst_overlap() < 0.1);
            }
            let lead = (game.position(walker) - game.position(other)).dot(way);
            assert!(lead > 50.0, "{lead} past {:?}", (radius, mass, speed));
        }
    }
}

#[test]
fn the_lighter_gives_way_more() {
    const INFINITY: f32 = f32::INFINITY;
    for (masses, expected) in [
        ([1.0, 1.0], [0.5, 0.5]),
        ([1.0, 3.0], [0.75, 0.25]),
        ([1e-20, 3e-20], [0.75, 0.25]),
        ([1e25, 3e25], [0.75, 0.25]),
        ([0.0, 0.0], [0.5, 0.5]),
        ([0.0, 1.0], [1.0, 0.0]),
        ([1e6, INFINITY], [1.0, 0.0]),
        ([INFINITY, INFINITY], [0.0, 0.0]),
    ] {
        let mut game = Game::with_crowds();
        let left = game.agent(weighing(masses[0], grunt()), Vec2::ZERO);
        let right = game.agent(weighing(masses[1], grunt()), Vec2::X * 11.0);
        game.ticks(5);
        let moved = vec2(-game.position(left).x, game.position(right).x - 11.0);
        assert!(
            moved.abs_diff_eq(expected.into(), 1e-3),
            "{masses:?}: {moved}"
        );
    }
}

#[test]
fn an_infinite_mass_keeps_its_course_even_in_a_pile() {
    let mut game = Game::with_crowds();
    game.horde([Vec2::ZERO; 100]);
    let hero = game.agent(weighing(f32::INFINITY, walking(Vec2::X * 0.5)), Vec2::ZERO);
    game.ticks(20);
    assert_eq!(game.position(hero), Vec2::X * 10.0);
}

#[test]
fn two_keep_apart_only_if_they_share_a_group() {
    for (groups, expected) in [
        ([1, 1], true),
        ([1, 2], false),
        ([3, 6], true),
        ([0, 0], false),
        ([0, !0], false),
    ] {
        let mut game = Game::with_crowds();
        let agents = game.horde([Vec2::ZERO, Vec2::X]);
        for (&agent, groups) in agents.iter().zip(groups) {
            game.agent_mut(agent).groups = groups;
        }
        game.ticks(5);
        assert_eq!(game.worst_overlap() < 0.01, expected, "{groups:?}");
        assert_eq!(game.position(agents[0]) != Vec2::ZERO, expected);
    }
}

#[test]
fn a_disabled_agent_neither_moves_nor_pushes() {
    let mut game = Game::with_crowds();
    let (pooled, active) = (
        game.add((walking(Vec2::X), Disabled)),
        game.agent(grunt(), Vec2::Y),
    );
    game.ticks(2);
    assert_eq!(game.positions(&[pooled, active]), [Vec2::ZERO, Vec2::Y]);
}

#[test]
fn the_units_of_length_do_not_matter() {
    let play = |unit: f32| {
        let mut game = Game::with_crowds();
        game.wall(Collider::circle(20.0 * unit), at(0.0, 0.0));
        let spots = scattered(&mut Rng::with_seed(1), 100, Vec2::X * 110.0);
        let agents = Vec::from_iter(
            spots
                .iter()
                .map(|it| game.agent(CrowdAgent::new(RADIUS * unit, WALL), it * unit)),
        );
        (0..80).for_each(|_| game.steer(|it| toward(Vec2::ZERO)(it) * unit));
        Vec::from_iter(game.positions(&agents).iter().map(|it| it / unit))
    };
    for unit in [1.0 / 1024.0, 4096.0] {
        assert!(
            play(unit)
                .iter()
                .zip(play(1.0))
                .all(|(a, b)| a.distance(b) < 0.01),
            "{unit}"
        );
    }
}
