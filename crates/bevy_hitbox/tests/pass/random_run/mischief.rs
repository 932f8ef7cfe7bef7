//! Random changes to a small world.

use bevy::ecs::entity_disabling::Disabled;
use bevy::math::I64Vec2;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use super::bodies::{Once, Pending, Place, Start};
use crate::support::{Hidden, InsertIf};

const MAX_ENTITIES: usize = 16;

/// Enough that each still overlaps 64 others after some changes.
const PILE: usize = 80;

#[derive(Resource, Clone)]
pub struct Mischief {
    rng: Rng,
    pub entities: Vec<Entity>,
    /// Whether [`Hidden`] takes the place of [`Disabled`].
    hides: bool,
    /// Whether it uses spaces, sweeps, `HitOnce` and keys. All its shapes are then rectangles.
    has_every_feature: bool,
    /// Whether it neither spawns nor despawns.
    pub keeps_entities: bool,
}

impl Mischief {
    pub fn new(seed: u64, hides: bool) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            entities: Vec::new(),
            hides,
            has_every_feature: false,
            keeps_entities: false,
        }
    }

    pub fn with_every_feature(seed: u64) -> Self {
        Self {
            has_every_feature: true,
            ..Self::new(seed, false)
        }
    }

    pub fn one_in(&mut self, times: u32) -> bool {
        self.rng.u32(..times) == 0
    }

    /// Makes one change.
    pub fn strike(world: &mut World) {
        world.resource_scope(|world, mut mischief: Mut<Self>| {
            let is_sparse =
                mischief.entities.len() <= mischief.rng.u32(..MAX_ENTITIES as u32) as usize;
            if mischief.one_in(20) {
                mischief.change_settings(&mut world.resource_mut());
            } else if is_sparse && !mischief.keeps_entities {
                mischief.spawn(world);
            } else if mischief.has_every_feature && mischief.one_in(3) {
                let entity = mischief.entity();
                mischief.change_features(world.entity_mut(entity));
            } else {
                let entity = mischief.entity();
                mischief.change_entity(world.entity_mut(entity));
            }
        });
        Self::forget_the_despawned(world);
    }

    pub fn forget_the_despawned(world: &mut World) {
        world.resource_scope(|world, mut mischief: Mut<Self>| {
            (mischief.entities).retain(|&entity| world.get_entity(entity).is_ok());
        });
    }

    /// Spawns colliders of one space and one value of layers, so large that they are past the bound.
    pub fn spawn_pile(world: &mut World) -> Vec<Entity> {
        world.resource_mut::<CollisionSettings>().max_hits = 1000;
        world.resource_scope(|world, mut mischief: Mut<Self>| {
            let (space, layers) = (mischief.space(), HitLayers::new(mischief.rng.u32(1..8), 7));
            let spawn = |_| {
                let mut entity = mischief.spawn(world);
                entity
                    .insert((Collider::rectangle(36.0, 36.0), space, layers))
                    .id()
            };
            (0..PILE).map(spawn).collect()
        })
    }

    fn spawn<'w>(&mut self, world: &'w mut World) -> EntityWorldMut<'w> {
        let (collider, place) = (self.collider(), self.place());
        let mut entity = world.spawn((collider, Pending::default(), place, place.transform()));
        if self.has_every_feature {
            let once = Once::of(entity.id()).component();
            (entity.insert_if(Swept::default(), self.one_in(2)))
                .insert_if(once, self.one_in(3))
                .insert_if(HitOrder(self.rng.u64(..50)), self.one_in(2));
        }
        self.entities.push(entity.id());
        entity
    }

    fn change_features(&mut self, mut entity: EntityWorldMut) {
        let once = Once::of(entity.id()).component();
        match self.rng.u8(..24) {
            0..2 => _ = entity.insert(self.space()),
            2..5 => _ = entity.remove::<HitSpace>(),
            5..7 => _ = entity.insert(HitOrder(self.rng.u64(..50))),
            7 => _ = entity.remove::<HitOrder>(),
            8..10 => _ = entity.insert(once),
            10 => _ = entity.remove::<HitOnce>(),
            11 => pending(entity.remove::<Swept>()).start = Start::LastPass,
            12..15 => pending(entity.insert(Swept::default())).start = Start::LastPass,
            15..19 if entity.contains::<Swept>() => {
                entity.get_mut::<Swept>().unwrap().teleport();
                pending(&mut entity).start = Start::Nowhere;
            }
            19..21 => _ = entity.insert(Disabled),
            // It is fired from a pool.
            _ => {
                let (muzzle, place) = (self.spot(20), self.place());
                let swept = Swept::default().starting_from(muzzle.as_vec2());
                entity.remove::<Disabled>();
                entity.insert((self.collider().restarted(), swept, place, place.transform()));
                *pending(&mut entity) = Pending {
                    restart: true,
                    start: Start::At(muzzle),
                };
            }
        }
    }

    fn change_entity(&mut self, mut entity: EntityWorldMut) {
        let other = self.entity();
        match self.rng.u8(..40) {
            0..2 if self.keeps_entities => _ = entity.insert(Disabled),
            0..2 => entity.despawn(),
            2 if self.hides => _ = entity.insert(Hidden),
            2 => _ = entity.insert(Disabled),
            3..7 => _ = entity.remove::<(Disabled, Hidden)>(),
            7 => pending(entity.remove::<Collider>()).restart = false,
            8..12 => pending(entity.insert(self.collider())).restart = false,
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
                pending(&mut entity).restart = true;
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
        settings.max_hits = rng.choice([0, 12, 1000, 6000, 1 << 20]).unwrap();
        settings.parallel = rng.bool();
    }

    fn entity(&mut self) -> Entity {
        self.entities[self.rng.usize(..self.entities.len())]
    }

    fn space(&mut self) -> HitSpace {
        HitSpace(self.rng.choice([0, 1, 1, u32::MAX]).unwrap())
    }

    fn spot(&mut self, reach: i64) -> I64Vec2 {
        I64Vec2::new(self.rng.i64(-reach..=reach), self.rng.i64(-reach..=reach))
    }

    fn collider(&mut self) -> Collider {
        let half_size = self.spot(6).abs().as_vec2();
        let collider = match self.rng.u8(..30) {
            0 => Collider::circle(-1.0),
            _ if self.has_every_feature => Rectangle::from_size(2.0 * half_size + 2.0).into(),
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

fn pending<'a>(entity: &'a mut EntityWorldMut) -> Mut<'a, Pending> {
    entity.get_mut().unwrap()
}
