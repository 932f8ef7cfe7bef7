//! Tells whether the static colliders must be posed again.
//!
//! Change detection alone misses despawns, `Disabled`, removed components and moved parents. So
//! the entities, their kinds of components and their parents' spaces are compared as well.

use bevy::ecs::change_detection::ContiguousRef;
use bevy::ecs::{prelude::*, system::SystemParam};
use bevy::transform::components::Transform;
use hitbox_broadphase::Buffer;

use super::hierarchy::{Hierarchy, Space};
use crate::{Collider, HitLayers, HitOwner, StaticCollider, Swept};

type Watched = (
    Entity,
    Ref<'static, Collider>,
    Option<Ref<'static, Transform>>,
    Option<Ref<'static, HitLayers>>,
    Option<Ref<'static, HitOwner>>,
    Option<&'static ChildOf>,
    Has<Swept>,
);

#[derive(SystemParam)]
pub(super) struct SceneryWatch<'w, 's> {
    scenery: Query<'w, 's, Watched, With<StaticCollider>>,
    entities: Local<'s, Record<Entity>>,
    outline: Local<'s, Record<Stroke>>,
}

/// A fact about a run of the recorded entities.
#[derive(Clone, Copy, PartialEq)]
enum Stroke {
    Table {
        rows: usize,
        optional_columns: [bool; 5],
    },
    Siblings {
        rows: usize,
        space: Option<Space>,
    },
}

impl SceneryWatch<'_, '_> {
    /// Whether any static collider may differ from what it was at the last call.
    pub fn has_changed(&mut self, hierarchy: &Hierarchy) -> bool {
        let Ok(tables) = self.scenery.contiguous_iter() else {
            return true;
        };
        let mut has_changed = false;
        for (entities, colliders, transforms, layers, owners, parents, is_swept) in tables {
            let optional_columns = [
                transforms.is_some(),
                layers.is_some(),
                owners.is_some(),
                parents.is_some(),
                is_swept,
            ];
            self.entities.write(entities);
            self.outline.write(&[Stroke::Table {
                rows: entities.len(),
                optional_columns,
            }]);
            for siblings in parents.unwrap_or_default().chunk_by(|a, b| a == b) {
                let space = hierarchy.space_of(siblings[0].parent());
                self.outline.write(&[Stroke::Siblings {
                    rows: siblings.len(),
                    space,
                }]);
            }
            has_changed |= is_swept
                || any_changed(colliders)
                || transforms.is_some_and(any_changed)
                || layers.is_some_and(any_changed)
                || owners.is_some_and(any_changed);
        }
        has_changed | self.entities.finish() | self.outline.finish()
    }
}

fn any_changed<T>(column: ContiguousRef<T>) -> bool {
    // The same test as `Tick::is_newer_than`, in a form that is compiled to vector code.
    let now = column.this_run_tick().get();
    let ages = column
        .changed_ticks_slice()
        .iter()
        .map(|tick| now.wrapping_sub(tick.get()));
    let since_last_run = now.wrapping_sub(column.last_run_tick().get());
    ages.fold(false, |any, age| any | (age < since_last_run))
}

/// A list that is written anew each pass, and notices whether it comes out the same.
struct Record<T> {
    items: Vec<T>,
    written: usize,
    differs: bool,
}

impl<T> Default for Record<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            written: 0,
            differs: false,
        }
    }
}

impl<T: Copy + PartialEq> Record<T> {
    fn write(&mut self, items: &[T]) {
        let end = self.written + items.len();
        let is_same = |old: &[T]| {
            old.iter()
                .zip(items)
                .fold(true, |all, (a, b)| all & (a == b))
        };
        if !self.items.get(self.written..end).is_some_and(is_same) {
            self.items.truncate(self.written);
            self.items.extend_from_slice(items);
            self.differs = true;
        }
        self.written = end;
    }

    /// Ends this pass's list, and says whether it differs from the last.
    fn finish(&mut self) -> bool {
        let differs = self.differs || self.written != self.items.len();
        self.items.fit(self.written);
        (self.written, self.differs) = (0, false);
        differs
    }
}
