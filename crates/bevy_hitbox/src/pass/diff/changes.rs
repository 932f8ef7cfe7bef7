//! The difference between the hits of two passes.

use std::sync::Arc;

use hitbox_broadphase::Buffer;

use super::status::{Presence, first_loss};
use crate::history::{RankPair, Table, Timed};
use crate::proxies::Proxies;
use crate::{EndReason, HitEnded, HitStarted, Hits};

/// What has started and ended for one shard of the entities, each in order.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct ShardChanges {
    /// How many links of the current table are the shard's, and how many more were found twice.
    pub hits: usize,
    pub repeats: usize,
    /// The shard's parts of the current table's.
    pub impacts: Vec<Timed>,
    pub timeline: Vec<Timed>,
    /// Links of the previous table.
    pub ended: Vec<(RankPair, EndReason)>,
    /// Links of the current table that have no impact.
    pub started: Vec<RankPair>,
    pub timed_starts: Vec<Timed>,
}

/// It holds both tables, so its events stay whole whatever a game does to [`Hits`] meanwhile.
#[derive(Default)]
pub(crate) struct Changes {
    previous: Arc<Table>,
    current: Arc<Table>,
    shards: Vec<ShardChanges>,
    /// Those of all shards, earliest first.
    timed_starts: Vec<Timed>,
}

/// The way from one table to the next. All of `current` and `shards` is to be overwritten.
pub(crate) struct Step<'a> {
    pub(super) previous: &'a Table,
    pub(super) current: &'a mut Table,
    pub(super) shards: &'a mut Vec<ShardChanges>,
}

impl Changes {
    /// Lets `take_step` make the next hits, and records the difference.
    pub fn replace_hits(
        &mut self,
        hits: &mut Hits,
        proxies: &Proxies,
        take_step: impl FnOnce(Step),
    ) {
        // The table before the last is free to reuse, unless a game keeps a clone of it.
        self.current = core::mem::replace(&mut self.previous, Arc::clone(&hits.0));
        if Arc::get_mut(&mut self.current).is_none() {
            self.current = Arc::default();
        }
        let current = Arc::make_mut(&mut self.current);
        let shelves = proxies.sets.iter().flat_map(|set| &set.shelves);
        current.trails.clear();
        current
            .trails
            .extend(shelves.flat_map(|shelf| &shelf.trails).copied());
        let roomy = 4 * current.trails.len();
        current.trails.shrink_to(roomy);
        take_step(Step {
            previous: &self.previous,
            current,
            shards: &mut self.shards,
        });
        hits.0 = Arc::clone(&self.current);

        self.timed_starts.reuse();
        self.timed_starts
            .extend(self.shards.iter().flat_map(|shard| &shard.timed_starts));
        self.timed_starts.sort_unstable_by(Timed::earliest_first);
    }

    pub fn table(&self) -> &Table {
        &self.current
    }

    pub fn end_count(&self) -> usize {
        self.shards.iter().map(|shard| shard.ended.len()).sum()
    }

    pub fn start_count(&self) -> usize {
        self.timed_starts.len()
            + self
                .shards
                .iter()
                .map(|shard| shard.started.len())
                .sum::<usize>()
    }

    /// The ends in order, in batches that know their length.
    pub fn ends(&self) -> impl Iterator<Item = impl Iterator<Item = HitEnded>> {
        let event =
            |&(link, reason): &(RankPair, EndReason)| self.previous.hit(link, None).ended(reason);
        self.shards
            .iter()
            .map(move |shard| shard.ended.iter().map(event))
    }

    /// The starts that have an impact, which come before the others.
    pub fn timed_starts(&self) -> impl Iterator<Item = HitStarted> {
        self.timed_starts
            .iter()
            .map(|timed| self.current.hit(timed.link, Some(timed.impact)).started())
    }

    /// The other starts in order, in batches that know their length.
    pub fn untimed_starts(&self) -> impl Iterator<Item = impl Iterator<Item = HitStarted>> {
        let event = |&link: &RankPair| self.current.hit(link, None).started();
        self.shards
            .iter()
            .map(move |shard| shard.started.iter().map(event))
    }
}

impl Step<'_> {
    /// Joins the shards' parts of the table, and returns how many hits it has.
    pub(super) fn join_shards(&mut self) -> usize {
        let Table {
            links,
            impacts,
            timeline,
            ..
        } = self.current;
        let (mut start, mut len) = (0, 0);
        impacts.reuse();
        timeline.reuse();
        for shard in &*self.shards {
            if start != len {
                links.copy_within(start..start + shard.hits, len);
            }
            (start, len) = (start + shard.hits + shard.repeats, len + shard.hits);
            impacts.extend_from_slice(&shard.impacts);
            timeline.extend_from_slice(&shard.timeline);
        }
        links.truncate(len);
        len
    }

    /// The step of a pass that has given up: it ends only the hits of colliders that are gone.
    pub fn keep_survivors(self, proxies: &Proxies, presence: &Presence) {
        let Self {
            previous,
            current,
            shards,
        } = self;
        current.members.clone_from(&previous.members);
        current.links.clear();
        current.impacts.clear();
        current.timeline.clear();
        let fates: Vec<_> = previous
            .members
            .iter()
            .map(|member| presence.fate(member, proxies))
            .collect();
        let mut changes = ShardChanges::default();
        for &link in &previous.links {
            match first_loss([fates[link.entity() as usize], fates[link.other() as usize]]) {
                Some(reason) => changes.ended.push((link, reason)),
                None => current.links.push(link),
            }
        }
        *shards = vec![changes];
    }
}
