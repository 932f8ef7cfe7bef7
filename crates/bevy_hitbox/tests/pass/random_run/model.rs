//! The rules, written as plainly as can be: every collider against every other.

use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::bodies::{Body, Once, Scene, Trace};
use super::outcome::{Entry, Outcome};

/// A hit before any is shed or hidden.
struct Overlap<'a> {
    bodies: [&'a Body; 2],
    entry: Entry,
}

/// A collider with `HitOnce`, and whom it has struck.
type Strike = [Entity; 2];

#[derive(Clone, Default)]
pub struct Model {
    pub passes: u32,
    pub traces: EntityHashMap<Trace>,
    /// The hits of the last pass, in order, and the space of each.
    hits: Vec<(Entry, HitSpace)>,
    /// The pass in which each was made, while it holds.
    strikes: HashMap<Strike, u32>,
}

impl Model {
    /// What a pass over the `scene` must find. Where the rules leave a choice of hits to shed, it
    /// follows what the pass has `found`.
    pub fn pass(&mut self, scene: &Scene, found: &Outcome) -> Outcome {
        self.passes += 1;
        let bodies = scene.bodies();
        let mut overlaps = search(&bodies);
        let overflowed = shed(scene, &bodies, &mut overlaps, found);
        self.forget(scene);

        let kept: HashSet<_> = overlaps.iter().map(|it| it.entry.entities).collect();
        let reasons = Vec::from_iter(self.hits.iter().map(|&(entry, space)| {
            let is_shed = !kept.contains(&entry.entities);
            (
                entry,
                end_reason(scene, &entry, space).or(is_shed.then_some(EndReason::Shed)),
            )
        }));
        let ongoing = reasons.iter().filter(|(_, reason)| reason.is_none());
        let mut ongoing = ongoing.map(|(entry, _)| entry.entities).collect();
        self.strike(scene, &mut overlaps, &mut ongoing);
        let ends = reasons
            .iter()
            .filter(|it| !ongoing.contains(&it.0.entities));
        let ended = ends.map(|(entry, reason)| entry.ended(reason.unwrap_or(EndReason::Restarted)));

        let hits = Vec::from_iter(overlaps.iter().map(|it| it.entry));
        let mut started = hits.clone();
        started.retain(|it| !ongoing.contains(&it.entities));
        started.sort_by_key(Entry::time_key);
        self.hits = Vec::from_iter(overlaps.iter().map(|it| (it.entry, it.bodies[0].space)));
        self.traces = (bodies.iter().filter_map(|it| Some((it.entity, it.trace?)))).collect();
        let absences = scene.states.values().filter_map(|state| state.err());
        Outcome {
            ended: ended.collect(),
            started,
            hits,
            colliders: bodies.len(),
            skipped: absences.filter(|&it| it == EndReason::Invalid).count(),
            overflowed,
        }
    }

    fn forget(&mut self, scene: &Scene) {
        self.strikes.retain(|[entity, target], made| {
            let every = Once::of(*entity).every.unwrap_or(u32::MAX);
            let is_over = self.passes - *made >= every || scene.restarted.contains(target);
            !is_over && scene.hitting_once.contains(entity) && !scene.restarted.contains(entity)
        });
    }

    /// Lets a hit start only if it is the first to strike its target. Those that go on come first, and
    /// with `every` such a hit starts anew whenever it strikes.
    fn strike(
        &mut self,
        scene: &Scene,
        overlaps: &mut Vec<Overlap>,
        ongoing: &mut HashSet<[Entity; 2]>,
    ) {
        let mut claims = Vec::from_iter(overlaps.iter().filter_map(|it| {
            let target = scene.once_target(it.bodies[0], it.bodies[1])?;
            Some((!ongoing.contains(&it.entry.entities), it.entry, target))
        }));
        claims.sort_by_key(|(starts, entry, _)| starts.then(|| entry.time_key()));
        let mut hidden = HashSet::new();
        for (starts, Entry { entities, .. }, target) in claims {
            let strike = [entities[0], target];
            if self.strikes.contains_key(&strike) {
                hidden.extend(starts.then_some(entities));
                continue;
            }
            self.strikes.insert(strike, self.passes);
            if Once::of(entities[0]).every.is_some() {
                ongoing.remove(&entities);
            }
        }
        overlaps.retain(|it| !hidden.contains(&it.entry.entities));
    }
}

