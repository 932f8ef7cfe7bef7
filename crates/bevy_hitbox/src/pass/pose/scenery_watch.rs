//! Tells which static colliders may have changed since the last pass.
//!
//! Change detection alone misses despawns, `Disabled`, removed components and moved parents. The
//! first three move an entity out of its row, so the rows are compared, and the parents' poses and spaces too.

use bevy::ecs::{entity::Entities, prelude::*, system::SystemParam};
use bevy::transform::components::Transform;
use hitbox_broadphase::Buffer;

use super::rows::are_equal;
use crate::compat::change_ticks::for_each_changed;
use crate::components::{HitLayers, HitOrder, HitOwner, HitSpace, StaticCollider};
use crate::hierarchy::{Hierarchy, KnownSpaces, ParentPoses, Spaces};
use crate::shape::collider::Collider;

/// So many rows are compared at once, in vectors.
const ROWS_PER_CHUNK: usize = 128;

type Watched = (
    Entity,
    Ref<'static, Collider>,
    Option<Ref<'static, Transform>>,
    Option<Ref<'static, HitLayers>>,
    Option<Ref<'static, HitOwner>>,
    Option<Ref<'static, ChildOf>>,
    Option<Ref<'static, HitOrder>>,
    Option<Ref<'static, HitSpace>>,
);

#[derive(SystemParam)]
pub(super) struct SceneryWatch<'w, 's> {
    scenery: Query<'w, 's, Watched, With<StaticCollider>>,
    entities: &'w Entities,
    record: ResMut<'w, Record>,
}

#[derive(Resource, Default)]
pub(super) struct Record {
    /// By table, or by archetype if Bevy gives no tables.
    storages: Vec<Storage>,
    parents: ParentPoses,
    last_parents: ParentPoses,
    spaces: KnownSpaces,
    last_spaces: KnownSpaces,
    suspects: Vec<Entity>,
}

#[derive(Default)]
struct Storage {
    entities: Vec<Entity>,
    /// How many rows this pass has seen.
    len: usize,
}

impl SceneryWatch<'_, '_> {
    /// The entities that [`look`](Self::look) found to have come, gone or perhaps changed, each once.
    pub fn suspects(&self) -> &[Entity] {
        &self.record.suspects
    }

    pub fn look(&mut self, hierarchy: &Hierarchy, spaces: &Spaces) {
        let record = &mut *self.record;
        core::mem::swap(&mut record.parents, &mut record.last_parents);
        record.parents.clear();
        core::mem::swap(&mut record.spaces, &mut record.last_spaces);
        record.spaces.clear(spaces);
        record.suspects.reuse();
        let location = |entity| self.entities.get_spawned(entity).expect("a query found it");

        if let Ok(tables) = self.scenery.contiguous_iter() {
            for (entities, colliders, transforms, layers, owners, parents, keys, own_spaces) in
                tables
            {
                record.compare_rows(location(entities[0]).table_id.as_usize(), entities);
                let mut suspect = |row: usize| record.suspects.push(entities[row]);
                for_each_changed(Some(&colliders), &mut suspect);
                for_each_changed(transforms.as_ref(), &mut suspect);
                for_each_changed(layers.as_ref(), &mut suspect);
                for_each_changed(owners.as_ref(), &mut suspect);
                for_each_changed(keys.as_ref(), &mut suspect);
                for_each_changed(own_spaces.as_ref(), &mut suspect);
                for_each_changed(parents.as_ref(), &mut suspect);
                record.compare_parents(
                    (hierarchy, spaces),
                    entities,
                    parents.as_deref().unwrap_or_default(),
                );
            }
        } else {
            for (entity, collider, transform, layers, owner, parent, key, space) in &self.scenery {
                record.compare_rows(location(entity).archetype_id.index(), &[entity]);
                record.compare_parents(
                    (hierarchy, spaces),
                    &[entity],
                    parent.as_deref().cloned().as_slice(),
                );
                let has_changed = collider.is_changed()
                    || transform.is_some_and(|it| it.is_changed())
                    || layers.is_some_and(|it| it.is_changed())
                    || owner.is_some_and(|it| it.is_changed())
                    || key.is_some_and(|it| it.is_changed())
                    || space.is_some_and(|it| it.is_changed())
                    || parent.is_some_and(|it| it.is_changed());
                record.suspects.extend(has_changed.then_some(entity));
            }
        }

        for storage in &mut record.storages {
            record.suspects.extend(&storage.entities[storage.len..]);
            storage.entities.fit(core::mem::take(&mut storage.len));
        }
        record.suspects.sort_unstable();
        record.suspects.dedup();
    }
}

impl Record {
    /// Notes the next rows of a storage. Where one differs, both its entities are suspects.
    fn compare_rows(&mut self, storage: usize, entities: &[Entity]) {
        if self.storages.len() <= storage {
            self.storages.resize_with(storage + 1, Storage::default);
        }
        let storage = &mut self.storages[storage];
        let known = &mut storage.entities[storage.len..];
        let (in_known_rows, in_new_rows) = entities.split_at(known.len().min(entities.len()));
        let chunks = known[..in_known_rows.len()].chunks_mut(ROWS_PER_CHUNK);
        for (before, now) in chunks.zip(in_known_rows.chunks(ROWS_PER_CHUNK)) {
            if !are_equal(before, now) {
                let differing = before.iter().zip(now).filter(|(a, b)| a != b);
                self.suspects.extend(differing.flat_map(|(a, b)| [a, b]));
                before.copy_from_slice(now);
            }
        }
        self.suspects.extend(in_new_rows);
        storage.entities.extend(in_new_rows);
        storage.len += entities.len();
    }

    fn compare_parents(
        &mut self,
        (hierarchy, spaces): (&Hierarchy, &Spaces),
        mut entities: &[Entity],
        parents: &[ChildOf],
    ) {
        for siblings in parents.chunk_by(|a, b| a == b) {
            let own;
            (own, entities) = entities.split_at(siblings.len());
            let parent = siblings[0].parent();
            let is_in_place = self.parents.is_as_in(&self.last_parents, hierarchy, parent);
            if self.spaces.of(spaces, parent) != self.last_spaces.as_looked_up(parent)
                || !is_in_place
            {
                self.suspects.extend(own);
            }
        }
    }
}
