//! The component that keeps rooms apart.

use bevy::ecs::{component::Component, reflect::ReflectComponent};
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
#[cfg(feature = "serialize")]
use bevy::reflect::{ReflectDeserialize, ReflectSerialize};
use hitbox_broadphase::SpaceId;

/// The room, floor or match that an entity is in. Things in different spaces never meet, even at the
/// same coordinates, and each space gives the events that it would give alone.
///
/// An entity without one has its nearest ancestor's, or else the default, 0. A query sees
/// [one space](crate::SpatialFilter::in_space). A change of space ends a collider's hits as
/// [`Filtered`](crate::EndReason::Filtered), and sweeps nothing. Two colliders that change together
/// start a new hit. An empty space costs nothing.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// let mut app = App::new();
/// app.add_plugins(CollisionPlugin::default());
/// for number in 1..=2 {
///     app.world_mut().spawn((HitSpace(number), children![Collider::circle(8.0)]));
/// }
/// app.update();
/// assert!(app.world().resource::<Hits>().is_empty());
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
pub struct HitSpace(pub u32);

impl HitSpace {
    #[inline(always)]
    pub(crate) fn for_index(self) -> SpaceId {
        SpaceId(self.0)
    }
}
