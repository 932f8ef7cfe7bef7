//! The ids and the scales of a swarm's members.

use super::*;

/// What was stored of [`stage`]. Users have such files, so it must never be edited.
const STORED: &str = include_str!("members.scn.ron");

fn stage() -> App {
    let (mut app, mut swarm) = (empty_game(), HitSwarm::new(Collider::circle(2.0)));
    (0..4).for_each(|step| swarm.push(vec2(10.0 * step as f32, 0.0), Rot2::IDENTITY));
    swarm.swap_remove(3);
    swarm.swap_remove(0);
    swarm.set_scale(0, 2.5);
    app.world_mut().spawn((Name::new("hail"), swarm));
    app
}

/// The id of each member with its place and scale, and of one more.
fn members(mut app: App) -> Vec<(u64, f32, Option<f32>)> {
    let world = app.world_mut();
    let mut swarm = world.query::<&HitSwarm>().single(world).unwrap().clone();
    swarm.push(Vec2::ZERO, Rot2::IDENTITY);
    let member = |index: usize| {
        (
            swarm.ids()[index].into(),
            swarm.positions()[index].x,
            swarm.scale(index),
        )
    };
    (0..swarm.len()).map(member).collect()
}

#[test]
fn a_saved_scene_and_the_stored_one_open_whole() {
    for text in [&save(&mut stage()), STORED] {
        let expected = [
            (2, 20.0, Some(2.5)),
            (1, 10.0, Some(1.0)),
            (4, 0.0, Some(1.0)),
        ];
        assert_eq!(members(load(text).unwrap()), expected);
    }
}

#[test]
fn ids_or_scales_that_do_not_fit_the_members_are_refused() {
    for (right, wrong, cause) in [
        (
            "ids: [2, 1]",
            "ids: [2, 2]",
            "two members of a swarm have MemberId(2)",
        ),
        ("ids: [2, 1]", "ids: [2]", "2 members, but 1 ids"),
        (
            "scales: [2.5, 1.0]",
            "scales: [2.5]",
            "2 members, but 1 scales",
        ),
    ] {
        let error = load(&STORED.replace(right, wrong)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
