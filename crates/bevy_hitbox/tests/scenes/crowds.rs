//! Crowd agents.

use super::*;

/// What was stored of [`stage`]. Users have such files, so it must never be edited.
const STORED: &str = include_str!("crowds.scn.ron");

fn stage() -> App {
    let mut app = empty_game();
    let (mut boss, mut flier) = (CrowdAgent::new(40.0, 4), CrowdAgent::new(5.0, 0));
    (boss.mass, boss.step, boss.groups) = (f32::INFINITY, Vec2::new(1.5, -0.25), 3);
    (flier.mass, flier.groups) = (0.5, 2);
    for (name, agent, x) in [
        ("boss", boss, 0.0),
        ("flier", flier, 44.0),
        ("plain", CrowdAgent::default(), -30.0),
    ] {
        let transform = Transform::from_xyz(x, 0.0, 0.0);
        (app.world_mut()).spawn((Name::new(name), Collider::point(), agent, transform));
    }
    app
}

/// The agents, and where they are after a tick.
fn played(mut app: App) -> Vec<(Name, CrowdAgent, Transform)> {
    app.add_systems(Update, move_crowds).update();
    let world = app.world_mut();
    let mut rows = world.query::<(&Name, &CrowdAgent, &Transform)>();
    let mut rows = Vec::from_iter(rows.iter(world).map(|it| (it.0.clone(), *it.1, *it.2)));
    rows.sort_by(|a, b| a.0.cmp(&b.0));
    assert_eq!(rows.len(), 3);
    rows
}

#[test]
fn a_saved_scene_comes_back_whole() {
    assert_eq!(played(load(&save(&mut stage())).unwrap()), played(stage()));
}

#[test]
fn the_stored_scene_opens_whole() {
    assert_eq!(played(load(STORED).unwrap()), played(stage()));
}
