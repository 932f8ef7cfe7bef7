//! The colliders' components, as slices.

use core::{ops::Range, slice};

use bevy::ecs::{prelude::*, query::ArchetypeFilter, query::ROQueryItem};
use bevy::math::Affine2;
use bevy::transform::components::Transform;

use crate::components::{HitLayers, HitOrder, HitOwner, HitSpace, OneWayCollider, Swept};
use crate::hierarchy::{Hierarchy, KnownSpaces, ParentPoses, Spaces};
use crate::pose::Pose;
use crate::shape::collider::Collider;
use crate::space::proxies::Fault;

pub(super) type Components = (
    Entity,
    &'static Collider,
    Option<&'static Transform>,
    Option<&'static ChildOf>,
    Option<&'static HitLayers>,
    Option<&'static HitOwner>,
    Option<&'static Swept>,
    Option<&'static HitOrder>,
    Option<&'static HitSpace>,
    Has<OneWayCollider>,
);

/// Colliders that have the same components. The slices are equally long.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    entities: Entities<'a>,
    pub colliders: &'a [Collider],
    pub transforms: Option<&'a [Transform]>,
    pub parents: Option<&'a [ChildOf]>,
    pub layers: Option<&'a [HitLayers]>,
    pub owners: Option<&'a [HitOwner]>,
    pub swept: Option<&'a [Swept]>,
    pub keys: Option<&'a [HitOrder]>,
    pub spaces: Option<&'a [HitSpace]>,
    pub are_one_way: bool,
}

/// A query gives a single entity by value, so there is no slice to borrow.
#[derive(Clone, Copy)]
enum Entities<'a> {
    Many(&'a [Entity]),
    One(Entity),
}

/// A table of so many colliders is a large one.
const LARGE_TABLE: usize = 4096;

/// Slots are given out in this order, so that each optional column covers one run of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tier {
    /// It needs no optional column. Coming first, it keeps its slots as small tables change.
    Large,
    /// It has keys and nothing else. The tiers that follow may have keys too, but for the last.
    Keyed,
    Swept,
    SweptAndOwned,
    Owned,
    Small,
}

impl Tier {
    pub const ALL: [Self; 6] = [
        Self::Large,
        Self::Keyed,
        Self::Swept,
        Self::SweptAndOwned,
        Self::Owned,
        Self::Small,
    ];
}

/// How many colliders each [`Tier`] has, and which slots that gives them.
#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    counts: [usize; Tier::ALL.len()],
    have_keys: [bool; Tier::ALL.len()],
    pub has_spaces: bool,
}

impl Census {
    pub fn add(&mut self, rows: &Rows) {
        self.counts[rows.tier() as usize] += rows.colliders.len();
        self.have_keys[rows.tier() as usize] |= rows.keys.is_some() && !rows.colliders.is_empty();
    }

    pub fn len(&self) -> usize {
        self.counts.iter().sum()
    }

    /// The slots of the tiers from `first` to `last`.
    pub fn slots(&self, first: Tier, last: Tier) -> Range<usize> {
        self.counts[..first as usize].iter().sum()..self.counts[..=last as usize].iter().sum()
    }

    /// A run of slots that holds all colliders with a key.
    pub fn keyed_slots(&self) -> Range<usize> {
        let mut keyed = (Tier::ALL.into_iter()).filter(|&tier| self.have_keys[tier as usize]);
        (keyed.next()).map_or(0..0, |first| {
            self.slots(first, keyed.next_back().unwrap_or(first))
        })
    }
}

impl<'a> Rows<'a> {
    pub fn single(components: ROQueryItem<'a, '_, Components>) -> Self {
        let (entity, collider, transform, parent, layers, owner, swept, key, space, are_one_way) =
            components;
        Self {
            entities: Entities::One(entity),
            colliders: slice::from_ref(collider),
            transforms: transform.map(slice::from_ref),
            parents: parent.map(slice::from_ref),
            layers: layers.map(slice::from_ref),
            owners: owner.map(slice::from_ref),
            swept: swept.map(slice::from_ref),
            keys: key.map(slice::from_ref),
            spaces: space.map(slice::from_ref),
            are_one_way,
        }
    }

