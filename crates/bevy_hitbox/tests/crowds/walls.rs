//! No agent ends in a wall, or beyond one.

use crate::crowds::*;

/// A map of cells of 16, from rows of `#` for solid, `-` for one-way and `/` for a slope.
fn map(rows: &[&str]) -> Collider {
    let size = uvec2(rows[0].len() as u32, rows.len() as u32);
    let mut map = HitTileMap::new(size, Vec2::splat(16.0));
    let slope = Collider::convex_polygon([vec2(-8.0, -8.0), vec2(8.0, -8.0), vec2(8.0, 8.0)]);
    let slope = map.add_shape(slope.unwrap()).unwrap();
    for (y, row) in (0..).zip(rows.iter().rev()) {
        for (x, sign) in (0..).zip(row.chars()) {
            let tile = match sign {
                '#' => HitTile::Solid,
                '-' => HitTile::OneWay,
                '/' => slope,
                _ => HitTile::Empty,
            };
            map.set(uvec2(x, y), tile);
        }
    }
    Collider::tiles(map)
}

/// One of each kind of collider, about 60 across.
fn each_kind() -> Vec<Collider> {
    let arrow = [
        vec2(-30.0, -30.0),
        vec2(0.0, -5.0),
        vec2(30.0, -30.0),
        vec2(0.0, 35.0),
    ];
    let ring =
        (0..200).map(|it| Vec2::from_angle(it as f32 * core::f32::consts::TAU / 200.0) * 30.0);
    let cross = [Collider::rectangle(60.0, 9.0), Collider::capsule(5.0, 50.0)];
    vec![
        Collider::point(),
        Collider::circle(30.0),
        Collider::rectangle(60.0, 30.0),
        Collider::capsule(12.0, 40.0),
        Collider::ellipse(35.0, 12.0),
        Collider::segment(arrow[0], arrow[3]),
        Collider::polyline(0.0, arrow),
        Collider::polyline(3.0, arrow),
        Collider::convex_polygon([arrow[0], arrow[2], arrow[3]]).unwrap(),
        Collider::polygon(arrow).unwrap(),
        Collider::polygon(ring).unwrap(),
        Collider::from(CircularSector::new(30.0, 2.2)),
        Collider::compound(cross.map(|part| (Isometry2d::IDENTITY, part))),
        map(&["#  #", "# /#", "####"]),
    ]
}

#[test]
fn a_horde_that_presses_on_any_kind_of_collider_stays_out_of_it() {
    let rng = &mut Rng::with_seed(1);
    for (kind, shape) in each_kind().into_iter().enumerate() {
        for (center, scale) in [
            (Vec2::ZERO, Vec3::ONE),
            (vec2(7000.0, -300.0), vec3(-1.3, 0.8, 1.0)),
        ] {
            let mut game = Game::with_crowds();
            let pose = at(center.x, center.y)
                .with_rotation(any_rotation(rng))
                .with_scale(scale);
            game.wall(shape.clone(), pose);
            let agents = game.horde(scattered(rng, 80, center + Vec2::X * 190.0));
            for &agent in &agents {
                game.agent_mut(agent).radius = rng.choice([2.0, 6.0, 6.0, 11.0]).unwrap();
            }
            let mut least_gap = f32::INFINITY;
            for _ in 0..200 {
                game.steer(toward(center));
                for &agent in &agents {
                    let (position, radius) = (game.position(agent), game.agent_mut(agent).radius);
                    assert!(
                        !Collider::circle(radius).overlaps(position, &shape, pose),
                        "kind {kind}"
                    );
                    let nearest = shape.closest_point(pose, position).unwrap();
                    least_gap = least_gap.min(nearest.distance(position) - radius);
                }
            }
            assert!(least_gap < 0.02, "kind {kind} is kept {least_gap} away");
        }
    }
}

#[test]
fn no_blast_and_no_boss_drives_an_agent_through_a_thin_wall() {
    let rng = &mut Rng::with_seed(2);
    let corners = [
        vec2(-90.0, -70.0),
        vec2(100.0, -60.0),
        vec2(0.0, 110.0),
        vec2(-90.0, -70.0),
    ];
    let is_inside = |position: Vec2, radius: f32| {
        (corners.windows(2))
            .all(|it| (it[1] - it[0]).normalize().perp_dot(position - it[0]) > radius - 1e-3)
    };
    for blast in [3.0, 5.9, 30.0, 3000.0] {
        let mut game = Game::with_crowds();
        game.wall(Collider::polyline(0.0, corners), at(0.0, 0.0));
        let agents = game.horde([(); 70].map(|()| any_spot(rng, 30.0)));
        let radii = Vec::from_iter(
            agents
                .iter()
                .map(|_| rng.choice([0.0, 0.5, 6.0, 6.0]).unwrap()),
        );
        for (&agent, &radius) in agents.iter().zip(&radii) {
            game.agent_mut(agent).radius = radius;
        }
        game.agent(
            weighing(f32::INFINITY, CrowdAgent::new(40.0, 0)),
            Vec2::ZERO,
        );
        for tick in 0..120 {
            let center = any_spot(rng, 60.0);
            let speed = if tick % 4 == 0 { blast } else { -SPEED };
            game.steer(|it| (it - center).normalize_or_zero() * speed);
            for (position, &radius) in game.positions(&agents).into_iter().zip(&radii) {
                assert!(
                    is_inside(position, radius),
                    "{radius} at {position} after {blast}"
                );
            }
        }
    }
}

