//! Walks a map's layers beside their entities, and gives the chosen ones their colliders.

use bevy::math::Affine2;
use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_ecs_tiled::prelude::tiled::{Layer, LayerType, Object, ObjectShape};
use bevy_ecs_tiled::prelude::{
    MapCreated, TiledEvent, TiledLayerId, TiledMap, TiledMapAsset, TiledObjectId, TilemapAnchor,
    tile_size,
};
use bevy_hitbox::{Collider, ShapeError};

use crate::grid::Grid;
use crate::rules::{Rule, Rules};
use crate::shapes::{Parts, drawing_offset, image_to_picture};
use crate::tile_layer;
use crate::tileset_grids::GridsByMap;

/// Triggered on a map's entity when it has all its colliders, and again after each reload.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct TiledCollidersSpawned {
    /// The entity with the `TiledMap`.
    pub entity: Entity,
    /// In the order of the file, which is the same on every peer. Each is a child of its layer's entity.
    pub colliders: Vec<Entity>,
}

#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    layers: Query<'w, 's, &'static TiledLayerId>,
    objects: Query<'w, 's, &'static TiledObjectId>,
}

/// This is the loader's first event, so a game's observers of layers and objects find the colliders.
pub(crate) fn add_colliders(
    created: On<TiledEvent<MapCreated>>,
    (assets, maps): (
        Res<Assets<TiledMapAsset>>,
        Query<(&TiledMap, &TilemapAnchor)>,
    ),
    (rules, grids, hierarchy): (Res<Rules>, Res<GridsByMap>, Hierarchy),
    mut commands: Commands,
) {
    let map = created.origin;
    // The event goes on to the map's ancestors.
    if created.entity != map {
        return;
    }
    let Ok((TiledMap(handle), &anchor)) = maps.get(map) else {
        return;
    };
    let (Some(asset), no_grids) = (assets.get(handle), default()) else {
        return;
    };
    let tileset_grids = grids.get(&handle.id()).unwrap_or(&no_grids);
    let mut walk = Walk {
        grid: Grid {
            asset,
            anchor,
            tileset_grids,
        },
        rules: &rules,
        hierarchy: &hierarchy,
        commands: commands.reborrow(),
        names: Vec::new(),
        colliders: Vec::new(),
    };
    walk.layers(asset.map.layers(), map, None);

    let Walk {
        names, colliders, ..
    } = walk;
    for rule in rules
        .0
        .iter()
        .filter(|rule| !names.iter().any(|name| rule.names(name)))
    {
        let file = asset.map.source.display();
        warn!(
            "{file} has no layer {:?}. Its layers are {names:?}.",
            rule.layer
        );
    }
    commands.trigger(TiledCollidersSpawned {
        entity: map,
        colliders,
    });
}

struct Walk<'a> {
    grid: Grid<'a>,
    rules: &'a Rules,
    hierarchy: &'a Hierarchy<'a, 'a>,
    commands: Commands<'a, 'a>,
    names: Vec<String>,
    colliders: Vec<Entity>,
}

