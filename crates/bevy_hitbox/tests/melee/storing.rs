//! What is stored of the components and the settings, by reflection and by serde.

use bevy::reflect::structs::DynamicStruct;

use crate::melee::*;
use crate::reflection::{loaded, reloaded};

#[test]
fn the_new_components_come_back_from_a_scene() {
    let game = &Game::new();
    assert_eq!(reloaded(game, &HitOrder(u64::MAX)), HitOrder(u64::MAX));
    assert_eq!(reloaded(game, &HitOnce::default()), HitOnce::default());
    let once = HitOnce::default().every(30).on_layers(6).per_collider();
    assert_eq!(reloaded(game, &once), once);
    assert_eq!(reloaded(game, &HitSpace(7)), HitSpace(7));
    assert!(reloaded(game, &Swept::turning()).is_turning());
    assert!(!reloaded(game, &Swept::default()).is_turning());
    let mut settings = CollisionSettings::default();
    settings.write_messages = false;
    assert_eq!(reloaded(game, &settings), settings);
}

#[test]
fn what_version_0_1_stored_opens_with_the_defaults() {
    let game = &Game::new();
    assert!(!loaded::<Swept>(game, "()").is_turning());
    assert_eq!(loaded::<HitOnce>(game, "()"), HitOnce::default());
    let settings = "(broad_phase: Grid, level: Fixed(5), grid_cell_size: Some(32.0), \
        max_hits: 1000, parallel: false, instruction_set: Baseline)";
    assert!(loaded::<CollisionSettings>(game, settings).write_messages);

    let no_fields = DynamicStruct::default();
    assert!(
        CollisionSettings::from_reflect(&no_fields)
            .unwrap()
            .write_messages
    );
    assert_eq!(HitOnce::from_reflect(&no_fields), Some(HitOnce::default()));
    assert!(!Swept::from_reflect(&no_fields).unwrap().is_turning());
}

#[test]
fn where_to_start_from_is_never_stored() {
    let mut game = Game::new();
    game.target(50.0, 0.0);
    let swept = Swept::default().starting_from(Vec2::ZERO);
    for (swept, starts) in [(reloaded(&game, &swept), 0), (swept, 1)] {
        game.add((Collider::point(), WEAPON, swept, at(100.0, 0.0)));
        assert_eq!(game.pass().started.len(), starts);
    }
}
