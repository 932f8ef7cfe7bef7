//! What has become of the colliders that hit in an earlier pass, and so why their hits end.

use hitbox_broadphase::Buffer;

use super::causes::Causes;
use super::ranks::Ranks;
use super::step::Step;
use crate::events::EndReason;
use crate::history::colliders::{ColliderSnapshot, Colliders};
use crate::history::pair::{HitRef, Rank};
use crate::history::table::Table;
use crate::space::LinearQuadtree;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    /// All its hits end.
    Gone(EndReason),
    /// Its layers, its owner or its being static differ, which may or may not rule a hit out.
    Relabeled,
    Unchanged,
}

/// Both lists are by rank in the earlier table, or empty if all is as it was.
#[derive(Default)]
pub(super) struct RankRemap {
    /// One that is gone, or hits nothing now, has none.
    new_ranks: Vec<Rank>,
    statuses: Vec<Status>,
    has_changes: bool,
    has_new_labels: bool,
}

impl RankRemap {
    pub fn rebuild(
        &mut self,
        old: &Table,
        (new, ranks): (&Colliders, &Ranks),
        causes: &Causes,
        step: Step,
    ) {
        let (proxies, mut rank, mut next) = (&step.tree.proxies, 0, 0);
        (self.has_changes, self.has_new_labels) = (false, false);
        let restarted = causes.restarted.iter();
        let restarted = restarted.filter_map(|&entity| old.colliders.rank_of(entity));
        let has_same = core::ptr::eq(&*old.colliders, new) && restarted.clone().next().is_none();
        self.new_ranks.fit(old.colliders.len());
        self.statuses.clear();
        self.statuses.fit(old.colliders.len());
        if has_same {
            return self.new_ranks.clear();
        }
        self.new_ranks.resize(old.colliders.len(), Rank::NONE);
        self.statuses.resize(old.colliders.len(), Status::Unchanged);
        loop {
            // Most still follow the one that they followed.
            let len = old.colliders.common_run(rank, (new, next));
            (self.new_ranks[rank..rank + len]
                .iter_mut()
                .zip(next as u32..))
            .for_each(|(it, new)| *it = Rank(new));
            (rank, next) = (rank + len, next + len);
            if rank == old.colliders.len() {
                break;
            }
            let before = old.colliders.get(Rank(rank as u32));
            let id = proxies.find(before.entity);
            self.new_ranks[rank] = id.map_or(Rank::NONE, |id| ranks.of(id));
            if self.new_ranks[rank] != Rank::NONE {
                next = self.new_ranks[rank].index() + 1;
            }
            let status = match id.map(|id| (id, step.tree.snapshot(id))) {
                // A skipped collider is on no layer, so it cannot be unchanged.
                Some((_, now)) if now == before => Status::Unchanged,
                None => Status::Gone(step.presence.reason_of_absence(before.entity)),
                Some((id, _)) if proxies.packed_shape(id).is_none() => {
                    Status::Gone(EndReason::Invalid)
                }
                Some((_, now)) if now.space != before.space => Status::Gone(EndReason::Filtered),
                Some(_) => Status::Relabeled,
            };
            if status != Status::Unchanged {
                self.note(rank, status);
            }
            rank += 1;
        }
        for rank in restarted {
            self.note(rank.index(), Status::Gone(EndReason::Restarted));
        }
    }

    fn note(&mut self, rank: usize, status: Status) {
        self.statuses[rank] = self.statuses[rank].min(status);
        self.has_changes = true;
        if status == Status::Relabeled {
            self.has_new_labels = true;
        } else {
            self.new_ranks[rank] = Rank::NONE;
        }
    }

    pub fn new_ranks(&self) -> &[Rank] {
        &self.new_ranks
    }

    /// Whether a hit that goes on may have other owners or layers than it had.
    pub fn has_new_labels(&self) -> bool {
        self.has_new_labels
    }

    /// Refills the `reasons` of the `old` table's `ends`.
    pub fn find_reasons(
        &self,
        (old, ends): (&Table, &[HitRef]),
        tree: &LinearQuadtree,
        causes: &Causes,
        reasons: &mut Vec<EndReason>,
    ) {
        reasons.clear();
        reasons.fit(ends.len());
        if !(self.has_changes || causes.has_reasons()) {
            return;
        }
        let now = |before: ColliderSnapshot| Some(tree.snapshot(tree.proxies.find(before.entity)?));
        let is_filtered = |hit| match old.colliders_of(hit).map(now) {
            [Some(own), Some(other)] => !own.can_hit(&other),
            _ => true,
        };
        let status = |rank: Rank| {
            *self
                .statuses
                .get(rank.index())
                .unwrap_or(&Status::Unchanged)
        };
        reasons.extend(ends.iter().map(|&hit| {
            match status(hit.own).min(status(hit.other)) {
                Status::Gone(reason) => reason,
                Status::Relabeled if is_filtered(hit) => EndReason::Filtered,
                _ => (causes.has_reasons())
                    .then(|| causes.reason(old.colliders_of(hit).map(|it| it.entity)))
                    .flatten()
                    .unwrap_or(EndReason::Separated),
            }
        }));
    }
}
