//! Ranks the colliders that are in a hit.
//!
//! The others need no place in the order of events. Among a million bullets, that is nearly all.

use hitbox_broadphase::{BoxId, Buffer, Executor, Partition};

use super::keys::KeySort;
use super::lineage::MEMBERS_PER_TASK;
use super::sort::radix_sort;
use crate::bits::ones;
use crate::history::table::{Member, Rank, RankPair, Table};
use crate::linear_quadtree::LinearQuadtree;
use crate::pass::overlaps::Overlaps;
use crate::proxies::Proxies;
use crate::proxies::numbering::{Numbering, ProxyNumber};

#[derive(Default)]
pub(super) struct Ranks {
    /// By rank: the entity's index, above its proxy's number.
    sorted: Vec<u64>,
    spare: Vec<u64>,
    /// It holds no memory unless a collider has a key.
    by_key: KeySort,
    /// What `sorted` was before the keys had their say.
    by_entity: Vec<u64>,
    numbering: Numbering,
    /// Only the entries of ranked proxies mean anything.
    by_number: Vec<Rank>,
}

impl Ranks {
    /// Fills in the keys of the `table` too.
    pub fn rebuild(&mut self, proxies: &Proxies, found: &[Overlaps], table: &mut Table) {
        self.numbering = Numbering::of(proxies);
        self.by_number.refit(self.numbering.len(), Rank::NONE);
        self.sorted.reuse();
        for partition in Partition::ALL {
            let entities = &proxies.sets[partition as usize].entities[..];
            let first_word = self
                .numbering
                .number(BoxId::in_partition(partition, 0))
                .index()
                / 64;
            for (word, entities) in (first_word..).zip(entities.chunks(64)) {
                let bits = found.iter().fold(0, |bits, it| bits | it.involved[word]);
                let key = |bit: usize| {
                    u64::from(entities[bit].index_u32()) << 32 | (64 * word + bit) as u64
                };
                self.sorted.extend(ones(bits).map(key));
            }
        }
        radix_sort(&mut self.sorted, &mut self.spare);
        if proxies.has_keys() {
            self.sort_by_keys(proxies, table);
        } else {
            (self.by_key, self.by_entity) = Default::default();
            (table.keys, table.by_entity) = Default::default();
        }
        let by_number = &mut self.by_number[..];
        for (place, &key) in (0..).zip(&self.sorted) {
            by_number[key as u32 as usize] = Rank(place);
        }
    }

    fn sort_by_keys(&mut self, proxies: &Proxies, table: &mut Table) {
        let keys = self.sorted.iter().map(|&entry| {
            let (partition, slot) = self.numbering.place_of(ProxyNumber(entry as u32));
            proxies.sets[partition].key(slot)
        });
        self.by_key.run(keys, table);
        core::mem::swap(&mut self.sorted, &mut self.by_entity);
        self.sorted.refit(self.by_entity.len(), 0);
        for (rank, &entry) in table.by_entity.iter().zip(&self.by_entity) {
            self.sorted[rank.index()] = entry;
        }
    }

    pub fn len(&self) -> usize {
        self.sorted.len()
    }

    /// Refills `members`, by rank.
    pub fn list_members(
        &self,
        tree: &LinearQuadtree,
        members: &mut Vec<Member>,
        executor: &dyn Executor,
    ) {
        members.refit(self.len(), Member::default());
        let tasks =
            (members.chunks_mut(MEMBERS_PER_TASK)).zip(self.sorted.chunks(MEMBERS_PER_TASK));
        executor.for_each(tasks, |(members, keys)| {
            let (numbering, columns) = (
                self.numbering,
                Partition::ALL.map(|it| tree.member_columns(it)),
            );
            for (member, &key) in members.iter_mut().zip(keys) {
                let (partition, slot) = numbering.place_of(ProxyNumber(key as u32));
                *member = columns[partition].get(slot);
            }
        });
    }

    #[inline(always)]
    pub fn of(&self, id: BoxId) -> Rank {
        self.by_number[self.numbering.number(id).index()]
    }

    #[inline(always)]
    pub fn of_pair(&self, [a, b]: [ProxyNumber; 2]) -> RankPair {
        RankPair::new(self.by_number[a.index()], self.by_number[b.index()])
    }
}
