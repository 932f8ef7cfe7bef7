//! How far each member has come since the last pass.

use bevy::math::{Rot2, Vec2};

use super::HitSwarm;
use super::extras::Tracking;
use crate::geometry::world_shape::is_in_range;
use crate::member_id::MemberId;

/// What a pass takes from a swept swarm, and then the next.
pub(crate) struct Travels<'a> {
    pub travels: &'a mut Vec<Vec2>,
    /// The last rotations, if it sweeps its turns. NaN stands for none.
    pub turns: &'a mut Vec<Rot2>,
}

/// Which members sweep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sweepers {
    All,
    /// The last pass did not see the swarm where it is now.
    NewMembers,
    None,
}

impl HitSwarm {
    /// Makes the next pass skip a member's sweep, as when it wraps round the screen. Past the end, it
    /// does nothing.
    pub fn teleport(&mut self, index: usize) {
        self.note_starts();
        if let Some(start) = (self.extras.starts.as_mut()).and_then(|it| it.get_mut(index)) {
            *start = Vec2::NAN;
        }
    }

    /// Call it before any member moves.
    #[inline]
    pub(super) fn note_starts(&mut self) {
        if self.tracking == Tracking::NotYetMoved {
            self.tracking = Tracking::Since(MemberId::default());
            self.extras.starts = Some(self.positions.clone());
        }
    }

    /// For a pass that finds it not to be swept.
    #[inline]
    pub(crate) fn stop_tracking(&mut self) {
        if self.tracking != Tracking::Off {
            (self.tracking, self.extras.starts, self.extras.turns) = (Tracking::Off, None, None);
        }
    }

    /// Adds each member's travel to `out`, and makes where it is now the start of its next.
    ///
    /// As for an entity, a member that turns, or is new, sweeps its position. Any other sweeps the
    /// origin of its shape.
    pub(crate) fn take_travels(&mut self, is_turning: bool, sweepers: Sweepers, out: Travels) {
        let first_new = match core::mem::replace(&mut self.tracking, Tracking::Since(self.next_id))
        {
            Tracking::Since(id) => id,
            Tracking::NotYetMoved | Tracking::Off => self.next_id,
        };
        let (len, first, was_turning) =
            (self.len(), out.travels.len(), self.extras.turns.is_some());
        let mut starts = self
            .extras
            .starts
            .take()
            .unwrap_or_else(|| vec![Vec2::NAN; len]);
        match sweepers {
            Sweepers::All => {}
            Sweepers::None => starts.fill(Vec2::NAN),
            Sweepers::NewMembers => {
                let old = starts
                    .iter_mut()
                    .zip(&self.ids)
                    .filter(|(_, id)| **id < first_new);
                old.for_each(|(start, _)| *start = Vec2::NAN);
            }
        }

        if is_turning {
            let last = self
                .extras
                .turns
                .iter()
                .flatten()
                .zip(&starts)
                .zip(&self.ids);
            let (cos, sin) = (f32::NAN, f32::NAN);
            out.turns.extend(last.map(|((&turn, &start), &id)| {
                if id < first_new && is_in_range(start) {
                    turn
                } else {
                    Rot2 { cos, sin }
                }
            }));
        }
        match is_turning {
            true => self
                .extras
                .turns
                .get_or_insert_default()
                .clone_from(&self.rotations),
            false => self.extras.turns = None,
        }

        let travel = |start: Vec2, end: Vec2| {
            if is_in_range(start) {
                end - start
            } else {
                Vec2::ZERO
            }
        };
        let ways = starts.iter().zip(&self.positions);
        out.travels
            .extend(ways.map(|(&start, &end)| travel(start, end)));
        let offset = self.collider().offset();
        if offset == Vec2::ZERO {
            starts.copy_from_slice(&self.positions);
        } else {
            for (index, start) in starts.iter_mut().enumerate() {
                let origin = self.pose(index).0.transform_point2(offset);
                if self.ids[index] < first_new && !was_turning {
                    out.travels[first + index] = travel(*start, origin);
                }
                *start = if is_turning {
                    self.positions[index]
                } else {
                    origin
                };
            }
        }
        self.extras.starts = Some(starts);
    }
}