fn search<'a>(bodies: &[&'a Body]) -> Vec<Overlap<'a>> {
    let pairs = (bodies.iter()).flat_map(|&a| bodies.iter().map(move |&b| [a, b]));
    let overlaps = pairs
        .filter(|[a, b]| a.may_hit(b))
        .filter_map(|bodies @ [a, b]| {
            let entry = Entry {
                entities: [a.entity, b.entity],
                owners: [a.owner, b.owner],
                other_layers: b.layers,
                time: a.overlap(b)?,
            };
            Some(Overlap { bodies, entry })
        });
    overlaps.collect()
}

/// Drops the overlaps that may be shed and that the pass lacks, and says whether it has shed any.
///
/// No scene here has the 128 boxes on one that would count as a pile by themselves.
fn shed(scene: &Scene, bodies: &[&Body], overlaps: &mut Vec<Overlap>, found: &Outcome) -> bool {
    let mut crowded = HashSet::new();
    for a in bodies {
        let roommates = || bodies.iter().filter(|b| b.space == a.space);
        let mut counts = HashMap::<_, usize>::new();
        for b in roommates().filter(|b| a.overlap(b).is_some()) {
            *counts.entry(b.layers).or_default() += 1;
        }
        let least = (scene.max_hits / roommates().count()).max(64);
        let piles = counts.into_iter().filter(|&(_, count)| count >= least);
        crowded.extend(piles.map(|(layers, _)| (a.entity, layers)));
    }
    let mut totals = HashMap::<_, usize>::new();
    (overlaps.iter()).for_each(|it| *totals.entry(it.bodies[0].space.0).or_default() += 1);

    let shown: HashSet<_> = found.hits.iter().map(|it| it.entities).collect();
    let (mut losers, mut keepers, mut is_in_doubt) = (HashSet::new(), HashSet::new(), false);
    overlaps.retain(
        |&Overlap {
             bodies: [a, b],
             entry,
         }| {
            let sides = [(a.entity, b.layers), (b.entity, a.layers)];
            let is_kept = totals[&a.space.0] <= scene.max_hits
                || !sides.iter().all(|side| crowded.contains(side))
                || shown.contains(&entry.entities);
            // A hit that `HitOnce` has hidden looks like one that was shed.
            let may_be_hidden = !is_kept && scene.once_target(a, b).is_some();
            is_in_doubt |= may_be_hidden;
            if is_kept || may_be_hidden {
                keepers.extend(sides);
            } else {
                losers.extend(sides);
            }
            is_kept
        },
    );
    assert_eq!(losers.difference(&keepers).next(), None, "it keeps no hit");
    !losers.is_empty() || (is_in_doubt && found.overflowed)
}

/// Why a hit of the last pass ends, unless they still overlap and may hit.
fn end_reason(scene: &Scene, hit: &Entry, space: HitSpace) -> Option<EndReason> {
    let bodies = hit.entities.map(|entity| scene.body(entity));
    let [Ok(a), Ok(b)] = bodies else {
        return bodies.into_iter().filter_map(Result::err).min();
    };
    if hit.entities.iter().any(|it| scene.restarted.contains(it)) {
        Some(EndReason::Restarted)
    } else if !a.may_hit(b) || [a.space, b.space] != [space; 2] {
        Some(EndReason::Filtered)
    } else {
        a.overlap(b).is_none().then_some(EndReason::Separated)
    }
}
