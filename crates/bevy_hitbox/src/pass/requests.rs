//! Takes the requests to restart and to teleport that posing has acted on.

use bevy::ecs::{prelude::*, system::SystemParam};
use hitbox_broadphase::Buffer;

use crate::compat::unfiltered::Unfiltered;
use crate::components::Swept;
use crate::shape::collider::Collider;

/// The entities on which posing has found a request since the last pass.
#[derive(Resource, Default)]
pub(crate) struct Noticed(pub(super) Vec<Entity>);

#[derive(SystemParam)]
pub(crate) struct Requests<'w, 's> {
    noticed: ResMut<'w, Noticed>,
    holders: Unfiltered<'w, 's, (Option<&'static Collider>, Option<&'static Swept>)>,
}

impl Requests<'_, '_> {
    /// Clears them, and refills `restarted`.
    pub(super) fn take(&mut self, restarted: &mut Vec<Entity>) {
        restarted.reuse();
        for &entity in &self.noticed.0 {
            let (collider, swept) = self.holders.get(entity).unwrap_or_default();
            if let Some(swept) = swept {
                swept.request().take();
            }
            restarted.extend(
                collider
                    .filter(|it| it.restart_request().take())
                    .map(|_| entity),
            );
        }
        self.noticed.0.reuse();
    }
}
