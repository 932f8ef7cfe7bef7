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
    /// The pass in which each was made.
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
        let expired = self.forget(scene);

        let kept: HashSet<_> = overlaps.iter().map(|it| it.entry.entities).collect();
        let (mut ended, mut ongoing) = (Vec::new(), HashSet::new());
        for (entry, space) in &self.hits {
            let reason = end_reason(scene, entry, *space, &expired);
            match reason.or((!kept.contains(&entry.entities)).then_some(EndReason::Shed)) {
                Some(reason) => ended.push(entry.ended(reason)),
                None => _ = ongoing.insert(entry.entities),
            }
        }
        self.hide(scene, &mut overlaps, &ongoing);

        let hits = Vec::from_iter(overlaps.iter().map(|it| it.entry));
        let mut started = hits.clone();
        started.retain(|it| !ongoing.contains(&it.entities));
        started.sort_by_key(Entry::time_key);
        self.hits = Vec::from_iter(overlaps.iter().map(|it| (it.entry, it.bodies[0].space)));
        self.traces = (bodies.iter().filter_map(|it| Some((it.entity, it.trace?)))).collect();
        let reasons = scene.states.values().filter_map(|state| state.err());
        Outcome {
            ended,
            started,
            hits,
            colliders: bodies.len(),
            skipped: reasons.filter(|&it| it == EndReason::Invalid).count(),
            overflowed,
        }
    }

    /// Drops the strikes that no longer hold, and gives those whose time is up.
    fn forget(&mut self, scene: &Scene) -> HashSet<Strike> {
        let mut expired = HashSet::new();
        self.strikes.retain(|&strike, &mut pass| {
            let every = Once::of(strike[0]).every;
            let is_due = every.is_some_and(|every| self.passes - pass >= every);
            let holds = scene.hitting_once.contains(&strike[0])
                && !strike.iter().any(|it| scene.restarted.contains(it));
            expired.extend((holds && is_due).then_some(strike));
            holds && !is_due
        });
        expired
    }

    /// Lets a hit start only if it is the first to strike its target. Those that go on come first.
    fn hide(&mut self, scene: &Scene, overlaps: &mut Vec<Overlap>, ongoing: &HashSet<[Entity; 2]>) {
        let mut claims = Vec::from_iter(overlaps.iter().filter_map(|it| {
            let target = scene.once_target(it.bodies[0], it.bodies[1])?;
            Some((!ongoing.contains(&it.entry.entities), it.entry, target))
        }));
        claims.sort_by_key(|(starts, entry, _)| (*starts, entry.time_key()));
        let mut hidden = HashSet::new();
        for (starts, Entry { entities, .. }, target) in claims {
            let is_first = self
                .strikes
                .try_insert([entities[0], target], self.passes)
                .is_ok();
            hidden.extend((starts && !is_first).then_some(entities));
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

/// Why a hit of the last pass ends, unless it goes on or is shed.
fn end_reason(
    scene: &Scene,
    hit: &Entry,
    space: HitSpace,
    expired: &HashSet<Strike>,
) -> Option<EndReason> {
    let bodies = hit.entities.map(|entity| scene.body(entity));
    let [Ok(a), Ok(b)] = bodies else {
        return bodies.into_iter().filter_map(Result::err).min();
    };
    if hit.entities.iter().any(|it| scene.restarted.contains(it)) {
        Some(EndReason::Restarted)
    } else if !a.may_hit(b) || [a.space, b.space] != [space; 2] {
        Some(EndReason::Filtered)
    } else if a.overlap(b).is_none() {
        Some(EndReason::Separated)
    } else {
        let is_due = expired.contains(&[a.entity, scene.once_target(a, b)?]);
        is_due.then_some(EndReason::Restarted)
    }
}
