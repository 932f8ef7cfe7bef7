//! What the model reads of the world, in whole numbers.

use std::f32::consts::FRAC_PI_2;

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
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

/// The requests on an entity that no pass has taken.
#[derive(Component, Clone, Copy, Default)]
pub struct Pending {
    pub restart: bool,
    pub start: Start,
}

/// Where the next sweep starts.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Start {
    #[default]
    LastPass,
    Nowhere,
    At(I64Vec2),
}

/// The options of a [`HitOnce`]. An entity always gets the same ones.
#[derive(Clone, Copy)]
pub struct Once {
    pub every: Option<u32>,
    pub layers: u32,
    pub per_collider: bool,
}

impl Once {
    pub fn of(entity: Entity) -> Self {
        let index = entity.index_u32() as usize;
        Self {
            every: [None, Some(1), None, Some(2), Some(5)][index % 5],
            layers: [u32::MAX, u32::MAX, 0b101][index % 3],
            per_collider: index.is_multiple_of(2),
        }
    }

    pub fn component(self) -> HitOnce {
        let once = HitOnce::default().on_layers(self.layers);
        let once = self.every.map_or(once, |passes| once.every(passes));
        if self.per_collider {
            once.per_collider()
        } else {
            once
        }
    }
}

/// What a swept collider leaves for the next pass.
#[derive(Clone, Copy)]
pub struct Trace {
    center: I64Vec2,
    origin: I64Vec2,
    space: HitSpace,
    is_mirrored: bool,
    ancestors_mirror: bool,
}

/// A rectangle from `min` to `max`, grown by `radius`.
#[derive(Clone, Copy)]
pub struct Body {
    pub entity: Entity,
    min: I64Vec2,
    max: I64Vec2,
    radius: i64,
    motion: I64Vec2,
    pub layers: HitLayers,
    pub owner: Entity,
    pub space: HitSpace,
    /// Its place in the order of events.
    pub order: (bool, Option<HitOrder>, u32),
    is_static: bool,
    pub trace: Option<Trace>,
}

/// `entity` and its ancestors, until they form a loop.
fn lineage(world: &World, entity: Entity) -> Vec<Entity> {
    let mut lineage = vec![entity];
    while let Some(child_of) = world.get::<ChildOf>(lineage[lineage.len() - 1])
        && !lineage.contains(&child_of.parent())
    {
        lineage.push(child_of.parent());
    }
    lineage
}

impl Body {
    /// The body of `entity` at rest, or the reason that it has none.
    fn of(world: &World, entity: Entity) -> Result<Self, EndReason> {
        let parts = world.entity(entity);
        let collider: &Collider = parts.get().ok_or(EndReason::ColliderRemoved)?;
        if parts.contains::<Disabled>() || parts.contains::<Hidden>() {
            return Err(EndReason::Disabled);
        }
        let (half_size, radius) = match *collider.shape() {
            ColliderShape::Circle { radius } => (Vec2::ZERO, radius as i64),
            ColliderShape::Rectangle { width, height } => (Vec2::new(width, height) / 2.0, 0),
            _ => (Vec2::ZERO, 0),
        };
        let lineage = lineage(world, entity);
        let places = Vec::from_iter(lineage.iter().map(|&it| *world.get::<Place>(it).unwrap()));
        let is_loop = world.get::<ChildOf>(lineage[lineage.len() - 1]).is_some();
        if radius < 0 || is_loop || places.iter().any(|place| place.is_nan) {
            return Err(EndReason::Invalid);
        }

        let carry =
            |point: Vec2| (places.iter()).fold(point.as_i64vec2(), |it, place| place.carry(it));
        let corners = [-half_size, half_size].map(|it| carry(collider.offset() + it));
        let space = lineage.iter().find_map(|&it| world.get::<HitSpace>(it));
        let (space, key) = (space.copied().unwrap_or_default(), parts.get().copied());
        Ok(Self {
            entity,
            min: corners[0].min(corners[1]),
            max: corners[0].max(corners[1]),
            radius: radius * places.iter().map(|place| place.scale).product::<i64>(),
            motion: I64Vec2::ZERO,
            layers: parts.get().copied().unwrap_or_default(),
            owner: parts.get::<HitOwner>().map_or(entity, |owner| owner.0),
            space,
            order: (key.is_none(), key, entity.index_u32()),
            is_static: parts.contains::<StaticCollider>(),
            trace: parts.contains::<Swept>().then(|| Trace {
                center: carry(collider.offset()),
                origin: carry(Vec2::ZERO),
                space,
                is_mirrored: places[0].is_mirrored,
                ancestors_mirror: places[1..].iter().filter(|it| it.is_mirrored).count() % 2 == 1,
            }),
        })
    }

