//! The component that makes a ledge of a collider.

use bevy::ecs::{component::Component, reflect::ReflectComponent};
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
#[cfg(feature = "serialize")]
use bevy::reflect::{ReflectDeserialize, ReflectSerialize};

/// Makes [`move_and_slide`](crate::SpatialQuery::move_and_slide) meet a collider only from its own
/// +Y side, as a ledge that one can jump through. Hits and all other queries see it as usual.
///
/// It stops a body only with faces whose normal is within 46° (or
/// [`max_slope`](crate::SlideSettings::max_slope)) of its +Y, and judges by the body's motion relative to
/// its own. The same rules hold for [`HitTile::OneWay`](crate::HitTile::OneWay).
///
/// - A body that is only part of the way through falls back.
/// - One-way cells or colliders that touch, side by side or stacked, are one platform. Only its top holds
///   a body.
/// - A surface that rises through a body's feet picks it up, whether the body was falling or standing on
///   another floor.
/// - A surface that is teleported takes only the bodies that stood on it. It counts as teleported if it
///   moves by more than twice its last move plus twice the body's longer side.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
#[non_exhaustive]
pub struct OneWayCollider {}
