//! Gives each level that the loader has spawned its colliders.
//!
//! They come from the asset. The loader's entities are no guide: it spawns a layer once for each depth of
//! stacked tiles, and a game's own bundle replaces `IntGridCell`.
//!
//! The loader takes `Respawn` off a level once it has spawned it. Its `LevelEvent` would not do: that names
//! no entity, and two worlds may hold the same level.

use bevy::platform::collections::{HashMap, HashSet};
use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_ecs_ldtk::assets::LdtkProjectData;
use bevy_ecs_ldtk::prelude::*;
use bevy_hitbox::{Collider, OneWayCollider, StaticCollider};

use crate::rules::{Rule, Rules, Surface};
use crate::tile_layer;

/// Triggered on a level's entity when it has all its colliders, and again after each respawn.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct LdtkCollidersSpawned {
    /// The entity with the `LevelIid`.
    pub entity: Entity,
    /// In the order of the file, which is the same on every peer.
    pub colliders: Vec<Entity>,
}

/// Marks the tile maps that this crate has spawned.
#[derive(Component)]
pub(crate) struct LayerMap;

#[derive(SystemParam)]
pub(crate) struct Projects<'w, 's> {
    levels: Query<'w, 's, (&'static LevelIid, &'static ChildOf)>,
    worlds: Query<'w, 's, &'static LdtkProjectHandle>,
    assets: Res<'w, Assets<LdtkProject>>,
    level_files: Res<'w, Assets<LdtkExternalLevel>>,
}

impl Projects<'_, '_> {
    /// The project of an entity that is a level.
    fn of(&self, level: Entity) -> Option<(&Handle<LdtkProject>, &LdtkProject, &LevelIid)> {
        let (iid, world) = self.levels.get(level).ok()?;
        let handle = &self.worlds.get(world.parent()).ok()?.handle;
        Some((handle, self.assets.get(handle)?, iid))
    }

    fn layers<'a>(&'a self, project: &'a LdtkProject, level: &String) -> &'a [LayerInstance] {
        let level = match project.data() {
            LdtkProjectData::Standalone(data) => data.get_loaded_level_by_iid(level),
            LdtkProjectData::Parent(data) => {
                data.get_external_level_by_iid(&self.level_files, level)
            }
        };
        level
            .and_then(|it| it.raw().layer_instances.as_deref())
            .unwrap_or_default()
    }

    /// Every level has every layer, and often leaves one empty. So it takes the whole project to tell
    /// that a rule is a mistake.
    fn check(&self, project: &LdtkProject, rule: &Rule, file: &str) {
        let names = project
            .json_data()
            .defs
            .layers
            .iter()
            .map(|it| &it.identifier);
        let names: Vec<_> = names.collect();
        let levels = project.iter_raw_levels();
        let mut layers = levels.flat_map(|level| self.layers(project, &level.iid));
        let is_used = |layer: &LayerInstance| {
            let entities = layer.entity_instances.iter().map(|_| None);
            let mut values = entities.chain(tile_layer::filled_cells(layer).map(|it| it.1));
            rule.cells.are_in(&layer.identifier) && values.any(|value| rule.cells.include(value))
        };
        if !names.iter().any(|name| rule.cells.are_in(name)) {
            warn!(
                "{file} has no layer {}. Its layers are {names:?}.",
                rule.cells
            );
        } else if !layers.any(is_used) {
            warn!(
                "The layer {} of {file} gives no collider: it is empty in every level.",
                rule.cells
            );
        }
    }
}

