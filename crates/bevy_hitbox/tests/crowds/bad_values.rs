//! An invalid agent is skipped, counted and named, and harms no other.

use crate::crowds::*;

/// Makes the agent invalid, and a part of the warning that this gives.
type Mistake = (fn(&mut EntityWorldMut), &'static str);

fn edit(entity: &mut EntityWorldMut, change: impl FnOnce(&mut CrowdAgent)) {
    change(&mut entity.get_mut::<CrowdAgent>().unwrap());
}

fn put_under(entity: &mut EntityWorldMut, transform: Transform) -> Entity {
    let parent = entity.world_scope(|world| world.spawn(transform).id());
    entity.insert(ChildOf(parent));
    parent
}

const MISTAKES: [Mistake; 14] = [
    (|it| edit(it, |it| it.radius = f32::NAN), "radius is NaN"),
    (|it| edit(it, |it| it.radius = -1.0), "radius is -1"),
    (|it| edit(it, |it| it.radius = 1e13), "radius is"),
    (
        |it| edit(it, |it| it.radius = f32::INFINITY),
        "radius is inf",
    ),
    (|it| edit(it, |it| it.mass = f32::NAN), "mass is NaN"),
    (|it| edit(it, |it| it.mass = -2.0), "mass is -2"),
    (|it| edit(it, |it| it.step.y = f32::NAN), "its step"),
    (|it| edit(it, |it| it.step.x = -1e13), "its step"),
    (|it| _ = it.insert(at(f32::NAN, 0.0)), "its position"),
    (
        |it| _ = it.insert(at(0.0, f32::NEG_INFINITY)),
        "its position",
    ),
    (|it| _ = it.insert(at(2e12, 0.0)), "its position"),
    (|it| _ = put_under(it, at(f32::NAN, 0.0)), "its position"),
    (
        |it| _ = put_under(it, Transform::from_scale(Vec3::X)),
        "scale is zero",
    ),
    (
        |it| {
            let (child, parent) = (it.id(), put_under(it, at(0.0, 0.0)));
            it.world_scope(|world| _ = world.entity_mut(parent).insert(ChildOf(child)));
        },
        "form a loop",
    ),
];

#[test]
fn an_invalid_agent_is_skipped_counted_and_named_until_it_is_mended() {
    let play = |mistake: Option<Mistake>| {
        let mut game = Game::with_crowds();
        let spots = scattered(&mut Rng::with_seed(1), 40, Vec2::ZERO);
        let mut agents = game.horde(spots[..20].iter().copied());
        let culprit = game.add((Name::new("culprit"), walking(Vec2::X)));
        agents.extend(game.horde(spots[20..].iter().copied()));
        let Some((spoil, cause)) = mistake else {
            game.despawn(culprit);
            game.ticks(5);
            return game.positions(&agents);
        };
        spoil(&mut game.entity_mut(culprit));
        let bits = |game: &Game| game.position(culprit).to_array().map(f32::to_bits);
        let before = bits(&game);
        game.ticks(5);
        assert_eq!(bits(&game), before, "{cause}");
        let stats = game.stats();
        assert_eq!(
            (stats.skipped, stats.skipped_agents, stats.crowd_agents),
            (1, 1, 40)
        );
        let warnings = log::take_warnings();
        let names_it = |it: &String| it.contains("(culprit)") && it.contains(cause);
        assert!(
            warnings.len() == 1 && names_it(&warnings[0]),
            "{cause}: {warnings:?}"
        );

        let positions = game.positions(&agents);
        game.entity_mut(culprit)
            .remove::<ChildOf>()
            .insert((grunt(), at(0.0, 0.0)));
        game.ticks(1);
        assert_eq!((game.stats().skipped, game.stats().crowd_agents), (0, 41));
        positions
    };
    let expected = play(None);
    for mistake in MISTAKES {
        assert_eq!(play(Some(mistake)), expected, "{}", mistake.1);
    }
}

#[test]
fn extreme_but_valid_agents_end_at_finite_places() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..20 {
        let mut game = Game::with_crowds();
        game.wall(Collider::rectangle(50.0, 3.0), at(0.0, 0.0));
        let mut any = || {
            rng.choice([0.0, -0.0, 1e-44, 1e-20, 1e-3, 1.0, 6.0, 1e5, 1e10])
                .unwrap()
        };
        let agents = [(); 100].map(|()| {
            let mut agent = weighing(any(), walking(vec2(any(), -any())));
            agent.radius = any();
            game.agent(agent, vec2(-any(), any()))
        });
        game.ticks(5);
        assert!(game.positions(&agents).iter().all(|it| it.is_finite()));
        assert_eq!(game.stats().skipped, 0);
    }
}
