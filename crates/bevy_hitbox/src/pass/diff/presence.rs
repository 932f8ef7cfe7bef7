//! Tells what has become of an entity that a pass has not seen.

use bevy::ecs::{entity::EntityHashSet, prelude::*, system::SystemParam};

use crate::compat::unfiltered::Unfiltered;
use crate::components::{HitOnce, HitOwner};
use crate::events::EndReason;
use crate::shape::collider::Collider;

#[derive(SystemParam)]
pub(crate) struct Presence<'w, 's> {
    all: Unfiltered<'w, 's, Has<Collider>>,
    owners: Unfiltered<'w, 's, &'static HitOwner>,
    pub(super) all_hitting_once: Unfiltered<'w, 's, (Entity, &'static HitOnce)>,
    pub(in crate::pass) hitting_once: Query<'w, 's, (Entity, &'static HitOnce)>,
}

impl Presence<'_, '_> {
    pub(super) fn reason_of_absence(&self, entity: Entity) -> EndReason {
        match self.all.get(entity) {
            Err(_) => EndReason::Despawned,
            Ok(false) => EndReason::ColliderRemoved,
            Ok(true) => EndReason::Disabled,
        }
    }

    /// Even if it is disabled.
    #[inline]
    pub(super) fn hits_once(&self, entity: Entity) -> bool {
        self.all_hitting_once.get(entity).is_ok()
    }

    /// A test of whether an entity exists, or some collider still names it as its owner.
    pub(in crate::pass) fn can_be_hit(&self) -> impl FnMut(Entity) -> bool {
        let (exists, mut named) = (|entity| self.all.get(entity).is_ok(), None::<EntityHashSet>);
        move |entity| {
            let gone = || {
                self.owners
                    .iter()
                    .map(|it| it.0)
                    .filter(|&it| !exists(it))
                    .collect()
            };
            exists(entity) || named.get_or_insert_with(gone).contains(&entity)
        }
    }
}
