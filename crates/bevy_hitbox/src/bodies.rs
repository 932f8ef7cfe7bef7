//! The colliders in world space: what the boxes of the index stand for.

use core::hint::black_box;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bevy::ecs::entity::Entity;
use bevy::math::Vec2;
use hitbox_broadphase::{BoxId, Buffer};

use crate::HitLayers;
use crate::geometry::{Figure, Simple};
use crate::hits::Trail;
use crate::stamp::Stamp;

/// About this many bodies stay in a core's own cache.
const BODIES_IN_CACHE: usize = 20_000;

/// A collider as a pass sees it. It is all that the exact test of a simple shape reads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub entity: Entity,
    pub owner: Entity,
    pub layers: HitLayers,
    pub restart: Stamp,
    pub form: Form,
}

impl Default for Body {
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
    Simple(Simple),
    /// Anything else. It is kept apart, so that simple scenes do not pay for its size.
    Shelved { shelf: u32, item: u32 },
    /// It is left out of the index.
    Invalid,
}

/// A shape in world space, and how far it swept to get there.
#[derive(Clone, Copy)]
pub(crate) struct Posed<P> {
    pub figure: Figure<P>,
    pub motion: Vec2,
    /// Whether it has several boxes, so that a search may find it several times.
    pub is_split: bool,
}

/// What one thread has found that does not fit in a [`Body`].
#[derive(Default)]
pub(crate) struct Shelf {
    pub items: Vec<Item>,
    points: Vec<Vec2>,
    pub trails: Vec<(Entity, Trail)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Item {
    /// Where its body is in the set.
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
    pub fn add(&mut self, position: usize, figure: Figure<&[Vec2]>, motion: Vec2) -> u32 {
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

/// The bodies of the moving or the static colliders, position by position with their boxes.
#[derive(Default)]
pub(crate) struct BodySet {
    /// One for each collider, and then a copy for each further box of a split one.
    pub bodies: Vec<Body>,
    pub colliders: usize,
    pub shelves: Vec<Shelf>,
}

/// Finds an entity's body. An entry may be stale: nothing ever clears one.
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

/// The bodies of the last pass.
#[derive(Default)]
pub(crate) struct Bodies {
    /// By [`Set`].
    pub sets: [BodySet; 2],
    pub directory: Directory,
}

impl Bodies {
    #[inline]
    pub fn get(&self, id: BoxId) -> &Body {
        &self.sets[id.set() as usize].bodies[id.position()]
    }

    /// Brings bodies into the cache. A loop this short has many on their way at once, where one
    /// that used them would wait for each.
    #[inline]
    pub fn prefetch(&self, ids: &[BoxId]) {
        if self.sets.iter().all(|set| set.colliders <= BODIES_IN_CACHE) {
            return;
        }
        let both_ends =
            |body: &Body| body.layers.member_of ^ u32::from(matches!(body.form, Form::Invalid));
        black_box(
            ids.iter()
                .fold(0, |bits, &id| bits ^ both_ends(self.get(id))),
        );
    }

    /// The first box of `entity`, if the pass saw its collider. The body may be invalid.
    #[inline]
    pub fn find(&self, entity: Entity) -> Option<BoxId> {
        let id = self.directory.get(entity.index_u32())?;
        let body = self.sets[id.set() as usize].bodies.get(id.position())?;
        (body.entity == entity).then_some(id)
    }

    /// The shape that a box stands for, unless it is invalid.
    #[inline]
    pub fn posed(&self, id: BoxId) -> Option<Posed<&[Vec2]>> {
        match self.get(id).form {
            Form::Simple(simple) => Some(Posed {
                figure: Figure::Simple(simple),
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
