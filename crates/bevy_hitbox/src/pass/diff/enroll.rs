//! Makes the members of the new table, and follows those of the previous one into it.

use super::SHARD_WIDTH;
use super::status::{Presence, Status};
use crate::history::Member;
use crate::proxies::Proxies;

/// The new number of a previous member that is gone, or hits nothing now.
pub(super) const NO_SUCCESSOR: u32 = u32::MAX;

/// One shard's members, old and new.
pub(super) struct Enrollment<'a> {
    pub first_index: u32,
    pub first_number: u32,
    /// One bit for each entity index that is to be a member.
    pub involved: &'a [u64],
    pub members: &'a mut [Member],
    /// By entity index.
    pub numbers: &'a mut [u32],
    pub previous: &'a [Member],
    /// By previous member.
    pub fates: &'a mut [Status],
    pub successors: &'a mut [u32],
}

impl Enrollment<'_> {
    pub fn run(self, proxies: &Proxies, presence: &Presence) {
        if self.members.is_empty() && self.previous.is_empty() {
            return;
        }
        self.numbers.fill(NO_SUCCESSOR);
        let mut count = 0;
        for (word, &bits) in self.involved.iter().enumerate() {
            let mut bits = bits;
            while bits != 0 {
                let offset = word as u32 * 64 + bits.trailing_zeros();
                bits &= bits - 1;
                let id = proxies
                    .directory
                    .get(self.first_index + offset)
                    .unwrap_or_default();
                self.members[count] = Member::new(proxies.get(id), id.set());
                self.numbers[offset as usize] = self.first_number + count as u32;
                count += 1;
            }
        }

        for ((member, fate), successor) in self.previous.iter().zip(self.fates).zip(self.successors)
        {
            *fate = presence.fate(member, proxies);
            *successor = match fate {
                Status::Gone(_) => NO_SUCCESSOR,
                _ => self.numbers[member.entity.index_u32() as usize % SHARD_WIDTH],
            };
        }
    }
}
