//! The rules, written as plainly as can be: whole numbers, and every collider against every other.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;

use bevy::ecs::entity_disabling::Disabled;
use bevy::math::I64Vec2;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::Hidden;

/// A transform in a form that the model can follow exactly.
#[derive(Component, Clone, Copy, Debug)]
pub struct Place {
    pub spot: I64Vec2,
    pub quarter_turns: u8,
    pub scale: i64,
    pub is_mirrored: bool,
    pub is_nan: bool,
}

impl Place {
    pub fn transform(self) -> Transform {
        let translation = if self.is_nan {
            Vec2::NAN
        } else {
            self.spot.as_vec2()
        };
        Transform {
            translation: translation.extend(0.0),
            rotation: Quat::from_rotation_z(f32::from(self.quarter_turns) * FRAC_PI_2),
            scale: self.scales().as_vec2().extend(1.0),
        }
    }

    fn scales(self) -> I64Vec2 {
        I64Vec2::new(if self.is_mirrored { -1 } else { 1 }, 1) * self.scale
    }

    fn carry(self, point: I64Vec2) -> I64Vec2 {
        (0..self.quarter_turns).fold(point * self.scales(), |point, _| point.perp()) + self.spot
    }
}

/// Tells one call of [`Collider::restart`] from another. It is 0 if the collider has had none.
#[derive(Component, Default)]
pub struct LastRestart(pub u64);

/// A rectangle from `min` to `max`, grown by `radius`.
#[derive(Clone, Copy)]
struct Body {
    min: I64Vec2,
    max: I64Vec2,
    radius: i64,
    layers: HitLayers,
    owner: Entity,
    is_static: bool,
    last_restart: u64,
}

impl Body {
    /// The body of `entity`, or the reason that it has none.
    fn of(world: &World, entity: Entity) -> Result<Self, EndReason> {
        let parts = world.get_entity(entity).or(Err(EndReason::Despawned))?;
        let collider: &Collider = parts.get().ok_or(EndReason::ColliderRemoved)?;
        if parts.contains::<Disabled>() || parts.contains::<Hidden>() {
            return Err(EndReason::Disabled);
        }
        let (half_size, mut radius) = match *collider.shape() {
            ColliderShape::Circle { radius } => (Vec2::ZERO, radius as i64),
            ColliderShape::Rectangle { width, height } => (Vec2::new(width, height) / 2.0, 0),
            _ => (Vec2::ZERO, 0),
        };
        if radius < 0 {
            return Err(EndReason::Invalid);
        }

        let mut corners = [-half_size, half_size].map(|it| (collider.offset() + it).as_i64vec2());
        let (mut next, mut visited) = (Some(entity), Vec::new());
        while let Some(link) = next {
            let place = *world.get::<Place>(link).unwrap();
            if place.is_nan || visited.contains(&link) {
                return Err(EndReason::Invalid);
            }
            visited.push(link);
            corners = corners.map(|corner| place.carry(corner));
            radius *= place.scale;
            next = world.get::<ChildOf>(link).map(ChildOf::parent);
        }
        Ok(Self {
            min: corners[0].min(corners[1]),
            max: corners[0].max(corners[1]),
            radius,
            layers: parts.get().copied().unwrap_or_default(),
            owner: parts.get::<HitOwner>().map_or(entity, |owner| owner.0),
            is_static: parts.contains::<StaticCollider>(),
            last_restart: parts.get::<LastRestart>().unwrap().0,
        })
    }

    fn detects(&self, other: &Self) -> bool {
        self.layers.detects & other.layers.member_of != 0 && !(self.is_static && other.is_static)
    }

    fn may_hit(&self, other: &Self) -> bool {
        self.detects(other) && self.owner != other.owner
    }

    /// How far apart the rectangles are on each axis. It is negative where they overlap.
    fn gap(&self, other: &Self) -> I64Vec2 {
        (self.min - other.max).max(other.min - self.max)
    }

    fn boxes_overlap(&self, other: &Self) -> bool {
        self.gap(other).max_element() < self.radius + other.radius
    }

    fn overlaps(&self, other: &Self) -> bool {
        let (gap, radius) = (self.gap(other), self.radius + other.radius);
        gap.max_element() < 0 || gap.max(I64Vec2::ZERO).length_squared() < radius * radius
    }
}

