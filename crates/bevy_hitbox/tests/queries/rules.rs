//! What the manual promises about borders, starts inside a shape, and what counts as there.

use bevy::ecs::entity_disabling::Disabled;

use crate::queries::*;

#[test]
fn a_border_counts_for_points_and_rays_but_not_for_shapes() {
    let mut level = Level::new();
    let ball = level.spawn(Vec2::ZERO, Collider::circle(5.0));
    level.pass_and_ask(|space| {
        assert!(space.at_point(vec2(3.0, 4.0), ALL).eq([ball]));
        assert_eq!(space.at_point(vec2(3.0, 4.0001), ALL).len(), 0);
        assert_eq!(
            space
                .overlapping(&Collider::point(), vec2(3.0, 4.0), ALL)
                .len(),
            0
        );
        assert_eq!(
            space
                .overlapping(&Collider::circle(5.0), vec2(6.0, 8.0), ALL)
                .len(),
            0
        );

        let graze = space.cast_ray(vec2(-9.0, 5.0), Dir2::X, 9.0, ALL).unwrap();
        assert_eq!((graze.distance, graze.normal), (9.0, Vec2::Y));
        assert_eq!(space.cast_ray(vec2(-9.0, 5.0), Dir2::X, 8.99, ALL), None);
    });
}

#[test]
fn a_cast_that_starts_inside_stops_at_once() {
    let mut level = Level::new();
    level.spawn(Vec2::ZERO, Collider::rectangle(20.0, 10.0));
    level.pass_and_ask(|space| {
        let ray = space.cast_ray(vec2(1.0, 4.0), Dir2::X, FAR, ALL).unwrap();
        assert_eq!(
            (ray.distance, ray.point, ray.normal),
            (0.0, vec2(1.0, 4.0), Vec2::NEG_X)
        );
        let ball = space
            .cast_shape(&Collider::circle(2.0), vec2(1.0, 4.0), Dir2::X, FAR, ALL)
            .unwrap();
        assert_eq!((ball.distance, ball.normal), (0.0, Vec2::Y));
    });
}

#[test]
fn a_swept_collider_is_found_where_it_is_and_not_on_its_path() {
    let mut level = Level::new();
    let shot = level.spawn(
        vec2(-500.0, -500.0),
        (Collider::circle(1.0), Swept::default()),
    );
    level.spawn(vec2(0.0, 900.0), Collider::circle(1.0));
    level.update();
    level
        .world_mut()
        .entity_mut(shot)
        .insert(Transform::from_xyz(500.0, 500.0, 0.0));
    level.pass_and_ask(|space| {
        assert_eq!(Question::default().answers(space, ALL), []);
        assert!(
            space
                .overlapping(&Collider::circle(800.0), Vec2::ZERO, ALL)
                .eq([shot])
        );
        assert_eq!(
            space
                .ray_hits(Vec2::splat(-600.0), Vec2::ONE, FAR, ALL)
                .len(),
            1
        );
        for to in MEASURES {
            assert_eq!(
                space.k_nearest(Vec2::ZERO, usize::MAX, FAR, to, ALL).len(),
                2
            );
        }
    });
}

#[test]
fn an_entity_that_is_gone_since_the_pass_gives_way_to_the_next() {
    let removals: [fn(EntityWorldMut); 3] = [
        |entity| entity.despawn(),
        |mut entity| _ = entity.insert(Disabled),
        |mut entity| _ = entity.remove::<Collider>(),
    ];
    for remove in removals {
        let mut level = Level::new();
        let [first, next] = [0.0, 0.5].map(|x| level.spawn(vec2(x, 0.0), Collider::circle(2.0)));
        assert!(
            level
                .pass_and_ask(|space| space.contact(next, first))
                .is_some()
        );
        remove(level.world_mut().entity_mut(first));
        // It may reuse the index.
        level.spawn(Vec2::ZERO, Collider::circle(2.0));

        let answers = level.ask(|space| Question::default().answers(space, ALL));
        assert_eq!(
            answers
                .iter()
                .map(|(_, answer)| answer.0)
                .collect::<Vec<_>>(),
            [next; 10]
        );
        assert_eq!(
            level.ask(|space| [space.contact(next, first), space.contact(first, next)]),
            [None; 2]
        );
    }
}

#[test]
fn queries_see_the_last_pass() {
    let mut level = Level::new();
    let ball = level.spawn(Vec2::ZERO, Collider::circle(2.0));
    assert_eq!(
        level.ask(|space| Question::default().answers(space, ALL)),
        []
    );
    level.update();
    level
        .world_mut()
        .entity_mut(ball)
        .insert(Transform::from_xyz(50.0, 0.0, 0.0));
    let center = |space: &SpatialQuery| {
        space
            .nearest(Vec2::ZERO, FAR, DistanceTo::Center, ALL)
            .unwrap()
            .center
    };
    assert_eq!(level.ask(center), Vec2::ZERO);
    assert_eq!(level.pass_and_ask(center), vec2(50.0, 0.0));
}

#[test]
fn a_skipped_collider_is_never_found() {
    let mut level = Level::new();
    let sound = level.spawn(Vec2::ZERO, Collider::circle(2.0));
    let skipped = level.spawn(Vec2::ZERO, Collider::circle(-2.0));
    level.pass_and_ask(|space| {
        assert_eq!(
            Question::default().answers(space, ALL.excluding(&[sound])),
            []
        );
        assert_eq!(space.contact(sound, skipped), None);
        assert_eq!(space.contact(sound, sound), None);
    });
}

#[test]
fn a_hit_has_a_contact_from_either_side() {
    let mut level = Level::new();
    let floor = level.spawn(
        Vec2::ZERO,
        (Collider::rectangle(100.0, 10.0), StaticCollider),
    );
    let ball = level.spawn(vec2(7.0, 8.0), Collider::circle(5.0));
    let parts = |contact: Contact| (contact.depth, contact.normal, contact.point);
    level.pass_and_ask(|space| {
        assert_eq!(
            space.contact(ball, floor).map(parts),
            Some((2.0, Vec2::Y, vec2(7.0, 4.0)))
        );
        assert_eq!(
            space.contact(floor, ball).map(parts),
            Some((2.0, Vec2::NEG_Y, vec2(7.0, 4.0)))
        );
    });
}
