//! Numbers the slots of all partitions in one run, so that one flat list can say something of each.

use hitbox_broadphase::{BoxId, Partition};

use super::Proxies;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ProxyNumber(pub u32);

impl ProxyNumber {
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Each partition starts at a multiple of 64, and so on a new word of a bit set.
#[derive(Clone, Copy, Default)]
pub(crate) struct Numbering {
    /// By partition, and last where all end.
    starts: [u32; 4],
}

impl Numbering {
    pub fn of(proxies: &Proxies) -> Self {
        let mut starts = [0; 4];
        for (number, set) in proxies.sets.iter().enumerate() {
            starts[number + 1] = starts[number] + set.entities.len().next_multiple_of(64) as u32;
        }
        Self { starts }
    }

    pub fn len(&self) -> usize {
        self.starts[Partition::ALL.len()] as usize
    }

    #[inline(always)]
    pub fn id(&self, ProxyNumber(number): ProxyNumber) -> BoxId {
        let partition =
            usize::from(number >= self.starts[1]) + usize::from(number >= self.starts[2]);
        BoxId::new(
            Partition::ALL[partition],
            (number - self.starts[partition]) as usize,
        )
    }

    #[inline(always)]
    pub fn number(&self, id: BoxId) -> ProxyNumber {
        // Most pairs have no scenery, and the others come in runs.
        if id.partition() == Partition::Moving {
            return ProxyNumber(id.slot() as u32);
        }
        core::hint::cold_path();
        ProxyNumber(self.starts[id.partition() as usize] + id.slot() as u32)
    }
}
