//! Serde for the components and the settings.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use crate::support::*;

fn round_trip<T: Serialize + DeserializeOwned>(value: &T) -> T {
    ron::from_str(&ron::to_string(value).unwrap()).unwrap()
}

#[test]
fn components_and_settings_come_back_equal() {
    let rng = &mut fastrand::Rng::with_seed(12);
    for _ in 0..100 {
        let collider = any_shape(rng).with_offset(any_spot(rng, 9.0));
        assert_eq!(round_trip(&collider), collider);
    }
    let parts = (
        HitLayers::new(1 << 31, 5),
        HitSpace(u32::MAX),
        HitOnce::default().every(7).on_layers(6).per_collider(),
        HitOwner(World::new().spawn_empty().id()),
    );
    assert_eq!(round_trip(&parts), parts);
    let defaults = (HitLayers::default(), HitOwner::default(), StaticCollider);
    assert_eq!(round_trip(&defaults), defaults);

    for mut settings in each_search() {
        (settings.max_hits, settings.parallel) = (77, false);
        settings.instruction_set = InstructionSet::Avx2;
        assert_eq!(round_trip(&settings), settings);
    }
}

#[test]
fn what_a_file_leaves_out_has_its_default() {
    let mut settings = CollisionSettings::default();
    settings.level = QuadtreeLevel::Fixed(4);
    assert_eq!(ron::from_str("(level: Fixed(4))"), Ok(settings));
    assert_eq!(ron::from_str("()"), Ok(HitOnce::default()));
    assert_eq!(ron::from_str("(shape: Point)"), Ok(Collider::point()));
}

#[test]
fn a_loaded_collider_brings_no_old_request_with_it() {
    let mut game = Game::new();
    let (a, _) = game.hitting_pair();
    let mut collider = Collider::circle(5.0);
    collider.restart();
    game.entity_mut(a)
        .insert((round_trip(&collider), round_trip(&Swept::default())));
    game.pass().assert_none();
}

#[test]
fn a_loaded_polygon_is_refused_as_a_constructed_one_is() {
    let outlines: [&[(f32, f32)]; 3] = [
        &[(0.0, 0.0), (4.0, 0.0), (4.0, 4.0), (2.0, 1.0), (0.0, 4.0)],
        &[(0.0, 0.0), (1.0, 1.0), (2.0, 2.0)],
        &[(0.0, 0.0), (1.0, 0.0), (f32::NAN, 1.0)],
    ];
    for points in outlines {
        let cause = Collider::convex_polygon(points.iter().copied().map(Vec2::from)).unwrap_err();
        let text = format!("(shape: ConvexPolygon(points: {points:?}))");
        let error = ron::from_str::<Collider>(&text).unwrap_err().to_string();
        assert!(error.contains(&cause.to_string()), "{error}");
    }
}

#[test]
fn loaded_bad_values_are_skipped_and_named_as_constructed_ones_are() {
    let colliders = [
        "(shape: Circle(radius: -1))",
        "(shape: Rectangle(width: inf, height: 1))",
        "(shape: Polyline(radius: 1, points: []))",
        "(shape: Point, offset: (NaN, 0))",
    ];
    let settings = "(broad_phase: Grid, level: Fixed(255), grid_cell_size: Some(NaN))";
    let mut game = Game::new().on_this_thread();
    game.insert_resource(ron::from_str::<CollisionSettings>(settings).unwrap());
    let culprits = colliders.map(|text| game.add(ron::from_str::<Collider>(text).unwrap()));
    game.hitting_pair();
    assert_eq!(game.stats().skipped, colliders.len());
    let log = log::take_warnings().concat();
    assert!(
        culprits
            .iter()
            .all(|culprit| log.contains(&culprit.to_string()))
    );
    assert!(log.contains("Fixed(255)") && log.contains("NaN"), "{log}");
}
