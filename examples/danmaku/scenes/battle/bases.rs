//! The bases, which change hands under siege. The faction that holds them all wins.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{Faction, IN_SCENE, War, layer};
use crate::art::{self, Art};
use crate::scenes::effects::flash;
use crate::scenes::{Field, Scene};

/// Red's bases, as shares of the way from the field's center to its corner. Blue's mirror them.
const SITES: [Vec2; 3] = [
    Vec2::new(0.5, 0.55),
    Vec2::new(0.5, -0.55),
    Vec2::new(0.82, 0.0),
];

/// A base falls after this many ticks of one attacker, or half as many of two.
const STRENGTH: usize = 900;

#[derive(Component, Default)]
pub struct Base {
    damage: usize,
}

pub fn spawn(mut commands: Commands, field: Res<Field>, old_bases: Query<Entity, With<Base>>) {
    old_bases
        .iter()
        .for_each(|base| commands.entity(base).despawn());
    commands.insert_resource(War {
        bases: [SITES.len() as u32; 2],
        ..default()
    });
    let size = Vec2::splat(0.07 * field.height());
    for faction in Faction::BOTH {
        for site in SITES {
            let position = site * field.max * Vec2::new(faction.side(), 1.0);
            commands.spawn((
                Base::default(),
                Name::new("base"),
                faction,
                StaticCollider,
                Collider::from(Rectangle::from_size(size)),
                faction.layers(layer::BASE),
                Art::Base.tinted(size, faction.color()),
                Transform::from_translation(position.extend(3.0)),
                IN_SCENE,
            ));
        }
    }
}

pub fn besiege(
    mut commands: Commands,
    hits: Res<Hits>,
    field: Res<Field>,
    mut war: ResMut<War>,
    mut bases: Query<(
        Entity,
        &Transform,
        &mut Base,
        &mut Faction,
        &mut HitLayers,
        &mut Sprite,
    )>,
) {
    for (entity, transform, mut base, mut faction, mut layers, mut sprite) in &mut bases {
        base.damage += hits.of(entity).count();
        if base.damage >= STRENGTH {
            war.bases[*faction as usize] -= 1;
            *faction = faction.enemy();
            war.bases[*faction as usize] += 1;
            *layers = faction.layers(layer::BASE);
            base.damage = 0;
            let (position, size) = (transform.translation.xy(), 0.15 * field.height());
            commands.spawn(flash(
                Scene::Battle,
                Art::Ring,
                position,
                size,
                faction.color(),
            ));
        }
        let ruin = base.damage as f32 / STRENGTH as f32;
        sprite.color = art::tint(faction.color().mix(&art::GRAY, ruin));
    }
}
