//! How a hit is named: each pair of colliders once, with a bit for each direction.

use core::hint::select_unpredictable;

/// A collider's place in the order of entities, among those that are in one pass's hits. Ranks are
/// dense, so what is sorted or looked up by them costs nothing for other entities.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(pub u32);

impl Rank {
    /// Of a collider that is in no hit.
    pub const NONE: Self = Self(u32::MAX >> 1);

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Bit 0 is set if the first of a pair detects the second, and bit 1 if the second detects the first.
pub(crate) type Directions = u8;
pub(crate) const BOTH_WAYS: Directions = 0b11;

/// Two ranks and their [`Directions`], which sorts by the ranks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pair(u64);

impl Pair {
    /// Sorts before every pair, since nothing hits itself.
    pub const LEAST: Self = Self(0);

    #[inline(always)]
    pub fn new([first, second]: [Rank; 2], directions: Directions) -> Self {
        Self(u64::from(first.0) << 33 | u64::from(second.0) << 2 | u64::from(directions))
    }

    /// The same with the lower rank first, as a table has it.
    #[inline(always)]
    pub fn ordered([a, b]: [Rank; 2], directions: Directions) -> Self {
        let reversed = (directions >> 1 | directions << 1) & BOTH_WAYS;
        select_unpredictable(
            a < b,
            Self::new([a, b], directions),
            Self::new([b, a], reversed),
        )
    }

    #[inline(always)]
    pub fn ranks(self) -> [Rank; 2] {
        [
            Rank((self.0 >> 33) as u32),
            Rank(self.key() as u32 & Rank::NONE.0),
        ]
    }

    /// The ranks alone.
    #[inline(always)]
    pub fn key(self) -> u64 {
        self.0 >> 2
    }

    #[inline(always)]
    pub fn directions(self) -> Directions {
        self.0 as u8 & BOTH_WAYS
    }

    /// Looks both up in `ranks`.
    #[inline(always)]
    pub fn ranks_in(self, ranks: &[Rank]) -> [Rank; 2] {
        let [first, second] = self.ranks();
        [ranks[first.index()], ranks[second.index()]]
    }

    pub fn hide(&mut self, hit: HitRef) {
        self.0 &= !u64::from(hit.direction());
    }
}

/// One direction of a pair in a table.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HitRef {
    /// The collider that detects.
    pub own: Rank,
    pub other: Rank,
    position: u32,
}

impl HitRef {
    #[inline(always)]
    pub fn new([own, other]: [Rank; 2], position: usize) -> Self {
        let position = position as u32;
        Self {
            own,
            other,
            position,
        }
    }

    /// That of its pair.
    #[inline(always)]
    pub fn position(self) -> usize {
        self.position as usize
    }

    /// Whether it is the second of the pair that detects.
    #[inline(always)]
    pub fn is_reversed(self) -> bool {
        self.other < self.own
    }

    #[inline(always)]
    pub fn direction(self) -> Directions {
        1 << u8::from(self.is_reversed())
    }
}
