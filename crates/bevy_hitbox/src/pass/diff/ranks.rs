//! Ranks the colliders that are in a hit.
//!
//! The others need no place in the order of events. Among a million bullets, that is nearly all.

use hitbox_broadphase::{BoxId, Buffer, Executor, Partition};

use super::lineage::MEMBERS_PER_TASK;
use super::sort::radix_sort;
use crate::history::table::{Member, Rank, RankPair};
use crate::linear_quadtree::LinearQuadtree;
use crate::pass::bits::ones;
use crate::pass::overlaps::Overlaps;
use crate::proxies::Proxies;
use crate::proxies::numbering::{Numbering, ProxyNumber};

#[derive(Default)]
pub(super) struct Ranks {
    /// By rank: the entity's index, above its proxy's number.
    keys: Vec<u64>,
    spare_keys: Vec<u64>,
    numbering: Numbering,
    /// Only the entries of ranked proxies mean anything.
    by_number: Vec<Rank>,
}

impl Ranks {
    pub fn rebuild(&mut self, proxies: &Proxies, found: &[Overlaps]) {
        self.numbering = Numbering::of(proxies);
        self.by_number.refit(self.numbering.len(), Rank::NONE);
        self.keys.reuse();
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
                self.keys.extend(ones(bits).map(key));
            }
        }
        radix_sort(&mut self.keys, &mut self.spare_keys);
        let by_number = &mut self.by_number[..];
        for (place, &key) in (0..).zip(&self.keys) {
            by_number[key as u32 as usize] = Rank(place);
        }
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// Refills `members`, by rank.
    pub fn list_members(
        &self,
        tree: &LinearQuadtree,
        members: &mut Vec<Member>,
        executor: &dyn Executor,
    ) {
        members.refit(self.len(), Member::default());
        let tasks = (members.chunks_mut(MEMBERS_PER_TASK)).zip(self.keys.chunks(MEMBERS_PER_TASK));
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