    fn sweep(&mut self, start: Start, last: Option<&Trace>) {
        let Some(now) = self.trace else { return };
        let last =
            last.filter(|it| it.space == now.space && it.ancestors_mirror == now.ancestors_mirror);
        self.motion = match (start, last) {
            (Start::At(start), _) => now.origin - start,
            (_, None) => I64Vec2::ZERO,
            (_, Some(last)) if last.is_mirrored != now.is_mirrored => now.origin - last.origin,
            (_, Some(last)) => now.center - last.center,
        };
    }

    pub fn may_hit(&self, other: &Self) -> bool {
        self.layers.detects & other.layers.member_of != 0
            && !(self.is_static && other.is_static)
            && self.owner != other.owner
    }

    /// If they overlap, the time of their impact, if they have one. Only rectangles may be swept.
    pub fn overlap(&self, other: &Self) -> Option<Option<f32>> {
        if self.entity == other.entity || self.space != other.space {
            return None;
        }
        // How far `self` may be moved on each axis and still overlap.
        let (least, most) = (other.min - self.max, other.max - self.min);
        if self.motion == I64Vec2::ZERO && other.motion == I64Vec2::ZERO {
            let (gap, radius) = (least.max(-most), self.radius + other.radius);
            let is_near = gap.max(I64Vec2::ZERO).length_squared() < radius * radius;
            return (gap.max_element() < 0 || is_near).then_some(None);
        }

        let (motion, mut enters, mut leaves) = (self.motion - other.motion, 0.0_f64, 1.0_f64);
        for axis in 0..2 {
            let (least, most, motion) = (least[axis], most[axis], motion[axis]);
            if motion != 0 {
                let [a, b] = [least, most].map(|shift| (shift + motion) as f64 / motion as f64);
                (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
            } else if least >= 0 || most <= 0 {
                return None;
            }
        }
        (enters < leaves).then_some(Some(enters.abs() as f32))
    }
}

/// The world as a pass finds it.
pub struct Scene {
    pub states: EntityHashMap<Result<Body, EndReason>>,
    pub restarted: EntityHashSet,
    pub hitting_once: EntityHashSet,
    pub max_hits: usize,
}

impl Scene {
    /// Reads the `entities`, and takes the requests of those that a pass sees: the enabled colliders, and
    /// the ancestors of those that are swept.
    pub fn take(world: &mut World, entities: &[Entity], traces: &EntityHashMap<Trace>) -> Self {
        let mut scene = Self {
            states: default(),
            restarted: default(),
            hitting_once: default(),
            max_hits: world.resource::<CollisionSettings>().max_hits,
        };
        let mut seen = Vec::new();
        for &entity in entities {
            let mut state = Body::of(world, entity);
            let askers = match state {
                Ok(Body { trace: Some(_), .. }) => lineage(world, entity),
                Ok(_) | Err(EndReason::Invalid) => vec![entity],
                Err(_) => Vec::new(),
            };
            let requests =
                Vec::from_iter(askers.iter().map(|&it| *world.get::<Pending>(it).unwrap()));
            for (place, request) in requests.iter().enumerate() {
                (scene.restarted)
                    .extend([entity, askers[place]].iter().filter(|_| request.restart));
            }
            if let Ok(body) = &mut state {
                let is_cut = requests
                    .iter()
                    .any(|it| it.restart || it.start != Start::LastPass);
                body.sweep(requests[0].start, traces.get(&entity).filter(|_| !is_cut));
            }
            seen.extend(askers);
            scene.states.insert(entity, state);
            (scene.hitting_once).extend(world.get::<HitOnce>(entity).map(|_| entity));
        }
        world.insert_batch(seen.into_iter().map(|entity| (entity, Pending::default())));
        scene
    }

    pub fn body(&self, entity: Entity) -> Result<&Body, EndReason> {
        let state = self.states.get(&entity).ok_or(EndReason::Despawned)?;
        state.as_ref().map_err(|&reason| reason)
    }

    /// In the order of events.
    pub fn bodies(&self) -> Vec<&Body> {
        let mut bodies = Vec::from_iter(self.states.values().flatten());
        bodies.sort_by_key(|body| body.order);
        bodies
    }

    /// Whom a hit of `a` on `b` uses up, if [`HitOnce`] applies to it.
    pub fn once_target(&self, a: &Body, b: &Body) -> Option<Entity> {
        let once = Once::of(a.entity);
        let applies =
            self.hitting_once.contains(&a.entity) && once.layers & b.layers.member_of != 0;
        applies.then_some(if once.per_collider { b.entity } else { b.owner })
    }
}
