//! A collider that follows a sprite.

use bevy_hitbox_sprite::ColliderFromSprite;

use super::*;

/// What was stored of such an entity. Users have such files, so it must never be edited.
const STORED: &str = include_str!("sprite_colliders.scn.ron");

#[test]
fn a_saved_scene_and_the_stored_one_open_whole() {
    let settings = ColliderFromSprite::default()
        .with_alpha_threshold(0.25)
        .with_tolerance(1.5);
    let mask = Collider::from_mask(uvec2(5, 3), |at| at.x != 3 && at != UVec2::ONE, 0.0).unwrap();
    let mut app = empty_game();
    app.world_mut()
        .spawn((Name::new("boss"), settings, mask.clone()));
    for text in [&save(&mut app), STORED] {
        let mut app = load(text).unwrap();
        let mut bosses = app.world_mut().query::<(&ColliderFromSprite, &Collider)>();
        assert_eq!(bosses.single(app.world()).unwrap(), (&settings, &mask));
    }
}
