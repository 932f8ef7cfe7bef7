//! The same hits between other entities. Entities that are mapped to one become one.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::entity::{Entity, EntityMapper};
use bevy::platform::collections::HashMap;

use super::changes::Changes;
use super::colliders::{ColliderSnapshot, entity_order};
use super::impacts::ImpactId;
use super::order::HitSort;
use super::overwrite;
use super::pair::{HitRef, Pair};
use super::places::KeySort;
use super::table::Table;

impl Changes {
    /// New ids may sort otherwise, so the changes are put in order anew.
    pub fn mapped(&self, mapper: &mut impl EntityMapper) -> Self {
        let mut map = |entity| mapper.get_mapped(entity);
        let [previous, current] = [&self.previous, &self.current].map(|it| mapped(it, &mut map));
        let ended = (self.ends()).map(|end| ([end.entity, end.other].map(&mut map), end.reason));
        let reasons: HashMap<_, _> = ended.collect();
        let ends = list(&previous, reasons.keys().copied());
        let reason = |&hit| reasons[&previous.colliders_of(hit).map(|it| it.entity)];
        let started = self.starts().map(|it| [it.entity, it.other].map(&mut map));
        let mut starts = list(&current, started);
        HitSort::default().by_time(&current.impacts, &mut starts);
        Self {
            reasons: Arc::new(ends.iter().map(reason).collect()),
            ends: Arc::new(ends),
            starts: Arc::new(starts),
            previous: Arc::new(previous),
            current: Arc::new(current),
        }
    }
}

fn list(table: &Table, hits: impl Iterator<Item = [Entity; 2]>) -> Vec<HitRef> {
    let (mut marks, mut sorted) = (vec![0; table.pairs.len()], Vec::new());
    for hit in hits.filter_map(|entities| table.find(entities)) {
        marks[hit.position()] |= hit.direction();
    }
    table.list(&marks, &mut HitSort::default(), &mut sorted);
    sorted
}

fn mapped(original: &Table, map: &mut impl FnMut(Entity) -> Entity) -> Table {
    let mapped = |collider: ColliderSnapshot| ColliderSnapshot {
        entity: map(collider.entity),
        owner: map(collider.owner),
        ..collider
    };
    let colliders: Vec<_> = original.colliders.iter().map(mapped).collect();
    let mut keyed: Vec<_> = colliders
        .iter()
        .zip(original.colliders.places.keys())
        .collect();
    keyed.sort_by_key(|(collider, _)| entity_order(collider.entity));
    keyed.dedup_by_key(|(collider, _)| collider.entity);
    let mut table = Table::default();
    let roster = overwrite(&mut table.colliders);
    roster.refill(keyed.iter().map(|it| *it.0), false);
    (roster.places).refill(keyed.iter().map(|it| it.1), &mut KeySort::default());

    let rank = |collider: &ColliderSnapshot| table.colliders.rank_of(collider.entity);
    let ranks: Vec<_> = colliders.iter().filter_map(rank).collect();
    let (mut pairs, mut len) = (BTreeMap::new(), 0);
    for (at, old) in original.pairs.iter().enumerate() {
        let [a, b] = old.ranks_in(&ranks);
        let impact = original.impacts.of(HitRef::new(old.ranks(), at));
        let impact = impact.map(|it| it.flipped_if(b < a));
        let pair = Pair::ordered([a, b], old.directions());
        pairs.entry(pair.ranks()).or_insert((0, impact)).0 |= pair.directions();
    }
    for (ranks, (directions, impact)) in pairs.into_iter().filter(|([a, b], _)| a != b) {
        let id = ImpactId::new(table.impacts.list.len(), false);
        table.pairs.push(Pair::new(ranks, directions));
        table
            .impacts
            .ids
            .push(impact.map_or(ImpactId::NONE, |_| id));
        table.impacts.list.extend(impact);
        len += directions.count_ones() as usize;
    }
    table.finish(len);
    table
}
