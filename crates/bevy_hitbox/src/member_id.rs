//! What a member is known by.

use core::fmt;

use bevy::reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use serde::{Deserialize, Serialize};

/// Names a member of a [`HitSwarm`](crate::HitSwarm) for as long as it lives, while its index may change.
///
/// A swarm counts its members as they are pushed. So it never gives an id twice, a later member has a
/// greater one, and the peers of a networked game agree on them.
// Six bytes last for centuries at a million members a minute, and keep a member under 24.
#[derive(
    Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect, Serialize, Deserialize,
)]
#[reflect(opaque, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(from = "u64", into = "u64")]
#[type_path = "bevy_hitbox"]
pub struct MemberId([u16; 3]);

impl MemberId {
    #[inline(always)]
    pub(crate) fn next(self) -> Self {
        Self::from(u64::from(self) + 1)
    }
}

impl From<MemberId> for u64 {
    #[inline(always)]
    fn from(MemberId([high, middle, low]): MemberId) -> Self {
        Self::from(high) << 32 | Self::from(middle) << 16 | Self::from(low)
    }
}

impl From<u64> for MemberId {
    /// Takes the lowest 48 bits, which are all that an id has.
    #[inline(always)]
    fn from(bits: u64) -> Self {
        Self([(bits >> 32) as u16, (bits >> 16) as u16, bits as u16])
    }
}

impl fmt::Debug for MemberId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "MemberId({})", u64::from(*self))
    }
}
