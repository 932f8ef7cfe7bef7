//! Several shapes as one.

use core::fmt;
use std::sync::{Arc, OnceLock};

use bevy::math::{DVec2, Isometry2d, Rot2, Vec2};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::bvh::{self, Bvh};
use super::definition::{ColliderShape, HitCompound, Parts, Piece, Prepared, Traits};
use super::error::InvalidShape;
use super::limits::MAX_PARTS;
use crate::pose::Pose;

impl HitCompound {
    /// The most parts that it may have, with those of nested compounds. A pass skips one with more.
    pub const MAX_PARTS: usize = MAX_PARTS;

    /// Each part is a pose, an offset and a shape.
    pub(super) fn new(parts: impl Iterator<Item = (Isometry2d, Vec2, ColliderShape)>) -> Self {
        Self::flatten((0..).zip(parts).map(|(index, (pose, offset, shape))| {
            let pose = Pose::from(pose).0;
            let (translation, rotation) = (pose.transform_point2(offset), pose.x_axis);
            (index, Piece::new(shape, translation, rotation))
        }))
    }

    fn flatten(parts: impl Iterator<Item = (u32, Piece)>) -> Self {
        let (mut pieces, mut has_too_many) = (Vec::new(), false);
        for (count, (index, piece)) in parts.enumerate() {
            if let ColliderShape::Compound(inner) = &piece.shape {
                has_too_many |= inner.0.has_too_many;
                pieces.extend(inner.0.pieces.iter().map(|(_, own)| {
                    let translation = piece.translation + piece.rotation.rotate(own.translation);
                    let rotation = piece.rotation.rotate(own.rotation);
                    (index, Piece::new(own.shape.clone(), translation, rotation))
                }));
            } else {
                pieces.push((index, piece));
            }
            if has_too_many || pieces.len().max(count) > MAX_PARTS {
                (pieces, has_too_many) = (Vec::new(), true);
                break;
            }
        }
        Self(Arc::new(Parts {
            pieces,
            has_too_many,
            prepared: OnceLock::new(),
        }))
    }

    /// Each shape, and where it stands in the compound. Those of nested compounds are among them.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = (Isometry2d, &ColliderShape)> {
        self.0.pieces.iter().map(|(_, piece)| {
            let Vec2 { x: cos, y: sin } = piece.rotation;
            let pose = Isometry2d::new(piece.translation, Rot2 { cos, sin });
            (pose, &piece.shape)
        })
    }

    #[inline]
    fn prepared(&self) -> Result<&Prepared, InvalidShape> {
        let prepared = self.0.prepared.get_or_init(|| self.prepare());
        prepared.as_ref().map_err(|&error| error)
    }

    fn prepare(&self) -> Result<Prepared, InvalidShape> {
        if self.0.has_too_many {
            return Err(InvalidShape::TooManyParts);
        }
        let mut pieces = self.0.pieces.clone();
        for (_, piece) in &mut pieces {
            piece.validate()?;
            piece.prepare();
        }
        let traits = pieces.iter().map(|(_, piece)| piece.shape.traits());
        Ok(Prepared {
            traits: traits.fold(Traits::default(), Traits::union),
            nodes: bvh::build(&mut pieces, |(_, piece)| piece.bounds()),
            pieces,
        })
    }

    pub(super) fn validate(&self) -> Result<(), InvalidShape> {
        self.prepared().map(|_| ())
    }

    pub(super) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(super) fn traits(&self) -> Traits {
        self.prepared().map_or(Traits::default(), |it| it.traits)
    }

    /// The pieces with their indices. An invalid compound has none.
    #[inline]
    pub(crate) fn pieces(&self) -> (&[(u32, Piece)], Bvh<'_>) {
        let (pieces, nodes) = (self.prepared()).map_or_else(
            |_| Default::default(),
            |prepared| (&prepared.pieces[..], &prepared.nodes[..]),
        );
        let len = pieces.len();
        (pieces, Bvh { nodes, len })
    }

    pub(super) fn support(&self, direction: DVec2) -> f64 {
        let (pieces, tree) = self.pieces();
        if pieces.is_empty() {
            return 0.0;
        }
        tree.support(direction, |number| pieces[number].1.support(direction))
    }
}

impl PartialEq for HitCompound {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.pieces == other.0.pieces
    }
}

impl fmt::Debug for HitCompound {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("HitCompound")?;
        formatter.debug_list().entries(self.parts()).finish()
    }
}

impl Serialize for HitCompound {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        self.0.pieces.serialize(output)
    }
}

impl<'de> Deserialize<'de> for HitCompound {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(Self::flatten(Vec::deserialize(input)?.into_iter()))
    }
}