impl<'a> Walk<'a> {
    fn layers(
        &mut self,
        layers: impl ExactSizeIterator<Item = Layer<'a>>,
        parent: Entity,
        group_rule: Option<&'a Rule>,
    ) {
        let Hierarchy {
            children,
            layers: ids,
            ..
        } = self.hierarchy;
        let mut entities =
            children_with_ids(children, parent, |child| Some(ids.get(child).ok()?.0));
        // On a reload, the loader leaves behind layers that have no id, and so our colliders on them.
        for (stale, _) in entities.drain(..entities.len().saturating_sub(layers.len())) {
            self.commands.entity(stale).try_despawn();
        }
        for (layer, entity) in with_entities(layers, |layer| layer.id(), entities) {
            self.names.push(layer.name.clone());
            let (own_rule, before) = (self.rules.of(&layer.name), self.colliders.len());
            match (layer.layer_type(), own_rule.or(group_rule)) {
                (LayerType::Group(group), rule) => self.layers(group.layers(), entity, rule),
                (LayerType::Tiles(tiles), Some(rule)) => {
                    for (place, collider) in tile_layer::colliders(self.grid, &tiles) {
                        let transform = Transform::from_translation(place.extend(0.0));
                        let child = (Name::new(layer.name.clone()), transform, ChildOf(entity));
                        let child = self.commands.spawn(child).id();
                        self.give(child, collider, rule);
                    }
                }
                (LayerType::Objects(objects), Some(rule)) => {
                    self.objects(objects.objects(), entity, rule)
                }
                _ => {}
            }
            if own_rule.is_some() && self.colliders.len() == before {
                let file = self.grid.asset.map.source.display();
                warn!(
                    "The layer {:?} of {file} gives no collider: it has no tiles and no shapes.",
                    layer.name
                );
            }
        }
    }

    fn objects(&mut self, objects: impl Iterator<Item = Object<'a>>, layer: Entity, rule: &Rule) {
        let Hierarchy {
            children,
            objects: ids,
            ..
        } = self.hierarchy;
        let entities = children_with_ids(children, layer, |child| Some(ids.get(child).ok()?.0));
        for (object, entity) in with_entities(objects, |object| object.id(), entities) {
            match object_collider(self.grid, &object) {
                Ok(Some(collider)) => self.give(entity, collider, rule),
                Ok(None) => {}
                Err(error) => {
                    let (id, file) = (object.id(), self.grid.asset.map.source.display());
                    warn!(
                        "Object {id} {:?} of {file} gets no collider: {error}",
                        object.name
                    );
                }
            }
        }
    }

    fn give(&mut self, entity: Entity, collider: Collider, rule: &Rule) {
        rule.apply(self.commands.entity(entity).insert(collider));
        self.colliders.push(entity);
    }
}

fn children_with_ids(
    children: &Query<&Children>,
    parent: Entity,
    id: impl Fn(Entity) -> Option<u32>,
) -> Vec<(Entity, u32)> {
    let children = children.relationship_sources::<Children>(parent);
    children
        .filter_map(|child| Some((child, id(child)?)))
        .collect()
}

/// Pairs the two by their order, since old files have no ids. The ids only tell if the game has
/// despawned an entity already.
fn with_entities<T>(
    items: impl Iterator<Item = T>,
    id: fn(&T) -> u32,
    entities: Vec<(Entity, u32)>,
) -> impl Iterator<Item = (T, Entity)> {
    let mut entities = entities.into_iter().peekable();
    items.filter_map(move |item| {
        let (entity, _) = entities.next_if(|&(_, own)| own == id(&item))?;
        Some((item, entity))
    })
}

/// In the space of the object's entity.
fn object_collider(grid: Grid, object: &Object) -> Result<Option<Collider>, ShapeError> {
    let mut parts = Parts::default();
    let tile = object
        .get_tile()
        .and_then(|it| Some((it.id(), it.get_tile()?, [it.flip_h, it.flip_v, false])));
    let (Some((id, tile, flips)), &ObjectShape::Rect { width, height }) = (tile, &object.shape)
    else {
        parts.add(&object.shape, grid.projection())?;
        return Ok(parts.into_collider());
    };
    // The loader draws a tile with its lower left corner at the entity.
    let (size, drawn_size) = (Vec2::from(tile_size(&tile)), vec2(width, height));
    let offset = drawing_offset(&tile);
    let to_entity = Affine2::from_translation(drawn_size / 2.0 + offset * drawn_size / size);
    parts.add_tile(
        (id, &tile),
        to_entity * image_to_picture(size, drawn_size, flips),
        grid,
    );
    if parts.len() == 0 {
        parts.add_box(to_entity * Affine2::from_scale(drawn_size / 2.0));
    }
    Ok(parts.into_collider())
}
