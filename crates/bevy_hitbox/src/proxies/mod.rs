//! The colliders in world space: what the boxes of the index stand for.

use core::hint::black_box;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bevy::ecs::entity::Entity;
use bevy::math::Vec2;
use hitbox_broadphase::{BoxId, Buffer};

use crate::HitLayers;
use crate::geometry::{Upright, WorldShape};
use crate::history::SweepStart;
use crate::stamp::Stamp;

/// About this many proxies stay in a core's own cache.
const BODIES_IN_CACHE: usize = 20_000;

/// A collider as a pass sees it. It is all that the exact test of a simple shape reads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Proxy {
    pub entity: Entity,
    pub owner: Entity,
    pub layers: HitLayers,
    pub restart: Stamp,
    pub form: Form,
}

impl Default for Proxy {
    fn default() -> Self {
        Self {
            entity: Entity::PLACEHOLDER,
            owner: Entity::PLACEHOLDER,
            layers: HitLayers::default(),
            restart: Stamp::default(),
            form: Form::Invalid,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    /// An unrotated rectangle, a circle or a point that does not sweep.
    Upright(Upright),
    /// Anything else. It is kept apart, so that simple scenes do not pay for its size.
    Shelved { shelf: u32, item: u32 },
    /// It is left out of the index.
    Invalid,
}

/// A shape in world space, and how far it swept to get there.
#[derive(Clone, Copy)]
pub(crate) struct Posed<P> {
    pub figure: WorldShape<P>,
    pub motion: Vec2,
    /// Whether it has several boxes, so that a search may find it several times.
    pub is_split: bool,
}

/// What one thread has found that does not fit in a [`Proxy`].
#[derive(Default)]
pub(crate) struct Shelf {
    pub items: Vec<Item>,
    points: Vec<Vec2>,
    pub trails: Vec<(Entity, SweepStart)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Item {
    /// Where its proxy is in the set.
    pub position: u32,
    /// Its points are given by where they start and end on the shelf.
    pub posed: Posed<[usize; 2]>,
}

impl Shelf {
    pub fn clear(&mut self) {
        self.items.reuse();
        self.points.reuse();
        self.trails.reuse();
    }

    /// Returns the new item's number.
    pub fn add(&mut self, position: usize, figure: WorldShape<&[Vec2]>, motion: Vec2) -> u32 {
        let figure = figure.map_points(|points| {
            self.points.extend_from_slice(points);
            [self.points.len() - points.len(), self.points.len()]
        });
        let posed = Posed {
            figure,
            motion,
            is_split: false,
        };
        self.items.push(Item {
            position: position as u32,
            posed,
        });
        self.items.len() as u32 - 1
    }

    #[inline]
    pub fn get(&self, item: usize) -> Posed<&[Vec2]> {
        let Posed {
            figure,
            motion,
            is_split,
        } = self.items[item].posed;
        let figure = figure.map_points(|[start, end]| &self.points[start..end]);
        Posed {
            figure,
            motion,
            is_split,
        }
    }
}

/// The proxies of the moving or the static colliders, position by position with their boxes.
#[derive(Default)]
pub(crate) struct ProxySet {
    /// One for each collider, and then a copy for each further box of a split one.
    pub proxies: Vec<Proxy>,
    pub colliders: usize,
    pub shelves: Vec<Shelf>,
}

/// Finds an entity's proxy. An entry may be stale: nothing ever clears one.
#[derive(Default)]
pub(crate) struct Directory(Vec<AtomicU32>);

impl Directory {
    /// Makes room for every entity whose index is less than `index_bound`.
    pub fn resize(&mut self, index_bound: u32) {
        self.0.resize_with(index_bound as usize, AtomicU32::default);
    }

    pub fn index_bound(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn enter(&self, entity: Entity, id: BoxId) {
        if let Some(entry) = self.0.get(entity.index_u32() as usize) {
            entry.store(id.to_bits(), Relaxed);
        }
    }

    #[inline]
    pub fn get(&self, index: u32) -> Option<BoxId> {
        Some(BoxId::from_bits(self.0.get(index as usize)?.load(Relaxed)))
    }
}

/// The proxies of the last pass.
#[derive(Default)]
pub(crate) struct Proxies {
    /// By [`Set`].
    pub sets: [ProxySet; 2],
    pub directory: Directory,
}

impl Proxies {
    #[inline]
    pub fn get(&self, id: BoxId) -> &Proxy {
        &self.sets[id.set() as usize].proxies[id.position()]
    }

    /// Brings proxies into the cache. A loop this short has many on their way at once, where one
    /// that used them would wait for each.
    #[inline]
    pub fn prefetch(&self, ids: &[BoxId]) {
        if self.sets.iter().all(|set| set.colliders <= BODIES_IN_CACHE) {
            return;
        }
        let both_ends =
            |proxy: &Proxy| proxy.layers.member_of ^ u32::from(matches!(proxy.form, Form::Invalid));
        black_box(
            ids.iter()
                .fold(0, |bits, &id| bits ^ both_ends(self.get(id))),
        );
    }

    /// The first box of `entity`, if the pass saw its collider. The proxy may be invalid.
    #[inline]
    pub fn find(&self, entity: Entity) -> Option<BoxId> {
        let id = self.directory.get(entity.index_u32())?;
        let proxy = self.sets[id.set() as usize].proxies.get(id.position())?;
        (proxy.entity == entity).then_some(id)
    }

    /// The shape that a box stands for, unless it is invalid.
    #[inline]
    pub fn posed(&self, id: BoxId) -> Option<Posed<&[Vec2]>> {
        match self.get(id).form {
            Form::Upright(simple) => Some(Posed {
                figure: WorldShape::Upright(simple),
                motion: Vec2::ZERO,
                is_split: false,
            }),
            Form::Shelved { shelf, item } => {
                Some(self.sets[id.set() as usize].shelves[shelf as usize].get(item as usize))
            }
            Form::Invalid => None,
        }
    }

    /// The first box of each collider, valid or not.
    #[cfg(feature = "debug")]
    pub fn ids(&self) -> impl Iterator<Item = BoxId> {
        use hitbox_broadphase::Set;

        [Set::Moving, Set::Static].into_iter().flat_map(|set| {
            (0..self.sets[set as usize].colliders).map(move |position| BoxId::new(set, position))
        })
    }
}
