//! Copies who each collider is: its entity, layers, owner, space and key.

use hitbox_broadphase::{BoxId, Layers};

use super::columns::Columns;
use super::context::Context;
use super::rows::{Rows, are_equal};
use crate::components::HitLayers;
use crate::hierarchy::KnownSpaces;

/// Returns whether any of those is new to its slot.
pub(super) fn copy_identities(
    context: &Context,
    rows: &Rows,
    columns: &mut Columns,
    known_spaces: &mut KnownSpaces,
) -> bool {
    let entities = rows.entities();
    // Most colliders keep their slots, and the directory is then right as it is.
    let mut has_changed = !are_equal(columns.entities, entities);
    if has_changed {
        let slots = (columns.first_slot..).zip(columns.entities.iter_mut().zip(entities));
        for (slot, (known, &entity)) in slots.filter(|(_, (known, entity))| *known != *entity) {
            *known = entity;
            let id = BoxId::new(context.partition, slot);
            context.directory.set(entity, id.to_bits());
        }
    }
    has_changed |= match rows.layers {
        Some(all) => update_layers(columns.layers, all.iter().copied()),
        None => update_layers(columns.layers, core::iter::repeat(HitLayers::default())),
    };
    has_changed |= update(columns.owners.values, |row| rows.owner(row));
    has_changed |= update(columns.spaces, |row| {
        rows.space(row, context.spaces, known_spaces).for_index()
    });
    has_changed | update(columns.keys.values, |row| Some(rows.keys?[row]))
}

/// Returns whether the `column` has changed.
#[inline(always)]
fn update<T: Copy + PartialEq>(column: &mut [T], mut value: impl FnMut(usize) -> T) -> bool {
    (column.iter_mut().enumerate()).fold(false, |has_changed, (row, known)| {
        has_changed | (core::mem::replace(known, value(row)) != *known)
    })
}

/// Every collider has layers, so they are compared in vectors, and only written if they differ.
#[inline(always)]
fn update_layers(column: &mut [Layers], all: impl Iterator<Item = HitLayers> + Clone) -> bool {
    let differences = (column.iter().zip(all.clone()))
        .map(|(a, b)| (a.member_of ^ b.member_of) | (a.detects ^ b.detects));
    let has_changed = differences.fold(0, |all, bits| all | bits) != 0;
    if has_changed {
        (column.iter_mut().zip(all)).for_each(|(known, layers)| *known = layers.for_index());
    }
    has_changed
}
