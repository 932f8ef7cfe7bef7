//! The component that makes a collider hit what it passes through.

use bevy::ecs::{component::Component, reflect::ReflectComponent};
use bevy::log::warn_once;
use bevy::math::Vec2;
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
#[cfg(feature = "serialize")]
use bevy::reflect::{ReflectDeserialize, ReflectSerialize};

use crate::geometry::world_shape::is_in_range;
use crate::request::Request;

/// Makes a fast collider hit what it passed through since the last pass, too.
///
/// Its present shape is swept along a straight line from where it was, or along an arc if it is
/// [`turning`](Self::turning). Two swept colliders use their relative motion; any other collider
/// counts as standing still where it is now. The hit has an [`Impact`](crate::Impact).
///
/// There is no sweep on the first pass after spawning, enabling,
/// [`restart`](crate::Collider::restart) or [`teleport`](Self::teleport), unless it is told
/// where it is [`starting_from`](Self::starting_from).
///
/// | case | outcome |
/// | --- | --- |
/// | It has rotated or changed its scale. | It has the present ones all the way, and its [offset](crate::Collider::with_offset) moves in a line. |
/// | It leaves something. | That pass still has the hit, with an impact at time 0. That describes the pair of parts that overlapped deepest, so its normal need not lead out of a tile map, a polygon or a compound. [`contact`](crate::SpatialQuery::contact) finds the way out. |
/// | It crosses a wall in one pass, and crosses back in the next. | Both passes have the hit, so it is one hit. Observe [`Hit`](crate::Hit) for each pass's impact, or restart the collider when it bounces. |
/// | It is a point, or a segment that moves along itself. | It is a [ray](crate::manual::queries#borders): it hits a border that it runs along or arrives on, but not one that it starts on and leaves. |
/// | It is mirrored. | That pass sweeps only the move of the entity's origin, and nothing if an ancestor has mirrored it. |
/// | Neither side has swept, as at point-blank range. | The hit has no impact. `contact` gives a point and a normal, and [`hit_parts`](crate::SpatialQuery::hit_parts) the parts. |
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
pub struct Swept {
    #[reflect(default)]
    #[cfg_attr(feature = "serialize", serde(default))]
    turning: bool,
    #[reflect(ignore)]
    #[cfg_attr(feature = "serialize", serde(skip))]
    request: Request,
    /// Where that says to start.
    #[reflect(ignore)]
    #[cfg_attr(feature = "serialize", serde(skip))]
    start: Option<Vec2>,
}

impl Swept {
    /// Sweeps the collider's turn too, the shorter way round, as a sword needs.
    ///
    /// It turns about the entity's origin, which moves in a line. So put the entity at the pivot, and
    /// give the shape an [offset](crate::Collider::with_offset). The
    /// [manual](crate::manual::hits#swings) has an example.
    ///
    /// - It works for every shape, and against colliders that are swept or turning themselves.
    /// - It misses nothing on the arc. Besides the [usual tolerance](crate::manual::shapes), a gap may count
    ///   as a hit if it is less than 0.0002 of the arc of the shape's farthest point, for each of the two that
    ///   turns. So a shape that turns while it touches another may hit it, unless it is a circle on its pivot.
    /// - Exactly half a turn counts as counterclockwise.
    /// - The turn is that of the world pose, parents included, but the origin still moves in a line. For a
    ///   sword in a hand that circles the shoulder, put the entity at the shoulder.
    /// - The present shape turns rigidly. Under a parent that is scaled unevenly, the true path is an
    ///   ellipse, and is not followed.
    /// - No turn is swept in the pass in which the entity is mirrored, or in which this takes the place of
    ///   the default.
    #[must_use]
    pub fn turning() -> Self {
        Self {
            turning: true,
            ..Self::default()
        }
    }

    /// Whether it sweeps the [turn](Self::turning) too.
    #[inline]
    #[must_use]
    pub fn is_turning(&self) -> bool {
        self.turning
    }

    /// Makes the next pass sweep in a line from where the entity's origin was at `start`, in world
    /// space: for a shot that moves before a pass has seen it at the muzzle.
    ///
    /// It holds even with a [`restart`](crate::Collider::restart). The pass takes the request, and
    /// a scene never stores it. A `start` that is NaN or out of range gives a warning, and no
    /// sweep.
    #[must_use]
    pub fn starting_from(mut self, start: Vec2) -> Self {
        self.teleport();
        if is_in_range(start) {
            self.start = Some(start);
        } else {
            warn_once!("`Swept::starting_from({start})` sweeps nothing: no collider can be there");
        }
        self
    }

    /// Skips the next pass's sweep, and those of the entity's descendants, as when a ship wraps round
    /// the screen. The entity itself needs no collider.
    pub fn teleport(&mut self) {
        (self.request, self.start) = (Request::pending(), None);
    }

    /// That of [`teleport`](Self::teleport) or [`starting_from`](Self::starting_from).
    #[inline(always)]
    pub(crate) fn request(&self) -> &Request {
        &self.request
    }

    /// Where the next pass is asked to start.
    #[inline(always)]
    pub(crate) fn requested_start(&self) -> Option<Vec2> {
        self.start.filter(|_| self.request.is_own())
    }
}
