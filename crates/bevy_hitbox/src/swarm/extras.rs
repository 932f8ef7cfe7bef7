//! What a swarm keeps for each member only if it uses some feature.

use bevy::math::{Rot2, Vec2};
use hitbox_broadphase::Buffer;

use super::member_targets::MemberTargets;
use crate::member_id::MemberId;

/// What a swarm knows of where its members were. It cannot see whether its entity is
/// [`Swept`](crate::Swept), so it takes that to be so until a pass has told it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Tracking {
    /// No pass has seen it, and no member has moved from where it was pushed.
    #[default]
    NotYetMoved,
    /// Members from this id on were pushed since the last pass.
    Since(MemberId),
    Off,
}

/// Each column that is there is as long as the swarm.
#[derive(Clone, Default)]
pub(crate) struct Extras {
    pub scales: Option<Vec<f32>>,
    /// Where each was at the last pass, or was pushed. NaN stands for no sweep.
    pub starts: Option<Vec<Vec2>>,
    /// How each was turned then, if it sweeps its turns.
    pub turns: Option<Vec<Rot2>>,
    /// What each has hit, if it hits once.
    pub targets: Option<MemberTargets>,
}

/// Does the same to each column that is there.
macro_rules! for_each_column {
    ($extras:expr, |$column:ident| $body:expr) => {{
        let Extras {
            scales,
            starts,
            turns,
            targets,
        } = $extras;
        if let Some($column) = scales {
            $body;
        }
        if let Some($column) = starts {
            $body;
        }
        if let Some($column) = turns {
            $body;
        }
        if let Some($column) = targets {
            $body;
        }
    }};
}

impl Extras {
    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.scales.is_none() & self.starts.is_none() & self.targets.is_none()
    }

    #[inline(always)]
    pub(super) fn push(&mut self, position: Vec2, rotation: Rot2) {
        self.scales.iter_mut().for_each(|it| push(it, 1.0));
        self.starts.iter_mut().for_each(|it| push(it, position));
        self.turns.iter_mut().for_each(|it| push(it, rotation));
        self.targets.iter_mut().for_each(MemberTargets::push);
    }

    #[inline(always)]
    pub(super) fn swap_remove(&mut self, index: usize) {
        for_each_column!(self, |column| column.swap_remove(index));
    }

    #[inline(always)]
    pub(super) fn swap(&mut self, a: usize, b: usize) {
        for_each_column!(self, |column| column.swap(a, b));
    }

    pub(super) fn fit(&mut self, len: usize) {
        for_each_column!(self, |column| column.fit(len));
    }

    pub(super) fn clear(&mut self) {
        for_each_column!(self, |column| column.clear());
    }
}

/// Doubling could leave half of a huge swarm's memory unused.
#[inline(always)]
pub(super) fn push<T>(column: &mut Vec<T>, value: T) {
    if column.len() == column.capacity() {
        column.reserve_exact(column.len() / 16 + 16);
    }
    column.push(value);
}
