//! Members and shapes that cannot be tested.

use crate::swarms::*;

#[test]
fn a_bad_member_is_skipped_and_counted_and_harms_no_other() {
    let spoilers: [fn(&mut Vec2, &mut Rot2); 6] = [
        |position, _| position.x = f32::NAN,
        |position, _| position.y = f32::NEG_INFINITY,
        |position, _| *position = Vec2::MAX,
        |position, _| position.x = 2e12,
        |_, rotation| rotation.sin = f32::NAN,
        |position, rotation| (position.y, rotation.cos) = (1e6, f32::INFINITY),
    ];
    let rng = &mut Rng::with_seed(1);
    for (kind, spoil) in spoilers.iter().cycle().take(2 * scenes::KINDS).enumerate() {
        let mut game = Game::new();
        game.add(Collider::circle(500.0));
        let poses: Vec<_> = (0..150).map(|_| scenes::pose(rng, 50.0)).collect();
        let shape = scenes::shape(rng, kind / 2 % (scenes::KINDS - 1));
        let swarm = game.add(scenes::swarm_at(shape, &poses));
        let sound = game.swarm(swarm).clone();
        assert_eq!(game.swarm_pass().len(), 150);

        let bad = [0, rng.usize(1..149), 149];
        let good = Vec::from_iter((0..150).filter(|index| !bad.contains(index)));
        for index in bad {
            let mut swarm = game.swarm(swarm);
            let (positions, rotations) = swarm.poses_mut();
            spoil(&mut positions[index], &mut rotations[index]);
        }
        for _ in 0..2 {
            assert!(game.swarm_pass().iter().map(|hit| &hit.1).eq(&good));
            assert_eq!((game.stats().swarm_members, game.stats().skipped), (147, 3));
        }
        let bomb = Collider::circle(500.0);
        assert!(game.swarm(swarm).overlapping(&bomb, Vec2::ZERO).eq(good));

        game.swarm(swarm).clone_from(&sound);
        assert_eq!((game.swarm_pass().len(), game.stats().skipped), (150, 0));
    }
}

#[test]
fn a_bad_member_is_counted_with_no_collider_near_it_and_named_in_the_log() {
    let mut game = Game::new().on_this_thread();
    let swarm = game.add((dots([0.0; 20]), Name::new("hail")));
    game.pass();
    let rotation = Rot2 {
        cos: f32::NAN,
        sin: 0.0,
    };
    game.swarm(swarm).push(Vec2::ZERO, rotation);
    game.pass();
    assert_eq!((game.stats().swarm_members, game.stats().skipped), (20, 1));
    let warning = log::take_warnings().concat();
    for words in ["(hail)", "member 20", "not finite"] {
        assert!(warning.contains(words), "{warning}");
    }
}

#[test]
fn a_swarm_with_a_bad_shape_is_skipped_with_the_cause() {
    for (shape, cause) in [
        (Collider::circle(-1.0), "negative"),
        (Collider::capsule(1.0, f32::NAN), "not finite"),
        (Collider::point().with_offset(Vec2::NAN), "offset"),
        (Collider::polyline(1.0, []), "no points"),
    ] {
        let mut game = Game::new().on_this_thread();
        let (ball, mut bad) = (game.ball(0.0, 0.0), dots([0.0; 3]));
        assert_eq!(bad.overlapping(&shape, Vec2::ZERO).len(), 0);
        bad.set_collider(shape);
        assert_eq!(bad.overlapping(&Collider::circle(9.0), Vec2::ZERO).len(), 0);
        game.add(bad);
        let good = game.add(dots([0.0]));
        assert_eq!(game.swarm_pass(), [(good, 0, ball)]);
        assert_eq!((game.stats().swarm_members, game.stats().skipped), (1, 3));
        assert!(log::take_warnings().concat().contains(cause), "{cause}");
    }
}

#[test]
fn a_skipped_collider_is_hit_by_no_member() {
    let mut game = Game::new();
    game.add(Collider::circle(f32::NAN));
    game.add((Collider::circle(-3.0), StaticCollider));
    game.add(dots([0.0; 50]));
    assert_eq!((game.swarm_pass(), game.stats().skipped), (vec![], 2));
}

#[test]
fn members_with_rotations_of_any_length_hit_what_such_an_isometry_does() {
    let rng = &mut Rng::with_seed(2);
    for kind in 0..scenes::KINDS {
        let (mut game, shape) = (Game::new(), scenes::shape(rng, kind));
        let targets = [
            Collider::capsule(9.0, 50.0),
            scenes::tiles(rng, uvec2(9, 9), Vec2::splat(7.0)),
        ];
        let ids = targets
            .clone()
            .map(|target| game.add((target, HitLayers::new(1, 2))));
        let mut swarm = HitSwarm::new(shape.clone());
        for _ in 0..600 {
            let length = [0.0, 1e-7, 0.3, 0.6, 0.995, 1.009, 1.02, 3.0][rng.usize(..8)];
            let [cos, sin] = (any_spot(rng, 1.0).normalize_or(Vec2::X) * length).to_array();
            swarm.push(any_spot(rng, 60.0), Rot2 { cos, sin });
        }
        let entity = game.add((swarm.clone(), BULLET));
        let hits = game.swarm_pass();
        for (target, id) in targets.iter().zip(ids) {
            let pose =
                |index: usize| Isometry2d::new(swarm.positions()[index], swarm.rotations()[index]);
            let expected =
                (0..600).filter(|&index| shape.overlaps(pose(index), target, Vec2::ZERO));
            let on_it = hits.iter().copied().filter(|hit| hit.2 == id);
            assert!(
                on_it.eq(expected.clone().map(|index| (entity, index, id))),
                "{shape:?}"
            );
            assert!(
                swarm.overlapping(target, Vec2::ZERO).eq(expected),
                "{shape:?}"
            );
        }
    }
}

#[test]
fn a_rotation_that_is_not_of_unit_length_scales_its_member() {
    let mut game = Game::new();
    let (ball, swarm) = (game.ball(0.0, 0.0), game.add(dots([5.5, 20.0, 6.004])));
    assert_eq!(game.swarm_pass(), [(swarm, 0, ball)]);
    let scales = [0.25, 16.0, 1.008].map(|sin| Rot2 { cos: 0.0, sin });
    game.swarm(swarm).poses_mut().1.copy_from_slice(&scales);
    for _ in 0..2 {
        assert_eq!(game.swarm_pass(), [(swarm, 1, ball), (swarm, 2, ball)]);
    }
}
