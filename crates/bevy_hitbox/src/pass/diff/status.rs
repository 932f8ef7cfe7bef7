//! What has become of the colliders that hit in the last pass, and so why their hits end.

use bevy::ecs::prelude::*;
use hitbox_broadphase::BoxId;

use crate::compat::unfiltered::Unfiltered;
use crate::events::EndReason;
use crate::history::table::Member;
use crate::linear_quadtree::LinearQuadtree;
use crate::shape::collider::Collider;

/// Tells why an entity is missing from the pass. It reads no component, so it blocks no system.
pub(crate) type Presence<'w, 's> = Unfiltered<'w, 's, Has<Collider>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Unchanged,
    /// Its layers, its owner or its being static differ, which may or may not rule a hit out.
    Relabeled,
    /// All its hits end.
    Gone(EndReason),
}

impl Status {
    /// With the member's proxy, unless it is gone.
    #[inline(always)]
    pub fn of(
        member: &Member,
        tree: &LinearQuadtree,
        presence: &Presence,
    ) -> (Self, Option<BoxId>) {
        let Some(id) = tree.proxies.find(member.entity) else {
            let reason = match presence.get(member.entity) {
                Err(_) => EndReason::Despawned,
                Ok(false) => EndReason::ColliderRemoved,
                Ok(true) => EndReason::Disabled,
            };
            return (Self::Gone(reason), None);
        };
        // A skipped collider is on no layer, so only one that differs can be skipped.
        let now = tree.member(id);
        if now == *member {
            (Self::Unchanged, Some(id))
        } else if tree.proxies.packed_shape(id).is_none() {
            (Self::Gone(EndReason::Invalid), None)
        } else if now.restart.supersedes(member.restart) {
            (Self::Gone(EndReason::Restarted), None)
        } else {
            (Self::Relabeled, Some(id))
        }
    }
}

/// Why a hit must end if either of its colliders is gone.
pub(super) fn first_loss(statuses: [Status; 2]) -> Option<EndReason> {
    let reason = |status| match status {
        Status::Gone(reason) => Some(reason),
        Status::Unchanged | Status::Relabeled => None,
    };
    statuses.into_iter().filter_map(reason).min()
}

/// Why the hit between two `members` of the last pass has ended.
#[inline(always)]
pub(super) fn end_reason(
    members: [&Member; 2],
    statuses: [Status; 2],
    tree: &LinearQuadtree,
) -> EndReason {
    if statuses == [Status::Unchanged; 2] {
        return EndReason::Separated;
    }
    first_loss(statuses).unwrap_or_else(|| {
        match members.map(|member| Some(tree.member(tree.proxies.find(member.entity)?))) {
            [Some(member), Some(other)] if member.can_hit(&other) => EndReason::Separated,
            _ => EndReason::Filtered,
        }
    })
}
