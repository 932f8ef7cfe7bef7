//! The colors and frames of single members, with no renderer.

use bevy::asset::{EphemeralHandleBehavior, HandleDeserializeProcessor, HandleSerializeProcessor};
use bevy::prelude::*;
use bevy::reflect::serde::{ReflectDeserializer, ReflectSerializer};
use bevy_hitbox::prelude::*;
use bevy_hitbox_sprite::{SwarmSprite, SwarmSpritePlugin};
use serde::de::DeserializeSeed;

/// Three members, each black and with a frame of its own.
fn marked() -> (HitSwarm, SwarmSprite, [MemberId; 3]) {
    let (mut swarm, mut sprite) = (HitSwarm::default(), SwarmSprite::default());
    let members = [1, 2, 3].map(|frame| {
        swarm.push(Vec2::ZERO, Rot2::IDENTITY);
        let member = swarm.ids()[swarm.len() - 1];
        sprite.set_color(member, Color::BLACK);
        sprite.set_frame(member, frame);
        member
    });
    (swarm, sprite, members)
}

#[test]
fn removed_members_are_forgotten_with_no_renderer() {
    let mut app = App::new();
    app.add_plugins(SwarmSpritePlugin).finish();
    let (swarm, sprite, members) = marked();
    let entity = app.world_mut().spawn((swarm, sprite)).id();
    app.update();

    let mut swarm = app.world_mut().get_mut::<HitSwarm>(entity).unwrap();
    swarm.remove(members[0]);
    app.update();
    let sprite = app.world().get::<SwarmSprite>(entity).unwrap();
    assert_eq!(members.map(|member| sprite.frame(member)), [0, 2, 3]);
    let colors = members.map(|member| sprite.color(member));
    assert_eq!(colors, [Color::WHITE, Color::BLACK, Color::BLACK]);
}

#[test]
fn reflection_restores_the_looks_of_members() {
    let (_, mut sprite, members) = marked();
    sprite.reset_frame(members[0]);
    let saved = sprite.to_dynamic();
    sprite.set_frame(members[0], 7);
    sprite.set_frame(members[1], 7);
    sprite.reset_frame(members[2]);

    sprite.apply(&*saved);
    assert_eq!(members.map(|member| sprite.frame(member)), [0, 2, 3]);
}

#[test]
fn the_looks_of_members_are_saved_as_a_scene_saves_them() {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        AssetPlugin::default(),
        ImagePlugin::default(),
    ))
    .add_plugins(SwarmSpritePlugin);
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let (_, sprite, members) = marked();

    let handles = HandleSerializeProcessor {
        ephemeral_handle_behavior: EphemeralHandleBehavior::Error,
    };
    let text = ron::to_string(&ReflectSerializer::with_processor(
        &sprite, &registry, &handles,
    ));
    let text = text.unwrap();
    let mut handles = HandleDeserializeProcessor {
        load_from_path: &mut app.world().resource::<AssetServer>(),
    };
    let read = ReflectDeserializer::with_processor(&registry, &mut handles)
        .deserialize(&mut ron::Deserializer::from_str(&text).unwrap());

    let sprite = SwarmSprite::from_reflect(&*read.unwrap()).unwrap();
    let looks = members.map(|member| (sprite.color(member), sprite.frame(member)));
    assert_eq!(looks, [1, 2, 3].map(|frame| (Color::BLACK, frame)));
}
