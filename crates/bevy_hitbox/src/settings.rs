//! How a pass does its work.

use core::fmt;

use bevy::ecs::{reflect::ReflectResource, resource::Resource};
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
#[cfg(feature = "serialize")]
use bevy::reflect::{ReflectDeserialize, ReflectSerialize};
use hitbox_broadphase::{self as broadphase, Level, Method};

/// The settings of the pass. A change holds from the next pass.
///
/// The defaults suit nearly every game. Only [`max_hits`](Self::max_hits) can change which hits
/// are found, or their order.
#[derive(Resource, Clone, Debug, PartialEq, Reflect)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    serde(default),
    reflect(Serialize, Deserialize)
)]
#[non_exhaustive]
pub struct CollisionSettings {
    /// Who finds the pairs of overlapping boxes. Spatial queries always use the quadtree.
    pub broad_phase: BroadPhase,
    /// How deep the quadtree goes.
    pub level: QuadtreeLevel,
    /// The width of a cell of [`BroadPhase::Grid`]. With `None`, the default, the grid chooses.
    ///
    /// Cells are enlarged where they would far outnumber the colliders.
    pub grid_cell_size: Option<f32>,
    /// Past this many hits in one [`HitSpace`](crate::HitSpace), counting each direction, a pass sheds
    /// hits inside [piles](crate::manual::limits#piles). All other hits stay exact. The default is 2²⁰.
    /// The hits of a space's swarms have the same bound again, but are shed with no regard to the last pass.
    ///
    /// A hit is shed only between two *crowded* colliders. Each must overlap very many others that have
    /// the other's [`HitLayers`](crate::HitLayers) value: 64, or `max_hits` divided by the colliders of
    /// the space, if that is more. Which hits are shed depends only on this setting, the shapes, their
    /// [order](crate::manual::hits#order) and [`Hits`](crate::Hits), so it rolls back.
    ///
    /// Bounding boxes that overlap with no hit, as those of one owner do, cost time too. So there are
    /// three more rules:
    ///
    /// - A space is past the bound if more than 8 × `max_hits` pairs of boxes, and more than 128 for
    ///   each collider, overlap with no hit.
    /// - A collider is crowded if its box overlaps more than 128 boxes of one value, and more than
    ///   16 × `max_hits` divided by the colliders.
    /// - If a space has more than 32 values of `HitLayers`, the rarest count as one value.
    pub max_hits: usize,
    /// Whether large passes use the threads of Bevy's `ComputeTaskPool`. The default is `true`.
    pub parallel: bool,
    /// The vector instructions to use.
    pub instruction_set: InstructionSet,
    /// Whether a pass writes [`HitStarted`](crate::HitStarted) and [`HitEnded`](crate::HitEnded)
    /// messages. The default is `true`. Without them, their buffers take no memory,
    /// observers still run, and
    /// [`Hits::started`](crate::Hits::started) and [`ended`](crate::Hits::ended) have the events.
    pub write_messages: bool,
}

impl Default for CollisionSettings {
    fn default() -> Self {
        Self {
            broad_phase: BroadPhase::default(),
            level: QuadtreeLevel::default(),
            grid_cell_size: None,
            max_hits: 1 << 20,
            parallel: true,
            instruction_set: InstructionSet::default(),
            write_messages: true,
        }
    }
}

impl CollisionSettings {
    pub(crate) fn method(&self) -> Method {
        match self.broad_phase {
            BroadPhase::Quadtree => Method::Quadtree,
            BroadPhase::Grid => Method::Grid {
                cell_size: self.grid_cell_size,
            },
            BroadPhase::BruteForce => Method::BruteForce,
        }
    }

    pub(crate) fn simd(&self) -> fearless_simd::Level {
        self.instruction_set.for_index().level()
    }
}

/// A way to find the pairs of overlapping boxes. All find the same ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Clone, Debug, Default, PartialEq, Hash)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum BroadPhase {
    /// The [`LinearQuadtree`](crate::LinearQuadtree).
    #[default]
    Quadtree,
    /// A uniform grid.
    Grid,
    /// Every box against every other that its layers allow. The time grows as the square.
    BruteForce,
}

/// How deep the quadtree goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Clone, Debug, Default, PartialEq, Hash)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum QuadtreeLevel {
    /// Deep only where it is crowded.
    #[default]
    Auto,
    /// Down to 2ⁿ by 2ⁿ cells and no further. Level 0 is brute force, and a level above
    /// [`MAX`](Self::MAX) counts as that.
    Fixed(u8),
}

impl QuadtreeLevel {
    /// The deepest fixed level.
    pub const MAX: u8 = Level::MAX;

    pub(crate) fn for_index(self) -> Level {
        match self {
            Self::Auto => Level::Auto,
            Self::Fixed(level) => Level::Fixed(level),
        }
    }
}

/// The vector instructions of the pass, chosen at run time. All give the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Clone, Debug, Default, PartialEq, Hash)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum InstructionSet {
    /// The best that the processor has. Asking for a set that it lacks gives the same.
    #[default]
    Auto,
    /// What the compiler may assume: SSE2 on x86-64, NEON on 64-bit ARM.
    Baseline,
    /// SSE4.2, on x86.
    Sse4_2,
    /// AVX2, on x86.
    Avx2,
    /// AVX-512 as of Ice Lake and Zen 4, on x86.
    Avx512,
}

impl InstructionSet {
    /// The sets that this processor has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [Self::Baseline, Self::Sse4_2, Self::Avx2, Self::Avx512]
            .into_iter()
            .filter(|set| set.for_index().resolve() == set.for_index())
    }

    /// The set that is used when this one is asked for.
    pub(crate) fn resolve(self) -> Self {
        let used = self.for_index().resolve();
        Self::available()
            .find(|set| set.for_index() == used)
            .unwrap_or(self)
    }

    pub(crate) fn for_index(self) -> broadphase::InstructionSet {
        match self {
            Self::Auto => broadphase::InstructionSet::Auto,
            Self::Baseline => broadphase::InstructionSet::Baseline,
            Self::Sse4_2 => broadphase::InstructionSet::Sse4_2,
            Self::Avx2 => broadphase::InstructionSet::Avx2,
            Self::Avx512 => broadphase::InstructionSet::Avx512,
        }
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.for_index().fmt(formatter)
    }
}
