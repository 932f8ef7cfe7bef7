//! A query or a move sees one space.

use crate::queries::*;

#[test]
fn every_query_in_a_space_answers_as_if_that_were_alone() {
    const SPACES: [HitSpace; 3] = [HitSpace(7), HitSpace(0), HitSpace(u32::MAX)];
    let (mut together, mut rooms) = (Level::new(), Vec::new());
    for seed in 0..3 {
        let mut alone = Level::new();
        let [here, there] = [&mut together, &mut alone].map(|level| {
            let bodies = level.scatter(&mut Rng::with_seed(seed), 150, 60.0);
            Vec::from_iter(bodies.into_iter().map(|body| body.0))
        });
        rooms.push((alone, here, there));
    }
    for ((_, here, _), space) in rooms.iter().zip(SPACES) {
        together.world_mut().spawn(space).add_children(here);
    }
    together.update();

    let (rng, mut answers) = (&mut Rng::with_seed(9), 0);
    for ((mut alone, here, there), id) in rooms.into_iter().zip(SPACES) {
        alone.update();
        for _ in 0..40 {
            let question = Question::random(rng, 60.0);
            let filter = SpatialFilter::layers(rng.u32(1..8));
            let found = together.ask(|space| question.answers(space, filter.in_space(id)));
            let mut expected = alone.ask(|space| question.answers(space, filter));
            for (_, (entity, ..)) in &mut expected {
                *entity = here[there.iter().position(|it| it == entity).unwrap()];
            }
            assert_eq!(found, expected, "{question:?}");
            answers += found.len();
        }
    }
    assert!(answers > 1000, "{answers}");
}

#[test]
fn a_filter_sees_space_0_unless_it_names_another() {
    let mut level = Level::new();
    let [_, skipped, found] =
        [0, 1, 1].map(|id| level.spawn(Vec2::ZERO, (Collider::circle(2.0), HitSpace(id))));
    level.pass_and_ask(|space| {
        let answers = |filter| Question::default().answers(space, filter);
        assert_eq!(answers(default()), answers(ALL.in_space(HitSpace(0))));
        assert_eq!(answers(ALL.in_space(HitSpace(2))), []);

        let skipped = [skipped];
        let others = answers(ALL.in_space(HitSpace(1)).excluding(&skipped));
        assert_eq!(others.len(), answers(default()).len());
        assert!(others.iter().all(|(_, answer)| answer.0 == found));
    });
}

#[test]
fn entities_of_different_spaces_have_no_contact_and_no_parts_that_hit() {
    let (mut level, ball) = (Level::new(), Collider::circle(2.0));
    let [a, b, stranger] =
        [1, 1, 0].map(|id| level.spawn(Vec2::ZERO, (ball.clone(), HitSpace(id))));
    level.pass_and_ask(|space| {
        assert!(space.contact(a, b).is_some() && space.hit_parts(a, b).eq([(0, 0)]));
        for (entity, other) in [(a, stranger), (stranger, a)] {
            assert_eq!(space.contact(entity, other), None);
            assert_eq!(space.hit_parts(entity, other).count(), 0);
        }
        assert!(space.parts(a, &ball, Vec2::ZERO).eq([0]));
    });
}

#[test]
fn a_refresh_finds_a_collider_in_its_new_space() {
    for is_static in [false, true] {
        let mut level = Level::new();
        let room = level.spawn(Vec2::ZERO, HitSpace(1));
        let rock = level.spawn(Vec2::ZERO, (Collider::circle(2.0), ChildOf(room)));
        if is_static {
            level.world_mut().entity_mut(rock).insert(StaticCollider);
        }
        let counts = |space: &SpatialQuery| {
            [1, 2].map(|id| space.at_point(Vec2::ZERO, ALL.in_space(HitSpace(id))).len())
        };
        assert_eq!(level.pass_and_ask(counts), [1, 0]);
        level.world_mut().entity_mut(room).insert(HitSpace(2));
        assert_eq!(level.ask(counts), [1, 0]);
        (level.world_mut().run_system_cached(refresh_spatial_query)).unwrap();
        assert_eq!(level.ask(counts), [0, 1]);
        assert_eq!(level.pass_and_ask(counts), [0, 1]);
    }
}

#[test]
fn a_body_is_stopped_only_by_the_walls_of_its_space() {
    let mut level = Level::new();
    for id in 0..3_u8 {
        let wall = (
            Collider::rectangle(2.0, 99.0),
            StaticCollider,
            HitSpace(id.into()),
        );
        level.spawn(Vec2::X * f32::from(12 + 10 * id), wall);
    }
    let (ball, settings) = (Collider::circle(1.0), SlideSettings::top_down());
    let ends = level.pass_and_ask(|space| {
        [0, 1, 2, 3].map(|id| {
            let filter = ALL.in_space(HitSpace(id));
            let result = space.move_and_slide(&ball, Vec2::ZERO, Vec2::X * 99.0, &settings, filter);
            result.motion.x.round()
        })
    });
    assert_eq!(ends, [10.0, 20.0, 30.0, 99.0]);
}

#[test]
fn a_rising_one_way_lift_picks_up_only_the_bodies_of_its_space() {
    let (mut level, ball) = (Level::new(), Collider::circle(6.0));
    let ids = [0, 1, 2].map(HitSpace);
    for id in ids {
        level.spawn(Vec2::NEG_Y * 2.0, (Collider::rectangle(99.0, 4.0), id));
    }
    let plank = (Collider::rectangle(40.0, 2.0), OneWayCollider::default());
    let lifts = [1, 2].map(|id| level.spawn(Vec2::NEG_Y * 6.5, (plank.clone(), HitSpace(id))));
    level.update();

    let mut bodies = [Vec2::Y * 6.0; 3];
    for _ in 0..20 {
        let world = level.world_mut();
        for (lift, speed) in lifts.into_iter().zip([1.0, 2.0]) {
            world.get_mut::<Transform>(lift).unwrap().translation.y += speed;
        }
        world.run_system_cached(refresh_spatial_query).unwrap();
        level.ask(|space| {
            for (body, id) in bodies.iter_mut().zip(ids) {
                let (settings, filter) = (SlideSettings::platformer(), ALL.in_space(id));
                let fall = space.move_and_slide(&ball, *body, Vec2::NEG_Y * 0.4, &settings, filter);
                *body += fall.motion;
            }
        });
        level.update();
    }
    let feet = bodies.map(|body| ((body.y - 6.0) * 10.0).round() / 10.0);
    assert_eq!(feet, [0.0, 14.5, 34.5]);
}
