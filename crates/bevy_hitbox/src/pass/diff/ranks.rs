//! Ranks the colliders that are in a hit.
//!
//! The others need no place in the order of events. Among a million bullets, that is nearly all.

use hitbox_broadphase::{BoxId, Buffer, Executor, Partition, prefetch};

use super::keys::KeySort;
use super::remap::MEMBERS_PER_TASK;
use super::sort::radix_sort;
use crate::bits::ones;
use crate::history::table::{ColliderSnapshot, Rank, RankPair, Table};
use crate::pass::overlaps::Overlaps;
use crate::space::LinearQuadtree;
use crate::space::proxies::Proxies;
use crate::space::proxies::numbering::{Numbering, ProxyNumber};

/// How far ahead of its turn the place of a member is asked for.
const MEMBERS_AHEAD: usize = 32;

#[derive(Default)]
pub(super) struct Ranks {
    /// In the order of entities: the entity's index, above its proxy's number.
    sorted: Vec<u64>,
    spare: Vec<u64>,
    /// It holds no memory unless a collider has a key.
    by_key: KeySort,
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
        let by_number = &mut self.by_number[..];
        let enter = |(rank, &entry): (Rank, &u64)| by_number[entry as u32 as usize] = rank;
        if proxies.has_keys() {
            let columns = proxies.sets.each_ref().map(|set| &set.keys);
            let keys = self.sorted.iter().map(|&entry| {
                let (partition, slot) = self.numbering.place_of(ProxyNumber(entry as u32));
                *columns[partition].get(slot)?
            });
            self.by_key.run(keys, table);
            (table.by_entity.iter().copied().zip(&self.sorted)).for_each(enter);
        } else {
            (self.by_key, table.keys, table.by_entity) = Default::default();
            (0..).map(Rank).zip(&self.sorted).for_each(enter);
        }
    }

    pub fn len(&self) -> usize {
        self.sorted.len()
    }

    /// Refills the members of the `table`. The proxies are read in the order of entities, which is
    /// about that of their slots.
    pub fn list_members(&self, tree: &LinearQuadtree, table: &mut Table, executor: &dyn Executor) {
        table.members.refit(self.len(), ColliderSnapshot::default());
        let (members, ranks) = (&mut table.members[..], &table.by_entity[..]);
        if ranks.is_empty() {
            let tasks =
                (members.chunks_mut(MEMBERS_PER_TASK)).zip(self.sorted.chunks(MEMBERS_PER_TASK));
            return executor.for_each(tasks, |(members, entries)| {
                let found = self.members(tree, entries);
                (members.iter_mut().zip(found)).for_each(|(member, found)| *member = found);
            });
        }
        let found = ranks.iter().zip(self.members(tree, &self.sorted));
        for (place, (rank, member)) in found.enumerate() {
            if let Some(later) = ranks.get(place + MEMBERS_AHEAD) {
                prefetch(members.as_ptr().wrapping_add(later.index()));
            }
            members[rank.index()] = member;
        }
    }

    #[inline(always)]
    fn members(
        &self,
        tree: &LinearQuadtree,
        entries: &[u64],
    ) -> impl Iterator<Item = ColliderSnapshot> {
        let (numbering, columns) = (
            self.numbering,
            Partition::ALL.map(|it| tree.member_columns(it)),
        );
        entries.iter().map(move |&entry| {
            let (partition, slot) = numbering.place_of(ProxyNumber(entry as u32));
            columns[partition].get(slot)
        })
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
