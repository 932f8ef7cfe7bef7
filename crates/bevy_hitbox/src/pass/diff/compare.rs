//! Walks the old and the new hits of one shard side by side.

use hitbox_broadphase::Buffer;

use super::changes::ShardChanges;
use super::enroll::NO_SUCCESSOR;
use super::findings::Findings;
use super::sort;
use super::status::{Status, end_reason};
use crate::history::{RankPair, Table, Timed};
use crate::proxies::Proxies;

/// What has become of each member of the previous table.
pub(super) struct Lineage<'a> {
    pub previous: &'a Table,
    pub fates: &'a [Status],
    pub successors: &'a [u32],
    pub proxies: &'a Proxies,
}

impl Lineage<'_> {
    /// An old hit in the new table's numbers. One that cannot go on sorts before all new hits, so
    /// the walk ends it at once.
    #[inline]
    fn carry_over(&self, link: RankPair) -> RankPair {
        let link = link.renumbered(self.successors);
        let is_lost = link.entity().max(link.other()) == NO_SUCCESSOR;
        core::hint::select_unpredictable(is_lost, RankPair::LEAST, link)
    }
}

/// One shard's hits, old and new.
pub(super) struct Comparison<'a> {
    pub shard: usize,
    pub old_links: &'a [RankPair],
    /// The shard's part of the new table, with room for all that was found.
    pub links: &'a mut [RankPair],
    pub changes: &'a mut ShardChanges,
}

impl Comparison<'_> {
    /// Fills the table and the changes. `numbers` gives each entity index its new member.
    pub fn run(
        self,
        findings: &[Findings],
        numbers: &[u32],
        lineage: &Lineage,
        walker: &mut Walker,
    ) {
        let Self {
            shard,
            old_links,
            links,
            changes,
        } = self;
        walker.require(links.len().max(old_links.len()));
        let sorted = sort::links(findings, shard, &mut walker.scratch[..links.len()]);
        (changes.hits, changes.repeats) = (sorted.len(), links.len() - sorted.len());
        let links = &mut links[..sorted.len()];
        for (link, found) in links.iter_mut().zip(sorted) {
            *link = found.renumbered(numbers);
        }
        sort::impacts(findings, shard, &mut changes.impacts);
        for timed in &mut changes.impacts {
            timed.link = timed.link.renumbered(numbers);
        }
        let impacts = &changes.impacts;
        changes.timeline.reuse();
        changes.timeline.extend_from_slice(impacts);
        Timed::sort_into_timeline(&mut changes.timeline);

        let (ended, started) = walker.walk(lineage, old_links, links);
        changes.ended.clear();
        changes.ended.fit(ended.len());
        changes.ended.extend(ended.iter().map(|&link| {
            let fates = [link.entity(), link.other()].map(|member| lineage.fates[member as usize]);
            (
                link,
                end_reason(lineage.previous.ends(link), fates, lineage.proxies),
            )
        }));

        changes.started.clear();
        changes.started.fit(started.len());
        changes.started.extend_from_slice(started);
        changes.timed_starts.reuse();
        if !impacts.is_empty() {
            changes.started.retain(|&link| {
                let impact = Timed::find(impacts, link);
                changes
                    .timed_starts
                    .extend(impact.map(|impact| Timed { link, impact }));
                impact.is_none()
            });
        }
    }
}

/// One thread's working memory.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Walker {
    /// The new links while they are sorted, and then the old ones in the new numbers.
    scratch: Vec<RankPair>,
    ended: Vec<RankPair>,
    started: Vec<RankPair>,
    /// The most links that a shard has had in this pass.
    needed: usize,
}

impl Walker {
    /// Returns the links that are only old, and those that are only new.
    fn walk(
        &mut self,
        lineage: &Lineage,
        old: &[RankPair],
        new: &[RankPair],
    ) -> (&[RankPair], &[RankPair]) {
        let carried = &mut self.scratch[..old.len()];
        let (ended, started) = (&mut self.ended[..old.len()], &mut self.started[..new.len()]);
        for (carried, &link) in carried.iter_mut().zip(old) {
            *carried = lineage.carry_over(link);
        }

        let (mut olds, mut news, mut ends, mut starts) = (0, 0, 0, 0);
        while olds < old.len() && news < new.len() {
            // Which list is ahead is a coin toss, so both links are written, and then kept or not.
            let (before, now) = (carried[olds], new[news]);
            (ended[ends], started[starts]) = (old[olds], now);
            ends += usize::from(before < now);
            starts += usize::from(now < before);
            olds += usize::from(before <= now);
            news += usize::from(now <= before);
        }
        let (ended, started) = (
            &mut ended[..ends + old.len() - olds],
            &mut started[..starts + new.len() - news],
        );
        ended[ends..].copy_from_slice(&old[olds..]);
        started[starts..].copy_from_slice(&new[news..]);
        (ended, started)
    }

    fn require(&mut self, links: usize) {
        self.needed = self.needed.max(links);
        if self.scratch.len() < links {
            self.resize();
        }
    }

    /// Ends a pass, and gives back the memory of a spike.
    pub fn trim(&mut self) {
        self.resize();
        self.needed = 0;
    }

    fn resize(&mut self) {
        for buffer in [&mut self.scratch, &mut self.ended, &mut self.started] {
            buffer.refit(self.needed, RankPair::LEAST);
        }
    }
}
