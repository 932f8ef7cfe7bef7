//! Random shapes of many parts, and the convex pieces that they are made of.

use core::f32::consts::TAU;

use bevy::math::DVec2;

use super::maps::{cells, center_of, random_rows, shape_of};
use crate::levels::*;
use crate::oracle::{Body, KINDS, Region};

/// How to make a collider.
#[derive(Clone, Debug)]
pub enum Recipe {
    Simple(Collider),
    Polygon {
        rings: Vec<Vec<Vec2>>,
        triangles: Vec<[Vec2; 3]>,
    },
    Tiles(Vec<String>, Vec2),
    Compound(Vec<(Isometry2d, Recipe)>),
}

impl Recipe {
    pub fn simple(rng: &mut Rng) -> Self {
        let kind = rng.usize(..KINDS);
        Self::Simple(Body::random(rng, kind, Vec2::ZERO).collider)
    }

    pub fn polygon(rng: &mut Rng) -> Self {
        if rng.bool() {
            Self::star(rng, 1.0)
        } else {
            Self::sieve(rng)
        }
    }

    /// A jagged disc that reaches up to five times `size`, mostly with a jagged hole.
    pub fn star(rng: &mut Rng, size: f32) -> Self {
        let (count, hole) = (rng.usize(5..10), f32::from(rng.u8(..3).min(1)));
        let spokes = (0..count).map(|index| {
            let way = Vec2::from_angle((index as f32 + 0.5 * rng.f32()) / count as f32 * TAU);
            let reaches = [between(rng, 2.0, 5.0), between(rng, 0.3, 1.0) * hole];
            reaches.map(|reach| way * reach * size)
        });
        let spokes: Vec<_> = spokes.collect();
        let between_spokes = |index: usize| {
            let ([a, b], [c, d]) = (spokes[index], spokes[(index + 1) % count]);
            [[a, b, c], [b, c, d]]
        };
        let ring = |ring: usize| spokes.iter().map(|spoke| spoke[ring]).collect();
        Self::Polygon {
            rings: (0..=hole as usize).map(ring).collect(),
            triangles: (0..count).flat_map(between_spokes).collect(),
        }
    }

    /// A square less some triangles of a lattice, which touch it and each other in every way.
    fn sieve(rng: &mut Rng) -> Self {
        let square = |corner: Vec2, side: f32| {
            [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|step| corner + step * side)
        };
        let mut rings = vec![square(Vec2::splat(-3.0), 6.0).to_vec()];
        let mut triangles = Vec::new();
        for cell in 0..9_u8 {
            let mut corners = square(vec2((cell % 3).into(), (cell / 3).into()) * 2.0 - 3.0, 2.0);
            corners.rotate_left(rng.usize(..2));
            let [a, b, c, d] = corners;
            for half in [[a, b, c], [a, d, c]] {
                if rng.u8(..3) == 0 && !triangles.is_empty() {
                    rings.push(half.to_vec());
                } else {
                    triangles.push(half);
                }
            }
        }
        Self::Polygon { rings, triangles }
    }

    pub fn tiles(rng: &mut Rng) -> Self {
        let extent = uvec2(rng.u32(1..7), rng.u32(1..6));
        let mut rows = random_rows(rng, extent, 0.6, "######--/L7Fab_|o");
        rows[0].replace_range(..1, "#");
        Self::Tiles(rows, point_within(rng, 0.7) + 1.2)
    }

    pub fn compound(rng: &mut Rng) -> Self {
        let parts = (0..rng.u8(1..4)).map(|_| {
            let angle = [0.0, TAU / 4.0, between(rng, -4.0, 4.0)][rng.usize(..3)];
            let place = Isometry2d::new(point_within(rng, 4.0), Rot2::radians(angle));
            let part = match rng.u8(..8) {
                0 => Self::polygon(rng),
                1 => Self::tiles(rng),
                2 => Self::compound(rng),
                _ => Self::simple(rng),
            };
            (place, part)
        });
        Self::Compound(parts.collect())
    }

    pub fn collider(&self) -> Collider {
        match self {
            Self::Simple(collider) => collider.clone(),
            Self::Polygon { rings, .. } => {
                Collider::polygon_with_holes(rings[0].clone(), rings[1..].to_vec()).unwrap()
            }
            Self::Tiles(rows, size) => tiles(rows, *size),
            Self::Compound(parts) => {
                Collider::compound(parts.iter().map(|(place, part)| (*place, part.collider())))
            }
        }
    }

