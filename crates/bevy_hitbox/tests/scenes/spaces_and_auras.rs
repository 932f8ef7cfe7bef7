//! Spaces, and the options of `HitOnce`.

use super::*;

/// What was stored of [`stage`]. Users have such files, so it must never be edited.
const STORED: &str = include_str!("spaces_and_auras.scn.ron");

fn stage() -> App {
    let mut app = empty_game();
    let (world, ball) = (app.world_mut(), Collider::circle(5.0));
    let aura = HitOnce::default().every(30).on_layers(0b101).per_collider();
    world.spawn((Name::new("aura"), ball.clone(), HitSpace(7), aura));
    world.spawn((
        Name::new("shot"),
        ball.clone(),
        HitSpace(7),
        HitOnce::default(),
    ));
    world.spawn((Name::new("stranger"), ball));
    world.resource_mut::<CollisionSettings>().max_hits = 1 << 20;
    app
}

fn contents(app: &mut App) -> Vec<(Name, Option<HitSpace>, Option<HitOnce>)> {
    let world = app.world_mut();
    let mut rows = world.query::<(&Name, Option<&HitSpace>, Option<&HitOnce>)>();
    let rows = rows.iter(world);
    let mut rows = Vec::from_iter(
        rows.map(|(name, space, once)| (name.clone(), space.copied(), once.copied())),
    );
    rows.sort_by(|a, b| a.0.cmp(&b.0));
    rows
}

fn assert_is_the_stage(mut app: App) {
    assert_eq!(contents(&mut app), contents(&mut stage()));
    app.update();
    assert_eq!(app.world().resource::<Hits>().len(), 2);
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
