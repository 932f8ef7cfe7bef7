//! Stores values as a scene does, with any features.

use bevy::reflect::serde::{TypedReflectDeserializer, TypedReflectSerializer};

use bevy::prelude::*;

use crate::support::Game;

/// A value after a way through text, as in a scene.
pub fn reloaded<T: FromReflect + TypePath>(game: &Game, value: &T) -> T {
    let registry = game.resource::<AppTypeRegistry>().read();
    let text = ron::to_string(&TypedReflectSerializer::new(value, &registry)).unwrap();
    loaded(game, &text)
}

pub fn loaded<T: FromReflect + TypePath>(game: &Game, text: &str) -> T {
    let registry = game.resource::<AppTypeRegistry>().read();
    assert!(
        T::type_path().starts_with("bevy_hitbox::") && T::type_path().matches("::").count() == 1
    );
    let registration = registry.get_with_type_path(T::type_path()).unwrap();
    let reader = TypedReflectDeserializer::new(registration, &registry);
    let value = ron::Options::default().from_str_seed(text, reader).unwrap();
    T::from_reflect(&*value).unwrap()
}
