//! The same hits between other entities. Entities that are mapped to one become one.

use std::sync::Arc;

use bevy::ecs::entity::{Entity, EntityMapper};
use bevy::platform::collections::HashMap;

use super::changes::{Changes, Ends, Starts, Workspace};
use super::colliders::{ColliderSnapshot, entity_order};
use super::pair::{Directions, HitId, Pair};
use super::places::KeySort;
use super::table::Table;

impl Changes {
    /// New ids may sort otherwise, so the changes are put in order anew.
    pub fn mapped(&self, mapper: &mut impl EntityMapper) -> Self {
        let mut map = |entity| mapper.get_mapped(entity);
        let [previous, current] = [&self.previous, &self.current].map(|it| mapped(it, &mut map));
        let (mut ends, mut starts, mut space) = <(Ends, Starts, Workspace)>::default();

        let ended = (self.ends()).map(|end| ([end.entity, end.other].map(&mut map), end.reason));
        let reasons: HashMap<_, _> = ended.collect();
        ends.refill(
            &previous,
            &marks(&previous, reasons.keys().copied()),
            &mut space,
        );
        let entities = |&ranks| previous.colliders_of(ranks).map(|it| it.entity);
        ends.reasons = ends.hits.iter().map(|it| reasons[&entities(it)]).collect();

        let started = self.starts().map(|it| [it.entity, it.other].map(&mut map));
        starts.refill(&current, &marks(&current, started), &mut space);
        Self {
            previous: Arc::new(previous),
            current: Arc::new(current),
            ends: Arc::new(ends),
            starts: Arc::new(starts),
        }
    }
}

fn marks(table: &Table, hits: impl Iterator<Item = [Entity; 2]>) -> Vec<Directions> {
    let mut marks = vec![0; table.pairs.len()];
    for hit in hits.filter_map(|entities| table.find(entities)) {
        marks[hit.position()] |= hit.direction();
    }
    marks
}

fn mapped(original: &Table, map: &mut impl FnMut(Entity) -> Entity) -> Table {
    let mapped = |collider: ColliderSnapshot| ColliderSnapshot {
        entity: map(collider.entity),
        owner: map(collider.owner),
        ..collider
    };
    let colliders: Vec<_> = original.colliders.iter().map(mapped).collect();
    let mut keyed: Vec<_> = colliders.iter().zip(original.places.keys()).collect();
    keyed.sort_by_key(|(collider, _)| entity_order(collider.entity));
    keyed.dedup_by_key(|(collider, _)| collider.entity);
    let mut table = Table::default();
    table.colliders.refill(keyed.iter().map(|it| *it.0), false);
    (table.places).refill(keyed.iter().map(|it| it.1), &mut KeySort::default());

    let ranks = colliders
        .iter()
        .filter_map(|it| table.colliders.rank_of(it.entity));
    let ranks: Vec<_> = ranks.collect();
    let pairs = original.pairs.iter().enumerate().filter_map(|(at, pair)| {
        let [a, b] = pair.ranks_in(&ranks);
        let impact = original.impact(HitId::new(at, b < a));
        (a != b).then_some((Pair::ordered([a, b], pair.directions()), impact))
    });
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_by_key(|(pair, _)| pair.key());
    for same in pairs.chunk_by(|a, b| a.0.key() == b.0.key()) {
        let (pair, impact) = same[0];
        let directions = same.iter().fold(0, |all, it| all | it.0.directions());
        table.pairs.push(Pair::new(pair.ranks(), directions));
        (table.impact_numbers).push(impact.map_or(u32::MAX, |_| table.impacts.len() as u32));
        table.impacts.extend(impact);
    }
    table.finish();
    table
}
