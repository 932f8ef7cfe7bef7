//! The shapes, components and settings that version 0.1 did not have.

use super::*;

/// What was stored of [`stage`]. Users have such files, so it must never be edited.
const STORED: &str = include_str!("levels_melee_swarms.scn.ron");

fn stage() -> App {
    let mut app = empty_game();
    let world = app.world_mut();
    let outline = [
        (-9.0, -9.0),
        (9.0, -9.0),
        (9.0, 9.0),
        (0.0, 5.0),
        (-9.0, 9.0),
    ]
    .map(Vec2::from);
    let hole = [(2.0, -6.0), (6.0, -6.0), (4.0, -2.0)].map(Vec2::from);
    let island = Collider::polygon_with_holes(outline, [hole]).unwrap();

    let mut map = HitTileMap::new(uvec2(3, 2), vec2(8.0, 4.0));
    let ramp = Triangle2d::new(vec2(-4.0, -2.0), vec2(4.0, -2.0), vec2(4.0, 2.0));
    let ramp = map.add_shape(ramp.into()).unwrap();
    map.set(uvec2(0, 0), HitTile::Solid);
    map.set(uvec2(1, 0), ramp);
    map.set(uvec2(1, 1), HitTile::OneWay);
    let ship = Collider::compound([
        (
            Isometry2d::IDENTITY,
            Collider::circle(3.0).with_offset(Vec2::Y),
        ),
        (Isometry2d::new(Vec2::X, Rot2::FRAC_PI_2), island.clone()),
    ]);

    world.spawn((Name::new("island"), island, HitOrder(2)));
    world.spawn((Name::new("map"), Collider::tiles(map)));
    world.spawn((
        Name::new("ledge"),
        Collider::rectangle(9.0, 1.0),
        OneWayCollider::default(),
    ));
    let sword = (
        Collider::sector(20.0, 0.5),
        Swept::turning(),
        HitOnce::default(),
    );
    world.spawn((Name::new("sword"), sword));
    let mut shots = HitSwarm::new(Collider::capsule(1.0, 4.0));
    shots.push(vec2(1.0, 2.0), Rot2::FRAC_PI_2);
    shots.push(vec2(90.0, 0.0), Rot2::IDENTITY);
    world.spawn((Name::new("ship"), ship, shots));
    let mut settings = world.resource_mut::<CollisionSettings>();
    (settings.max_hits, settings.write_messages) = (1 << 23, false);
    app
}

fn assert_is_the_stage(mut app: App) {
    let contents = |app: &mut App| {
        let world = app.world_mut();
        let mut rows = world.query::<(&Name, &Collider, EntityRef)>();
        let mut rows = Vec::from_iter(rows.iter(world).map(|(name, collider, entity)| {
            let members = |it: &HitSwarm| {
                (
                    it.collider().clone(),
                    it.positions().to_vec(),
                    it.rotations().to_vec(),
                )
            };
            let marks = (
                entity.get::<HitOnce>().copied(),
                entity.contains::<OneWayCollider>(),
            );
            (
                name.clone(),
                collider.clone(),
                entity.get::<HitOrder>().copied(),
                entity.get::<Swept>().map(Swept::is_turning),
                entity.get::<HitSwarm>().map(members),
                marks,
            )
        }));
        rows.sort_by(|a, b| a.0.cmp(&b.0));
        rows
    };
    assert_eq!(contents(&mut app), contents(&mut stage()));
    let described = describe(app);
    assert!(described.iter().any(|line| line.contains(" hits ")));
    assert_eq!(described, describe(stage()));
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
fn a_scene_with_a_bad_level_is_refused_with_the_cause() {
    for (good, bad, cause) in [
        ("(0.0, 5.0)", "(0.0, -50.0)", "crosses another edge"),
        ("(1, Solid)", "(99, Solid)", "more tiles than cells"),
        ("Shape(0)", "Shape(7)", "has no Shape(7)"),
    ] {
        let error = load(&STORED.replace(good, bad)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