    pub fn tier(&self) -> Tier {
        match (self.swept, self.owners) {
            (Some(_), None) => Tier::Swept,
            (Some(_), Some(_)) => Tier::SweptAndOwned,
            (None, Some(_)) => Tier::Owned,
            (None, None) if self.keys.is_some() => Tier::Keyed,
            (None, None) if self.colliders.len() >= LARGE_TABLE => Tier::Large,
            (None, None) => Tier::Small,
        }
    }

    #[inline]
    pub fn owner(&self, row: usize) -> Entity {
        let entity = self.entities()[row];
        self.owners.map_or(entity, |owners| owners[row].of(entity))
    }

    #[inline]
    pub fn space(&self, row: usize, spaces: &Spaces, known: &mut KnownSpaces) -> HitSpace {
        match (self.spaces, self.parents) {
            (Some(own), _) => own[row],
            (None, Some(parents)) => known.of(spaces, parents[row].parent()),
            (None, None) => HitSpace::default(),
        }
    }

    pub fn world_pose(
        &self,
        row: usize,
        hierarchy: &Hierarchy,
        known: &mut ParentPoses,
    ) -> Result<Affine2, Fault> {
        let transform = &self.transforms.ok_or(Fault::NoTransform)?[row];
        match self.parents {
            None => Ok(Pose::from(transform).0),
            Some(parents) => {
                (known.pose(hierarchy, parents[row].parent(), transform)).ok_or(Fault::ParentLoop)
            }
        }
    }

    #[inline]
    pub fn entities(&self) -> &[Entity] {
        match &self.entities {
            Entities::Many(entities) => entities,
            Entities::One(entity) => slice::from_ref(entity),
        }
    }

    pub fn chunks(self, len: usize) -> impl Iterator<Item = Self> {
        (0..self.colliders.len()).step_by(len).map(move |start| {
            let rows = || start..self.colliders.len().min(start + len);
            Self {
                entities: match self.entities {
                    Entities::Many(entities) => Entities::Many(&entities[rows()]),
                    one => one,
                },
                colliders: &self.colliders[rows()],
                transforms: self.transforms.map(|column| &column[rows()]),
                parents: self.parents.map(|column| &column[rows()]),
                layers: self.layers.map(|column| &column[rows()]),
                owners: self.owners.map(|column| &column[rows()]),
                swept: self.swept.map(|column| &column[rows()]),
                keys: self.keys.map(|column| &column[rows()]),
                spaces: self.spaces.map(|column| &column[rows()]),
                ..self
            }
        })
    }
}

/// The rows of each table that `query` matches.
///
/// Bevy gives no slices if a game disables entities with a sparse-set component of its own. Then
/// each entity is a table of one row.
pub(super) fn tables<'a, F: ArchetypeFilter>(
    query: &'a Query<Components, F>,
) -> impl Iterator<Item = Rows<'a>> {
    let tables = query.contiguous_iter().ok();
    let singles = tables.is_none().then(|| query.iter());

    let tables = tables.into_iter().flatten().map(|columns| {
        let (
            entities,
            colliders,
            transforms,
            parents,
            layers,
            owners,
            swept,
            keys,
            spaces,
            are_one_way,
        ) = columns;
        Rows {
            entities: Entities::Many(entities),
            colliders,
            transforms,
            parents,
            layers,
            owners,
            swept,
            keys,
            spaces,
            are_one_way,
        }
    });
    tables.chain(singles.into_iter().flatten().map(Rows::single))
}

/// With no early exit, equally long lists are compared in vectors.
#[inline]
pub(super) fn are_equal(a: &[Entity], b: &[Entity]) -> bool {
    let differences = a.iter().zip(b).map(|(a, b)| a.to_bits() ^ b.to_bits());
    differences.fold(0, |all, bits| all | bits) == 0
}
