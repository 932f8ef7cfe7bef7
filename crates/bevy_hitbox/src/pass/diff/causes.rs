//! What ends hits, and cannot be read from the colliders as they now are.

use bevy::ecs::entity::Entity;
use hitbox_broadphase::Buffer;

use crate::events::EndReason;
use crate::history::table::Table;

#[derive(Default)]
pub(crate) struct Causes {
    pub restarted: Vec<Entity>,
    /// Why the first would cease to hit the second while they overlap. It is sorted.
    reasons: Vec<([Entity; 2], EndReason)>,
}

impl Causes {
    /// Begins a pass's reasons with the pairs that it has shed.
    pub fn set_shed(&mut self, shed: &[[Entity; 2]]) {
        self.reasons.reuse();
        let hits = shed.iter().flat_map(|&[a, b]| [[a, b], [b, a]]);
        self.add(hits, EndReason::Shed);
    }

    pub fn add(&mut self, hits: impl Iterator<Item = [Entity; 2]>, reason: EndReason) {
        self.reasons.extend(hits.map(|hit| (hit, reason)));
        self.reasons.sort_unstable();
    }

    pub fn has_reasons(&self) -> bool {
        !self.reasons.is_empty()
    }

    #[inline]
    pub fn reason(&self, hit: [Entity; 2]) -> Option<EndReason> {
        let first = self
            .reasons
            .get(self.reasons.partition_point(|it| it.0 < hit))?;
        (first.0 == hit).then_some(first.1)
    }

    /// Makes it hold the causes since the last table whose events were sent, which is `last_sent` unless
    /// it is that of the pass before.
    pub fn continue_with(&mut self, latest: &Self, last_sent: Option<&Table>) {
        if last_sent.is_none() {
            self.restarted.reuse();
            self.reasons.reuse();
        }
        self.restarted.extend(&latest.restarted);
        self.reasons.extend(&latest.reasons);
        if let Some(table) = last_sent {
            self.restarted
                .retain(|&entity| table.colliders.rank_of(entity).is_some());
            self.restarted.sort_unstable();
            self.restarted.dedup();
            self.reasons.retain(|&(hit, _)| table.find(hit).is_some());
            self.reasons.sort_unstable();
            self.reasons.dedup();
        }
    }
}
