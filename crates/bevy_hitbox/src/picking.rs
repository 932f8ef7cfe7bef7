//! Tells Bevy's picking which colliders lie under each pointer.

use bevy::app::{App, Plugin, PreUpdate};
use bevy::camera::{Camera, Projection, visibility::RenderLayers};
use bevy::ecs::prelude::*;
use bevy::log::warn_once;
use bevy::math::{Vec2, Vec3, Vec3Swizzles};
use bevy::picking::PickingSystems;
use bevy::picking::backend::{HitData, PointerHits, ray::RayMap};
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
use bevy::transform::components::GlobalTransform;

use crate::hierarchy::{KnownSpaces, Spaces};
use crate::query::{SpatialFilter, SpatialQuery};

/// A back end for Bevy's picking, so that pointer events reach colliders.
/// [`CollisionPickingSettings`] limits it, and the [manual](crate::manual::picking) has an example.
///
/// | case | outcome |
/// | --- | --- |
/// | depth | It is the z of the collider's `GlobalTransform`. |
/// | `Pickable` | It works as for sprites, but a collider needs none. |
/// | cameras | Every active orthographic one picks, within its viewport and between its near and far planes. |
/// | [`HitSpace`](crate::HitSpace) | A camera picks in its own space, which it may inherit. |
/// | `RenderLayers` | The camera and the collider must share one. |
/// | a child collider | Its events bubble up through `ChildOf`, as all pointer events do. They do not follow `HitOwner`. |
///
/// Without Bevy's `PickingPlugin` and a [`CollisionPlugin`](crate::CollisionPlugin), it warns and
/// picks nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct CollisionPickingPlugin;

impl Plugin for CollisionPickingPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<CollisionPickingSettings>()
            .register_type::<CollisionPickingCamera>()
            .init_resource::<CollisionPickingSettings>()
            .add_systems(PreUpdate, pick.in_set(PickingSystems::Backend));
    }
}

/// What [`CollisionPickingPlugin`] picks, and through which cameras. The default is all.
#[derive(Resource, Clone, Debug, PartialEq, Eq, Reflect)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[non_exhaustive]
pub struct CollisionPickingSettings {
    /// Only colliders whose [`member_of`](crate::HitLayers::member_of) shares a bit with this are
    /// picked. The others do not block the pointer either.
    pub layers: u32,
    /// Whether only cameras with a [`CollisionPickingCamera`] pick.
    pub require_markers: bool,
}

impl Default for CollisionPickingSettings {
    fn default() -> Self {
        Self {
            layers: u32::MAX,
            require_markers: false,
        }
    }
}

/// Lets a camera pick colliders in spite of [`CollisionPickingSettings::require_markers`].
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[type_path = "bevy_hitbox"]
pub struct CollisionPickingCamera;

type View<'a> = (
    &'a Camera,
    &'a Projection,
    &'a GlobalTransform,
    Option<&'a RenderLayers>,
    Has<CollisionPickingCamera>,
);

/// Bevy makes rays only for active cameras whose viewport holds the pointer. Later it sorts the
/// hits of all back ends by depth, and applies `Pickable`.
fn pick(
    from_other_plugins: Option<(Res<RayMap>, MessageWriter<PointerHits>, SpatialQuery)>,
    settings: Res<CollisionPickingSettings>,
    cameras: Query<View>,
    colliders: Query<(&GlobalTransform, Option<&RenderLayers>)>,
    (spaces, mut known): (Spaces, Local<KnownSpaces>),
) {
    let Some((rays, mut hits, space)) = from_other_plugins else {
        warn_once!("CollisionPickingPlugin needs Bevy's PickingPlugin and a CollisionPlugin");
        return;
    };
    known.clear(&spaces);
    for (id, ray) in rays.iter() {
        let Ok((camera, Projection::Orthographic(projection), pose, shown, is_marked)) =
            cameras.get(id.camera)
        else {
            continue;
        };
        if settings.require_markers && !is_marked {
            continue;
        }
        let (length, to_view) = (projection.far - projection.near, pose.affine().inverse());
        let pick = |entity| {
            let (place, layers) = colliders.get(entity).ok()?;
            let distance = (place.translation().z - ray.origin.z) / ray.direction.z;
            let point = ray.get_point(distance);
            let is_picked = (shown.unwrap_or_default()).intersects(layers.unwrap_or_default())
                && (0.0..=length).contains(&distance)
                && space.shape_of(entity)?.contains(point.xy());
            // Measured as for sprites, so that the two sort among each other.
            let depth = -projection.near - to_view.transform_point3(point).z;
            let hit = HitData::new(id.camera, depth, Some(point), Some(Vec3::Z));
            is_picked.then_some((entity, hit))
        };
        // The ray of a tilted camera meets each z at another point. Any other stands still in
        // x and y, but a query needs some length.
        let across = ray.direction.xy() * length;
        let (origin, direction) = (ray.origin.xy(), across.normalize_or(Vec2::X));
        let max_distance = across.length().max(f32::MIN_POSITIVE);
        let filter = SpatialFilter::layers(settings.layers).in_space(known.of(&spaces, id.camera));
        let candidates = space.ray_hits(origin, direction, max_distance, filter);
        let picks = candidates.filter_map(|hit| pick(hit.entity)).collect();
        hits.write(PointerHits::new(id.pointer, picks, camera.order as f32));
    }
}
