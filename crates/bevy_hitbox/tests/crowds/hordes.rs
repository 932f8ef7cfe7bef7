//! How well many agents keep apart, and how they flow.

use crate::crowds::*;

/// Has all press on the origin, and checks that they end apart and at rest.
#[track_caller]
fn assert_holds(game: &mut Game, agents: &[Entity], (speed, ticks): (f32, usize), limit: f32) {
    let press = |position: Vec2| -position.normalize_or_zero() * speed;
    (1..ticks).for_each(|_| game.steer(press));
    let (moves, overlaps) = (game.moves(agents, press), game.overlaps());
    let (percentile, worst) = (
        overlaps[agents.len() * 99 / 100],
        overlaps[agents.len() - 1],
    );
    assert!(percentile < limit && worst < 0.25, "{percentile}, {worst}");
    assert!(mean_length(&moves) < 0.1, "{}", mean_length(&moves));
    // They have come together, and have not just stopped.
    assert!(overlaps[agents.len() / 10] > 0.0);
}

#[test]
fn twenty_thousand_press_on_one_point_and_stay_apart_and_still() {
    let mut game = Game::with_crowds();
    let agents = game.horde(scattered(&mut Rng::with_seed(1), 20_000, Vec2::ZERO));
    assert_holds(&mut game, &agents, (SPEED, 900), 0.12);
}

#[test]
fn chasers_of_a_hero_who_stands_hold_at_any_speed_and_with_mixed_sizes() {
    let cases: [(_, _, &[f32]); 4] = [
        (2000, SPEED, &[6.0]),
        (400, 0.7, &[6.0]),
        (400, 4.0, &[6.0]),
        (400, SPEED, &[4.0, 6.0, 10.0]),
    ];
    for (seed, (count, speed, radii)) in (0..).zip(cases) {
        let mut game = Game::with_crowds();
        let agents = game.horde(scattered(&mut Rng::with_seed(seed), count, Vec2::ZERO));
        for (&agent, &radius) in agents.iter().zip(radii.iter().cycle()) {
            game.agent_mut(agent).radius = radius;
        }
        assert_holds(&mut game, &agents, (speed, 500), 0.15);
    }
}

#[test]
fn agents_on_one_spot_spread_into_a_heap_and_none_is_flung() {
    for (count, spot) in [
        (2, 0.0),
        (7, 0.0),
        (20, -5000.5),
        (50, 0.0),
        (50, 1e5),
        (300, 33.0),
    ] {
        let (mut game, spot) = (Game::with_crowds(), Vec2::splat(spot));
        let agents = game.horde(vec![spot; count]);
        for _ in 0..300 {
            assert!(longest(&game.moves(&agents, |_| Vec2::ZERO)) <= 2.0 * RADIUS);
        }
        let offsets = Vec::from_iter(game.positions(&agents).iter().map(|it| it - spot));
        assert!(
            longest(&offsets) < 1.5 * RADIUS * (count as f32).sqrt(),
            "{count}"
        );
        assert!(game.worst_overlap() < 0.05, "{count}");
    }
}

#[test]
fn a_pile_in_a_corner_spreads_out_of_it() {
    for count in [2, 3, 100] {
        let mut game = Game::with_crowds();
        let corner = [Vec2::Y * 900.0, Vec2::ZERO, Vec2::X * 900.0];
        game.wall(Collider::polyline(0.0, corner), at(0.0, 0.0));
        let agents = game.horde(vec![Vec2::splat(RADIUS); count]);
        game.ticks(800);
        assert!(game.worst_overlap() < 0.1, "{count}");
        assert!(
            game.positions(&agents)
                .iter()
                .all(|it| it.min_element() >= RADIUS)
        );
    }
}

