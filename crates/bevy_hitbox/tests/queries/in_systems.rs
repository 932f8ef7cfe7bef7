//! Queries beside mutable access, in parallel, and inside each other.

use bevy::ecs::system::RunSystemOnce;

use crate::queries::*;

#[derive(Component, Default)]
struct Target(Option<Entity>);

/// Each unit's gap to the next is wider than to the one before, which is thus its nearest.
fn row(level: &mut Level) -> Vec<Entity> {
    let places = (0..300_u16).map(|i| vec2(f32::from(i).powi(2), 0.0));
    let units = places
        .map(|place| level.spawn(place, (Collider::circle(0.25), Target::default())))
        .collect();
    level.update();
    units
}

#[test]
fn a_query_works_in_par_iter_beside_mutable_transforms_and_colliders() {
    let mut level = Level::new();
    level.add_plugins(TaskPoolPlugin::default());
    let units = row(&mut level);
    let aim =
        |space: SpatialQuery,
         mut units: Query<(Entity, &mut Transform, &mut Collider, &mut Target)>| {
            let shared = SpatialFilter::default();
            units
                .par_iter_mut()
                .for_each(|(entity, transform, _, mut target)| {
                    let found = space.nearest(
                        transform.translation.xy(),
                        FAR,
                        DistanceTo::Surface,
                        shared.excluding(&[entity]),
                    );
                    target.0 = found.map(|neighbor| neighbor.entity);
                });
        };
    level.world_mut().run_system_once(aim).unwrap();
    for pair in units.windows(2) {
        assert_eq!(
            level.world().get::<Target>(pair[1]).unwrap().0,
            Some(pair[0])
        );
    }
}

#[test]
fn threads_that_ask_first_at_once_get_the_same_answers() {
    let (rng, mut level) = (&mut Rng::with_seed(8), Level::new());
    level
        .world_mut()
        .resource_mut::<CollisionSettings>()
        .broad_phase = BroadPhase::Grid;
    level.scatter(rng, 2000, 100.0);
    let questions: Vec<_> = (0..20).map(|_| Question::random(rng, 100.0)).collect();
    level.ask(|space| {
        let ask_all = || {
            questions
                .iter()
                .flat_map(|question| question.answers(space, ALL))
                .collect::<Vec<_>>()
        };
        let answers = std::thread::scope(|scope| {
            [(); 4]
                .map(|()| scope.spawn(ask_all))
                .map(|thread| thread.join().unwrap())
        });
        assert!(
            answers
                .iter()
                .all(|answers| !answers.is_empty() && *answers == ask_all())
        );
    });
}

#[test]
fn a_predicate_can_run_queries_of_its_own() {
    let (rng, mut level) = (&mut Rng::with_seed(9), Level::new());
    level.scatter(rng, 40, 5.0);
    level.ask(|space| {
        let question = Question::default();
        let expected = question.answers(space, ALL);
        let asks_again = |_| question.answers(space, ALL) == expected;
        assert!(expected.len() > 10);
        assert_eq!(question.answers(space, ALL.matching(&asks_again)), expected);
    });
}

#[test]
fn many_results_can_be_open_at_once_and_outlive_the_query() {
    let mut level = Level::new();
    let units = row(&mut level);
    let around = |space: &SpatialQuery, i: u16| {
        space.overlapping(&Collider::circle(0.1), vec2(f32::from(i).powi(2), 0.0), ALL)
    };
    let open: Vec<_> = level.ask(|space| (0..300).map(|i| around(space, i)).collect());
    assert!(open.into_iter().flatten().eq(units));
}
