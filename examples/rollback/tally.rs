//! What is compared: a checksum over all hits and moves so far, and counts of what has happened.

use std::fmt;
use std::hash::{Hash, Hasher};

use bevy::prelude::*;
use bevy_ggrs::checksum_hasher;
use bevy_hitbox::prelude::*;

use crate::weapons::{Shot, Sword};

/// How often each thing must happen for a run to count.
const ENOUGH: u32 = 20;

#[derive(Resource, Clone, Default, PartialEq, Hash)]
pub struct Tally {
    checksum: u64,
    swept_cuts: u32,
    swept_shots: u32,
    ended_hits: u32,
    pub kills: u32,
    pub broken_crates: u32,
    pub lift_rides: u32,
}

impl Tally {
    fn counts(&self) -> [(u32, &'static str); 6] {
        [
            (self.swept_cuts, "hits by a turning sword"),
            (self.swept_shots, "hits by a shot"),
            (self.ended_hits, "ended hits"),
            (self.kills, "kills"),
            (self.broken_crates, "broken crates"),
            (self.lift_rides, "steps on the lift"),
        ]
    }

    /// Names a thing that has not happened often enough, if there is one.
    pub fn too_rare(&self) -> Option<&'static str> {
        let mut counts = self.counts().into_iter();
        counts.find_map(|(count, what)| (count < ENOUGH).then_some(what))
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (count, what) in self.counts() {
            write!(formatter, "{count} {what}, ")?;
        }
        write!(formatter, "checksum {:016x}", self.checksum)
    }
}

pub fn record(
    hits: Res<Hits>,
    colliders: Query<(&HitOrder, &Transform)>,
    swords: Query<(), With<Sword>>,
    shots: Query<(), With<Shot>>,
    mut tally: ResMut<Tally>,
) {
    // Entity ids differ from one replay to the next.
    let key = |entity| colliders.get(entity).ok().map(|(order, _)| order.0);
    let mut hasher = checksum_hasher();
    tally.checksum.hash(&mut hasher);

    for hit in hits.ended() {
        // `despawn_rollback` disables an entity until its frame is confirmed, whenever that is.
        let reason = match hit.reason {
            EndReason::Disabled => EndReason::Despawned,
            reason => reason,
        };
        (key(hit.entity), key(hit.other), reason).hash(&mut hasher);
        tally.ended_hits += 1;
    }
    for hit in hits.started() {
        (key(hit.entity), key(hit.other), key(hit.other_owner)).hash(&mut hasher);
        if hit.impact.is_some_and(|impact| impact.time > 0.0) {
            tally.swept_cuts += u32::from(swords.contains(hit.entity));
            tally.swept_shots += u32::from(shots.contains(hit.entity));
        }
    }
    for hit in hits.iter() {
        let impact = (hit.impact).map(|at| (at.time.to_bits(), bits(at.point), bits(at.normal)));
        (key(hit.entity), key(hit.other), impact).hash(&mut hasher);
    }
    for (_, transform) in colliders
        .iter()
        .sort_by_key::<&HitOrder, _>(|order| order.0)
    {
        bits(transform.translation.xy()).hash(&mut hasher);
    }
    tally.checksum = hasher.finish();
}

fn bits(vector: Vec2) -> [u32; 2] {
    vector.to_array().map(f32::to_bits)
}