#[test]
fn an_agent_slides_along_cells_and_along_separate_blocks_as_along_one_wall() {
    for is_map in [true, false] {
        let mut game = Game::with_crowds();
        if is_map {
            game.wall(map(&[&"#".repeat(20)]), at(0.0, -16.0));
        } else {
            (0..20).for_each(|it| {
                _ = game.wall(
                    Collider::rectangle(16.0, 16.0),
                    at(it as f32 * 16.0 + 8.0, -8.0),
                )
            });
        }
        let agent = game.horde([vec2(10.0, RADIUS)]);
        for _ in 0..200 {
            let motion = game.moves(&agent, |_| vec2(1.25, -1.0))[0];
            assert!(motion.abs_diff_eq(Vec2::X * 1.25, 1e-3), "{motion}");
        }
    }
}

#[test]
fn an_agent_fits_a_corridor_as_wide_as_itself() {
    let mut game = Game::with_crowds();
    game.wall(map(&["######", "      ", "######"]), at(0.0, -24.0));
    let agent = game.agent(CrowdAgent::new(8.0, WALL), Vec2::X * -20.0);
    (0..100).for_each(|_| game.steer(|_| Vec2::X * SPEED));
    assert!(game.position(agent).x > 110.0, "{}", game.position(agent));
}

#[test]
fn an_agent_that_starts_in_a_wall_gets_out() {
    for (kind, shape) in each_kind().into_iter().enumerate() {
        let mut game = Game::with_crowds();
        game.wall(shape.clone(), at(0.0, 0.0));
        let agent = game.agent(grunt(), vec2(0.5, 4.0));
        game.ticks(1);
        let is_in = Collider::circle(RADIUS).overlaps(game.position(agent), &shape, Vec2::ZERO);
        assert!(!is_in, "kind {kind}");
    }
}

#[test]
fn a_moving_wall_sweeps_a_crowd_before_it() {
    let mut game = Game::with_crowds();
    let plow = game.add((Collider::rectangle(4.0, 900.0), HitLayers::new(WALL, 0)));
    let agents = game.horde(scattered(&mut Rng::with_seed(3), 100, Vec2::X * 100.0));
    for tick in 0..200 {
        game.move_to(plow, tick as f32, 0.0);
        game.run_system_cached(refresh_spatial_query).unwrap();
        game.ticks(1);
        assert!(
            game.positions(&agents)
                .iter()
                .all(|it| it.x >= tick as f32 + 2.0 + RADIUS)
        );
    }
    assert!(game.worst_overlap() < 0.5);
}

#[test]
fn a_one_way_wall_lets_a_crowd_through_from_below_and_not_back() {
    for is_map in [true, false] {
        let mut game = Game::with_crowds();
        if is_map {
            game.wall(map(&[&"-".repeat(100)]), at(-800.0, -16.0));
        } else {
            let ledge = game.wall(Collider::rectangle(1600.0, 16.0), at(0.0, -8.0));
            game.entity_mut(ledge).insert(OneWayCollider::default());
        }
        let agents = game.horde(scattered(&mut Rng::with_seed(4), 100, Vec2::Y * -100.0));
        for way in [1.0, -1.0] {
            (0..200).for_each(|_| game.steer(|_| Vec2::Y * way * SPEED));
            assert!(
                game.positions(&agents)
                    .iter()
                    .all(|it| it.y >= RADIUS - 1e-3)
            );
        }
        assert!(
            game.positions(&agents)
                .iter()
                .any(|it| it.y < RADIUS + 0.01)
        );
        assert!(game.worst_overlap() < 0.2);
    }
}

#[test]
fn only_live_colliders_of_others_on_its_wall_layers_stop_an_agent() {
    // With many colliders, each agent searches for its own.
    for bystanders in [0, 40] {
        let mut game = Game::with_crowds();
        let block = || Collider::rectangle(10.0, 10.0);
        let agents = game.horde([0.0, 100.0, 200.0, 300.0, 400.0].map(|y| vec2(-20.0, y)));
        let walls = [0.0, 100.0, 200.0, 300.0].map(|y| game.wall(block(), at(0.0, y)));
        (0..bystanders).for_each(|_| _ = game.wall(block(), at(-20.0, 50.0)));
        game.agent_mut(agents[1]).walls = !WALL;
        game.entity_mut(walls[2]).insert(HitOwner(agents[2]));
        game.entity_mut(agents[4])
            .insert((block(), HitLayers::new(WALL, 0)));
        game.ticks(1);
        game.despawn(walls[3]);
        (0..4).for_each(|_| game.steer(|_| Vec2::X * 5.0));
        let are_free = game.positions(&agents).into_iter().map(|it| it.x == 0.0);
        assert_eq!(Vec::from_iter(are_free), [false, true, true, true, true]);
    }
}

#[test]
fn colliders_that_no_agent_comes_near_change_nothing() {
    let play = |bystanders: usize| {
        let (mut game, rng) = (Game::with_crowds(), &mut Rng::with_seed(5));
        for shape in each_kind() {
            let place = any_spot(rng, 200.0);
            game.wall(shape, at(place.x, place.y));
        }
        let mut agents = game.horde(scattered(rng, 300, Vec2::ZERO));
        agents.push(game.agent(grunt(), Vec2::X * 2000.0));
        (0..bystanders).for_each(|_| _ = game.wall(Collider::circle(1.0), at(1000.0, 0.0)));
        (0..60).for_each(|_| game.steer(toward(Vec2::ZERO)));
        game.positions(&agents)
    };
    assert_eq!(play(0), play(50));
}