/// A hit, and the restarts of its two colliders as of the pass that found it.
#[derive(Clone, Copy)]
struct Record {
    hit: Hit,
    restarts: [u64; 2],
}

/// Hits by the indices of their entities.
type Records = BTreeMap<[u32; 2], Record>;

/// All that a pass has to show.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub ended: Vec<HitEnded>,
    pub started: Vec<HitStarted>,
    pub hits: Vec<Hit>,
    pub colliders: usize,
    pub skipped: usize,
    pub overflowed: bool,
}

#[derive(Default)]
pub struct Model {
    records: Records,
}

impl Model {
    /// What a pass over `entities` must now find.
    pub fn pass(&mut self, world: &World, entities: &[Entity]) -> Outcome {
        let states: Vec<_> = entities
            .iter()
            .map(|&entity| (entity, Body::of(world, entity)))
            .collect();
        let bodies: Vec<_> = (states.iter())
            .filter_map(|&(entity, body)| Some((entity, body.ok()?)))
            .collect();
        let (found, box_pairs) = search(&bodies);
        let max_hits = world.resource::<CollisionSettings>().max_hits;
        let mut outcome = Outcome {
            colliders: bodies.len(),
            skipped: (states
                .iter()
                .filter(|(_, body)| body.err() == Some(EndReason::Invalid)))
            .count(),
            overflowed: found.len() > max_hits || box_pairs > 4 * max_hits,
            ..default()
        };

        self.records.retain(|_, record| {
            let reason = end_reason(world, record)
                .filter(|&reason| !outcome.overflowed || reason < EndReason::Filtered);
            outcome
                .ended
                .extend(reason.map(|reason| ended(record.hit, reason)));
            reason.is_none()
        });
        if !outcome.overflowed {
            let new = found
                .iter()
                .filter(|(key, _)| !self.records.contains_key(*key));
            outcome
                .started
                .extend(new.map(|(_, record)| started(record.hit)));
            self.records = found;
        }
        outcome
            .hits
            .extend(self.records.values().map(|record| record.hit));
        outcome
    }
}

/// The hits, and how many pairs of boxes overlap.
fn search(bodies: &[(Entity, Body)]) -> (Records, usize) {
    let (mut found, mut box_pairs) = (Records::new(), 0);
    for (place, first) in bodies.iter().enumerate() {
        for second in bodies[..place]
            .iter()
            .filter(|it| it.1.boxes_overlap(&first.1))
        {
            box_pairs += usize::from(first.1.detects(&second.1) || second.1.detects(&first.1));
            for ((entity, a), (other, b)) in [(first, second), (second, first)] {
                if a.may_hit(b) && a.overlaps(b) {
                    let mut hit = Hit::new(*entity, *other);
                    (hit.owner, hit.other_owner, hit.other_layers) = (a.owner, b.owner, b.layers);
                    let restarts = [a.last_restart, b.last_restart];
                    found.insert(
                        [entity.index_u32(), other.index_u32()],
                        Record { hit, restarts },
                    );
                }
            }
        }
    }
    (found, box_pairs)
}

fn end_reason(world: &World, record: &Record) -> Option<EndReason> {
    let bodies = [record.hit.entity, record.hit.other].map(|entity| Body::of(world, entity));
    let [Ok(a), Ok(b)] = bodies else {
        return bodies.into_iter().filter_map(Result::err).min();
    };
    let is_restarted =
        |body: &Body, earlier| body.last_restart != 0 && body.last_restart != earlier;
    if is_restarted(&a, record.restarts[0]) || is_restarted(&b, record.restarts[1]) {
        Some(EndReason::Restarted)
    } else if !a.may_hit(&b) {
        Some(EndReason::Filtered)
    } else {
        (!a.overlaps(&b)).then_some(EndReason::Separated)
    }
}

fn started(hit: Hit) -> HitStarted {
    let mut event = HitStarted::new(hit.entity, hit.other);
    (event.owner, event.other_owner) = (hit.owner, hit.other_owner);
    event.other_layers = hit.other_layers;
    event
}

fn ended(hit: Hit, reason: EndReason) -> HitEnded {
    let mut event = HitEnded::new(hit.entity, hit.other, reason);
    (event.owner, event.other_owner) = (hit.owner, hit.other_owner);
    event.other_layers = hit.other_layers;
    event
}