    /// The corners of each convex piece, with the part that it belongs to.
    pub fn pieces(&self) -> Vec<(u32, Vec<Vec2>)> {
        let placed = |part: u32, place: Isometry2d, recipe: &Self| {
            let pieces = recipe.pieces().into_iter();
            pieces.map(move |(_, corners)| (part, corners.iter().map(|&at| place * at).collect()))
        };
        match self {
            Self::Simple(collider) => match collider.shape() {
                ColliderShape::Polyline { radius, points } => {
                    let link = |ends: &[Vec2]| Collider::polyline(*radius, ends.to_vec());
                    let links = points.windows(points.len().min(2)).map(link);
                    let links = links.map(|link| corners_of(link.with_offset(collider.offset())));
                    (0..).zip(links).collect()
                }
                _ => vec![(0, corners_of(collider.clone()))],
            },
            Self::Polygon { triangles, .. } => triangles.iter().map(|it| (0, it.into())).collect(),
            Self::Tiles(rows, size) => cells(rows)
                .flat_map(|(cell, sign)| {
                    let part = cell.y * rows[0].len() as u32 + cell.x;
                    let shape = Self::Simple(shape_of(sign, *size));
                    placed(part, center_of(cell, *size).into(), &shape)
                })
                .collect(),
            Self::Compound(parts) => (0..)
                .zip(parts)
                .flat_map(|(part, (place, recipe))| placed(part, *place, recipe))
                .collect(),
        }
    }
}

/// The oracle's corners of a convex shape. Of those on a curve it keeps one in 16, for speed, which
/// falls short by 0.00008 of the radius.
fn corners_of(collider: Collider) -> Vec<Vec2> {
    let body = Body {
        collider,
        position: Vec2::ZERO,
        angle: 0.0,
        scale: Vec2::ONE,
    };
    let mut corners: Vec<_> = body.region().corners().collect();
    corners.truncate((corners.len() - 1).max(1));
    let count = corners.len();
    let is_kept = |&index: &usize| {
        let is_far = |step: usize| corners[index].distance(corners[(index + step) % count]) > 0.01;
        index % 16 == 0 || count < 16 || is_far(1) || is_far(count - 1)
    };
    let kept = (0..count).filter(is_kept);
    kept.map(|index| corners[index].as_vec2()).collect()
}

/// A recipe in a random pose, which may be turned, mirrored, stretched, offset or flat.
#[derive(Debug)]
pub struct Model {
    pub recipe: Recipe,
    pub body: Body,
}

impl Model {
    pub fn new(rng: &mut Rng, recipe: Recipe, position: Vec2) -> Self {
        let mut body = Body::random(rng, 0, position);
        let recipe = match recipe {
            Recipe::Simple(shape) => Recipe::Simple(shape.with_offset(Vec2::ZERO)),
            other => other,
        };
        body.collider = recipe.collider().with_offset(body.collider.offset());
        Self { recipe, body }
    }

    pub fn pose(&self, moved: Vec2) -> Transform {
        let mut pose = self.body.transform();
        pose.translation += moved.extend(0.0);
        pose
    }

    pub fn area(&self) -> Area {
        let region = |points| {
            let shape = Collider::new(ColliderShape::ConvexPolygon { points });
            let collider = shape.with_offset(self.body.collider.offset());
            Body {
                collider,
                ..self.body
            }
            .region()
        };
        let pieces = self.recipe.pieces().into_iter();
        Area(pieces.map(|(part, at)| (part, region(at))).collect())
    }
}

/// Convex regions, each with the part that it belongs to.
pub struct Area(pub Vec<(u32, Region)>);

impl Area {
    /// The moves that bring `mover` into touch with each part of this.
    pub fn moves_of(&self, mover: &Self) -> Self {
        let moves = self.0.iter().flat_map(|(part, region)| {
            let of_piece = |(_, piece): &(u32, Region)| (*part, region.moves_of(piece));
            mover.0.iter().map(of_piece)
        });
        Self(moves.collect())
    }

    pub fn gap(&self, point: Vec2) -> f64 {
        let gaps = self.0.iter().map(|(_, region)| region.gap(point));
        gaps.fold(f64::INFINITY, f64::min)
    }

    pub fn path_gap(&self, start: Vec2, end: Vec2) -> f64 {
        let gap = |(_, region): &(u32, Region)| region.path_gap(start.into(), end.into());
        self.0.iter().map(gap).fold(f64::INFINITY, f64::min)
    }

    pub fn part(&self, part: u32) -> impl Iterator<Item = &Region> {
        let pieces = self.0.iter().filter(move |piece| piece.0 == part);
        pieces.map(|(_, region)| region)
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec2> {
        self.0.iter().flat_map(|(_, region)| region.corners())
    }

    /// A point near the corner of some piece.
    pub fn point_near(&self, rng: &mut Rng) -> Vec2 {
        let corners: Vec<_> = self.0[rng.usize(..self.0.len())].1.corners().collect();
        let reach = [0.1, 1.0, 5.0][rng.usize(..3)];
        rng.choice(corners).unwrap().as_vec2() + point_within(rng, reach)
    }
}
