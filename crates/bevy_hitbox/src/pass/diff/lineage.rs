//! What has become of the colliders that hit in the last pass, and so why their hits end.

use bevy::ecs::prelude::*;
use hitbox_broadphase::{Buffer, Executor};

use crate::compat::unfiltered::Unfiltered;
use crate::events::EndReason;
use crate::history::table::{Member, Rank, RankPair, Table};
use crate::linear_quadtree::LinearQuadtree;
use crate::pass::bits::trues;
use crate::shape::collider::Collider;

/// How many members a thread looks up at a time.
pub(super) const MEMBERS_PER_TASK: usize = 4096;

/// Tells why an entity is missing from the pass. It reads no component, so it blocks no system.
pub(crate) type Presence<'w, 's> = Unfiltered<'w, 's, Has<Collider>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Unchanged,
    /// Its layers, its owner or its being static differ, which may or may not rule a hit out.
    Relabeled,
    /// All its hits end.
    Gone(EndReason),
}

#[derive(Default)]
pub(super) struct Lineage {
    /// By rank in the previous table. One that is gone, or hits nothing now, has no new rank.
    pub new_ranks: Vec<Rank>,
    statuses: Vec<Status>,
    are_all_unchanged: bool,
}

impl Lineage {
    /// Both lists of members are in the order of entities, so they are walked side by side.
    pub fn trace(
        &mut self,
        old: &[Member],
        new: &[Member],
        tree: &LinearQuadtree,
        presence: &Presence,
        executor: &dyn Executor,
    ) {
        self.statuses.refit(old.len(), Status::Unchanged);
        self.new_ranks.refit(old.len(), Rank::NONE);
        let outputs = (self.statuses.chunks_mut(MEMBERS_PER_TASK))
            .zip(self.new_ranks.chunks_mut(MEMBERS_PER_TASK));
        executor.for_each(
            old.chunks(MEMBERS_PER_TASK).zip(outputs),
            |(old, (statuses, new_ranks))| {
                let index = |member: &Member| member.entity.index_u32();
                let mut rank = new.partition_point(|now| index(now) < index(&old[0]));
                for ((member, status), new_rank) in old.iter().zip(statuses).zip(new_ranks) {
                    while new.get(rank).is_some_and(|now| index(now) < index(member)) {
                        rank += 1;
                    }
                    let now = new.get(rank).filter(|now| now.entity == member.entity);
                    *status = match now {
                        Some(now) => Status::between(member, now),
                        None => Status::of_missing(member, tree, presence),
                    };
                    let goes_on = now.is_some() && !matches!(status, Status::Gone(_));
                    *new_rank = if goes_on {
                        Rank(rank as u32)
                    } else {
                        Rank::NONE
                    };
                    rank += usize::from(now.is_some());
                }
            },
        );
        let is_unchanged = |status: &Status| matches!(status, Status::Unchanged);
        self.are_all_unchanged = self
            .statuses
            .iter()
            .fold(true, |all, it| all & is_unchanged(it));
    }

    /// Why a hit must end, if either of its colliders is gone.
    pub fn loss(&self, old: RankPair) -> Option<EndReason> {
        let reason = |rank: Rank| match self.statuses[rank.index()] {
            Status::Gone(reason) => Some(reason),
            Status::Unchanged | Status::Relabeled => None,
        };
        [old.entity(), old.other()]
            .into_iter()
            .filter_map(reason)
            .min()
    }

    /// Fills in the `reasons` of those `old` hits of the `previous` table that have ended.
    pub fn find_reasons(
        &self,
        previous: &Table,
        tree: &LinearQuadtree,
        (old, has_ended): (&[RankPair], &[bool]),
        reasons: &mut [EndReason],
    ) {
        reasons.fill(EndReason::Separated);
        if self.are_all_unchanged {
            return;
        }
        let has_changed = |rank: Rank| !matches!(self.statuses[rank.index()], Status::Unchanged);
        for batch in trues(has_ended) {
            for at in
                batch.filter(|&at| has_changed(old[at].entity()) | has_changed(old[at].other()))
            {
                let now = |member: &Member| Some(tree.member(tree.proxies.find(member.entity)?));
                reasons[at] = self.loss(old[at]).unwrap_or_else(|| {
                    match previous.members_of(old[at]).map(now) {
                        [Some(member), Some(other)] if member.can_hit(&other) => {
                            EndReason::Separated
                        }
                        _ => EndReason::Filtered,
                    }
                });
            }
        }
    }
}

impl Status {
    #[inline(always)]
    fn between(before: &Member, now: &Member) -> Self {
        if before == now {
            Self::Unchanged
        } else if now.restart.supersedes(before.restart) {
            Self::Gone(EndReason::Restarted)
        } else {
            Self::Relabeled
        }
    }

    /// Of a member that is in no hit now.
    #[inline(always)]
    fn of_missing(member: &Member, tree: &LinearQuadtree, presence: &Presence) -> Self {
        let Some(id) = tree.proxies.find(member.entity) else {
            return Self::Gone(match presence.get(member.entity) {
                Err(_) => EndReason::Despawned,
                Ok(false) => EndReason::ColliderRemoved,
                Ok(true) => EndReason::Disabled,
            });
        };
        match Self::between(member, &tree.member(id)) {
            // A skipped collider is on no layer, so it cannot be unchanged.
            Self::Unchanged => Self::Unchanged,
            _ if tree.proxies.packed_shape(id).is_none() => Self::Gone(EndReason::Invalid),
            status => status,
        }
    }
}