/// Warns of mistaken rules, once for each version of a project, when a level of it is spawned.
pub(crate) fn check_rules(
    mut spawned: RemovedComponents<Respawn>,
    (projects, rules): (Projects, Res<Rules>),
    mut changes: MessageReader<AssetEvent<LdtkProject>>,
    mut checked: Local<HashSet<AssetId<LdtkProject>>>,
) {
    for event in changes.read() {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = event {
            checked.remove(id);
        }
    }
    for (handle, project, _) in spawned.read().filter_map(|level| projects.of(level)) {
        if checked.insert(handle.id()) {
            let file = handle
                .path()
                .map_or("The project".into(), ToString::to_string);
            for rule in &rules.0 {
                projects.check(project, rule, &file);
            }
        }
    }
}

/// The loader clears a level before it spawns it again only if that got `Respawn` during `Update`.
pub(crate) fn despawn_old_maps(
    mut spawned: RemovedComponents<Respawn>,
    children: Query<&Children>,
    maps: Query<Entity, With<LayerMap>>,
    mut commands: Commands,
) {
    for level in spawned.read() {
        for old in maps.iter_many(children.relationship_sources::<Children>(level)) {
            commands.entity(old).try_despawn();
        }
    }
}

/// What the loader has spawned for a level's entities.
#[derive(SystemParam)]
pub(crate) struct LevelEntities<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    entities: Query<'w, 's, (Entity, &'static EntityIid, &'static Transform)>,
}

impl LevelEntities<'_, '_> {
    /// Each with its scale.
    fn by_iid(&self, level: Entity) -> HashMap<&str, (Entity, Vec2)> {
        let children = |parent| self.children.relationship_sources::<Children>(parent);
        (self.entities.iter_many(children(level).flat_map(children)))
            .map(|(entity, iid, at)| (iid.as_str(), (entity, at.scale.xy())))
            .collect()
    }
}

pub(crate) fn add_colliders(
    mut spawned: RemovedComponents<Respawn>,
    (projects, rules, entities): (Projects, Res<Rules>, LevelEntities),
    mut commands: Commands,
) {
    for level in spawned.read() {
        let Some((_, project, iid)) = projects.of(level) else {
            continue;
        };
        let (entities, mut colliders) = (entities.by_iid(level), Vec::new());
        for layer in projects.layers(project, iid.get()) {
            colliders.extend(spawn_maps(&mut commands, level, layer, &rules));
            let Some(rule) = rules.of(&layer.identifier, None) else {
                continue;
            };
            for instance in &layer.entity_instances {
                if let Some(&(entity, scale)) = entities.get(instance.iid.as_str()) {
                    // The loader scales an entity from the size of its tile or its definition.
                    let size = ivec2(instance.width, instance.height).as_vec2() / scale;
                    give_shape(commands.entity(entity), size, rule);
                    colliders.push(entity);
                }
            }
        }
        commands.trigger(LdtkCollidersSpawned {
            entity: level,
            colliders,
        });
    }
}

fn spawn_maps(
    commands: &mut Commands,
    level: Entity,
    layer: &LayerInstance,
    rules: &Rules,
) -> Vec<Entity> {
    // The loader draws a layer up from the level's lower left corner.
    let corner = ivec3(layer.px_total_offset_x, -layer.px_total_offset_y, 0).as_vec3();
    let spawn = |(hit_layers, map)| {
        let collider = (Collider::tiles(map), hit_layers, StaticCollider, LayerMap);
        let place = (Transform::from_translation(corner), ChildOf(level));
        commands
            .spawn((Name::new(layer.identifier.clone()), collider, place))
            .id()
    };
    tile_layer::maps(layer, rules)
        .into_iter()
        .map(spawn)
        .collect()
}

/// A collider or layers from the game's own bundle stay.
fn give_shape(mut entity: EntityCommands, size: Vec2, rule: &Rule) {
    let shape = match &rule.surface {
        Surface::Shaped(shape) => shape.clone(),
        Surface::Solid | Surface::OneWay => Collider::rectangle(size.x, size.y),
    };
    entity
        .insert_if_new((shape, rule.hit_layers, StaticCollider))
        .insert_if(OneWayCollider::default(), || {
            matches!(rule.surface, Surface::OneWay)
        });
}
