//! What has become of the colliders that hit in the last pass.

use bevy::ecs::{prelude::*, system::SystemParam};

use crate::compat::unfiltered::Unfiltered;
use crate::history::Member;
use crate::proxies::{Form, Proxies};
use crate::{Collider, EndReason};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Unchanged,
    /// Its layers, its owner or its set differ, which may or may not rule a hit out.
    Relabeled,
    /// All its hits end.
    Gone(EndReason),
}

/// Tells why an entity is missing from the pass. It reads no component, so it blocks no system.
#[derive(SystemParam)]
pub(crate) struct Presence<'w, 's> {
    entities: Unfiltered<'w, 's, Has<Collider>>,
}

impl Presence<'_, '_> {
    #[inline]
    pub(super) fn fate(&self, member: &Member, proxies: &Proxies) -> Status {
        let Some(id) = proxies.find(member.entity) else {
            return Status::Gone(self.why_missing(member.entity));
        };
        let proxy = proxies.get(id);
        if matches!(proxy.form, Form::Invalid) {
            Status::Gone(EndReason::Invalid)
        } else if Member::new(proxy, id.set()) == *member {
            Status::Unchanged
        } else if proxy.restart.supersedes(member.restart) {
            Status::Gone(EndReason::Restarted)
        } else {
            Status::Relabeled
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
pub(super) fn first_loss(fates: [Status; 2]) -> Option<EndReason> {
    let reason = |fate| {
        if let Status::Gone(reason) = fate {
            Some(reason)
        } else {
            None
        }
    };
    fates.into_iter().filter_map(reason).min()
}

/// Why the hit between two `members` of the last pass has ended.
#[inline]
pub(super) fn end_reason(
    members: [&Member; 2],
    fates: [Status; 2],
    proxies: &Proxies,
) -> EndReason {
    if fates == [Status::Unchanged; 2] {
        return EndReason::Separated;
    }
    first_loss(fates).unwrap_or_else(|| {
        let now = |member: &Member| {
            proxies
                .find(member.entity)
                .map(|id| Member::new(proxies.get(id), id.set()))
        };
        match members.map(now) {
            [Some(member), Some(other)] if member.can_hit(&other) => EndReason::Separated,
            _ => EndReason::Filtered,
        }
    })
}