#[test]
fn a_horde_passes_a_door_without_sinking_or_rushing() {
    for (count, width) in [(300, 24.0), (60, 16.0), (60, 30.0)] {
        let mut game = Game::with_crowds();
        let (post, sides) = (Collider::rectangle(16.0, 1000.0), [-1.0, 1.0]);
        let sides = sides.map(|side| at(0.0, side * (500.0 + width / 2.0)));
        sides
            .iter()
            .for_each(|&side| _ = game.wall(post.clone(), side));
        let agents = game.horde(scattered(&mut Rng::with_seed(2), count, Vec2::X * -160.0));
        game.ticks(40);
        let through = |it: Vec2| toward(vec2(it.x.max(0.0) + 20.0, 0.0))(it);
        let has_passed = (0..3000).any(|_| {
            assert!(longest(&game.moves(&agents, through)) < 1.5 * SPEED);
            let (positions, disc) = (game.positions(&agents), Collider::circle(RADIUS));
            for &position in positions.iter().filter(|it| it.x.abs() < 20.0) {
                assert!(
                    sides
                        .iter()
                        .all(|&side| !disc.overlaps(position, &post, side))
                );
            }
            assert!(game.worst_overlap() < 0.25);
            positions.iter().all(|it| it.x > 8.0)
        });
        assert!(has_passed, "{count} at a door of {width}");
    }
}

#[test]
fn a_horde_flows_round_a_pillar_without_shivering() {
    let mut game = Game::with_crowds();
    game.wall(Collider::circle(50.0), at(0.0, 0.0));
    let agents = game.horde(scattered(&mut Rng::with_seed(3), 600, Vec2::X * -260.0));
    game.ticks(40);
    let onward = toward(Vec2::X * 2000.0);
    let mut before = game.moves(&agents, &onward);
    for tick in 0..850 {
        let moves = game.moves(&agents, &onward);
        let jerks = Vec::from_iter(moves.iter().zip(&before).map(|(now, before)| now - before));
        assert!(
            tick < 10 || mean_length(&jerks) < 0.1 * SPEED,
            "{} in tick {tick}",
            mean_length(&jerks)
        );
        before = moves;
    }
    assert!(game.positions(&agents).iter().all(|it| it.x > 50.0));
}

#[test]
fn a_block_marches_at_full_speed_in_any_direction() {
    for step in [vec2(SPEED, 0.0), vec2(-0.9, 1.2), vec2(0.0, -30.0)] {
        let mut game = Game::with_crowds();
        let place = |it: usize| vec2((it % 20) as f32, (it / 20) as f32) * 2.0 * RADIUS;
        let agents = game.horde((0..400).map(place));
        for _ in 0..50 {
            let moves = game.moves(&agents, |_| step);
            assert!(
                moves
                    .iter()
                    .all(|it| it.distance(step) < 0.002 * step.length())
            );
        }
    }
}

#[test]
fn a_boss_keeps_most_of_its_speed_through_the_horde() {
    for (radius, mass, least) in [
        (40.0, 100.0, 0.75),
        (40.0, f32::INFINITY, 0.999),
        (12.0, 1000.0, 0.9),
    ] {
        let mut game = Game::with_crowds();
        game.horde(scattered(&mut Rng::with_seed(4), 1000, Vec2::ZERO));
        let start = Vec2::X * -300.0;
        let boss = game.agent(weighing(mass, CrowdAgent::new(radius, 0)), start);
        for _ in 0..300 {
            let own = game.position(boss);
            game.steer(|it| {
                if it == own {
                    Vec2::X * SPEED
                } else {
                    toward(Vec2::ZERO)(it)
                }
            });
        }
        let share = (game.position(boss) - start).x / (300.0 * SPEED);
        assert!(share > least, "{share} with a mass of {mass}");
        assert!(game.worst_overlap() < 0.5);
    }
}

#[test]
fn a_large_light_agent_rests_in_the_horde() {
    let mut game = Game::with_crowds();
    let spots = scattered(&mut Rng::with_seed(5), 800, Vec2::ZERO);
    game.horde(spots.into_iter().filter(|it| it.length() > 90.0));
    let balloon = [game.agent(CrowdAgent::new(80.0, 0), Vec2::ZERO)];
    (0..400).for_each(|_| game.steer(toward(Vec2::ZERO)));
    let moves = [(); 2].map(|()| game.moves(&balloon, toward(Vec2::ZERO))[0]);
    assert!(moves[0].distance(moves[1]) < 0.05, "{moves:?}");
    assert!(game.worst_overlap() < 0.25);
}
