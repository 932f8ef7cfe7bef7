//! What the game has said of each layer.

use bevy::prelude::*;
use bevy_hitbox::{HitLayers, OneWayCollider, StaticCollider};

#[derive(Resource, Clone, Debug, Default)]
pub(crate) struct Rules(pub Vec<Rule>);

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub layer: String,
    pub hit_layers: HitLayers,
    pub is_one_way: bool,
}

impl Rules {
    /// The last one that names a layer.
    pub fn of(&self, layer: &str) -> Option<&Rule> {
        self.0.iter().rfind(|rule| rule.names(layer))
    }
}

impl Rule {
    pub fn names(&self, layer: &str) -> bool {
        self.layer.trim().to_lowercase() == layer.trim().to_lowercase()
    }

    /// `HitLayers` that an object got from its custom properties stay.
    pub fn apply(&self, collider: &mut EntityCommands) {
        collider
            .insert_if_new((self.hit_layers, StaticCollider))
            .insert_if(OneWayCollider::default(), || self.is_one_way);
    }
}
