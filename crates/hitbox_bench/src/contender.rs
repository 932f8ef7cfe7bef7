//! Who is measured.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Contender {
    /// Our quadtree at `Auto` (boxes, nearest)
    Quadtree,
    /// Our quadtree at the fixed levels round the best one (boxes)
    FixedLevels,
    /// Our grid (boxes)
    Grid,
    /// Our vectorized brute force (boxes)
    BruteForce,
    /// A plain double loop (boxes, nearest)
    DoubleLoop,
    /// The textbook linear quadtree (boxes)
    Textbook,
    /// broccoli (boxes)
    Broccoli,
    /// packed_spatial_index (boxes)
    PackedSpatialIndex,
    /// parry2d's `Bvh` (boxes)
    Parry,
    /// kiddo (nearest)
    Kiddo,
    /// The plugin with default settings (frames, crowds, memory), and with an entity for each shot (swarms)
    Hitbox,
    /// The plugin on one thread (frames, variants, movers, crowds, tile-memory, polygons, masks)
    HitboxSerial,
    /// On one thread, a pass for bounce alone (frames), or a grid of a horde (swarms)
    HandWritten,
    /// The shots in one `HitSwarm`, with default settings (swarms, swarm-memory)
    Swarm,
    /// The same on one thread (swarms)
    SwarmSerial,
    /// The shots in swarms of 100 (swarms)
    SmallSwarms,
    /// One swarm with `Swept`, against a horde, on one thread (swarms)
    SweptSwarm,
    /// The same with `HitOnce` (swarms)
    HitOnceSwarm,
    /// The same with scales from 0.75 to 1.25 (swarms)
    ScaledSwarm,
    /// bevy_rapier2d (frames, crowds)
    Rapier,
    /// avian2d (frames, movers, crowds)
    Avian,
    /// No plugin. It always runs, since costs are measured from it.
    #[value(skip)]
    Bare,
}

impl Contender {
    /// Whether it is another library, which only the `peers` feature builds.
    pub fn is_peer(self) -> bool {
        use Contender::*;
        matches!(
            self,
            Broccoli | PackedSpatialIndex | Parry | Kiddo | Rapier | Avian
        )
    }

    /// Whether it has shape tests of its own, which may go either way where shapes only touch.
    pub fn rounds_differently(self) -> bool {
        self.is_peer() || self == Self::HandWritten
    }

    /// Its name, and that of the setting if there is one.
    pub fn with_setting(self, setting: &str) -> String {
        match setting {
            "" => self.to_string(),
            _ => format!("{self} ({setting})"),
        }
    }
}

impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Quadtree => "our quadtree",
            Self::FixedLevels => "our quadtree, fixed",
            Self::Grid => "our grid",
            Self::BruteForce => "our brute force",
            Self::DoubleLoop => "double loop",
            Self::Textbook => "textbook quadtree",
            Self::Broccoli => "broccoli",
            Self::PackedSpatialIndex => "packed_spatial_index",
            Self::Parry => "parry2d",
            Self::Kiddo => "kiddo",
            Self::Hitbox => "bevy_hitbox",
            Self::HitboxSerial => "bevy_hitbox, serial",
            Self::HandWritten => "hand-written",
            Self::Swarm => "one swarm",
            Self::SwarmSerial => "one swarm, serial",
            Self::SmallSwarms => "small swarms",
            Self::SweptSwarm => "`Swept` swarm, serial",
            Self::ScaledSwarm => "scaled swarm, serial",
            Self::HitOnceSwarm => "`HitOnce` swarm, serial",
            Self::Rapier => "bevy_rapier2d",
            Self::Avian => "avian2d",
            Self::Bare => "bare frame",
        })
    }
}
