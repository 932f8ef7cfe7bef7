//! Empty colliders, and the mover's settings in a game's own component.

use super::*;

/// What was stored of [`stage`]. Users have such files, so it must never be edited.
const STORED: &str = include_str!("empty_and_projectile.scn.ron");

#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[type_path = "game"]
pub struct Movement(SlideSettings);

fn stage() -> App {
    let mut app = empty_game();
    let world = app.world_mut();
    let parts = [Collider::empty(), Collider::circle(5.0)];
    let knight = Collider::compound(parts.map(|part| (Isometry2d::IDENTITY, part)));
    let mut walking = SlideSettings::platformer();
    (walking.snap, walking.step_height) = (8.0, 4.0);
    let flying = SlideSettings::projectile();

    world.spawn((Name::new("sheathed sword"), Collider::empty()));
    world.spawn((Name::new("knight"), knight, Movement(walking)));
    world.spawn((Name::new("ball"), Collider::circle(3.0), Movement(flying)));
    world.resource_mut::<CollisionSettings>().max_hits = 1 << 23;
    app
}

fn contents(app: &mut App) -> Vec<(Name, Collider, Option<Movement>)> {
    let world = app.world_mut();
    let mut rows = world.query::<(&Name, &Collider, Option<&Movement>)>();
    let mut rows = Vec::from_iter(
        rows.iter(world)
            .map(|(name, collider, movement)| (name.clone(), collider.clone(), movement.copied())),
    );
    rows.sort_by(|a, b| a.0.cmp(&b.0));
    rows
}

fn assert_is_the_stage(mut app: App) {
    assert_eq!(contents(&mut app), contents(&mut stage()));
    app.update();
    let stats = app.world().resource::<CollisionStats>();
    assert_eq!((stats.skipped, stats.hits), (0, 2));
    assert_eq!(describe(app), describe(stage()));
}

#[test]
fn a_saved_scene_comes_back_whole() {
    assert_is_the_stage(load(&save(&mut stage())).unwrap());
}

#[test]
fn the_stored_scene_opens_whole() {
    assert_is_the_stage(load(STORED).unwrap());
}

#[test]
fn settings_that_were_stored_without_stop_at_first_open_with_it_off() {
    let older = STORED.replace("stop_at_first: false,", "");
    assert_ne!(older, STORED);
    assert_is_the_stage(load(&older).unwrap());
}
