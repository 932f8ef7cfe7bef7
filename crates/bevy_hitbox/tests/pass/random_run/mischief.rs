//! Random changes to a small world.

use bevy::ecs::entity_disabling::Disabled;
use bevy::math::I64Vec2;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use super::model::{LastRestart, Place};
use crate::support::Hidden;

const MAX_ENTITIES: usize = 16;

#[derive(Resource)]
pub struct Mischief {
    rng: Rng,
    pub entities: Vec<Entity>,
    /// Whether [`Hidden`] takes the place of [`Disabled`].
    hides: bool,
}

impl Mischief {
    pub fn new(seed: u64, hides: bool) -> Self {
        let (rng, entities) = (Rng::with_seed(seed), Vec::new());
        Self {
            rng,
            entities,
            hides,
        }
    }

    pub fn one_in(&mut self, times: u32) -> bool {
        self.rng.u32(..times) == 0
    }

    /// Makes one change.
    pub fn strike(world: &mut World) {
        world.resource_scope(|world, mut mischief: Mut<Self>| {
            if mischief.one_in(20) {
                mischief.change_settings(&mut world.resource_mut());
            } else if mischief.entities.len() <= mischief.rng.u32(..MAX_ENTITIES as u32) as usize {
                let (collider, place) = (mischief.collider(), mischief.place());
                let entity = world.spawn((collider, LastRestart(0), place, place.transform()));
                mischief.entities.push(entity.id());
            } else {
                let entity = mischief.entity();
                mischief.change_entity(world.entity_mut(entity));
                mischief
                    .entities
                    .retain(|&entity| world.get_entity(entity).is_ok());
            }
        });
    }

    fn change_entity(&mut self, mut entity: EntityWorldMut) {
        let other = self.entity();
        match self.rng.u8(..40) {
            0..2 => entity.despawn(),
            2 if self.hides => _ = entity.insert(Hidden),
            2 => _ = entity.insert(Disabled),
            3..7 => _ = entity.remove::<(Disabled, Hidden)>(),
            7 => _ = entity.remove::<Collider>(),
            8..12 => _ = entity.insert((self.collider(), LastRestart(0))),
            12..15 if other != entity.id() => _ = entity.insert(ChildOf(other)),
            15..17 => _ = entity.remove::<ChildOf>(),
            17..20 => _ = entity.insert(HitLayers::new(self.rng.u32(..8), self.rng.u32(..8))),
            20 => _ = entity.remove::<HitLayers>(),
            21..23 => _ = entity.insert(HitOwner(other)),
            23 => _ = entity.remove::<HitOwner>(),
            24..26 => _ = entity.insert(StaticCollider),
            26 => _ = entity.remove::<StaticCollider>(),
            27..29 if entity.contains::<Collider>() => {
                entity.get_mut::<Collider>().unwrap().restart();
                entity.insert(LastRestart(self.rng.u64(1..)));
            }
            _ => {
                let place = self.place();
                entity.insert((place, place.transform()));
            }
        }
    }

    fn change_settings(&mut self, settings: &mut CollisionSettings) {
        use {BroadPhase::*, InstructionSet::*};
        let rng = &mut self.rng;
        let level = QuadtreeLevel::Fixed(rng.u8(..20));
        settings.level = rng.choice([QuadtreeLevel::Auto, level, level]).unwrap();
        settings.broad_phase = rng.choice([Quadtree, Grid, BruteForce]).unwrap();
        settings.grid_cell_size = rng
            .choice([None, Some(0.0), Some(1e-9), Some(4.0)])
            .unwrap();
        settings.instruction_set = rng.choice([Auto, Baseline, Sse4_2, Avx2, Avx512]).unwrap();
        settings.max_hits = rng.choice([2, 12, 1000, 1000, 1000]).unwrap();
        settings.parallel = rng.bool();
    }

    fn entity(&mut self) -> Entity {
        self.entities[self.rng.usize(..self.entities.len())]
    }

    fn spot(&mut self, reach: i64) -> I64Vec2 {
        I64Vec2::new(self.rng.i64(-reach..=reach), self.rng.i64(-reach..=reach))
    }

    fn collider(&mut self) -> Collider {
        let half_size = self.spot(6).abs().as_vec2();
        let collider = match self.rng.u8(..30) {
            0 => Collider::circle(-1.0),
            1..4 => Collider::point(),
            4..16 => Collider::circle(half_size.x),
            _ => Collider::rectangle(2.0 * half_size.x, 2.0 * half_size.y),
        };
        collider.with_offset(self.spot(2).as_vec2())
    }

    fn place(&mut self) -> Place {
        Place {
            spot: self.spot(8),
            quarter_turns: self.rng.u8(..8).saturating_sub(4),
            scale: if self.one_in(8) { 2 } else { 1 },
            is_mirrored: self.one_in(5),
            is_nan: self.one_in(30),
        }
    }
}
