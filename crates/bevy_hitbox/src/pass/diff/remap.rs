//! What has become of the colliders that hit in the last pass, and so why their hits end.

use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bevy::ecs::{prelude::*, system::SystemParam};
use hitbox_broadphase::{BoxId, Buffer, Executor};

use crate::bits::{BATCH, ones, trues};
use crate::compat::unfiltered::Unfiltered;
use crate::components::HitOnce;
use crate::events::EndReason;
use crate::history::table::{ColliderSnapshot, Rank, RankPair, Table};
use crate::shape::collider::Collider;
use crate::space::LinearQuadtree;

/// How many members a thread looks up at a time.
pub(super) const MEMBERS_PER_TASK: usize = 4096;

pub(super) type HittingOnce<'w, 's> = Query<'w, 's, Entity, With<HitOnce>>;

/// Tells what has become of an entity. It reads no component, so it blocks no system.
#[derive(SystemParam)]
pub(crate) struct Presence<'w, 's> {
    all: Unfiltered<'w, 's, (Has<Collider>, Has<HitOnce>)>,
    pub(super) hitting_once: HittingOnce<'w, 's>,
}

impl Presence<'_, '_> {
    pub(super) fn exists(&self, entity: Entity) -> bool {
        self.all.get(entity).is_ok()
    }

    pub(super) fn hits_once(&self, entity: Entity) -> bool {
        self.all.get(entity).is_ok_and(|(_, hits_once)| hits_once)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Unchanged,
    /// Its layers, its owner or its being static differ, which may or may not rule a hit out.
    Relabeled,
    /// All its hits end.
    Gone(EndReason),
}

#[derive(Default)]
pub(super) struct RankRemap {
    /// By rank in the previous table. One that is gone, or hits nothing now, has no new rank.
    pub new_ranks: Vec<Rank>,
    statuses: Vec<Status>,
    are_all_unchanged: bool,
}

impl RankRemap {
    /// Both lists of members are in order, so they are walked side by side. Returns whether that has
    /// found all: a member whose key has changed is [missing](Self::look_up_the_missing).
    pub fn trace(
        &mut self,
        old: &Table,
        new: &Table,
        tree: &LinearQuadtree,
        presence: &Presence,
        executor: &dyn Executor,
    ) -> bool {
        if old.keys.is_empty() && new.keys.is_empty() {
            let index = |table: &Table, rank: usize| table.members[rank].entity.index_u32();
            return self.walk([old, new], index, (tree, presence), executor);
        }
        self.walk([old, new], Table::order, (tree, presence), executor)
    }

    /// Gives a new rank to the members that are in the `new` table, but not where they were sought.
    pub fn look_up_the_missing(&mut self, old: &Table, new: &Table) {
        let members = old.members.iter().zip(&self.statuses);
        for ((member, status), new_rank) in members.zip(&mut self.new_ranks) {
            if *new_rank == Rank::NONE && !matches!(status, Status::Gone(_)) {
                *new_rank = new.rank_of(member.entity).unwrap_or(Rank::NONE);
            }
        }
    }

    #[inline(always)]
    fn walk<K: Ord>(
        &mut self,
        [old, new]: [&Table; 2],
        order: impl Fn(&Table, usize) -> K + Sync,
        (tree, presence): (&LinearQuadtree, &Presence),
        executor: &dyn Executor,
    ) -> bool {
        let is_in_order = AtomicBool::new(true);
        self.statuses.refit(old.members.len(), Status::Unchanged);
        self.new_ranks.refit(old.members.len(), Rank::NONE);
        let outputs = (self.statuses.chunks_mut(MEMBERS_PER_TASK))
            .zip(self.new_ranks.chunks_mut(MEMBERS_PER_TASK));
        executor.for_each(outputs.enumerate(), |(task, (statuses, new_ranks))| {
            let (first, len) = (task * MEMBERS_PER_TASK, new.members.len());
            let mut rank = partition_point(len, |rank| order(new, rank) < order(old, first));
            let batches = statuses.chunks_mut(BATCH).zip(new_ranks.chunks_mut(BATCH));
            let mut missing = [0; MEMBERS_PER_TASK / BATCH];
            for (batch, (statuses, new_ranks)) in batches.enumerate() {
                for (row, (status, new_rank)) in statuses.iter_mut().zip(new_ranks).enumerate() {
                    let old_rank = first + batch * BATCH + row;
                    let (member, sought) = (&old.members[old_rank], order(old, old_rank));
                    while rank < len && order(new, rank) < sought {
                        rank += 1;
                    }
                    *new_rank = Rank::NONE;
                    let now = (new.members.get(rank))
                        .filter(|now| now.entity == member.entity && order(new, rank) == sought);
                    let Some(now) = now else {
                        missing[batch] |= 1 << row;
                        continue;
                    };
                    *status = Status::between(member, now);
                    if !matches!(status, Status::Gone(_)) {
                        *new_rank = Rank(rank as u32);
                    }
                    rank += 1;
                }
            }
            if !trace_missing((old, first), &missing, (tree, presence), statuses) {
                is_in_order.store(false, Relaxed);
            }
        });
        let is_unchanged = |status: &Status| matches!(status, Status::Unchanged);
        self.are_all_unchanged = self
            .statuses
            .iter()
            .fold(true, |all, it| all & is_unchanged(it));
        is_in_order.into_inner()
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
                let now = |member: &ColliderSnapshot| {
                    Some(tree.member(tree.proxies.find(member.entity)?))
                };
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

/// Fills in the `statuses`, from the `first` rank on, of those `old` members that are `missing` from
/// the new table. Returns whether they all still have their keys.
///
/// With keys, their proxies lie all over memory. So they are looked up in loops of their own, which
/// have many lines on their way at once.
fn trace_missing(
    (old, first): (&Table, usize),
    missing: &[u64],
    (tree, presence): (&LinearQuadtree, &Presence),
    statuses: &mut [Status],
) -> bool {
    let mut rows = (0..)
        .step_by(BATCH)
        .zip(missing)
        .flat_map(|(start, &bits)| ones(bits).map(move |row| start + row));
    let (mut batch, mut have_kept_keys) = ([(0, None); BATCH], true);
    loop {
        let len = (batch.iter_mut().zip(&mut rows)).fold(0, |len, (entry, row)| {
            entry.0 = row;
            len + 1
        });
        for (row, id) in &mut batch[..len] {
            *id = tree.proxies.find(old.members[first + *row].entity);
        }
        for &(row, id) in &batch[..len] {
            let key = old.keys.get(first + row).copied();
            have_kept_keys &= id.is_none_or(|id| tree.proxies.set_of(id).key(id.slot()) == key);
            statuses[row] = Status::of_missing(&old.members[first + row], id, tree, presence);
        }
        if len < BATCH {
            return have_kept_keys;
        }
    }
}

/// How many of the numbers below `len` are before, given that those come first.
fn partition_point(len: usize, is_before: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, len);
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if is_before(middle) {
            (middle + 1, high)
        } else {
            (low, middle)
        };
    }
    low
}

impl Status {
    #[inline(always)]
    fn between(before: &ColliderSnapshot, now: &ColliderSnapshot) -> Self {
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
    fn of_missing(
        member: &ColliderSnapshot,
        id: Option<BoxId>,
        tree: &LinearQuadtree,
        presence: &Presence,
    ) -> Self {
        let Some(id) = id else {
            return Self::Gone(match presence.all.get(member.entity) {
                Err(_) => EndReason::Despawned,
                Ok((false, _)) => EndReason::ColliderRemoved,
                Ok((true, _)) => EndReason::Disabled,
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
