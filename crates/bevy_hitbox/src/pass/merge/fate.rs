//! What has become of the colliders that hit in the last pass.

use bevy::ecs::{prelude::*, system::SystemParam};

use crate::bodies::{Bodies, Form};
use crate::hits::Member;
use crate::pass::unfiltered::Unfiltered;
use crate::{Collider, EndReason};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    Unchanged,
    /// Its layers, its owner or its set differ, which may or may not rule a hit out.
    Relabeled,
    /// All its hits end.
    Gone(EndReason),
}

/// Tells why an entity is missing from the pass. It reads no component, so it blocks no system.
#[derive(SystemParam)]
pub(crate) struct Roll<'w, 's> {
    entities: Unfiltered<'w, 's, Has<Collider>>,
}

impl Roll<'_, '_> {
    #[inline]
    pub(super) fn fate(&self, member: &Member, bodies: &Bodies) -> Fate {
        let Some(id) = bodies.find(member.entity) else {
            return Fate::Gone(self.why_missing(member.entity));
        };
        let body = bodies.get(id);
        if matches!(body.form, Form::Invalid) {
            Fate::Gone(EndReason::Invalid)
        } else if Member::new(body, id.set()) == *member {
            Fate::Unchanged
        } else if body.restart.supersedes(member.restart) {
            Fate::Gone(EndReason::Restarted)
        } else {
            Fate::Relabeled
        }
    }

    fn why_missing(&self, entity: Entity) -> EndReason {
        match self.entities.get(entity) {
            Err(_) => EndReason::Despawned,
            Ok(false) => EndReason::ColliderRemoved,
            Ok(true) => EndReason::Disabled,
        }
    }
}

/// Why a hit must end if either of its colliders is gone.
pub(super) fn first_loss(fates: [Fate; 2]) -> Option<EndReason> {
    let reason = |fate| {
        if let Fate::Gone(reason) = fate {
            Some(reason)
        } else {
            None
        }
    };
    fates.into_iter().filter_map(reason).min()
}

/// Why the hit between two `members` of the last pass has ended.
#[inline]
pub(super) fn end_reason(members: [&Member; 2], fates: [Fate; 2], bodies: &Bodies) -> EndReason {
    if fates == [Fate::Unchanged; 2] {
        return EndReason::Separated;
    }
    first_loss(fates).unwrap_or_else(|| {
        let now = |member: &Member| {
            bodies
                .find(member.entity)
                .map(|id| Member::new(bodies.get(id), id.set()))
        };
        match members.map(now) {
            [Some(member), Some(other)] if member.can_hit(&other) => EndReason::Separated,
            _ => EndReason::Filtered,
        }
    })
}
