//! What a swept collider's ancestors do to its sweep, besides moving it.

use bevy::ecs::prelude::*;
use bevy::transform::components::Transform;

use crate::compat::unfiltered::Unfiltered;
use crate::components::Swept;
use crate::hierarchy::Memo;
use crate::shape::collider::Collider;

pub(super) type Ancestors<'w, 's> = Unfiltered<
    'w,
    's,
    (
        Option<&'static ChildOf>,
        Option<&'static Transform>,
        Option<&'static Collider>,
        Option<&'static Swept>,
    ),
>;

#[derive(Clone, Copy, Default)]
pub(super) struct Heritage {
    pub is_restarted: bool,
    pub is_teleported: bool,
    pub is_mirrored: bool,
}

/// Those of the parents that one thread has met in this pass.
#[derive(Default)]
pub(super) struct Heritages(Memo<Heritage, Heritage>);

impl Heritages {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// What the children of `parent` take. It adds each ancestor with a request to those `noticed`.
    #[inline]
    pub fn of(
        &mut self,
        ancestors: &Ancestors,
        parent: Entity,
        noticed: &mut Vec<Entity>,
    ) -> Heritage {
        let read = |entity| {
            let (child_of, transform, collider, swept) = ancestors.get(entity).ok()?;
            let own = Heritage {
                is_restarted: collider.is_some_and(|it| it.restart_request().notice()),
                is_teleported: swept.is_some_and(|it| it.request().notice()),
                is_mirrored: transform.is_some_and(is_mirrored),
            };
            Some((own, child_of.map(ChildOf::parent)))
        };
        let descend = |above: Heritage, entity, own: Heritage| {
            noticed.extend((own.is_restarted || own.is_teleported).then_some(entity));
            Heritage {
                is_restarted: above.is_restarted || own.is_restarted,
                is_teleported: above.is_teleported || own.is_teleported,
                is_mirrored: above.is_mirrored != own.is_mirrored,
            }
        };
        (self.0.known(parent))
            .unwrap_or_else(|| self.0.work_out(parent, read, Default::default(), descend))
    }
}

/// By a negative scale, or by a turn that shows its back.
#[inline(always)]
pub(super) fn is_mirrored(transform: &Transform) -> bool {
    let (rotation, scale) = (transform.rotation, transform.scale);
    let shows_its_back = rotation.x * rotation.x + rotation.y * rotation.y > 0.5;
    (scale.x < 0.0) ^ (scale.y < 0.0) ^ shows_its_back
}
