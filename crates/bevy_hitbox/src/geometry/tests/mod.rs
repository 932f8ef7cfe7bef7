//! Holds the geometry to oracles that share no code with it.

mod cost;
mod extremes;
mod filter;
mod moving;
mod oracle;
mod placement;
mod prepared;
mod resting;
mod whole_numbers;

use bevy::math::{DVec2, Vec2};
use fastrand::Rng;

use super::cast::ray::{RayHit, ray};
use super::cast::shape::cast_of;
use super::composite::swept_aabb::Path;
use super::world_shape::WorldShape;
use crate::pose::Pose;
use crate::shape::ColliderShape;
use crate::shape::collider::Collider;
use crate::shape::composite::Shared;
use crate::shape::error::InvalidShape;
use crate::shape::outline::PreparedOutline;
use oracle::{Body, KINDS, Region, point_within};

impl Body {
    fn world_shape(&self) -> WorldShape<'_> {
        self.collider.world_shape(self.transform().into()).unwrap()
    }

    /// The shape as a pass sees it, given what [`prepare`] made of the collider.
    fn prepared_shape<'a>(&self, prepared: &'a PreparedOutline) -> WorldShape<'a> {
        let (collider, pose) = (&self.collider, Pose::from(self.transform()));
        let swap = |_| Ok::<_, InvalidShape>(Shared::Outline(prepared.outline()));
        WorldShape::new(collider.shape(), collider.offset(), &pose.0, swap)
            .unwrap()
            .0
    }

    fn moved(&self, by: Vec2) -> Self {
        Self {
            position: self.position + by,
            ..self.clone()
        }
    }

    /// Its share of the tolerance that the manual states.
    fn tolerance(&self, region: &Region) -> f64 {
        let position = self.position.as_dvec2();
        let reach = region
            .corners()
            .map(|corner| corner.distance(position))
            .fold(0.0, f64::max);
        2e-6 * reach + 2e-7 * position.length()
    }
}

fn cast_ray(origin: Vec2, direction: DVec2, length: f32, shape: &WorldShape) -> Option<RayHit> {
    let mut ray = ray(origin, Vec2::X, length)?;
    ray.cast.path.direction = direction;
    ray.hit_on(shape)
}

fn cast_shape(a: &WorldShape, direction: DVec2, length: f32, b: &WorldShape) -> Option<RayHit> {
    let cast = cast_of(
        a,
        Path {
            direction,
            ..Path::along(Vec2::X, length)?
        },
    );
    let hit = cast.resolve(
        cast.first_stop_from_anywhere((a, b), length.into())?,
        (a, b),
    );
    Some(RayHit {
        distance: hit.distance as f32,
        point: hit.point.as_vec2(),
        normal: hit.normal.as_vec2(),
        part: hit.parts[1],
    })
}

fn prepare(collider: &Collider) -> PreparedOutline {
    let mut prepared = PreparedOutline::default();
    if let Some(outline) = collider.shape().outline() {
        prepared.rebuild(outline);
    }
    prepared
}

/// Two random bodies near each other, with what the oracle knows of them.
struct Pair {
    a: Body,
    b: Body,
    a_region: Region,
    b_region: Region,
    /// The moves of `a` that bring it into touch with `b`.
    moves: Region,
    tolerance: f64,
}

impl core::fmt::Debug for Pair {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        write!(f, "\n{:?}\n{:?}\n", self.a, self.b)
    }
}

/// Calls `check` with `rounds` pairs of each kind of shape with each, near and far from the origin.
fn for_each_pair(seed: u64, rounds: usize, mut check: impl FnMut(&mut Rng, &Pair)) {
    let rng = &mut Rng::with_seed(seed);
    for case in 0..rounds * KINDS * KINDS {
        let reach = [0.0, 0.0, 100.0, 1e4][rng.usize(..4)];
        let place = point_within(rng, reach);
        let [a, b] = [case % KINDS, case / KINDS % KINDS].map(|kind| {
            let position = place + point_within(rng, 3.0);
            Body::random(rng, kind, position)
        });
        let (a_region, b_region) = (a.region(), b.region());
        let tolerance = a.tolerance(&a_region) + b.tolerance(&b_region);
        let moves = b_region.moves_of(&a_region);
        check(
            rng,
            &Pair {
                a,
                b,
                a_region,
                b_region,
                moves,
                tolerance,
            },
        );
    }
}

/// Two close shares of the way from 0 to 1, between which `holds` changes its answer.
fn bisect(holds: impl Fn(f32) -> bool) -> [f32; 2] {
    let (at_start, mut low, mut high) = (holds(0.0), 0.0, 1.0_f32);
    for _ in 0..30 {
        let middle = high.midpoint(low);
        if holds(middle) == at_start {
            low = middle
        } else {
            high = middle
        }
    }
    [low, high]
}
